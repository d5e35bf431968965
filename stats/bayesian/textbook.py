"""The normal update and the expected loss, as a textbook writes them. Start here."""

import math

from scipy.special import ndtr


def normal_update(
    estimate: float, se: float, prior_mean: float, prior_sd: float
) -> tuple[float, float]:
    """The posterior's mean and SD. The data and the prior each count by their precision, 1 / SD²."""
    weight_of_data = 1 / (1 + (se / prior_sd) ** 2)
    mean = weight_of_data * estimate + (1 - weight_of_data) * prior_mean
    return mean, se * math.sqrt(weight_of_data)


def expected_loss(mean: float, sd: float) -> float:
    """What choosing B loses on average, E[max(-effect, 0)], if its effect is normal."""
    z = mean / sd
    density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return sd * max(density - z * float(ndtr(-z)), 0.0)
