"""Which columns hold dates, and which hold the time of day."""

import re
from collections.abc import Set

import numpy as np
import pandas as pd

from .. import cells
from ..dates import moments_in_time, time_of_day
from ..errors import DataError
from ..numerals import Floats
from . import names
from .names import is_called, mentions
from .profile import Profile

# A date that is blank more often than this is not every user's.
MOSTLY_FILLED = 0.8
LONGEST_TEST_WEEKS = 26
# A spreadsheet counts days from 1900. These are the years 2017 to 2036.
SERIAL_DAYS = 43_000, 50_000
HOURS = {f"{hour:0{digits}}" for hour in range(24) for digits in (1, 2)}
CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?( ?[AaPp][Mm])?")


def likely_dates(profile: Profile, taken: Set[str | None]) -> list[str]:
    """Return the columns of dates, with the likeliest to say when users entered first."""
    found = [name for name in profile.names if name not in taken and _holds_times(profile, name)]

    def rank(name: str) -> tuple[float, ...]:
        times = _some_times(profile, name)
        return (
            profile.distinct(name) == 1,
            profile.filled(name) < MOSTLY_FILLED,
            not mentions(name, names.ENTRY),
            profile.kind(name) != "date",
            _weeks_spanned(times),  # A test is short beside its users' signing up.
            float(np.mean(np.floor(times)))
            if len(times)
            else np.inf,  # Entering comes before the rest.
            not has_time_of_day(times),
        )

    return sorted(found, key=rank) if len(found) > 1 else found


def may_be_entry(profile: Profile, name: str) -> bool:
    """Return whether a column of dates is named for entering, or is everyone's and spans one test."""
    if mentions(name, names.ENTRY):
        return True
    is_short = _weeks_spanned(_some_times(profile, name)) <= LONGEST_TEST_WEEKS
    return is_short and profile.filled(name) > MOSTLY_FILLED


def _holds_times(profile: Profile, name: str) -> bool:
    is_dated = profile.kind(name) == "date" or is_called(name, names.PERIOD)
    return profile.distinct(name) > 0 and (is_dated or _is_serial(profile, name))


def _is_serial(profile: Profile, name: str) -> bool:
    if profile.kind(name) != "number" or profile.distinct(name) < 2:
        return False
    days = pd.to_numeric(profile.some(name).head(50), errors="coerce")
    return bool(days.between(*SERIAL_DAYS).all() and np.ptp(days) < 7 * LONGEST_TEST_WEEKS)


def _some_times(profile: Profile, name: str) -> Floats:
    try:
        times = moments_in_time(profile.some(name), {"dates": "day"})
    except DataError:
        return np.empty(0)
    return times[~np.isnan(times)]


def _weeks_spanned(times: Floats) -> float:
    return float(np.ceil(np.ptp(times) / 7)) if len(times) else np.inf


def has_time_of_day(times: Floats) -> bool:
    return bool(np.nansum(times % 1))


def clock_column(profile: Profile, date: str, among: list[str]) -> str | None:
    """Return the column with a date's time of day. Among several dates, it must follow its own."""
    if sum(profile.kind(name) == "date" for name in profile.names) > 1:
        following = profile.names[profile.names.index(date) + 1 :][:1]
        among = [name for name in following if name in among]
    return next((name for name in among if _holds_clock_times(profile, name)), None)


def _holds_clock_times(profile: Profile, name: str) -> bool:
    if is_called(name, names.HOUR) and set(profile.first_values(name)) <= HOURS:
        return True
    if profile.kind(name) != "text" or profile.distinct(name) < 2:
        return False
    some = cells.text(profile.some(name))
    # A duration looks alike, but seldom passes twelve hours.
    return all(map(CLOCK.fullmatch, some)) and bool(np.nanmax(time_of_day(some)) >= 0.5)
