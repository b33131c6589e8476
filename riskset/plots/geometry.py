"""Shapes in floats, as fine as a page can show. They decide no verdict."""

import numpy as np
import shapely

from riskset.numbers.arrays import Array, is_exact, to_exact, to_float
from riskset.numbers.tails import as_floats
from riskset.plots.scales import Scale, place
from riskset.problem import Problem
from riskset.solvers.boundary import Boundary
from riskset.solvers.game import Game

_FINEST = 2e-4  # of a shape's extent
_POOLED_FROM = 2_000  # observations
_POOLING_STEPS = {2: 4_000, 3: 70}  # by the number of states
_MOST_EXACT = 300  # observations


def sketch(problem: Problem, states: list[int], scales: list[Scale]) -> Game:
    """A float game in two or three states whose risks are coordinates in the figure.

    Observations with nearly the same likelihood ratios are pooled, so that it is small.
    """
    game = problem._setting.game
    table = to_float(game.likelihood[states])
    if game.n > _POOLED_FROM:
        steps = _POOLING_STEPS[len(states)]
        shapes = table[1:] / np.maximum(table.sum(axis=0), np.finfo(float).tiny)
        cells = (steps + 1) ** np.arange(len(shapes)) @ (shapes * steps).round().astype(np.intp)
        table = np.array([np.bincount(cells, row) for row in table])
    return Game(place(scales, game.loss[states].T).T, table[:, table.any(axis=0)])


def lower_boundary(problem: Problem) -> Array:
    """With two states, the admissible vertices. Long exact ones are found in floats."""
    game = problem._setting.game
    if not game.exact or game.n <= _MOST_EXACT:
        return Boundary(game).vertices()
    extent = np.array([row.max() or row.max() + 1 for row in game.regret])
    rough = Game(to_float(game.regret / extent[:, None]), as_floats(game.likelihood))
    corners: Array = to_exact(Boundary(rough).vertices()) * extent + game.least_loss
    return corners


def supporting(game: Game, weights: Array) -> Array:
    """For each row of weights, of any sign, the point of the risk set with the least sum."""
    found = []
    for row in weights:
        choice = ((game.regret.T * row) @ game.likelihood).argmin(axis=0)
        found.append((game.likelihood * game.loss[:, choice]).sum(axis=1))
    return np.array(found)


def to_unit_box(points: Array) -> Array:
    """Points of either kind in floats from 0 to 1, without blowing up mere rounding."""
    low, high = points.min(axis=0), points.max(axis=0)
    varied = high - low > (0 if is_exact(points) else 1e-12 * np.maximum(-low, high))
    return np.where(varied, to_float((points - low) / np.where(varied, high - low, 1)), 0)


def travelled(points: Array) -> Array:
    """How far along a path each vertex is, in steps across and up its bounding box."""
    lengths: Array = np.abs(np.diff(to_unit_box(points), axis=0)).sum(axis=1)
    return np.concatenate([[0], lengths.cumsum()])


def thinned(points: Array) -> Array:
    """A convex path without the vertices that a page cannot show."""
    if len(points) < 200:
        return points
    steps = np.flatnonzero(np.diff(travelled(points) // _FINEST))
    kept = np.unique(np.concatenate([[0, len(points) - 1], steps, steps + 1]))
    # The third coordinate carries each vertex's position through the simplification.
    path = shapely.simplify(
        shapely.LineString(np.column_stack([to_unit_box(points[kept]), kept])), _FINEST
    )
    return points.take(shapely.get_coordinates(path, include_z=True)[:, 2].astype(np.intp), axis=0)


def isolated(points: Array) -> Array:
    """The points that stand clear of the others, from the clearest."""
    unit = to_unit_box(points)
    gaps = np.linalg.norm(unit[:, None] - unit, axis=2) + np.eye(len(unit))
    nearest = gaps.min(axis=1)
    order: Array = (-nearest).argsort(kind="stable")
    return order[: np.count_nonzero(nearest > 0.04)]


def around(points: Array) -> Array:
    """The order of a convex polygon's corners round it."""
    offsets = points - points.mean(axis=0)
    order: Array = np.arctan2(offsets[:, 1], offsets[:, 0]).argsort()
    return order


def clipped(point: Array, direction: Array, view: Array, start: float = -np.inf) -> Array:
    """The ends of a line within the view, whose rows are its low and high corners.

    With ``start=0`` it is a ray from the point. A line that misses the view has no ends.
    """
    low, high = start, np.inf
    for axis in (0, 1):
        ends = [float(limit) - float(point[axis]) for limit in view[:, axis]]
        if direction[axis]:
            first, last = sorted(end / float(direction[axis]) for end in ends)
            low, high = max(low, first), min(high, last)
        elif not ends[0] <= 0 <= ends[1]:
            high = -np.inf
    visible = -np.inf < low < high < np.inf
    return np.asarray(point + np.outer([low, high] if visible else [], direction))
