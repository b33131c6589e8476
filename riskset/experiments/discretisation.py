"""Distributions made finite, for decision problems and for estimation alike.

A discrete distribution is listed over its likely values. A continuous one is cut at quantiles into
cells, and its density is integrated over each by Gauss-Legendre quadrature, with the distribution
function as a check. A decision needs each cell's total; an estimate needs each node's share.
"""

from functools import cache

import numpy as np
from scipy.special import logsumexp

from riskset.experiments.scipy_adapter import Distribution, DistributionFunctions, Rows, quiet
from riskset.numbers.arrays import Array

MAX_VALUES = 1_000_000  # of a discrete distribution, listed one by one
HUGE = 1e300  # larger numbers overflow when they are added
_DISTANCES = np.unique(np.geomspace(1, MAX_VALUES, 200).round())  # from the median, 7% apart
_NODES_PER_CELL = 4  # a decision's cells are narrow
NODES_PER_PANEL = 6  # an estimate's cells, called panels, are half a standard deviation or more
_CDF_ROUNDING = 1e-15  # the absolute error of a difference of two probabilities
_AGREEMENT = 1e-10  # quadrature this near to that difference, relatively, has converged
_VISIBLE_ERROR = 1e-13  # a smaller error in a panel's mass may be the distribution function's own

_legendre = cache(np.polynomial.legendre.leggauss)


def likely_range(distribution: Distribution, depth: float, small: int) -> tuple[float, float]:
    """A discrete distribution's first and last value worth listing.

    That is all of a ``small`` support. Otherwise the range ends where the log probability falls
    below ``-depth``, or `MAX_VALUES` from the median.
    """
    low, high = distribution.support().tolist()
    if high - low <= small:
        return low, high
    median = float(distribution.quantile(0.5))
    likely = distribution.log_density(median + np.outer([-1, 1], _DISTANCES[:-1])) > -depth
    left, right = (_DISTANCES[np.flatnonzero(side).max(initial=-1) + 1] for side in likely)
    return max(low, median - left), min(high, median + right)


def quantile_grid(distribution: DistributionFunctions, below: Array, above: Array) -> Array:
    """The quantiles with these probabilities below them and above them, in order in each row."""
    parts = distribution.quantile(below), distribution.upper_quantile(above)
    return np.sort(np.concatenate(parts, axis=-1))


def shared_edges(quantiles: Array) -> Array:
    """The fewest edges that cut every step between each row's quantiles (greedy interval stabbing).

    Distributions that overlap share their edges, so cells do not multiply with the rows.
    """
    starts, ends = quantiles[:, :-1].ravel(), quantiles[:, 1:].ravel()
    steps = np.flatnonzero(np.isfinite(starts) & np.isfinite(ends))
    steps = steps[ends[steps].argsort()]
    edges = [starts[steps].min()]
    for start, end in zip(starts[steps].tolist(), ends[steps].tolist(), strict=True):
        if start >= edges[-1]:
            edges.append(end)
    return np.unique([*edges, ends[steps].max()])


def subdivided(edges: Array, parts: int) -> Array:
    """The edges, with each cell between them cut into equal parts."""
    inner = edges[:-1, None] + np.diff(edges)[:, None] * (np.arange(parts) / parts)
    return np.unique(np.r_[inner.ravel(), edges[-1:]])


def _gauss_rule(starts: Array, ends: Array, size: int) -> tuple[Array, Array]:
    """Nodes, cells × size, and the share of its cell's width that each column stands for."""
    nodes, weights = _legendre(size)
    return starts[:, None] + (ends - starts)[:, None] / 2 * (nodes + 1), weights / 2


@quiet()
def log_cell_masses(distribution: Distribution, edges: Array) -> Array:
    """The log probability below the first edge, between neighbours, and from the last edge up."""
    below, above = np.r_[0, distribution.cdf(edges), 1], np.r_[1, distribution.survival(edges), 0]
    direct = np.nan_to_num(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above))).clip(0)
    # Differences lose the likelihood ratio in narrow cells and thin tails; quadrature keeps it.
    ends = np.r_[np.nextafter(edges[0], -np.inf), edges, np.nextafter(edges[-1], np.inf)]
    x, shares = _gauss_rule(ends[:-1], ends[1:], _NODES_PER_CELL)
    logs = logsumexp(distribution.log_density(x.T.copy()), axis=0, b=shares[:, None])
    logs += np.log(np.diff(ends))
    low, high = distribution.support()
    logs[(ends[1:] <= low) | (ends[:-1] >= high)] = -np.inf
    agree = np.abs(np.exp(logs) - direct) < _CDF_ROUNDING + _AGREEMENT * direct
    return np.asarray(np.where(agree, logs, np.log(direct)))


def node_masses(rows: Rows, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Nodes, their probabilities scaled to each panel's true mass, and the error before scaling.

    The shapes are panels × nodes, rows × panels × nodes, and rows × panels.
    """
    x, shares = _gauss_rule(starts, ends, NODES_PER_PANEL)
    densities = np.fmin(np.fmax(rows.density(x.ravel()), 0), HUGE).reshape(rows.count, *x.shape)
    masses = densities * ((ends - starts)[:, None] * shares)
    edges, places = np.unique(np.r_[starts, ends], return_inverse=True)
    below = rows.cdf(edges)
    true = below[:, places[len(starts) :]] - below[:, places[: len(starts)]]
    found = masses.sum(axis=2)
    errors = np.abs(found - true)
    off = (errors > _VISIBLE_ERROR) & (found > 0)
    masses[off] *= (true[off].clip(0) / found[off])[:, None]
    return x, masses, errors
