"""The distribution of the geometric mean of n gamma draws, which is sufficient for their shape.

The sum t of their logarithms has the moment generating function (Γ(a + z)/Γ(a))ⁿ. Its density is
the saddlepoint approximation, at the s with nψ(s) = t, times a factor that depends on s alone. That
factor is integrated along a parabola through the saddle, and interpolated.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.special import digamma, gammaln, loggamma, polygamma

from riskset.numbers.arrays import Array

_LOG_SADDLES = np.linspace(-12, 12, 600)  # the factor is constant beyond these
_STEP = 0.15  # of the trapezoid rule, in standard deviations; the nearest pole is ten away
_PATH = np.arange(_STEP / 2, 15, _STEP)  # the integrand has died away by the end
_NEWTON_STEPS = 6  # reach the last digit from the start below
_LARGEST_MEAN_LOG = 600  # keeps s·log(s) a float


@lru_cache(maxsize=16)
def _log_factor(n: int) -> Callable[[Array], Array]:
    s = np.exp(_LOG_SADDLES)[:, None]
    rise = _PATH / np.sqrt(n * polygamma(1, s))
    z = 1j * rise - rise**2 / (4 * s)
    heights = np.exp(n * (loggamma(s + z) - gammaln(s) - z * digamma(s)))
    integrals = (heights * (1 + 1j * rise / (2 * s))).real.sum(axis=1) * _STEP
    return CubicSpline(_LOG_SADDLES, np.log(integrals / np.pi))


def _inverse_digamma(y: Array) -> Array:
    s = np.where(y > -2, np.exp(y) + 0.5, -1 / (y - digamma(1)))
    for _ in range(_NEWTON_STEPS):
        s = s - (digamma(s) - y) / polygamma(1, s)
    return s


class _GeometricMean(stats.rv_continuous):
    def _logpdf(self, x: Array, a: Array, n: Array) -> Any:  # type: ignore[override]
        y, draws = np.minimum(np.log(x), _LARGEST_MEAN_LOG), int(np.max(n))
        s = _inverse_digamma(y)
        factor = _log_factor(draws)(np.log(s).clip(*_LOG_SADDLES[[0, -1]]))
        shared = n * (gammaln(s) - s * y) + factor + np.log(n / polygamma(1, s)) / 2 - y
        return shared + n * (a * y - gammaln(a))

    def _ppf(self, q: Array, a: Array, n: Array) -> Any:  # type: ignore[override]
        return _like(a, n).ppf(q)

    def _isf(self, q: Array, a: Array, n: Array) -> Any:  # type: ignore[override]
        return _like(a, n).isf(q)


def _like(a: Array, n: Array) -> Any:
    """A gamma whose logarithm has about the same mean and variance; it only places the cells."""
    variance = polygamma(1, a) / n
    shape = (1 + np.sqrt(1 + 4 * variance)) / (2 * variance)
    return stats.gamma(shape, scale=np.exp(digamma(a) - digamma(shape)))


geometric_mean = _GeometricMean(a=0, name="geometric mean", shapes="a, n")
