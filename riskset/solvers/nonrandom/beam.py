"""Good non-random rules near a given rule, by beam search in floats. Nothing here is a proof.

Observations are decided one at a time. A node is judged as a whole rule, with the undecided ones
left as they were: by its priced sum of levels, plus a penalty on the rows that stand above that.
The penalty grows as fewer observations are left to even the rows out.
"""

from typing import Literal

import numpy as np

from riskset.numbers.arrays import Array
from riskset.numbers.tolerances import TIE
from riskset.solvers.nonrandom import pareto
from riskset.solvers.part import Part

Order = Literal["forwards", "backwards", "heavy first"]

_BUDGET = 6_000_000  # additions in one search
_WIDTHS = (4, 512)  # the least and the most
_FIRST_PENALTY, _LAST_PENALTY = 0.1, 0.5  # on the length of the rows' overshoot
_LEAST_CAP_PRICE = 0.1  # so that passing a cap costs something even where no cap has a price


def improve(part: Part, prices: Array, chances: Array, order: Order) -> Array | None:
    """Each observation's pair in the best rule found; None if none was within the caps.

    ``chances`` are the pairs' probabilities to start from.
    """
    effects, scored = part.effects, part.scored
    centres = np.add.reduceat(effects * chances[:, None], part.starts)
    moves, nodes = effects - centres[part.owner], (part.offset + centres.sum(axis=0))[None]
    # Passing a cap costs more than the caps' prices, so that it never pays.
    factors = np.where(scored, 1, 2 * max(prices[~scored].sum(), _LEAST_CAP_PRICE))
    width, depths = int(np.clip(_BUDGET // effects.size, *_WIDTHS)), _depths(part, chances, order)
    counts, history = np.diff(part.starts, append=len(effects)), []
    for done, depth in enumerate(depths.tolist(), 1):
        first, options = part.starts[depth], counts[depth]
        nodes = (nodes[:, None] + moves[first : first + options]).reshape(-1, len(scored))
        kept = np.arange(len(nodes))
        if len(nodes) > width:
            priced = nodes @ prices
            over = np.maximum(nodes * factors - priced[:, None] * scored, 0)
            penalty = _FIRST_PENALTY + (_LAST_PENALTY - _FIRST_PENALTY) * (done / len(depths)) ** 2
            scores = priced + penalty * np.sqrt(np.einsum("ij,ij->i", over, over))
            kept = scores.argsort()
            # Twins, which symmetric problems are full of, would crowd out the rest.
            kept = kept[np.diff(scores[kept], prepend=-np.inf) > TIE * np.abs(scores[kept])][:width]
            nodes = nodes[kept]
        history.append((kept // options, first + kept % options))
    values = np.where((nodes[:, ~scored] <= 0).all(axis=1), nodes[:, scored].max(axis=1), np.inf)
    if values.min() == np.inf:
        return None
    chosen = np.empty(len(depths), np.intp)
    chosen[depths] = pareto.trace(history, np.array([values.argmin()]))[0]
    return chosen


def _depths(part: Part, chances: Array, order: Order) -> Array:
    """Neighbouring observations move the same rows; light ones can mend what heavy ones upset."""
    if order != "heavy first":
        return np.arange(len(part.starts))[:: 1 if order == "forwards" else -1]
    whole = np.maximum.reduceat(chances, part.starts) == 1
    return np.lexsort([-np.maximum.reduceat(part.effects.max(axis=1), part.starts), whole])
