"""Find the tables in a text that has several, one under another."""

import csv
import re

from .header import VALUE

NUMBER = re.compile(r"[-+$€£]?\d[\d., ]*%?$")


def split_sections(text: str) -> dict[str, tuple[int, str]]:
    """By its column names, each table's lines above it and its text. Empty unless there are several."""
    lines = text.splitlines(keepends=True)
    is_gap = [not line.strip(",;\t \r\n") or line.startswith("#") for line in lines]
    starts: dict[str, int] = {}
    for at in range(1, len(lines) + 1):
        follows_a_gap = not is_gap[at - 1] and (at == 1 or is_gap[at - 2])
        if (
            follows_a_gap
            and not any(is_gap[at : at + 2])
            and (names := _header(lines[at - 1 : at + 2]))
        ):
            starts.setdefault(names, at - 1)
    if len(starts) < 2:
        return {}
    sections = {}
    for (names, start), end in zip(
        starts.items(), [*list(starts.values())[1:], len(lines)], strict=True
    ):
        while is_gap[end - 1]:
            end -= 1
        sections[names] = start, "".join(lines[start:end])
    return sections


def _header(lines: list[str]) -> str | None:
    """The first line's names, if it is all words and the next two have a column of numbers."""
    separator = max(",;\t", key=lines[0].count)
    header, *body = csv.reader(lines, delimiter=separator)
    if len(body) < 2 or len(header) < 2 or any(VALUE.match(cell.strip()) for cell in header):
        return None
    has_numbers = any(all(map(NUMBER.match, column)) for column in zip(*body, strict=False))
    is_a_row = any(cell == below for row in body for cell, below in zip(header, row, strict=False))
    return ", ".join(header) if has_numbers and all(header) and not is_a_row else None
