"""Which of two neighbouring observations is the stronger evidence against a null.

An alternative usually lies in some direction from the null, which says for each count whether more
or fewer is stronger: Barnard's convexity. If the null lies on both sides of it, as in a test of
equivalence, no direction will do, and the likelihood ratio decides.
"""

from typing import NamedTuple

import numpy as np

from riskset.numbers.arrays import Array
from riskset.parametric.model import Model

_NO_DIRECTION = 1e-6  # a mean that differs less from the null's is taken to be the same
# The share of an alternative's distance from the null that a direction must keep. A convex null
# cannot surround it, so there the check only allows for the coarseness of the null's states.
_CLEARANCE, _CONVEX_CLEARANCE = 0.9, 0.5


class Outwards(NamedTuple):
    """``directions`` has a row of signs for each observation, if there are any. ``steps`` has a
    column for each pair of neighbours, with the stronger evidence second."""

    directions: Array | None
    steps: Array


def outwards(
    model: Model, nulls: Array, alternatives: Array, ratios: Array, *, is_convex: bool
) -> Outwards:
    """From tables of states × observations, and ``ratios`` that are low for strong evidence."""
    if not model.factors:
        return Outwards(None, np.empty((2, 0), int))
    indices = np.indices(model.shape).reshape(len(model.shape), -1)
    places = np.hstack([f.coordinates[i] for f, i in zip(model.factors, indices, strict=True)])
    null_means, closeness = nulls @ places, np.sqrt(alternatives) @ np.sqrt(nulls).T
    origins: dict[tuple[float, ...], Array] = {}
    for mean, near in zip(alternatives @ places, closeness, strict=True):
        nearest_first = null_means[np.argsort(-near, kind="stable")]
        found = _direction(mean - nearest_first, _CONVEX_CLEARANCE if is_convex else _CLEARANCE)
        if found is None:
            return Outwards(None, _down_the_ratios(model, ratios))
        origins.setdefault(found[0], nearest_first[found[1]])
    directions, starts = (np.array(each) for each in zip(*sorted(origins.items()), strict=True))
    sides = (places @ directions.T - (starts * directions).sum(axis=1)).argmax(axis=1)
    steps = [_steps(model, direction) for direction in directions]
    kept = [pairs[:, sides[pairs[0]] == side] for side, pairs in enumerate(steps)]
    return Outwards(directions[sides], np.hstack(kept))


def _direction(shifts: Array, clearance: float) -> tuple[tuple[float, ...], int] | None:
    """The signs and place of the first shift from the null whose direction never leads back."""
    signs = np.sign(shifts) * (np.abs(shifts) > _NO_DIRECTION)
    distance = np.linalg.norm(shifts, axis=1).min()
    for place in np.sort(np.unique(signs, axis=0, return_index=True)[1]):
        left = np.linalg.norm((shifts * signs[place]).clip(0), axis=1).min()
        if left > clearance * distance:
            return tuple(signs[place]), int(place)
    return None


def _steps(model: Model, direction: Array) -> Array:
    """The pairs of observations that differ in one part, by one step in this direction."""
    cells = np.arange(np.prod(model.shape)).reshape(model.shape)
    signs = np.split(direction, np.cumsum([f.coordinates.shape[1] for f in model.factors])[:-1])
    return np.hstack(
        [
            [cells.take(end, axis).ravel() for end in factor.steps(signs[axis])]
            for axis, factor in enumerate(model.factors)
        ]
    )


def _down_the_ratios(model: Model, ratios: Array) -> Array:
    """All pairs of neighbours whose ratios differ, with the lower second."""
    count = sum(factor.coordinates.shape[1] for factor in model.factors)
    pairs = np.hstack([_steps(model, one_up) for one_up in 2 * np.eye(count) - 1])
    pairs = np.unique(np.hstack([pairs, pairs[::-1]]), axis=1)
    return np.asarray(pairs[:, ratios[pairs[1]] < ratios[pairs[0]]])
