"""Likely roles, from the columns' names. A covariate is never suggested: no name says when it was measured."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from .. import cells, limits
from ..dates import holds_dates
from .roles import Roles

SURELY_ARM = r"arm|variant|variation|treatment|treated|bucket|condition|ab"
MAYBE_ARM = r"group|version|segment|cohort|test"
UNIT = (
    r"(user|customer|visitor|player|member|client|account|device|cookie|anonymous|subject"
    r"|participant|store|school|class)( ?(id|key|uuid))?|uid|uuid|id"
)
JOINED = (
    r"(join(ed)?|assign(ed|ment)?|enrol+(ed|ment)?|exposure|first seen|event)( (date|day|time|at))?"
    r"|date|day|week|timestamp|time"
)
METRIC = r"convert(ed)?|conversions?|orders?|purchases?|revenue|spend|clicks?|retention|post|outcome|value|y|metric"
USERS = (
    r"users|visitors|customers|players|participants|sessions|visits|impressions|views|recipients"
    r"|exposures|exposed|sent|reach|traffic|count|n|size|total"
)
CONTROL = r"control|ctrl|baseline|holdout|placebo"


@dataclass(frozen=True)
class Suggestion:
    arm: str | None
    metric: str | None
    unit: str | None
    joined: str | None

    def complete(self, roles: Roles) -> Roles:
        """Fill in a missing id and date, from columns that have no other role."""
        taken = {roles.arm, roles.unit, roles.joined, *roles.outcomes}
        unit = None if self.unit in taken | set(roles.covariates) else self.unit
        joined = None if self.joined in taken else self.joined
        return replace(roles, unit=roles.unit or unit, joined=roles.joined or joined)


def suggest(table: pd.DataFrame) -> Suggestion:
    r"""The likely arm, metric, id and date of joining. Any may be None.

    Args:
        table: Any DataFrame.

    Example:
        >>> from abplayground import data
        >>> table = data.read_table(b"user_id,arm,orders\n1,A,0\n2,A,3\n3,B,1\n4,B,2\n", "test.csv")
        >>> data.suggest(table).unit
        'user_id'
    """
    some = cells.sample(table)
    arm = _arm(some)
    earlier = r"\b(id|pre|before|prior|previous|baseline|date)\b"
    metrics = [
        name
        for name in named(some.columns, METRIC)
        if name != arm and not re.search(earlier, words(name))
    ]
    # A column called time may be a duration, which the treatment can move.
    joined = [
        name
        for name in named(some.columns, JOINED, whole=True)
        if words(name) != "time" or holds_dates(some[name])
    ]
    return Suggestion(arm, next(iter(metrics), None), _unit(some, arm), next(iter(joined), None))


def _arm(some: pd.DataFrame) -> str | None:
    """A column that holds a control comes first, then one whose name can mean nothing else."""
    values = {
        name: cells.text(some[name]).unique()
        for name in some.columns
        if 2 <= some[name].nunique() <= limits.ARMS
    }
    sure = named(values, SURELY_ARM)
    with_control = [name for name, labels in values.items() if named(labels, CONTROL, whole=True)]
    likely = [
        *sure,
        *([cells.SOURCE] if cells.SOURCE in values else []),
        *named(values, MAYBE_ARM),
        *with_control,
    ]
    return min(likely, key=lambda name: name not in with_control, default=None)


def _unit(some: pd.DataFrame, arm: str | None) -> str | None:
    """The fullest id that stays in one arm. One that does not is kept only if it is surely an id."""
    ranks = {}
    for name in named(some.columns, UNIT, whole=True):
        ids = cells.folded(cells.text(some[name]))
        filled = ~ids.isin(cells.MISSING)
        in_several_arms = bool(
            arm and (some[arm][filled].groupby(ids[filled]).nunique() > 1).mean() > 0.2
        )
        is_id = words(name).endswith(("id", "key"))
        numbers_rows = words(name) == "id" and cells.SOURCE in some
        if filled.any() and not numbers_rows and (is_id or not in_several_arms):
            ranks[name] = in_several_arms, filled.mean() < 0.95, words(name) == "id", not is_id
    return min(ranks, key=ranks.__getitem__, default=None)


def suggest_control(arms: Sequence[str]) -> str | None:
    """The arm whose name says that it is the control, or None.

    Args:
        arms: The arms' names.

    Example:
        >>> from abplayground import data
        >>> data.suggest_control(["New page", "Control group"])
        'Control group'
    """
    found = [arm for arm in named(arms, CONTROL) if not re.search(r"\b(not?|non)\b", words(arm))]
    return found[0] if len(found) == 1 else None


def named(names: Iterable[str], pattern: str, *, whole: bool = False) -> list[str]:
    """The names that match in full, then (unless `whole`) those with a matching word."""
    spelled = {name: words(name) for name in names}
    exact = [name for name, each in spelled.items() if re.fullmatch(pattern, each)]
    partly = [
        name
        for name, each in spelled.items()
        if name not in exact and re.search(rf"\b({pattern})\b", each)
    ]
    return exact if whole else exact + partly


def words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))
