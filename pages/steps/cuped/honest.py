"""Rerun checkout_v2 against its known truth, with a fair covariate and a forbidden one."""

import numpy as np

import stats
from data import checkout
from pages.parts import checkout_results, controls, formats, lesson, plots, presenter, show
from pages.parts.axis import LIFT, Axis
from pages.parts.plots import Row
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, MISLEADING, PLAIN

RERUNS = 1000
COLUMNS = ["orders", "converted", "pre_visits", "visits"]


@lesson.shared
def _fresh_arms(seed: int) -> list[stats.Moments]:
    rng = np.random.default_rng(seed)
    return [
        stats.redraw(
            arm[COLUMNS].to_numpy(float),
            arm.users.to_numpy(),
            arm.users.sum() // 2,
            RERUNS,
            rng=rng,
        )
        for arm in map(checkout.everyone_in, "AB")
    ]


@lesson.shared
def reruns(metric: str, seed: int) -> tuple[list[Row], float]:
    """The plain, CUPED and forbidden lifts of every rerun, and the true lift."""

    def lifts(*covariates: str) -> stats.Estimate:
        columns = [COLUMNS.index(name) for name in (metric, *covariates)]
        return stats.compare_moments(
            *(arm.select(*columns) for arm in _fresh_arms(seed))
        ).require_lift()

    rows = [
        Row("Plain", lifts(), PLAIN),
        Row("CUPED", lifts("pre_visits"), ADJUSTED),
        Row("Forbidden", lifts("visits"), MISLEADING),
    ]
    return rows, checkout.true_lift(metric)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        many = controls.choice(
            "Rerun the experiment", "reruns", {"Once": False, "1,000 times": True}
        )
        metric = controls.choice("Metric", "metric", checkout_results.METRICS)
        which = "another" if presenter.is_hidden() else "the forbidden"
        forbidden = controls.switch(f"Add {which} covariate: visits during the test", "forbidden")
        controls.fresh_noise()
        controls.try_this({"Narrow and wrong": {"reruns": "1,000 times", "forbidden": True}})
        with controls.more():
            seed = controls.seed()
    rows, truth = reruns(metric, seed)
    rows = rows[: 3 if forbidden else 2]

    with stage:
        if many:
            _many(rows, truth)
        else:
            _once([row._replace(estimate=row.estimate[0]) for row in rows], truth)
    lesson.under_the_hood(
        f"""
        The file is simulated, so we know what each user would have done under both checkouts. That
        gives a true lift of {formats.lift(truth)}, which no real file can. A rerun draws about
        35,000 users for each arm afresh, with replacement.

        B raises the chance that a visit orders by 1.2%, and return visits by 4%. Adjusting for
        visits during the test compares users who visited equally often, which removes the second effect.
        """,
        f"""
        import numpy as np

        rng = np.random.default_rng({seed})
        a, b = (
            stats.redraw(arm[["{metric}", "pre_visits"]].to_numpy(), arm.users.to_numpy(),
                         arm.users.sum() // 2, {RERUNS}, rng=rng)
            for arm in map(data.checkout.everyone_in, "AB")
        )
        print(stats.performance(stats.compare_moments(a, b).lift, data.checkout.true_lift("{metric}")))
        """,
    )


def _once(rows: list[Row], truth: float) -> None:
    plots.intervals(rows, truth=truth, height=300)
    missed = [row.name for row in rows if not row.estimate.low <= truth <= row.estimate.high]
    outcome = (
        f"Missed the truth this time: {', '.join(missed)}."
        if missed
        else "Every interval holds the truth this time."
    )
    show.answer(
        f"{outcome} One rerun cannot tell luck from a fault: an honest interval misses 1 time in "
        "20. Rerun it 1,000 times.",
        *(
            Headline(row.name, formats.lift(row.estimate.value), formats.p(row.estimate.pvalue))
            for row in rows
        ),
    )


def _many(rows: list[Row], truth: float) -> None:
    reach = 4 * rows[0].estimate.se.mean()
    plots.spreads(
        rows,
        truth,
        Axis("Estimated lift in each rerun", -0.01, round(truth + reach, 3), LIFT),
    )
    scores = [stats.performance(row.estimate, truth) for row in rows]
    tighter = formats.share(1 - scores[1].spread / scores[0].spread, 0)
    meaning = (
        f"Plain and CUPED both centre on the truth, and CUPED's estimates lie {tighter} closer "
        "together."
    )
    if len(rows) == 3:
        meaning += (
            " The forbidden covariate is the tightest, around the wrong answer. B brings users "
            "back more often, so adjusting for those visits hides "
            f"{formats.share(-scores[2].bias / truth, 0)} of the effect."
        )
    show.answer(
        meaning,
        *(
            Headline(
                f"{row.name}: coverage",
                formats.simulated(score.coverage),
                f"power {formats.simulated(score.power)}",
                "coverage",
            )
            for row, score in zip(rows, scores, strict=True)
        ),
    )


STEP = lesson.Step(
    "Is it honest?",
    "Is the narrower interval honest?",
    "In a simulation we know the true effect. **Coverage** is how often the interval holds it, and "
    "should be 95%. **Power** is how often the test declares the win.",
    draw,
    ["coverage", "power", "bias"],
)
