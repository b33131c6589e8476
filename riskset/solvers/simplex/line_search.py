"""The long-step ratio test of the dual simplex method.

As the prices move in one direction, each variable's margin changes at a fixed rate. The dual
objective rises at some slope, which drops whenever an observation's best action switches. The step
passes such switches until the slope is spent.
"""

from typing import NamedTuple

import numpy as np

from riskset.numbers.arrays import Array, Scalar


class Switches(NamedTuple):
    """In order: after a step of this length, ``new`` takes over from ``old``, and the slope drops.

    The last switch ends the step.
    """

    lengths: Array
    drops: Array
    old: Array
    new: Array


def long_step(
    candidates: Array,
    margins: Array,
    rates: Array,
    noise: Array,
    owner: Array,
    chosen: Array,
    blocked: Array,
    slope: Scalar,
) -> Switches | None:
    """None if nothing ever switches. Differences of rates within ``noise`` are rounding.

    ``chosen`` and ``blocked`` have an entry for each ``owner`` of variables: the variable that it
    starts with, and whether its first switch must end the step.
    """
    found: Switches | None = None
    reached, spent = None, False
    # Each round finds the next switch of the owners whose last one was passed.
    while True:
        old = chosen[owner[candidates]]
        drops = rates[old] - rates[candidates]
        closing = np.flatnonzero(drops > noise[candidates] + noise[old])
        new, old, drops = candidates[closing], old[closing], drops[closing]
        lengths = (margins[new] - margins[old]) / drops
        if reached is not None:
            lengths = np.maximum(lengths, reached[owner[new]])
        order = lengths.argsort()
        if found is not None and spent:
            order = order[lengths[order] <= found.lengths[-1]]
        if not len(order):
            return found
        nearest = np.empty(len(chosen), np.intp)
        nearest[owner[new[order[::-1]]]] = order[::-1]
        is_first = nearest[owner[new[order]]] == order
        first, later = order[is_first], order[~is_first]
        drops[blocked[owner[new]]] = slope
        switches = Switches(lengths[first], drops[first], old[first], new[first])
        if found is not None:
            joined = [np.concatenate(parts) for parts in zip(found, switches, strict=True)]
            merged = joined[0].argsort(kind="stable")
            switches = Switches(*(column[merged] for column in joined))
        stop = int(switches.drops.cumsum().searchsorted(slope))
        found, spent = Switches(*(part[: stop + 1] for part in switches)), stop < len(switches.new)
        if spent:
            later = later[lengths[later] <= found.lengths[-1]]
        candidates = new[later[~blocked[owner[new[later]]]]]
        if not len(candidates):
            return found
        chosen, reached = chosen.copy(), np.empty(len(chosen), lengths.dtype)
        chosen[owner[new[first]]], reached[owner[new[first]]] = new[first], lengths[first]
