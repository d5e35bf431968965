"""Analyse a whole test from its users' values, with the checks and defaults of the Analyse page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..choice_of_test import values_keep_their_sign
from ..cuped.capping import cap
from ..cuped.covariates import Covariates, as_columns
from ..cuped.predictions import cross_fit
from ..cuped.ratio import linearise, linearised_values
from ..estimator import compare_moments
from ..inputs import Flags, Floats, Seed, StatsError, finite, floats
from ..moments import Moments
from ..results import Comparison
from ..simulation.reshuffling import Audit, aa_audit
from .checks import CARRY_OVER, covariate_balance, split_across, split_over_time
from .evidence import comparison
from .findings import Analysis
from .options import Measured, Options
from .segments import Segments, by_segment
from .summaries import analyse_summaries

# Reshuffling more users than this takes minutes, and tells no more.
MOST_AUDITED = 50_000
FEWEST_TO_LEARN_FROM = 10


@dataclass(frozen=True)
class Sample:
    """A test's users, with one entry for each randomised unit. `data.prepare` gives the arguments.

    Args:
        arms: The arms' names.
        arm: Each unit's index into `arms`.
        metrics: By name, the primary one first. NaN is unmeasured, and a ratio has two columns.
        covariates: By name. One may have several columns.
        joined: Each unit's period of joining, numbered from 0, or -1 if unknown.
        in_two_arms: How many ids were left out for being in several arms, if that is known.
        users: Makes each entry the totals of that many users. A metric then counts conversions.
        in_turns: Says that the units are blocks of time, in which the arms took turns.
        uneven_splits: Traits from before the test that are suspected of going with the arm. Each has
            its users by level and arm, and is checked.

    Example:
        >>> from abplayground import stats
        >>> sample = stats.Sample(["A", "B"], [0, 0, 1, 1], {"spend": [1, 3, 2, 6]})
    """

    arms: Sequence[str]
    arm: NDArray[np.intp]
    metrics: Mapping[str, Floats]
    covariates: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    joined: NDArray[np.intp] | None = None
    in_two_arms: int | None = None
    users: Floats | None = None
    in_turns: bool = False
    uneven_splits: Mapping[str, Floats] = field(default_factory=dict)


def analyse(sample: Sample, options: Options) -> Analysis:
    """Run the checks, compare each treatment with the control on each metric, and correct by Holm.

    Args:
        sample: The test's users.
        options: How to read the test.

    Example:
        >>> from abplayground import stats
        >>> sample = stats.Sample(["A", "B"], [0, 0, 1, 1], {"spend": [1, 3, 2, 6]})
        >>> finding = stats.analyse(sample, stats.Options("A")).findings[0]
        >>> finding.difference, finding.outcome
        (2.0, 'no evidence')
    """
    options.check_metrics(list(sample.metrics))
    arm, arms = np.asarray(sample.arm), len(sample.arms)
    users = dict(zip(sample.arms, np.bincount(arm, sample.users, arms).tolist(), strict=True))
    members = {name: arm == code for code, name in enumerate(sample.arms)}
    checks = [CARRY_OVER] if sample.in_turns else []
    if sample.joined is not None and (dated := sample.joined >= 0).any():
        weights = None if sample.users is None else sample.users[dated]
        periods = sample.joined.max() + 1
        cells = np.bincount((sample.joined * arms + arm)[dated], weights, periods * arms)
        checks.append(split_over_time(cells.reshape(-1, arms)))
    checks += [split_across(trait, counts) for trait, counts in sample.uneven_splits.items()]
    covariates = _covariates(sample)
    compared = [options.control, *options.compared(sample.arms)]
    if covariates.columns and all(users[name] > 1 for name in compared):
        moments = Moments.of_groups([members[name] for name in compared], covariates.columns)
        checks.append(covariate_balance(moments, covariates.names))
    metrics = {
        name: _measure(_Metric.of(sample, name, covariates, options), members)
        if sample.users is None
        else _measure_totals(floats(values, name), sample.users, members)
        for name, values in sample.metrics.items()
    }
    return analyse_summaries(
        metrics, options, users=users, in_two_arms=sample.in_two_arms, checks=checks
    )


def audit(sample: Sample, options: Options, *, shuffles: int = 1000, rng: Seed = 0) -> Audit:
    """`aa_audit` of the primary metric's bare t test, on the control and the first treatment.

    Args:
        sample: The test's users. At most 50,000 of them are drawn.
        options: How the test is read.
        shuffles: How many times to deal the users.
        rng: A seed or a generator.

    Example:
        >>> import numpy as np
        >>> from abplayground import stats
        >>> sample = stats.Sample(["A", "B"], np.arange(200) % 2, {"y": np.arange(200) % 7})
        >>> rate = stats.audit(sample, stats.Options("A")).false_alarms
        >>> rate.low < 0.05 < rate.high
        True
    """
    if sample.users is not None:
        raise StatsError("The A/A audit needs a row for each user.")
    arm, rng = np.asarray(sample.arm), np.random.default_rng(rng)
    a, b = map(sample.arms.index, (options.control, options.compared(sample.arms)[0]))
    covariates = _covariates(sample) if options.adjust else Covariates()
    metric = _Metric.of(sample, next(iter(sample.metrics)), covariates, options)
    rows = rng.permutation(np.flatnonzero(np.isin(arm, (a, b)) & metric.known))[:MOST_AUDITED]
    y, *others = (column[rows] for column in (*metric.outcome, *metric.covariates.columns))

    def analysis(*arms: Moments) -> Comparison:
        a, b = (linearise(each, len(metric.outcome) - 1) for each in arms)
        return compare_moments(a, b, per_arm=metric.per_arm)

    return aa_audit(
        y,
        arm[rows] == b,
        np.column_stack(others) if others else None,
        analysis=analysis,
        shuffles=shuffles,
        alpha=options.alpha,
        rng=rng,
    )


def break_down(
    sample: Sample, options: Options, arm: str, labels: Sequence[str], codes: NDArray[np.intp]
) -> Segments:
    """The primary metric in one treatment, by segment, with the analysis's cap and covariates."""
    covariates = _covariates(sample) if options.adjust else Covariates()
    metric = _Metric.of(sample, next(iter(sample.metrics)), covariates, options)
    in_a, in_b = (
        np.asarray(sample.arm) == sample.arms.index(name) for name in (options.control, arm)
    )
    used = np.flatnonzero((in_a | in_b) & metric.known)

    def compare_rows(some: NDArray[np.intp] | slice) -> Comparison:
        rows = used[some]
        measured = _measure(metric.of_rows(rows), {options.control: in_a[rows], arm: in_b[rows]})
        return comparison(measured, arm, options, adjusted=bool(covariates.columns))

    return by_segment(compare_rows, compare_rows(slice(None)), in_b[used], labels, codes[used])


