"""An axis of states, for curves that run across them."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from riskset.numbers.arrays import Array
from riskset.present.figures.data import Axis
from riskset.present.figures.scales import padded
from riskset.present.figures.wording import fitted, number
from riskset.problem import Problem

MAX_MARKED = 15  # states that each get a marker
MARGIN = 0.05  # of the axis, at each end
_MOST_TICKS = 25
_LARGEST_NUMBER = 1e100  # larger states are only names
# Lengths in characters.
_AXIS_WIDTH = 54
_LONGEST_NAME = 24
_ROOMY = 16  # with this much room for each, names lie flat whatever their length


class StateAxis(NamedTuple):
    """The axis, the order in which states are drawn, and their places on it in that order."""

    axis: Axis
    order: Array
    places: Array


def _is_number(state: Any) -> bool:
    return type(state) in (int, float, Fraction) and bool(abs(state) < _LARGEST_NUMBER)


def state_axis(problem: Problem) -> StateAxis:
    """States that are numbers stand at their values, and others at equal steps."""
    states = problem.states
    numeric = all(map(_is_number, states))
    places = np.array(states, float) if numeric else np.arange(len(states), dtype=float)
    if len(np.unique(places)) < len(states):
        numeric, places = False, np.arange(len(states), dtype=float)
    order = places.argsort()
    places = places[order]
    axis = Axis("State", padded(places, MARGIN))
    names = [
        number(states[i]) if numeric and isinstance(states[i], float) else str(states[i])
        for i in order
    ]
    if numeric and len(states) > 1:
        room = np.diff(places).min() / np.ptp(places) * _AXIS_WIDTH
        if room < max(map(len, names)) + 1 or len(set(names)) < len(names):
            return StateAxis(axis, order, places)
    return StateAxis(_with_names(axis, places, names, numeric), order, places)


def _with_names(axis: Axis, places: Array, names: list[str], numeric: bool) -> Axis:
    stride = -(-len(names) // _MOST_TICKS)
    ticks, names = tuple(places[::stride].tolist()), names[::stride]
    width = _LONGEST_NAME if numeric else min(_LONGEST_NAME, _AXIS_WIDTH // len(ticks) - 1)
    longest_word = max(len(word) for name in names for word in [*name.split(), ""])
    flat = width >= _ROOMY or (longest_word <= width and max(map(len, names)) <= 2 * width)
    shown = (fitted(name, width, 3) if flat else fitted(name, _LONGEST_NAME) for name in names)
    return replace(axis, ticks=ticks, tick_names=tuple(shown), slanted=not flat)
