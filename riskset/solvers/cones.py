"""The priors for which a rule is Bayes, by the double description method.

A cone of weights is kept as its extreme rays, in whole numbers, and cut by one half-space at a
time. Each half-space says that one deviation from the rule does not lower the weighted risk.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd
from operator import mul

import numpy as np

from riskset.errors import LimitError
from riskset.numbers.arrays import Array, like, to_exact, whole
from riskset.solvers.deviations import Switch, best_switches, exact_effect, leniently
from riskset.solvers.game import Game
from riskset.solvers.strategy import Strategy

MAX_RAYS = 500  # a cut compares every pair of rays


@dataclass(frozen=True)
class Cone:
    """Each ray comes with a bit mask of the bounding planes that it lies on."""

    rays: list[tuple[int, ...]]
    touching: list[int]
    planes: int

    @classmethod
    def orthant(cls, m: int) -> "Cone":
        rays = [tuple(int(i == j) for j in range(m)) for i in range(m)]
        return cls(rays, [2**m - 1 - 2**i for i in range(m)], m)

    def cut(self, normal: Sequence[int], solid: bool = False) -> "Cone | None":
        """The part where ``normal · w ≥ 0``; None if empty, or flat when it must be solid."""
        heights = [sum(map(mul, normal, ray)) for ray in self.rays]
        if min(heights) >= 0:
            return self
        if max(heights) < (1 if solid else 0):
            return None
        plane = 1 << self.planes
        kept = [i for i, height in enumerate(heights) if height >= 0]
        rays = [self.rays[i] for i in kept]
        touching = [self.touching[i] | (0 if heights[i] else plane) for i in kept]
        below = [j for j, height in enumerate(heights) if height < 0]
        for i in (i for i in kept if heights[i]):
            for j in below:
                shared = self.touching[i] & self.touching[j]
                if shared.bit_count() >= len(normal) - 2 and self._is_edge(shared):
                    pairs = zip(self.rays[j], self.rays[i], strict=True)
                    ray = [heights[i] * low - heights[j] * high for low, high in pairs]
                    divisor = gcd(*ray)
                    rays.append(tuple(entry // divisor for entry in ray))
                    touching.append(shared | plane)
            if len(rays) > MAX_RAYS:
                raise LimitError(f"a region of priors has more than {MAX_RAYS} corners, the limit")
        return Cone(rays, touching, self.planes + 1)

    def _is_edge(self, planes: int) -> bool:
        return sum(touched & planes == planes for touched in self.touching) == 2

    def has_positive_point(self, spread: int | None = None) -> bool:
        """Whether each state has weight on some ray: any at all, or 1/spread of the largest."""
        rays = self.rays
        if spread is not None:
            rays = [tuple(entry * spread // max(ray) for entry in ray) for ray in rays]
        return all(map(any, zip(*rays, strict=True)))


def prior_corners(game: Game, strategy: Strategy) -> list[Array]:
    """The corners of the set of priors for which the rule is Bayes."""
    if game.m > MAX_RAYS:
        raise LimitError(f"a region of priors is found for at most {MAX_RAYS} states, the limit")
    corners = _corners(game, strategy, lenient=False)
    # Rounding can close a set that has no interior; the tolerance of floats reopens it.
    return corners if corners or game.exact else _corners(game, strategy, lenient=True)


def _corners(game: Game, strategy: Strategy, lenient: bool) -> list[Array]:
    cone: Cone | None = Cone.orthant(game.m)
    used: set[Switch] = set()
    confirmed: dict[tuple[int, ...], Array] = {}
    while cone is not None:
        ray = next((ray for ray in cone.rays if ray not in confirmed), None)
        if ray is None:
            return [confirmed[ray] for ray in cone.rays]
        prior = like(game.loss, to_exact(np.array(ray, object)) / sum(ray))
        fresh = [s for s in best_switches(game, strategy, prior, game.m) if s not in used]
        if not fresh:
            confirmed[ray] = prior
        for switch in fresh:
            used.add(switch)
            effect = exact_effect(game, switch)
            cone = cone and cone.cut(
                whole(leniently(game, effect) if lenient else effect)[0].tolist()
            )
    return []
