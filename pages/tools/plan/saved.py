"""A plan as one value. Plan writes it into a link, and Analyse obeys it."""

from dataclasses import dataclass
from datetime import date, timedelta

import data
import stats
from pages.parts import formats
from pages.parts.plan_names import ALPHAS, PLAN_NAMES, PLANS
from pages.parts.settings import Choice, Day, Menu, Number, Rows, Switch, Text, setting

DIRECTIONS = {"Higher is better": False, "Lower is better": True}
FUTILITY = {"Never": None, "Under 10%": 0.1, "Under 20%": 0.2}
MOST_GUARDRAILS, MOST_TREATMENTS = 4, 9
NO_MARGIN = "No margin"


class Margin(Number):
    """The harm that someone accepts in a guardrail, in percent. It is never 0."""

    def parse(self, text: str) -> float:
        if not (margin := super().parse(text)):
            raise ValueError(text)
        return margin

    def read(self, typed: str) -> float:
        if not (margin := super().read(typed)):
            raise data.DataError(
                "A margin cannot be 0, because no test can show that a harmless change does no "
                f"harm at all. Give the harm that you accept, or choose “{NO_MARGIN}”."
            )
        return margin


MARGIN = Margin("Margin, %", "margin", 0.0, 1000.0, term="margin")


@dataclass(frozen=True)
class Guard:
    """A guardrail. Its direction is None until someone has said it. An SD of 0 means a rate."""

    name: str = setting("", Text("", "name"))
    lower: bool | None = setting(
        None, Menu("Direction", "way", {"Not said yet": None} | DIRECTIONS)
    )
    margin: float | None = setting(None, MARGIN)
    baseline: float = setting(0.0, Number("Baseline (a rate in %)", "baseline", 0.0, 1e12))
    sd: float = setting(0.0, Number("SD (0 for a rate)", "sd", 0.0, 1e12))

    @property
    def share(self) -> float | None:
        """Return the margin as `stats` takes it: a share of the baseline, or None."""
        return self.margin and self.margin / 100

    @property
    def words(self) -> str:
        way = {None: "direction not said", True: "lower is better", False: "higher is better"}
        margin = f"a margin of {self.margin:g}%" if self.margin else "no margin"
        return f"{self.name} ({way[self.lower]}, {margin})"


@dataclass(frozen=True)
class Seen:
    """One arm at a look that was made: the primary metric's z, or else the name of a guardrail.

    That guardrail was `safe`, or was `harmed`, or `held` a win back.
    """

    look: int = setting(0, Number("", "look", 1, 100))
    users: int = setting(0, Number("", "users", 1, 10**15))
    elapsed: float = setting(0.0, Number("", "at", 0.0, 100.0))
    arm: str = setting("", Text("", "arm"))
    z: float = setting(0.0, Number("", "z", -1e9, 1e9))
    safe: str = setting("", Text("", "safe"))
    harmed: str = setting("", Text("", "harmed"))
    held: str = setting("", Text("", "held"))

    @property
    def is_of_a_guardrail(self) -> bool:
        return bool(self.safe or self.harmed or self.held)


@dataclass(frozen=True)
class SavedPlan:
    """`share` is that of all treatments together, in percent. `drift` is the MDE as a z at the end.

    `seen_of` says what the looks that were `seen` compared, as in “orders against A”.
    """

    users: int = setting(0, Number("", "plan_users", 1, 10**12))
    looks: int = setting(0, Number("", "plan_looks", 1, 100))
    alpha: float = setting(0.0, Choice("", "plan_alpha", {f"{a:g}": a for a in ALPHAS.values()}))
    share: float = setting(0.0, Number("", "plan_share", 0.1, 99.9))
    line: stats.Plan = setting("peeking", Choice("", "plan_line", {p: p for p in PLANS.values()}))
    name: str = setting("", Text("", "plan_name"))
    start: date | None = setting(None, Day("", "plan_start"))
    days: int = setting(0, Number("", "plan_days", 1, 10_000))
    treatments: int = setting(1, Number("", "plan_treatments", 1, MOST_TREATMENTS))
    metric: str = setting("", Text("", "plan_metric"))
    is_amount: bool = setting(False, Switch("", "plan_amount"))
    lower: bool = setting(False, Switch("", "plan_lower"))
    covariate: str = setting("", Text("", "plan_covariate"))
    mde: float = setting(0.0, Number("", "plan_mde", -1e6, 1e6))
    drift: float = setting(0.0, Number("", "plan_drift", 0.0, 1e6))
    futility: float | None = setting(None, Choice("", "plan_futility", FUTILITY))
    guards: tuple[Guard, ...] = setting((), Rows("", "plan_guardrails", Guard(), MOST_GUARDRAILS))
    seen: tuple[Seen, ...] = setting((), Rows("", "plan_seen", Seen(), 500))
    seen_of: str = setting("", Text("", "plan_seen_of", longest=2000))

    @property
    def is_whole(self) -> bool:
        return all((self.users, self.looks, self.alpha, self.share, self.line != "peeking"))

    def date_of(self, look: int) -> date | None:
        """The last day whose users count at this look."""
        if not (self.start and self.days):
            return None
        return self.start + timedelta(days=self.days * look // self.looks - 1)

    @property
    def words(self) -> str:
        arms = "B" if self.treatments == 1 else f"{self.treatments} treatments"
        end = self.date_of(self.looks)
        parts = [
            self.metric and f"{self.metric}, {'lower' if self.lower else 'higher'} is better",
            self.mde and f"an MDE of {formats.lift(self.mde / 100)}",
            f"{self.users:,} users, {self.share:.3g}% of them in {arms}",
            formats.plural(self.looks, "look") + (f" up to {end}" if end else ""),
            self.looks > 1 and PLAN_NAMES[self.line],
            f"α = {formats.share(self.alpha, 0)}",
            self.covariate and f"CUPED on {self.covariate}",
            self.futility and f"give up under a {self.futility:.0%} chance of winning",
            self.guards and "guardrails " + ", ".join(each.words for each in self.guards),
        ]
        return "; ".join(str(part) for part in parts if part) + "."
