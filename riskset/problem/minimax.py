"""Criteria that guard against the worst: minimax, Γ-minimax and Hurwicz."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, quote
from riskset.numbers.arrays import Number, Scalar, identity, public, zeros
from riskset.numbers.printing import between
from riskset.problem.display import Shown
from riskset.problem.goals import Solution, meet
from riskset.problem.labels import ByLabel
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.problem.tables import is_list
from riskset.solvers.cones import prior_corners
from riskset.solvers.goal import Goal

MAX_HURWICZ_STATES = 200  # with data, each state costs a search among the non-random rules


@dataclass(frozen=True, eq=False, repr=False)
class Minimax(Shown):
    """A rule with the best worst case, ``value``. The optimum is proved to be in ``bounds``."""

    rule: Rule
    value: Number
    bounds: tuple[Number, Number]
    _solution: Solution

    @cached_property
    def prior(self) -> ByLabel[Number] | None:
        """A least favourable prior. None among non-random rules, where a search is the proof."""
        optimum = self._solution.optimum
        if optimum is None:
            return None
        return self.rule.setting.states.numbers(optimum.weights)

    @property
    def method(self) -> str:
        """The name of the route that solved it."""
        return self._solution.method

    @property
    def unique(self) -> bool:
        return self._solution.unique

    @property
    def prior_unique(self) -> bool | None:
        if self.prior is None:
            return None
        unique, setting = self._solution.uniqueness.weights, self.rule.setting
        if not unique and setting.continuous:
            # A cut between two cells leaves the prior some play, which continuous data do not.
            corners = prior_corners(setting.game, self.rule.strategy)
            return bool(corners) and bool(np.ptp(corners, axis=0).max() < 1e-4)
        return unique

    def _facts(self) -> tuple[str, dict[str, Any]]:
        title = "Maximin rule" if self.rule.setting.quantity == "payoff" else "Minimax rule"
        return title, {
            "rule": self.rule,
            "value": self.value,
            "optimum": None if self._solution.proved else between(*self.bounds),
            "least favourable prior": self.prior,
        }


def minimax(setting: Setting, randomized: bool, priors: Any, method: str) -> Minimax:
    if method not in ("auto", "lp"):
        raise RiskSetError(f'method must be "auto" or "lp", not {quote(method)}')
    game = setting.game
    goal = Goal.on_risks(zeros(game.loss, game.m))
    if priors is not None:
        listed = list(priors) if is_list(priors) else []
        if not listed:
            raise RiskSetError("priors must be a list of one or more priors")
        read = [setting.read_prior(prior, f"prior {i}") for i, prior in enumerate(listed, 1)]
        setting = setting.matching(*read)
        goal = Goal.worst_of(np.array([setting.numbers(prior) for prior in read]))
    solution = meet(setting, goal, randomized, linprog=method == "lp")
    low, high = sorted(map(setting.shown, (solution.bound, solution.value)))
    return Minimax(solution.rule, setting.shown(solution.value), (low, high), solution)


@dataclass(frozen=True, repr=False)
class Hurwicz(Shown):
    """The non-random rule with the best blend, ``value``, of its best and worst cases."""

    rule: Rule
    value: Number
    optimism: Number

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return "Hurwicz rule", {"optimism": self.optimism, "rule": self.rule, "value": self.value}


def hurwicz(setting: Setting, optimism: Any) -> Hurwicz:
    read = setting.read_probability(optimism, "optimism")
    setting, weight = setting.matching(read), read[0]
    game = setting.game
    if game.n == 1:
        rules, risks = None, game.loss.T
    else:
        rules = _hurwicz_candidates(setting, weight)
        risks = np.array([rule.setting.game.risk(rule.strategy) for rule in rules])
    scores = weight * risks.min(axis=1) + (1 - weight) * risks.max(axis=1)
    tied = np.flatnonzero(scores <= scores.min() + game.tie * np.abs(scores.min()))
    best = tied[risks[tied].sum(axis=1).argmin()]
    rule = Rule(setting, game.pure(np.array([best]))) if rules is None else rules[best]
    return Hurwicz(rule, setting.shown(scores[best]), public(weight))


def _hurwicz_candidates(setting: Setting, optimism: Scalar) -> list[Rule]:
    """Once the best state is named, the blend is the largest of m linear functions."""
    if setting.game.m > MAX_HURWICZ_STATES:
        raise LimitError(
            f"with data, Hurwicz's criterion takes at most {MAX_HURWICZ_STATES} states"
        )
    unit, rules = identity(setting.game.loss, setting.game.m), []
    for best_state in unit:
        goal = Goal.worst_of(optimism * best_state + (1 - optimism) * unit)
        solution = meet(setting, goal, randomized=False)
        solution.require_proof()
        rules.append(solution.rule)
    return rules
