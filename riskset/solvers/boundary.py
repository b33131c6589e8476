"""Two states: the lower boundary of the risk set, for the price of one sort.

The risk set is a sum of copies of the loss columns' hull, one per observation, each stretched
along the axes by its likelihoods. So its boundary is all their edges in order of steepness.
"""

from itertools import pairwise

import numpy as np

from riskset.numbers.arrays import Array, Scalar, divided, like, ranks, zeros
from riskset.solvers.game import Game
from riskset.solvers.goal import Goal
from riskset.solvers.strategy import Strategy


def _corners(loss: Array) -> list[int]:
    """The actions at the corners of the loss columns' lower-left hull, left to right."""
    xs, ys = loss.tolist()
    hull: list[int] = []
    for c in sorted(range(len(xs)), key=lambda action: (xs[action], ys[action])):
        if hull and ys[c] >= ys[hull[-1]]:
            continue
        while len(hull) > 1:
            a, b = hull[-2:]
            if (ys[a] - ys[b]) / (xs[b] - xs[a]) > (ys[b] - ys[c]) / (xs[c] - xs[b]):
                break
            hull.pop()
        hull.append(c)
    return hull


class Boundary:
    """Edges run from the corner with the least first risk to the one with the least second."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.corners = np.array(_corners(game.loss), np.min_scalar_type(game.k))
        points = game.loss[:, self.corners]
        run, drop = points[0, 1:] - points[0, :-1], points[1, :-1] - points[1, 1:]
        first, second = game.likelihood
        # An observation that rules one state out has no edges: it stays at one end of the hull.
        everywhere = bool(game.integer_likelihood[0].min() > 0)
        self.shared = slice(None) if everywhere else np.flatnonzero((first > 0) & (second > 0))
        self.outside = np.zeros(game.n, self.corners.dtype)
        if not everywhere:
            self.outside[(first == 0) & (second > 0)] = len(run)
        first, second = first[self.shared], second[self.shared]

        with np.errstate(over="ignore"):
            self.flatness = _outer(run / drop, first / second)
        # What the edges are sorted and compared by.
        self.keys = self.flatness
        if game.exact:
            self.keys = ranks(self.flatness.ravel()).reshape(self.flatness.shape)
        self.order = self.keys.ravel().argsort()
        # Each coordinate is summed from the end where it is least, so tiny risks keep their digits.
        (points, unit), (chances, denominator) = game.integer_regret, game.integer_likelihood
        self.scale = unit * denominator
        points = points[:, self.corners]
        sides = abs(points[:, 1:] - points[:, :-1])
        runs, drops = (_outer(sides[s], chances[s, self.shared]).take(self.order) for s in (0, 1))
        self.xs, self.ys = np.zeros((2, len(self.order) + 1), chances.dtype)
        np.cumsum(runs, out=self.xs[1:])
        np.cumsum(drops[::-1], out=self.ys[-2::-1])

    def _choice(self, passed: Array) -> Array:
        """The rule that has walked the edges in this mask."""
        position = self.outside.copy()
        position[self.shared] = passed.sum(axis=0, dtype=position.dtype)
        return self.corners.take(position)

    def ends(self) -> tuple[Array, Array]:
        """The risks at the left and right ends."""
        left, right = (self._choice(np.full(self.flatness.shape, side)) for side in (False, True))
        return self.game.expect(self.game.loss, left), self.game.expect(self.game.loss, right)

    def vertices(self) -> Array:
        """The corners from left to right, one per row."""
        left, right = self.ends()
        keys = self.keys.take(self.order)
        turns = np.flatnonzero(keys[1:] > keys[:-1] * (1 + self.game.tie)) + 1
        inner = (
            divided(np.column_stack([self.xs[turns], self.ys[turns]]), self.scale)
            + self.game.least_loss
        )
        return np.vstack([left, inner, right] if len(keys) else [left])

    def optimum(self, goal: Goal) -> tuple[Strategy, Array]:
        """The best rule and the prices, for a goal whose two rows are the two risks."""
        game, scored = self.game, goal.scored.tolist()
        # The rule sought is where `balance`, which rises along the boundary, reaches zero.
        offsets = goal.limits - game.least_loss
        level = int(scored[1]) * offsets[0] - int(scored[0]) * offsets[1]
        low, high = 0, len(self.order)

        def balance(corner: int) -> Scalar:
            return (
                divided(scored[1] * self.xs[corner] - scored[0] * self.ys[corner], self.scale)
                - level
            )

        at_left = balance(low) > 0 or (high == 0 and scored[0] and balance(low) == 0)
        if at_left or balance(high) < 0 or high == 0:
            end = self._choice(np.full(self.flatness.shape, not at_left))
            first = at_left if all(scored) else scored[0]
            return game.pure(end), like(game.loss, [int(first), int(not first)])
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if balance(middle) <= 0 else (low, middle)

        key, flatness = self.keys.flat[self.order[low]], self.flatness.flat[self.order[low]]
        before, after = self.keys < key * (1 - game.tie), self.keys <= key * (1 + game.tie)
        under, over = -balance(int(np.count_nonzero(before))), balance(int(np.count_nonzero(after)))
        prices = np.array([flatness * 0 + 1, flatness])
        strategy = _blend(game, self._choice(before), self._choice(after), under, over)
        return strategy, prices / sum(prices[goal.scored])


def _outer(few: Array, many: Array) -> Array:
    return many[None] if few.tolist() == [1] else few[:, None] * many


def _blend(game: Game, before: Array, after: Array, under: Scalar, over: Scalar) -> Strategy:
    """The mixture of two rules that balances a shortfall and an overshoot; ties share a weight."""
    if under <= 0 or over <= 0:
        return game.pure(before if under <= 0 else after)
    at = np.flatnonzero(before != after)
    codes = before[at].astype(int) * game.k + after[at]
    pairs = sorted(set(codes.tolist()))
    shares = zeros(game.loss, (len(pairs), game.k))
    for row, pair in enumerate(pairs):
        old, new = divmod(pair, game.k)
        shares[row, old], shares[row, new] = over / (under + over), under / (under + over)
    choice = before.astype(np.min_scalar_type(game.k + len(pairs)))
    choice[at] = game.k + np.array(pairs).searchsorted(codes)
    return Strategy(choice, shares)


def outline(game: Game) -> Array:
    """Every vertex of the risk set, anticlockwise from the left end of the lower boundary."""
    arcs = []
    for signs in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
        mirror = like(game.loss, signs)
        arc = Boundary(Game(game.loss * mirror[:, None], game.likelihood)).vertices() * mirror
        arcs.append(arc if signs[0] == signs[1] else arc[::-1])
    joined = [arcs[0]] + [
        arc[1:] if (arc[0] == earlier[-1]).all() else arc for earlier, arc in pairwise(arcs)
    ]
    ring = np.vstack(joined)
    return ring[:-1] if len(ring) > 1 and (ring[0] == ring[-1]).all() else ring
