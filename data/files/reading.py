"""Users' files in, one table out."""

import csv
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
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
from . import delimited, workbook
from .parquet import read_parquet
from .unpacking import File, unpack

# Tables that share this much of their columns are parts of one.
NEARLY_ALL = 0.65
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
    names = ", ".join(files)
    try:
        parts: dict[str, Callable[[], pd.DataFrame]] = {}
        for file in (inside := unpack(files)):
            found = _parts(file, encoding)
            for sheet, read in found.items():
                parts[
                    file.name
                    if len(found) == 1
                    else sheet
                    if len(inside) == 1
                    else f"{file.name}: {sheet}"
                ] = read
        table = _combine(parts, Interview.of(answers))
    except DAMAGE:
        # The library's own message could quote a row.
        raise DataError(
            f"{names} cannot be read: it is damaged, cut short, locked, or not a table."
        ) from None
    if table.empty:
        raise DataError(f"{names} has no rows of data.")
    limits.check(names, rows=len(table), columns=table.shape[1] - (cells.SOURCE in table))
    table.attrs["decimal"] = decimal_mark(table)
    return table


def _parts(file: File, encoding: str | None) -> dict[str, Callable[[], pd.DataFrame]]:
    if file.kind() == "workbook":
        return workbook.sheets(file.read(), file.name)
    if file.kind() == "parquet":
        return {file.name: lambda: read_parquet(file.read(), file.name)}
    return delimited.tables(file.read(), file.name, encoding)


def _combine(parts: Mapping[str, Callable[[], pd.DataFrame]], interview: Interview) -> pd.DataFrame:
    if len(parts) < 2:
        return next(iter(parts.values()), pd.DataFrame)()
    tables, problems = {}, {}
    for name, read in parts.items():
        try:
            tables[name] = read()
        except DataError as error:
            problems[name] = error
    every = list(dict.fromkeys(name for table in tables.values() for name in table.columns))
    shared = [name for name in every if all(name in table for table in tables.values())]
    if problems or len(shared) < NEARLY_ALL * len(every):
        question = (
            "These tables do not share their columns, so they cannot be one arm each. "
            "Which one holds the test?"
        )
        chosen = interview.ask("part", question, {name: name for name in parts})
        if chosen in problems:
            raise problems[chosen]
        return tables[chosen]
    stems = [PurePosixPath(name).stem for name in tables]
    labels = stems if len(set(stems)) == len(stems) else list(tables)
    stacked = pd.concat(tables, join="inner")
    stacked[cells.SOURCE] = pd.array(labels, "str").repeat(
        [len(table) for table in tables.values()]
    )
    attributes = [table.attrs for table in tables.values()]
    stacked.attrs = (
        attributes[0]
        if all(each == attributes[0] for each in attributes)
        else {"separator": "", "encoding": ""}
    )
    if extra := [f"“{name}”" for name in every if name not in shared]:
        note = f"Not every file or sheet has {', '.join(extra)}, so they are stacked without."
        stacked.attrs["notes"] = (note,)
    return stacked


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
