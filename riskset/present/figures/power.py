"""A test's chance of rejecting, in each state."""

from dataclasses import replace

import numpy as np

from riskset.numbers.arrays import Array
from riskset.present.figures import highlights, wording
from riskset.present.figures.data import Axis, Band, FigureData, LegendEntry, Shape, explained
from riskset.present.figures.request import Mark, Request
from riskset.present.figures.scales import Scale, coordinates
from riskset.present.figures.state_axis import MAX_MARKED, state_axis
from riskset.problem import Problem

_LEAST_JOINED = 8  # states; straight lines between fewer would be far from the true power
_CHANCE_LIMITS = (-0.04, 1.04)


def figure(request: Request) -> FigureData:
    problem, test, null = request.problem, request.test, set(request.problem.null)
    across, order, places = state_axis(problem)
    shapes = _null_bands(across, places, np.array([problem.states[i] in null for i in order]))
    curves = []
    if test is not None:
        curves.append((highlights.best_test(request, test), np.array(test.power_function, float)))
    for found, mark in zip(highlights.marks(request), request.marks, strict=True):
        # A mark's details are its risks, which this figure does not show.
        curves.append((replace(found, legend=LegendEntry(found.label)), _chances(problem, mark)))
    for found, chances in curves:
        points = np.column_stack([places, chances[order]])
        curve = replace(found.as_curve(points), marked=len(places) <= MAX_MARKED)
        shapes.append(curve if len(places) >= _LEAST_JOINED else found.as_points_of_first(points))
    if test is not None:
        level = np.column_stack([across.limits, [float(test.alpha)] * 2])
        shapes.append(explained("power level", level, highlights.level_name(test)))
    up = Axis(f"P({wording.fitted(problem.actions[1], 30)})", _CHANCE_LIMITS)
    return FigureData(request.kind, "Power function", (across, up), tuple(shapes))


def _chances(problem: Problem, mark: Mark) -> Array:
    """The probability of the second action in each state."""
    m = problem.shape.states
    if mark.rule is None:
        return coordinates([Scale.of_chances(problem, state) for state in range(m)], mark.risk)
    # That is the rule's risk when the second action costs 1 and the first nothing.
    data = problem.experiment if problem.has_data else None
    counting = Problem(
        [[0, 1]] * m, data, states=problem.states, actions=problem.actions, rows="states"
    )
    return np.array(counting.rule(mark.rule).risk, float)


def _null_bands(across: Axis, places: Array, null: Array) -> list[Shape]:
    """A band over each run of null states, reaching a little towards the next state."""
    left, right = across.limits
    room = min(places[0] - left, np.diff(places).min() / 2)
    runs = np.flatnonzero(np.diff(null, prepend=False, append=False)).reshape(-1, 2)
    bands: list[Shape] = []
    for start, end in runs:
        low = places[start] - room if start else left
        high = places[end - 1] + room if end < len(places) else right
        legend = None if bands else LegendEntry("Null hypothesis")
        bands.append(Band("null", np.array([low, high]), legend=legend))
    return bands
