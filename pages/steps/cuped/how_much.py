"""The correlation sets the gain: CUPED removes its square."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import data
import stats
from data import scenarios
from pages.parts import formats
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, FAINT, INK, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting

from . import cloud

USERS = 100_000


@dataclass(frozen=True)
class Settings:
    rho: float = setting(
        0.5, Slider("ρ, the correlation", "rho", 0.0, 0.95, 0.05, style="{:.2f}".format)
    )


@cache
def checkout_rhos() -> dict[str, float]:
    users = data.checkout_v2()
    names = {"Conversion": "converted", "Orders": "orders"}
    return {name: stats.correlation(users[y], users.pre_visits) for name, y in names.items()}


def scene(settings: Settings) -> Scene:
    rho, cut = settings.rho, stats.variance_cut(settings.rho)
    return rho_scene(
        rho,
        checkout_rhos(),
        f"{rho:.2f} × {rho:.2f} = {formats.share(cut)} of the variance goes. The dotted squares "
        "are for the shop's own test: its conversion, and its number of orders. The next step "
        "tries CUPED there.",
    )


def rho_scene(rho: float, marked: Mapping[str, float], meaning: str) -> Scene:
    before, during = scenarios.customers(rho, cloud.SEED)
    cut = stats.variance_cut(rho)
    dots = cloud.chart("With a higher correlation, the customers lie closer to the line.")
    dots.dots(before, during, PLAIN, size=30, opacity=0.6)
    dots.line(cloud.ENDS, cloud.predicted(rho), ADJUSTED, tip="What the past predicts")

    square = Chart(
        "A square for the whole variance, and inside it a square with the side ρ.",
        Axis("ρ", 0, 1),
        Axis(None, 0, 1.15),
    )
    square.boxes((0, 1), (0, 1), FAINT, tip="All the variance")
    square.boxes((0, rho), (0, rho), ADJUSTED, opacity=0.6, tip=f"Removed: {formats.share(cut)}")
    square.label(0, 1.04, "The whole square is the variance", PLAIN)
    for name, side in marked.items():
        square.line(
            [[0, side], [side, side]], [[side, side], [0, side]], INK, dash="dotted", width=1.5
        )
        square.label(0.01, side, f"{name}: ρ = {side:.2f}", dy=-9)
    square.heading(f"CUPED removes {formats.share(cut)}", ADJUSTED)
    square.describe(f"A rho of {rho:.2f} removes {formats.share(cut)}.")
    return Scene(
        [dots, square],
        meaning,
        [
            Headline("Variance cut, ρ²", formats.share(cut), term="variance cut"),
            Headline(
                "Users needed",
                formats.count(stats.users_needed(USERS, cut)),
                f"in place of {USERS:,}",
            ),
        ],
        lambda: Hood(
            rf"""
            The best θ is $\rho\,\mathrm{{SD}}(Y) / \mathrm{{SD}}(X)$, so the prediction $\theta X$
            has a spread of $\rho\,\mathrm{{SD}}(Y)$. What is left is uncorrelated with the
            prediction, so their variances add up to that of $Y$:

            $\mathrm{{Var}}(Y - \theta X) = (1 - \rho^2)\,\mathrm{{Var}}(Y) =
            {1 - cut:.4f}\,\mathrm{{Var}}(Y)$
            """,
            f"""
            before, during = data.scenarios.customers({rho}, seed={cloud.SEED})
            cut = 1 - stats.cuped_adjust(during, before).var() / during.var()
            print(f"{{stats.users_needed({USERS}, cut):,.0f}}")
            """,
            [stats.cuped_adjust],
        ),
    )


STEP = Step(
    "cuped",
    "How much does it help?",
    "How much noise can CUPED remove?",
    """
    The [[variance]] is the average squared distance from the mean. The spread is its square root.
    Half the variance needs half the users.

    Spend has a spread of $15. At the best θ, the line's predictions have a spread of $12, and what
    is left has $9. The [[correlation]], **ρ** (rho), is 12 ÷ 15 = 0.8.

    Why 15² = 12² + 9²? A customer's distance from the mean is their prediction plus what is left.
    At the best θ the second cloud was flat, so these are unrelated. If they were always 12 and 9,
    half would add up (21) and half would cancel (3): (21² + 3²) ÷ 2 = 225.

    CUPED takes out the 12². That is **ρ²** of the 15².
    """,
    Settings(),
    scene,
    live="rho",
    reveal={"rho": 0.5},
    opening=lambda: {"rho": 0.8},
    guess="If ρ is 0.5, does half of the variance go?",
)
