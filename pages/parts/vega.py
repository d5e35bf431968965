"""Marks as a Vega-Lite specification.

Marks of a kind share one layer, and their looks travel with their data. So while the axes stay
put, a redraw changes the data alone, which the browser does several times faster.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .axis import Axis
from .theme import FAINT, INK, PLAIN

Mark = Mapping[str, NDArray[Any]]
KINDS = ("area", "rect", "line", "point", "text")  # From the back to the front.

# Looks are expressions, not encodings: Vega would redraw a line with a new encoding on top.
_EVERY_MARK = {
    "aria": False,
    "color": {"expr": "datum.colour"},
    "opacity": {"expr": "datum.opacity"},
    "tooltip": {"expr": "datum.tip || (datum.datum && datum.datum.tip)"},
}
_LOOKS: dict[str, dict[str, Any]] = {
    "area": {"clip": True},
    "rect": {"clip": True},
    "line": {
        "clip": True,
        "strokeJoin": "round",
        "strokeWidth": {"expr": "datum.size"},
        "strokeDash": {"expr": "split(datum.dash, ' ')"},
    },
    "point": {"filled": True, "size": {"expr": "datum.size"}, "shape": {"expr": "datum.shape"}},
    "text": {
        "fontWeight": 600,
        "align": {"expr": "datum.align"},
        "dx": {"expr": "datum.dx"},
        "dy": {"expr": "datum.dy"},
        "aria": {"expr": "!!datum.tip"},
        "tooltip": None,
    },
}
_WORDS = {"colour", "tip", "dash", "shape", "text", "align"}
_FIELDS = {
    "area": {"y2": "y2", "detail": "series"},
    "rect": {"x2": "x2", "y2": "y2"},
    "line": {"detail": "series"},
    "point": {},
    "text": {"text": "text", "description": "tip"},
}


def specification(
    marks: Mapping[str, Sequence[Mark]], x: Axis, y: Axis, height: int, font_size: float
) -> dict[str, Any]:
    kinds = [kind for kind in KINDS if marks.get(kind)]
    axes = {"x": _position("x", x, font_size), "y": _position("y", y, font_size)}
    layers = [
        {
            "data": {"name": kind},
            "mark": {"type": kind, "fontSize": font_size} | _EVERY_MARK | _LOOKS[kind],
            "encoding": axes | {name: {"field": field} for name, field in _FIELDS[kind].items()},
        }
        for kind in kinds
    ]
    return {
        "height": height,
        "autosize": {"type": "fit", "contains": "padding"},
        "padding": {"left": 2, "right": 8, "top": 6, "bottom": 2},
        "layer": layers,
        "datasets": {kind: _table(marks[kind]) for kind in kinds},
    }


def _table(marks: Sequence[Mark]) -> pa.Table:
    columns = {}
    for name in marks[0]:
        if name in _WORDS:
            columns[name] = pa.array(
                [text for mark in marks for text in mark[name].tolist()], pa.string()
            )
            continue
        values = np.concatenate([mark[name] for mark in marks], dtype=float)
        if name == "series":  # Vega draws a new number on top, so leave none unused.
            values = np.unique(values, return_inverse=True)[1].astype(float)
        columns[name] = pa.array(values, mask=~np.isfinite(values))
    return pa.table(columns)


def _position(field: str, axis: Axis, font_size: float) -> dict[str, Any]:
    along = field == "x"
    drawn = {
        "title": axis.title,
        "titleColor": INK,
        "titleFontSize": font_size,
        "titlePadding": 6,
        "labelColor": INK,
        "labelFontSize": font_size,
        "labelPadding": font_size - 10,
        "labelBaseline": "top" if along else "middle",
        "labelFlush": False,
        "labelOverlap": True,
        "labelSeparation": 4,
        "grid": not along,
        "gridColor": FAINT,
        "ticks": along,
        "tickColor": PLAIN,
        "tickCount": 6,
        "domain": along,
        "domainColor": PLAIN,
    }
    return {
        "field": field,
        "type": "quantitative",
        "scale": {"domain": [float(axis.low), float(axis.high)], "nice": False, "zero": False},
        "axis": drawn | _labels(axis) if axis.title else None,
    }


def _labels(axis: Axis) -> dict[str, Any]:
    if axis.ticks:
        places, names = [float(place) for place in axis.ticks], list(axis.ticks.values())
        label = f"{json.dumps(names)}[indexof({json.dumps(places)}, datum.value)]"
        return {"values": places, "labelExpr": label, "tickCount": len(places) * 2}
    if axis.format == "points":
        label = "datum.value == 0 ? '0' : replace(datum.label, '%', '')"
        return {"format": "+.3~p", "labelExpr": label}
    if axis.format.startswith("+"):
        return {"format": axis.format, "labelExpr": "datum.value == 0 ? '0' : datum.label"}
    return {"format": axis.format}
