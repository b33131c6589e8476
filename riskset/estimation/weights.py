"""The least favourable weights on given values of θ, when the estimate may be any real number.

With row i for θᵢ, ``table`` holds w(θᵢ)·P(x | θᵢ). The Bayes risk r(π) is concave, its gradient is
the risk of the Bayes estimator, and its Hessian is -2AAᵀ, where A is the table times the errors
over the root of the marginal. A primal-dual barrier method maximises it,
with Newton steps in the relative change of π and a backtracking line search. ``slack`` holds the
multipliers of π ≥ 0, ``barrier`` the weight of Σ log π, and ``factor`` the matrix A.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from riskset.estimation.inputs import TINY
from riskset.numbers.arrays import Array

_MOST_STEPS = 120  # a guard against stalling; the best weights so far are then returned
_MOST_BACKTRACKS = 20  # a step is a millionth as long by then
_CENTRING = 0.1  # each step aims to cut the gap to this share
_ARMIJO = 0.1  # the share of the predicted gain that a step must make
_ROUNDING = 1e-14  # of the Bayes risk, relatively; a smaller loss is no loss
_TO_BOUNDARY = 0.95  # the share of the way to 0 that one step may go
_RIDGE = 1e-13  # keeps the Hessian positive definite in floats
_EMPTY_COLUMN = 1e-200  # less likely values of x change no risk
_PROPORTIONAL = 1e-12  # columns whose shapes differ by less, relatively, differ by rounding
_NEGLIGIBLE = 1e-100  # smaller entries become 0, because subnormal products are slow


def least_favorable(table: Array, targets: Array, fixed: Array, tolerance: float) -> Array:
    """Positive weights whose Bayes risk is within ``tolerance`` of the largest risk, relatively.

    ``fixed`` is the part of each risk that no estimate can change.
    """
    table, count = _pooled(table), len(targets)

    def risks_and_factor(prior: Array) -> tuple[Array, Array]:
        marginal = prior @ table + TINY
        errors = targets[:, None] - (prior * targets) @ table / marginal
        slopes = table * errors
        return fixed + np.einsum("ij,ij->i", slopes, errors), slopes / np.sqrt(marginal)

    best = prior = np.full(count, 1 / count)
    risks, factor = risks_and_factor(prior)
    least, barrier, slack = np.inf, np.inf, np.full(count, risks.max())
    for _ in range(_MOST_STEPS):
        value = prior @ risks
        gap = risks.max() - value
        if gap < least:
            least, best = gap, prior
        if gap <= tolerance * value:
            break
        barrier = min(barrier, _CENTRING * gap / count)
        gradient = prior * (risks - value) + barrier
        step = _newton(prior[:, None] * factor, prior * slack, gradient, prior)
        change = barrier / prior - slack * (1 + step)
        length = _feasible_length(step)
        for _ in range(_MOST_BACKTRACKS):
            moved = prior * (1 + length * step)
            moved /= moved.sum()
            risks, factor = risks_and_factor(moved)
            gain = moved @ risks - value + barrier * np.log(moved / prior).sum()
            if gain >= _ARMIJO * length * (gradient @ step) - _ROUNDING * value:
                break
            length /= 2
        prior, slack = moved, slack + _feasible_length(change / slack) * change
    return best


def _pooled(table: Array) -> Array:
    """Neighbouring columns in proportion get one estimate, so they can be added up."""
    table = table[:, table.sum(axis=0) > _EMPTY_COLUMN]
    if not table.size:
        return table
    shapes = table / table.sum(axis=0)
    differs = (np.abs(np.diff(shapes, axis=1)) > _PROPORTIONAL * shapes[:, 1:]).any(axis=0)
    pooled = np.add.reduceat(table, np.flatnonzero(np.r_[True, differs]), axis=1)
    return np.where(pooled < _NEGLIGIBLE * pooled.max(), 0, pooled)


def _newton(factor: Array, damping: Array, gradient: Array, prior: Array) -> Array:
    """The relative change of each weight that keeps their sum."""
    matrix = 2 * (factor @ factor.T)
    np.fill_diagonal(matrix, matrix.diagonal() * (1 + _RIDGE) + damping)
    free, shift = cho_solve(cho_factor(matrix, check_finite=False), np.c_[gradient, prior]).T
    return np.asarray(free - shift * (prior @ free) / (prior @ shift))


def _feasible_length(relative_change: Array) -> float:
    """The longest step, up to 1, that leaves every entry well above 0."""
    return float(_TO_BOUNDARY / max(_TO_BOUNDARY, -relative_change.min()))
