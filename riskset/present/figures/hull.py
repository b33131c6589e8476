"""The faces and edges of the hull of points in three dimensions, which may be flat.

The algorithm is Quickhull (Barber, Dobkin and Huhdanpaa, 1996). Points are first rounded to a grid
of integers, so that which side of a face a point is on is decided exactly.
"""

from dataclasses import dataclass

import numpy as np

from riskset.numbers.arrays import Array
from riskset.present.figures.geometry import around, to_unit_box

_FLAT = 1e-7  # of the extent; a thinner solid is a polygon or a segment
_GRID = 2**20  # the finest grid on which a 3 × 3 determinant fits 64 bits
_ROUNDING_STEPS = 2  # of the grid; rounding can lift a point this far off the face that it is in
_PLANE_DECIMALS = 7  # triangles whose planes agree this far are one face
_STRAIGHT = 1e-13  # twice the area under which three points are in one line


@dataclass(frozen=True, eq=False)
class Hull:
    """Each face lists points in order round it. Normals point outwards, within the unit box."""

    faces: list[list[int]]
    normals: Array
    edges: list[tuple[int, int]]


def hull(points: Array) -> Hull:
    unit = to_unit_box(points)
    unit = unit - unit.mean(axis=0)
    _, sizes, basis = np.linalg.svd(np.vstack([unit, np.zeros((2, 3))]), full_matrices=False)
    rank, flat = int((sizes > _FLAT).sum()), unit @ basis.T
    if rank < 2:
        ends = [(int(flat[:, 0].argmin()), int(flat[:, 0].argmax()))]
        return Hull([], np.empty((0, 3)), ends if rank else [])
    faces: list[list[int]]
    if rank == 2:
        faces, normals = [_polygon(flat[:, :2])], basis[2:]
    else:
        faces, normals = _merged_faces(unit, _triangles(to_unit_box(flat)))
    sides = (pair for face in faces for pair in zip(face, [*face[1:], face[0]], strict=True))
    return Hull(faces, normals, sorted({(min(pair), max(pair)) for pair in sides}))


def _polygon(points: Array) -> list[int]:
    """The corners of a hull in the plane, anticlockwise.

    In order round an inner point, any point where the path does not turn left is no corner.
    """
    ring: list[int] = around(points).tolist()
    while len(ring) > 3:
        corners = points[ring]
        into, out = corners - np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0) - corners
        turns = into[:, 0] * out[:, 1] - into[:, 1] * out[:, 0]
        if turns.min() > _STRAIGHT:
            break
        del ring[turns.argmin()]
    return ring


def _normals(points: Array, triangles: Array) -> Array:
    """By the right-hand rule; the length of each is twice its triangle's area."""
    first, second = (points[triangles[:, i]] - points[triangles[:, 0]] for i in (1, 2))
    after, before = [1, 2, 0], [2, 0, 1]
    return np.asarray(first[:, after] * second[:, before] - first[:, before] * second[:, after])


def _tetrahedron(grid: Array) -> Array:
    """The faces of a large tetrahedron among the points, each anticlockwise from outside."""
    a = grid[:, 0].argmin()
    offsets = grid - grid[a]
    b = np.linalg.norm(offsets, axis=1).argmax()
    normals = np.cross(offsets[b], offsets)
    c = np.linalg.norm(normals, axis=1).argmax()
    heights = offsets @ normals[c]
    d = np.abs(heights).argmax()
    if heights[d] > 0:
        b, c = c, b
    return np.array([(a, b, c), (b, a, d), (c, b, d), (a, c, d)])


def _triangles(unit: Array) -> Array:
    """The surface of a solid hull. Each step adds the point that is furthest outside a face."""
    grid = (unit * _GRID).round().astype(np.int64)
    triangles = np.empty((0, 3), np.intp)
    planes = np.empty((0, 4), np.int64)  # a normal and an offset
    furthest, heights = np.empty(0, np.intp), np.empty(0)
    homogeneous = np.column_stack([grid, np.full(len(grid), -1)])
    coordinates = homogeneous.T.astype(float)
    new, kept = _tetrahedron(grid), np.empty(0, np.bool_)
    while True:
        normals = _normals(grid, new)
        new_planes = np.column_stack([normals, (normals * grid[new[:, 0]]).sum(axis=1)])
        above = new_planes / np.linalg.norm(normals, axis=1, keepdims=True) @ coordinates
        triangles = np.concatenate([triangles[kept], new])
        planes = np.concatenate([planes[kept], new_planes])
        furthest = np.concatenate([furthest[kept], above.argmax(axis=1)])
        heights = np.concatenate([heights[kept], above.max(axis=1)])
        if heights.max() <= _ROUNDING_STEPS:
            return triangles
        apex = int(furthest[heights.argmax()])
        kept = planes @ homogeneous[apex] <= 0
        # The faces that the apex sees give way to a cone from it to their rim.
        sides = {s for a, b, c in triangles[~kept].tolist() for s in ((a, b), (b, c), (c, a))}
        new = np.array([(a, b, apex) for a, b in sorted(sides) if (b, a) not in sides])


def _merged_faces(points: Array, triangles: Array) -> tuple[list[list[int]], Array]:
    """Triangles in one plane make one face. The origin is inside the solid."""
    normals = _normals(points, triangles)
    areas = np.linalg.norm(normals, axis=1, keepdims=True)
    proper = areas[:, 0] > _STRAIGHT
    triangles, normals = triangles[proper], normals[proper] / areas[proper]
    offsets = (normals * points[triangles[:, 0]]).sum(axis=1, keepdims=True)
    equations = np.hstack([normals, -offsets]) * np.sign(offsets)
    planes, kinds = np.unique(equations.round(_PLANE_DECIMALS) + 0.0, axis=0, return_inverse=True)
    faces = []
    for index, normal in enumerate(planes[:, :3]):
        corners = np.unique(triangles[kinds.ravel() == index])
        seen = np.delete(points[corners], np.abs(normal).argmax(), axis=1)
        faces.append(corners[_polygon(seen)].tolist())
    return faces, planes[:, :3]
