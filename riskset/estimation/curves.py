"""The risk of any estimator in a one-parameter model, and comparisons of estimators."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy.optimize import brentq

from riskset.errors import RiskSetError, quote
from riskset.estimation.expectation import expect
from riskset.estimation.family import Family
from riskset.estimation.inputs import (
    SUM_TOLERANCE,
    Function,
    Memoized,
    RealFunction,
    numbers,
    on_arrays,
    returned,
)
from riskset.estimation.losses import Loss
from riskset.estimation.search import PEAK_TOLERANCE, ThetaRange, refine_maximum
from riskset.numbers.arrays import Array, public_array
from riskset.numbers.printing import plain, shortened
from riskset.vocabulary.display import Shown

GRID_SIZE = 201  # values of θ: enough to draw a smooth curve
_TIE = 1e-9  # relative differences of risk below this are quadrature error
_FLAT = 1e-8  # a risk that varies less, relatively, is constant in the digits shown
_CROSSING_TOLERANCE = 1e-12  # as a share of the grid's step; finer than the risks can tell


def _risk_function(family: Family, estimator: RealFunction, loss: Loss) -> Function:
    return partial(_risks, family, on_arrays(estimator, "the estimator"), loss)


def _risks(family: Family, estimates: Function, loss: Loss, thetas: Array) -> Array:
    values = [loss.risk(family.at(theta), estimates, theta) for theta in thetas.flat]
    return np.reshape(values, thetas.shape)


def risk(
    model: Any,
    estimator: Any,
    theta: Any,
    loss: str = "squared",
    of: Any = None,
    weight: Any = None,
) -> Any:
    """The risk of ``estimator(x)`` at θ, a number or an array, when x follows ``model(θ)``.

    >>> from scipy.stats import binom
    >>> round(risk(lambda p: binom(10, p), lambda x: x / 10, 0.5), 12)
    0.025
    """
    risks = _risk_function(Family(model), estimator, Loss(loss, of, weight))
    return returned(risks(numbers(theta, "theta")))


def bayes_risk(
    model: Any,
    estimator: Any,
    prior: Any,
    loss: str = "squared",
    of: Any = None,
    weight: Any = None,
) -> float:
    """The mean risk under a prior: a frozen scipy.stats distribution, or (atoms, weights)."""
    risks = _risk_function(Family(model), estimator, Loss(loss, of, weight))
    if hasattr(prior, "ppf"):
        return expect(Family(lambda _: prior).at(0), risks, "the Bayes risk", costly=True)
    table = numbers(prior, "prior")
    if (
        table.ndim != 2
        or len(table) != 2
        or (table[1] < 0).any()
        or abs(table[1].sum() - 1) > SUM_TOLERANCE
    ):
        raise RiskSetError(
            "prior must be a frozen scipy.stats distribution, or (atoms, weights) with weights "
            "of 0 or more that sum to 1"
        )
    atoms, weights = table[:, table[1] > 0]
    return float(weights @ risks(atoms))


class RiskCurve(Shown):
    """An estimator's ``risks`` at ``thetas``; call it for the risk at any θ in the ``interval``."""

    def __init__(self, function: Function, domain: ThetaRange, thetas: Array) -> None:
        self._function, self._domain = Memoized(function), domain
        self.interval = domain.low, domain.high
        self.thetas, self.risks = public_array(thetas), public_array(self._function(thetas))

    def __call__(self, theta: Any) -> Any:
        thetas = numbers(theta, "theta")
        low, high = self.interval
        if ((thetas < low) | (thetas > high)).any():
            raise RiskSetError(f"theta must lie in [{low:g}, {high:g}], not {quote(theta)}")
        flat = thetas.ravel()
        return returned((self._function(flat) if flat.size else flat).reshape(thetas.shape))

    @cached_property
    def _largest(self) -> tuple[float, float]:
        return self._domain.largest(
            *refine_maximum(self._function, self.thetas, PEAK_TOLERANCE)[:2]
        )

    @property
    def max_risk(self) -> float:
        """The supremum: the grid is refined where it might lie, and open ends are approached."""
        return self._largest[0]

    @property
    def worst_theta(self) -> float:
        return self._largest[1]

    def _facts(self) -> tuple[str, dict[str, Any]]:
        flat = self.max_risk - self.risks.min() <= _FLAT * self.risks.min()
        return "Risk for θ from {:g} to {:g}".format(*self.interval), {
            "largest risk": f"{self.max_risk:.7g}",
            "at θ": "all over the grid" if flat else f"{self.worst_theta:.5g}",
            "basis": f"a search from a grid of {len(self.thetas)} values of θ; not a proof",
        }


