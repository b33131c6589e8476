"""A test's chance of rejecting, in each state."""

import numpy as np

from riskset.criteria.neyman_pearson import null_states, rejection_chances
from riskset.numbers.arrays import Array, to_float
from riskset.plots import highlights, style
from riskset.plots.across import MAX_MARKED, state_axis
from riskset.plots.scales import Scale, number_ticks, place
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Mark, Subject
from riskset.problem import Problem


def draw(sheet: Sheet, subject: Subject) -> str:
    problem, test, ax = subject.problem, subject.test, sheet.ax
    null = null_states(problem._setting)
    order, places = state_axis(ax, problem)
    _shade_null(sheet, places, null[order])
    curves = (
        []
        if test is None
        else [(highlights.best_test(problem, test), to_float(rejection_chances(test.rule)))]
    )
    for found, mark in zip(highlights.marks(subject), subject.marks, strict=True):
        curves.append((found, _chances(problem, mark)))
    for index, (found, chances) in enumerate(curves):
        marker = {**found.marker, "ms": 9} if len(places) <= MAX_MARKED else {}
        points = np.column_stack([places, chances[order]])
        line = sheet.line(points, found.heading, **{**found.line, **marker})
        sheet.key(line, details=found.details if test is not None and not index else "")
    if test is not None:
        level = np.column_stack([ax.get_xlim(), [float(test.alpha)] * 2])
        name = highlights.level_name(test)
        sheet.key(sheet.line(level, name, color=style.INK, linewidth=1.1, linestyle=(0, (1, 2))))
    ax.set(ylim=(-0.04, 1.04), ylabel=f"P({style.fitted(problem.actions[1], 30)})")
    number_ticks(ax.yaxis)
    return "Power function"


def _chances(problem: Problem, mark: Mark) -> Array:
    if mark.rule is not None:
        return to_float(rejection_chances(mark.rule))
    return place([Scale.of_chances(problem, state) for state in range(len(mark.risk))], mark.risk)


def _shade_null(sheet: Sheet, places: Array, null: Array) -> None:
    """A band over each run of null states, reaching a little towards the next state."""
    left, right = sheet.ax.get_xlim()
    room = min(places[0] - left, np.diff(places).min() / 2)
    starts, ends = np.flatnonzero(np.diff(null, prepend=False, append=False)).reshape(-1, 2).T
    bands = [
        sheet.ax.axvspan(
            places[start] - room if start else left,
            places[end - 1] + room if end < len(places) else right,
            color=style.SHADE,
            linewidth=0,
            zorder=0,
        )
        for start, end in zip(starts, ends, strict=True)
    ]
    sheet.key(bands[0], "Null hypothesis")
