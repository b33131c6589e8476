"""The least favourable weights on given values of θ, when the estimate may be any real number.

With row i for θᵢ, ``table`` holds w(θᵢ)·P(x | θᵢ). The Bayes risk r(π) is concave, its gradient is
the risk of the Bayes estimator, and its Hessian is -2AAᵀ, where A is the table times the errors
over the root of the marginal. A primal-dual barrier method climbs it.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from riskset.numbers.arrays import Array


def least_favorable(table: Array, targets: Array, fixed: Array, tolerance: float) -> Array:
    """Positive weights whose Bayes risk is within ``tolerance`` of the largest risk, relatively.

    ``fixed`` is the part of each risk that no estimate can change.
    """
    table, count = _pooled(table), len(targets)

    def respond(prior: Array) -> tuple[Array, Array]:
        marginal = prior @ table + 1e-300
        errors = targets[:, None] - (prior * targets) @ table / marginal
        slopes = table * errors
        return fixed + np.einsum("ij,ij->i", slopes, errors), slopes / np.sqrt(marginal)

    best = prior = np.full(count, 1 / count)
    risks, factor = respond(prior)
    least, barrier, slack = np.inf, np.inf, np.full(count, risks.max())
    for _ in range(120):
        value = prior @ risks
        gap = risks.max() - value
        if gap < least:
            least, best = gap, prior
        if gap <= tolerance * value:
            break
        barrier = min(barrier, 0.1 * gap / count)
        pull = prior * (risks - value) + barrier
        step = _newton(prior[:, None] * factor, prior * slack, pull, prior)
        change = barrier / prior - slack * (1 + step)
        length = _inside(step)
        for _ in range(20):
            trial = prior * (1 + length * step)
            trial /= trial.sum()
            risks, factor = respond(trial)
            gain = trial @ risks - value + barrier * np.log(trial / prior).sum()
            if gain >= 0.1 * length * (pull @ step) - 1e-14 * value:
                break
            length /= 2
        prior, slack = trial, slack + _inside(change / slack) * change
    return best


def _pooled(table: Array) -> Array:
    """Neighbouring columns in proportion get one estimate, so they can be added up."""
    table = table[:, table.sum(axis=0) > 1e-200]
    if not table.size:
        return table
    shapes = table / table.sum(axis=0)
    differs = (np.abs(np.diff(shapes, axis=1)) > 1e-12 * shapes[:, 1:]).any(axis=0)
    pooled = np.add.reduceat(table, np.flatnonzero(np.r_[True, differs]), axis=1)
    return np.where(pooled < 1e-100 * pooled.max(), 0, pooled)  # subnormal products are slow


def _newton(factor: Array, damping: Array, pull: Array, prior: Array) -> Array:
    """The relative change of each weight that keeps their sum."""
    matrix = 2 * (factor @ factor.T)
    np.fill_diagonal(matrix, matrix.diagonal() * (1 + 1e-13) + damping)
    free, shift = cho_solve(cho_factor(matrix, check_finite=False), np.c_[pull, prior]).T
    return np.asarray(free - shift * (prior @ free) / (prior @ shift))


def _inside(relative_change: Array) -> float:
    """The longest step, up to 1, that leaves every entry well above 0."""
    return float(0.95 / max(0.95, -relative_change.min()))
