"""The mathematics of A/B Playground: arrays in, small frozen results out."""

from ._inputs import StatsError
from .analysis import MOST_AUDITED, Sample, analyse, audit
from .beta import Beta, beta_posterior
from .boundaries import PLANS, Boundary, boundary
from .capping import Capped, cap, lift_from_logs
from .characteristics import Characteristics, mde_drift, operating_characteristics
from .checks import Check, covariate_balance, sample_ratio, split_over_time
from .cuped import by_arm, compare
from .early_stop import AfterStopping, after_stopping
from .estimator import compare_moments
from .evidence import Measured
from .findings import Analysis, Finding, Options
from .gains import (
    Levelling,
    correlation,
    day_of_same_width,
    explained,
    level_by_group,
    users_needed,
    variance_cut,
)
from .holm import holm
from .moments import Moments
from .monitoring import Interim, Planned, Unplanned
from .msprt import AlwaysValid, always_valid, always_valid_boundary
from .paths import Stops, Walks, first_stop, information_so_far, simulate_paths
from .planning import Design
from .posterior import Posterior, line_for_chance, line_for_loss, normal_posterior
from .predictions import Learner, cross_fit, deal_folds, mlrate
from .ratio import compare_ratio, linearise
from .replay import replay, reshuffled_replays
from .reruns import Performance, Rate, performance, redraw
from .reshuffling import Audit, aa_audit, reshuffle_pvalue
from .results import Comparison, Estimate
from .running_totals import Series, follow_totals
from .scores import Score, follow_rule, score_decisions
from .strata import post_stratify
from .summaries import analyse_summaries
from .triggering import TriggerComparison, one_sided_trigger

__all__ = [
    "MOST_AUDITED",
    "PLANS",
    "AfterStopping",
    "AlwaysValid",
    "Analysis",
    "Audit",
    "Beta",
    "Boundary",
    "Capped",
    "Characteristics",
    "Check",
    "Comparison",
    "Design",
    "Estimate",
    "Finding",
    "Interim",
    "Learner",
    "Levelling",
    "Measured",
    "Moments",
    "Options",
    "Performance",
    "Planned",
    "Posterior",
    "Rate",
    "Sample",
    "Score",
    "Series",
    "StatsError",
    "Stops",
    "TriggerComparison",
    "Unplanned",
    "Walks",
    "aa_audit",
    "after_stopping",
    "always_valid",
    "always_valid_boundary",
    "analyse",
    "analyse_summaries",
    "audit",
    "beta_posterior",
    "boundary",
    "by_arm",
    "cap",
    "compare",
    "compare_moments",
    "compare_ratio",
    "correlation",
    "covariate_balance",
    "cross_fit",
    "day_of_same_width",
    "deal_folds",
    "explained",
    "first_stop",
    "follow_rule",
    "follow_totals",
    "holm",
    "information_so_far",
    "level_by_group",
    "lift_from_logs",
    "line_for_chance",
    "line_for_loss",
    "linearise",
    "mde_drift",
    "mlrate",
    "normal_posterior",
    "one_sided_trigger",
    "operating_characteristics",
    "performance",
    "post_stratify",
    "redraw",
    "replay",
    "reshuffle_pvalue",
    "reshuffled_replays",
    "sample_ratio",
    "score_decisions",
    "simulate_paths",
    "split_over_time",
    "users_needed",
    "variance_cut",
]
