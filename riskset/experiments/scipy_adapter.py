"""SciPy's distributions behind one interface. Only this module calls their methods."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from riskset.numbers.arrays import Array

Frozen: TypeAlias = Any  # such as norm(0, 1); SciPy has no public type for them
_LARGEST_LOG_DENSITY = 700  # stands in at a pole, so that the density is still a float


@contextmanager
def quiet() -> Iterator[None]:
    """Far tails overflow and underflow; callers look at the values, not at warnings."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def is_frozen(value: object) -> bool:
    """Whether this is a SciPy distribution of one number that needs no more parameters."""
    return hasattr(value, "ppf") and not getattr(value, "numargs", None)


class DistributionFunctions(ABC):
    """What can be asked of one distribution, and of several at once."""

    discrete: bool

    @abstractmethod
    def _call(self, method: str, x: ArrayLike) -> Array: ...

    def cdf(self, x: ArrayLike) -> Array:
        return self._call("cdf", x)

    def survival(self, x: ArrayLike) -> Array:
        return self._call("sf", x)

    def quantile(self, below: ArrayLike) -> Array:
        return self._call("ppf", below)

    def upper_quantile(self, above: ArrayLike) -> Array:
        return self._call("isf", above)

    def density(self, x: ArrayLike) -> Array:
        """The density, or for a discrete distribution the probability."""
        return self._call("pmf" if self.discrete else "pdf", x)

    def log_density(self, x: ArrayLike) -> Array:
        """Never NaN or +inf."""
        logs = self._call("logpmf" if self.discrete else "logpdf", x)
        return np.asarray(np.fmax(np.minimum(logs, _LARGEST_LOG_DENSITY), -np.inf))


class Distribution(DistributionFunctions):
    """One frozen distribution. Its parameters may be arrays, which then broadcast."""

    def __init__(self, frozen: Frozen) -> None:
        self._frozen = frozen
        self.discrete = hasattr(self._generator, "pmf")

    @property
    def _generator(self) -> Any:
        return getattr(self._frozen, "dist", self._frozen)

    def _call(self, method: str, *arguments: ArrayLike) -> Array:
        with quiet():
            return np.asarray(getattr(self._frozen, method)(*arguments))

    def support(self) -> Array:
        """The least and the greatest value; NaN if the parameters are invalid."""
        return self._call("support").astype(float)

    def mean(self) -> Array:
        return self._call("mean")

    def variance(self) -> Array:
        return self._call("var")

    @property
    def name(self) -> str:
        return str(self._generator.name)

    @property
    def parameters(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Those given by position, and those given by name."""
        return getattr(self._frozen, "args", ()), getattr(self._frozen, "kwds", {})

    @property
    def listed_values(self) -> Array:
        """The values of ``rv_discrete(values=...)``; empty for any other distribution."""
        return np.asarray(getattr(self._generator, "xk", ()))

    def __str__(self) -> str:
        positional, named = self.parameters
        parts = [f"{value:g}" for value in positional] + [f"{k}={v:g}" for k, v in named.items()]
        return f"{self.name}({', '.join(parts)})"


class Rows(DistributionFunctions):
    """``count`` distributions, with one row of each answer for each; x may have rows too.

    ``members`` lists them, or is a single distribution whose parameters are columns.
    """

    def __init__(self, members: Sequence[Distribution], count: int) -> None:
        self._members, self.count, self.discrete = members, count, members[0].discrete

    def _call(self, method: str, x: ArrayLike) -> Array:
        shape = self.count, np.shape(x)[-1]
        if len(self._members) == 1:
            return np.broadcast_to(self._members[0]._call(method, x), shape)
        pairs = zip(self._members, np.broadcast_to(x, shape), strict=True)
        return np.array([member._call(method, row) for member, row in pairs])
