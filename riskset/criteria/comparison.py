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
    """The actions under one criterion, from `Comparison.criteria`.

    Attributes
    ----------
    name : str
        What the criterion is called, such as "Laplace".
    scores : ByLabel
        Each action's score: a regret for minimax regret, and otherwise a loss or a payoff as in
        the problem's table.
    best : tuple
        Every action with the best score.
    value : Fraction or float
        That score.

    Examples
    --------
    >>> from riskset import Problem
    >>> laplace = Problem([[0, 10, 5], [12, 1, 6]]).compare().criteria[2]
    >>> laplace.name, laplace.best, laplace.value
    ('Laplace', (1, 2), Fraction(11, 2))
    """

    name: str
    scores: ByLabel[Number]
    best: tuple[Any, ...]
    value: Number


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """The classical criteria side by side, from `Problem.compare`.

    Attributes
    ----------
    criteria : tuple of Criterion
        Minimin, minimax, Laplace, Hurwicz, minimax regret and, with a prior, Bayes. For a
        payoff table the first two are maximax and maximin.

    Examples
    --------
    >>> from riskset import Problem
    >>> [each.name for each in Problem(payoff=[[1, 0], [0, 2]]).compare().criteria]
    ['maximax', 'maximin', 'Laplace', 'Hurwicz 0.5', 'minimax regret']
    """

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
    game, terms, optimism = setting.game, setting.terms, setting.numbers(weight)[0]
    table, unit = whole(game.loss)  # integers compare far faster than fractions
    best, worst = divided(table.min(axis=0), unit), divided(table.max(axis=0), unit)
    mean = divided(table.sum(axis=0), unit) / game.m
    regrets = divided((table - table.min(axis=1, keepdims=True)).max(axis=0), unit)

    def criterion(name: str, losses: Array, *, regret: bool = False) -> Criterion:
        show = public if regret else setting.shown
        tied = np.flatnonzero(losses <= losses.min() + game.tie * np.abs(losses).max())
        scores = setting.actions.numbers(losses if regret else terms.shown(losses))
        return Criterion(name, scores, tuple(setting.actions[a] for a in tied), show(losses.min()))

    criteria = [
        criterion(terms.minimin, best),
        criterion((PAYOFF if terms.is_gain else LOSS).minimax, worst),
        criterion("Laplace", mean),
        criterion(f"Hurwicz {brief(optimism)}", optimism * best + (1 - optimism) * worst),
        criterion(REGRET.minimax, regrets, regret=True),
    ]
    for chances in weights:
        risks = mean if is_uniform(prior) else product(game.loss.T, setting.numbers(chances))
        criteria.append(criterion("Bayes", risks))
    return Comparison(tuple(criteria))
