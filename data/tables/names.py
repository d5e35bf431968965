"""What a column's name hints at. Its values decide, and these only break ties."""

import re
from collections.abc import Iterable

SURELY_ARM = r"arm|variante?|variation|treatment|treated|bucket|condition|assignment|ab"
MAYBE_ARM = r"group|version|segment|cohort|test"
CONTROL = r"control|ctrl|baseline|holdout|placebo|kontroll\w*|contr[oô]le|对照组?"
UNIT = (
    r"(user|customer|visitor|player|member|client|account|device|cookie|anonymous|distinct|person"
    r"|subject|stable|participant|store|school|class)( pseudo)?( ?(id|key|uuid))?|uid|uuid|id"
)
NOT_A_UNIT = r"product|item|sku|page|url|path|campaign|ad|zip|postcode|version|experiment"
ENTRY = r"join\w*|assign\w*|enrol\w*|expos\w*|entry|entered|bucketed"
PERIOD = rf"(({ENTRY}|experiment|event) )?(date|day|week|datum|fecha|tarih|дата|日期|日付|날짜)"
HOUR = r"hour( of day)?|stunde|heure|hora"
# What a program calls the row numbers that it adds.
ROW_NUMBER = r"column 1|unnamed 0|index|row"
METRIC = (
    r"convert(ed)?|conversions?|orders?|purchases?|revenue|spend|clicks?|retention|post|outcome"
    r"|value|y|metric"
)
PEOPLE = r"users|visitors|customers|players|participants|recipients"
USERS = (
    rf"{PEOPLE}|sessions|visits|impressions|views|exposures|exposed|sent|reach|traffic|count|n"
    r"|size|total"
)
EXPERIMENT = r"experiment\w*|exp[eé]rience|test ?name|du test|prueba|\w*(实验|実験|실험)\w*"
STACKED = r"(ab )?(experiment|exp|test|metric|kpi|measure|flag|feature flag)( (id|key|name))?"


def named(names: Iterable[str], pattern: str, *, whole: bool = False) -> list[str]:
    """The names that match in full, then (unless `whole`) those with a matching word."""
    spelled = {name: words(name) for name in names}
    exact = [name for name, each in spelled.items() if re.fullmatch(pattern, each)]
    partly = [name for name in spelled if name not in exact and mentions(name, pattern)]
    return exact if whole else exact + partly


def is_called(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, words(name)))


def mentions(name: str, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", words(name)))


def words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))
