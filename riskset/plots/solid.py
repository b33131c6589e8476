"""Three states: the risk set as a solid, seen from the side of its admissible faces."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from mpl_toolkits.mplot3d.proj3d import proj_transform
from scipy.spatial import KDTree

from riskset.numbers.arrays import Array
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import Cast, every_rule
from riskset.plots.hull import Hull, hull
from riskset.plots.scales import Scale, number_ticks, padded, place
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject
from riskset.problem import Problem

_GOOD, _OTHER = "#6aa8e0", "#fafafa"
_VIEWS = ((-24, -125), (24, 35))  # from the best corner: of losses, of payoffs
_MOST_POINTS = 40
_WEIGHTS = np.array([1e-9, *2.0 ** np.arange(9)])  # what each state may weigh in a direction


def draw(sheet: Sheet, subject: Subject) -> str:
    problem = subject.problem
    scales = [Scale.of(problem, losses) for losses in problem._setting.game.loss]
    ax: Any = sheet.ax
    ax.view_init(*subject.options.view or _VIEWS[problem.quantity == "payoff"])
    cast = every_rule(problem)
    points = _listed(sheet, problem, cast, scales) if cast else _sampled(sheet, problem, scales)
    cast = cast or Cast([], complete=False)
    shown = cast if len(cast.spots) <= _MOST_POINTS else Cast(cast.admissible, complete=True)
    sheet.rules(shown, scales)
    answers = highlights.every(subject, cast)
    for answer in answers:
        sheet.highlight(answer, place(scales, answer.risks))
    _frame(sheet, subject, scales, np.vstack([points, *(place(scales, a.risks) for a in answers)]))

    named = shown.worth_naming(14)
    texts = [(spot.label, spot.risk) for spot in named]
    for text, risk in [*texts, *((answer.label, answer.risks[0]) for answer in answers)]:
        sheet.label(text, np.array(proj_transform(*place(scales, risk), ax.get_proj())[:2], float))
    return wording.set_word(problem)


def _listed(sheet: Sheet, problem: Problem, cast: Cast, scales: list[Scale]) -> Array:
    points = place(scales, np.array([spot.risk for spot in cast.spots]))
    shape = hull(points)

    def admissible(corners: Sequence[int]) -> bool:
        """A face or an edge is admissible if a mixture of all its corners is."""
        spots = [cast.spots[corner] for corner in corners]
        parts = [(Fraction(1, len(spots)), spot.rules[0]) for spot in spots]
        return all(s.admissible for s in spots) and bool(problem.admissibility(problem.mix(parts)))

    good = list(map(admissible, shape.faces))
    _faces(sheet, points, shape, good, smooth=False)
    bold = []
    for edge in shape.edges:
        if admissible(edge):
            look = {"color": style.BLUE, "linewidth": 2.2, "zorder": 4}
            bold.append(sheet.line(points[list(edge)], "Admissible edge", **look))
        elif not shape.faces:
            sheet.key(sheet.line(points[list(edge)], "Dominated edge", color=style.GREY))
    if bold:
        sheet.key(bold[0])
    return points


def _directions() -> Array:
    """Weights of every sign; finest where all are positive, since that side is shown."""
    some = _WEIGHTS[[0, 1, 3, 5, 7, 9]]
    weights = np.array([*product(_WEIGHTS, repeat=3), *product([*some, *-some], repeat=3)])
    largest: Array = weights[np.abs(weights).max(axis=1) == _WEIGHTS[-1]]
    return largest


def _sampled(sheet: Sheet, problem: Problem, scales: list[Scale]) -> Array:
    """Too many rules to list: join the extreme points in a spread of directions."""
    game, weights = geometry.sketch(problem, [0, 1, 2], scales), _directions()
    extent = np.ptp(game.loss, axis=1)
    points = geometry.supporting(game, problem.terms.shown(weights) / np.where(extent, extent, 1))
    shape = hull(points)
    # A face is marked if its corners are all Bayes for positive priors, and it has some slope.
    unit = geometry.to_unit_box(points)
    bayes = np.asarray(KDTree(unit[(weights > 0).all(axis=1)]).query(unit)[0]) < 1e-4
    slopes = (problem.terms.shown(shape.normals) < -1e-9).sum(axis=1)
    sloping = slopes >= 2 if len(slopes) > 1 else np.abs(np.sign(shape.normals).sum(axis=1)) == 3
    good = sloping & np.array([bayes[face].all() for face in shape.faces], np.bool_)
    _faces(sheet, points, shape, good.tolist(), smooth=len(shape.faces) > 1)
    for edge in () if shape.faces else shape.edges:
        sheet.key(sheet.line(points[list(edge)], wording.set_word(problem), color=style.BLUE))
    return points


def _faces(sheet: Sheet, points: Array, shape: Hull, good: list[bool], smooth: bool) -> None:
    if not shape.faces:
        return
    light = 0.72 + 0.28 * np.abs(shape.normals @ (0.0, 0.6, 0.8))
    fills = np.where(np.array(good)[:, None], to_rgb(_GOOD), to_rgb(_OTHER)) * light[:, None]
    edges = 0.8 * fills if smooth else np.tile(to_rgb(style.GREY), (len(fills), 1))
    fills = np.column_stack([fills, np.where(good, 0.85, 0.55) * (not smooth) + smooth])
    # matplotlib pads faces of unequal length with uninitialised numbers, so pad them here.
    longest = max(map(len, shape.faces))
    faces = points[np.array([face + face[-1:] * (longest - len(face)) for face in shape.faces])]
    # Its sorting by depth goes wrong for thin faces; of a convex solid, the far side comes first.
    ax: Any = sheet.ax
    up, turn = np.radians([ax.elev, ax.azim])
    near = shape.normals @ (np.cos(up) * np.cos(turn), np.cos(up) * np.sin(turn), np.sin(up)) > 0
    for side, layer in ((~near, 0.9), (near, 1)):
        if side.any():
            look = {"facecolors": fills[side], "edgecolors": edges[side], "linewidths": 0.5}
            ax.add_collection3d(Poly3DCollection(faces[side], zorder=layer, **look))
    visible = np.array(good)[near] if smooth else good
    for verdict, colour, name in ((True, _GOOD, "Admissible"), (False, _OTHER, "Dominated")):
        if verdict in visible:
            sheet.key(Patch(fc=0.9 * np.array(to_rgb(colour)), ec=style.GREY), f"{name} face")


def _frame(sheet: Sheet, subject: Subject, scales: list[Scale], points: Array) -> None:
    problem = subject.problem
    ax: Any = sheet.ax
    ax.computed_zorder = False
    ax.set_proj_type("ortho")
    ax.set_box_aspect((1, 1, 1), zoom=0.92)
    limits = [padded(column) for column in points.T]
    ax.set(xlim=limits[0], ylim=limits[1], zlim=limits[2])
    for axis, state, scale in zip(
        (ax.xaxis, ax.yaxis, ax.zaxis), problem.states, scales, strict=True
    ):
        number_ticks(axis, 5)
        name = f"{wording.risk_word(problem)}{scale.note}: {wording.state_name(state, 24)}"
        axis.set_label_text(style.fitted(name, 26, 2))
        axis.labelpad = 10
        axis.set_pane_color((1, 1, 1, 0))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks_position("lower")
        axis.set_label_position("lower")
    sheet.box = (5.4, 5.4)
