"""An axis of states, for curves that run across them."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from riskset.numbers.arrays import Array
from riskset.plots import style, wording
from riskset.plots.scales import number_ticks, padded
from riskset.problem import Problem

MAX_MARKED = 15  # states that each get a marker and a tick
_MOST_TICKS = 25
_LETTERS = 54  # that fit along the axis


def _is_number(state: Any) -> bool:
    return type(state) in (int, float, Fraction) and bool(abs(state) < 1e100)


def state_axis(ax: Axes, problem: Problem) -> tuple[Array, Array]:
    """Set the axis up. Gives the order in which states are drawn, and their places on it."""
    states = problem.states
    numeric = all(map(_is_number, states))
    places = np.array(states, float) if numeric else np.arange(len(states), dtype=float)
    if len(np.unique(places)) < len(states):
        numeric, places = False, np.arange(len(states), dtype=float)
    order = places.argsort()
    places = places[order]
    ax.set(xlim=padded(places, 0.05), xlabel="State")
    names = [
        wording.number(states[i]) if numeric and isinstance(states[i], float) else str(states[i])
        for i in order
    ]
    if numeric and len(states) > 1:
        room = np.diff(places).min() / np.ptp(places) * _LETTERS
        if room < max(map(len, names)) + 1 or len(set(names)) < len(names):
            number_ticks(ax.xaxis)
            return order, places
    stride = -(-len(states) // _MOST_TICKS)
    ticks, names = places[::stride], names[::stride]
    width = min(24, _LETTERS // len(ticks) - 1)
    longest_word = max(len(word) for name in names for word in [*name.split(), ""])
    if numeric or width >= 16 or (longest_word <= width and max(map(len, names)) <= 2 * width):
        ax.set_xticks(ticks, [style.fitted(name, 24 if numeric else width, 3) for name in names])
    else:
        slant: dict[str, Any] = {
            "rotation": 40 if len(ticks) <= 16 else 90,
            "rotation_mode": "anchor",
            "ha": "right",
            "va": "center",
        }
        ax.set_xticks(ticks, [style.fitted(name, 24) for name in names], **slant)
        ax.tick_params(axis="x", pad=7)
    return order, places
