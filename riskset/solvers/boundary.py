"""Two states: the lower boundary of the risk set, for the price of one sort.

The risk set is a sum of copies of the loss columns' hull, one per observation, each stretched
along the axes by its likelihoods. So its boundary is all their edges in order of steepness.
"""

from itertools import pairwise

import numpy as np

from riskset.numbers.arrays import Array, Scalar, like, zeros
from riskset.solvers.game import Game, Strategy
from riskset.solvers.program import Goal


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
        run, drop = np.diff(points[0]), -np.diff(points[1])
        first, second = game.likelihood
        # An observation that rules one state out has no edges: it stays at one end of the hull.
        everywhere = bool(game.likelihood.min() > 0)
        self.shared = slice(None) if everywhere else np.flatnonzero((first > 0) & (second > 0))
        self.outside = np.zeros(game.n, self.corners.dtype)
        if not everywhere:
            self.outside[(first == 0) & (second > 0)] = len(run)
        first, second = first[self.shared], second[self.shared]

        with np.errstate(over="ignore"):
            self.flatness = _outer(run / drop, first / second)
        self.order = self.flatness.ravel().argsort()
        # Each coordinate is summed from the end where it is least, so tiny risks keep their digits.
        self.xs, self.ys = (zeros(first, len(self.order) + 1) for _ in range(2))
        np.cumsum(_outer(run, first).take(self.order), out=self.xs[1:])
        np.cumsum(_outer(drop, second).take(self.order)[::-1], out=self.ys[-2::-1])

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
        flatness = self.flatness.take(self.order)
        turns = np.flatnonzero(flatness[1:] > flatness[:-1] * (1 + self.game.tie)) + 1
        inner = np.column_stack([self.xs[turns] + self.game.floor[0], self.ys[turns]])
        inner[:, 1] += self.game.floor[1]
        return np.vstack([left, inner, right] if len(flatness) else [left])

    def optimum(self, goal: Goal) -> tuple[Strategy, Array]:
        """The best rule and the prices, for a goal whose two rows are the two risks."""
        game, scored = self.game, goal.scored.tolist()
        # The rule sought is where `balance`, which rises along the boundary, reaches zero.
        tilt = like(game.loss, [int(scored[1]), -int(scored[0])])
        level = tilt @ (goal.limits - game.floor)
        low, high = 0, len(self.order)

        def balance(corner: int) -> Scalar:
            return tilt[0] * self.xs[corner] + tilt[1] * self.ys[corner] - level

        at_left = balance(low) > 0 or (high == 0 and scored[0] and balance(low) == 0)
        if at_left or balance(high) < 0 or high == 0:
            end = self._choice(np.full(self.flatness.shape, not at_left))
            first = at_left if all(scored) else scored[0]
            return game.pure(end), like(game.loss, [int(first), int(not first)])
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if balance(middle) <= 0 else (low, middle)

        flatness = self.flatness.flat[self.order[low]]
        before = self._choice(self.flatness < flatness * (1 - game.tie))
        after = self._choice(self.flatness <= flatness * (1 + game.tie))
        under, over = (tilt @ game.expect(game.excess, c) - level for c in (before, after))
        prices = np.array([flatness * 0 + 1, flatness])
        return _blend(game, before, after, -under, over), prices / prices[goal.scored].sum()


def _outer(few: Array, many: Array) -> Array:
    return many[None] if few.tolist() == [1] else few[:, None] * many


def _blend(game: Game, before: Array, after: Array, under: Scalar, over: Scalar) -> Strategy:
    """The mixture of two rules that balances a shortfall and an overshoot; ties share a weight."""
    if under <= 0 or over <= 0:
        return game.pure(before if under <= 0 else after)
    at = np.flatnonzero(before != after)
    pairs, kinds = np.unique(before[at].astype(int) * game.k + after[at], return_inverse=True)
    shares = zeros(game.loss, (len(pairs), game.k))
    shares[np.arange(len(pairs)), pairs // game.k] = over / (under + over)
    shares[np.arange(len(pairs)), pairs % game.k] = under / (under + over)
    choice = before.astype(np.min_scalar_type(game.k + len(pairs)))
    choice[at] = game.k + kinds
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
