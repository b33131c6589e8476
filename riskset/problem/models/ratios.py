"""Independent draws from two continuous distributions, by the sample's log likelihood ratio.

One draw's ratio is spread onto a fine lattice in a way that keeps both states' probabilities, and
the sum's distribution follows by convolution. Past ±40 a ratio decides the matter for good.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.ndimage import minimum_filter1d
from scipy.signal import fftconvolve

from riskset.errors import LimitError, RiskSetError, quote
from riskset.numbers.arrays import Array
from riskset.problem.models.distributions import Continuous
from riskset.problem.spaces import Source

MAX_DRAWS = 10_000
_REACH = 40.0
_POINTS = 2**18


@dataclass(frozen=True)
class _Lattice:
    """Each state's probabilities at the ratios ``step × (start, start + 1, …)``. What they lack
    of 1 is the chance that the sample leaves no doubt of the state."""

    step: float
    start: int
    table: Array

    @property
    def ratios(self) -> Array:
        return self.step * np.arange(self.start, self.start + self.table.shape[1])

    def plus(self, other: "_Lattice") -> "_Lattice":
        total = _Lattice(
            self.step, self.start + other.start, fftconvolve(self.table, other.table, axes=1)
        )
        ratios = total.ratios
        # Transforms leave noise near 1e-17, so trust the larger probability and derive the other.
        larger = np.where(ratios < 0, total.table[0], total.table[1])
        solid = np.flatnonzero((larger > 1e-15 * larger.max()) & (np.abs(ratios) <= _REACH))
        if not len(solid) or larger.max() < 1e-100:
            return _Lattice(self.step, 0, np.full((2, 1), 1e-100))
        keep = slice(solid[0], solid[-1] + 1)
        larger, ratios = larger[keep].clip(1e-100), ratios[keep]
        table = larger * np.exp(np.minimum([-ratios, ratios], 0))
        return _Lattice(self.step, total.start + int(solid[0]), table)


def _one_draw(table: Array, n: int) -> _Lattice:
    with np.errstate(all="ignore"):
        ratios = np.log(table[1]) - np.log(table[0])
    doubtful = (np.abs(ratios) <= _REACH) & (table.max(axis=0) > 1e-30)
    if not doubtful.any():
        return _Lattice(1.0, 0, np.full((2, 1), 1e-100))
    ratios, first = ratios[doubtful], table[0, doubtful]
    step = max(min(2 * _REACH, n * np.ptp(ratios)) / _POINTS, 1e-9)
    below = np.floor(ratios / step).astype(int)
    upper = first * (np.expm1(ratios - below * step) / np.expm1(step)).clip(0, 1)
    places, size = below - below.min(), np.ptp(below) + 2
    first = np.bincount(places, first - upper, size) + np.bincount(places + 1, upper, size)
    first = first.clip(1e-100)
    second = first * np.exp(step * (below.min() + np.arange(size)))
    return _Lattice(step, int(below.min()), np.array([first, second]))


class SampleRatio(Source):
    name = "log likelihood ratio"

    def __init__(self, single: Continuous, n: int) -> None:
        if len(single.models) != 2:
            raise LimitError(
                f"iid of continuous distributions needs two states, not {len(single.models)}; "
                "give the distribution of a sufficient statistic instead"
            )
        if n > MAX_DRAWS:
            raise LimitError(
                f"iid of distributions has a limit of {MAX_DRAWS:,} draws, not {quote(n)}"
            )
        self.single, self.n = single, n
        total = power = _one_draw(self._fine_table(), n)
        for bit in bin(n)[3:]:
            total = total.plus(total)
            total = total.plus(power) if bit == "1" else total
        sure = np.maximum(1 - total.table.sum(axis=1), 1e-100)
        masses = np.column_stack([[sure[0], 0], total.table, [0, sure[1]]])
        self.masses = masses / masses.sum(axis=1, keepdims=True)
        ratios = total.ratios
        # A ratio that has probability of its own was spread over a few points. They stay one cell,
        # so that a rule randomises there, as it must, and does not cut between them.
        larger = total.table.max(axis=0)
        background = minimum_filter1d(
            larger, 2 * min(n + 1, 4 * math.isqrt(n) + 4) + 1, mode="constant"
        )
        raised = larger > 1.5 * background + 1e-6
        cuts = (ratios[1:] - total.step / 2)[~(raised[1:] & raised[:-1])]
        self.edges = np.r_[-_REACH - 1, cuts, _REACH + 1]
        self.values = np.r_[-np.inf, ratios, np.inf]
        self.resolution = 3 * total.step
        self.sliver_mass = 5e-5

    def _fine_table(self) -> Array:
        """A cell loses a little information in every draw, so many draws need small cells."""
        edges = self.single.edges
        parts = np.arange(16)[:, None] / 16
        return self.single.measure(
            np.unique(np.r_[(edges[:-1] + parts * np.diff(edges)).ravel(), edges[-1]])
        )

    def describe(self, states: Sequence[Any]) -> str:
        return (
            f"{self.n:,} independent draws, where {self.single.describe(states)} Rules use the "
            f"sample's log likelihood ratio, of {states[1]} to {states[0]}."
        )

    def measure(self, edges: Array) -> Array:
        cells = edges.searchsorted(self.values, side="right")
        return np.array([np.bincount(cells, row, len(edges) + 1) for row in self.masses])

    def statistic(self, x: Any) -> Array:
        sample = self.single.statistic(x)
        if sample.shape[-1:] != (self.n,):
            raise RiskSetError(f"expected a sample of {self.n} values, not {quote(x)}")
        first, second = (
            self.single.log_density(m, sample).sum(axis=-1) for m in self.single.models
        )
        if np.any(np.isinf(first) & np.isinf(second)):
            raise RiskSetError("the sample cannot occur in either state")
        return np.asarray(second - first)
