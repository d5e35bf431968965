"""Users arrive, a coin picks their checkout, and some of them order."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

import data
from pages.parts import formats
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import FAINT, INK, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, setting

from .. import checkout_results

EVERYONE, DRAWN, IN_A_ROW = 69_738, 200, 15
STOPS = [*range(2, 13), 15, 20, 30, 40, 60, 80, 100, 130, 160, 200]
STOPS += [500, 1000, 2000, 5000, 10_000, 20_000, 40_000, EVERYONE]
PAGES = {"A": ["Address", "Time", "Pay"], "B": ["Address, time and pay"]}


@dataclass(frozen=True)
class Settings:
    users: int = setting(10, Scale.counting("Users so far", "users", STOPS))


@cache
def _ordered() -> NDArray[np.bool_]:
    return data.checkout_v2().converted.to_numpy(bool)


def scene(settings: Settings) -> Scene:
    in_b, ordered = checkout_results.treated()[: settings.users], _ordered()[: settings.users]
    a, b = ordered[~in_b], ordered[in_b]
    alt = "The two checkouts, with a dot for each user under the one that they got."
    chart = Chart(alt, Axis(None, 0, 32), Axis(None, -8.6, 5.2))
    for name, left, group in (("A", 0, ~in_b), ("B", 17, in_b)):
        _checkout(chart, name, left)
        _users(chart, left, ordered[:DRAWN][group[:DRAWN]])
        chart.label(left, 0.9, f"{ordered[group].sum():,} of {group.sum():,} ordered")
    chart.heading(f"The coin sent user {settings.users:,} to {'B' if in_b[-1] else 'A'}")
    key = "■ ordered\u2003● did not" + f"\u2003(first {DRAWN} users)" * (settings.users > DRAWN)
    chart.label(16, -8.3, key, PLAIN, align="center")
    chart.describe(f"{a.sum():,} of {len(a):,} ordered in A, and {b.sum():,} of {len(b):,} in B.")
    lift = formats.lift(b.mean() / a.mean() - 1) if a.any() else "none yet"
    return Scene(
        [chart],
        _meaning(settings.users, a.mean(), b.mean(), lift),
        [
            Headline("Conversion in A", formats.share(a.mean(), 2), term="conversion"),
            Headline("Conversion in B", formats.share(b.mean(), 2)),
            Headline("Lift", lift, term="lift"),
        ],
        lambda: Hood(
            r"""
            $\text{lift} = (\text{B} - \text{A}) / \text{A}$, where A and B are the two groups'
            conversion.

            The test is simulated, so later steps can compare each method with the truth. Each user
            is counted with all that they ordered in the two weeks.
            """,
            f"""
            users = data.checkout_v2().head({settings.users})
            print(f"{{users.converted[users.group == 'B'].mean():.2%}}")
            """,
        ),
    )


def _checkout(chart: Chart, name: str, left: float) -> None:
    pages = PAGES[name]
    width = 15 / len(pages)
    starts = left + width * np.arange(len(pages))
    chart.label(left, 4.6, "A: old, three pages" if name == "A" else "B: new, one page", scale=1.1)
    chart.boxes((starts, starts + width - 0.4), (1.7, 3.9), FAINT, tip=f"Checkout {name}")
    chart.boxes((starts + 0.6, starts + width - 1), (2.0, 2.4), PLAIN, opacity=0.5)
    chart.label(starts + width / 2 - 0.2, 3.2, pages, align="center", scale=0.9)


def _users(chart: Chart, left: float, ordered: NDArray[np.bool_]) -> None:
    row, column = np.divmod(np.arange(len(ordered)), IN_A_ROW)
    x, y = left + 0.4 + column, -0.3 - row
    chart.dots(x, np.where(ordered, y, np.nan), INK, size=110, shape="square", tip="Ordered")
    chart.dots(x, np.where(ordered, np.nan, y), PLAIN, size=70, opacity=0.5, tip="Did not order")


def _meaning(users: int, a: float, b: float, lift: str) -> str:
    if users == EVERYONE:
        return (
            f"B is ahead by {formats.points(b - a, signed=False)}. That is a lift of {lift} on A's "
            "conversion. Did the new checkout cause it, or did B only get luckier users?"
        )
    leader = "The groups are level" if a == b else f"{'B' if b > a else 'A'} is ahead so far"
    if users <= 2000:
        return f"{leader}. With so few users, the lift jumps up and down by chance. Press Play."
    return f"{leader}. As more users arrive, the lift moves less and less."


STEP = Step(
    "basics",
    "Two checkouts and a coin",
    "How do we find out which checkout is better?",
    """
    A tea shop has an app. Its old checkout, **A**, has three pages. The new one, **B**, has only
    one. The owner wants to know if B brings more orders.

    In an [[A/B test]], a coin decides which version each user gets. The coin makes the two
    [[groups|group]] alike, apart from the checkout and from chance.

    The number that we measure is the [[metric]]. Ours is [[conversion]]: the share of users who
    order. The gap between two shares is in [[points]]. The [[lift]] is that gap as a percentage of
    A.

    This test is called **checkout_v2**. It is simulated, and ran for two weeks. Press **Play** to
    let its users in.
    """,
    Settings(),
    scene,
    live="users",
    play=True,
)
