"""Likely roles, from the columns' names. A covariate is never suggested: no name says when it was measured."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from . import cells, limits

ARM = (
    r"arm|group|variant|variation|treatment|treated|version|bucket|condition|segment|cohort|ab|test"
)
UNIT = (
    r"(user|customer|visitor|player|member|client|account|device|cookie|anonymous|subject"
    r"|participant|store|school|class)( ?(id|key|uuid))?|uid|uuid|id"
)
JOINED = (
    r"(join(ed)?|assign(ed|ment)?|enrol+(ed|ment)?|exposure|first seen|event)( "
    r"(date|day|time|at))?|date|day|week|timestamp|time"
)
METRIC = r"convert(ed)?|conversions?|orders?|purchases?|revenue|spend|clicks?|retention|post|outcome|value|y|metric"
USERS = (
    r"users|visitors|customers|players|participants|sessions|visits|impressions|views|recipients"
    r"|sent|reach|traffic|count|n|size|total"
)
CONTROL = r"control|ctrl|baseline|holdout|placebo"


@dataclass(frozen=True)
class Suggestion:
    arm: str | None
    metric: str | None
    unit: str | None
    joined: str | None


def suggest(table: pd.DataFrame) -> Suggestion:
    some = cells.sample(table)
    few = [name for name in named(table.columns, ARM) if 2 <= some[name].nunique() <= limits.ARMS]
    arm = next(iter(few), cells.SOURCE if cells.SOURCE in table else None)
    # A column called user_id beats one called id, which may only number the rows.
    units = sorted(named(table.columns, UNIT, whole=True), key=lambda name: words(name) == "id")
    metrics = [
        name
        for name in named(table.columns, METRIC)
        if name != arm and not re.search(r"\b(id|pre|before|date)\b", words(name))
    ]
    joined = named(table.columns, JOINED, whole=True)
    return Suggestion(arm, *(next(iter(names), None) for names in (metrics, units, joined)))


def suggest_control(arms: Sequence[str]) -> str | None:
    """Only a name that says so."""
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
