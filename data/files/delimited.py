"""CSV and its relatives, as a table of text."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from .. import limits
from ..cells import TOTAL
from ..errors import DataError
from .header import find_header, name_columns
from .sections import split_sections

OPENING_BYTES = 100_000
# Only a dashboard's export has several tables, and it is small.
MOST_SECTIONED = 10**6


def tables(
    content: bytes, name: str, encoding: str | None
) -> dict[str, Callable[[], pd.DataFrame]]:
    """A way to read each table in the file. A dashboard's export may hold several."""
    content, encoding = _as_utf8(content, name, encoding)
    found = split_sections(content.decode()) if len(content) <= MOST_SECTIONED else {}
    sections: dict[str, Callable[[], pd.DataFrame]] = {
        title: partial(_read, section.encode(), name, encoding, lines_above)
        for title, (lines_above, section) in found.items()
    }
    return sections or {name: partial(_read, content, name, encoding, 0)}


def widest_row(opening: bytes) -> int:
    """Return the most cells in a file's first rows, before the file is unpacked or decoded."""
    # Separators are ASCII in any encoding, apart from the zero bytes of UTF-16.
    lines = _opening_lines(opening.replace(b"\0", b""))
    separator = _separator("".join(_sample(lines) or lines))
    return max(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)), default=0)


def _read(content: bytes, name: str, encoding: str, lines_above: int) -> pd.DataFrame:
    lines = _opening_lines(content)
    sample = _sample(lines)
    # Under one name, a column's commas are inside its numbers.
    separator = ";" if _is_one_column_with_commas(lines) else _separator("".join(sample))
    if separator == " " and _is_lined_up(lines[:1], sample):
        # Line by line, so that other visitors are served meanwhile.
        spaced = io.StringIO(content.decode(), newline="")
        content = "\n".join(" ".join(line.split()) for line in spaced).encode()
        lines = _opening_lines(content)

    reader = csv.reader(lines, delimiter=separator)
    rows, ends = zip(*[(row, reader.line_num) for row in reader] or [([], 0)], strict=True)
    limits.check(name, columns=max(len(row) - row.count("") for row in rows))
    at = find_header(rows, name)
    first_row = lines_above + at + 2
    header, body = rows[at], [row for row in rows[at + 1 :] if row]
    width = max(len(header), Counter(map(len, body)).most_common(1)[0][0])
    if _has_row_names(header, body) and (separator in " \t" or lines[ends[at]].startswith('"')):
        header = ["", *header]
    elif any(any(row[len(header) :]) for row in body):
        width = len(header)  # So that the first long row is reported.

    start = len("".join(lines[: ends[at]]).encode())
    has_quotes = content.find(b'"', start) >= 0
    table = _parse(pa.py_buffer(content)[start:], name, separator, width, first_row, has_quotes)
    if has_quotes and len(table) < content.count(b"\n", start) + (content[-1:] != b"\n"):
        _check_quotes(content[start:], name, separator, first_row)
    frame = name_columns(table, header, first_row)
    frame.attrs = {"separator": separator, "encoding": encoding}
    return frame


def _opening_lines(content: bytes) -> list[str]:
    text = content[:OPENING_BYTES].decode(errors="ignore")  # The cut may halve a character.
    return list(islice(io.StringIO(text, newline=""), limits.OPENING_LINES))


