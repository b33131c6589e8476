"""The one linear program, over the probability of each action at each observation.

A goal has q rows, each a linear function of the risk vector minus a limit. The program minimises
the largest scored row and keeps the others at or below zero. Its dual has one price per row: the
prices are non-negative, the scored ones sum to 1, and ``prices @ rows`` weighs the states.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from riskset.numbers.arrays import Array, Scalar, identity, like, product, to_exact, to_float, zeros
from riskset.solvers.game import Game


@dataclass(frozen=True, eq=False)
class Goal:
    rows: Array
    limits: Array
    scored: Array

    @classmethod
    def worst_of(cls, rows: Array, limits: Array | None = None) -> "Goal":
        limits = zeros(rows, len(rows)) if limits is None else limits
        return cls(rows, limits, np.ones(len(rows), bool))

    @classmethod
    def capped(cls, weights: Array, caps: Array) -> "Goal":
        """Minimise a weighted risk, with a cap on the risk in every state."""
        rows = np.vstack([weights, identity(weights, len(weights))])
        return cls(rows, np.concatenate([zeros(caps, 1), caps]), np.arange(len(rows)) == 0)

    def levels(self, risk: Array) -> Array:
        return product(self.rows, risk) - self.limits  # type: ignore[no-any-return]

    def value(self, risk: Array) -> Scalar:
        return self.levels(risk)[self.scored].max()


@dataclass(eq=False)
class Basis:
    """Prices, and the equations that hold them in place.

    Each tie (x, a) says that action a costs the same at x as ``choice[x]``. One more row than
    there are ties is ``moving``; the other rows' prices are held, at zero once a vertex is
    reached. Without a choice, only the prices are a guess worth starting from.
    """

    prices: Array
    choice: Array | None = None
    ties: list[tuple[int, int]] = field(default_factory=list)
    moving: list[int] = field(default_factory=list)


class Program:
    """A goal on a game's excess risk. ``allowed`` is a k × n mask of the actions to choose from,
    and ``settled`` is the excess risk of any observations that have been left out."""

    def __init__(
        self, game: Game, goal: Goal, allowed: Array | None = None, settled: Array | int = 0
    ) -> None:
        self.game, self.goal, self.settled = game, goal, settled
        self.rows, self.scored = goal.rows, goal.scored
        self.allowed = None if allowed is None else np.broadcast_to(allowed, (game.k, game.n))
        self.q = len(goal.rows)
        # A shift that all scored rows share changes nothing, and would cost floats their digits.
        self.offset = goal.levels(game.floor)
        self.offset[self.scored] -= self.offset[self.scored].max()
        if isinstance(settled, np.ndarray):
            self.offset += product(goal.rows, settled)

    @cached_property
    def unit_column(self) -> Array:
        return like(self.rows, self.scored.astype(int))

    @cached_property
    def row_sizes(self) -> Array:
        return np.abs(self.rows)  # type: ignore[no-any-return]

    def weights(self, prices: Array) -> Array:
        return product(self.rows.T, prices)

    def columns(self, choice: Array, at: Array, actions: Array) -> Array:
        """How each row changes when the rule switches to these actions at these observations."""
        excess = self.game.excess
        change = excess.take(actions, axis=1) - excess.take(choice[at], axis=1)
        return product(self.rows, self.game.likelihood.take(at, axis=1) * change)

    def matrix(self, choice: Array, ties: list[tuple[int, int]]) -> Array:
        """The basic columns: one for the value, then one per tie."""
        at, actions = np.array(ties, np.intp).reshape(-1, 2).T
        return np.concatenate([self.unit_column[:, None], self.columns(choice, at, actions)], 1)

    def costs(self, weights: Array, at: Array | slice) -> Array:
        """The costs, with actions that are not allowed priced out."""
        costs = self.game.costs(weights, at)
        if self.allowed is None:
            return costs
        return np.where(self.allowed[:, at], costs, self.prohibitive(weights))

    def prohibitive(self, weights: Array) -> Scalar:
        return 4 * np.abs(weights).sum() * self.game.excess.max() + 1

    def part(self, observations: Array, choice: Array) -> "Program":
        """The program at some observations, with the others held to this choice."""
        game, held = self.game, choice.copy()
        held[observations] = game.k
        padded = np.concatenate([game.excess, zeros(game.excess, (game.m, 1))], axis=1)
        allowed = None if self.allowed is None else self.allowed[:, observations]
        settled = self.settled + game.expect(padded, held)
        return Program(game.at(observations), self.goal, allowed, settled)

    def rough(self) -> "Program":
        """The program in floats, scaled so that the largest excess is 1."""
        game, scale = self.game, self.game.excess.max() or 1
        # Columns that would underflow keep their shape, and so their best action.
        mass = np.where(game.mass > 0, np.maximum(to_float(game.mass), 1e-150), 0)
        limits = np.clip(to_float(-self.offset / scale), -1e150, 1e150)
        goal = Goal(to_float(self.rows), limits, self.scored)
        return Program(Game(game.rough.loss, game.rough.likelihood * mass), goal, self.allowed)

    def exactly(self) -> "Program":
        """The program on the exact values of its floats."""
        # Float rows sum to 1 only to rounding, so the floor must stay out of the sums.
        game = Game(to_exact(self.game.excess), to_exact(self.game.likelihood))
        goal = Goal(to_exact(self.rows), to_exact(-self.offset), self.scored)
        return Program(game, goal, self.allowed)
