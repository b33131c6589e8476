"""The risk set of a problem of any size, as finely as a page can show it."""

from typing import NamedTuple

import numpy as np

from riskset.numbers.arrays import Array, to_exact, to_float
from riskset.present.figures.scales import Scale, computable, coordinates
from riskset.problem import Problem

_POOLED_FROM = 2_000  # observations
_POOLING_STEPS = {2: 4_000, 3: 70}  # by the number of states
_MOST_EXACT = 300  # observations


class PooledTables(NamedTuple):
    """Float tables in two or three states, whose risks are coordinates in the figure.

    Observations with nearly the same likelihood ratios are pooled, so that they are few.
    """

    loss: Array
    likelihood: Array

    @classmethod
    def of(cls, problem: Problem, states: list[int], scales: list[Scale]) -> "PooledTables":
        table = to_float(problem.experiment.table[states])
        if problem.shape.observations > _POOLED_FROM:
            steps = _POOLING_STEPS[len(states)]
            shares = table[1:] / np.maximum(table.sum(axis=0), np.finfo(float).tiny)
            cells = (steps + 1) ** np.arange(len(shares)) @ (shares * steps).round().astype(np.intp)
            table = np.array([np.bincount(cells, row) for row in table])
        loss = coordinates(scales, computable(problem.loss[states].T)).T
        return cls(loss, table[:, table.any(axis=0)])

    def outline(self) -> Array:
        """With two states, the vertices of the risk set in order round it."""
        return Problem(*self, rows="states", exact=False).risk_set().to_array()

    def extreme_points(self, weights: Array) -> Array:
        """For each row of weights, of any sign, the point of the risk set with the least sum."""
        regret = self.loss - self.loss.min(axis=1, keepdims=True)
        choices = (((regret.T * row) @ self.likelihood).argmin(axis=0) for row in weights)
        return np.array([(self.likelihood * self.loss[:, at]).sum(axis=1) for at in choices])


def lower_boundary(problem: Problem) -> Array:
    """With two states, the admissible vertices. Long exact ones are found in floats."""
    if not problem.exact:
        return problem.risk_set().to_array(lower=True)
    if problem.shape.observations <= _MOST_EXACT:
        return to_exact(np.array(problem.risk_set().lower_boundary))
    # Each state's losses are moved to run from 0 to 1, which floats can always hold.
    loss = to_exact(problem.loss)
    least = loss.min(axis=1)
    extent = np.array([span or span + 1 for span in loss.max(axis=1) - least])
    unit_loss = to_float((loss - least[:, None]) / extent[:, None])
    in_floats = Problem(unit_loss, problem.experiment.as_float(), rows="states", exact=False)
    corners: Array = to_exact(in_floats.risk_set().to_array(lower=True)) * extent + least
    return corners
