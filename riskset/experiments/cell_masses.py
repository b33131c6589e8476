"""The probabilities of cells under a continuous distribution, as logarithms.

Differences of the distribution function lose the likelihood ratio in narrow cells and thin tails,
and SciPy's are often numerical. So the density is integrated, and a cell is split until a Gauss
and a Lobatto rule agree on it. The distribution function serves where it is a formula and the
density is too rough: at a pole, or a spike that the nodes miss.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from riskset.experiments.discretisation import gauss_rule
from riskset.experiments.scipy_adapter import LOG_POLE, Distribution, quiet
from riskset.numbers.arrays import Array

_NODES = 4  # a decision's cells are narrow
_LOBATTO_NODES = (1 + np.array([-1, -np.sqrt(3 / 7), 0, np.sqrt(3 / 7), 1])) / 2
_LOBATTO_SHARES = np.array([9, 49, 64, 49, 9]) / 180
_ROUNDING = 1e-15  # the absolute error of a difference of two probabilities
_AGREEMENT = 1e-10  # two results this near, relatively, have converged
_CDF_NOISE = 1e-9  # a larger disagreement is not the distribution function's inaccuracy
_END_NOISE = 1e-12  # the same for an end cell, of which the density sees only the edge
_PARTS = 4  # into which a cell is split
_MOST_LEVELS = 20  # of splitting, which narrows a jump down to _AGREEMENT
_LEVELS_WITH_CDF = 3  # a jump is then left to the distribution function
_SPARE_PIECES = 2_000  # beyond one for each cell; a noisy density would take any number
_LEAST_DEPTH = 30  # a tail whose log probability is above minus this needs no special care
_MOST_DEPTH = 480  # and one below minus this is past 1e-200, where a risk stands for 0

LogDensity = Callable[[Array], Array]


def _log_sum(log_density: LogDensity, x: Array, shares: Array, widths: Array) -> Array:
    logs = log_density(x.T.copy())
    top = np.maximum(logs.max(axis=0), np.finfo(float).min)
    return np.asarray(top + np.log(shares @ np.exp(logs - top)) + np.log(widths))


@quiet()
def log_gauss(log_density: LogDensity, starts: Array, ends: Array) -> Array:
    """The integral over each cell by one rule, unchecked."""
    return _log_sum(log_density, *gauss_rule(starts, ends, _NODES), ends - starts)


def _log_integrals(
    log_density: LogDensity, starts: Array, ends: Array, logs: Array, floors: Array, levels: int
) -> Array:
    """Improve Gauss's ``logs``, until the error is relatively small or its log below ``floors``."""
    totals, owners = np.full(len(starts), -np.inf), np.arange(len(starts))
    for level in range(levels + 1):
        widths = ends - starts
        nodes = starts[:, None] + widths[:, None] * _LOBATTO_NODES
        checks = _log_sum(log_density, nodes, _LOBATTO_SHARES, widths)
        best = totals.copy()
        np.logaddexp.at(best, owners, logs)
        gaps = np.abs(logs - checks) - _ROUNDING * np.abs(checks)
        errors = np.maximum(logs, checks) + np.log(np.fmin(gaps.clip(0), 1))
        rough = errors > np.maximum(best + np.log(_AGREEMENT), floors)[owners]
        if level == levels or not 0 < rough.sum() <= len(totals) + _SPARE_PIECES:
            break
        np.logaddexp.at(totals, owners[~rough], logs[~rough])
        cuts = np.linspace(starts[rough], ends[rough], _PARTS + 1, axis=1)
        starts, ends, owners = (
            cuts[:, :-1].ravel(),
            cuts[:, 1:].ravel(),
            owners[rough].repeat(_PARTS),
        )
        logs = log_gauss(log_density, starts, ends)
    return best


@quiet()
def log_cell_masses(
    distribution: Distribution,
    log_density: LogDensity,
    starts: Array,
    ends: Array,
    contested: Array,
) -> tuple[Array, Array]:
    """The log probabilities, and a mask of the cells in which the density is far from smooth.

    A ``contested`` cell is measured to many digits however unlikely it is. One with an infinite
    end lies beyond all that is likely, and only has to keep the likelihood ratio at its edge.
    """
    low, high = distribution.support()
    lows = np.where(np.isinf(starts), np.nextafter(ends, -np.inf), starts).clip(low, high)
    highs = np.where(np.isinf(ends), np.nextafter(starts, np.inf), ends).clip(low, high)
    if not distribution.has_cdf_formula:
        log_density = partial(_without_poles, log_density)
    first = log_gauss(log_density, lows, highs)
    logs, doubtful = first.copy(), lows < highs
    is_reported = (first > -_MOST_DEPTH) & distribution.has_density_formula
    deep = (contested | is_reported) & doubtful & (first < -_LEAST_DEPTH) & (first > -np.inf)
    if distribution.has_cdf_formula:
        direct = _differences(distribution, starts, ends)
        doubtful &= ~(np.abs(np.exp(first) - direct) < _ROUNDING + _AGREEMENT * direct)
    levels = _LEVELS_WITH_CDF if distribution.has_cdf_formula else _MOST_LEVELS
    for cells, floor, most in (
        (doubtful & ~deep, np.log(_ROUNDING), levels),
        (deep, -np.inf, _MOST_LEVELS),
    ):
        if cells.any():
            floors = np.full(cells.sum(), floor)
            pieces = lows[cells], highs[cells], first[cells]
            logs[cells] = _log_integrals(log_density, *pieces, floors, most)
    if distribution.has_cdf_formula:
        noise = np.where(np.isinf(ends - starts), _END_NOISE, _CDF_NOISE)
        logs = np.where(np.abs(np.exp(logs) - direct) > noise, np.log(direct), logs)
    return logs, np.abs(np.exp(logs) - np.exp(first)) > _CDF_NOISE


def _without_poles(log_density: LogDensity, x: Array) -> Array:
    """A node that is rounded onto a pole stands for next to no probability."""
    logs = log_density(x)
    return np.where(logs < LOG_POLE, logs, -np.inf)


def _differences(distribution: Distribution, starts: Array, ends: Array) -> Array:
    """Each from the nearer tail; NaN where SciPy gives no probability."""
    edges, places = np.unique(np.r_[starts, ends], return_inverse=True)
    below, above = distribution.cdf(edges), distribution.survival(edges)
    first, last = np.split(places, 2)
    masses = np.where(below[last] < 0.5, below[last] - below[first], above[first] - above[last])
    return np.where(masses <= 1 + _CDF_NOISE, masses.clip(0), np.nan)
