"""Three states: the triangle of priors, divided by Bayes rule."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, rounded
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import Cast, every_rule
from riskset.plots.scales import Scale
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject
from riskset.problem import Problem
from riskset.solvers.cones import prior_corners

CORNERS = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])
_TINTS = ("#e9f1f8", "#f6d9b0", "#a9c7e3", "#d5e8cb", "#dcc3e0", "#ffffff")
_MOST_NAMED = 30
_MOST_DIVIDED = 400  # observations × actions
_CONTOUR_STEPS = 48


def draw(sheet: Sheet, subject: Subject) -> str:
    problem, game = subject.problem, subject.problem._setting.game
    cast, title = every_rule(problem), "Bayes rule for each prior"
    if cast is not None:
        _regions(sheet, problem, cast)
    elif game.n * game.k <= _MOST_DIVIDED:
        _borders(sheet, problem)
    else:
        _contours(sheet, problem)
        title = f"{wording.best_bayes_word(problem)} for each prior"
    _triangle(sheet, problem)
    for answer, found in zip(highlights.bayes(subject, cast), subject.bayes, strict=True):
        sheet.highlight(answer, _at([found.prior]))
    if subject.options.minimax:
        best = problem.minimax()
        star = sheet.points(_at([best.prior]), "Least favourable prior", **highlights.STAR)
        sheet.key(star, details=highlights.least_favourable(best))
    for look, mark in zip(highlights.marks(subject), subject.marks, strict=True):
        if mark.rule is None:
            raise RiskSetError(
                f"on the triangle of priors, the mark {quote(mark.label)} must be a rule"
            )
        ring = _ring(problem.bayes_priors(mark.rule).vertices)
        line = sheet.line(np.vstack([ring, ring[:1]]), look.heading, **look.line | look.marker)
        sheet.key(line, details="Bayes in this region" if len(ring) else "Bayes for no prior")
    return title


def _at(priors: Sequence[Any]) -> Array:
    return np.asarray(np.reshape([list(map(rounded, p)) for p in priors], (-1, 3)) @ CORNERS)


def _ring(priors: Sequence[Any]) -> Array:
    points = _at(priors)
    return points[geometry.around(points)] if len(points) else points


def _regions(sheet: Sheet, problem: Problem, cast: Cast) -> None:
    rings = (
        (spot, _ring(problem.bayes_priors(spot.rules[0]).vertices)) for spot in cast.admissible
    )
    shapes = [(spot, ring, shapely.Polygon(ring)) for spot, ring in rings if len(ring) > 2]
    shapes = sorted((s for s in shapes if s[2].area > 1e-7), key=lambda shape: -shape[2].area)
    tints: list[str] = []
    for index, (spot, ring, shape) in enumerate(shapes):
        near = shapely.dwithin(
            shape, np.array([other for _, _, other in shapes[:index]], object), 1e-6
        )
        used = [tint for tint, touches in zip(tints, near, strict=True) if touches]
        tints.append(min(_TINTS, key=used.count))
        sheet.ax.fill(*ring.T, color=tints[-1], linewidth=0, label=spot.label, zorder=0)
        sheet.line(np.vstack([ring, ring[:1]]), color=style.INK, linewidth=0.9)
        if index < _MOST_NAMED:
            middle = np.array(shape.centroid.coords[0])
            sheet.label(spot.label, middle, region=ring, optional=len(shapes) > 12)
    sheet.key(Patch(fc=_TINTS[0], ec=style.INK), "Priors with one Bayes rule")


def _borders(sheet: Sheet, problem: Problem) -> None:
    """The Bayes rule changes wherever the best action at one observation does."""
    game, rings = problem._setting.game, []
    for x in range(game.n):
        part = game.at(np.array([x]))
        regions = (prior_corners(part, part.pure(np.array([a]))) for a in range(game.k))
        rings += [np.vstack([ring, ring[:1]]) for ring in map(_ring, regions) if len(ring) > 2]
    sheet.ax.fill(*CORNERS.T, color=_TINTS[0], zorder=0)
    sheet.ax.add_collection(LineCollection(rings, colors=style.BLUE, linewidths=0.7))
    sheet.key(Line2D([], [], color=style.BLUE, linewidth=0.7), "The Bayes rule changes")


def _contours(sheet: Sheet, problem: Problem) -> None:
    """The regions are too small to see, so show the value instead."""
    scale, steps = Scale.of(problem, problem._setting.game.loss), _CONTOUR_STEPS
    counts = [(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)]
    priors = np.array(counts) / steps
    game = geometry.sketch(problem, [0, 1, 2], [scale] * 3)
    values = (geometry.supporting(game, problem.terms.shown(priors)) * priors).sum(axis=1)
    sheet.ax.fill(*CORNERS.T, color=_TINTS[0], zorder=0)
    if np.ptp(values) > 1e-9 * np.abs(values).max():
        look: dict[str, Any] = {"colors": style.BLUE, "linewidths": 1.1, "linestyles": "-"}
        xs, ys = (priors @ CORNERS).T
        curves = sheet.ax.tricontour(xs, ys, values, 7, **look)
        sheet.ax.clabel(
            curves, fmt=lambda value: wording.number(float(value)), fontsize=style.SMALL
        )
        name = f"Equal {wording.bayes_word(problem)}{scale.note}"
        sheet.key(Line2D([], [], color=style.BLUE, linewidth=1.1), name)


def _triangle(sheet: Sheet, problem: Problem) -> None:
    """Each side is a scale of one state's probability; ticks point along its level lines."""
    ax = sheet.ax
    ax.set(xlim=(-0.13, 1.13), ylim=(-0.18, 0.95), aspect="equal")
    ax.set_axis_off()
    sheet.box = (5.7, 5.7 * 1.13 / 1.26)
    sheet.line(CORNERS[[0, 1, 2, 0]], color=style.INK, linewidth=1.4)
    for state, angle in zip(range(3), (60, 0, -60), strict=True):
        end, start, far = CORNERS[state], CORNERS[state - 1], CORNERS[state - 2]
        tick = start - far
        for share in np.arange(1, 6) / 5:
            foot = start + share * (end - start)
            sheet.line(
                np.array([foot, far + share * (end - far)]),
                color=style.GREY,
                linewidth=0.5,
                alpha=0.4,
                zorder=0.5,
            )
            sheet.line(np.array([foot, foot + 0.018 * tick]), color=style.INK, linewidth=0.9)
            x, y = foot + 0.058 * tick
            ax.text(x, y, f"{share:g}", ha="center", va="center", fontsize=10)
        middle = (start + end) / 2
        name = f"P({wording.state_name(problem.states[state], 32)})"
        x, y = middle + 0.165 * (middle - far)
        ax.text(x, y, name, rotation=angle, rotation_mode="anchor", ha="center", va="center")
