"""The faces and edges of the hull of points in three dimensions, which may be flat."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from riskset.numbers.arrays import Array
from riskset.plots.geometry import around, to_unit_box

_FLAT = 1e-7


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
        faces, normals = [list(map(int, ConvexHull(flat[:, :2]).vertices))], basis[2:]
    else:
        faces, normals = _merged_faces(unit)
    sides = (pair for face in faces for pair in zip(face, [*face[1:], face[0]], strict=True))
    return Hull(faces, normals, sorted({(min(pair), max(pair)) for pair in sides}))


def _merged_faces(points: Array) -> tuple[list[list[int]], Array]:
    """Qhull gives triangles; those in one plane make one face."""
    solid = ConvexHull(points)
    planes, kinds = np.unique(solid.equations.round(7) + 0.0, axis=0, return_inverse=True)
    faces = []
    for index, normal in enumerate(planes[:, :3]):
        corners = np.unique(solid.simplices[kinds.ravel() == index])
        seen = np.delete(points[corners], np.abs(normal).argmax(), axis=1)
        faces.append(corners[around(seen)].tolist())
    return faces, planes[:, :3]
