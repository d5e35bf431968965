"""The three questions, and the test that they are asked of."""

import streamlit as st

import data
import stats
from pages.parts import checkout_results, formats, plots, rules
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, PLAIN

HEIGHT = 170


def sooner() -> None:
    plain, adjusted = checkout_results.plain_and_adjusted(*checkout_results.arms("orders"))
    rows = [
        Row("Plain", plain.require_lift(), PLAIN),
        Row("CUPED", adjusted.require_lift(), ADJUSTED),
    ]
    plots.intervals(
        rows, Axis("Lift in orders per user", 0.02, 0.07, LIFT), height=HEIGHT, values=False
    )


def early() -> None:
    lift, days = checkout_results.replay("converted", False).require_lift(), checkout_results.DAYS
    chart = Chart(Axis("Day of the test", 1, 14), Axis("z", 0, 6), HEIGHT)
    rules.draw_line(
        chart,
        days,
        stats.boundary(stats.information_so_far(lift), "obf_spending_total").z,
        rules.OBF,
        both=False,
    )
    chart.line(days, lift.z, PLAIN, tip="checkout_v2")
    chart.label(4.5, 4.8, "A planned line", rules.colour(rules.OBF))
    chart.label(4, 1.1, "checkout_v2", PLAIN)
    chart.show("checkout_v2's z by day meets a falling stopping line late in the test.")


def chance() -> None:
    lift = checkout_results.plain_and_adjusted(*checkout_results.arms("converted"))[
        0
    ].require_lift()
    posterior = stats.normal_posterior(lift.value, lift.se)
    chart, _ = plots.belief(posterior, Axis("Lift in conversion", -0.01, 0.04, LIFT), height=HEIGHT)
    chart.show(
        f"The posterior of the lift, {formats.chance(posterior.chance_b_better)} of it above zero."
    )


QUESTIONS = [
    (
        "Can we be sure sooner?",
        sooner,
        "Use what you knew about each user to take out noise.",
        "cuped",
        "Start with CUPED",
    ),
    (
        "May I look early?",
        early,
        "Yes, against a line that was built for several looks.",
        "sequential",
        "Plan the looks",
    ),
    (
        "What is the chance that B is better?",
        chance,
        "Say what you believed, and let the data update it.",
        "bayesian",
        "Read a posterior",
    ),
]

st.title("A/B Playground", anchor=False)
st.header("Faster A/B tests that stay honest", anchor=False)
st.markdown(
    "Every lesson works on one experiment, **checkout_v2**. For two weeks, a tea shop's app "
    f"showed {len(checkout_results.treated()):,} users either the old checkout (A) or a one-page "
    "checkout (B), by the toss of a coin. Did more of them order? The data are simulated, so you "
    "can hold each method up against the truth."
)
for column, (question, picture, promise, page, invitation) in zip(
    st.columns(3, border=True), QUESTIONS, strict=True
):
    with column:
        st.subheader(question, anchor=False)
        picture()
        st.markdown(promise)
        st.page_link(f"{page}.py", label=f"**{invitation}**", icon=":material/arrow_forward:")
with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        "Download checkout_v2.csv",
        data.checkout_v2_csv,
        "checkout_v2.csv",
        "text/csv",
        on_click="ignore",
    )
    st.page_link("plan.py", label="Plan your own test", icon=":material/arrow_forward:")
    st.page_link("analyse.py", label="Analyse your own data", icon=":material/arrow_forward:")
st.caption(
    "The app follows chapter 22, “Faster, Smarter Tests”. That chapter's file is not public, so "
    "ours is simulated, with a draw chosen to tell the same story."
)
