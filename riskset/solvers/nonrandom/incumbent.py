"""The best non-random rule found so far, and the part of the program where a better one can be.

The randomised optimum's prices rule out most pairs: a rule that takes a pair is worse than their
bound by at least the pair's margin. With many rows, searches look at a working set of them, which
can only flatter a rule; so every rule is judged on all the rows before it is taken.
"""

from functools import cached_property

import numpy as np

from riskset.numbers.arrays import Array, Scalar, like, merged, rounded, to_float
from riskset.numbers.tolerances import PROOF, UNDERFLOW
from riskset.solvers.bayes import rounded_weights
from riskset.solvers.game import LEAST_MASS, Game
from riskset.solvers.goal import Goal
from riskset.solvers.optimum import solve
from riskset.solvers.program import Program
from riskset.solvers.sequences import spread_over
from riskset.solvers.strategy import Strategy

_FEW_RULES = 512  # that are searched sooner than the randomised optimum is found
_ALL_ROWS = 256  # with more, the working set is this many, and grows by a quarter at a time
_TOTAL_WEIGHT = 0.01  # on the total risk, in ranking pairs that the prices cannot tell apart
_UNPROVABLE_SHARE = 20  # a search that cannot be complete takes one pair in so many


class Incumbent:
    """``value``, ``total`` and ``bound`` are in the program's terms, without its shift."""

    def __init__(self, game: Game, goal: Goal, feasible: Array | None) -> None:
        self.game, self.program = game, Program(game, goal)
        self.value: Scalar = None
        self.total: Scalar = None
        self.bound: Scalar = None
        self.complete, self.rows = False, np.arange(self.program.q)
        self.prices = like(game.loss, goal.scored) / int(goal.scored.sum())
        self.relaxed, starts = None, [np.zeros(game.n, np.intp)]
        if not game.has_few_rules(_FEW_RULES) or self.program.q > _ALL_ROWS:
            self.relaxed = relaxed = solve(game, goal)
            self.prices, self.bound = relaxed.prices, relaxed.bound - self.program.shift
            # Rounded to the likeliest action, and to the first: for a test that is downwards.
            shares, codes = relaxed.strategy.shares, relaxed.strategy.choice
            picks = shares.argmax(axis=1), (shares > 0).argmax(axis=1)
            starts = [np.concatenate([np.arange(game.k), pick])[codes] for pick in picks]
            if self.program.q > _ALL_ROWS:
                spread = spread_over(self.program.q, np.arange(_ALL_ROWS // 2))
                self.rows = merged(np.flatnonzero(self.prices), spread)
                self._add_rows(relaxed.risk - game.least_loss, _ALL_ROWS // 2)
        for start in starts if feasible is None else [feasible, *starts]:
            self.offer(start, "rounding")

    @property
    def float_prices(self) -> Array:
        prices = rounded_weights(self.prices[self.rows])
        return np.asarray(prices / prices[self.program.scored[self.rows]].sum())

    @property
    def short_prices(self) -> Array:
        """Rounded prices keep exact sums short, and any prices give a bound."""
        prices = like(self.prices, self.float_prices)
        return np.asarray(prices / prices[self.program.scored[self.rows]].sum())

    def offer(self, choice: Array, method: str) -> None:
        """Take the rule if it is better, or as good with less total risk."""
        risk = self.game.expect(self.game.regret, choice)
        value = self._value_of(risk)
        if value is None:
            return
        if self.value is not None:
            room = self.game.tie * abs(self.value) + self.program.value_rounding
            lighter = risk.sum() < self.total - self.game.tie * self.total
            if not (value < self.value - room or (value <= self.value + room and lighter)):
                return
        self.choice, self.value, self.total, self.method = choice, value, risk.sum(), method

    def raise_bound(self, bound: Scalar) -> None:
        self.bound = bound if self.bound is None else max(self.bound, bound)

    def _value_of(self, risk: Array) -> Scalar | None:
        """None if this expected regret breaks a cap."""
        program, moved = self.program, self.program.goal.apply(risk)
        levels, capped = moved + program.offset, ~program.scored
        if (levels[capped] > self.game.tie * np.abs(program.offset[capped])).any():
            return None
        return levels[program.scored].max()

    def value_on_rows(self, choice: Array) -> Scalar:
        return self._seen_value(self.game.expect(self.game.regret, choice))

    def _seen_value(self, risk: Array) -> Scalar:
        goal = self.program.goal.at(self.rows)
        return (goal.apply(risk) + self.program.offset[self.rows])[goal.scored].max()

    def is_spoiled(self, choice: Array) -> bool:
        """Whether the rule is worse on rows outside the working set, which then takes them in."""
        if len(self.rows) == self.program.q:
            return False
        risk = self.game.expect(self.game.regret, choice)
        value, seen = self._value_of(risk), self._seen_value(risk)
        if value is not None and value <= seen + self.game.tie * abs(seen):
            return False
        self._add_rows(risk, _ALL_ROWS // 4)
        return True

    def _add_rows(self, risk: Array, count: int) -> None:
        """Bring in the rows that stand highest under this expected regret."""
        levels, scored = self.program.offset + self.program.goal.apply(risk), self.program.scored
        levels[scored] -= levels[self.rows[scored[self.rows]]].max()
        self.rows = merged(self.rows, to_float(levels).argpartition(-count)[-count:])

    @cached_property
    def _margins(self) -> tuple[Array, Array]:
        """The pairs' margins in the float program, never overstated; and the best actions."""
        floats, prices = self.program.as_float, rounded_weights(self.prices)
        costs = floats.game.costs(floats.goal.weights(prices / prices[floats.scored].sum()))
        margins = np.maximum(costs * (1 - PROOF) - costs.min(axis=0) * (1 + PROOF) - UNDERFLOW, 0)
        margins[:, self.game.mass <= LEAST_MASS] = 0
        margins[:, self.game.mass == 0] = np.inf
        return margins, costs.argmin(axis=0)

    def _gap(self) -> float:
        if self.relaxed is None:
            return np.finfo(float).max
        gap = (self.value + self.program.shift - self.relaxed.bound) / self.program.scale
        return max(rounded(gap), 0) * (1 + PROOF)

    def _nearest(self, count: int) -> tuple[Array, Array]:
        """Masks of the pairs that a rule as good as this could take, and of about this many of
        them that are the best value: heavy, with small margins, and natural for some state."""
        (margins, best), floats, gap = self._margins, self.program.as_float.game, self._gap()
        viable = margins <= gap
        viable[best, np.arange(floats.n)] = False
        if viable.sum() <= count:
            return viable, viable.copy()
        totals = floats.costs(floats.even()) / floats.m
        price = (
            margins + gap / count + _TOTAL_WEIGHT * (totals - totals.min(axis=0))
        ) / floats.divisor
        price[~viable] = np.inf
        return viable, price < np.partition(price, count, axis=None)[count]

    def _pairs(self, mask: Array, others: Array) -> Array:
        """The masked pairs, with those that the other rule takes at their observations."""
        at = np.flatnonzero(mask.any(axis=0)) if mask.any() else np.zeros(1, np.intp)
        return merged(np.flatnonzero(mask.T), at * self.game.k + others[at])

    def viable(self, count: int) -> tuple[Array, Array, Scalar | None]:
        """The pairs to search, and the actions that the other observations keep; and a bound on
        the rules that the count leaves out."""
        if self.relaxed is None:
            return self.program.all_pairs(), self.choice, None
        (margins, best), (viable, near) = self._margins, self._nearest(count)
        if viable.sum() == near.sum():
            return self._pairs(near, best), best, None
        near = self._nearest(count // _UNPROVABLE_SHARE)[1]
        least = like(self.prices, [margins[viable & ~near].min()])[0] * self.program.scale
        return self._pairs(near, best), best, self.relaxed.bound - self.program.shift + least

    def near(self, start: Strategy, count: int) -> tuple[Array, Array]:
        """About this many pairs to try around a rule, and the rule's actions for the rest."""
        best, k = self._margins[1], self.game.k
        near, others = self._nearest(count)[1], np.where(start.choice < k, start.choice, best)
        at = np.flatnonzero(near.any(axis=0) | (start.choice != best))
        near[:, at] |= start.probabilities(at).T > 0
        near[best[at], at] = True
        return self._pairs(near, others), others
