"""Three states: the risk set as a solid, seen from the side of its admissible faces."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from riskset.numbers.arrays import Array
from riskset.present.figures import geometry, highlights, wording
from riskset.present.figures.approximate import PooledTables
from riskset.present.figures.data import (
    Axis,
    Curve,
    Faces,
    FigureData,
    Label,
    LegendEntry,
    Shape,
    explained,
)
from riskset.present.figures.hull import Hull, hull
from riskset.present.figures.request import Request
from riskset.present.figures.scales import Scale, coordinates, padded
from riskset.present.figures.shown_rules import ShownRules, every_rule
from riskset.problem import Problem
from riskset.vocabulary.terms import capital

View = tuple[float, float]  # elevation and azimuth, in degrees

_FROM_BELOW, _FROM_ABOVE = (-24, -125), (24, 35)
_MOST_POINTS = 40  # with more, only the admissible ones are shown
_MOST_NAMED = 14
_TITLE_WIDTH = 26  # characters
_WEIGHTS = np.array([1e-9, *2.0 ** np.arange(9)])  # what each state may weigh in a direction
_SAME_POINT = 1e-4  # of the solid's extent
_LEAST_SLOPE = 1e-9  # a smaller part of a unit normal is rounding


def figure(request: Request) -> FigureData:
    problem = request.problem
    scales = [Scale.of(problem, losses) for losses in problem.loss]
    view = request.view or (_FROM_ABOVE if problem.terms.is_gain else _FROM_BELOW)
    rules = every_rule(problem) or ShownRules([], complete=False)
    if rules.complete:
        points = coordinates(scales, np.array([point.risk for point in rules.points]))
        shapes = list(_listed(problem, rules, points, view))
    else:
        points, shapes = _sampled(problem, scales, view)
    crowded = len(rules.points) > _MOST_POINTS
    shown = ShownRules(rules.admissible, complete=True) if crowded else rules
    shapes += shown.as_points(scales)
    labels = [Label(p.label, coordinates(scales, p.risk)) for p in shown.worth_naming(_MOST_NAMED)]
    for answer in highlights.every(request, rules):
        at = coordinates(scales, answer.risks)
        shapes.append(answer.as_points(at))
        labels.append(Label(answer.label, at[0]))
        points = np.vstack([points, at])
    axes = []
    for state, scale, values in zip(problem.states, scales, points.T, strict=True):
        name = f"{wording.risk_title(problem)}{scale.note}: {wording.state_name(state, 24)}"
        axes.append(Axis(wording.fitted(name, _TITLE_WIDTH, 2), padded(values)))
    title = capital(problem.terms.risk_set)
    return FigureData(request.kind, title, tuple(axes), tuple(shapes), tuple(labels), view=view)


def _listed(problem: Problem, rules: ShownRules, points: Array, view: View) -> Iterator[Shape]:
    solid = hull(points)

    def admissible(corners: Sequence[int]) -> bool:
        """A face or an edge is admissible if a mixture of all its corners is."""
        at = [rules.points[corner] for corner in corners]
        parts = [(Fraction(1, len(at)), point.rules[0]) for point in at]
        return all(p.admissible for p in at) and bool(problem.admissibility(problem.mix(parts)))

    if solid.faces:
        verdicts = np.array(list(map(admissible, solid.faces)))
        yield _faces(points, solid, verdicts, view, smooth=False)
    name = "Admissible edge"
    good = list(filter(admissible, solid.edges))
    for index, edge in enumerate(good):
        legend = None if index else LegendEntry(name)
        yield Curve("admissible edge", points[list(edge)], name, legend=legend)
    for edge in () if solid.faces or good else solid.edges:
        yield explained("dominated edge", points[list(edge)], "Dominated edge")


def _directions() -> Array:
    """Weights of every sign; finest where all are positive, since that side is shown."""
    some = _WEIGHTS[[0, 1, 3, 5, 7, 9]]
    weights = np.array([*product(_WEIGHTS, repeat=3), *product([*some, *-some], repeat=3)])
    largest: Array = weights[np.abs(weights).max(axis=1) == _WEIGHTS[-1]]
    return largest


def _sampled(problem: Problem, scales: list[Scale], view: View) -> tuple[Array, list[Shape]]:
    """Too many rules to list: join the extreme points in a spread of directions."""
    tables, weights = PooledTables.of(problem, [0, 1, 2], scales), _directions()
    extent = np.ptp(tables.loss, axis=1)
    points = tables.extreme_points(problem.terms.shown(weights) / np.where(extent, extent, 1))
    solid = hull(points)
    if not solid.faces:
        name = capital(problem.terms.risk_set)
        return points, [explained("unjudged edge", points[list(e)], name) for e in solid.edges]
    # A face is marked if its corners are all Bayes for positive priors, and it has some slope.
    unit = geometry.to_unit_box(points)
    gaps = np.linalg.norm(unit[:, None] - unit[(weights > 0).all(axis=1)], axis=2)
    bayes = gaps.min(axis=1) < _SAME_POINT
    smooth = len(solid.faces) > 1
    if smooth:
        sloping = (problem.terms.shown(solid.normals) < -_LEAST_SLOPE).sum(axis=1) >= 2
    else:  # a flat set's normal may point either way
        sloping = np.abs(np.sign(solid.normals).sum(axis=1)) == 3
    verdicts = sloping & np.array([bayes[face].all() for face in solid.faces])
    return points, [_faces(points, solid, verdicts, view, smooth)]


def _faces(points: Array, solid: Hull, admissible: Array, view: View, smooth: bool) -> Faces:
    up, turn = np.radians(view)
    near = solid.normals @ (np.cos(up) * np.cos(turn), np.cos(up) * np.sin(turn), np.sin(up)) > 0
    visible = admissible[near] if smooth else admissible  # only a smooth solid is opaque
    headings = ((True, "Admissible face"), (False, "Dominated face"))
    return Faces(
        "face",
        points,
        faces=tuple(map(tuple, solid.faces)),
        normals=solid.normals,
        admissible=admissible,
        near=near,
        smooth=smooth,
        face_legend=tuple(pair for pair in headings if pair[0] in visible),
    )
