"""Three states: the risk set as a solid, seen from the side of its admissible faces."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from mpl_toolkits.mplot3d.proj3d import proj_transform

from riskset.numbers.arrays import Array
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import Cast, every_rule
from riskset.plots.hull import Hull, hull
from riskset.plots.scales import Scale, number_ticks, padded, place
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject
from riskset.problem.problem import Problem

_GOOD, _OTHER = "#5f9bd1", "#ececec"
_MOST_POINTS = 40
_GRID = 12  # steps along each side of each octant of directions


def draw(sheet: Sheet, subject: Subject) -> str:
    problem = subject.problem
    scales = [Scale.of(problem, losses) for losses in problem.setting.game.loss]
    cast = every_rule(problem)
    points = _listed(sheet, problem, cast, scales) if cast else _sampled(sheet, problem, scales)
    cast = cast or Cast([], complete=False)
    if len(cast.spots) > _MOST_POINTS:
        shown = Cast(cast.admissible, complete=True)
    else:
        shown = cast
    sheet.rules(shown, scales)
    answers = highlights.every(subject, cast)
    for answer in answers:
        sheet.highlight(answer, place(scales, answer.risks))
    _frame(sheet, subject, scales, np.vstack([points, *(place(scales, a.risks) for a in answers)]))

    ax: Any = sheet.ax
    named = shown.worth_naming(12)
    texts = [
        (a.label, a.risks[0]) for a in answers if not named or not a.heading.startswith("Bayes")
    ]
    for text, risk in [*texts, *((spot.label, spot.risk) for spot in named)]:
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


def _sampled(sheet: Sheet, problem: Problem, scales: list[Scale]) -> Array:
    """Too many rules to list: join the extreme points in a spread of directions."""
    game = geometry.sketch(problem, [0, 1, 2], scales)
    steps = np.arange(-_GRID, _GRID + 1)
    grid = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 3)
    grid = grid[np.abs(grid).sum(axis=1) == _GRID]
    extent = np.ptp(game.loss, axis=1)
    # No weight is zero, so each point is admissible in the octant where all are positive.
    weights = np.vstack([grid**3 + nudge for nudge in (1e-3, -1e-3)]) / np.where(extent, extent, 1)
    points = geometry.supporting(game, weights)
    shape = hull(points)
    good = (problem.shown(shape.normals) < 0).all(axis=1)
    if len(shape.faces) == 1:
        good |= (problem.shown(shape.normals) > 0).all(axis=1)
    _faces(sheet, points, shape, good.tolist(), smooth=len(shape.faces) > 1)
    for edge in () if shape.faces else shape.edges:
        sheet.key(sheet.line(points[list(edge)], wording.set_word(problem), color=style.BLUE))
    return points


def _faces(sheet: Sheet, points: Array, shape: Hull, good: list[bool], smooth: bool) -> None:
    if not shape.faces:
        return
    light = 0.8 + 0.2 * np.abs(shape.normals @ (0.2, 0.5, 0.84))
    colours = np.where(np.array(good)[:, None], to_rgb(_GOOD), to_rgb(_OTHER)) * light[:, None]
    if smooth:
        look: dict[str, Any] = {"facecolors": colours, "edgecolors": colours, "linewidths": 0.3}
    else:
        clear = np.column_stack([colours, np.where(good, 0.85, 0.55)])
        look = {"facecolors": clear, "edgecolors": style.GREY, "linewidths": 0.6}
    ax: Any = sheet.ax
    ax.add_collection3d(Poly3DCollection([points[face] for face in shape.faces], zorder=1, **look))
    for verdict, colour, name in ((True, _GOOD, "Admissible"), (False, _OTHER, "Dominated")):
        if verdict in good:
            sheet.key(Patch(fc=colour, ec=style.GREY), f"{name} face")


def _frame(sheet: Sheet, subject: Subject, scales: list[Scale], points: Array) -> None:
    problem = subject.problem
    ax: Any = sheet.ax
    ax.computed_zorder = False
    ax.set_proj_type("ortho")
    ax.set_box_aspect((1, 1, 1), zoom=0.92)
    ax.view_init(
        *subject.options.view or ((24, 35) if problem.quantity == "payoff" else (-24, -125))
    )
    limits = [padded(column) for column in points.T]
    ax.set(xlim=limits[0], ylim=limits[1], zlim=limits[2])
    for axis, state, scale in zip(
        (ax.xaxis, ax.yaxis, ax.zaxis), problem.states, scales, strict=True
    ):
        number_ticks(axis, 4)
        name = f"{wording.risk_word(problem)} in {wording.state_name(state, 24)}{scale.note}"
        axis.set_label_text(style.fitted(name, 26, 2))
        axis.set_pane_color((1, 1, 1, 0))
    sheet.box = (5.4, 5.4)
