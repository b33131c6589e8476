"""The Bayes rule: the cheapest action at each observation."""

import numpy as np

from riskset.errors import SolverError
from riskset.numbers.arrays import Array, like
from riskset.solvers.game import PROOF, Game, Strategy
from riskset.solvers.pricing import first_true


def bayes_strategy(game: Game, prior: Array) -> Strategy:
    """A non-random Bayes rule. Ties go to the least total risk, which makes it admissible."""
    best = game.best_actions(prior)
    if not (prior > 0).all():
        best = game.best_actions(like(prior, np.ones(game.m, int)), best)
    strategy = game.pure(first_true(best))
    least = game.least_cost(prior)
    room = 0 if game.exact else PROOF * least + 1e-300
    if prior @ game.risk(strategy, game.excess) > least + room:
        raise SolverError("the Bayes rule failed its proof")
    return strategy
