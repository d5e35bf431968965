"""A spreadsheet's visible sheets, each as a table of text."""

import io
import re
import zipfile
from collections.abc import Callable
from functools import partial

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .. import limits
from ..errors import DataError
from .header import find_header, name_columns
from .unpacking import ZIP

SHARED_TEXTS = "xl/sharedStrings.xml"


def sheets(content: bytes, name: str) -> dict[str, Callable[[], pd.DataFrame]]:
    """A way to read each sheet that has cells."""
    if content.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        _check_declared_sizes(archive, name)
        _check_repeated_texts(archive, name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    visible = [
        book.get_sheet_by_name(each.name, load_merged_cells=False)
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    return {sheet.name: partial(_table, sheet) for sheet in visible if sheet.height}


def _check_declared_sizes(archive: zipfile.ZipFile, name: str) -> None:
    """The reader lays out every cell up to the last one used, so one stray cell can cost gigabytes."""
    limits.check(name, unpacked=sum(member.file_size for member in archive.infolist()))
    for member in archive.infolist():
        with archive.open(member) as stream:
            found = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
        if found:
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(found[1][::-1]))
            limits.check(name, columns=columns)
            if columns * int(found[2]) > max(member.file_size, 10**6):
                raise DataError(
                    f"A sheet of {name} reaches {(found[1] + found[2]).decode()}, but is mostly "
                    "empty. Delete the stray cells, or save the table as CSV."
                )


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
