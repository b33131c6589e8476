"""The formulas that reduce a sample to one number. They are named, so that a rule can be saved."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.experiments.statistic import Statistic
from riskset.numbers.arrays import Array


def _mean_square(samples: Array, axis: int) -> Array:
    return np.asarray(np.mean(samples**2, axis=axis))


def _geometric_mean(samples: Array, axis: int) -> Array:
    if (samples < 0).any():
        raise RiskSetError("the sample cannot occur in any state")
    with np.errstate(all="ignore"):
        return np.asarray(np.exp(np.log(samples).mean(axis=axis)))


FORMULAS: dict[str, Callable[..., Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "minimum": np.min,
    "maximum": np.max,
    "mean square": _mean_square,
    "geometric mean": _geometric_mean,
}


class Summary(NamedTuple):
    """One of the ``FORMULAS``, applied to the draws less a centre."""

    formula: str
    centre: float = 0.0

    def of(self, samples: Any, single: Statistic, whole: Statistic) -> Array:
        """The statistic ``whole``, from samples of ``single`` along the last axis."""
        if np.shape(samples)[-1] != whole.draws:
            raise RiskSetError(
                f"expected the {whole.name} or all {whole.draws} draws, not {quote(samples)}"
            )
        return np.asarray(FORMULAS[self.formula](single.value_of(samples) - self.centre, axis=-1))
