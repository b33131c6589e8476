"""Admissibility of one rule, with its proof, and the lists of admissible rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.criteria.optimisation import optimise
from riskset.criteria.thresholds import threshold_rules, undominated_thresholds
from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Number
from riskset.solvers.dominance import judge
from riskset.solvers.enumeration import admissible_choices
from riskset.solvers.goal import Goal
from riskset.solvers.nonrandom.pareto import undominated_choices
from riskset.solvers.nonrandom.search import undominated
from riskset.tables.labels import ByLabel
from riskset.vocabulary.display import Shown

MAX_TABLE_RULES = 5_000  # each row of a risk table is compared with every admissible one
_SIMPLE_PRIOR_STATES = 10  # with fewer, a prior is sought afresh, since people will read it
_FEW_STATES = 2_000  # whose floats are worth reading as fractions, to settle ties exactly


@dataclass(frozen=True, repr=False)
class Admissibility(Shown):
    """A verdict and its proof, from `Problem.admissibility`. It is true if the rule is admissible.

    Attributes
    ----------
    rule : Rule
        The rule that was judged.
    admissible : bool
        Whether no rival dominates it.
    prior : ByLabel or None
        A prior, positive in every state, for which the rule is Bayes. None if the rule is
        dominated, even if only by mixtures that were not among the rivals.
    dominated_by : Rule or None
        A rule that dominates it, if it is not admissible.

    Examples
    --------
    >>> from riskset import Problem
    >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
    >>> oil.admissibility("d4").prior
    (Fraction(1, 2), Fraction(1, 2))
    >>> oil.admissibility("d2").prior, oil.admissibility("d2").dominated_by.name
    (None, 'd4')
    """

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


def admissibility(rule: Rule, *, randomized: bool) -> Admissibility:
    setting, game = rule.setting, rule.setting.game
    # In a small problem the prior is found afresh, as the solver's may have longer fractions.
    is_small = game.has_few_rules(MAX_TABLE_RULES) and game.m <= _FEW_STATES
    verdict = judge(
        game, rule.strategy, None if is_small and game.m < _SIMPLE_PRIOR_STATES else rule.weights
    )
    if verdict.better is None:
        assert verdict.prior is not None
        return Admissibility(rule, admissible=True, prior=setting.states.numbers(verdict.prior))
    if not randomized and rule.randomized:
        raise RiskSetError("randomized=False asks about non-random rules, and this one randomises")
    if setting.experiment.continuous:
        randomized = True  # on continuous data, a non-random rule can match any random one
    elif setting.thresholds is not None:
        if not randomized:
            return _among_thresholds(rule)
    elif not rule.randomized and (is_small or not randomized):
        found = undominated(game.as_exact if is_small else game, rule.strategy.choice)
        simple = game.pure(found.choice)
        improved = (found.choice != rule.strategy.choice)[game.mass > 0].any()
        if improved and not (randomized and judge(game, simple).better):
            return Admissibility(rule, admissible=False, dominated_by=Rule(setting, simple))
        if not randomized and not found.complete:
            raise LimitError("the non-random rules are too many to search for a dominating one")
    if not randomized:
        return Admissibility(rule, admissible=True)
    return Admissibility(rule, admissible=False, dominated_by=Rule(setting, verdict.better))


def _among_thresholds(rule: Rule) -> Admissibility:
    game = rule.setting.game
    risk = game.risk(rule.strategy)
    tolerance = game.tie * np.abs(game.loss).max()
    if optimise(rule.setting, Goal.on_risks(risk), randomized=False).value <= tolerance:
        best = optimise(rule.setting, Goal.capped(game.even(), risk), randomized=False)
        if best.value < risk.sum() - tolerance:
            return Admissibility(rule, admissible=False, dominated_by=best.rule)
    return Admissibility(rule, admissible=True)


def admissible_rules(setting: Setting, *, randomized: bool) -> tuple[Rule, ...]:
    thresholds = None if randomized else setting.thresholds
    if thresholds is not None:
        cuts = undominated_thresholds(thresholds)
        if len(cuts) > MAX_TABLE_RULES:
            raise LimitError(f"over {MAX_TABLE_RULES:,} thresholds, the limit, are undominated")
        return tuple(threshold_rules(setting, cuts[::-1]))
    game = setting.game
    choices = admissible_choices(game) if randomized else undominated_choices(game)
    return tuple(Rule(setting, game.pure(choice)) for choice in choices)
