"""A user's model, θ → frozen scipy.stats distribution, evaluated at many θ at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.estimation.expectation import is_discrete
from riskset.estimation.inputs import quiet
from riskset.numbers.arrays import Array

_EXAMPLE = "a function from θ to a frozen scipy.stats distribution, such as lambda t: norm(t, 1)"


class Family:
    def __init__(self, model: Any) -> None:
        if not callable(model) or hasattr(model, "dist"):
            raise RiskSetError(f"model must be {_EXAMPLE}, not {quote(model)}")
        self.model = model
        self._frozen = lru_cache(4096)(self._freeze)
        self._broadcasts: bool | None = None

    def _freeze(self, theta: float) -> Any:
        """The distribution at θ, or None if θ is outside the model."""
        with quiet():
            try:
                distribution = self.model(theta)
            except (ArithmeticError, ValueError):
                return None
            except TypeError as error:
                raise RiskSetError(f"model must be {_EXAMPLE}: {error}") from error
            if not hasattr(distribution, "ppf") or getattr(distribution, "numargs", None):
                raise RiskSetError(f"model must be {_EXAMPLE}; it gave {quote(distribution)}")
            ends = np.array(distribution.support(), float)
        if ends.shape != (2,):
            raise RiskSetError("model must give the distribution of one number, not of an array")
        return None if np.isnan(ends).any() else distribution

    def allows(self, theta: float) -> bool:
        return self._frozen(float(theta)) is not None

    def at(self, theta: float) -> Any:
        if not self.allows(theta):
            raise RiskSetError(f"the model has no distribution at θ = {theta:g}")
        return self._frozen(float(theta))

    def rows(self, thetas: Array) -> "Rows":
        if self._broadcasts is None and len(thetas) > 3:
            self._broadcasts = self._agrees_on_arrays(thetas[:: len(thetas) // 4])
        if not self._broadcasts:
            return self._one_by_one(thetas)
        with quiet():
            joint = self.model(thetas[:, None].copy())
        rows = Rows(lambda name, x: getattr(joint, name)(x), len(thetas), is_discrete(joint))
        for theta in thetas[np.isnan(rows("cdf", np.zeros(1))[:, 0])]:
            self.at(theta)
        return rows

    def _one_by_one(self, thetas: Array) -> "Rows":
        members = [self.at(theta) for theta in thetas]
        if len(set(map(is_discrete, members))) > 1:
            raise RiskSetError("the model mixes discrete and continuous distributions")

        def call(name: str, x: Array) -> Array:
            points = np.broadcast_to(x, (len(members), x.shape[-1]))
            return np.array([getattr(m, name)(p) for m, p in zip(members, points, strict=True)])

        return Rows(call, len(members), is_discrete(members[0]))

    def _agrees_on_arrays(self, thetas: Array) -> bool:
        """Freezing a distribution is slow, so one call for all θ is well worth trying."""
        levels = np.array([0.1, 0.5, 0.9])
        expected = self._one_by_one(thetas)("ppf", levels)
        try:
            with quiet():
                found = self.model(thetas[:, None].copy()).ppf(levels)
        except (TypeError, ValueError, LookupError, AttributeError):
            return False
        return found.shape == expected.shape and np.allclose(found, expected, rtol=1e-12, atol=0)


class Rows:
    """Several distributions: ``rows("cdf", x)`` has one row for each."""

    def __init__(self, call: Callable[[str, Array], Array], count: int, discrete: bool) -> None:
        self._call, self.count, self.discrete = call, count, discrete

    def __call__(self, method: str, x: Array) -> Array:
        with quiet():
            return np.broadcast_to(self._call(method, x), (self.count, x.shape[-1]))

    def log_density(self, x: Array) -> Array:
        logs = self("logpmf" if self.discrete else "logpdf", x)
        return np.asarray(np.fmax(np.minimum(logs, 700), -np.inf))
