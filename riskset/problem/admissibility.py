"""Admissibility of one rule, with its proof, and the lists of admissible rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Number, like
from riskset.problem.display import Shown
from riskset.problem.labels import ByLabel
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.solvers.cells import admissible_choices
from riskset.solvers.dominance import dominating, judge
from riskset.solvers.nonrandom import best_choice
from riskset.solvers.pareto import undominated_choices
from riskset.solvers.program import Goal

_SIMPLE_PROOF_RULES = 5_000  # up to here, look for a dominating rule that does not randomise


@dataclass(frozen=True, repr=False)
class Admissibility(Shown):
    """A verdict and its proof: a strictly positive prior for which the rule is Bayes, or a rule
    that dominates it. A rule that only mixtures dominate has neither among non-random rules."""

    rule: Rule
    admissible: bool
    prior: ByLabel[Number] | None = None
    dominated_by: Rule | None = None

    def __bool__(self) -> bool:
        return self.admissible

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return "Admissibility", {
            "rule": self.rule,
            "admissible": self.admissible,
            "Bayes for the prior": self.prior,
            "dominated by": self.dominated_by,
        }


def admissibility(rule: Rule, randomized: bool) -> Admissibility:
    setting, game = rule.setting, rule.setting.game
    verdict = judge(game, rule.strategy)
    if verdict.better is None:
        assert verdict.prior is not None
        return Admissibility(rule, True, prior=setting.states.numbers(verdict.prior))
    few = game.n * np.log(game.k) <= np.log(_SIMPLE_PROOF_RULES)
    if not rule.randomized and (few or not randomized):
        exact = game.meant
        risk = exact.risk(exact.pure(rule.strategy.choice))
        goal = Goal.capped(like(risk, np.ones(game.m, int)), risk)
        found = best_choice(exact, goal, rule.strategy.choice)
        simple = game.pure(found.choice)
        if found.value < risk.sum() and not (randomized and judge(game, simple).better):
            return Admissibility(rule, False, dominated_by=Rule(setting, simple))
        if not randomized and not found.complete:
            raise LimitError("the non-random rules are too many to search for a dominating one")
    if not randomized:
        if rule.randomized:
            raise RiskSetError(
                "randomized=False asks about non-random rules, and this one randomises"
            )
        return Admissibility(rule, True)
    better = dominating(game, rule.strategy, verdict.better)
    return Admissibility(rule, False, dominated_by=Rule(setting, better))


def admissible_rules(setting: Setting, randomized: bool) -> tuple[Rule, ...]:
    game = setting.game
    choices = admissible_choices(game) if randomized else undominated_choices(game)
    return tuple(Rule(setting, game.pure(choice)) for choice in choices)
