"""A chart as marks on two number axes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from . import presenter, vega
from .axis import Axis
from .theme import INK

DASHES = {"solid": "1 0", "dashed": "7 4", "dotted": "2 3", "dash-dot": "9 3 2 3"}
SAMPLES = {"solid": "—", "dashed": "- -", "dotted": "•••", "dash-dot": "-•-"}
Tips = str | Sequence[str]


class Chart:
    def __init__(self, x: Axis, y: Axis, height: int = 320) -> None:
        self.x, self.y, self.height = x, y, height
        self.zoom = 1.3 if presenter.is_on() else 1.0
        self._marks: dict[str, list[vega.Mark]] = defaultdict(list)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        *,
        dash: str = "solid",
        width: float = 2.5,
        opacity: float = 1,
        tip: str = "",
    ) -> None:
        """One line, or one for each row of `y`. It breaks where a value is not finite."""
        rows = np.atleast_2d(np.asarray(y, dtype=float))
        series = np.arange(len(rows))[:, None] + 10_000 * len(self._marks["line"])
        self._add(
            "line",
            colour,
            opacity,
            tip,
            x=x,
            y=rows,
            series=series,
            dash=DASHES[dash],
            size=width * self.zoom,
        )

    def area(
        self, x: ArrayLike, y: ArrayLike, colour: str, *, base: ArrayLike = 0, tip: str = ""
    ) -> None:
        self._add("area", colour, 0.22, tip, x=x, y=y, y2=base, series=len(self._marks["area"]))

    def boxes(
        self,
        x: tuple[ArrayLike, ArrayLike],
        y: tuple[ArrayLike, ArrayLike],
        colour: str,
        *,
        opacity: float = 1,
        tip: Tips = "",
    ) -> None:
        """Bars, each from one x and y to another."""
        self._add("rect", colour, opacity, tip, x=x[0], x2=x[1], y=y[0], y2=y[1])

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        *,
        size: float = 60,
        shape: str = "circle",
        tip: Tips = "",
    ) -> None:
        self._add("point", colour, 1, tip, x=x, y=y, size=size * self.zoom**2, shape=shape)

    def label(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: Tips,
        colour: str = INK,
        *,
        align: str = "left",
        dx: float = 0,
        dy: float = 0,
        aloud: str = "",
    ) -> None:
        dy *= self.zoom
        self._add("text", colour, 1, aloud, x=x, y=y, text=text, align=align, dx=dx, dy=dy)

    def across(self, y: float, colour: str = INK, *, dash: str = "dashed", tip: str = "") -> None:
        self.line([self.x.low, self.x.high], [y, y], colour, dash=dash, width=1.2, tip=tip)

    def upright(self, x: float, colour: str = INK, *, dash: str = "dashed", text: str = "") -> None:
        self.line([x, x], [self.y.low, self.y.high], colour, dash=dash, width=1.2, tip=text)
        if text:
            self.label(x, self.y.high, text, colour, align=self.inward(x), dy=-9)

    def inward(self, x: float) -> str:
        """The alignment that keeps a label at x inside the chart."""
        place = (x - self.x.low) / (self.x.high - self.x.low)
        return "left" if place < 0.25 else "right" if place > 0.75 else "center"

    def name_lines(self, ends: Sequence[tuple[float, str, str]]) -> None:
        """Label lines at the right edge, from (height, name, colour), moved apart where they meet."""
        gap = (self.y.high - self.y.low) * 16 * self.zoom / (self.height - 60)
        ceiling = self.y.high + gap
        placed = []
        for y, text, colour in sorted(ends, reverse=True):
            ceiling = min(y, ceiling - gap)
            placed.append((ceiling, text, colour))
        for y, text, colour in placed:
            self.label(self.x.high, y + max(self.y.low - ceiling, 0), text, colour, dx=8)

    def show(self, alt: str, figures: str = "") -> None:
        """For screen readers, `alt` says what the chart is, and `figures` what it now shows.

        A new `alt` makes the browser rebuild the chart, so what changes belongs in `figures`.
        """
        if figures:
            self.label(self.x.low, self.y.low, "", aloud=figures)
        spec = vega.specification(self._marks, self.x, self.y, self.height, 13 * self.zoom)
        st.vega_lite_chart(spec=spec, width="stretch", alt=alt)

    def _add(self, kind: str, colour: str, opacity: float, tip: Tips, **fields: Any) -> None:
        fields |= {"colour": colour, "opacity": opacity, "tip": tip}
        columns = np.broadcast_arrays(*fields.values())
        mark = {name: column.ravel() for name, column in zip(fields, columns, strict=True)}
        drawn = np.isfinite(mark["y"])
        if kind in ("line", "area"):
            drawn[1:] |= drawn[:-1].copy()  # One gap is kept, to break the line.
        # Even a mark with nothing to draw keeps its layer, so that the chart need not be rebuilt.
        self._marks[kind].append({name: column[drawn] for name, column in mark.items()})
