"""Wrong analyses, kept here so that the lessons can show what they do. Use none of them."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from ..cuped.predictions import Learner
from ..estimator import compare_moments
from ..inputs import Flags, Floats
from ..moments import Moments, per_matrix
from ..results import Comparison, Estimate


def centre_each_arm(a: Moments, b: Moments) -> Comparison:
    """Each arm's own covariate mean: the estimate stays plain, while its interval shrinks."""
    means = np.concatenate([b.means[..., :1], a.means[..., 1:]], axis=-1)
    return compare_moments(a, Moments(b.count, means, b.covariance))


def keep_the_smaller_p(a: Moments, b: Moments) -> Comparison:
    """Run the plain analysis and CUPED, and report whichever looks better."""
    plain, adjusted = compare_moments(a.select(0), b.select(0)).difference, compare_moments(a, b)
    both = zip(vars(plain).values(), vars(adjusted.difference).values(), strict=True)
    picked = (np.where(plain.pvalue < adjusted.difference.pvalue, *pair) for pair in both)
    return replace(adjusted, difference=Estimate(*picked))


def visits_as_independent(clicks: Floats, visits: Floats) -> Comparison:
    """Count each visit as a user. The first axis holds the two arms, and the last their users."""
    totals = zip(clicks.sum(axis=-1), visits.sum(axis=-1), strict=True)
    return compare_moments(*(Moments.of_rate(*arm) for arm in totals))


def triggered_against_all(y_a: Floats, y_b: Floats, triggered: Flags) -> Comparison:
    """Compare those who triggered with the whole control, then spread that gap over all users."""
    count, share = triggered.sum(axis=-1), triggered.mean(axis=-1)
    mean = (y_b * triggered).sum(axis=-1, keepdims=True) / count[..., None]
    variance = ((y_b - mean) ** 2 * triggered).sum(axis=-1) / (count - 1)
    chosen = Moments(count, mean * share[..., None], per_matrix(variance * share**2))
    return compare_moments(Moments.of(y_a * share[..., None]), chosen)


def fit_in_sample(learner: Learner, features: Floats, y: Floats) -> Floats:
    """Predict the very users that the model learned from, treatment effect and all."""
    model = deepcopy(learner)
    model.fit(features, y)
    return model.predict(features)
