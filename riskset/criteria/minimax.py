"""Minimax and Γ-minimax rules: the best worst case, over the states or over a set of priors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riskset.criteria.optimisation import Solution, bounds_meet, optimise
from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Number, zeros
from riskset.numbers.printing import between
from riskset.solvers.cones import prior_corners
from riskset.solvers.goal import Goal
from riskset.tables.labels import ByLabel
from riskset.tables.table import is_list
from riskset.vocabulary.display import Shown
from riskset.vocabulary.terms import capital

_CELL_PLAY = 1e-4  # in a prior, which the cells of continuous data can explain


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
    def proved(self) -> bool:
        """Whether the bounds meet, as they do unless a non-random search was cut short."""
        return bounds_meet(self.bounds, self.rule)

    @property
    def unique(self) -> bool:
        return self._solution.unique

    @property
    def prior_unique(self) -> bool | None:
        if self.prior is None:
            return None
        unique, setting = self._solution.uniqueness.weights, self.rule.setting
        if not unique and setting.experiment.continuous:
            # A cut between two cells leaves the prior some play, which continuous data do not.
            corners = prior_corners(setting.game, self.rule.strategy)
            return bool(corners) and bool(np.ptp(corners, axis=0).max() < _CELL_PLAY)
        return unique

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return f"{capital(self.rule.setting.terms.minimax)} rule", {
            "rule": self.rule,
            "value": self.value,
            "optimum": None if self.proved else between(*self.bounds),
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
    solution = optimise(setting, goal, randomized, linprog=method == "lp")
    low, high = sorted(map(setting.shown, (solution.bound, solution.value)))
    return Minimax(solution.rule, setting.shown(solution.value), (low, high), solution)
