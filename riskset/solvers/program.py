"""The one linear program, over the probability of each action at each observation.

A goal has q rows, each a linear function of the risk vector minus a limit. The program minimises
the largest scored row and keeps the others at or below zero. Its dual has one price per row: the
prices are non-negative, the scored ones sum to 1, and ``prices @ rows`` weighs the states.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from riskset.numbers.arrays import (
    Array,
    Scalar,
    divided,
    identity,
    like,
    product,
    to_exact,
    to_float,
    zeros,
)
from riskset.solvers.game import Game, barring


@dataclass(frozen=True, eq=False)
class Goal:
    rows: Array
    limits: Array
    scored: Array
    plain: bool = False  # the rows are the risks themselves, so there is nothing to multiply
    distance: bool = False  # the rows come in opposite pairs, so even prices prove a value of 0

    @classmethod
    def on_risks(cls, limits: Array, scored: Array | None = None) -> "Goal":
        """One row per state: its risk minus its limit. All are scored unless told."""
        scored = np.ones(len(limits), bool) if scored is None else scored
        return cls(identity(limits, len(limits)), limits, scored, plain=True)

    @classmethod
    def worst_of(cls, rows: Array, limits: Array | None = None) -> "Goal":
        limits = zeros(rows, len(rows)) if limits is None else limits
        return cls(rows, limits, np.ones(len(rows), bool))

    @classmethod
    def near(cls, point: Array) -> "Goal":
        """Minimise the largest distance, in any state, from this risk."""
        unit, limits = identity(point, len(point)), np.concatenate([point, -point])
        return cls(np.vstack([unit, -unit]), limits, np.ones(len(limits), bool), distance=True)

    @classmethod
    def capped(cls, weights: Array, caps: Array) -> "Goal":
        """Minimise a weighted risk, with a cap on the risk in every state."""
        rows = np.vstack([weights, identity(weights, len(weights))])
        return cls(rows, np.concatenate([zeros(caps, 1), caps]), np.arange(len(rows)) == 0)

    def apply(self, risks: Array) -> Array:
        return risks if self.plain else product(self.rows, risks)

    def levels(self, risk: Array) -> Array:
        levels: Array = self.apply(risk) - self.limits
        return levels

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
            self.offset += goal.apply(settled)

    @cached_property
    def unit_column(self) -> Array:
        return like(self.rows, self.scored.astype(int))

    @cached_property
    def row_sizes(self) -> Array:
        return np.asarray(np.abs(self.rows))

    def weights(self, prices: Array) -> Array:
        return prices if self.goal.plain else product(self.rows.T, prices)

    def columns(self, choice: Array, at: Array, actions: Array) -> Array:
        """How each row changes when the rule switches to these actions at these observations."""
        excess = self.game.excess
        change = excess.take(actions, axis=1) - excess.take(choice[at], axis=1)
        return self.goal.apply(self.game.likelihood.take(at, axis=1) * change)

    def matrix(self, choice: Array, ties: list[tuple[int, int]]) -> Array:
        """The basic columns: one for the value, then one per tie."""
        at, actions = np.array(ties, np.intp).reshape(-1, 2).T
        return np.concatenate([self.unit_column[:, None], self.columns(choice, at, actions)], 1)

    def costs(self, weights: Array, at: Array | slice) -> Array:
        return barring(self.game.costs(weights, at), self.allowed, at)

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
        game, scale = self.game, divided(self.game.points[0].max() or 1, self.game.points[1])
        limits = np.clip(to_float(-self.offset / scale), -1e150, 1e150)
        rows = np.eye(self.q) if self.goal.plain else to_float(self.rows)
        goal = replace(self.goal, rows=rows, limits=limits)
        return Program(Game(game.rough.loss, game.rough.likelihood * game.mass), goal, self.allowed)

    def exactly(self) -> "Program":
        """The program on the exact values of its floats."""
        # Float rows sum to 1 only to rounding, so the floor must stay out of the sums.
        game = Game(to_exact(self.game.excess), to_exact(self.game.likelihood))
        goal = replace(self.goal, rows=to_exact(self.rows), limits=to_exact(-self.offset))
        return Program(game, goal, self.allowed)
