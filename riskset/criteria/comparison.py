"""The classical criteria for a table without data, side by side."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.decision.setting import Setting
from riskset.errors import RiskSetError
from riskset.numbers.arrays import Array, Number, divided, product, public, whole
from riskset.numbers.printing import brief, plain, shortened
from riskset.tables.labels import ByLabel
from riskset.tables.priors import is_uniform
from riskset.vocabulary.display import Shown
from riskset.vocabulary.terms import LOSS, PAYOFF, REGRET


@dataclass(frozen=True)
class Criterion:
    """Each action's score, in the terms of the user's table, and every action that is best."""

    name: str
    scores: ByLabel[Number]
    best: tuple[Any, ...]
    value: Number


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    criteria: tuple[Criterion, ...]

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return "Best actions by criterion", {
            each.name: f"{shortened(each.best, show=plain)} ({brief(each.value)})"
            for each in self.criteria
        }


def compare(setting: Setting, prior: Any, optimism: Any) -> Comparison:
    if setting.experiment.has_data:
        raise RiskSetError("criteria are compared on a table without data")
    weight = setting.read_probability(optimism, "optimism")
    weights = [] if prior is None else [setting.read_prior(prior)]
    setting = setting.matching(weight, *weights)
    game, terms, hope = setting.game, setting.terms, setting.numbers(weight)[0]
    table, unit = whole(game.loss)  # integers compare far sooner than fractions
    best, worst = divided(table.min(axis=0), unit), divided(table.max(axis=0), unit)
    mean = divided(table.sum(axis=0), unit) / game.m
    regrets = divided((table - table.min(axis=1, keepdims=True)).max(axis=0), unit)

    def criterion(name: str, losses: Array, regret: bool = False) -> Criterion:
        show = public if regret else setting.shown
        tied = np.flatnonzero(losses <= losses.min() + game.tie * np.abs(losses).max())
        scores = setting.actions.numbers(losses if regret else terms.shown(losses))
        return Criterion(name, scores, tuple(setting.actions[a] for a in tied), show(losses.min()))

    criteria = [
        criterion(terms.minimin, best),
        criterion((PAYOFF if terms.is_gain else LOSS).minimax, worst),
        criterion("Laplace", mean),
        criterion(f"Hurwicz {brief(hope)}", hope * best + (1 - hope) * worst),
        criterion(REGRET.minimax, regrets, regret=True),
    ]
    for chances in weights:
        risks = mean if is_uniform(prior) else product(game.loss.T, setting.numbers(chances))
        criteria.append(criterion("Bayes", risks))
    return Comparison(tuple(criteria))
