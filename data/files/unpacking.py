"""Open gzip and zip files, after measuring what is inside them."""

import gzip
import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Literal

import numpy as np

from .. import limits
from ..errors import DataError
from .delimited import OPENING_BYTES, widest_row

GZIP, ZIP, OLD_EXCEL, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
type Kind = Literal["text", "workbook", "parquet"]


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], IO[bytes] | gzip.GzipFile]

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def kind(self) -> Kind:
        start = self.read(4)
        if start.startswith(GZIP):
            raise DataError(f"{self.name} is packed twice. Unpack it once, and try again.")
        return (
            "parquet" if start == PARQUET else "workbook" if start in (ZIP, OLD_EXCEL) else "text"
        )


def unpack(files: Mapping[str, bytes]) -> list[File]:
    """Every file inside, once they are known to be within the limits together."""
    inside = [file for name, content in files.items() for file in _members(name, content)]
    size = lines = cells = 0
    for file in inside:
        is_text = file.kind() == "text"
        width = widest_row(file.read(OPENING_BYTES)) if is_text else 0
        with file.open() as stream:
            while block := stream.read(2**22):
                ends = _line_ends(block) if is_text else 0
                size, lines, cells = size + len(block), lines + ends, cells + ends * width
                limits.check(
                    file.name,
                    unpacked=size,
                    rows=lines - limits.OPENING_LINES,
                    cells=cells - width * limits.OPENING_LINES,
                )
    return inside


def _line_ends(block: bytes) -> int:
    codes = np.frombuffer(block, np.uint8)  # Several times as fast as bytes.count.
    return int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))


def _members(name: str, content: bytes) -> list[File]:
    limits.check(name, packed=len(content))
    if content.startswith(GZIP):
        return [File(name.removesuffix(".gz"), lambda: gzip.GzipFile(fileobj=io.BytesIO(content)))]
    if content.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check(name, unpacked=sum(member.file_size for member in archive.infolist()))
        if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            return _zipped(name, archive)
    return [File(name, lambda: io.BytesIO(content))]


def _zipped(name: str, archive: zipfile.ZipFile) -> list[File]:
    # A Mac adds hidden files of its own to every zip.
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    if any(member.flag_bits & 1 for member in members):
        raise DataError(f"{name} has a password. Unpack it, and upload what is inside.")
    if not 0 < len(members) <= limits.OPENING_LINES:
        raise DataError(
            f"{name} holds {len(members):,} files. It needs 1 to {limits.OPENING_LINES}."
        )
    return [File(member.filename, partial(archive.open, member)) for member in members]