def _sample(lines: list[str]) -> list[str]:
    """Return the last lines of the opening, which are the least likely to hold a title."""
    return [line for line in lines if line.strip()][len(lines) // 3 :][-30:]


def _is_one_column_with_commas(lines: list[str]) -> bool:
    text = "\n".join(filter(None, map(str.strip, lines)))
    return "," in text and bool(re.fullmatch(r"[^,;\t|\n]+(\n-?\d+(,\d+)?)+", text))


def _is_lined_up(first: list[str], sample: list[str]) -> bool:
    """Whether runs of spaces set the columns, as in a console's output."""
    widths = {len(row) for row in csv.reader(first + sample, delimiter=" ") if row}
    return len(widths) > 1 or any(line.startswith(" ") for line in sample)


def _separator(sample: str) -> str:
    """The mark that cuts the lines most evenly. A tie goes to the one that is rarer within a cell."""
    unquoted = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*+"', "x", sample)
    lines = [re.sub(" +", " ", line.strip(" ")) for line in unquoted.splitlines()]

    def evenness(separator: str) -> float:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        score = (max(counts.values(), default=0) + counts.total()) / (2 * max(len(lines), 1))
        # Any text has spaces, so they count only where nothing else will do.
        return 0.75 * score if separator == " " else score

    best = max("\t;|, ", key=evenness)
    return best if evenness(best) > 0.4 else ","


def _as_utf8(content: bytes, name: str, encoding: str | None) -> tuple[bytes, str]:
    """Return the file in UTF-8, which Arrow reads, and the name of its own encoding."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff").encode(), encoding
        except LookupError, UnicodeError:
            raise DataError(f"{name} cannot be read in the encoding {encoding!r}.") from None
    fits = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    )
    # Its ranking judges prose, and a table's symbols can make it prefer garbled text to valid UTF-8.
    best = max(fits, key=lambda fit: fit.encoding == "utf_8", default=None)
    if best is None or "\0" in str(best)[:OPENING_BYTES]:
        raise DataError(
            f"{name} is not a table in UTF-8, UTF-16 or Windows-1252 text. If it is text in "
            "another encoding, such as gbk, name that encoding."
        )
    if best.encoding == "utf_8":
        return content.removeprefix(codecs.BOM_UTF8), best.encoding
    return str(best).encode(), best.encoding


def _check_quotes(body: bytes, name: str, separator: str, first_row: int) -> None:
    """Some cell spans lines. That is fine, unless a stray quotation mark has swallowed rows."""
    lines, row = io.TextIOWrapper(io.BytesIO(body), "utf-8", newline=""), first_row
    try:
        for _ in csv.reader(lines, delimiter=separator, strict=True):
            row += 1
    except csv.Error:
        raise DataError(
            f"In {name}, row {row:,} opens a quotation mark that never closes."
        ) from None


def _has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R's `write.table` starts each row with a name, and gives that column none."""
    longer = [row for row in body if len(row) == len(header) + 1]
    return (
        2 * len(longer) > len(body)
        and any(row[-1] for row in longer)
        and len({row[0] for row in body}) == len(body)
    )


def _parse(
    body: pa.Buffer, name: str, separator: str, width: int, first_row: int, has_quotes: bool
) -> pa.Table:
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names = [str(number) for number in range(width)]

    def read(on_uneven_row: Callable[[pyarrow.csv.InvalidRow], str] | None) -> pa.Table:
        # Only a single thread can tell an uneven row's number.
        threads = on_uneven_row is None
        return pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=names, use_threads=threads, block_size=2**22),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )

    with suppress(pa.ArrowInvalid):
        return read(None)
    table = read(set_aside)
    if not uneven:
        return table
    mended = []
    for place, line in uneven.items():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "), [])
        if len(cells) == width + 1 and not cells[0] and re.fullmatch(TOTAL, cells[-1].lower()):
            cells[0] = cells.pop()  # Google Analytics labels its total in a cell beyond the last.
        # Between spaces, a missing cell could be any of them.
        if any(cell.strip() for cell in cells[width:]) or (
            separator == " " and 0 < len(cells) < width and any(cells)
        ):
            raise DataError(
                f"In {name}, row {first_row + place:,} has {len(cells)} cells, but the table has "
                f"{width} columns. A value that holds {separator!r}, or is empty, may need "
                "quotation marks."
            )
        mended.append([cell.strip() for cell in cells[:width]])
    places = np.append(
        np.setdiff1d(np.arange(len(table) + len(uneven)), list(uneven)), list(uneven)
    )
    columns = [pa.array(cells, pa.large_string()) for cells in zip_longest(*mended, fillvalue="")]
    blanks = pa.repeat(pa.scalar("", pa.large_string()), len(mended))
    extra = pa.table(columns + [blanks] * (width - len(columns)), schema=table.schema)
    return pa.concat_tables([table, extra]).take(places.argsort())
