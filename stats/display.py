"""Results print as short tables, in a terminal and in a notebook."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

type Records = list[dict[str, Any]]
MOST_ROWS_PRINTED = 20


class Result:
    """What every result can do. Declare a subclass with `repr=False`, to keep this printing."""

    def to_dicts(self) -> Records:
        """The figures as one dictionary a row, ready for `pandas.DataFrame`."""
        fields = dataclasses.fields(self)  # type: ignore[arg-type]
        values = {field.name: getattr(self, field.name) for field in fields if field.repr}
        plain = str | int | float | np.generic | np.ndarray | None
        return records({name: each for name, each in values.items() if isinstance(each, plain)})

    def _tables(self) -> list[Records]:
        return [self.to_dicts()]

    def _remarks(self) -> Sequence[str]:
        return getattr(self, "notes", ())

    def __repr__(self) -> str:
        tables = [_as_text(_cells(table)) for table in self._tables() if table]
        return "\n\n".join([*tables, *self._remarks()])

    def _repr_html_(self) -> str:
        tables = [_as_html(_cells(table)) for table in self._tables() if table]
        return "".join([*tables, *(f"<p>{escape(remark)}</p>" for remark in self._remarks())])


def records(columns: Mapping[str, Any]) -> Records:
    """Columns as rows. A lone value is repeated beside the arrays."""
    lists = [column.ravel().tolist() for column in np.broadcast_arrays(*columns.values())]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def percent(share: float) -> str:
    """Write a lift, such as 0.0419, as +4.19%."""
    return "-" if math.isnan(share) else f"{share:+.2%}"


def _cells(table: Records) -> list[list[str]]:
    rows = [[_cell(value) for value in row.values()] for row in table[:MOST_ROWS_PRINTED]]
    if len(table) > MOST_ROWS_PRINTED:
        rows[-1] = ["…"] * len(table[0])
        rows.append([_cell(value) for value in table[-1].values()])
    return [list(table[0]), *rows]


def _cell(value: object) -> str:
    if value is None or value != value:  # NaN is the one value that differs from itself.
        return "-"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    return str(value)


def _as_text(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)


def _as_html(rows: list[list[str]]) -> str:
    def line(row: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    return f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
