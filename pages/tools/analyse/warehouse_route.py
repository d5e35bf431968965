"""Write a query, and read its pasted result. The app never connects to anything."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

import data
import stats
from data.tables import values
from data.warehouse.pasted import how_to_print
from data.warehouse.query import Dialect
from pages.parts import browser, show
from stats.choice_of_test import keeps_its_sign

from . import answer, direction, fields, history, settings, visitor, which_look
from .frame import Frame

IF_IT_MATTERS = "Ask me if it matters"


def draw(frame: Frame) -> None:
    with frame.set_up():
        show_answer = _set_up(frame)
    if show_answer:
        show_answer()


def _set_up(frame: Frame) -> Callable[[], None] | None:
    st.markdown(
        "Name your table and its columns, run the query where the data live, and paste its few "
        "rows back. No user's row leaves your warehouse."
    )
    show.say(
        "The query takes every id in it as a user of the test, and counts every row. So the table "
        "must have the users who did nothing, and no event from before entering, after your window, "
        "or sent twice.",
        "caution",
        "Settle who was in the test, when they entered and what counts in your table first.",
    )
    dialect, query = _query()
    try:
        sql = visitor.current().remember(
            "sql", (query, dialect), lambda: data.write_query(query, dialect)
        )
    except data.DataError as error:
        show.say(str(error), "caution")
        return None
    with st.expander("The query: open it to copy it"):
        browser.download("Download the query", lambda: sql, "query.sql")
        st.caption("Or click the query to select it all, and copy it.")
        st.code(sql, "sql", wrap_lines=True)
    pasted = st.text_area(
        f"Paste the result, with its header. To print it in full, use {how_to_print(dialect)}.",
        **fields.kept("_paste"),
    )
    st.button("Read the result")  # Leaving the box sends its text, so this needs no action.
    if not pasted:
        return None
    try:
        result = data.read_paste(pasted, query, dialect)
        arms = {
            arm: stats.linearise(stats.Moments(*each), len(query.outcomes) - 1)
            for arm, each in result.moments.items()
        }
    except (data.DataError, stats.StatsError) as error:
        show.say(str(error), "failed")
        return None
    if len(arms) < 2:
        show.say("The result has only one arm, so there is nothing to compare.", "failed")
        return None
    name = data.Metric(query.metric, per=query.per).name
    lower = direction.ask(frame, name, ":warehouse", source=query.keep)
    left, right = st.columns(2)
    with left:
        control = settings.choose_control(list(arms), "warehouse")
    if control is None:
        show.say(settings.NO_CONTROL, "caution")
        return None
    with right:
        usual = settings.choose_treatments(list(arms), control, "warehouse")
    usual = settings.for_one_metric(
        usual, list(arms), ":warehouse", covariates=bool(result.covariates)
    )
    subject = history.subject_of(name, control, query.keep)
    end = which_look.of_one_look(frame, subject, sum(result.users.values()), scope=":warehouse")
    options = direction.added_to(usual, name, lower)
    if not (end and options):
        return None
    keeps_sign = keeps_its_sign(*result.totals) if result.totals else None
    return partial(
        answer.from_summaries,
        frame,
        {name: stats.Measured(arms, result.binary, keeps_sign)},
        replace(options, looks=end.looks_for(options)),
        end,
        [
            result.account,
            "Aggregates cannot give the A/A audit, a cap, a model, or the check for one very "
            "large user.",
        ],
        covariates=result.covariates,
        users=result.users,
        in_two_arms=result.in_two_arms,
    )


def _query() -> tuple[Dialect, data.Query]:
    def name(label: str, key: str, default: str = "") -> str:
        return fields.text(label, f"_sql_{key}", default).strip()

    first, second, third = st.columns(3)
    with first:
        engine = fields.select("Warehouse", "_sql_engine", list(data.DIALECTS), "DuckDB")
        table = name("Table", "table", "experiment")
    with second:
        arm = name("Arm column", "arm", "arm")
        unit = name("Id column (empty if each row is a user)", "unit", "user_id")
    with third:
        metric = name("Metric column", "metric", "orders")
        covariates = fields.several(
            "Covariates: numbers measured before assignment",
            "_sql_covariates",
            [],
            accept_new_options=True,
            placeholder="Type a name",
        )
    with st.expander("Repeated rows, NULLs, yes/no columns, a ratio and a filter"):
        left, right = st.columns(2)
        with left:
            rule = fields.choice(
                "A unit's rows become",
                "_sql_rule",
                {IF_IT_MATTERS: None} | {words: key for key, words in values.RULES.items()},
            )
            blanks = fields.choice(
                "A NULL metric is",
                "_sql_blanks",
                {IF_IT_MATTERS: None} | {words: key for key, words in values.BLANKS.items()},
            )
        with right:
            per = name("Divide the metric by the column", "per")
            yes_or_no = fields.several(
                "Columns that hold true/false or yes/no",
                "_sql_flags",
                [each for each in dict.fromkeys([metric, per, *covariates]) if each],
            )
            keep = name("Keep only the rows where", "filter"), name("has the value", "value")
        st.caption(
            'Put a name in "double quotes" to keep its upper and lower case. '
            'A nested field is "parent"."field".'
        )
    query = data.Query(
        table,
        arm,
        metric,
        unit or None,
        per or None,
        tuple(covariates),
        tuple(yes_or_no),
        rule,
        blanks,
        keep if all(keep) else None,
    )
    return data.DIALECTS[engine or "DuckDB"], query
