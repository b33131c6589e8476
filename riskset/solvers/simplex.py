"""A dual simplex method that keeps one equation per row of the goal, not one per observation.

Any prices are dual feasible once every observation takes its cheapest action, so the method can
start from any guess. It ends at a vertex where the probabilities of the ties are all valid.
"""

from dataclasses import dataclass

import numpy as np

from riskset.numbers.arrays import Array, Scalar, divided, is_exact, like, product, solve, zeros
from riskset.solvers.line_search import Step, search
from riskset.solvers.program import Basis, Program

ROUNDING = 1e-13  # of the terms in a float sum


class StuckError(Exception):
    """The caps cannot be met, or rounding has stopped the method."""


@dataclass(frozen=True)
class Primal:
    """The rule at a basis: the probability of each tie's action, and each row's slack."""

    matrix: Array
    shares: Array
    slack: Array
    tolerance: Array

    def felt(self) -> Array:
        """Which ties' probabilities are large enough to move a row by more than rounding."""
        if is_exact(self.shares):
            return np.not_equal(self.shares, 0)
        effect = np.abs(self.matrix[:, 1:] * self.shares)
        return np.asarray((effect > self.tolerance[:, None]).any(axis=0))


class Simplex:
    def __init__(self, program: Program, basis: Basis) -> None:
        assert basis.choice is not None
        self.program, self.game = program, program.game
        self.prices, self.choice = basis.prices.copy(), basis.choice.copy()
        self.ties, self.moving = list(basis.ties), list(basis.moving)
        self.columns = np.arange(self.game.n)
        self.stalls = 0
        self.nudges: tuple[Array, Array] | None = None

    def run(self) -> tuple[Basis, Primal]:
        q = self.program.q
        for _ in range(100_000 if self.game.exact else 200 + 60 * q):
            primal = self.primal()
            release = self._release(primal)
            if release is None:
                return Basis(self.prices, self.choice, self.ties, self.moving), primal
            self._move(*release)
        raise StuckError

    def primal(self) -> Primal:
        program, game = self.program, self.game
        for _ in range(len(self.ties) + 2):
            risk = game.expect(game.excess, self.choice)
            levels = program.goal.apply(risk) + program.offset
            matrix = program.matrix(self.choice, self.ties)
            solution = solve(matrix[self.moving], -levels[self.moving])
            if not self._choose_likeliest(solution[1:]):
                break
        slack = -levels - product(matrix, solution)
        slack[self.moving] = 0
        tolerance = zeros(slack, program.q)
        if not game.exact:
            size = program.row_sizes @ (risk + program.settled) + np.abs(program.offset)
            tolerance = ROUNDING * (size + program.scored * abs(solution[0]))
        return Primal(matrix, solution[1:], slack, tolerance)

    def _choose_likeliest(self, shares: Array) -> bool:
        """Swap a choice that has little probability for a tie, so only ties can be negative."""
        values = shares.tolist()
        taken: dict[int, Scalar] = {}
        likeliest: dict[int, int] = {}
        for tie, (x, _) in enumerate(self.ties):
            taken[x] = taken.get(x, 0) + values[tie]
            if values[tie] >= values[likeliest.get(x, tie)]:
                likeliest[x] = tie
        swaps = [tie for x, tie in likeliest.items() if 100 * (1 - taken[x]) < values[tie]]
        for tie in swaps:
            x, action = self.ties[tie]
            self.ties[tie], self.choice[x] = (x, int(self.choice[x])), action
        return bool(swaps)

    def _release(self, primal: Primal) -> tuple[Array, Scalar] | None:
        """Give up the equation that gains most; return the prices' direction and the slope."""
        short = primal.slack < -primal.tolerance
        open_rows = short | (self.prices > 0)
        open_rows[self.moving] = False
        rows, ties = np.flatnonzero(open_rows), np.flatnonzero(primal.shares < 0)
        if len(ties):
            ties = ties[primal.felt()[ties]]
        if not len(rows) + len(ties):
            return None
        signs = np.where(short[rows], 1, -1)
        slopes = np.abs(np.concatenate([primal.slack[rows], primal.shares[ties]]))
        targets = zeros(slopes, (len(self.moving), len(slopes)))
        targets[:, : len(rows)] = primal.matrix[rows].T * -signs
        targets[ties + 1, np.arange(len(rows), len(slopes))] += 1

        basic = primal.matrix[self.moving].T
        if self.game.exact:  # one exact solve is dear enough
            best = int((slopes / (np.abs(targets).max(axis=0) + 1)).argmax())
            move = solve(basic, targets[:, best])
        else:  # steepest edge
            moves = solve(basic, targets)
            lengths = np.abs(moves).sum(axis=0)
            lengths[: len(rows)] += 1
            best = int((slopes / lengths).argmax())
            move = moves[:, best]
            move[np.abs(move) < 1e-15 * lengths[best]] = 0

        direction = zeros(move, self.program.q)
        direction[self.moving] = move
        if best < len(rows):
            direction[rows[best]] += int(signs[best])
            self.moving.append(int(rows[best]))
        else:
            del self.ties[ties[best - len(rows)]]
        return direction, slopes[best]

    def _over_choice(self, prices: Array) -> Array:
        """What each action costs beyond the chosen one."""
        weights = self.program.weights(prices)
        costs = self.game.costs(weights)
        margins: Array = divided(costs - costs[self.choice, self.columns], self.game.scale(weights))
        return margins

    def _move(self, direction: Array, slope: Scalar) -> None:
        program, game = self.program, self.game
        margins = self._over_choice(self.prices)
        rates = self._over_choice(direction)
        noise = None
        if not game.exact:
            margins[margins <= self._rounding(self.prices)] = 0
            noise = self._rounding(np.abs(direction))
            slope *= 1 - 1e-9  # stop at a switch that only rounding says is worth passing
        pinned = np.zeros(game.n, bool)
        if self.ties:
            at, actions = np.array(self.ties).T
            pinned[at], rates[actions, at] = True, 0
        if program.allowed is not None:
            margins, rates = _barred(margins, rates, ~program.allowed)

        step = search(margins, rates, noise, pinned, self.prices, direction, slope)
        if step is None:
            raise StuckError
        self.stalls = self.stalls + 1 if step.length == 0 else 0
        if self.stalls > 2:
            step = self._nudged(margins, rates, noise, pinned, direction, slope)
        else:
            self.nudges = None
            moved = self.prices + step.length * direction
            moved[moved <= game.tie * self.prices] = zeros(moved, 1)
            self.prices = moved
        self._enter(step)

    def _rounding(self, prices: Array) -> Array:
        sizes = self.game.costs(ROUNDING * (prices @ self.program.row_sizes))
        return np.asarray(sizes + sizes[self.choice, self.columns])

    def _nudged(
        self,
        margins: Array,
        rates: Array,
        noise: Array | None,
        pinned: Array,
        direction: Array,
        slope: Scalar,
    ) -> Step:
        """At a degenerate vertex, step as if every zero margin and price were a random
        infinitesimal. The nudged dual then rises at each pivot, so the method cannot cycle."""
        if self.nudges is None:
            draw = np.random.default_rng(0).integers
            fresh = like(rates, draw(2**20, 2**21, rates.shape)) * self.game.tally
            fresh[self.choice, self.columns] = 0
            self.nudges = fresh, like(rates, draw(2**20, 2**21, len(direction)))
        nudges, prices = self.nudges
        nudges, rates = _barred(nudges, rates, margins > 0)
        direction = np.where(self.prices > 0, zeros(direction, 1), direction)
        step = search(nudges, rates, noise, pinned, prices, direction, slope)
        if step is None:
            raise StuckError
        choice = self.choice.copy()
        choice[step.at[:-1]] = step.actions[:-1]
        nudges = nudges + step.length * rates
        nudges = np.abs(nudges - nudges[choice, self.columns])
        self.nudges = nudges, np.abs(prices + step.length * direction)
        return step

    def _enter(self, step: Step) -> None:
        self.choice[step.at[:-1]] = step.actions[:-1]
        x, action = int(step.at[-1]), int(step.actions[-1])
        if x < 0:
            self.moving.remove(action)
            self.prices[action] *= 0
        else:
            self.ties.append((x, action))


def _barred(margins: Array, rates: Array, barred: Array) -> tuple[Array, Array]:
    """Make barred actions fall behind, so that no step switches to them."""
    zero = zeros(rates, 1)
    return np.where(barred, zero + 1, margins), np.where(barred, zero, rates)
