"""A file of users, events or totals: data, columns, checks, answer."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

import stats
from pages.parts import audit_view, learners, python_code, show
from pages.parts.terms import define
from stats.analysis.rows import MOST_AUDITED

from . import (
    answer,
    direction,
    ending,
    fields,
    guards,
    history,
    no_arms,
    reading,
    segment_picker,
    settings,
    upload,
    visitor,
    which_look,
)
from .frame import Frame

Result = TypeVar("Result")
CAPS = {"No cap": None, "P99.9": 0.999, "P99": 0.99, "P95": 0.95}


def draw(frame: Frame) -> None:
    table = upload.table_in_use(example=True)
    if table is None:
        return
    upload.offer_earlier_choices()
    with st.container(border=True, key="reading"):
        read = reading.draw()
    if read is None:
        return
    if read.roles.arm is None:
        no_arms.draw(read.prepared)
        return
    sample = stats.Sample(**read.prepared.arrays)
    if len(sample.arms) < 2:
        show.say(
            f"Column “{read.roles.arm}” has only one arm, so there is nothing to compare.", "failed"
        )
        return
    with frame.set_up():
        chosen = _set_up(frame, read, sample)
    if fields.saved_choices_fit(visitor.current().scope) and chosen:
        _answer(frame, read, sample, *chosen)


def _set_up(
    frame: Frame, read: reading.Reading, sample: stats.Sample
) -> tuple[stats.Options, bool, ending.Ending] | None:
    """The options, whether to fit a model, and which look this is."""
    me = visitor.current()
    (primary, *others), scope = sample.metrics, f":{me.scope}"
    # In a table that stacks several metrics, the rows that are kept say which one this is.
    part = read.roles.keep, [each for key, each in read.answers.items() if key.startswith("only:")]
    known = direction.HIGHER if me.is_example else None
    lower = direction.ask(frame, primary, scope, source=part, known=known)
    options = settings.choose_arms(sample.arms, me.scope, "A" if me.is_example else None)
    if options is None:
        return None
    options = settings.choose(options, sample.arms, scope, covariates=bool(sample.covariates))
    if (options := guards.choose(options, others, scope)) is None:
        return None
    options, model = _rare_options(options, sample, scope)
    users = len(sample.arm) if sample.users is None else float(sample.users.sum())
    subject = history.subject_of(primary, options.control, read.roles.keep)
    end = which_look.of_one_look(frame, subject, users, read.prepared.dates, scope=scope)
    if (options := direction.added_to(options, primary, lower)) is None:
        return None
    me.choices = reading.choices(read, options)
    return (replace(options, looks=end.looks_for(options)), model, end) if end else None


def _answer(
    frame: Frame,
    read: reading.Reading,
    sample: stats.Sample,
    options: stats.Options,
    model: bool,
    end: ending.Ending,
) -> None:
    me = visitor.current()

    def run(
        job: str, work: Callable[[stats.Sample, stats.Options], Result], *more: object
    ) -> Result:
        given = read.roles, read.answers, options, model, more
        return me.remember(job, given, lambda: _with_any_model(work, sample, options, model))

    try:
        analysis = run("analysis", stats.analyse)
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    code = python_code.script(
        *reading_code(),
        *(["from sklearn.ensemble import HistGradientBoostingRegressor"] if model else []),
        f"roles = {python_code.literal(read.roles)}",
        f"prepared = data.prepare(table, roles, answers={read.answers!r})",
        f"options = {python_code.literal(analysis.options)}",
        "analysis = stats.analyse(stats.Sample(**prepared.arrays), options)",
    )
    account = [f"From {', '.join(me.names)}.", *read.lines]
    result = answer.read_out(analysis, end, account, code, me.profile.names)
    answer.draw(frame, result)
    if sample.users is None and not analysis.failed:
        with st.expander("Break down by segment"):
            result = replace(result, breakdown=segment_picker.draw(read, analysis, run))
    answer.hand_on(result)
    if sample.users is None:
        _audit(lambda: run("audit", stats.audit), options.alpha)


def _with_any_model(
    work: Callable[[stats.Sample, stats.Options], Result],
    sample: stats.Sample,
    options: stats.Options,
    model: bool,
) -> Result:
    if not model:
        return work(sample, options)
    with (
        st.spinner("Fitting the model", show_time=True),
        learners.fitting(learners.BOOSTING, "file") as learner,
    ):
        return work(sample, replace(options, learner=learner))


def reading_code() -> list[str]:
    me = visitor.current()
    if me.is_example:
        return ["table = data.checkout_v2()"]
    how = "".join(f", {name}={value!r}" for name, value in me.reading.items())
    return [
        "from pathlib import Path",
        "",
        "table = "
        f"data.read_text({{name: Path(name).read_bytes() for name in {list(me.names)!r}}}{how})",
    ]


def _rare_options(
    options: stats.Options, sample: stats.Sample, scope: str
) -> tuple[stats.Options, bool]:
    """Also whether to fit a model."""
    with st.expander("α, a prior, a cap and MLRATE"):
        options = settings.error_rates(options, scope)
        cap = fields.choice(
            "Cap on amounts, but never on a guardrail",
            f"cap{scope}",
            CAPS,
            horizontal=True,
            help=define("cap"),
            disabled=sample.users is not None,
        )
        model = fields.switch(
            "Adjust by MLRATE, with gradient boosting on the covariates, in place of CUPED",
            f"mlrate{scope}",
            help=define("MLRATE"),
            disabled=not sample.covariates,
        )
    return replace(options, cap=cap), model and bool(sample.covariates)


def _audit(run: Callable[[], stats.Audit], alpha: float) -> None:
    if not st.toggle("Run an A/A audit on these rows", help=define("A/A audit"), key="_audit"):
        return
    try:
        with st.spinner("Reshuffling the arms"):
            audit = run()
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    scope = (
        "This audits the one-look t test of the primary metric and the first treatment, on up to "
        f"{MOST_AUDITED:,} units. If “Under the hood” says that the interval is wider than "
        "Welch's, the verdict has fewer false alarms than this. The audit cannot find a bad split, "
        "a late covariate, or repeated users who have no id."
    )
    show.still(audit_view.scene(audit, alpha, scope))
