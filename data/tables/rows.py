"""The rows that take part in the test, with their arms, and why the others were left out."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .. import cells, limits
from ..errors import DataError
from ..numerals import Floats
from ..questions import Interview
from .profile import Codes, Profile
from .roles import Roles
from .timing import clock_column, has_time_of_day, likely_dates

EVERYONE = "everyone"
# Leaving out more than this share of the rows could change the answer, so it is asked first.
MANY = 0.05


class Rows:
    """A table with its roles. A row's arm is -1 until a blank one has been settled.

    `notes` says what was decided, and `left_out` counts rows by their reason. `parsing` asks about
    how this table in particular is written. `event_time` is the column that times its events.
    The columns in `local` are read on their own clock, and not in UTC.
    """

    def __init__(
        self, profile: Profile, roles: Roles, interview: Interview, prefix: str = ""
    ) -> None:
        if not len(profile):
            raise DataError(f"The {prefix or 'table '}has no rows.")
        self.profile, self.roles = profile, roles
        self.interview, self.parsing = interview, interview.about(prefix)
        self.rows_in, self.left_out, self.notes = len(profile), dict[str, int](), list[str]()
        self.arms = cells.Labels(np.zeros(len(profile), np.intp), [EVERYONE], [])
        self.event_time: str | None = None
        self.local: set[str] = set()
        if roles.keep:
            self.keep_only(*roles.keep)
        if roles.arm and roles.unit:
            date = likely_dates(self.profile, set())[:1]
            needed = [roles.arm, *roles.outcomes, *roles.covariates, *date]
            self.profile.parse_ahead(roles.unit, needed, self.parsing)
        if roles.arm:
            self._ask_about_sources(roles.arm)
            self._drop_repeated_headers(roles.arm)
            self._read_arms(roles.arm)

    def __len__(self) -> int:
        return len(self.profile)

    def numbers(self, name: str) -> Floats:
        return self.profile.numbers(name, self.parsing)

    def times(self, name: str) -> Floats:
        """Return a column's times in days. A column beside it may have the time of day."""
        read = self.profile.local_times if name in self.local else self.profile.times
        times = read(name, self.parsing)
        if self.profile.kind(name) != "date" or has_time_of_day(times[self.profile.sampled]):
            return times
        clock = clock_column(self.profile, name, self.unused())
        return times + self.profile.times_of_day(clock) if clock else times

    def unused(self) -> list[str]:
        """Return the columns that have no role."""
        roles = self.roles
        taken = {roles.arm, roles.unit, roles.joined, *roles.outcomes, *roles.covariates}
        return [name for name in self.profile.names if name not in taken]

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def count_left_out(self, rows: int, reason: str, *, is_all: bool = False) -> None:
        if is_all:
            raise DataError(
                f"No row is left after leaving out those {reason}. Check the columns chosen."
            )
        if rows:
            self.left_out[reason] = self.left_out.get(reason, 0) + int(rows)

    def drop(self, rows: NDArray[np.bool_], reason: str) -> None:
        self.count_left_out(int(rows.sum()), reason, is_all=bool(rows.all()))
        if rows.any():
            self.profile = self.profile.without(rows)
            self.set_arms(self.arms.codes[~rows])

    def keep_only(self, column: str, value: str) -> None:
        self.drop(~self.profile.labels(column).rows_of(value), f"where {column} is not {value}")

    def set_arms(self, codes: Codes) -> None:
        self.arms = replace(self.arms, codes=codes)

    def forget_empty_arms(self) -> None:
        present = np.bincount(self.arms.codes + 1, minlength=len(self.arms.names) + 1)[1:] > 0
        if not present.all():
            names = [name for name, kept in zip(self.arms.names, present, strict=True) if kept]
            codes = np.append(np.cumsum(present) - 1, -1)[self.arms.codes]
            self.arms = cells.Labels(codes, names, self.arms.merged)

    def check_number_of_arms(self) -> None:
        self.forget_empty_arms()
        if len(self.arms.names) > limits.ARMS:
            raise _too_many_arms(self.roles.arm)

    def _ask_about_sources(self, arm: str) -> None:
        if arm == cells.SOURCE or cells.SOURCE not in self.profile.names:
            return
        options = {"stack": "Different rows: use them all", "copies": "Copies of the same rows"}
        question = "What do the files or sheets hold?"
        several = self.profile.distinct(cells.SOURCE) > 1
        if several and self.interview.ask("sources", question, options) == "copies":
            raise DataError(f"Keep the rows of only one: filter on the column “{cells.SOURCE}”.")

    def _drop_repeated_headers(self, arm: str) -> None:
        arms = self.profile.column(arm)
        repeated = np.flatnonzero(arms == arm) if arms.dtype == "str" else np.empty(0, np.intp)
        # An arm may have its column's name, so the row's other cells must repeat theirs too.
        # A heading may also have been blank, or numbered because it came twice.
        for name in self.profile.names:
            if len(repeated) and name != cells.SOURCE:
                typed = cells.text(self.profile.column(name, repeated))
                repeated = repeated[typed.isin(["", name, name.rpartition(" (")[0]])]
        if len(repeated):
            self.drop(np.isin(np.arange(len(self)), repeated), "repeating the header")

    def _read_arms(self, arm: str) -> None:
        # A glance spares labelling a column of ids that was picked by mistake.
        if self.profile.distinct(arm) > 10 * limits.ARMS:
            raise _too_many_arms(arm)
        self.arms = self.profile.labels(arm)
        self.notes += [
            f"Different spellings of “{name}” count as one arm." for name in self.arms.merged
        ]


def _too_many_arms(arm: str | None) -> DataError:
    return DataError(
        f"Column “{arm}” has over {limits.ARMS} different values, which is the limit for arms."
    )
