"""A proved bound on a polynomial over the unit cube, by branch and bound.

A box's largest Bernstein coefficient bounds the polynomial on it, and a corner's coefficient is a
value. Boxes that might hold the maximum are halved, which brings the two four times closer.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import fmpq

from riskset.numbers.arrays import Array
from riskset.solvers.ranges.bernstein import Bernstein, shrinking, shrinking_roundings

_ROUNDING = 2.0**-52  # twice the error of one rounding, which covers the errors' products
_BATCH_COEFFICIENTS = 1 << 17  # that are halved together, and stay in the cache
_LEAST_WIDTH = 2.0**-40  # the coefficients on a narrower box differ only by rounding
_BOX_COST = 300  # of keeping track of one box, in coefficients
_PATIENCE = 1.5e8  # coefficients, or a second or two; then the tolerance grows tenfold
_WIDTH_WEIGHT = 1e-300  # so little that a box's width only breaks ties


class Bound(NamedTuple):
    """No value exceeds ``ceiling``. ``at`` is a point that beat the known value, if one did."""

    ceiling: float
    at: Array | None


def upper_bound(
    polynomial: Bernstein, known: float, tolerance: float, negative: float = 0, size: float = 1
) -> Bound:
    """Aims to come within ``tolerance`` of the larger of the maximum and a ``known`` value.

    A coefficient is a sum whose negative terms total at most ``negative``, and whose terms were
    multiplied by at most ``size`` since they could underflow.
    """
    dimension = polynomial.dimension
    halving_roundings = np.array([shrinking_roundings(n) for n in polynomial.degrees])
    batch = max(1, _BATCH_COEFFICIENTS // polynomial.coefficients.size)
    ceiling, at, work = -np.inf, None, 0
    stack = [(polynomial.coefficients[None], np.zeros((1, dimension)), np.ones((1, dimension)))]
    while stack:
        boxes, lows, widths = stack.pop()
        flat = boxes.reshape(len(boxes), -1)
        places = flat.argmax(axis=1)
        tops = flat[np.arange(len(flat)), places]
        roundings = polynomial.roundings - np.log2(widths) @ halving_roundings
        errors = _ROUNDING * roundings * (np.abs(tops) + 2 * negative) + polynomial.lost * size

        ends = [slice(None, None, max(n, 1)) for n in polynomial.degrees]
        corners = boxes[(slice(None), *ends)]
        if corners.max() > known:
            box, *corner = np.unravel_index(corners.argmax(), corners.shape)
            known, at = float(corners.max()), lows[box] + widths[box] * corner

        work += flat.size + _BOX_COST * len(flat)
        if work > _PATIENCE:
            work, tolerance = 0, 10 * tolerance
        is_open = tops > known + np.maximum(tolerance - errors, errors)
        is_open &= widths.min(axis=1, initial=1) > _LEAST_WIDTH
        ceiling = (tops + errors)[~is_open].max(initial=ceiling)
        if not is_open.all():
            boxes, lows, widths, places = (each[is_open] for each in (boxes, lows, widths, places))
        if len(boxes):
            boxes, lows, widths = _halved(boxes, lows, widths, _loosest(boxes, places, widths))
            parts = (slice(start, start + batch) for start in range(0, len(boxes), batch))
            stack += [(boxes[part], lows[part], widths[part]) for part in parts]
    return Bound(float(ceiling), at)


def _loosest(boxes: Array, places: Array, widths: Array) -> Array:
    """For each box, the axis along which its top coefficient stands furthest above both ends."""
    index = [np.arange(len(boxes)), *np.unravel_index(places, boxes.shape[1:])]
    rises = _WIDTH_WEIGHT * widths * (np.array(boxes.shape[1:]) > 2)
    for axis in range(1, boxes.ndim):
        first, last = (boxes[(*index[:axis], end, *index[axis + 1 :])] for end in (0, -1))
        rises[:, axis - 1] += boxes[tuple(index)] - np.maximum(first, last)
    return np.asarray(rises.argmax(axis=1))


@lru_cache(4)
def _halving(n: int) -> Array:
    """The matrix for the lower half. It gives the upper half of a box that is turned round."""
    return np.asfortranarray(shrinking(n, fmpq(1, 2)))


def _halved(boxes: Array, lows: Array, widths: Array, axes: Array) -> tuple[Array, Array, Array]:
    order = axes.argsort(kind="stable")
    halves = np.empty((2 * len(boxes), *boxes.shape[1:]))
    new_lows, new_widths = np.empty((2, len(halves), lows.shape[1]))
    start = 0
    for axis, count in enumerate(np.bincount(axes).tolist()):
        if not count:
            continue
        chosen, size = order[start // 2 :][:count], boxes.shape[axis + 1]
        after = int(np.prod(boxes.shape[axis + 2 :]))
        lines = (boxes if count == len(boxes) else boxes[chosen]).reshape(-1, size, after)
        matrix, both = _halving(size - 1), np.concatenate([lines, lines[:, ::-1]])
        # With nothing after the axis, one product of matrices replaces many with a vector.
        both = (both[..., 0] @ matrix.T)[..., None] if after == 1 else matrix @ both
        for side, half in enumerate([both[: len(lines)], both[len(lines) :, ::-1]]):
            part = slice(start, start := start + count)
            halves[part].reshape(lines.shape)[:] = half
            new_lows[part], new_widths[part] = lows[chosen], widths[chosen]
            new_widths[part, axis] /= 2
            new_lows[part, axis] += side * new_widths[part, axis]
    return halves, new_lows, new_widths
