"""Find an admissible rule that is best for a goal, among all rules or the non-random ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskset.criteria.thresholds import best_threshold, threshold_rules
from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.errors import LimitError
from riskset.numbers.arrays import Number, Scalar
from riskset.numbers.tolerances import CONTINUOUS, PROOF
from riskset.solvers.game import Game
from riskset.solvers.goal import Goal
from riskset.solvers.nonrandom import search
from riskset.solvers.optimum import Optimum, solve
from riskset.solvers.rejection import evened
from riskset.solvers.strategy import Strategy
from riskset.solvers.uniqueness import Uniqueness

# What making a rule non-random on continuous data may cost, as a share of the largest regret.
# The manual promises this.
_PURIFICATION_COST = 1e-4


@dataclass(frozen=True, eq=False)
class Solution:
    """A rule with its ``value``, and a ``bound`` that no rule of the kind asked for gets below.

    ``optimum`` solves the linear program, and is None after a search among non-random rules.
    """

    rule: Rule
    goal: Goal
    value: Scalar
    bound: Scalar
    method: str
    optimum: Optimum | None = None
    known_unique: bool | None = None

    @property
    def proved(self) -> bool:
        """False if a search was cut short before its bounds met."""
        tolerance = 0 if self.rule.setting.game.exact else PROOF * abs(self.value)
        return self.optimum is not None or bool(self.value - self.bound <= tolerance)

    def require_proof(self) -> None:
        """For results that have no bounds to show how far a search got."""
        if not self.proved:
            raise LimitError("the non-random rules are too many to search for a proved optimum")

    @cached_property
    def uniqueness(self) -> Uniqueness:
        assert self.optimum is not None
        return Uniqueness(self.optimum)

    @cached_property
    def unique(self) -> bool:
        if self.optimum is not None:
            return self.uniqueness.rule
        only = self.known_unique
        if only is None and self.proved:
            only = search.is_only_optimum(
                self.rule.setting.game, self.goal, self.rule.strategy.choice
            )
        if only is None:
            raise LimitError("the non-random rules are too many to tell whether this one is unique")
        return only


def bounds_meet(bounds: tuple[Number, Number], rule: Rule) -> bool:
    """Whether a result's bounds are as close as its kind of number and of data allow."""
    low, high = bounds
    if rule.setting.game.exact:
        return low == high
    tolerance = CONTINUOUS if rule.setting.experiment.continuous else PROOF
    return high - low <= tolerance * max(-low, high)


def optimise(
    setting: Setting,
    goal: Goal,
    *,
    randomized: bool = True,
    linprog: bool = False,
    feasible: Rule | None = None,
) -> Solution:
    """The best rule for a goal. A non-random search under caps starts from a ``feasible`` one."""
    thresholds = None if randomized else setting.thresholds
    if thresholds is not None:
        cut, is_only = best_threshold(thresholds, setting.game.loss, goal)
        (rule,) = threshold_rules(setting, np.array([cut]))
        value = goal.value(rule.setting.game.risk(rule.strategy))
        return Solution(rule, goal, value, value, "enumeration", known_unique=is_only)
    if not randomized and not setting.experiment.continuous:
        setting = setting if feasible is None else feasible.setting
        start = None if feasible is None else feasible.strategy.choice
        found = search.best_choice(setting.game, goal, start)
        rule = Rule(setting, setting.game.pure(found.choice))
        return Solution(rule, goal, found.value, found.bound, found.method)

    def attempt(setting: Setting) -> tuple[Strategy, Optimum]:
        optimum = solve(setting.game, goal, linprog=linprog)
        # Cells with tied likelihood ratios would otherwise take turns at random.
        strategy = evened(optimum) if setting.experiment.continuous else optimum.strategy
        return strategy if randomized else _purified(setting.game, strategy), optimum

    setting, strategy, optimum = setting.refined(attempt)
    value = optimum.value
    if strategy is not optimum.strategy:
        value = goal.value(setting.game.risk(strategy))
        if (
            not randomized
            and value - optimum.value > _PURIFICATION_COST * setting.game.regret.max()
        ):
            raise LimitError(
                "a non-random rule is out of reach: rules here see only the sample's likelihood "
                "ratio, which is constant where this one would have to change"
            )
    rule = Rule(setting, strategy, optimum.ranked_weights)
    return Solution(rule, goal, value, min(value, optimum.bound), optimum.method, optimum)


def _purified(game: Game, strategy: Strategy) -> Strategy:
    """A non-random rule: the cells where it randomised are shared out among those actions."""
    choice = strategy.choice.copy()
    distinct, kinds = np.unique(strategy.shares, axis=0, return_inverse=True)
    for kind, shares in enumerate(distinct):
        cells = np.flatnonzero(np.isin(choice, game.k + np.flatnonzero(kinds == kind)))
        before = game.mass[cells].cumsum() - game.mass[cells]
        marks = shares.cumsum()[:-1] * game.mass[cells].sum()
        choice[cells] = marks.searchsorted(before, side="right")
    return game.pure(choice)
