"""Arms that take turns in time. The coin was then tossed for each block, and not for each row."""

import numpy as np

from ..numerals import Floats
from . import entering
from .profile import Codes, first_rows
from .rows import Rows
from .timing import likely_dates

MINUTES_A_DAY = 1440
LENGTHS = {"a week": 7 * MINUTES_A_DAY, "a day": MINUTES_A_DAY}
LENGTHS |= {f"{hours} hours": 60 * hours for hours in (12, 8, 6, 4, 3, 2)}
LENGTHS |= {"an hour": 60} | {f"{minutes} minutes": minutes for minutes in (30, 20, 15, 10, 5)}
# Fewer turns are a before and after, which the check of the split over time reports.
FEWEST_TURNS = 4
# A coin for each user would change the arm this many times as often.
RARER = 4


def blocks(rows: Rows) -> tuple[Codes, str] | None:
    """Return each row's block, or -1, and a sentence that says so; or None unless the arms took turns."""
    roles = rows.roles
    named = [roles.joined, rows.interview.answer(entering.KEY)]
    dates = likely_dates(rows.profile, {roles.arm, roles.unit, *roles.outcomes})
    column = next((name for name in [*named, *dates] if name in rows.profile.names), None)
    if not roles.arm or column is None or not _take_turns(rows, rows.times(column)):
        return None
    return _ask(rows, column, rows.times(column))


def blocks_of_totals(rows: Rows, times: Floats) -> tuple[Codes, str] | None:
    """The same for rows of totals. They take turns if no time has two arms."""
    arm = rows.arms.codes[order := times.argsort()]
    changes, is_later = np.diff(arm) != 0, np.diff(times[order]) > 0
    takes_turns = is_later[changes].all() and changes.sum() >= FEWEST_TURNS - 1
    is_complete = np.isfinite(times).all()
    return _ask(rows, str(rows.roles.joined), times) if takes_turns and is_complete else None


def _ask(rows: Rows, column: str, times: Floats) -> tuple[Codes, str] | None:
    block, length = _number_blocks(times, rows.arms.codes)
    question = f"The arms take turns in “{column}”. What was the coin tossed for?"
    options = {"blocks": f"Each block of time ({length})", "rows": "Each user"}
    if rows.interview.ask("blocks", question, options) != "blocks":
        return None
    return (
        block,
        f"The arms take turns, and are compared by {block.max() + 1:,} blocks of {length}.",
    )


def _take_turns(rows: Rows, times: Floats) -> bool:
    profile, unit = rows.profile, rows.roles.unit
    # One user's events follow each other anyway.
    some = profile.sampled[first_rows(profile.codes(unit))] if unit else profile.sampled
    some = some[(rows.arms.codes[some] >= 0) & ~np.isnan(times[some])]
    # A file may be sorted by arm within each date, so ties are put in a random order.
    some = np.random.default_rng(0).permutation(some)
    arm = rows.arms.codes[some[times[some].argsort(kind="stable")]]
    shares = np.bincount(arm) / max(len(arm), 1)
    changes, by_chance = np.count_nonzero(np.diff(arm)), len(arm) * (1 - shares @ shares)
    return bool(FEWEST_TURNS - 1 <= changes < by_chance / RARER)


def _number_blocks(times: Floats, arm: Codes) -> tuple[Codes, str]:
    """The longest usual length that keeps one arm a block. Neighbours may share their arm."""
    known = np.flatnonzero(~np.isnan(times) & (arm >= 0))
    known = known[times[known].argsort(kind="stable")]
    minutes, changes = (
        np.round(times[known] * MINUTES_A_DAY, 4),
        np.diff(arm[known], prepend=-1) != 0,
    )
    shortest_turn = np.diff(minutes[changes])[1:].min(initial=np.inf)
    block, words = np.cumsum(changes), "one turn of an arm"
    for name, length in LENGTHS.items():
        cut = np.floor(minutes / length)
        # A length far under the shortest turn would count each block several times.
        if not changes[1:][np.diff(cut) == 0].any() and shortest_turn < 1.5 * length:
            block, words = np.unique(cut, return_inverse=True)[1] + 1, name
            break
    numbered = np.full(len(times), -1)
    numbered[known] = block - 1
    return numbered, words
