"""Compare times that were kept on different clocks: in one zone, and at the coarser precision.

An order dated 9 March is not before an exposure at 18:44 on 9 March.
"""

from collections.abc import Sequence

import numpy as np

from .. import cells
from ..dates import zones_of
from ..numerals import Floats
from ..zones import NO_ZONE, UTC
from .rows import Rows

# In microseconds, which floats hold exactly.
SECOND = 10**6
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86_400 * SECOND
# Fewer different times than this may all be round by chance, or typed by hand.
ENOUGH_TIMES, TIMES_JUDGED = 10, 1000


def settle_zones(columns: Sequence[tuple[Rows, str]]) -> None:
    """Ask which clock kept the times that have no zone, where others have one that is not UTC."""
    found = {(table, name): zones_of(table.profile.some(name)) for table, name in columns}
    unzoned = [name for (_, name), zones in found.items() if NO_ZONE in zones]
    local = [column for column, zones in found.items() if zones - {NO_ZONE, UTC}]
    if not unzoned or not local:
        return
    table, zoned = local[0]
    example = min(found[table, zoned] - {NO_ZONE, UTC})
    question = (
        f"Times in “{zoned}” have a time zone, such as {example}, but times in “{unzoned[0]}” have "
        "none. Which zone are those in?"
    )
    options = {"local": f"The same local time as “{zoned}”", "utc": "UTC"}
    if table.interview.ask("zone", question, options) == "local":
        for table, name in local:
            table.local.add(name)


def ticks(days: Floats) -> Floats:
    """Return the tick of the clock that kept each time: a day, an hour, a minute or less."""
    of_day = np.round(days * DAY) % DAY
    at_midnight, on_a_clock = of_day == 0, of_day[of_day > 0]
    some = np.unique(on_a_clock[cells.sample_rows(len(on_a_clock), TIMES_JUDGED)])
    fitting = (tick for tick in (HOUR, MINUTE, SECOND) if not (some % tick).any())
    tick = next(fitting, 1) if len(some) >= ENOUGH_TIMES else 1
    # One column may mix dates with clock times. A clock alone would show midnight this often.
    by_chance = len(days) * tick / DAY
    are_dates = not len(on_a_clock) or at_midnight.sum() > 3 * by_chance + ENOUGH_TIMES / 2
    return np.where(at_midnight & are_dates, float(DAY), float(tick))


def entry_ticks(entered: Floats) -> Floats:
    """Return the ticks for times of entering. One on a clock is exact, however round it looks."""
    return np.where(ticks(entered) == DAY, float(DAY), 1.0)


def days_between(start: Floats, end: Floats | float, tick: Floats) -> Floats:
    """Return the days from the start to the end, as a clock with this tick would count them."""
    first, last = (np.floor(np.round(np.multiply(days, DAY)) / tick) for days in (start, end))
    elapsed: Floats = (last - first) * tick / DAY
    return elapsed
