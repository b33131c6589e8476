"""The long step of the dual simplex method: how far to move the prices in one direction."""

from dataclasses import dataclass

import numpy as np

from riskset.numbers.arrays import Array, Scalar


@dataclass(frozen=True)
class Step:
    """A distance, and the switches on the way there. The last switch stops the step and enters
    the basis; if its observation is -1, its "action" is a row whose price has reached zero."""

    length: Scalar
    at: Array
    actions: Array


def search(
    margins: Array,
    rates: Array,
    noise: Array | None,
    pinned: Array,
    prices: Array,
    direction: Array,
    slope: Scalar,
) -> Step | None:
    """Pass switches of the best action while the dual still rises; None if it rises for ever.

    ``margins`` and ``rates`` (k × n) are each action's cost over the chosen one, and its change
    per unit step. Rates within ``noise`` are rounding. No step passes a switch at a ``pinned``
    observation, since that would break its ties.
    """
    falling = np.flatnonzero(direction < 0)
    lengths = prices[falling] / -direction[falling]
    first = lengths.argsort()[:1]
    lengths, actions, at = lengths[first], falling[first], np.full(len(first), -1)
    drops = np.full(len(first), slope, margins.dtype)
    limit = lengths[0] if len(first) else None

    columns, reached = np.arange(margins.shape[1]), None
    ahead, closing = margins, rates
    while len(columns):
        action, column = np.nonzero(closing < (0 if noise is None else -noise[:, columns]))
        drop = -closing[action, column]
        length = ahead[action, column] / drop
        if reached is not None:
            length = np.maximum(length, reached[column])
        near = np.arange(len(length)) if limit is None else np.flatnonzero(length <= limit)
        if not len(near):
            break
        # Keep each observation's nearest switch. Its next one is found in the next round.
        near = near[length[near].argsort()]
        rank = np.full(len(columns), len(near))
        np.minimum.at(rank, column[near], np.arange(len(near)))
        near = near[np.sort(rank[rank < len(near)])]
        where, known = columns[column[near]], len(at)

        lengths = np.concatenate([lengths, length[near]])
        drops = np.concatenate([drops, np.where(pinned[where], slope, drop[near])])
        at, actions = np.concatenate([at, where]), np.concatenate([actions, action[near]])
        order = lengths.argsort(kind="stable")
        stop = int(drops[order].cumsum().searchsorted(slope))
        passed = order[:stop][order[:stop] >= known]
        columns, reached, taken = at[passed], lengths[passed], actions[passed]
        if stop < len(order):
            limit = lengths[order[stop]]
        order = order[: stop + 1]
        lengths, drops, at, actions = lengths[order], drops[order], at[order], actions[order]
        if len(margins) == 2:
            break
        ahead = margins[:, columns] - margins[taken, columns]
        closing = rates[:, columns] - rates[taken, columns]
    return Step(lengths[-1], at, actions) if len(at) else None
