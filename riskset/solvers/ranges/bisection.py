"""The largest value of a function on an interval, with an estimate of how much it may be short.

A grid is bisected wherever a parabola, curved more than the function is nearby, could rise above
the largest value so far: branch and bound with estimated bounds.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskset.numbers.arrays import Array
from riskset.numbers.tolerances import UNDERFLOW

_GROWTH = 4  # a search may add about this many points for each that it was given,
_SPARE_POINTS = 500  # and these; a flat, noisy risk would take any number
_CURVATURE_MARGIN = 3  # a safety factor, since curvature is only estimated


def refine_maximum(
    risk: Callable[[Array], Array], thetas: Array, precision: float
) -> tuple[Array, Array, float]:
    """Halve every step of θ that might hide a risk above the rest by a share ``precision``.

    Gives the finer grid, its risks, and how far above them the largest risk may still lie.
    """
    risks, budget = risk(thetas), _GROWTH * len(thetas) + _SPARE_POINTS
    while np.isfinite(risks).all():
        excess = _upper_estimates(thetas, risks) - risks.max()
        middles = thetas[:-1] + np.diff(thetas) / 2
        halvable = (thetas[:-1] < middles) & (middles < thetas[1:])
        steps = np.flatnonzero(halvable & (excess > precision * abs(risks.max())))
        if not len(steps) or len(thetas) > budget:
            return thetas, risks, float(excess[halvable].max())
        thetas = np.insert(thetas, steps + 1, middles[steps])
        risks = np.insert(risks, steps + 1, risk(middles[steps]))
    return thetas, risks, np.inf


def _upper_estimates(thetas: Array, risks: Array) -> Array:
    """The top of a parabola over each step, more curved than the risk is anywhere near it.

    Unlike a search for peaks among the samples, this is not misled by a sharp dip beside a peak.
    """
    widths, rises = np.diff(thetas), np.diff(risks)
    curvatures = -np.diff(rises / widths) / (widths[1:] + widths[:-1])
    parabolas = (
        _CURVATURE_MARGIN
        * widths**2
        * sliding_window_view(np.pad(curvatures.clip(0), 3), 6).max(axis=1)
    )
    above = (parabolas - np.abs(rises)).clip(0) ** 2 / (4 * parabolas + UNDERFLOW)
    return np.asarray(np.maximum(risks[1:], risks[:-1]) + above)