def means_by_arm(sample: Sample, metric: str) -> tuple[Floats, Floats, Floats]:
    """Return each arm's users, those of them who were measured, and their plain mean of a metric."""
    arm, arms = np.asarray(sample.arm), len(sample.arms)
    users = np.ones(len(arm)) if sample.users is None else sample.users
    top, *per = as_columns(sample.metrics[metric], len(arm), metric)
    measured, total, divisor = (
        np.bincount(arm, np.where(np.isnan(top), 0, each), arms).astype(float)
        for each in (users, top, per[0] if per else users)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.bincount(arm, users, arms).astype(float), measured, total / divisor


def _covariates(sample: Sample) -> Covariates:
    named = sample.covariates.items()
    return sum(
        (Covariates.of(x, len(sample.arm), name).filled() for name, x in named), Covariates()
    )


@dataclass(frozen=True)
class _Metric:
    """A metric's one or two columns after any cap, and its covariates. No step here sees the arms."""

    outcome: list[Floats]
    known: Flags
    covariates: Covariates
    notes: tuple[str, ...]
    cap: float | None = None
    per_arm: bool = False

    @classmethod
    def of(cls, sample: Sample, name: str, covariates: Covariates, options: Options) -> _Metric:
        outcome = as_columns(sample.metrics[name], len(sample.arm), name)
        known = ~np.isnan(sum(outcome[1:], outcome[0]))
        finite(outcome[0][known], name)
        metric = cls(outcome, known, covariates, covariates.notes)
        if options.cap is not None and name in options.guardrails:
            note = "A guardrail is not capped, because its harm is often in the largest values."
            metric = replace(metric, notes=(*metric.notes, note))
        elif options.cap is not None and known.any():
            metric = metric._capped(options.cap)
        if (
            options.learner is not None
            and covariates.columns
            and known.sum() >= FEWEST_TO_LEARN_FROM
        ):
            features, predictions = np.column_stack(covariates.columns)[known], np.zeros(len(known))
            predictions[known] = cross_fit(options.learner, features, metric.values[known], rng=0)
            label = f"a prediction from {', '.join(sample.covariates)}"
            metric = replace(metric, covariates=Covariates([label], [predictions]), per_arm=True)
        return metric

    @property
    def values(self) -> Floats:
        """The metric itself, or each user's part in a ratio."""
        if len(self.outcome) == 1:
            return self.outcome[0]
        values = np.full(len(self.known), np.nan)
        values[self.known] = linearised_values(*(column[self.known] for column in self.outcome))
        return values

    def of_rows(self, rows: NDArray[np.intp]) -> _Metric:
        covariates = replace(self.covariates, columns=[x[rows] for x in self.covariates.columns])
        return replace(
            self,
            outcome=[y[rows] for y in self.outcome],
            known=self.known[rows],
            covariates=covariates,
        )

    def _capped(self, quantile: float) -> _Metric:
        if len(self.outcome) > 1:
            return replace(self, notes=(*self.notes, "A ratio is not capped."))
        capped = cap(self.outcome[0][self.known], quantile)
        return replace(
            self,
            outcome=[np.minimum(self.outcome[0], capped.cap)],
            notes=self.notes + capped.notes,
            cap=float(capped.cap) if capped.count else None,
        )


def _measure(metric: _Metric, members: Mapping[str, Flags]) -> Measured:
    members = {arm: rows & metric.known for arm, rows in members.items()}
    covariates, ratios = metric.covariates, len(metric.outcome) - 1
    moments = Moments.of_groups(list(members.values()), metric.outcome + covariates.columns)
    values = metric.values
    return Measured(
        {arm: linearise(each, ratios) for arm, each in zip(members, moments, strict=True)},
        binary=not ratios and bool(((values == 0) | (values == 1) | ~metric.known).all()),
        # A ratio is judged by its numerator, since each user's part in it may have either sign.
        keeps_sign=values_keep_their_sign(metric.outcome[0][metric.known]) if ratios else None,
        columns=[values, *covariates.columns],
        members=members,
        covariates=covariates.names,
        per_arm=metric.per_arm,
        notes=metric.notes,
        cap=metric.cap,
    )


def _measure_totals(converted: Floats, users: Floats, members: Mapping[str, Flags]) -> Measured:
    counted = {arm: rows & ~np.isnan(converted) for arm, rows in members.items()}
    rates = {
        arm: Moments.of_rate(converted[rows].sum(), users[rows].sum(), arm=arm)
        for arm, rows in counted.items()
    }
    return Measured(rates, binary=True)
