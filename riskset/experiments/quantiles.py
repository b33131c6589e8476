"""Quantiles to cut the number line at. They need not be exact, but must not be wild or slow."""

import numpy as np

from riskset.experiments.cell_masses import log_gauss
from riskset.experiments.discretisation import HUGE
from riskset.experiments.scipy_adapter import Distribution, quiet
from riskset.numbers.arrays import Array

_ROUGHLY = 0.5  # the relative error allowed in a quantile's tail probability
_DISTANCES = np.geomspace(1e-2, 1e40, 500)  # from the median, in interquartile ranges
_SHARES = np.geomspace(1e-40, 1, 500)  # of the way from a finite end to the median
_NEGLIGIBLE_MASS = 1e-20  # a density that rises again after such a cell is SciPy's error


@quiet()
def rough_quantiles(model: Distribution, body: Array, tail: Array) -> Array:
    """In order, at the probabilities ``body`` and at ``tail`` from each end; NaN if unknown."""
    if not model.has_quantile_formula:
        below, above = np.r_[tail, body[body <= 0.5]], np.r_[tail, 1 - body[body > 0.5]]
        return np.sort(np.r_[_from_density(model, 0, below), _from_density(model, 1, above)])
    lower, upper = model.quantile(tail), model.upper_quantile(tail)
    if model.has_cdf_formula:
        lower[~model.is_quantile(lower, tail, _ROUGHLY, upper=False)] = np.nan
        upper[~model.is_quantile(upper, tail, _ROUGHLY, upper=True)] = np.nan
    quantiles = np.r_[lower, model.quantile(body), upper]
    return np.sort(np.where(np.abs(quantiles) < HUGE, quantiles, np.nan))


def _from_density(model: Distribution, side: int, tails: Array) -> Array:
    """One half, by summing the density on a grid. SciPy would find a root for each quantile."""
    lower, median, upper = model.quartiles
    end = model.support()[side]
    x = median + (1 if side else -1) * (upper - lower) * np.r_[0, _DISTANCES]
    if np.isfinite(end):
        x = np.r_[x[np.abs(x - median) < abs(end - median)], end + (median - end) * _SHARES]
    x = np.unique(x)[:: 1 if side else -1]
    starts, ends = np.minimum(x[:-1], x[1:]), np.maximum(x[:-1], x[1:])
    masses = np.exp(log_gauss(model.log_density, starts, ends))
    count = np.argmax(np.r_[(masses < _NEGLIGIBLE_MASS) & (masses.cumsum() > 0.49), True])
    beyond = masses[:count][::-1].cumsum()
    return np.asarray(np.interp(np.log(tails), np.log(beyond), x[:count][::-1]))
