"""Most powerful tests: two actions, of which the second rejects the null hypothesis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, SolverError
from riskset.numbers.arrays import Array, Number, Scalar, merged, public
from riskset.numbers.printing import between, equation, fraction, plain
from riskset.problem.display import Shown, shortened
from riskset.problem.goals import Solution, meet
from riskset.problem.labels import ByLabel, Labels
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line
from riskset.solvers.bayes import best_actions
from riskset.solvers.game import PROOF, Game
from riskset.solvers.goal import Goal
from riskset.solvers.optimum import solve
from riskset.solvers.power import matches, unproved_alternatives
from riskset.solvers.strategy import Strategy

_MOST_ALTERNATIVES_TRIED = 100  # one by one, each at the cost of a solve


def null_states(setting: Setting) -> Array:
    """A mask of the states where the first action loses less."""
    game = setting.game
    if game.k != 2:
        raise RiskSetError(f"a test needs exactly two actions, and this problem has {game.k}")
    null: Array = game.loss[:, 0] < game.loss[:, 1]
    if null.all() or not null.any():
        extent = "every state" if null.all() else "no state"
        raise RiskSetError(
            f"the null holds {extent}: it is the states where the first action loses less, "
            "and a test needs both a null and an alternative"
        )
    return null


def rejection_chances(rule: Rule) -> Array:
    """The probability of the second action in each state."""
    game = rule.setting.game
    table = rule.setting.numbers(np.tile([0, 1], (game.m, 1)))
    return np.asarray(np.minimum(game.risk(rule.strategy, table), table[:, 1]))


@dataclass(frozen=True, eq=False, repr=False)
class Test(Shown):
    """``size`` is the largest chance of rejecting over the null and ``power`` the least over the
    alternatives. The best possible power is proved to lie within ``bounds``."""

    __test__ = False  # not a test for pytest to collect

    rule: Rule
    alpha: Number
    size: Number
    power: Number
    bounds: tuple[Number, Number]
    null: tuple[Any, ...]
    prior: ByLabel[Number] | None
    uniformly_most_powerful: bool | None  # None if a search was cut short before that was decided
    method: str

    @cached_property
    def reject(self) -> ByLabel[Number]:
        """The probability of rejecting at each observation."""
        return self.rule.setting.space.labels.numbers(self.rule.strategy.probabilities()[:, 1])

    @cached_property
    def power_function(self) -> ByLabel[Number]:
        """The probability of rejecting in each state."""
        return self.rule.setting.states.numbers(rejection_chances(self.rule))

    def _where(self, sure: bool) -> dict[Any, Number]:
        if isinstance(self.rule.setting.space, Line):
            chances = {(part.low, part.high): part.probabilities[1] for part in self.rule.intervals}
        else:
            chances = self.reject.to_dict()
        return {x: chance for x, chance in chances.items() if chance and (chance == 1) == sure}

    @cached_property
    def region(self) -> tuple[Any, ...]:
        """Where the test always rejects: observations, or (low, high) pairs on a number line."""
        return tuple(self._where(sure=True))

    @cached_property
    def cut(self) -> tuple[Any, ...]:
        """Where the test rejects by chance, in the same form as ``region``."""
        return tuple(self._where(sure=False))

    @cached_property
    def gamma(self) -> Number | None:
        """The chance of rejecting at the cut: 0 without a cut, None if there are several."""
        chances = set(self._where(sure=False).values()) or {self.size * 0}
        return chances.pop() if len(chances) == 1 else None

    @cached_property
    def statement(self) -> str:
        """The test as a statistician would put it."""
        places: dict[Number, list[Any]] = {}
        for x, chance in {**self._where(True), **self._where(False)}.items():
            places.setdefault(chance, []).append(x)
        parts = [
            ("" if chance == 1 else f"with probability {equation('γ', chance)} ")
            + self._in_words(at)
            for chance, at in places.items()
        ]
        return f"reject {shortened(parts, ', and ')}" if parts else "never reject"

    def _in_words(self, at: list[Any]) -> str:
        space = self.rule.setting.space
        if isinstance(space, Line):
            whole_line = at == [(-np.inf, np.inf)]
            return (
                "always"
                if whole_line
                else "if " + shortened([space.source.range(*ends) for ends in at], " or ")
            )
        labels = space.labels
        if not isinstance(labels.values, range) or len(at) == len(labels):
            return "always" if len(at) == len(labels) else "at " + shortened(list(map(plain, at)))
        runs = np.split(np.array(at), np.flatnonzero(np.diff(at) > 1) + 1)
        return "if " + shortened([run_in_words(run[0], run[-1], labels) for run in runs], " or ")

    def _facts(self) -> tuple[str, dict[str, Any]]:
        low, high = self.bounds
        proved = high - low <= (PROOF * high if isinstance(high, float) else 0)
        composite = len(self.rule.setting.states) > 2
        return f"Test at level {fraction(self.alpha)}", {
            "test": self.statement,
            "size": self.size,
            "power": self.power,
            "best power": None if proved else between(low, high),
            "least favourable null": self.prior if len(self.null) > 1 else None,
            "uniformly most powerful": self.uniformly_most_powerful if composite else None,
        }


def run_in_words(low: int, high: int, labels: Labels) -> str:
    if low == high:
        return f"x = {low}"
    if low == labels[0] or high == labels[-1]:
        return f"x ≤ {high}" if low == labels[0] else f"x ≥ {low}"
    return f"{low} ≤ x ≤ {high}"


def neyman_pearson(original: Setting, alpha: Any, randomized: bool) -> Test:
    null = null_states(original)
    level = original.read_probability(alpha, "alpha")
    original = original.matching(level)
    # Under 0-1 loss the risks are the size in the null and 1 - power in the alternatives.
    setting = original.with_loss(original.numbers(np.column_stack([~null, null])))
    tests = _LevelTests(setting, null, level[0], randomized)
    maximin = tests.best_least_power(np.flatnonzero(~null))
    uniform, solution = tests.uniformly_most_powerful(maximin)

    found = solution.rule.setting
    strategy = solution.rule.strategy
    if randomized:
        strategy = _within_level(found.game, _evened(solution), null, level[0])
    rule = Rule(found.with_loss(original.game.loss), strategy)
    chances = rejection_chances(rule)
    size, power = chances[null].max(), chances[~null].min()
    if size > level[0] * (1 + found.game.tie):
        raise SolverError("the test failed its proof")
    states = Labels("state", [setting.states[s] for s in np.flatnonzero(null)])
    return Test(
        rule,
        public(level[0]),
        public(min(size, level[0])),
        public(power),
        (public(power), public(power + maximin.value - maximin.bound)),
        tuple(states),
        _least_favourable(maximin, null, states),
        uniform,
        solution.method,
    )


@dataclass(frozen=True, eq=False)
class _LevelTests:
    """The tests of one level, randomised or not, in a setting with 0-1 loss."""

    setting: Setting
    null: Array
    level: Scalar
    randomized: bool

    def _meet(self, goal: Goal, setting: Setting | None = None) -> Solution:
        setting = setting or self.setting
        never = Rule(setting, setting.game.pure(np.zeros(setting.game.n, np.intp)))
        return meet(setting, goal, self.randomized, feasible=never)

    def _goal(self, alternatives: Array) -> Goal:
        states = merged(np.flatnonzero(self.null), alternatives)
        capped = self.null[states]
        limits = self.setting.numbers(capped) * self.level
        return Goal.on_states(len(self.null), states, limits, ~capped)

    def best_least_power(self, alternatives: Array) -> Solution:
        return self._meet(self._goal(alternatives))

    def uniformly_most_powerful(self, maximin: Solution) -> tuple[bool | None, Solution]:
        """Whether there is such a test, or None if that is not decided; and the test to give.

        If there is one, then the test with the greatest total power is one.
        """
        nulls, alternatives = np.flatnonzero(self.null), np.flatnonzero(~self.null)
        if len(alternatives) == 1 or not maximin.proved:
            return maximin.proved or None, maximin
        even = self.setting.numbers(~self.null) / len(alternatives)
        total = self._meet(Goal.capped(even, np.full(len(nulls), self.level), nulls))
        if not total.proved:
            return None, maximin
        game, test = total.rule.setting.game, total.optimum
        doubtful = alternatives if test is None else unproved_alternatives(test, alternatives)
        for tried, state in enumerate(doubtful):
            if tried == _MOST_ALTERNATIVES_TRIED:
                return None, maximin
            goal = self._goal(np.array([state]))
            if test is not None:
                if not matches(test, solve(game, goal), int(state)):
                    return False, maximin
                continue
            alone, miss = self._meet(goal), game.risk(total.rule.strategy)[state]
            if alone.value < miss - 10 * game.tie * miss:
                return False, maximin
            if not alone.proved:
                return None, maximin
        return True, total


def _least_favourable(solution: Solution, null: Array, states: Labels) -> ByLabel[Number] | None:
    if solution.optimum is None:
        return None
    prices = solution.optimum.prices[null]
    prices = prices if prices.any() else prices + 1  # the level does not bind, so any will do
    return states.numbers(prices / prices.sum())


def _evened(solution: Solution) -> Strategy:
    """Give observations with the same likelihood ratios one chance; no risk changes."""
    game, strategy, optimum = solution.rule.setting.game, solution.rule.strategy, solution.optimum
    assert optimum is not None
    if optimum.method == "boundary":
        return strategy
    best = best_actions(game, optimum.weights)
    tied = np.flatnonzero(best.all(axis=0) & (game.mass > 0))
    shapes = (game.likelihood[:, tied] / game.tally[tied]).T
    if not game.exact:  # to about eleven digits
        mantissas, exponents = np.frexp(shapes)
        shapes = np.ldexp(np.round(mantissas * 2**37), exponents)
    groups: dict[Any, list[int]] = {}
    for place, shape in enumerate(shapes):
        groups.setdefault(tuple(shape) if game.exact else shape.tobytes(), []).append(place)
    table = strategy.probabilities(tied)
    for places in (group for group in groups.values() if len(group) > 1):
        mass = game.tally[tied[places]]
        table[places] = mass.dot(table[places]) / mass.sum()
    return strategy.replace(tied, Strategy.of(table))


def _within_level(game: Game, strategy: Strategy, null: Array, level: Any) -> Strategy:
    """Take back the rounding by which a float test's size may pass the level."""
    if game.exact or not len(strategy.shares):
        return strategy
    over = game.risk(strategy)[null] - level
    chances = np.tile(np.r_[0, 0, strategy.shares[:, 1]], (game.m, 1))
    by_chance = game.expect(chances, strategy.choice)[null]
    curable = (over > 0) & (by_chance > over / 2)
    cut = min(1, 4 * (over[curable] / by_chance[curable]).max(initial=0))
    shares = strategy.shares * (1 - cut)
    shares[:, 0] = 1 - shares[:, 1]
    return Strategy(strategy.choice if cut < 1 else (strategy.choice == 1).astype(int), shares)
