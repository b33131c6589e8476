"""Non-random rules that no other non-random rule dominates: the Pareto front of their risks.

It is built one observation at a time, by the dynamic programme of Nemhauser and Ullmann.
"""

import numpy as np

from riskset.errors import LimitError
from riskset.numbers.arrays import Array, is_exact, whole
from riskset.solvers.game import Game

MAX_RULES = 20_000  # comparing them all takes some seconds
MAX_WORK = 500_000  # partial rules kept, over all observations
_BLOCK = 256  # rows compared with all the earlier ones at once
MAX_OBSERVATIONS = 5_000  # each is one pass over the partial rules


def front(points: Array, repeats: bool) -> Array:
    """The indices of the rows that no row dominates, with or without repeats of the same row."""
    if points.shape[1] != 2 or is_exact(points):  # ranks are quicker to compare
        points = np.column_stack([np.unique(each, return_inverse=True)[1] for each in points.T])
    order = np.lexsort(points.T[::-1])
    points = points[order]
    is_first = np.append(True, (points[1:] != points[:-1]).any(axis=1))
    distinct = points[is_first]
    # In this lexicographic order, only an earlier row can dominate a later one.
    keep = np.ones(len(distinct), bool)
    if points.shape[1] == 2:
        keep[1:] = distinct[1:, 1] < np.minimum.accumulate(distinct[:-1, 1])
    else:
        columns = distinct.T.astype(np.int32)
        for start in range(0, len(distinct), _BLOCK):
            block = columns[:, start : start + _BLOCK]
            earlier = columns[:, np.flatnonzero(keep[: start + _BLOCK])]
            below = np.ones((block.shape[1], earlier.shape[1]), bool)
            for own, others in zip(block[1:], earlier[1:], strict=True):
                below &= others <= own[:, None]
            own_start = earlier.shape[1] - block.shape[1]
            below[:, own_start:] &= np.tri(block.shape[1], k=-1, dtype=bool)
            keep[start : start + _BLOCK] = ~below.any(axis=1)
    return np.sort(order[keep[is_first.cumsum() - 1] & (is_first | repeats)])


def undominated_choices(game: Game) -> list[Array]:
    """In order. A rule whose first few observations are dominated is dominated itself."""
    too_many = LimitError(
        f"listing the undominated non-random rules would pass the limit of {MAX_RULES:,} rules"
    )
    if game.n > MAX_OBSERVATIONS:
        raise too_many
    game = game.as_exact
    likelihood, loss = whole(game.likelihood)[0], whole(game.regret)[0]
    sums, history, work = np.zeros((1, game.m), object), [], 0
    for x in range(game.n):
        steps = loss.T * likelihood[:, x]
        actions = front(steps, repeats=True)
        work += len(sums) * len(actions)
        if work > MAX_WORK:
            raise too_many
        sums = (sums[:, None] + steps[actions]).reshape(-1, game.m)
        kept = front(sums, repeats=True)
        if len(kept) > MAX_RULES:
            raise too_many
        sums = sums[kept]
        history.append((kept // len(actions), actions[kept % len(actions)]))
    return list(trace(history, np.arange(len(sums))))


def trace(history: list[tuple[Array, Array]], ends: Array) -> Array:
    """The actions that led to these sums, given each level's parents and actions."""
    choices = np.empty((len(ends), len(history)), np.intp)
    for level, (parents, actions) in reversed(list(enumerate(history))):
        choices[:, level], ends = actions[ends], parents[ends]
    return choices
