"""A/B Playground, as a library: `analyse` for a whole test, and `stats` and `data` for its parts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

# These load on first use, because the app's command must set numpy's threads before then.
lazy import pandas as pd

lazy from . import data, stats
lazy from .data.tables.second_table import PREFIX


def analyse(
    table: pd.DataFrame | str | PathLike[str],
    *,
    arm: str,
    metrics: str | data.Metric | Sequence[str | data.Metric],
    control: object,
    covariates: str | Sequence[str] = (),
    unit: str | None = None,
    answers: Mapping[str, str] | None = None,
    joined: str | None = None,
    events: pd.DataFrame | str | PathLike[str] | None = None,
    window: float | None = None,
    users: Mapping[Any, float] | None = None,
    **options: Any,
) -> stats.Analysis:
    """Analyse a test with any number of arms, with the checks and defaults of the Analyse page.

    Args:
        table: A DataFrame, or the path of a file.
        arm: The column that holds each row's arm.
        metrics: Column names, or `data.Metric`s. The first is the primary one.
        control: The control's label in the arm column.
        covariates: Columns that were measured before assignment, for CUPED.
        unit: The id of what was randomised. By default, the one that the page would suggest, or
            the one that two tables share.
        answers: Replies to the questions that `data.Unanswered` raises, by their key.
        joined: The column that says when each unit entered. By default, it is filled in as on the
            page, or else asked.
        events: A second table or path, of what happened, joined to the first by `unit`.
        window: The days after entering in which an event counts, or `math.inf` for all of them.
        users: Each arm's size, where the table leaves out the users who did nothing.
        options: Any other field of `stats.Options`. Without `looks`, this is the test's only look.

    Example:
        >>> import abplayground
        >>> from abplayground import data
        >>> users = data.checkout_v2()
        >>> analysis = abplayground.analyse(users, arm="group", metrics="orders", control="A")
        >>> analysis.findings[0].outcome
        'better'
    """

    def read(source: pd.DataFrame | str | PathLike[str], prefix: str = "") -> pd.DataFrame:
        if not isinstance(source, str | PathLike):
            return source
        files = {Path(source).name: Path(source).read_bytes()}
        return data.read_text(files, answers=data.Interview.of(answers).about(prefix))

    roles = data.Roles(arm, metrics, covariates, unit, joined)  # type: ignore[arg-type]
    profile = data.Profile(read(table))
    prepared = data.prepare(
        profile,
        data.suggest(profile).complete(roles) if events is None else roles,
        answers,
        events=None if events is None else read(events, PREFIX),
        window=window,
        users=users,
    )
    if isinstance(treatments := options.get("treatments"), list | tuple):
        options["treatments"] = tuple(map(prepared.arm_name, treatments))
    if isinstance(split := options.get("split"), Mapping):
        options["split"] = {prepared.arm_name(label): share for label, share in split.items()}
    sample = stats.Sample(**prepared.arrays)
    analysis = stats.analyse(sample, stats.Options(prepared.arm_name(control), **options))
    account = (prepared.account,) if prepared.left_out else ()
    return replace(analysis, notes=(*account, *prepared.notes))
