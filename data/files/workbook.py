"""A spreadsheet's visible sheets, each as a table of text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .. import limits
from ..errors import DataError
from .extents import Extent, extents
from .header import find_header, name_columns
from .unpacking import ZIP

SHARED_TEXTS = "xl/sharedStrings.xml"
# So many cells cost little. Beyond that, a sheet may have this many for each value that it stores.
CHEAP_CELLS, MOST_CELLS_A_VALUE = 10**6, 50
FEWEST_BYTES_A_VALUE = 6


def sheets(content: bytes, name: str) -> dict[str, Callable[[], pd.DataFrame]]:
    """A way to read each sheet that has cells."""
    if content.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check(name, unpacked=sum(member.file_size for member in archive.infolist()))
        _check_repeated_texts(archive, name)
        _check_extents(extents(archive), name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    visible = [
        book.get_sheet_by_name(each.name, load_merged_cells=False)
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    if not content.startswith(ZIP):  # The old format's sheets are small enough to lay out first.
        ends = [each.end for each in visible if each.end]
        most_values = len(content) // FEWEST_BYTES_A_VALUE
        _check_extents((Extent(row + 1, column + 1, most_values) for row, column in ends), name)
    return {sheet.name: partial(_table, sheet) for sheet in visible if sheet.height}


def _check_extents(found: Iterable[Extent], name: str) -> None:
    """Refuse sheets that are too large, or so empty that they must have a stray cell."""
    cells = values = 0
    for sheet in found:
        cells, values = cells + sheet.rows * sheet.columns, values + sheet.values
        if cells > max(MOST_CELLS_A_VALUE * values, CHEAP_CELLS):
            raise DataError(
                f"A sheet of {name} reaches row {sheet.rows:,} and column {sheet.columns:,}, but "
                "is mostly empty. Delete the stray cells, or save the table as CSV."
            )
        limits.check(name, columns=sheet.columns, cells=cells)


def _check_repeated_texts(archive: zipfile.ZipFile, name: str) -> None:
    """A workbook stores a repeated text once, and the reader copies it into every cell."""
    if SHARED_TEXTS not in archive.namelist():
        return
    lengths = [len(text) for text in archive.read(SHARED_TEXTS).split(b"</si>")]
    sheets = [each for each in archive.infolist() if each.filename.startswith("xl/worksheets/")]
    most_cells = sum(sheet.file_size for sheet in sheets) // len('<c t="s"><v>0</v></c>')
    if max(lengths) * most_cells <= limits.UNPACKED_BYTES:
        return
    size = 0
    for sheet in sheets:
        with archive.open(sheet) as stream:
            while block := stream.read(2**20):
                used = map(int, re.findall(rb't="s"[^>]*><v>(\d{1,9})<', block))
                size += sum(lengths[number] for number in used if number < len(lengths))
                limits.check(name, unpacked=size)


def _table(sheet: CalamineSheet) -> pd.DataFrame:
    limits.check(sheet.name, columns=sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    opening = [list(map(_text, row)) for row in rows[: limits.OPENING_LINES]]
    at = find_header(opening, sheet.name)
    columns = [
        pa.array(map(_text, cells), pa.large_string())
        for cells in zip(*rows[at + 1 :], strict=True)
    ]
    return name_columns(
        pa.table(columns, names=[str(n) for n in range(len(columns))]), opening[at], at + 2
    )


def _text(cell: object) -> str:
    """A sheet keeps every number as a float, so arm 1 would come back as 1.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
