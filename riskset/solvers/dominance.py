"""Admissibility among all rules: a prior that proves it, or a rule that refutes it.

Find the least total risk among the rules that are nowhere worse. Either that rule dominates, or
the given one is Bayes for 1 plus the prices of the caps. In floats a third case remains, where the
two differ only at observations too rare to show in a risk; `cutting_planes` decides that.
"""

from dataclasses import dataclass

import numpy as np

from riskset.errors import SolverError
from riskset.numbers.arrays import Array, rational
from riskset.numbers.tolerances import LEAST_FLOAT, PROOF, ROUNDING
from riskset.solvers.cutting_planes import prior_or_improvement
from riskset.solvers.deviations import is_bayes
from riskset.solvers.game import Game
from riskset.solvers.goal import Goal
from riskset.solvers.optimum import solve
from riskset.solvers.strategy import Strategy

_RISE = 10 * ROUNDING  # of what is at stake: a dominating rule's risk may rise by this rounding
# The tie-breaking weights are blended in at two strengths: just above a tie, and so far below that
# the first weights must be scaled up for floats to span the two.
_LITTLE, _VERY_LITTLE, _SCALED_UP = 2**37, 2**700, 2**400


@dataclass(frozen=True)
class Verdict:
    """A strictly positive prior for which the rule is Bayes, or a rule that dominates it."""

    prior: Array | None = None
    better: Strategy | None = None


def judge(game: Game, strategy: Strategy, hint: Array | None = None) -> Verdict:
    """``hint`` holds weights for which a solver found the rule Bayes, and those that broke ties."""
    for weights in [game.even()] if hint is None else _blends(hint):
        if (weights > 0).all() and is_bayes(game, strategy, weights):
            return _admissible(weights)
    caps = game.least_loss + game.risk(strategy, game.regret)
    best = solve(game, Goal.capped(game.even(), caps))
    if is_bayes(game, strategy, best.weights):
        return _admissible(best.weights)
    if _dominates(game, best.strategy, strategy):
        return Verdict(better=best.strategy)
    if game.exact:
        raise SolverError("the dominating rule failed its proof")
    found = prior_or_improvement(game, strategy)
    if not isinstance(found, Strategy):
        return _admissible(found)
    # The program's rule is itself admissible, so it is the better witness where its gain shows.
    total, other = (game.risk(each, game.regret).sum() for each in (best.strategy, found))
    return Verdict(better=best.strategy if total < (1 - PROOF) * other else found)


def _admissible(weights: Array) -> Verdict:
    prior = weights / weights.sum()
    return Verdict(prior=prior if prior.dtype == object else np.maximum(prior, LEAST_FLOAT))


def _blends(hint: Array) -> list[Array]:
    """The first weights, with a little of the second and then with very little."""
    first, second = hint
    if (first > 0).all():
        return [first]
    least = first[first > 0].min() / np.abs(second).max()
    if first.dtype == object:  # a power of two keeps the numbers short
        least = rational(2) ** (least.p.bit_length() - least.q.bit_length())
    return [first + second * least / _LITTLE, first * _SCALED_UP + second * least / _VERY_LITTLE]


def _dominates(game: Game, new: Strategy, old: Strategy) -> bool:
    """Float risks may rise by the rounding of what the change puts at stake, and no more."""
    if game.exact:
        change = game.risk(new, game.regret) - game.risk(old, game.regret)
        return bool((change <= 0).all() and (change < 0).any())
    shift = (new.probabilities() - old.probabilities()).T
    change, stakes = (game.mean_under(game.regret, each) for each in (shift, np.abs(shift)))
    return bool((change <= _RISE * stakes).all() and (change < -PROOF * stakes).any())
