"""The mathematics of A/B Playground: arrays in, small frozen results out.

After a lesson, open its folder and read `textbook.py` first:

    cuped/        θ and the adjustment, then ratios, strata, predictions, triggers, caps and gains
    sequential/   spending lines and the mSPRT, then the monitor, early stops and planning
    bayesian/     the normal update, then the beta model and stopping rules
    simulation/   paths, reruns, replays, reshuffling, and mistakes to learn from
    analysis/     a whole test: the checks, each comparison, and the one decision

They all stand on the files beside this one. `moments.py` summarises an arm, `estimator.py` compares
two summaries, `lifts.py` turns the difference into a lift, and `choice_of_test.py` widens the
interval where Welch's would be too narrow.
"""

from .analysis.checks import Check, covariate_balance, sample_ratio, split_over_time
from .analysis.findings import Analysis, Finding, Interim
from .analysis.holm import holm
from .analysis.options import Measured, Options
from .analysis.rows import Sample, analyse, audit
from .analysis.running_totals import Series, follow_totals
from .analysis.segments import Segments, compare_segments
from .analysis.summaries import analyse_summaries
from .bayesian.beta import beta_posterior
from .bayesian.normal import normal_posterior
from .bayesian.past_tests import LearnedPrior, learn_prior
from .bayesian.posterior import Posterior
from .bayesian.stopping import line_for_chance, line_for_loss
from .cuped.capping import Capped, cap
from .cuped.comparing import by_arm, compare
from .cuped.gains import correlation, day_of_same_width, explained, users_needed, variance_cut
from .cuped.predictions import Learner, cross_fit, mlrate
from .cuped.ratio import compare_ratio, linearise
from .cuped.strata import post_stratify
from .cuped.textbook import cuped_adjust, cuped_theta
from .cuped.triggering import TriggerComparison, one_sided_trigger
from .estimator import compare_moments
from .inputs import StatsError
from .moments import Moments
from .results import Comparison, Estimate, Lift
from .sequential.boundaries import PLANS, Boundary, Plan, boundary
from .sequential.characteristics import Characteristics, mde_drift, operating_characteristics
from .sequential.early_stop import AfterStopping, after_stopping
from .sequential.futility import conditional_power, with_futility
from .sequential.looks import Planned, Unplanned
from .sequential.monitor import Monitoring, Stops, first_stop, information_so_far, monitor
from .sequential.msprt import AlwaysValid, always_valid, always_valid_boundary
from .sequential.planning import Design, Guardrail
from .simulation import mistakes
from .simulation.permutation import reshuffle_pvalue
from .simulation.replays import replay
from .simulation.reruns import Performance, Rate, performance, redraw
from .simulation.reshuffling import Audit, aa_audit

__all__ = [
    "PLANS",
    "AfterStopping",
    "AlwaysValid",
    "Analysis",
    "Audit",
    "Boundary",
    "Capped",
    "Characteristics",
    "Check",
    "Comparison",
    "Design",
    "Estimate",
    "Finding",
    "Guardrail",
    "Interim",
    "LearnedPrior",
    "Learner",
    "Lift",
    "Measured",
    "Moments",
    "Monitoring",
    "Options",
    "Performance",
    "Plan",
    "Planned",
    "Posterior",
    "Rate",
    "Sample",
    "Segments",
    "Series",
    "StatsError",
    "Stops",
    "TriggerComparison",
    "Unplanned",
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
    "compare_segments",
    "conditional_power",
    "correlation",
    "covariate_balance",
    "cross_fit",
    "cuped_adjust",
    "cuped_theta",
    "day_of_same_width",
    "explained",
    "first_stop",
    "follow_totals",
    "holm",
    "information_so_far",
    "learn_prior",
    "line_for_chance",
    "line_for_loss",
    "linearise",
    "mde_drift",
    "mistakes",
    "mlrate",
    "monitor",
    "normal_posterior",
    "one_sided_trigger",
    "operating_characteristics",
    "performance",
    "post_stratify",
    "redraw",
    "replay",
    "reshuffle_pvalue",
    "sample_ratio",
    "split_over_time",
    "users_needed",
    "variance_cut",
    "with_futility",
]
