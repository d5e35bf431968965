"""The mathematics of A/B Playground: arrays in, small frozen results out."""

from ._inputs import StatsError
from .beta import Beta, beta_posterior
from .boundaries import PLANS, Boundary, boundary
from .characteristics import Characteristics, mde_drift, operating_characteristics
from .cuped import by_arm, compare
from .estimator import compare_moments
from .gains import (
    Levelling,
    correlation,
    day_of_same_width,
    level_by_group,
    users_needed,
    variance_cut,
)
from .moments import Moments
from .msprt import AlwaysValid, always_valid, always_valid_boundary
from .paths import Stops, first_stop, information_so_far, simulate_paths
from .posterior import Posterior, line_for_chance, line_for_loss, normal_posterior
from .replay import replay, reshuffled_replays
from .reruns import Performance, Rate, performance, redraw
from .results import Comparison, Estimate

__all__ = [
    "PLANS",
    "AlwaysValid",
    "Beta",
    "Boundary",
    "Characteristics",
    "Comparison",
    "Estimate",
    "Levelling",
    "Moments",
    "Performance",
    "Posterior",
    "Rate",
    "StatsError",
    "Stops",
    "always_valid",
    "always_valid_boundary",
    "beta_posterior",
    "boundary",
    "by_arm",
    "compare",
    "compare_moments",
    "correlation",
    "day_of_same_width",
    "first_stop",
    "information_so_far",
    "level_by_group",
    "line_for_chance",
    "line_for_loss",
    "mde_drift",
    "normal_posterior",
    "operating_characteristics",
    "performance",
    "redraw",
    "replay",
    "reshuffled_replays",
    "simulate_paths",
    "users_needed",
    "variance_cut",
]
