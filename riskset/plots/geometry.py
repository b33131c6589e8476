"""Shapes in floats, as fine as a page can show. They decide no verdict."""

import numpy as np
import shapely

from riskset.numbers.arrays import Array, to_float
from riskset.plots.scales import Scale, place
from riskset.problem.problem import Problem
from riskset.solvers.game import Game

_FINEST = 2e-4  # of a shape's extent
_POOLED_CELLS = 20_000


def sketch(problem: Problem, states: list[int], scales: list[Scale]) -> Game:
    """A float game in two or three states whose risks are coordinates in the figure.

    Observations with nearly the same likelihood ratios are pooled, so that it is small.
    """
    game = problem.setting.game
    table = to_float(game.likelihood[states])
    if game.n > _POOLED_CELLS / 10:
        steps = int(_POOLED_CELLS ** (1 / (len(states) - 1))) // (5 if len(states) == 2 else 2)
        shapes = table[1:] / np.maximum(table.sum(axis=0), np.finfo(float).tiny)
        cells = (steps + 1) ** np.arange(len(shapes)) @ (shapes * steps).round().astype(np.intp)
        table = np.array([np.bincount(cells, row) for row in table])
    return Game(place(scales, game.loss[states].T).T, table[:, table.any(axis=0)])


def supporting(game: Game, weights: Array) -> Array:
    """For each row of weights, of any sign, the point of the risk set with the least sum."""
    found = []
    for row in weights:
        choice = ((game.excess.T * row) @ game.likelihood).argmin(axis=0)
        found.append((game.likelihood * game.loss[:, choice]).sum(axis=1))
    return np.array(found)


def to_unit_box(points: Array) -> Array:
    extent = np.ptp(points, axis=0)
    varied = extent > 1e-12 * np.abs(points).max(axis=0)
    return np.where(varied, (points - points.min(axis=0)) / np.where(varied, extent, 1), 0)


def thinned(points: Array) -> Array:
    """A convex path without the vertices that a page cannot show."""
    if len(points) < 200:
        return points
    unit = to_unit_box(points)
    travelled = np.abs(np.diff(unit, axis=0)).sum(axis=1).cumsum() // _FINEST
    steps = np.flatnonzero(np.diff(travelled, prepend=0))
    kept = np.unique(np.concatenate([[0, len(points) - 1], steps, steps + 1]))
    # The third coordinate carries each vertex's position through the simplification.
    path = shapely.simplify(shapely.LineString(np.column_stack([unit[kept], kept])), _FINEST)
    return points[shapely.get_coordinates(path, include_z=True)[:, 2].astype(np.intp)]


def around(points: Array) -> Array:
    """The order of a convex polygon's corners round it."""
    offsets = points - points.mean(axis=0)
    return np.arctan2(offsets[:, 1], offsets[:, 0]).argsort()


def clipped(point: Array, direction: Array, view: Array, start: float = -np.inf) -> Array | None:
    """The ends of a line within the view, whose rows are its low and high corners.

    With ``start=0`` it is a ray from the point.
    """
    low, high = start, np.inf
    for axis in (0, 1):
        ends = [float(limit) - float(point[axis]) for limit in view[:, axis]]
        if direction[axis]:
            first, last = sorted(end / float(direction[axis]) for end in ends)
            low, high = max(low, first), min(high, last)
        elif not ends[0] <= 0 <= ends[1]:
            return None
    return point + np.outer([low, high], direction) if -np.inf < low < high < np.inf else None
