"""A chart as plain marks on two number axes. A point that is not finite is left out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .axis import Axis
from .colours import INK

type Kind = Literal["area", "rect", "line", "point", "text"]
# A solid line as "1 0" would be painted as dashes of one pixel, at half the speed.
DASHES = {"solid": "0", "dashed": "7 4", "dotted": "2 3", "dash-dot": "9 3 2 3"}
SAMPLES = {"solid": "—", "dashed": "- -", "dotted": "•••", "dash-dot": "-•-"}
type Words = str | Sequence[str]
HEIGHT = 390
# A label that lies beyond the axes is drawn at their end.
CORNER = 1e300


class Look(NamedTuple):
    """`style` is a line's dashes, a dot's shape or a label's alignment."""

    colour: str
    opacity: float = 1
    size: float = 0
    style: str = ""
    dx: float = 0
    dy: float = 0


class Mark(NamedTuple):
    """`places` has the columns x, y, x2 and y2. The rows of one line are a run of `length`."""

    kind: Kind
    look: Look
    places: NDArray[np.float64]
    length: int
    tip: Words
    text: Words
    is_answer: bool


class Chart:
    """`alt` tells a screen reader what the chart is. `margin` is room on its right for labels.

    Across a live control's frames, add the same marks in the same order. Whatever stays put is
    then sent and drawn only once.
    """

    def __init__(self, alt: str, x: Axis, y: Axis, height: int = HEIGHT, margin: int = 22) -> None:
        self.alt, self.x, self.y, self.height, self.margin = alt, x, y, height, margin
        self.marks: list[Mark] = []
        self._is_answer = False

    @contextmanager
    def answer(self, gives_it_away: bool = True) -> Iterator[None]:
        """Marks added here give the step's answer away, so a presenter can hide them."""
        before, self._is_answer = self._is_answer, gives_it_away
        yield
        self._is_answer = before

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
        """One line, or one for each row of `x` and `y`."""
        self._add("line", Look(colour, opacity, width, DASHES[dash]), (x, y), tip)

    def area(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        *,
        base: ArrayLike = 0,
        opacity: float = 0.25,
        tip: str = "",
    ) -> None:
        self._add("area", Look(colour, opacity), (x, y, 0, base), tip)

    def boxes(
        self,
        x: tuple[ArrayLike, ArrayLike],
        y: tuple[ArrayLike, ArrayLike],
        colour: str,
        *,
        opacity: float = 1,
        tip: Words = "",
    ) -> None:
        """Bars, each from one x and y to another."""
        self._add("rect", Look(colour, opacity), (x[0], y[0], x[1], y[1]), tip)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        *,
        size: float = 60,
        shape: str = "circle",
        opacity: float = 1,
        tip: Words = "",
    ) -> None:
        self._add("point", Look(colour, opacity, size, shape), (x, y), tip)

    def label(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: Words,
        colour: str = INK,
        *,
        align: str = "left",
        dx: float = 0,
        dy: float = 0,
        scale: float = 1,
    ) -> None:
        self._add("text", Look(colour, 1, scale, align, dx, dy), (x, y), text=text)

    def heading(self, text: str, colour: str = INK) -> None:
        """Above the top left corner, wherever other frames move that."""
        self._add("text", Look(colour, 1, 1, "left", dy=-12), (-CORNER, CORNER), text=text)

    def describe(self, figures: str) -> None:
        """Tell a screen reader what the chart now shows."""
        with self.answer():
            self._add("text", Look(INK, size=1, style="left"), (self.x.low, self.y.low), figures)

    def across(self, y: float, colour: str = INK, *, dash: str = "dashed", tip: str = "") -> None:
        self.line([self.x.low, self.x.high], y, colour, dash=dash, width=1.2, tip=tip)

    def upright(self, x: float, colour: str = INK, *, dash: str = "dashed", text: str = "") -> None:
        self.line(x, [self.y.low, self.y.high], colour, dash=dash, width=1.2, tip=text)
        if text:
            self.label(x, self.y.high, text, colour, align=self.inward(x), dy=-10)

    def inward(self, x: float) -> str:
        """The alignment that keeps a label at x inside the chart."""
        place = (x - self.x.low) / (self.x.high - self.x.low)
        return "left" if place < 0.25 else "right" if place > 0.75 else "center"

    def name_lines(self, ends: Sequence[tuple[float, str, str]]) -> None:
        """Label lines in the margin, from (height, name, colour), moved apart where they meet."""
        gap = (self.y.high - self.y.low) * 18 / (self.height - 70)
        ceiling = self.y.high + gap
        placed = []
        for y, text, colour in sorted(ends, reverse=True):
            ceiling = min(y, ceiling - gap)
            placed.append((ceiling, text, colour))
        for y, text, colour in placed:
            self.label(self.x.high, y + max(self.y.low - ceiling, 0), text, colour, dx=8)

    def _add(
        self,
        kind: Kind,
        look: Look,
        columns: Sequence[ArrayLike],
        tip: Words = "",
        text: Words = "",
    ) -> None:
        shape = np.broadcast(*columns).shape or (1,)
        places = np.zeros((*shape, 4))
        for number, column in enumerate(columns):
            places[..., number] = column
        rows = places.reshape(-1, 4)
        self.marks.append(Mark(kind, look, rows, max(shape[-1], 1), tip, text, self._is_answer))
