"""How far each sheet of a zipped workbook reaches, found before the workbook is read.

The reader lays out every cell up to the last one used, so one stray cell can cost gigabytes. A
sheet's declared size may be missing or wrong, so these functions look at the cells themselves.
"""

import re
import zipfile
from collections.abc import Iterator
from itertools import accumulate
from operator import itemgetter
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, iterparse

LONGEST_TAG = 200
# The place of a cell that is not empty, as in <c r="B7" t="s">. An empty one ends in "/>".
FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'](?=[^>]{0,200}+(?<!/)>)""")
ROW_NUMBER, CELL = re.compile(rb""" r=["'](\d{1,12})"""), re.compile(rb"</(?:\w+:)?c>")
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The kinds of record, in a binary workbook, that start a row and that hold a value.
XLSB_ROW, XLSB_VALUES = 0, range(2, 12)


class Extent(NamedTuple):
    """The last row and the last column that a sheet uses, and how many values it stores."""

    rows: int = 0
    columns: int = 0
    values: int = 0

    def including(self, row: int, column: int, values: int) -> Extent:
        return Extent(max(self.rows, row), max(self.columns, column), self.values + values)


def extents(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """Yield the extent of each sheet."""
    for name in archive.namelist():
        with archive.open(name) as stream:
            if name == "content.xml":
                yield from _of_ods(stream)
            elif "sheet" in name.lower():
                yield _of_xlsb(stream.read()) if name.endswith(".bin") else _of_xlsx(stream)


def _of_xlsx(stream: IO[bytes]) -> Extent:
    extent, text = Extent(), b""
    while block := stream.read(2**20):
        text = text[-LONGEST_TAG:] + block
        if cells := FILLED_CELL.findall(text):
            last_row = max(map(int, set(map(itemgetter(1), cells))))
            last_column = max(map(_column_number, set(map(itemgetter(0), cells))))
            extent = extent.including(last_row, last_column, len(cells))
        elif CELL.search(text):  # Some programs number the rows alone.
            widths = [len(CELL.findall(row)) for row in text.split(b"row>")]
            last_row = max(map(int, ROW_NUMBER.findall(text)), default=0)
            extent = extent.including(last_row, max(widths), sum(widths))
    return extent


def _column_number(letters: bytes) -> int:
    """Return 1 for A, and 27 for AA."""
    places = enumerate(reversed(letters.upper()))
    return sum((letter - ord("A") + 1) * 26**place for place, letter in places)


def _of_ods(stream: IO[bytes]) -> Iterator[Extent]:
    def repeats(element: Element, of: str) -> int:
        count = element.get(f"{ODS_TABLE}number-{of}-repeated", "")
        return int(count) if count.isdecimal() else 1

    extent, row = Extent(), 0
    for _, element in iterparse(stream):
        if element.tag == f"{ODS_TABLE}table-row":
            row += repeats(element, "rows")
            ends = accumulate(repeats(cell, "columns") for cell in element)
            if filled := [end for end, cell in zip(ends, element, strict=True) if _has_value(cell)]:
                extent = extent.including(row, filled[-1], len(filled))
            element.clear()
        elif element.tag == f"{ODS_TABLE}table":
            yield extent
            extent, row = Extent(), 0


def _has_value(cell: Element) -> bool:
    return any(name.endswith(("value", "value-type")) for name in cell.attrib)


def _of_xlsb(records: bytes) -> Extent:
    """Each record is its kind, its length, and then a row's or a column's index, among other things."""
    rows = columns = values = row = at = 0
    while at < len(records):
        kind, at = _seven_bits_at_a_time(records, at)
        length, at = _seven_bits_at_a_time(records, at)
        place, at = int.from_bytes(records[at : at + 4], "little") + 1, at + length
        if kind == XLSB_ROW:
            row = place
        elif kind in XLSB_VALUES:
            rows, columns, values = max(rows, row), max(columns, place), values + 1
    return Extent(rows, columns, values)


def _seven_bits_at_a_time(records: bytes, start: int) -> tuple[int, int]:
    """Return a number whose bytes each say whether another follows, and the place after it."""
    number = count = 0
    for count, byte in enumerate(records[start : start + 4]):
        number |= (byte & 0x7F) << (7 * count)
        if byte < 0x80:
            break
    return number, start + count + 1
