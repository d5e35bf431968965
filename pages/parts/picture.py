"""One chart through all its frames: for the browser, or as an image file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
lazy import vl_convert  # It takes 200 MB, so it waits until someone wants an image.

from . import mark_tables, vega
from .axis import Axis
from .chart import Chart
from .colours import light_shades
from .markup import without_control_characters

IMAGE_WIDTH = 720


@dataclass(frozen=True)
class Picture:
    alt: str
    canvas: vega.Canvas
    tables: dict[str, pa.Table]

    @classmethod
    def of(cls, frames: Sequence[Chart | None], *, hide_answer: bool = False) -> Picture:
        """A frame may have no chart, if its settings give no answer."""
        charts = [chart for chart in frames if chart]
        x, y = (
            Axis.covering([each.x for each in charts]),
            Axis.covering([each.y for each in charts]),
        )
        marks = [
            [mark for mark in chart.marks if not (hide_answer and mark.is_answer)] if chart else []
            for chart in frames
        ]
        canvas = vega.Canvas(x, y, charts[0].height, charts[0].margin)
        # The usual description often says what the picture means.
        alt = (
            f"A chart of {' against '.join(filter(None, [y.title, x.title])) or 'the users'}."
            if hide_answer
            else charts[0].alt
        )
        return cls(alt, canvas, mark_tables.tables(marks, x, y))

    @cached_property
    def arrow_datasets(self) -> dict[str, bytes]:
        return {kind: _arrow_bytes(table) for kind, table in self.tables.items()}

    def svg(self) -> str:
        return vl_convert.vegalite_to_svg(self._standing_alone(), allowed_base_urls=[])

    def png(self) -> bytes:
        return vl_convert.svg_to_png(self.svg(), scale=2.5)

    def _standing_alone(self) -> dict[str, Any]:
        datasets = {kind: table.to_pylist() for kind, table in self.tables.items()}
        spec = vega.specification(self.canvas) | {"datasets": datasets, "width": IMAGE_WIDTH}
        spec |= {
            "background": "white",
            "description": self.alt,
            "config": {"view": {"stroke": None}},
        }
        return _drawable(spec)


def _drawable(part: Any) -> Any:
    """Return a specification in light colours, and without what XML forbids in any of its texts.

    The renderer would abort the whole server on such a character.
    """
    if isinstance(part, dict):
        return {name: _drawable(each) for name, each in part.items()}
    if isinstance(part, list | tuple):
        return list(map(_drawable, part))
    return light_shades(without_control_characters(part)) if isinstance(part, str) else part


def _arrow_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()
