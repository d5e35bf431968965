"""Paths of z over the looks, real or simulated, and where a line stops them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._inputs import Flags, Floats, Number, Seed, StatsError, floats
from .results import Estimate

MOMENTS = 256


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


@dataclass(frozen=True)
class Walks:
    """The luck of simulated tests, which stays the same for other looks or another drift.

    Each walk is drawn at even moments. `spare` noise gives it the right variance between them.
    """

    totals: Floats
    spare: Floats

    @classmethod
    def draw(cls, tests: int, most_looks: int, *, rng: Seed = None) -> "Walks":
        rng = np.random.default_rng(rng)
        steps = rng.standard_normal((tests, MOMENTS), dtype=np.float32)
        totals = np.pad(steps.cumsum(axis=1), [(0, 0), (1, 0)])
        return cls(totals, rng.standard_normal(tests * most_looks))

    def paths(self, information: Floats, drift: float, tests: int) -> Floats:
        """The z of each of the first `tests` tests, at each look."""
        position = information / information[-1] * MOMENTS
        if (np.diff(position) < 1).any():
            raise StatsError(f"Simulated looks must be at least 1/{MOMENTS} of the test apart.")
        before = np.minimum(position.astype(int), MOMENTS - 1)
        part = position - before
        score = (1 - part) * self.totals[:tests, before] + part * self.totals[:tests, before + 1]
        if score.size > self.spare.size:
            raise StatsError(f"These walks were drawn for fewer than {len(position)} looks.")
        score += np.sqrt(part * (1 - part)) * self.spare[: score.size].reshape(score.shape)
        return score / np.sqrt(position) + drift * np.sqrt(information)


def simulate_paths(information: Floats, drift: float, tests: int, *, rng: Seed = None) -> Floats:
    """The z of each test at each look. A seed fixes the tests' luck, whatever the looks or drift."""
    return Walks.draw(tests, len(information), rng=rng).paths(information, drift, tests)
