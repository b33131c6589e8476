"""Likelihoods whose arguments are formulas in parameters, as they were written.

`riskset.parametric` reads the formulas, once it knows the parameters and their ranges.
"""

from __future__ import annotations  # so that help() shows the types by their short names

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from riskset.errors import RiskSetError, quote
from riskset.numbers.printing import brief
from riskset.numbers.reading import read_number, whole_number
from riskset.tables.argument_types import NumberLike
from riskset.tables.table import is_list

# An expression in the parameters, a function of them, or a constant.
FormulaLike: TypeAlias = NumberLike | Callable[..., Any]


class Part(NamedTuple):
    """One observed count, vector of counts or number. A "function" gives a SciPy distribution."""

    kind: Literal["binomial", "multinomial", "poisson", "normal", "function"]
    arguments: tuple[Any, ...]
    trials: int = 0
    step: Any = None


@dataclass(frozen=True, eq=False, repr=False)
class ParametricLikelihood:
    """A likelihood that depends on parameters, to pass to `ParametricProblem`.

    `binomial`, `multinomial`, `poisson`, `normal` and `independent` make one.

    Examples
    --------
    >>> from riskset import binomial, independent, poisson
    >>> independent(binomial(10, "p"), poisson("2 rate"))
    <ParametricLikelihood: binomial, poisson>
    """

    _parts: tuple[Part, ...]

    def __repr__(self) -> str:
        return f"<ParametricLikelihood: {', '.join(part.kind for part in self._parts)}>"


def parts_of(likelihood: Any) -> tuple[Part, ...] | None:
    """None unless this depends on parameters."""
    if isinstance(likelihood, ParametricLikelihood):
        return likelihood._parts
    return (Part("function", (likelihood,)),) if callable(likelihood) else None


def multinomial(n: int, probabilities: Iterable[FormulaLike]) -> ParametricLikelihood:
    """How many of n independent trials fall in each category, whose chances depend on parameters.

    Parameters
    ----------
    n : int
        The number of trials, from 0 up.
    probabilities : list
        For each of two or more categories, an expression in the parameters or a function of them.
        They must sum to 1.

    Returns
    -------
    ParametricLikelihood
        An observation is the tuple of counts. For finitely many states, use `Problem.iid`.

    Examples
    --------
    >>> multinomial(20, ["p^2", "2 p (1 - p)", "(1 - p)^2"])
    <ParametricLikelihood: multinomial>
    """
    chances = tuple(probabilities) if is_list(probabilities) else ()
    if len(chances) < 2:
        raise RiskSetError(
            f"a multinomial needs a list of two or more probabilities, not {quote(probabilities)}"
        )
    trials = whole_number(n, "the number of trials")
    return ParametricLikelihood((Part("multinomial", chances, trials),))


def poisson(mean: FormulaLike) -> ParametricLikelihood:
    """A Poisson count whose mean depends on parameters.

    Parameters
    ----------
    mean : str or callable
        An expression in the parameters, or a function of them.

    Returns
    -------
    ParametricLikelihood

    Examples
    --------
    >>> poisson("12 rate")
    <ParametricLikelihood: poisson>
    """
    return ParametricLikelihood((Part("poisson", (mean,)),))


def normal(
    mean: FormulaLike, sd: FormulaLike = 1, *, step: NumberLike | None = None
) -> ParametricLikelihood:
    """A normal observation whose mean or standard deviation depends on parameters.

    Parameters
    ----------
    mean, sd : str, callable or number
        Each is an expression in the parameters, a function of them, or a constant.
    step : number, optional
        The observation is recorded to the nearest multiple of this. `independent` needs that.

    Returns
    -------
    ParametricLikelihood

    Examples
    --------
    >>> normal("theta", 2)
    <ParametricLikelihood: normal>
    """
    exact = None if step is None else read_number(step, "step")
    if exact is not None and exact <= 0:
        raise RiskSetError(f"step must be positive, not {brief(exact)}")
    return ParametricLikelihood((Part("normal", (mean, sd), step=exact),))
