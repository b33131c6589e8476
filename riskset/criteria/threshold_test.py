"""The best non-random test that rejects where the likelihood ratio is above a cut.

With several states in a hypothesis, the ratio is of their mean likelihoods. Under a monotone
likelihood ratio any other weights give the same, one-sided, test.
"""

from typing import Any

import numpy as np

from riskset.criteria.neyman_pearson import Test, hypotheses, neyman_pearson, plain_test
from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.numbers.arrays import Array, ranks
from riskset.numbers.tolerances import TIE
from riskset.solvers.strategy import Strategy

_SAME_LOG_RATIO = 10 * TIE  # each likelihood in a ratio brings the rounding of its logarithm


def threshold_test(setting: Setting, alpha: Any) -> Test:
    if setting.thresholds is not None:  # on scores, every non-random rule is a threshold
        return neyman_pearson(setting, alpha, randomized=False)
    null, alternative = hypotheses(setting)
    level = setting.read_probability(alpha, "alpha")
    setting = setting.matching(level)

    def largest_region(on: Setting) -> tuple[Strategy, None]:
        table = on.game.integer_likelihood[0]
        order, ends = _by_falling_ratio(on, null, alternative)
        sizes = table[null][:, order].cumsum(axis=1)[:, ends - 1].max(axis=0)
        most = level[0] * (1 + on.game.tie) * on.game.integer_likelihood[1]
        choice = np.zeros(on.game.n, np.intp)
        choice[order[: ends[sizes <= most].max(initial=0)]] = 1
        return on.game.pure(choice), None

    setting, strategy, _ = setting.refined(largest_region)
    return plain_test(Rule(setting, strategy), level[0], "threshold")


def _by_falling_ratio(setting: Setting, null: Array, alternative: Array) -> tuple[Array, Array]:
    """The columns where rejecting adds power, best first, and how many of them a test may take.

    Equal ratios stay together, except on continuous data. There a cut on x divides them, from the
    side where the alternative lies.
    """
    table = setting.game.likelihood
    against, towards = table[null].sum(axis=0), table[alternative].sum(axis=0)
    useful = np.flatnonzero(towards > 0)
    places = _places(against[useful], towards[useful], exact=setting.game.exact)
    if setting.experiment.continuous:
        shift = (towards / towards.sum() - against / against.sum()).dot(np.arange(len(towards)))
        order = np.lexsort((-useful if shift >= 0 else useful, places))
        return useful[order], np.arange(1, len(useful) + 1)
    return useful[places.argsort(kind="stable")], np.bincount(places).cumsum()


def _places(against: Array, towards: Array, *, exact: bool) -> Array:
    """Each column's place among the distinct ratios of null to alternative, from 0 up."""
    if exact:
        return ranks(against / towards)
    with np.errstate(divide="ignore"):
        logs = np.log(against) - np.log(towards)
    order = logs.argsort()
    places = np.zeros(len(logs), np.intp)
    places[order[1:]] = (logs[order[1:]] > logs[order[:-1]] + _SAME_LOG_RATIO).cumsum()
    return places
