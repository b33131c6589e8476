"""Independent draws from a family in which one number, of known distribution, tells all."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from riskset.experiments.continuous import Continuous
from riskset.experiments.discrete import Discrete
from riskset.experiments.distribution_names import number_in_words
from riskset.experiments.distributions import Distributions
from riskset.experiments.scipy_adapter import Distribution, Frozen, quiet
from riskset.experiments.summaries import Summary
from riskset.numbers.arrays import Array

_LEVELS = np.array([0.01, 0.2, 0.5, 0.8, 0.99])  # quantiles at which two densities are compared
_SAME_DENSITY = 1e-9  # in logarithms, which large shapes round at about this size
_SAME_PARAMETER = 1e-12  # relatively; one worked out from moments is rounded
_LEAST_SHAPE = 0.05  # a smaller one has likely draws that underflow
_MOST_SHAPE = 1e6  # of all the draws together; past it their log density is lost in rounding


class _Summary(Distributions):
    """A function of n draws from ``single``, whose distribution in each state is given."""

    summary: Summary

    def __init__(
        self,
        frozen: Sequence[Frozen],
        single: Distributions,
        n: int,
        name: str,
        summary: Summary,
    ) -> None:
        self.single, self.draws, self.name, self.summary = single, n, name, summary
        super().__init__(list(map(Distribution, frozen)))

    def describe(self, states: Sequence[Any]) -> str:
        where = self.single.describe(states)
        return f"The {self.name} of {self.draws:,} independent draws, where {where}"

    def value_of(self, x: Any) -> Array:
        """From the statistic itself, or from samples of n draws."""
        return super().value_of(x) if np.ndim(x) == 0 else self.summary.of(x, self.single, self)


class DiscreteSummary(_Summary, Discrete):
    pass


class ContinuousSummary(_Summary, Continuous):
    @property
    def subject(self) -> str:
        return f"the {self.name}"


def sum_of(single: Discrete, n: int) -> DiscreteSummary | None:
    """None unless the states differ only in the one parameter for which the sum is sufficient."""
    sums = {
        "poisson": lambda mu, loc=0: ((loc,), stats.poisson(n * mu, n * loc)),
        "bernoulli": lambda p, loc=0: ((loc,), stats.binom(n, p, n * loc)),
        "geom": lambda p, loc=0: ((loc,), stats.nbinom(n, p, n * (loc + 1))),
        "binom": lambda n, p, loc=0, draws=n: ((n, loc), stats.binom(draws * n, p, draws * loc)),
        "nbinom": lambda n, p, loc=0, draws=n: ((n, loc), stats.nbinom(draws * n, p, draws * loc)),
    }
    families = {model.family for model in single.models}
    if len(families) > 1 or not families <= set(sums):
        return None
    make: Any = sums[families.pop()]
    fixed, frozen = zip(*(make(**model.parameters) for model in single.models), strict=True)
    return (
        DiscreteSummary(frozen, single, n, "sum", Summary("sum")) if len(set(fixed)) == 1 else None
    )


@quiet()
def summary_of(single: Continuous, n: int) -> ContinuousSummary | None:
    """None unless the states are normals, gammas or uniforms that differ in one parameter.

    They are known by their densities, so a chi-squared or a rescaled variable counts too.
    """
    if all(model.family == "uniform" for model in single.models):
        return _extreme_of(single, n)
    rows = []
    for model in single.models:
        if (row := _normal_or_gamma(model)) is None:
            return None
        rows.append(row)
    shapes, locs, scales = np.array(rows).T
    summary = partial(ContinuousSummary, single=single, n=n)
    same_loc, same_scale = np.ptp(locs) <= _SAME_PARAMETER * scales.min(), _is_constant(scales)
    if np.isinf(shapes).all() and same_scale:
        means = [stats.norm(loc, scales[0] / np.sqrt(n)) for loc in locs]
        return summary(means, name="sample mean", summary=Summary("mean"))
    if np.isinf(shapes).all() and same_loc:
        squares = [stats.gamma(n / 2, scale=2 * scale**2 / n) for scale in scales]
        name = "mean square" + f" about {number_in_words(locs[0])}" * bool(locs[0])
        return summary(squares, name=name, summary=Summary("mean square", float(locs[0])))
    if _is_constant(shapes) and same_loc:
        means = [stats.gamma(n * shapes[0], locs[0], scale / n) for scale in scales]
        return summary(means, name="sample mean", summary=Summary("mean"))
    if _is_constant(np.r_[1, shapes]) and same_scale:
        least = [stats.expon(loc, scales[0] / n) for loc in locs]
        return summary(least, name="sample minimum", summary=Summary("minimum"))
    is_unshifted = np.isfinite(shapes).all() and not locs.any()
    if (
        is_unshifted
        and same_scale
        and _LEAST_SHAPE <= shapes.min() <= n * shapes.max() < _MOST_SHAPE
    ):
        from riskset.experiments.geometric_mean import geometric_mean

        products = [geometric_mean(shape, n, scale=scales[0]) for shape in shapes]
        return summary(products, name="geometric mean", summary=Summary("geometric mean"))
    return None


def _extreme_of(single: Continuous, n: int) -> ContinuousSummary | None:
    """For uniforms that share an end, the draw that is farthest from it."""
    ends = np.array([model.support() for model in single.models])
    gaps = np.ptp(ends, axis=0) / np.diff(ends).min()
    if gaps[0] <= _SAME_PARAMETER:
        most = [stats.beta(n, 1, low, high - low) for low, high in ends]
        return ContinuousSummary(most, single, n, "sample maximum", Summary("maximum"))
    if gaps[1] <= _SAME_PARAMETER:
        least = [stats.beta(1, n, low, high - low) for low, high in ends]
        return ContinuousSummary(least, single, n, "sample minimum", Summary("minimum"))
    return None


def _is_constant(values: Array) -> bool:
    return bool(np.ptp(values) <= _SAME_PARAMETER * values.min())


def _normal_or_gamma(model: Distribution) -> tuple[float, float, float] | None:
    """The shape, location and scale. A normal is the limit of infinite shape."""
    low, high = model.support().tolist()
    if high < np.inf or not model.has_quantile_formula:
        return None
    mean, variance = float(model.mean()), float(model.variance())
    if not (0 < variance < np.inf and low < mean):
        return None
    found = np.inf, mean, math.sqrt(variance)
    if low > -np.inf:
        found = (mean - low) ** 2 / variance, low, variance / (mean - low)
    fitted = stats.gamma(*found) if low > -np.inf else stats.norm(*found[1:])
    x = model.quantile(_LEVELS)
    gaps = np.abs(model.log_density(x) - Distribution(fitted).log_density(x))
    return found if (gaps < _SAME_DENSITY).all() else None
