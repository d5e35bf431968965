"""A chart as marks on two number axes.

Marks of a kind share one Vega-Lite layer, and their looks travel with their data. So while the
axes stay put, a redraw changes the data alone, which the browser does several times faster.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import streamlit as st
from numpy.typing import ArrayLike

from . import presenter
from .theme import FAINT, INK, PLAIN

DASHES = {"solid": "1 0", "dashed": "7 4", "dotted": "2 3", "dash-dot": "9 3 2 3"}
KINDS = ("area", "rect", "line", "point", "text")  # From the back to the front.
PERCENT, LIFT = ".1~%", "+.2~%"
Tips = str | Sequence[str]

# Looks are expressions, not encodings: Vega would redraw a line with a new encoding on top.
_FROM_DATA = {"color": {"expr": "datum.colour"}, "opacity": {"expr": "datum.opacity"}}
_TOOLTIP = {"tooltip": {"expr": "datum.tip || (datum.datum && datum.datum.tip)"}}
_LOOKS: dict[str, dict[str, Any]] = {
    "area": {"clip": True} | _TOOLTIP,
    "rect": {"clip": True} | _TOOLTIP,
    "line": {
        "clip": True,
        "strokeJoin": "round",
        "strokeWidth": {"expr": "datum.size"},
        "strokeDash": {"expr": "split(datum.dash, ' ')"},
    }
    | _TOOLTIP,
    "point": {"filled": True, "size": {"expr": "datum.size"}, "shape": {"expr": "datum.shape"}}
    | _TOOLTIP,
    "text": {"fontWeight": 600, "aria": {"expr": "!!datum.tip"}}
    | {name: {"expr": f"datum.{name}"} for name in ("align", "dx", "dy")},
}
_FIELDS = {
    "area": {"y2": "y2", "detail": "series"},
    "rect": {"x2": "x2", "y2": "y2"},
    "line": {"detail": "series"},
    "point": {},
    "text": {"text": "text", "description": "tip"},
}


@dataclass(frozen=True)
class Axis:
    """Without a title it is hidden. `format` is d3's, or "points"; `ticks` are places with labels."""

    title: str | None
    low: float
    high: float
    format: str = ",~r"
    ticks: Mapping[float, str | list[str]] | None = None

    @classmethod
    def around(cls, title: str | None, values: ArrayLike, format: str = ",~r") -> "Axis":
        """Just wide enough for the values, rounded outwards so that small changes keep it still."""
        given = np.asarray(values, dtype=float)
        low, high = given[np.isfinite(given)].min(), given[np.isfinite(given)].max()
        step = 2.0 ** np.floor(np.log2((high - low or abs(high) or 1) / 8))
        return cls(
            title, (np.ceil(low / step) - 1) * step, (np.floor(high / step) + 1) * step, format
        )

    def encode(self, field: str, size: float) -> dict[str, Any]:
        axis: dict[str, Any] = {"title": self.title, "format": self.format, "tickCount": 6}
        axis |= {"labelColor": INK, "titleColor": INK, "labelFontSize": size, "titleFontSize": size}
        axis |= {"grid": field == "y", "gridColor": FAINT, "labelOverlap": True, "titlePadding": 6}
        axis |= {
            "labelSeparation": 4,
            "labelFlush": False,
            "labelPadding": 3,
            "labelBaseline": "top" if field == "x" else "middle",
        }
        axis |= {
            "ticks": field == "x",
            "domain": field == "x",
            "tickColor": PLAIN,
            "domainColor": PLAIN,
        }
        if self.ticks:
            places, labels = [float(place) for place in self.ticks], list(self.ticks.values())
            label = f"{json.dumps(labels)}[indexof({json.dumps(places)}, datum.value)]"
            axis |= {"values": places, "labelExpr": label, "tickCount": len(places) * 2}
        elif self.format == "points":
            axis |= {
                "format": "+.3~p",
                "labelExpr": "datum.value == 0 ? '0' : replace(datum.label, '%', '')",
            }
        elif self.format.startswith("+"):
            axis["labelExpr"] = "datum.value == 0 ? '0' : datum.label"
        scale = {"domain": [float(self.low), float(self.high)], "nice": False, "zero": False}
        return {
            "field": field,
            "type": "quantitative",
            "scale": scale,
            "axis": axis if self.title else None,
        }


class Chart:
    def __init__(self, x: Axis, y: Axis, height: int = 320) -> None:
        self.x, self.y, self.height = x, y, height
        self.zoom = 1.3 if presenter.is_on() else 1.0
        self._marks: dict[str, list[dict[str, Any]]] = defaultdict(list)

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
        kinds = [kind for kind in KINDS if self._marks[kind]]
        spec = {
            "height": self.height,
            "autosize": {"type": "fit", "contains": "padding"},
            "padding": {"left": 2, "right": 8, "top": 6, "bottom": 2},
            "layer": [self._layer(kind) for kind in kinds],
            "datasets": {kind: self._table(kind) for kind in kinds},
        }
        st.vega_lite_chart(spec=spec, width="stretch", alt=alt)

    def _add(self, kind: str, colour: str, opacity: float, tip: Tips, **fields: Any) -> None:
        fields |= {"colour": colour, "opacity": opacity, "tip": tip}
        columns = np.broadcast_arrays(*fields.values())
        mark = {name: column.ravel() for name, column in zip(fields, columns, strict=True)}
        drawn = np.isfinite(mark["y"])
        if kind in ("line", "area"):
            drawn[1:] |= drawn[:-1].copy()  # One gap is kept, to break the line.
        if drawn.any():
            self._marks[kind].append({name: column[drawn] for name, column in mark.items()})

    def _table(self, kind: str) -> pa.Table:
        marks, columns = self._marks[kind], {}
        for name, first in marks[0].items():
            if first.dtype.kind == "U":
                columns[name] = pa.array([text for mark in marks for text in mark[name].tolist()])
            else:
                values = np.concatenate([mark[name] for mark in marks], dtype=float)
                if name == "series":  # Vega draws a new number on top, so leave none unused.
                    values = np.unique(values, return_inverse=True)[1].astype(float)
                columns[name] = pa.array(values, mask=~np.isfinite(values))
        return pa.table(columns)

    def _layer(self, kind: str) -> dict[str, Any]:
        size = 13 * self.zoom
        encoding = {"x": self.x.encode("x", size), "y": self.y.encode("y", size)}
        return {
            "data": {"name": kind},
            "mark": {"type": kind, "aria": False, "fontSize": size} | _FROM_DATA | _LOOKS[kind],
            "encoding": encoding
            | {name: {"field": field} for name, field in _FIELDS[kind].items()},
        }
