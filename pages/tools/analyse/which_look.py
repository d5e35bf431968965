"""Which look some data are: worked out from a plan's link, or else asked."""

import math
from dataclasses import replace
from datetime import date, timedelta

import data
import stats
from pages.parts import formats, show
from pages.tools.plan.saved import SavedPlan

from . import ending, fields, history, planned, schedule
from .ending import Ending
from .frame import Frame

type Dates = tuple[date, date]


def of_one_look(
    frame: Frame, subject: str, users: float, dates: Dates | None = None, scope: str = ""
) -> Ending | None:
    """None until every question has its answer."""
    if (plan := planned.current()) is None:
        return ending.ask(None)
    planned_start = plan.start
    if (plan := _with_real_start(frame, plan, dates)) is None:
        return None
    if plan.start != planned_start:  # A trial on an old file must not count as a look at the test.
        subject += f", from {plan.start}"
    made = history.current().looks_of(subject)
    in_the_link = [each for each in made if each in history.current().arrived]
    read_before = [each.elapsed for each in in_the_link if each.users == users]
    passed = read_before[0] if read_before else schedule.progress(plan, users, dates, date.today())
    keeps_looks = fields.link().was_shared
    likely = schedule.likely_stage(plan, passed, users, in_the_link, keeps_looks=keeps_looks)
    stages = {stage.name(plan): stage for stage in schedule.stages(plan)}
    # It is about these data alone, so it is never saved for the next.
    chosen = frame.look.selectbox(
        "Which look is this?",
        list(stages),
        list(stages.values()).index(likely),
        help="Each look counts once. If you have read this one already, choose the line after it.",
        width=300,
        **fields.kept(f"stage{scope}:{likely}"),
    )
    stage = stages[chosen]
    looks = schedule.as_planned(plan, stage, users, passed if stage == likely else None, made)
    return Ending(looks, f"{chosen}.", _time_left(plan, looks), users, (subject, stage.look))


def of_totals(frame: Frame, totals: data.Looks) -> Ending | None:
    if (plan := planned.current()) is None:
        return ending.ask(totals)
    if plan.treatments > 1:
        reason = (
            f"This route compares two arms, and the plan's {plan.treatments} treatments share α."
        )
        show.say(f"{reason} Use “A file”, which reads running totals too.", "failed")
        return None
    last_day = totals.likely_last_day
    if plan.start and (dates := totals.dates):
        first_row = dates[1] - timedelta(totals.times[-1] - totals.times[0])
        # Otherwise the test began early, or each row is named for the first day of its week.
        if first_row > plan.start:
            covered = max(dates[0], plan.start), dates[1]
            if (plan := _with_real_start(frame, plan, covered)) is None:
                return None
            last_day = (dates[1] - (plan.start or dates[0])).days + 1
    passed = [schedule.progress(plan, users, None, date.min) for users in totals.users.sum(axis=0)]
    if last_day and plan.days:
        passed = [day / plan.days for day in totals.days(last_day)]
    rows, stage = schedule.rows_at_looks(plan, passed)
    looks = schedule.as_planned(plan, stage, 1, None)
    looks = replace(looks, earlier=(), elapsed=tuple(float(passed[row]) for row in rows))
    words = f"The latest row is: {stage.name(plan)}."
    return Ending(looks, words, _time_left(plan, looks), totals.users[:, -1].sum(), rows=rows)


def _with_real_start(frame: Frame, plan: SavedPlan, dates: Dates | None) -> SavedPlan | None:
    """Ask why the data start on another day than the plan. A day's grace allows for time zones."""
    if not (dates and plan.start and plan.days) or dates[0] == dates[1]:
        return plan
    (first, last), moved = dates, replace(plan, start=dates[0])
    if abs((first - plan.start).days) <= 1:
        return plan
    if last < plan.start:
        return moved
    reasons: dict[str, SavedPlan | None] = {
        "The test started late": moved,
        "They are running totals, which include the earlier days": plan,
        "The earlier users are missing": None,
    }
    if first < plan.start:
        reasons = {"The test started early": moved, "Those dates are from before the test": plan}
    question = f"The plan starts on {plan.start}, but these data start on {first}. Why?"
    with frame.look:
        real = fields.choice(question, f"real start:{first}", reasons, None, horizontal=True)
        if real is None:
            show.say("Each look needs all the users since the test's first day.", "caution")
    return real


def _time_left(plan: SavedPlan, looks: stats.Planned) -> str:
    weeks = math.ceil(round((1 - looks.elapsed[-1]) * plan.days / 7, 1))
    return f"The plan has {formats.plural(weeks, 'week')} left, at most." if weeks > 0 else ""
