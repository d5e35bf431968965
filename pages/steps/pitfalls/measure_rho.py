"""Rho sets the ceiling on everything else."""

import numpy as np
import streamlit as st

import stats
from pages.parts import controls, formats, lesson, show
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, PLAIN

USERS, DAYS = 100_000, 28
TYPICAL = [
    ("Sporadic", 0.0, 0.2, "Ratings, reviews, first or rare purchases"),
    ("Habitual", 0.5, 0.8, "Searches, sessions, messages, repeat spend"),
]
REPORTED = [
    ("Microsoft Bing", "CUPED cut the variance by about 50%", "Deng, Xu, Kohavi and Walker, 2013"),
    ("Etsy", "CUPED cut it by 7% on average, and by up to 30%", "Etsy's Code as Craft, 2021"),
    ("DoorDash", "CUPAC cut about 10% more than CUPED", "Li, Tang and Bauman, 2020"),
    ("Etsy", "CUPAC shortened the average test by about 3 days", "Etsy's Code as Craft, 2025"),
]


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        rho = controls.slider(
            "Rho, between the metric before and during",
            "rho",
            0.0,
            0.95,
            0.5,
            0.05,
            term="correlation (rho, ρ)",
        )
        controls.try_this({"Film ratings": {"rho": 0.1}, "Searches": {"rho": 0.7}})
    cut = stats.variance_cut(rho)
    with stage:
        chart = Chart(Axis("Rho", 0, 1), Axis("Variance cut", 0, 1, PERCENT))
        grid = np.linspace(0, 1, 51)
        for name, low, high, examples in TYPICAL:
            chart.boxes((low, high), (0, 1), PLAIN, opacity=0.15, tip=examples)
            chart.label(low + 0.01, 0.94, name, PLAIN)
        chart.line(grid, stats.variance_cut(grid), ADJUSTED, tip="Rho squared")
        chart.dots(rho, cut, ADJUSTED, size=220, tip=f"Rho {rho:.2f} cuts {formats.share(cut)}")
        chart.label(rho, cut, formats.share(cut), ADJUSTED, align="center", dy=-19)
        chart.show("The variance cut is rho squared.", f"{formats.share(cut)} at rho {rho:.2f}.")
        advice = (
            "That is well worth having: use CUPED."
            if rho >= 0.5
            else "A modest gain, and nearly free."
            if rho >= 0.3
            else (
                "CUPED does no harm here, but will not rescue the test. Look for a denser "
                "metric, or plan for more users."
            )
        )
        show.answer(
            f"A rho of {rho:.2f} cuts the variance by its square, {formats.share(cut)}. {advice}",
            Headline(
                "Users saved",
                formats.count(USERS - stats.users_needed(USERS, cut)),
                f"of {USERS:,}",
            ),
            Headline(
                "Days saved",
                formats.decimal(DAYS - stats.users_needed(DAYS, cut), 1),
                f"of {DAYS}, at a steady intake",
            ),
        )
    with lesson.prose("What others report, and which method to choose"):
        show.table("Reported gains", ["Who", "What they report", "Where"], REPORTED)
        st.markdown(
            """
- **Measure rho first**, on two past periods of your own data. Analyse does it for a file with no arms.
  Searches, sessions and repeat spend tend to be habitual; ratings and rare purchases are sporadic.
- **CUPED** is worth it above about 0.5, and harmless below. Use the same metric from before the test.
- **CUPAC** is worth it when several features carry different signals, and someone will maintain the model.
- **MLRATE** costs little more than CUPAC, and does at least as well in large samples.
"""
        )
        st.caption(
            "The ranges, the reports and the first three points are as given in the article "
            "“CUPED and Variants: A/B Tests in Half the Time”."
        )
    lesson.under_the_hood(
        rf"$\mathrm{{Var}}(Y_{{\text{{CUPED}}}}) = (1 - \rho^2)\,\mathrm{{Var}}(Y) = "
        rf"{1 - cut:.4f}\,\mathrm{{Var}}(Y)$, and the users needed go with the variance.",
        f"print(stats.users_needed({USERS}, stats.variance_cut({rho:.2f})))",
    )


STEP = lesson.Step(
    "Measure rho",
    "How much can CUPED give you?",
    "That depends on one number: **rho**, the correlation between a user's past and their result. "
    "Measure it first. The six labs that follow show what lowers it, and what else goes wrong.",
    draw,
    ["correlation (rho, ρ)", "variance cut"],
)
