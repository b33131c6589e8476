"""Limits of Bayes rules: evidence that an estimator is minimax, and Blyth's for admissibility."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.errors import RiskSetError
from riskset.estimation.conjugate import Conjugate
from riskset.estimation.curves import risk_curve
from riskset.estimation.expectation import expect
from riskset.estimation.inputs import on_arrays, read_interval
from riskset.experiments.scipy_adapter import Distribution
from riskset.numbers.printing import shortened
from riskset.vocabulary.display import Shown

_NEGLIGIBLE_EXCESS = 1e-9  # of the Bayes risk; a smaller excess needs no relative accuracy


@dataclass(frozen=True, repr=False)
class BayesLimit(Shown):
    """The minimax risk lies between the largest of ``bayes_risks`` and ``max_risk``.

    If the Bayes risks tend to ``max_risk``, the estimator is minimax.
    """

    bayes_risks: tuple[float, ...]
    max_risk: float

    @property
    def bounds(self) -> tuple[float, float]:
        return min(max(self.bayes_risks), self.max_risk), self.max_risk

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return "Bayes risks against the estimator's largest risk", {
            "Bayes risks": shortened([f"{value:.7g}" for value in self.bayes_risks]),
            "largest risk": f"{self.max_risk:.7g}",
            "minimax risk": "between {:.7g} and {:.7g}".format(*self.bounds),
            "basis": "the largest risk is from a search on a grid; not a proof",
        }


def _read_models(models: Any) -> list[Conjugate]:
    listed = list(models) if isinstance(models, Iterable) else []
    if not listed or not all(isinstance(model, Conjugate) for model in listed):
        raise RiskSetError("models must list one-parameter conjugate models, such as NormalNormal")
    if len({(type(model), model.n, getattr(model, "sigma", 0)) for model in listed}) > 1:
        raise RiskSetError("the models must differ only in their priors")
    return listed


def bayes_limit(models: Iterable[Conjugate], estimator: Any) -> BayesLimit:
    """The Bayes risks of a sequence of priors against an estimator's largest risk over all θ.

    The loss is squared, and ``estimator`` is a function of the models' sufficient statistic.
    """
    listed = _read_models(models)
    risks = tuple(model.bayes_risk() for model in listed)
    curve = risk_curve(listed[0].model, estimator, Distribution(listed[0].prior).support())
    return BayesLimit(risks, curve.max_risk)


def blyth_ratios(models: Iterable[Conjugate], estimator: Any, interval: Any) -> tuple[float, ...]:
    """For each prior, the estimator's excess Bayes risk over the prior mass of the interval.

    If they tend to 0 for every interval, and risks are continuous, the estimator is admissible.
    """
    estimates, (low, high) = on_arrays(estimator, "the estimator"), read_interval(interval)

    def ratio(model: Conjugate) -> float:
        prior, bayes = Distribution(model.prior), model.estimator()
        below, above = prior.cdf([low, high]), prior.survival([low, high])
        mass = max(below[1] - below[0], above[0] - above[1])
        if mass == 0:
            raise RiskSetError(f"a prior gives no probability to the interval ({low:g}, {high:g})")
        # The excess is a mean square, which spares subtracting two nearly equal risks. The least
        # risk is added and taken off again to set the scale below which rounding does not matter.
        floor = _NEGLIGIBLE_EXCESS * model.bayes_risk()
        excess = expect(
            Distribution(model.marginal),
            lambda t: floor + np.square(estimates(t) - bayes(t)),
            "the Bayes risk",
        )
        return float(max(excess - floor, 0) / mass)

    return tuple(map(ratio, _read_models(models)))
