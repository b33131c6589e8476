"""The one linear program, over the probability of each action at each observation.

Its columns are the n × k *pairs* of an observation x and an action a, coded as x × k + a. Few of
its rows and pairs matter near the optimum, so every method works on a small `Part` of it.

Among the rules that meet the goal equally well, the program takes one with the least total risk.
No rule dominates that one. So prices come in two *ranks*: the first for the goal, and the second,
infinitely smaller, for the total.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from riskset.numbers.arrays import Array, Scalar, divided, merged, to_float, zeros
from riskset.solvers.game import Game, barring
from riskset.solvers.goal import Goal

_DEPENDENT = 1e-8  # a tie is taken to follow from others if no more of it than this is left
_STRAY = 1e-5  # of the largest price; a smaller one outside the basis is not worth its pivot


def scatter(count: int) -> Array:
    """Whole numbers from 2¹⁶ to 2¹⁷ with no pattern, to break ties the same way on every run."""
    index = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (index ^ index >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((mixed >> np.uint64(48)) + np.uint64(2**16), int)


def spread_over(size: int, steps: Array) -> Array:
    """Indices below ``size``. Steps of the golden ratio fall evenly, in a grid of any shape."""
    return np.asarray(steps * 0.6180339887 % 1 * size).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Basis:
    """Prices (2 ranks × q), each observation's action, and the equations that hold the prices.

    Each of the ``ties`` is a pair that costs as much as its observation's ``choice``. One more row
    than there are ties is ``tight``. The other rows' prices are held, at zero once a vertex is
    reached. A basis without tight rows is only a guess at the prices.
    """

    prices: Array
    choice: Array
    ties: Array = field(default_factory=lambda: np.empty(0, np.intp))
    tight: Array = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def at(cls, prices: Array, choice: Array, *equations: Array) -> "Basis":
        """From prices of the first rank."""
        return cls(np.array([prices, zeros(prices, len(prices))]), choice, *equations)


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows and pairs of a program, in ascending order, as a dense table.

    ``effects`` (pairs × rows) is what each pair adds to each row, and ``totals`` what it adds to
    the total risk. ``offset`` holds the rows' levels without these pairs' observations, and
    ``bulk`` the size of the terms in those levels, which sets their rounding error.
    """

    rows: Array
    pairs: Array
    k: int
    starts: Array  # where each observation's pairs start
    owner: Array  # each pair's place among the observations
    effects: Array
    totals: Array
    offset: Array
    bulk: Array
    scored: Array
    conic: bool = False  # an observation's other pairs are not bounded by its chosen one's chance

    @cached_property
    def observations(self) -> Array:
        return np.asarray(self.pairs[self.starts] // self.k)

    def chosen(self, choice: Array) -> Array:
        """The pair that this rule takes at each of the part's observations."""
        at = self.observations
        return np.asarray(self.pairs.searchsorted(at * self.k + choice[at]))

    def spread(self, chosen: Array, others: Array) -> Array:
        """The rule that takes these pairs, and elsewhere does as the other rule does."""
        choice = others.astype(np.intp)
        choice[self.observations] = self.pairs[chosen] % self.k
        return choice

    def likeliest(self, chances: Array) -> Array:
        """Each observation's most probable pair."""
        chosen, order = np.empty(len(self.starts), np.intp), chances.argsort()
        chosen[self.owner[order]] = order
        return chosen

    def basis_near(self, old: Basis, prices: Array, chances: Array, used: Array) -> Basis:
        """A basis for a nearly optimal rule and prices, by Gaussian elimination.

        It takes as many of the ``used`` pairs and the priced rows as are independent, and prefers
        large chances and prices.
        """
        chosen, rows, used = self.likeliest(chances), np.flatnonzero(prices), used.copy()
        used[chosen] = False
        ties = np.flatnonzero(used)
        moves = (self.effects[ties] - self.effects[chosen[self.owner[ties]]])[:, rows]
        moves *= prices[rows] * chances[ties, None]
        floor = _DEPENDENT * np.abs(moves).sum(axis=1, keepdims=True)
        line = self.scored[rows] * prices[rows]
        kept_ties, kept_rows = list[int](), [int(line.argmax())]
        for _ in range(min(len(ties), len(rows) - 1)):
            moves -= moves[:, kept_rows[-1], None] * (line / line[kept_rows[-1]])
            sizes = np.abs(moves)
            sizes *= sizes > floor
            tie, row = divmod(int(sizes.argmax()), len(rows))
            if not sizes[tie, row]:
                break
            kept_ties.append(tie)
            kept_rows.append(row)
            line = moves[tie].copy()
        kept = prices > _STRAY * prices.max()
        kept[rows[kept_rows]] = True
        return self.basis(old, prices[None] * kept, chosen, ties[kept_ties], rows[kept_rows])

    def basis(self, old: Basis, prices: Array, chosen: Array, ties: Array, tight: Array) -> Basis:
        """A basis of the whole program, from one that indexes this part."""
        every = zeros(prices, old.prices.shape)
        every[: len(prices), self.rows] = prices
        return Basis(every, self.spread(chosen, old.choice), self.pairs[ties], self.rows[tight])


class Program:
    """A goal on a game's excess risk. ``allowed`` (k × 1) masks the actions to choose from."""

    def __init__(self, game: Game, goal: Goal, allowed: Array | None = None) -> None:
        self.game, self.goal, self.allowed = game, goal, allowed
        self.scored, self.q = goal.scored, len(goal.scored)
        # A shift that all scored rows share changes nothing, and would cost floats their digits.
        self.offset = goal.levels(game.least_loss)
        self.shift = self.offset[self.scored].max()
        self.offset[self.scored] -= self.shift
        # Caps and priors' levels have been rounded at the size of the floor, by up to ``blur``.
        self.blur: Array | int = 0
        self.blur_of_value: Scalar = 0
        if not game.exact and not (goal.plain and self.scored.all()):
            self.blur = 4e-16 * goal.apply(np.abs(game.least_loss))
            self.offset -= self.blur * ~self.scored
            self.blur_of_value = 4 * self.blur[self.scored].max()

    def weights(self, prices: Array) -> tuple[Array, Array]:
        """The weights on the states, at each rank of the prices."""
        return self.goal.weights(prices[0]), self.goal.weights(prices[1]) + 1

    def costs(self, weights: Array, at: Array | slice) -> Array:
        return barring(self.game.costs(weights, at), self.allowed)

    def all_pairs(self) -> Array:
        usable = np.ones((self.game.k, 1), bool) if self.allowed is None else self.allowed
        return np.flatnonzero((usable & (self.game.mass > 0)).T)

    def on_rows(self, rows: Array) -> "Program":
        """The program with only these rows, and only the states that they look at."""
        if len(rows) == self.q:
            return self
        goal, game = self.goal.at(rows), self.game
        if not len(goal.priors):
            goal, game = Goal.on_risks(goal.limits, goal.scored), game.in_states(goal.states)
        return Program(game, goal, self.allowed)

    def effects(self, rows: Array, pairs: Array) -> Array:
        """What each pair adds to each row, as pairs × rows."""
        game, goal = self.game, self.goal.at(rows)
        (at, actions), states = np.divmod(pairs, game.k), goal.states[:, None]
        single = game.likelihood[states, at] * game.regret[states, actions]
        return np.vstack([*(game.pair_costs(prior, pairs) for prior in goal.priors), single]).T

    def part(self, rows: Array, pairs: Array, choice: Array) -> Part:
        """Observations that have none of these pairs keep their action in ``choice``."""
        game, narrow = self.game, self.on_rows(rows)
        settled = narrow.goal.apply(narrow.game.expect_outside(choice, pairs // game.k))
        effects, at = np.ascontiguousarray(self.effects(rows, pairs)), pairs // game.k
        first = np.concatenate([[True], at[1:] != at[:-1]])
        starts, owner = np.flatnonzero(first), first.cumsum() - 1
        # What all of an observation's pairs share would only blur their differences.
        shared = np.minimum.reduceat(effects, starts)
        effects -= shared[owner]
        terms = np.array([self.offset[rows], settled, shared.sum(axis=0)])
        totals = game.pair_costs(game.even(), pairs)
        offset, bulk = terms.sum(axis=0), np.abs(terms).sum(axis=0)
        return Part(
            rows, pairs, game.k, starts, owner, effects, totals, offset, bulk, self.scored[rows]
        )

    def whole(self, choice: Array) -> Part:
        """Every row and every usable pair, with those that this rule takes."""
        pairs = merged(self.all_pairs(), np.arange(self.game.n) * self.game.k + choice)
        return self.part(np.arange(self.q), pairs, choice)

    @cached_property
    def scale(self) -> Scalar:
        """What 1 stands for in the rough program."""
        points, unit = self.game.integer_regret
        return divided(points.max() or 1, unit) if self.game.exact else 1.0

    @cached_property
    def as_float(self) -> "Program":
        """An exact program in floats, scaled so that the largest excess is 1."""
        game, goal = self.game, self.goal
        if not game.exact:
            return self
        limits = np.clip(to_float(-self.offset / self.scale), -1e150, 1e150)
        goal = replace(goal, priors=to_float(goal.priors), limits=limits)
        return Program(
            Game(game.as_float.loss, game.as_float.likelihood * game.mass), goal, self.allowed
        )
