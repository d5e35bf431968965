"""Analyse a whole test from its users' values, with the checks and defaults of the Analyse page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._inputs import Floats, Seed, StatsError, finite, floats, one_per_user
from .capping import cap
from .checks import covariate_balance, split_over_time
from .cuped import blanks_note, covariate_columns, fill_blanks
from .estimator import compare_moments
from .evidence import Measured
from .findings import Analysis, Options
from .moments import Moments
from .predictions import cross_fit
from .ratio import linearise
from .reshuffling import Audit, aa_audit
from .summaries import analyse_summaries

# Reshuffling more users than this takes minutes, and tells no more.
MOST_AUDITED = 50_000


@dataclass(frozen=True)
class Sample:
    """One entry a randomised unit. `arm` indexes `arms`, and the first metric is the primary one.

    A metric is NaN where unmeasured, and a ratio has two columns. A covariate may have several.
    `joined` numbers the period of joining. With `users`, each entry is instead the totals of that
    many users, and a metric counts those who converted.
    """

    arms: Sequence[str]
    arm: NDArray[np.intp]
    metrics: Mapping[str, Floats]
    covariates: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    joined: NDArray[np.intp] | None = None
    in_two_arms: int | None = None
    users: Floats | None = None


def analyse(sample: Sample, options: Options) -> Analysis:
    """Run the checks, compare each treatment with the control on each metric, and correct by Holm."""
    if not sample.metrics:
        raise StatsError("Give at least one metric.")
    arm, arms = np.asarray(sample.arm), len(sample.arms)
    users = dict(zip(sample.arms, np.bincount(arm, sample.users, arms).tolist(), strict=True))
    checks = []
    if sample.joined is not None and (dated := sample.joined >= 0).any():
        weights = None if sample.users is None else sample.users[dated]
        cells = np.bincount(
            (sample.joined * arms + arm)[dated], weights, (sample.joined.max() + 1) * arms
        )
        checks.append(split_over_time(cells.reshape(-1, arms)))
    columns, names, notes = _covariates(sample)
    chosen = [
        options.control,
        *(options.treatments or [name for name in users if name != options.control]),
    ]
    if columns and len(chosen) > 1 and all(users.get(name, 0) > 1 for name in chosen):
        compared = Moments.of_groups([arm == sample.arms.index(name) for name in chosen], columns)
        checks.append(covariate_balance(compared, names))
    metrics = {name: _measure(sample, name, columns, notes, options) for name in sample.metrics}
    return analyse_summaries(
        metrics, options, users=users, in_two_arms=sample.in_two_arms, checks=checks
    )


def audit(sample: Sample, options: Options, *, shuffles: int = 1000, rng: Seed = 0) -> Audit:
    """The A/A audit of the primary metric's normal test, on the control and the first treatment."""
    if sample.users is not None:
        raise StatsError("The A/A audit needs a row for each user.")
    treatment = next(
        iter(options.treatments or [arm for arm in sample.arms if arm != options.control])
    )
    a = sample.arms.index(options.control)
    b = sample.arms.index(treatment)
    rng = np.random.default_rng(rng)
    columns = _covariates(sample)[0] if options.adjust else []
    outcome, columns, *_ = _inputs(sample, next(iter(sample.metrics)), columns, options)
    rows = rng.permutation(np.flatnonzero(np.isin(sample.arm, (a, b)) & ~np.isnan(outcome[0])))[
        :MOST_AUDITED
    ]
    y, *others = (column[rows] for column in (*outcome, *columns))

    def analysis(*arms: Moments) -> Any:
        return compare_moments(
            *(linearise(arm, len(outcome) - 1) for arm in arms), per_arm=options.learner is not None
        )

    covariates = np.column_stack(others) if others else None
    return aa_audit(
        y,
        sample.arm[rows] == b,
        covariates,
        analysis=analysis,
        shuffles=shuffles,
        alpha=options.alpha,
        rng=rng,
    )


def _covariates(sample: Sample) -> tuple[list[Floats], list[str], tuple[str, ...]]:
    """Every covariate's columns with blanks filled, each column's name, and a note on the blanks."""
    columns, names, blanks = [], [], 0
    for name, values in sample.covariates.items():
        filled, missing = fill_blanks(covariate_columns(values, len(sample.arm)))
        columns += filled
        names += [name] * len(filled)
        blanks += missing
    return columns, names, (blanks_note(blanks),) if blanks else ()


def _inputs(
    sample: Sample, name: str, columns: list[Floats], options: Options
) -> tuple[list[Floats], list[Floats], tuple[str, ...], float | None]:
    """The metric's one or two columns, its covariates, notes, and any cap. No step sees the arms."""
    outcome = [
        column.copy()
        for column in covariate_columns(floats(sample.metrics[name], name), len(sample.arm))
    ]
    known = ~np.isnan(sum(outcome))
    outcome[0][~known] = np.nan
    finite(outcome[0][known], name)
    notes: tuple[str, ...] = ()
    limit = None
    if options.cap is not None and len(outcome) > 1:
        notes = ("A ratio is not capped.",)
    elif options.cap is not None and known.any():
        capped = cap(outcome[0][known], options.cap)
        outcome[0][known], notes = capped.values, capped.notes
        limit = float(capped.cap) if capped.count else None
    if options.learner is not None and columns and known.sum() >= 10:
        target = _per_user([column[known] for column in outcome])
        predictions = np.zeros(len(known))
        predictions[known] = cross_fit(
            options.learner, np.column_stack(columns)[known], target, rng=0
        )
        columns = [predictions]
    return outcome, columns, notes, limit


def _per_user(outcome: list[Floats]) -> Floats:
    """A metric's own values; for a ratio, each user's pull on it."""
    if len(outcome) == 1:
        return outcome[0]
    top, bottom = outcome
    if not bottom.sum():
        raise StatsError("A denominator adds up to 0, so there is no ratio.")
    ratio = top.sum() / bottom.sum()
    return ratio + (top - ratio * bottom) / bottom.mean()


def _measure(
    sample: Sample, name: str, columns: list[Floats], notes: tuple[str, ...], options: Options
) -> Measured:
    outcome, columns, capping, limit = _inputs(
        sample, name, columns, options if sample.users is None else Options(options.control)
    )
    one_per_user(arm=np.asarray(sample.arm), metric=outcome[0])
    known = ~np.isnan(outcome[0])
    members = {arm: known & (sample.arm == code) for code, arm in enumerate(sample.arms)}
    if sample.users is not None:
        rates = {
            arm: Moments.of_rate(outcome[0][rows].sum(), sample.users[rows].sum(), arm=arm)
            for arm, rows in members.items()
        }
        return Measured(rates, binary=True)
    moments = Moments.of_groups(list(members.values()), outcome + columns)
    arms = {
        arm: linearise(each, len(outcome) - 1) for arm, each in zip(members, moments, strict=True)
    }
    values = _per_user([column[known] for column in outcome])
    binary = len(outcome) == 1 and bool(((values == 0) | (values == 1)).all())
    by_arm = None if binary else {arm: values[rows[known]] for arm, rows in members.items()}
    return Measured(arms, binary, by_arm, options.learner is not None, notes + capping, limit)
