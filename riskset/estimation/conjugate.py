"""What the conjugate models share: estimates, risk, bias and Bayes risk from a few formulae."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, ClassVar

import numpy as np

from riskset.errors import RiskSetError
from riskset.estimation.expectation import DivergenceError, expect
from riskset.estimation.family import Family
from riskset.estimation.inputs import Function, Memoized, numbers, positive, returned, whole
from riskset.estimation.losses import Loss
from riskset.experiments.scipy_adapter import Distribution, quiet
from riskset.numbers.arrays import Array
from riskset.vocabulary.display import Shown

or_improper = partial(positive, zero=True)


@dataclass(frozen=True, repr=False)
class Model(Shown):
    """A sample size and prior parameters, each checked by its reader."""

    n: int
    _readers: ClassVar[dict[str, Callable[[Any, str], Any]]] = {}

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole(self.n, "n", 1))
        for name, read in self._readers.items():
            object.__setattr__(self, name, read(getattr(self, name), name))

    @property
    def proper(self) -> bool:
        return all(0 < getattr(self, name) < math.inf for name in self._readers if name != "mean")

    def _require_proper(self, what: str) -> None:
        if not self.proper:
            raise RiskSetError(f"the prior is improper, so it has no {what}")

    def _sample(self, data: Any) -> Array:
        sample = np.atleast_1d(numbers(data, "data"))
        if sample.shape != (self.n,):
            found = len(sample) if sample.ndim == 1 else f"an array of shape {sample.shape}"
            raise RiskSetError(f"data must list the n = {self.n} observations, not {found}")
        return sample

    def _facts(self) -> tuple[str, dict[str, Any]]:
        facts = {field.name: getattr(self, field.name) for field in fields(self)}
        shown = {
            name: ", ".join(f"{v:.12g}" for v in np.ravel(fact)) for name, fact in facts.items()
        }
        return type(self).__name__ + ("" if self.proper else ", with an improper prior"), shown


def require_all(allowed: Array, values: Array, rule: str) -> None:
    if not allowed.all():
        raise RiskSetError(f"{rule}, not {values[~allowed].flat[0]:g}")


def require_counts(values: Array) -> None:
    require_all((values >= 0) & (values % 1 == 0), values, "data must be whole numbers, 0 or more")


def improper_posterior(cause: str) -> RiskSetError:
    return RiskSetError(f"the posterior is improper: {cause}")


class Conjugate(Model):
    """``loss`` is "squared", "absolute" or "relative", ``of`` is the function of θ to estimate,
    and ``weight(θ)`` multiplies the loss. Risk and bias are those of the matching Bayes estimator.
    """

    def statistic(self, data: Any) -> float:
        """The sufficient statistic t of the data."""
        raise NotImplementedError

    def model(self, theta: Any) -> Any:
        """The distribution of t at θ, for ``risk_curve``, ``compare`` and ``minimax_estimator``."""
        raise NotImplementedError

    def _prior_and_marginal(self) -> tuple[Any, Any]:
        raise NotImplementedError

    def _posterior(self, t: Any) -> Any:
        raise NotImplementedError

    def _relative_estimate(self, t: Array) -> Array:
        """E[1/θ]/E[1/θ²]; not positive where they diverge."""
        return np.zeros_like(t)

    def _linear_form(self) -> tuple[float, float] | None:
        """The posterior mean's intercept and slope, if it is linear in t."""
        return None

    def _squared_bayes_risk(self) -> float:
        raise NotImplementedError

    @property
    def prior(self) -> Any:
        self._require_proper("distribution")
        return self._prior_and_marginal()[0]

    @property
    def marginal(self) -> Any:
        """The distribution of t before θ is known."""
        self._require_proper("marginal distribution")
        return self._prior_and_marginal()[1]

    def posterior(self, data: Any) -> Any:
        return self._posterior(self.statistic(data))

    def _closed_form(self, loss: Loss, t: Array) -> Array:
        posterior = Distribution(self._posterior(t))
        if loss.kind != "relative":
            return posterior.mean() if loss.simple else posterior.quantile(0.5)
        if not (self._relative_estimate(t) > 0).all():
            raise DivergenceError("relative loss needs the posterior mean of 1/θ², which")
        return self._relative_estimate(t)

    def _by_quadrature(self, loss: Loss, t: Array) -> Array:
        return np.array([loss.best_action(Distribution(self._posterior(each))) for each in t])

    def _estimates(self, loss: Loss) -> Function:
        if loss.plain:
            return partial(self._closed_form, loss)
        return Memoized(partial(self._by_quadrature, loss))

    def estimate(
        self, data: Any, loss: str = "squared", of: Any = None, weight: Any = None
    ) -> float:
        return float(self._estimates(Loss(loss, of, weight))(np.array([self.statistic(data)]))[0])

    def estimator(self, loss: str = "squared", of: Any = None, weight: Any = None) -> Any:
        """The Bayes estimate as a function of t, a number or an array."""
        return partial(self._estimate_at, self._estimates(Loss(loss, of, weight)))

    def _estimate_at(self, estimates: Function, t: Any) -> Any:
        values = numbers(t, "t")
        self._check_statistic(values)
        return returned(estimates(values.ravel()).reshape(values.shape))

    def _sampling(self, theta: Any) -> Distribution:
        return Distribution(self.model(theta))

    def _check_statistic(self, t: Array) -> None:
        """Refuse values that t cannot take."""

    def _thetas(self, theta: Any) -> Array:
        thetas = numbers(theta, "theta")
        if thetas.size:
            Family(self.model).rows(thetas.ravel())
        return thetas

    def bias(self, theta: Any, loss: str = "squared", of: Any = None, weight: Any = None) -> Any:
        criterion, thetas, line = Loss(loss, of, weight), self._thetas(theta), self._linear_form()
        if criterion.simple and line:
            return returned(line[0] + line[1] * self._sampling(thetas).mean() - thetas)
        estimates, what = self._estimates(criterion), "the estimator's mean"
        means = [expect(self._sampling(t), estimates, what, costly=True) for t in thetas.flat]
        targets = criterion.target(thetas)
        require_all(np.isfinite(targets), thetas, "theta must be a value at which of is defined")
        return returned(np.reshape(means, thetas.shape) - targets)

    def risk(self, theta: Any, loss: str = "squared", of: Any = None, weight: Any = None) -> Any:
        criterion, thetas, line = Loss(loss, of, weight), self._thetas(theta), self._linear_form()
        if criterion.simple and line:
            with quiet():
                return returned(
                    line[1] ** 2 * self._sampling(thetas).variance() + self.bias(thetas) ** 2
                )
        estimates = self._estimates(criterion)
        risks = [criterion.risk(self._sampling(t), estimates, t, costly=True) for t in thetas.flat]
        return returned(np.reshape(risks, thetas.shape))

    def bayes_risk(self, loss: str = "squared", of: Any = None, weight: Any = None) -> float:
        criterion = Loss(loss, of, weight)
        self._require_proper("Bayes risk")
        if criterion.simple:
            return self._squared_bayes_risk()
        estimates = self._estimates(criterion)

        def losses(t: Array) -> Array:
            pairs = zip(t, estimates(t), strict=True)
            return np.array(
                [criterion.expected(Distribution(self._posterior(each)), a) for each, a in pairs]
            )

        return expect(Distribution(self.marginal), losses, "the Bayes risk", costly=True)
