"""Shapes in floats, as fine as a page can show. They decide no verdict."""

import numpy as np

from riskset.numbers.arrays import Array, is_exact, to_float
from riskset.numbers.tolerances import TIE

_FINEST = 2e-4  # of a shape's extent
_THINNED_FROM = 200  # vertices
_CLEAR = 0.04  # of the extent: a point this far from the others has room for a label


def to_unit_box(points: Array) -> Array:
    """Points of either kind in floats from 0 to 1, without blowing up mere rounding."""
    low, high = points.min(axis=0), points.max(axis=0)
    varied = high - low > (0 if is_exact(points) else TIE * np.maximum(-low, high))
    return np.where(varied, to_float((points - low) / np.where(varied, high - low, 1)), 0)


def travelled(points: Array) -> Array:
    """How far along a path each vertex is, in steps across and up its bounding box."""
    lengths: Array = np.abs(np.diff(to_unit_box(points), axis=0)).sum(axis=1)
    return np.concatenate([[0], lengths.cumsum()])


def thinned(points: Array) -> Array:
    """A convex path without the vertices that a page cannot show."""
    if len(points) < _THINNED_FROM:
        return points
    steps = np.flatnonzero(np.diff(travelled(points) // _FINEST))
    kept = np.unique(np.concatenate([[0, len(points) - 1], steps, steps + 1]))
    return points.take(kept[_simplified(to_unit_box(points[kept]))], axis=0)


def _simplified(path: Array) -> Array:
    """The vertices that Douglas and Peucker's algorithm keeps, splitting all stretches at once."""
    kept, vertices = np.array([0, len(path) - 1]), np.arange(len(path) - 1)
    while True:
        stretch = kept.searchsorted(vertices, "right") - 1
        gaps = distance_to_segment(path[:-1], path[kept[stretch]], path[kept[stretch + 1]])
        widest = np.maximum.reduceat(gaps, kept[:-1])[stretch]
        furthest = np.flatnonzero((gaps == widest) & (gaps > _FINEST))
        if not len(furthest):
            return kept
        kept = np.sort(np.append(kept, furthest[np.diff(stretch[furthest], prepend=-1) > 0]))


def distance_to_segment(points: Array, starts: Array, ends: Array) -> Array:
    """In the plane. The arguments broadcast, with the coordinates last."""
    (x, y), (dx, dy) = np.moveaxis(points - starts, -1, 0), np.moveaxis(ends - starts, -1, 0)
    length = dx * dx + dy * dy
    share = ((x * dx + y * dy) / np.where(length > 0, length, 1)).clip(0, 1)
    return np.asarray(np.hypot(x - share * dx, y - share * dy))


def area_and_centroid(ring: Array) -> tuple[float, Array]:
    """Of a convex polygon, as a fan of triangles from its first corner."""
    first, second = ring[1:-1] - ring[0], ring[2:] - ring[0]
    areas = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2
    area = float(areas.sum())
    return area, ring[0] + areas @ (first + second) / (3 * area or 1)


def closed(ring: Array) -> Array:
    """A polygon's corners as a path that ends where it starts."""
    return np.vstack([ring, ring[:1]])


def isolated(points: Array) -> Array:
    """The points that stand clear of the others, from the clearest."""
    unit = to_unit_box(points)
    gaps = np.linalg.norm(unit[:, None] - unit, axis=2) + np.eye(len(unit))
    nearest = gaps.min(axis=1)
    order: Array = (-nearest).argsort(kind="stable")
    return order[: np.count_nonzero(nearest > _CLEAR)]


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
