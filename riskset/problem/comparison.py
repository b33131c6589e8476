"""The classical criteria for a table without data, side by side."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.errors import RiskSetError
from riskset.numbers.arrays import Array, Number, product, public
from riskset.numbers.printing import brief, plain
from riskset.problem.display import Shown
from riskset.problem.labels import ByLabel
from riskset.problem.setting import Setting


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
            each.name: f"{', '.join(map(plain, each.best))} ({brief(each.value)})"
            for each in self.criteria
        }


def compare(setting: Setting, prior: Any, optimism: Any) -> Comparison:
    if setting.has_data:
        raise RiskSetError("criteria are compared on a table without data")
    weight = setting.read_probability(optimism, "optimism")
    weights = [] if prior is None else [setting.read_prior(prior)]
    setting = setting.matching(weight, *weights)
    game, payoff, hope = setting.game, setting.quantity == "payoff", setting.numbers(weight)[0]
    best, worst = game.loss.min(axis=0), game.loss.max(axis=0)

    def criterion(name: str, losses: Array, regret: bool = False) -> Criterion:
        show = public if regret else setting.shown
        tied = np.flatnonzero(losses <= losses.min() + game.tie * np.abs(losses).max())
        scores = setting.actions.tag(map(show, losses))
        return Criterion(name, scores, tuple(setting.actions[a] for a in tied), show(losses.min()))

    criteria = [
        criterion("maximax" if payoff else "minimin", best),
        criterion("maximin" if payoff else "minimax", worst),
        criterion("Laplace", game.loss.sum(axis=0) / game.m),
        criterion(f"Hurwicz {brief(hope)}", hope * best + (1 - hope) * worst),
        criterion("minimax regret", game.excess.max(axis=0), regret=True),
    ]
    criteria += [criterion("Bayes", product(game.loss.T, setting.numbers(w))) for w in weights]
    return Comparison(tuple(criteria))
