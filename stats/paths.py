"""Paths of z over the looks, real or simulated, and where a line stops them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._inputs import Flags, Floats, Number, Seed, StatsError, floats
from .results import Estimate


@dataclass(frozen=True)
class Stops:
    """For each path: whether it crossed, the index of the look where it ended, and its z there."""

    crossed: Flags
    look: NDArray[np.intp]
    z: Number

    @property
    def won(self) -> Flags:
        return self.crossed & (self.z > 0)


def first_stop(z: ArrayLike, line: ArrayLike, *, sides: int = 2) -> Stops:
    """Follow each path, along the last axis, to its first crossing or else its last look."""
    z = floats(z, "z")
    beyond = (np.abs(z) if sides == 2 else z) >= floats(line, "The line")
    crossed = np.asarray(beyond.any(axis=-1))
    look = np.where(crossed, beyond.argmax(axis=-1), z.shape[-1] - 1)
    return Stops(crossed, look, np.take_along_axis(z, look[..., None], axis=-1)[..., 0])


def information_so_far(estimates: Estimate) -> Floats:
    """Each look's precision, as a share of the last look's."""
    return (estimates.se[-1] / estimates.se) ** 2


def simulate_paths(information: Floats, drift: float, tests: int, *, rng: Seed = None) -> Floats:
    """The z of each test at each look.

    A seed fixes the tests themselves: other looks, or another drift, see the same luck. For that,
    each path is drawn at 256 even moments, and read between them with the right variance. Looks
    must be further apart than those moments.
    """
    rng = np.random.default_rng(rng)
    moments = 256
    steps = rng.standard_normal((tests, moments), dtype=np.float32)
    position = information / information[-1] * moments
    step = np.minimum(position.astype(int), moments - 1)
    part = position - step
    if (np.diff(position) < 1).any():
        raise StatsError(f"Simulated looks must be at least 1/{moments} of the test apart.")
    score = steps.cumsum(axis=1)[:, step] - (1 - part) * steps[:, step]
    score += np.sqrt(part * (1 - part)) * rng.standard_normal(score.shape)
    return score / np.sqrt(position) + drift * np.sqrt(information)
