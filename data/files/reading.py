"""Users' files in, one table out."""

import csv
import zipfile
import zlib
from collections.abc import Callable, Mapping
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from .. import cells, limits
from ..dates import dates, holds_dates
from ..errors import DataError
from ..identifiers import ONLY_AN_ID
from ..numerals import decimal_mark, holds_numbers, numbers
from ..questions import Answers, Interview, Unanswered
from . import delimited, parts, workbook
from .parquet import read_parquet
from .unpacking import File, unpack

DAMAGE = (
    OSError,
    EOFError,
    UnicodeError,
    NotImplementedError,
    csv.Error,
    zlib.error,
    zipfile.BadZipFile,
    pa.ArrowException,
    CalamineError,
    ParseError,
)


def read_table(
    content: bytes, name: str, *, encoding: str | None = None, answers: Answers = None
) -> pd.DataFrame:
    r"""A file as a table, with numbers as numbers and dates as dates.

    A column stays text if a cell is neither, or if converting would lose something, as for an id
    of 007. `numbers` then names the cell. An ambiguous number or date raises `Unanswered`.

    Args:
        content: The file's bytes.
        name: Its name, for messages.
        encoding: The text's encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        answers: Replies to the questions that `Unanswered` raises, by their key.

    Example:
        >>> from abplayground import data
        >>> data.read_table(b"arm;spend\nA;2,5\nB;4\n", "test.csv").spend.tolist()
        [2.5, 4.0]
    """
    table = read_text({name: content}, encoding=encoding, answers=answers)
    return pd.DataFrame(
        {name: _typed(column, answers) for name, column in table.items()}
    ).reset_index(drop=True)


def read_text(
    files: Mapping[str, bytes], *, encoding: str | None = None, answers: Answers = None
) -> pd.DataFrame:
    r"""Files as one table of cells, as they were typed. `prepare` takes either kind of table.

    Files or sheets with nearly the same columns are stacked, and a column says where each row came from.

    Args:
        files: Each file's bytes, by its name.
        encoding: The text's encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        answers: Replies to the questions that `Unanswered` raises, by their key.

    Example:
        >>> from abplayground import data
        >>> data.read_text({"test.csv": b"arm;spend\nA;2,5\nB;4\n"}).spend.tolist()
        ['2,5', '4']
    """
    (table,) = read_tables(files, encoding=encoding, answers=answers, may_be_two=False).values()
    return table


def read_tables(
    files: Mapping[str, bytes], *, encoding: str | None, answers: Answers, may_be_two: bool = True
) -> dict[str, pd.DataFrame]:
    """Return the files' one table; or two, of who was in the test and of what happened.

    Each is under the answer to "part" with which `read_text` gives that table.
    """
    names = ", ".join(files)
    try:
        readers: dict[str, Callable[[], pd.DataFrame]] = {}
        for file in (inside := unpack(files)):
            found = _parts(file, encoding)
            for sheet, read in found.items():
                full_name = sheet if len(inside) == 1 else f"{file.name}: {sheet}"
                readers[file.name if len(found) == 1 else full_name] = read
        tables = parts.choose(readers, Interview.of(answers), may_be_two=may_be_two)
    except DAMAGE:
        # The library's own message could quote a row.
        raise DataError(
            f"{names} cannot be read: it is damaged, cut short, locked, or not a table."
        ) from None
    for table in tables.values():
        if table.empty:
            raise DataError(f"{names} has no rows of data.")
        limits.check(names, rows=len(table), columns=table.shape[1] - (cells.SOURCE in table))
        table.attrs["decimal"] = decimal_mark(table)
    return tables


def _parts(file: File, encoding: str | None) -> dict[str, Callable[[], pd.DataFrame]]:
    if file.kind() == "workbook":
        return workbook.sheets(file.read(), file.name)
    if file.kind() == "parquet":
        return {file.name: lambda: read_parquet(file.read(), file.name)}
    return delimited.tables(file.read(), file.name, encoding)


def _typed(column: pd.Series, answers: Answers) -> pd.Series:
    if column.dtype.kind in "Mbiuf":
        return column
    try:
        if holds_dates(column):
            return dates(column, answers)
        if holds_numbers(column) and not cells.text(column).str.fullmatch(ONLY_AN_ID.pattern).any():
            values = numbers(column, answers)
            whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
            return pd.Series(values.astype(np.int64) if whole else values, column.index)
    except Unanswered:
        raise
    except DataError:
        pass
    return column.str.strip() if column.dtype == "str" else column
