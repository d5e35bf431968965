"""A file of users, events or totals: data, columns, checks, answer."""

from dataclasses import replace

import streamlit as st

import data
import stats
from pages.parts import audit_view, exports, learners, show
from pages.parts.terms import define

from . import answer, columns, ending, fields, no_arms, settings, upload, visitor

CAPS = {"No cap": None, "P99.9": 0.999, "P99": 0.99, "P95": 0.95}


def draw() -> None:
    table = upload.table_in_use(example=True)
    if table is None:
        return
    st.subheader("Columns", anchor=False)
    roles, me, scope = columns.choose_roles(table), visitor.current(), upload.scope(table)
    if roles is None:
        return
    prepared, answers = fields.interview(
        f"prepare:{me.uploads}", lambda asked: data.prepare(table, roles, asked), me.remember, roles
    )
    if prepared is None:
        return
    if roles.arm is None:
        no_arms.draw(prepared)
        return
    sample = stats.Sample(**prepared.arrays)
    if len(sample.arms) < 2:
        show.say(
            f"Column “{roles.arm}” has only one arm, so there is nothing to compare.", "failed"
        )
        return
    options = settings.choose_arms(sample.arms, scope, "A" if me.is_example else None)
    if options is None:
        return
    options, model = _options(options, sample, f":{scope}")
    if (end := ending.ask()) is None:
        return
    options = replace(options, looks=end.looks)

    def analyse() -> stats.Analysis:
        if not model:
            return stats.analyse(sample, options)
        with learners.fitting(learners.BOOSTING, "file") as (learner, _):
            return stats.analyse(sample, replace(options, learner=learner))

    try:
        analysis = me.remember("analysis", (roles, answers, options, model), analyse)
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    account = [prepared.assumed, prepared.account, *prepared.notes]
    answer.draw(analysis, account)
    code = exports.script(
        *reading_code(),
        *(["from sklearn.ensemble import HistGradientBoostingRegressor"] if model else []),
        f"roles = {exports.literal(roles)}",
        f"prepared = data.prepare(table, roles, answers={answers!r})",
        f"options = {exports.literal(analysis.options)}",
        "analysis = stats.analyse(stats.Sample(**prepared.arrays), options)",
    )
    answer.hand_on(analysis, [f"From {', '.join(me.names)}.", *account], code)
    if sample.users is None:
        _audit(sample, analysis, (roles, answers, options, model))


def reading_code() -> list[str]:
    me = visitor.current()
    how = "".join(f", {name}={value!r}" for name, value in me.reading.items())
    return [
        "from pathlib import Path",
        "",
        "table = "
        f"data.read_text({{name: Path(name).read_bytes() for name in {list(me.names)!r}}}{how})",
    ]


def _options(
    options: stats.Options, sample: stats.Sample, scope: str
) -> tuple[stats.Options, bool]:
    """Also whether to fit a model."""
    left, right = st.columns(2)
    with left:
        options = settings.planned_split(options, sample.arms, scope)
    if sample.covariates:
        with right:
            options = settings.choose_adjustment(options, scope)
    with st.expander("Direction, α, a prior, a cap and MLRATE"):
        options = settings.error_rates(options, list(sample.metrics), scope)
        cap = fields.choice(
            "Cap on amounts",
            f"cap{scope}",
            CAPS,
            horizontal=True,
            help=define("cap"),
            disabled=sample.users is not None,
        )
        model = st.toggle(
            "Adjust by MLRATE, with gradient boosting on the covariates, in place of CUPED",
            help=define("MLRATE"),
            disabled=not sample.covariates,
            wrap=True,
            **fields.kept(f"mlrate{scope}"),
        )
    return replace(options, cap=cap), model and bool(sample.covariates)


def _audit(sample: stats.Sample, analysis: stats.Analysis, settings: object) -> None:
    if not st.toggle("Run an A/A audit on these rows", help=define("A/A audit"), key="_audit"):
        return
    try:
        with st.spinner("Reshuffling the arms"):
            audit = visitor.current().remember(
                "audit", settings, lambda: stats.audit(sample, analysis.options)
            )
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    scope = (
        "This audits the one-look normal test of the primary metric and the first treatment, on "
        f"up to {stats.MOST_AUDITED:,} units."
    )
    audit_view.draw(audit, analysis.options.alpha, scope)
