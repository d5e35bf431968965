"""Alpha spending and the mSPRT, as a textbook writes them. Start here."""

import math

import numpy as np
from scipy.special import ndtr, ndtri

from ..inputs import Number


def obf_spending(information: Number, alpha: float) -> Number:
    """The false alarms allowed by information t: 2 - 2 Φ(z / √t), where z is the one-look line.

    It spends almost nothing early (Lan and DeMets, 1983, after O'Brien and Fleming).
    """
    one_look_line = -ndtri(alpha / 2)
    return 2 * ndtr(-one_look_line / np.sqrt(information))


def pocock_spending(information: Number, alpha: float) -> Number:
    """The false alarms allowed by information t: α ln(1 + (e - 1) t). It spends most early."""
    return alpha * np.log1p((math.e - 1) * information)


def msprt_log_ratio(difference: Number, se: Number, tau: float) -> Number:
    """The log of how much better a real effect, of a size near τ, explains the data than none.

    With no real effect the ratio is a fair bet, so it ever reaches 1 / α in at most α of tests
    (Ville, 1939; Johari, Koomen, Pekelis and Walsh, 2017).
    """
    se_with_effect = np.hypot(se, tau)
    log_density_with_effect = -((difference / se_with_effect) ** 2) / 2 - np.log(se_with_effect)
    log_density_without = -((difference / se) ** 2) / 2 - np.log(se)
    return log_density_with_effect - log_density_without


def msprt_line(se: Number, tau: float, alpha: float) -> Number:
    """The z at which that ratio reaches 1 / α."""
    se_with_effect = np.hypot(se, tau)
    return np.sqrt(2 * (np.log(se_with_effect) - np.log(se) - np.log(alpha))) * (
        se_with_effect / tau
    )