def risk_curve(
    model: Any,
    estimator: Any,
    interval: Any,
    loss: str = "squared",
    of: Any = None,
    weight: Any = None,
) -> RiskCurve:
    """The risk of ``estimator(x)`` over an interval of θ, whose ends may be infinite."""
    family, criterion = Family(model), Loss(loss, of, weight)
    domain = ThetaRange.read(interval, family, criterion, infinite=True)
    function, thetas = (
        _risk_function(family, estimator, criterion),
        domain.with_ends(domain.even(GRID_SIZE)),
    )
    return RiskCurve(function, domain, thetas)


@dataclass(frozen=True, eq=False, repr=False)
class EstimatorComparison(Shown):
    """``dominates`` lists (better, worse) pairs of names; ``crossings`` maps every pair to the
    values of θ where their curves cross. A crossing refutes domination; a grid cannot prove it."""

    curves: Mapping[Any, RiskCurve]
    dominates: tuple[tuple[Any, Any], ...]
    crossings: Mapping[tuple[Any, Any], tuple[float, ...]]

    def __post_init__(self) -> None:
        for name in ("curves", "crossings"):
            object.__setattr__(self, name, MappingProxyType(getattr(self, name)))

    def __reduce__(self) -> tuple[Any, ...]:
        """A read-only view cannot be pickled, but its contents can."""
        return type(self), (dict(self.curves), self.dominates, dict(self.crossings))

    def _verdict(self, pair: tuple[Any, Any]) -> str:
        if self.crossings[pair]:
            return "the curves cross at θ = " + shortened(
                [f"{t:.6g}" for t in self.crossings[pair]]
            )
        for better, worse in (pair, pair[::-1]):
            if (better, worse) in self.dominates:
                return f"{plain(better)} dominates {plain(worse)} on the grid"
        return "the same risk on the grid"

    def _facts(self) -> tuple[str, dict[str, Any]]:
        first = next(iter(self.curves.values()))
        facts = {f"largest risk of {plain(n)}": f"{c.max_risk:.7g}" for n, c in self.curves.items()}
        facts |= {
            f"{plain(a)} against {plain(b)}": self._verdict((a, b)) for a, b in self.crossings
        }
        facts["basis"] = f"a grid of {len(first.thetas)} values of θ; not a proof"
        return "Estimators for θ from {:g} to {:g}".format(*first.interval), facts


def compare(
    model: Any,
    estimators: Mapping[Any, Any],
    interval: Any,
    loss: str = "squared",
    of: Any = None,
    weight: Any = None,
) -> EstimatorComparison:
    """For each pair of named estimators, which dominates or where their risk curves cross."""
    if not isinstance(estimators, Mapping) or len(estimators) < 2:
        raise RiskSetError("estimators must map two or more names to functions of the data")
    curves = {n: risk_curve(model, e, interval, loss, of, weight) for n, e in estimators.items()}
    return comparison_of(curves)


def comparison_of(curves: dict[Any, RiskCurve]) -> EstimatorComparison:
    dominates, crossings = [], {}
    for pair in combinations(curves, 2):
        lead, crossings[pair] = _lead_and_crossings(curves[pair[0]], curves[pair[1]])
        if lead and not crossings[pair]:
            dominates.append(pair if lead < 0 else pair[::-1])
    return EstimatorComparison(curves, tuple(dominates), crossings)


def _lead_and_crossings(one: RiskCurve, other: RiskCurve) -> tuple[float, tuple[float, ...]]:
    """The sign of the first clear difference in risk, and where the sign changes."""
    differences = one.risks - other.risks
    clear = np.abs(differences) > _TIE * (one.risks + other.risks)
    thetas, signs = one.thetas[clear], np.sign(differences[clear])
    brackets = [thetas[i : i + 2].tolist() for i in np.flatnonzero(np.diff(signs))]
    roots = [
        brentq(lambda t: one(t) - other(t), a, b, xtol=_CROSSING_TOLERANCE * (b - a))
        for a, b in brackets
    ]
    return float(signs[:1].sum()), tuple(map(float, roots))
