"""What each column's values are like, judged once on a sample; and each column, parsed once."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells, limits
from ..dates import holds_dates, moments_in_time, time_of_day
from ..errors import DataError
from ..identifiers import holds_ids, identify
from ..numerals import NO, YES, Floats, holds_numbers, numbers
from ..questions import Interview
from ..zones import on_their_own_clock

type Kind = Literal["date", "number", "text"]
type Codes = NDArray[np.intp]
# Enough rows for an id to be seen twice, even in the largest table.
SAMPLED, JUDGED = 20_000, 1000
MOST_PARSED, MOST_SUBSETS = 16, 2
FLAGS = {"0", "1", "0.0", "1.0", *YES, *NO}


class Sample(NamedTuple):
    codes: NDArray[np.int16]
    some: pd.Series
    first_values: list[object]


class Profile:
    """A table that remembers what has been learned about it. `prepare` and `suggest` take one.

    Args:
        table: Any DataFrame. It must not change afterwards.

    Example:
        >>> from abplayground import data
        >>> profile = data.Profile(data.checkout_v2())
        >>> profile.kind("signup_date"), profile.holds_ids("user_id")
        ('date', True)
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.table, self.names = table, list(table.columns)
        self._rows: Codes | None = None
        self._facts: dict[Hashable, Any] = {}
        self._parsed: dict[Hashable, Any] = {}
        self._subsets: dict[bytes, Profile] = {}

    @classmethod
    def of(cls, table: pd.DataFrame | Profile) -> Profile:
        return table if isinstance(table, Profile) else cls(table)

    def __len__(self) -> int:
        return len(self.table if self._rows is None else self._rows)

    def without(self, dropped: NDArray[np.bool_]) -> Profile:
        def subset() -> Profile:
            rest = Profile(self.table)
            rest._rows = np.flatnonzero(~dropped) if self._rows is None else self._rows[~dropped]
            return rest

        return _recent(self._subsets, np.packbits(dropped).tobytes(), subset, MOST_SUBSETS)

    def column(self, name: str, rows: Codes | None = None) -> pd.Series:
        """The whole column, or some of its rows, which must be given in order."""
        if self._rows is not None:
            rows = self._rows if rows is None else self._rows[rows]
        return self.table[name] if rows is None else cells.at_rows(self.table[name], rows)

    # From the sample

    @cached_property
    def sampled(self) -> Codes:
        return cells.sample_rows(len(self), SAMPLED)

    def _sample(self, name: str) -> Sample:
        def take() -> Sample:
            column = self.column(name, self.sampled)
            codes, values = pd.factorize(column)
            for blank in np.flatnonzero(values == "") if column.dtype in ("str", "object") else ():
                codes, values = (
                    np.where(codes == blank, -1, codes - (codes > blank)),
                    values.delete(blank),
                )
            filled = np.flatnonzero(codes >= 0)
            some = column.iloc[filled[:: len(filled) // JUDGED + 1]]
            return Sample(codes.astype(np.int16), some, values[: limits.CATEGORIES].tolist())

        return self._fact(("sample", name), take)

    def kind(self, name: str) -> Kind:
        def judge() -> Kind:
            some = self.some(name)
            return "date" if holds_dates(some) else "number" if holds_numbers(some) else "text"

        return self._fact(("kind", name), judge)

    def codes(self, name: str) -> NDArray[np.int16]:
        """A number for each sampled row's value, or -1 for a blank."""
        return self._sample(name).codes

    def some(self, name: str) -> pd.Series:
        """A few hundred cells that are not blank."""
        return self._sample(name).some

    def first_values(self, name: str) -> list[str]:
        return [str(value).strip().lower() for value in self._sample(name).first_values]

    def distinct(self, name: str) -> int:
        return int(self.codes(name).max(initial=-1)) + 1

    def filled(self, name: str) -> float:
        return float(np.mean(self.codes(name) >= 0))

    def holds_ids(self, name: str) -> bool:
        return self.kind(name) != "date" and self._fact(
            ("ids", name), lambda: holds_ids(self.some(name))
        )

    def holds_flags(self, name: str) -> bool:
        """Return whether a column holds only 0 and 1, or no and yes."""
        return self.distinct(name) > 0 and set(self.first_values(name)) <= FLAGS

    def _fact[Value](self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        if key not in self._facts:
            self._facts[key] = work_out()
        return self._facts[key]

    # From every row

    def labels(self, name: str) -> cells.Labels:
        return self._parse("labels", name, Interview(), lambda column, _: cells.labels(column))

    def ids(self, name: str) -> Codes:
        return self._parse("ids", name, Interview(), lambda column, _: identify(column))

    def numbers(self, name: str, interview: Interview) -> Floats:
        return self._parse("numbers", name, interview, numbers)

    def times(self, name: str, interview: Interview) -> Floats:
        return self._parse("times", name, interview, moments_in_time)

    def local_times(self, name: str, interview: Interview) -> Floats:
        """Return the times as their own clock showed them, where `times` would give UTC."""

        def parse(column: pd.Series, own: Interview) -> Floats:
            return moments_in_time(on_their_own_clock(column), own)

        return self._parse("local times", name, interview, parse)

    def times_of_day(self, name: str) -> Floats:
        return self._parse("clock", name, Interview(), lambda column, _: time_of_day(column))

    def parse_ahead(self, unit: str, others: Iterable[str], interview: Interview) -> None:
        """Parse the ids on one core, and other columns on another. Any fault is reported later."""
        with ThreadPoolExecutor(1) as other_core:
            other_core.submit(self.ids, unit)
            for name in islice(others, MOST_PARSED // 2):  # Any more would push the first ones out.
                with suppress(DataError):
                    if self.kind(name) != "text":
                        parse = self.times if self.kind(name) == "date" else self.numbers
                        parse(name, interview.aside())
                    elif self.distinct(name) <= limits.CATEGORIES:
                        self.labels(name)

    def _parse[Value](
        self,
        kind: str,
        name: str,
        interview: Interview,
        parse: Callable[[pd.Series, Interview], Value],
    ) -> Value:
        """Return a column, parsed once. Any question that it raised is seen each time."""
        key, own = (kind, name, interview.prefix), interview.aside()
        if key in self._parsed and not _has_same_answers(self._parsed[key][1], interview):
            del self._parsed[key]

        def parse_and_keep_answers() -> tuple[Value, Interview]:
            return parse(self.column(name), own), replace(own, answers=dict(own.answers))

        try:
            value, own = _recent(self._parsed, key, parse_and_keep_answers, MOST_PARSED)
        finally:
            interview.asked |= own.asked
        return value


def _has_same_answers(earlier: Interview, now: Interview) -> bool:
    return all(earlier.answers.get(key) == now.answers.get(key) for key in earlier.asked)


def _recent[Value](
    kept: dict[Any, Value], key: Hashable, make: Callable[[], Value], most: int
) -> Value:
    kept[key] = value = kept.pop(key) if key in kept else make()
    if len(kept) > most:
        del kept[next(iter(kept))]
    return value


def first_rows(codes: NDArray[np.integer]) -> Codes:
    """The first row with each code, from 0 up."""
    first = np.zeros(int(codes.max(initial=-1)) + 2, np.intp)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first[:-1]


def repeats_in_one_arm(codes: NDArray[np.integer], arm: NDArray[np.integer]) -> tuple[int, int]:
    """How many rows repeat an earlier row's value, and how many of those have its arm too."""
    known = (codes >= 0) & (arm >= 0)
    codes, arm = codes[known], arm[known]
    first = first_rows(codes)[codes]
    repeated = first != np.arange(len(codes))
    return int(repeated.sum()), int((repeated & (arm == arm[first])).sum())
