"""A step's settings are a frozen dataclass. Each field has a control, and a name in the link.

A control's `link`, its default and its options' keys are public, since users keep links. Its
labels can be reworded freely.
"""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from data import DataError
from data.numerals import typed_number


@dataclass(frozen=True)
class Control:
    """It is drawn `when` the other settings call for it, and under More settings if `folded`."""

    label: str
    link: str
    _: KW_ONLY
    term: str = ""
    folded: bool = False
    when: Callable[[Any], bool] = lambda settings: True

    def parse(self, text: str) -> Any:
        """The value of a link's text. Raises `ValueError` for one that it cannot take."""
        return text

    def text(self, value: Any) -> str:
        return str(value)

    def show(self, value: Any) -> str:
        return self.text(value)

    @property
    def values(self) -> Sequence[Any]:
        """All that it can take, in order, if they can be listed."""
        return ()

    @property
    def stops(self) -> Sequence[Any]:
        """The values that get a frame when the control is live."""
        return self.values


@dataclass(frozen=True)
class Number(Control):
    """A typed number. It is whole if `low` is an int."""

    low: float
    high: float
    step: float = 1

    def parse(self, text: str) -> float:
        value, whole = float(text), isinstance(self.low, int)
        if not self.low <= value <= self.high or (whole and value % 1):
            raise ValueError(text)
        return int(value) if whole else value

    def read(self, typed: str) -> float:
        """As a person types it. The error says what is wrong."""
        value = typed_number(typed, whole=isinstance(self.low, int))
        if not self.low <= value <= self.high:
            raise DataError(f"“{typed}” is not between {self.low:,.15g} and {self.high:,.15g}.")
        return value

    def text(self, value: float) -> str:
        return f"{value:.15g}"


@dataclass(frozen=True)
class Seed(Number):
    """It brings a button for the next seed."""

    label: str = "Seed of the random numbers"
    link: str = "seed"
    low: float = 1
    high: float = 999_999
    _: KW_ONLY
    term: str = "seed"
    folded: bool = True
    button: str = "New random users"


class OwnSeed(Number):
    """A visitor's own luck. It has no widget, and a link without it leaves it as it is."""


@dataclass(frozen=True)
class Slider(Number):
    """`style` prints a value. A costly scene gives `live_stops`, to have fewer frames."""

    style: Callable[[Any], str] = "{:g}".format
    live_stops: Sequence[float] = ()

    def parse(self, text: str) -> float:
        return self._at(round((super().parse(text) - self.low) / self.step))

    def show(self, value: float) -> str:
        return self.style(value).replace("-", "−")

    @property
    def values(self) -> list[float]:
        return [self._at(n) for n in range(math.floor((self.high - self.low) / self.step + 1.5))]

    @property
    def stops(self) -> Sequence[float]:
        return self.live_stops or self.values

    def _at(self, steps: int) -> float:
        return round(self.low + steps * self.step, 9) + 0


@dataclass(frozen=True)
class Choice(Control):
    """`options` maps each link text to its value. That text is also the label, unless in `labels`."""

    options: Mapping[str, Any]
    labels: Mapping[str, str] = field(default_factory=dict)

    def parse(self, text: str) -> Any:
        if text not in self.options:
            raise ValueError(text)
        return self.options[text]

    def text(self, value: Any) -> str:
        return next(text for text, each in self.options.items() if each == value)

    def show(self, value: Any) -> str:
        return self.labels.get(text := self.text(value), text)

    @property
    def values(self) -> list[Any]:
        return list(self.options.values())


class Menu(Choice):
    """A choice that drops down."""


class Scale(Choice):
    """A choice whose options lie along a slider."""

    @classmethod
    def counting(cls, label: str, link: str, counts: Iterable[int]) -> Scale:
        options = {str(count): count for count in counts}
        return cls(label, link, options, {text: f"{count:,}" for text, count in options.items()})


@dataclass(frozen=True)
class Switch(Choice):
    options: Mapping[str, Any] = field(default_factory=lambda: {"false": False, "true": True})


@dataclass(frozen=True)
class Text(Control):
    longest: int = 200

    def parse(self, text: str) -> str:
        return text[: self.longest]


class Day(Control):
    FIRST, LAST = date(2000, 1, 1), date(2099, 1, 1)

    def parse(self, text: str) -> date:
        if not self.FIRST <= (day := date.fromisoformat(text)) <= self.LAST:
            raise ValueError(text)
        return day


@dataclass(frozen=True)
class Rows(Control):
    """Some smaller settings, each like `blank`. The page that owns them draws them."""

    blank: Any
    most: int

    def parse(self, text: str) -> tuple[Any, ...]:
        rows = text.split("|")[: self.most] if text else []
        return tuple(from_link(self.blank, dict(parse_qsl(row))) for row in rows)

    def text(self, value: Sequence[Any]) -> str:
        return "|".join(urlencode(to_link(row, self.blank)) for row in value)


def setting[Value](default: Value, control: Control) -> Value:
    """Declare a field of a step's settings."""
    return field(default=default, metadata={"control": control})


def controls(settings: Any) -> dict[str, Control]:
    return _controls_of(settings.__class__)


@cache
def _controls_of(kind: Any) -> dict[str, Control]:
    fields = dataclasses.fields(kind)
    return {each.name: each.metadata["control"] for each in fields if each.metadata}


def without_own_luck(settings: Any) -> dict[str, Any]:
    names = [name for name, each in controls(settings).items() if not isinstance(each, OwnSeed)]
    return {name: getattr(settings, name) for name in names}


def changed[Settings](settings: Settings, changes: Mapping[str, Any]) -> Settings:
    return dataclasses.replace(settings, **changes)  # type: ignore[type-var]


def from_link[Settings](defaults: Settings, query: Mapping[str, str]) -> Settings:
    """A value that is missing or impossible stays at its default."""
    found = {}
    for name, control in controls(defaults).items():
        with suppress(KeyError, ValueError):
            found[name] = control.parse(query[control.link])
    return changed(defaults, found)


def to_link[Settings](settings: Settings, defaults: Settings) -> dict[str, str]:
    return {
        control.link: control.text(value)
        for name, control in controls(settings).items()
        if (value := getattr(settings, name)) != getattr(defaults, name)
    }
