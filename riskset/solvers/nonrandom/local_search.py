"""Better non-random rules by tabu search with row weights, in floats. Nothing here is a proof.

The search aims just below the best value so far, and switches one observation's action at a time
to cut the weighted sum of the rows' overshoot. Where no switch helps, the rows that overshoot gain
weight, which pushes the search out of that local minimum (Morris's breakout method).
"""

import numpy as np

from riskset.numbers.arrays import Array
from riskset.solvers.part import Part

_ADDITIONS = 1_000_000_000  # in about a second
_STEP_COST = 30_000  # what a step's NumPy calls cost, in additions
_TENURE = 10  # steps for which an observation that has switched stays so
_TENURES = 3  # lengths that take turns, so that the search does not fall into a cycle
_GROWTH = 2.0  # of an overshooting row's weight, at a local minimum
_LEAST_WEIGHT = 0.01  # shared among the rows, so that none is forgotten
_AIM = 0.1  # of the gap between the best value and the bound


def improve(part: Part, chosen: Array, prices: Array, seconds: float) -> Array:
    """Each observation's pair in the best rule within the caps that is met on the way from this.

    The steps are counted, not timed, so that every run gives the same rule.
    """
    effects, scored, owner = part.effects, part.scored, part.owner
    bound = prices @ part.offset + np.minimum.reduceat(effects @ prices, part.starts).sum()
    chosen, best, value = chosen.copy(), chosen, np.inf
    levels, moves = part.offset + effects[chosen].sum(axis=0), effects - effects[chosen[owner]]
    ends, free_from = np.append(part.starts[1:], len(effects)), np.zeros(len(effects), int)
    weights, ceilings = prices + 1 / len(prices), np.where(scored, levels[scored].max(), 0)
    trials = np.empty_like(moves)
    for step in range(int(seconds * _ADDITIONS) // (effects.size + _STEP_COST)):
        if (levels[~scored] <= 0).all() and levels[scored].max() < value:
            best, value = chosen.copy(), levels[scored].max()
            ceilings[scored] = value - _AIM * (value - bound)
        over = levels - ceilings
        costs = np.maximum(moves, -over, out=trials) @ weights + over @ weights
        costs[chosen] = costs[free_from > step] = np.inf
        pair = costs.argmin()
        if costs[pair] >= np.maximum(over, 0) @ weights:
            weights[over > 0] *= _GROWTH
            weights /= weights.sum()
            weights += _LEAST_WEIGHT / len(weights)
        if costs[pair] < np.inf:
            own = slice(part.starts[owner[pair]], ends[owner[pair]])
            levels += moves[pair]
            moves[own] = effects[own] - effects[pair]
            chosen[owner[pair]], free_from[own] = pair, step + _TENURE + step % _TENURES
    return best
