"""Rerun checkout_v2 against its known truth, with a fair covariate and a late one."""

from dataclasses import dataclass

import numpy as np

import stats
from data import checkout
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED, MISLEADING, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, Seed, Switch, setting

from .. import checkout_results

RERUNS, DRAWN = 1000, 20
COLUMNS = ["orders", "converted", "pre_visits", "visits"]
COUNTS = {"Once": 1} | {
    f"{n:,} times": n for n in (*range(2, DRAWN + 1), 50, 100, 200, 500, RERUNS)
}


@dataclass(frozen=True)
class Settings:
    reruns: int = setting(1, Scale("Rerun the test", "reruns", COUNTS))
    late: bool = setting(False, Switch("Also adjust for visits during the test", "forbidden"))
    metric: str = setting("orders", checkout_results.METRIC)
    seed: int = setting(1, Seed())


@shared(most=8)
def _new_groups(seed: int) -> list[stats.Moments]:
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


@shared(most=16)
def reruns(metric: str, seed: int) -> tuple[list[Row], float]:
    """The lifts of every rerun, by each analysis, and the true lift."""

    def lifts(*covariates: str) -> stats.Estimate:
        columns = [COLUMNS.index(name) for name in (metric, *covariates)]
        a, b = (arm.select(*columns) for arm in _new_groups(seed))
        return stats.compare_moments(a, b).require_lift()

    rows = [
        Row("Plain", lifts(), PLAIN),
        Row("CUPED: visits before", lifts("pre_visits"), ADJUSTED),
        Row("Visits during the test", lifts("visits"), MISLEADING),
    ]
    return rows, checkout.true_lift(metric)


def scene(settings: Settings) -> Scene:
    rows, truth = reruns(settings.metric, settings.seed)
    rows, count = rows[: 2 + settings.late], settings.reruns
    reach = 5 * rows[0].estimate.se.mean()
    x = Axis(
        f"Lift, with its interval, in the first {DRAWN} reruns",
        truth - 1.3 * reach,
        truth + reach,
        LIFT,
    )
    chart = plots.coverage(rows, truth, x, drawn=DRAWN, so_far=count)
    held = [int(row.estimate[:count].covers(truth).sum()) for row in rows]
    headlines = [
        Headline(row.name, f"{each:,} of {count:,}", "intervals contain the truth")
        for row, each in zip(rows, held, strict=True)
    ]
    chart.describe("; ".join(" ".join(each[:3]) for each in headlines))
    return Scene([chart], _meaning(rows, truth, count), headlines, lambda: _hood(settings, truth))


def _meaning(rows: list[Row], truth: float, count: int) -> str:
    if count < 100:
        return (
            "Even an honest interval misses 1 time in 20, so a few reruns cannot tell bad luck "
            "from a bad method. Play all 1,000."
        )
    if len(rows) == 2:
        return (
            "Both contain the truth about 95% of the time, and CUPED's intervals are shorter. Now "
            "switch on a covariate that breaks the condition."
        )
    hidden = formats.share(-stats.performance(rows[2].estimate, truth).bias / truth, 0)
    return (
        "Visits during the test give the shortest intervals, in the wrong place. B makes users "
        f"come back more often, so subtracting those visits also subtracts {hidden} of the real "
        "effect."
    )


def _hood(settings: Settings, truth: float) -> Hood:
    return Hood(
        rf"""
        The adjusted gap is $(\bar Y_B - \bar Y_A) - \theta\,(\bar X_B - \bar X_A)$. The coin makes
        $\bar X_B - \bar X_A$ zero on average, so the second part adds no bias.

        The file is simulated, so we know what each user would have done with both checkouts. That
        gives the true lift, {formats.lift(truth)}. A rerun draws about 35,000 new users for each
        group.
        """,
        f"""
        import numpy as np

        rng = np.random.default_rng({settings.seed})
        a, b = (
            stats.redraw(arm[["{settings.metric}", "pre_visits"]].to_numpy(), arm.users.to_numpy(),
                         arm.users.sum() // 2, {RERUNS}, rng=rng)
            for arm in map(data.checkout.everyone_in, "AB")
        )
        lifts = stats.compare_moments(a, b).lift[:{settings.reruns}]
        print(f"{{lifts.covers(data.checkout.true_lift('{settings.metric}')).sum():,}} of {settings.reruns:,}")
        """,
    )


STEP = Step(
    "cuped",
    "Is it honest?",
    "We changed the numbers. Is the answer still right?",
    """
    Yes, because **a coin cannot change the past**. On average, both groups had the same earlier
    visits. So on average CUPED subtracts the same from both, and the gap between them stays. One
    test can move up or down, but the average does not. We say that CUPED has no [[bias]].

    We can check this, because we know the true lift of a simulated test. An honest interval
    contains it in 95% of [[reruns|rerun]].
    """,
    Settings(),
    scene,
    live="reruns",
    play=True,
    # On this seed the first reruns miss about as often as all of them do.
    opening=lambda: {"reruns": 5, "seed": 18},
    presets={"Break the condition": {"reruns": RERUNS, "late": True}},
)
