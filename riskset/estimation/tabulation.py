"""The sample space as a finite table: points x, and each θ's probability at each of them.

Counts are listed. Continuous data get Gauss-Legendre panels, split until every density integrates
to what its distribution function says, which brings jumps, kinks and poles onto panel edges.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from riskset.errors import LimitError, SolverError
from riskset.estimation.expectation import likely_values, require_total
from riskset.estimation.family import Family, Rows
from riskset.numbers.arrays import Array

MAX_CELLS = 40_000_000
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(6)
_TAILS = ndtr(-np.arange(0, 8.1, 0.5))
_MASS_TOLERANCE = 1e-11


def _require_size(rows: int, points: float) -> None:
    if rows * points > MAX_CELLS:
        raise LimitError(
            f"the model needs a table of more than {MAX_CELLS:,} probabilities; narrow the interval"
        )


@dataclass(frozen=True)
class Mesh:
    """The values of discrete data, or the edges of the panels for continuous data."""

    points: Array

    @classmethod
    def covering(cls, family: Family, thetas: Array) -> "Mesh":
        rows = family.rows(thetas)
        if rows.discrete:
            ends = np.array([likely_values(family.at(theta), 40)[[0, -1]] for theta in thetas])
            _require_size(4 * len(thetas), np.ptp(ends))
            return cls(np.arange(ends.min(), ends.max() + 1))
        quantiles = np.c_[rows("ppf", _TAILS[::-1]), rows("isf", _TAILS[1:])]
        starts, ends = quantiles[:, :-1].ravel(), quantiles[:, 1:].ravel()
        steps = np.flatnonzero(np.isfinite(starts) & np.isfinite(ends) & (starts < ends))
        # The fewest edges that cut every step between a row's quantiles.
        edges = [starts[steps].min()]
        for step in steps[ends[steps].argsort()]:
            if starts[step] >= edges[-1]:
                edges.append(ends[step])
        return cls(np.unique([*edges, ends[steps].max()]))

    def halved(self) -> "Mesh":
        return Mesh(np.unique(np.r_[self.points, self.points[:-1] + np.diff(self.points) / 2]))

    def table(self, rows: Rows) -> tuple["Mesh", Array, Array]:
        """The mesh refined for these rows, its points x, and the probabilities, rows × x."""
        if rows.discrete:
            _require_size(rows.count, len(self.points))
            masses = rows("pmf", self.points)
            require_total(masses.sum(axis=1))
            return self, self.points, masses / masses.sum(axis=1, keepdims=True)
        landmarks = rows("ppf", np.array([0, 0.5, 1]))
        inside = (self.points[0] < landmarks) & (landmarks < self.points[-1])
        edges = np.union1d(self.points, landmarks[:, ::2][inside[:, ::2]])
        pending, done = np.ones(len(edges) - 1, bool), []
        while pending.any():
            _require_size(rows.count, len(edges) * len(_NODES))
            starts, ends = edges[:-1][pending], edges[1:][pending]
            x, masses, errors = _panels(rows, starts, ends)
            middles = starts / 2 + ends / 2
            wrong = (errors > _MASS_TOLERANCE) & (ends - starts > 1e-13 * np.abs(middles) + 1e-290)
            split = wrong.any(axis=0)
            done.append((x[~split].ravel(), masses[:, ~split].reshape(rows.count, -1)))
            # Many densities with a kink have it at the median.
            medians = landmarks[:, 1:2]
            kinks = (wrong & (starts < medians) & (medians < ends)).any(axis=1)
            cuts = np.r_[middles[split], medians[kinks, 0]]
            edges = np.union1d(edges, cuts)
            pending = np.isin(edges[:-1], np.r_[starts[split], cuts])
        points, tables = zip(*done, strict=True)
        masses = np.concatenate(tables, axis=1)
        if not np.abs(masses.sum(axis=1) - 1).max() < 1e-9:
            raise SolverError("the model's densities cannot be integrated accurately in float64")
        return Mesh(edges), np.concatenate(points), masses


def _panels(rows: Rows, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Nodes, their probabilities scaled to each panel's true mass, and the error before scaling."""
    halves = (ends - starts)[:, None] / 2
    x = starts[:, None] + halves * (_NODES + 1)
    densities = np.fmin(np.fmax(rows("pdf", x.ravel()), 0), 1e300).reshape(rows.count, *x.shape)
    masses = densities * (halves * _WEIGHTS)
    edges, places = np.unique(np.r_[starts, ends], return_inverse=True)
    below = rows("cdf", edges)
    true = below[:, places[len(starts) :]] - below[:, places[: len(starts)]]
    found = masses.sum(axis=2)
    errors = np.abs(found - true)
    # Rounding in the distribution function must not disturb the thin tails.
    off = (errors > 1e-13) & (found > 0)
    masses[off] *= (true[off].clip(0) / found[off])[:, None]
    return x, masses, errors
