"""The chance that a z path first crosses a line at each look, by numerical integration.

The score, z times the root of the information, moves like a random walk. Its density among the
tests still running is carried from look to look (Armitage, McPherson and Rowe, 1969).
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, roots_legendre

from ..inputs import Floats

ROOT_TAU = math.sqrt(math.tau)
# In SDs: where a normal tail underflows, and where it stops mattering beside a chance near 1.
UNDERFLOW, NEGLIGIBLE = 38.0, 8.0
# Close looks need many nodes. Panels of this half-width, in SDs of a step, keep the work linear.
STEPS_A_PANEL = 20


class SubDensity(NamedTuple):
    """The sub-density of the score z√t among unstopped tests, as a chance at each quadrature node."""

    scores: Floats = np.zeros(1)
    chances: Floats = np.ones(1)
    information: float = 0.0
    drift: float = 0.0

    def _next(self, information: float) -> tuple[Floats, float]:
        """Where each score expects to be at the next look, and its SD."""
        step = information - self.information
        return (self.scores + self.drift * step if self.drift else self.scores), math.sqrt(step)

    def above(self, information: float, z: float) -> float:
        """The chance of reaching the next look, and being above z there."""
        expected, sd = self._next(information)
        return float(self.chances @ ndtr((expected - z * math.sqrt(information)) / sd))

    def below(self, information: float, z: float) -> float:
        expected, sd = self._next(information)
        return float(self.chances @ ndtr((z * math.sqrt(information) - expected) / sd))

    def estimate_above(self, information: float, z: float) -> float:
        """The estimated drift, summed over the tests that `above` counts."""
        expected, sd = self._next(information)
        margin = (expected - z * math.sqrt(information)) / sd
        scores = expected * ndtr(margin) + sd * np.exp(-(margin**2) / 2) / ROOT_TAU
        return float(self.chances @ scores) / information

    def line_for(self, information: float, chance: float, guess: float) -> float:
        """The z that makes `above` equal to `chance`, by Newton's method on the z scale."""
        expected, sd = self._next(information)
        start, per_z = expected / sd, math.sqrt(information) / sd
        goal, z = float(ndtri(chance)), guess
        # Earlier stops can only lower the line, from where a lone look would have it.
        low, high = -UNDERFLOW, -goal
        while high - low > 1e-12:
            z = z if low < z <= high else (low + high) / 2
            margin = start - z * per_z
            now = float(ndtri(min(self.chances.dot(ndtr(margin)), 1)))
            low, high = (z, high) if now > goal else (low, z)
            slope = float(self.chances.dot(np.exp((now * now - margin * margin) * 0.5))) * per_z
            step = (now - goal) / slope if 0 < slope < math.inf else math.inf
            if abs(step) * per_z < 1e-4:  # What is left after this step is about its square.
                return z + step
            z += step
        return high

    def with_drift(self, drift: float) -> SubDensity:
        """The same under another true effect. A score's likelihood ratio ignores its path."""
        change, middle = drift - self.drift, (drift + self.drift) / 2
        with np.errstate(divide="ignore"):
            logs = np.log(self.chances) + change * (self.scores - middle * self.information)
        return SubDensity(self.scores, np.exp(logs), self.information, drift)

    def after(
        self, information: float, z: float, sides: int, following: float, floor: float = -math.inf
    ) -> SubDensity:
        """Those still between `floor` and the line z after a look. `following` is the next look."""
        if math.isinf(z) and math.isinf(floor):  # No test stops here.
            return self
        expected, sd = self._next(information)
        root, centre = math.sqrt(information), self.drift * information
        top = min(z * root, centre + UNDERFLOW * root)
        bottom = max(-z * root, centre - UNDERFLOW * root)
        if sides == 1:
            bottom = min(centre, top) - NEGLIGIBLE * root
        bottom = max(bottom, floor * root)
        half = max(top - bottom, 0) / 2
        # The nodes must be fine enough for both the step that arrives and the one that leaves.
        steps = math.ceil(half / min(sd, math.sqrt(following - information)))
        nodes, weights = _nodes(steps)
        scores = nodes * half + (bottom + half)
        if steps <= STEPS_A_PANEL:
            density = _normal_mixture(scores, expected, sd, self.chances)
        else:
            panels = scores.reshape(-1, _node_count(STEPS_A_PANEL))
            density = np.concatenate([self._arriving(each, information) for each in panels])
        return SubDensity(scores, density * weights * (half / sd), information, self.drift)

    def _arriving(self, scores: Floats, information: float) -> Floats:
        """The density at some neighbouring scores, from the few nodes that can reach them."""
        expected, sd = self._next(information)
        # A path to a far score has most likely come along the straight line from 0.
        origins = scores[[0, -1]] * (self.information / information)
        origins = origins.clip(self.scores[0], self.scores[-1])
        near = slice(*self.scores.searchsorted(origins + np.array([-NEGLIGIBLE, NEGLIGIBLE]) * sd))
        return _normal_mixture(scores, expected[near], sd, self.chances[near])


def walk(
    information: Floats, z: Floats, sides: int, drift: float, futility: Floats | None = None
) -> list[SubDensity]:
    """The sub-density just before each look."""
    densities = [SubDensity(drift=drift)]
    times = information.tolist()
    floors = [-math.inf] * len(times) if futility is None else futility.tolist()
    for now, line, following, floor in zip(times, z.tolist(), times[1:], floors, strict=False):
        densities.append(densities[-1].after(now, line, sides, following, floor))
    return densities


def _normal_mixture(scores: Floats, centres: Floats, sd: float, chances: Floats) -> Floats:
    distance = scores[:, None] - centres
    return np.exp(distance * distance * (-0.5 / sd**2)).dot(chances)


def _node_count(steps: int) -> int:
    return 8 + 4 * steps


@lru_cache(maxsize=256)
def _nodes(steps: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes from -1 to 1, with the normal density's constant in their weights."""
    if steps <= STEPS_A_PANEL:
        nodes, weights = roots_legendre(_node_count(steps))
        return nodes, weights / ROOT_TAU
    panels = math.ceil(steps / STEPS_A_PANEL)
    nodes, weights = _nodes(STEPS_A_PANEL)
    centres = np.linspace(-1, 1, 2 * panels + 1)[1::2]
    return (centres[:, None] + nodes / panels).ravel(), np.tile(weights / panels, panels)
