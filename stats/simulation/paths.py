"""Simulated paths of z over the looks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..inputs import Floats, Seed, StatsError
from ..sequential.boundaries import Boundary
from ..sequential.monitor import Stops, first_stop

MOMENTS = 256


@dataclass(frozen=True)
class Walks:
    """The luck of simulated tests, which stays the same for other looks or another drift.

    Each walk is drawn at even moments. `bridge` noise gives it the right variance between them.
    """

    totals: NDArray[np.float32]
    bridge: Floats

    @classmethod
    def draw(cls, tests: int, most_looks: int, *, rng: Seed = None) -> Walks:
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
        if score.size > self.bridge.size:
            raise StatsError(f"These walks were drawn for fewer than {len(position)} looks.")
        score += np.sqrt(part * (1 - part)) * self.bridge[: score.size].reshape(score.shape)
        return score / np.sqrt(position) + drift * np.sqrt(information)


def simulate_paths(information: Floats, drift: float, tests: int, *, rng: Seed = None) -> Floats:
    """The z of each test at each look. A seed fixes the tests' luck, whatever the looks or drift."""
    return Walks.draw(tests, len(information), rng=rng).paths(information, drift, tests)


def stops_under(line: Boundary, z: Floats) -> Stops:
    """Where each path stops: on crossing the line, or on falling under its futility line."""
    stops = first_stop(z, line.z, sides=line.sides)
    if line.futility is None:
        return stops
    gave_up = first_stop(-z, -np.append(line.futility, -np.inf), sides=1)
    look = np.minimum(stops.look, gave_up.look)
    crossed = stops.crossed & (stops.look == look)
    return Stops(crossed, look, np.take_along_axis(z, look[:, None], axis=1)[:, 0])
