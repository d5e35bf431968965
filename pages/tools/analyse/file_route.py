"""A file of users, events or totals: data, columns, checks, answer."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

import stats
from pages.parts import audit_view, learners, python_code, show
from pages.parts.terms import define
from stats.analysis.rows import MOST_AUDITED

from . import (
    answer,
    columns,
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
from .box import MORE_METRICS, Box
from .frame import Frame

CAPS = {"No cap": None, "P99.9": 0.999, "P99": 0.99, "P95": 0.95}


def draw(frame: Frame) -> None:
    with frame.questions:
        if not upload.tables_in_use(example=True):
            return
        with st.container():
            upload.offer_earlier_choices()
        box = Box()
        frame.look, frame.direction = st.container(key="look"), box.direction
    me = visitor.current()
    chosen = columns.choose_roles(box)
    lower = _ask_for_direction(frame, chosen)
    with box.roles:
        purposes = guards.choose([each.name for each in chosen.metrics[1:]], f":{me.scope}")
    if (read := reading.draw(box, chosen)) is None:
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
    with box.control:
        control = settings.choose_control(sample.arms, me.scope, "A" if me.is_example else None)
    if control is None:
        show.say(settings.NO_CONTROL, "caution")
        return
    with frame.look:
        end = _ask_which_look(frame, read, sample, control)
    figures = st.container()
    with st.expander("The set-up"):
        usual, model = _set_up(sample, control)
    with frame.look:
        options = _with_directions(usual, chosen.metrics[0].name, lower, purposes)
        fits = fields.saved_choices_fit(me.scope)
    if options:
        me.choices = reading.choices(read, options)
    if options and end and fits:
        options = replace(options, looks=end.looks_for(options))
        _answer(frame, figures, read, sample, options, model, end)


def _ask_for_direction(frame: Frame, chosen: columns.Chosen) -> bool | None:
    if not chosen.metrics or (chosen.roles and chosen.roles.arm is None):
        return None
    me, answers = visitor.current(), reading.own_answers()
    # In a table that stacks several metrics, the rows that are kept say which one this is.
    part = chosen.keep, [each for key, each in answers.items() if key.startswith("only:")]
    known = direction.HIGHER if me.is_example else None
    return direction.ask(frame, chosen.metrics[0].name, f":{me.scope}", source=part, known=known)


def _ask_which_look(
    frame: Frame, read: reading.Reading, sample: stats.Sample, control: str
) -> ending.Ending | None:
    users = len(sample.arm) if sample.users is None else float(sample.users.sum())
    primary, prepared = next(iter(sample.metrics)), read.prepared
    subject = history.subject_of(primary, control, read.roles.keep, prepared.window)
    scope = f":{visitor.current().scope}"
    return which_look.of_one_look(frame, subject, users, prepared.dates, scope=scope)


def _set_up(sample: stats.Sample, control: str) -> tuple[stats.Options, bool]:
    """Ask for the options that have a default. Return them, and whether to fit a model."""
    scope = visitor.current().scope
    options = settings.choose_treatments(sample.arms, control, scope)
    options = settings.choose(options, sample.arms, f":{scope}", covariates=bool(sample.covariates))
    return _rare_options(options, sample, f":{scope}")


def _with_directions(
    options: stats.Options, primary: str, lower: bool | None, purposes: guards.Purposes | None
) -> stats.Options | None:
    """Return the options with every direction and guardrail, or else say what is missing."""
    if purposes is None:
        advice = f"Give each a direction, and a margin or none, under “{MORE_METRICS}”."
        show.say(advice, "caution", "A guardrail is not complete.")
        return None
    guarded = purposes.added_to(options)
    return guarded and direction.added_to(guarded, primary, lower)


def _answer(
    frame: Frame,
    figures: fields.Container,
    read: reading.Reading,
    sample: stats.Sample,
    options: stats.Options,
    model: bool,
    end: ending.Ending,
) -> None:
    me = visitor.current()

    def run[Result](
        job: str, work: Callable[[stats.Sample, stats.Options], Result], *more: object
    ) -> Result:
        given = read.roles, read.answers, read.sizes, options, model, more
        return me.remember(job, given, lambda: _with_any_model(work, sample, options, model))

    try:
        analysis = run("analysis", stats.analyse)
    except stats.StatsError as error:
        with figures:
            show.say(str(error), "failed")
        return
    more = ", events=events" if len(me.tables) > 1 else ""
    more += f", users={read.sizes!r}" if read.sizes else ""
    code = python_code.script(
        *upload.python_lines(),
        *(["from sklearn.ensemble import HistGradientBoostingRegressor"] if model else []),
        f"roles = {python_code.literal(read.roles)}",
        f"prepared = data.prepare(table, roles, answers={read.answers!r}{more})",
        f"options = {python_code.literal(analysis.options)}",
        "analysis = stats.analyse(stats.Sample(**prepared.arrays), options)",
    )
    account = [f"From {' and '.join(each.name for each in me.tables)}.", *read.lines]
    result = answer.read_out(analysis, end, account, code, me.columns)
    with figures:
        answer.draw(frame, result)
    if sample.users is None and not analysis.failed:
        with st.container(key="answer-segments").expander("Break down by segment"):
            result = replace(result, breakdown=segment_picker.draw(read, analysis, run))
    answer.hand_on(result)
    if sample.users is None:
        _audit(lambda: run("audit", stats.audit), options.alpha)


def _with_any_model[Result](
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
