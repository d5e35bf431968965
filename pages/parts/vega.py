"""A chart's Altair specification: its axes, and one layer for each kind of mark.

The marks and their looks travel as data. So the layers are built once for all charts, and the
browser redraws new marks without rebuilding a chart.
"""

import json
from functools import cache, lru_cache
from typing import Any, NamedTuple

import altair as alt

from .axis import POINTS, Axis
from .colours import FAINT, INK, PLAIN
from .mark_tables import BEFORE_ANY, KINDS

FONT_SIZE = 13
CHANNELS = {
    "area": {"y2": "y2", "detail": "series:N"},
    "rect": {"x2": "x2", "y2": "y2"},
    "line": {"detail": "series:N"},
    "point": {},
    "text": {"text": "text:N", "description": "tip:N"},
}


class Canvas(NamedTuple):
    """All that stays fixed across a chart's frames."""

    x: Axis
    y: Axis
    height: int
    margin: int


@lru_cache(maxsize=256)
def specification(canvas: Canvas, zoom: float = 1, scene: str = "") -> dict[str, Any]:
    """The chart as Vega-Lite, which follows the browser's frame events for this scene."""
    font = FONT_SIZE * zoom
    axes = alt.SharedEncoding(
        x=alt.X("x:Q", scale=_scale(canvas.x), axis=_axis(canvas.x, font, along=True)),  # type: ignore[arg-type]
        y=alt.Y("y:Q", scale=_scale(canvas.y), axis=_axis(canvas.y, font, along=False)),  # type: ignore[arg-type]
    )
    # Fixed margins keep the axes still while labels move.
    padding = {
        "left": zoom * (56 if canvas.y.title else 14),
        "right": zoom * canvas.margin,
        "top": zoom * 22,
        "bottom": zoom * (44 if canvas.x.title else 6),
    }
    frame: dict[str, Any] = {"name": "frame", "value": BEFORE_ANY}
    if scene:  # Vega-Lite passes this on to Vega, although its schema does not list it.
        update = f"event.detail.scene == {json.dumps(scene)} ? event.detail.frame : frame"
        frame["on"] = [{"events": "window:frame", "update": update}]
    return _layers(zoom) | {
        "encoding": axes.to_dict(validate=False),
        "height": canvas.height,
        "padding": padding,
        "params": [frame],
    }


@cache
def _layers(zoom: float) -> dict[str, Any]:
    """They read the datasets that `mark_tables` makes, and show one `frame` of them."""
    layers = [
        alt.Chart(alt.NamedData(kind), mark=alt.MarkDef(kind, **_looks(kind, zoom)))
        .encode(**CHANNELS[kind])
        .transform_filter("datum.first <= frame && frame <= datum.last")
        for kind in KINDS
    ]
    autosize = alt.AutoSizeParams(type="none", contains="padding")
    return alt.LayerChart(layer=layers, autosize=autosize).to_dict(validate=False)


def _looks(kind: str, zoom: float) -> dict[str, Any]:
    """Expressions, and not encodings: Vega would redraw a line with a new encoding on top."""
    own = {
        "line": {"strokeWidth": f"datum.size * {zoom}", "strokeDash": "split(datum.style, ' ')"},
        "point": {"size": f"datum.size * {zoom**2}", "shape": "datum.style"},
        "text": {
            "fontSize": f"datum.size * {FONT_SIZE * zoom}",
            "align": "datum.style",
            "dx": f"datum.dx * {zoom}",
            "dy": f"datum.dy * {zoom}",
            "aria": "!!datum.tip",
        },
    }
    # Plain opacity would make the browser paint each mark on a layer of its own.
    opacity = "strokeOpacity" if kind == "line" else "fillOpacity"
    expressions = {"color": "datum.colour", opacity: "datum.opacity"} | own.get(kind, {})
    fixed: dict[str, Any] = {"fontWeight": 600}
    if kind != "text":
        expressions["tooltip"] = "datum.tip || (datum.datum && datum.datum.tip)"
        fixed = {"aria": False, "filled": kind != "line", "strokeJoin": "bevel", "opacity": 1}
        fixed["clip"] = kind != "point"
    return fixed | {name: alt.ExprRef(expression) for name, expression in expressions.items()}


def _scale(axis: Axis) -> alt.Scale:
    return alt.Scale(domain=[axis.low, axis.high], nice=False, zero=False)


def _axis(axis: Axis, font: float, *, along: bool) -> alt.Axis | None:
    if not axis.title:
        return None
    return alt.Axis(
        title=axis.title,
        titleColor=INK,
        titleFontSize=font,
        titleFontWeight=400,
        titlePadding=6,
        labelColor=INK,
        labelFontSize=font,
        labelPadding=font - 10,
        labelFlush=False,
        labelOverlap=True,
        labelSeparation=4,
        grid=not along,
        gridColor=FAINT,
        ticks=along,
        tickColor=PLAIN,
        tickCount=2 * len(axis.ticks) or 6,
        domain=along,
        domainColor=PLAIN,
        **_labels(axis),
    )


def _labels(axis: Axis) -> dict[str, Any]:
    if axis.ticks:
        places, names = [float(place) for place, _ in axis.ticks], [name for _, name in axis.ticks]
        label = f"{json.dumps(names)}[indexof({json.dumps(places)}, datum.value)]"
        return {"values": places, "labelExpr": label}
    if axis.format == POINTS:
        label = "datum.value == 0 ? '0' : replace(datum.label, '%', '')"
        return {"format": "+.3~p", "labelExpr": label}
    if axis.format.startswith("+"):
        return {"format": axis.format, "labelExpr": "datum.value == 0 ? '0' : datum.label"}
    return {"format": axis.format}
