"""Restricted Bayes rules: the least Bayes risk among rules whose risks keep within caps."""

from typing import Any

import numpy as np

from riskset.criteria.bayes import Bayes
from riskset.criteria.optimisation import optimise
from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Array
from riskset.numbers.printing import both, brief, shortened
from riskset.solvers.goal import Goal
from riskset.tables.table import as_mapping, is_list

_ROUNDING_MARGIN = 10  # a risk from the float solver has been rounded several times over


def restricted_bayes(setting: Setting, prior: Any, max_risk: Any, *, randomized: bool) -> Bayes:
    weights = setting.read_prior(prior)
    one_cap = not is_list(max_risk) and as_mapping(max_risk) is None
    states, caps = setting.read_caps(max_risk)
    setting = setting.matching(weights, caps)
    weights, caps = setting.numbers(weights), setting.numbers(caps)
    nearest, caps = _feasible_start(setting, states, caps, randomized=randomized, one_cap=one_cap)
    goal = Goal.capped(weights, caps, states)
    solution = optimise(nearest.setting, goal, randomized=randomized, feasible=nearest)
    if not randomized:
        solution.require_proof()
    return Bayes(solution.rule, setting.shown(solution.value), weights, solution)


def _feasible_start(
    setting: Setting, states: Array, caps: Array, *, randomized: bool, one_cap: bool
) -> tuple[Rule, Array]:
    """A rule that meets the caps, and the caps raised by any rounding that it misses them by.

    Each cap is allowed the rounding of its own state, since another's losses may dwarf it.
    """
    game = setting.game
    rounding = game.tie * (np.abs(caps) + np.abs(game.least_loss[states]))
    nearest = optimise(
        setting, Goal.on_states(game.m, states, caps + rounding), randomized=randomized
    )
    game = nearest.rule.setting.game
    reached = (game.least_loss + game.risk(nearest.rule.strategy, game.regret))[states]
    if not game.exact:  # a probability of 0 may come out as a rounding error
        rounding = _ROUNDING_MARGIN * (rounding + np.spacing(game.regret[states].max(axis=1)))
    if nearest.bound <= 0 and (reached - caps <= rounding).all():
        return nearest.rule, np.maximum(caps, reached)
    if nearest.bound <= 0 and not nearest.proved:
        raise LimitError("the non-random rules are too many to tell whether one meets max_risk")
    rise = (reached - caps).max()
    raise RiskSetError(
        f"no {'' if randomized else 'non-random '}rule keeps the risk within max_risk; "
        + (
            f"the smallest possible cap is {both(caps[0] + rise)}"
            if one_cap
            else f"the smallest possible rise in every cap is {both(rise)}, "
            f"to ({shortened(caps + rise, show=brief)})"
        )
    )
