"""Bayes rules, with or without caps on the risk, and the priors for which a rule is Bayes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Array, Number, product, public
from riskset.numbers.printing import both, brief, fraction, plain, vector
from riskset.problem.display import Shown, shortened
from riskset.problem.goals import Solution, meet
from riskset.problem.labels import ByLabel, Labels
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.problem.tables import as_mapping, is_list
from riskset.solvers.bayes import bayes_strategy, best_actions
from riskset.solvers.cones import prior_corners
from riskset.solvers.goal import Goal
from riskset.solvers.switches import is_bayes


@dataclass(frozen=True, eq=False, repr=False)
class Bayes(Shown):
    """A rule with the least Bayes risk, ``value``. Observations that cannot occur under the
    prior have None for their posterior and expected losses, and every action is best there."""

    rule: Rule
    value: Number
    _weights: Array
    _restricted: Solution | None = None

    @cached_property
    def prior(self) -> ByLabel[Number]:
        return self.rule.setting.states.numbers(self._weights)

    @property
    def method(self) -> str:
        """The name of the route that solved it."""
        return "posterior" if self._restricted is None else self._restricted.method

    @cached_property
    def _best(self) -> Array:
        return best_actions(self.rule.setting.game, self._weights)

    @cached_property
    def unique(self) -> bool:
        if self._restricted is not None:
            return self._restricted.unique
        return not ((self._best.sum(axis=0) > 1) & (self.rule.setting.game.mass > 0)).any()

    @cached_property
    def best_actions(self) -> ByLabel[tuple[Any, ...]]:
        """At each observation, every action with the least posterior expected loss."""
        setting = self.rule.setting
        patterns, kinds = np.unique(np.packbits(self._best, axis=0), axis=1, return_inverse=True)
        masks = np.unpackbits(patterns, axis=0).T
        sets = [tuple(setting.actions[a] for a in np.flatnonzero(mask)) for mask in masks]
        return setting.space.labels.tag(sets[kind] for kind in kinds.ravel().tolist())

    @cached_property
    def _joint(self) -> Array:
        return np.asarray(self.rule.setting.game.likelihood * self._weights[:, None])

    @cached_property
    def marginal(self) -> ByLabel[Number]:
        """The probability of each observation under the prior."""
        return self.rule.setting.space.labels.numbers(self._joint.sum(axis=0))

    def _given_each(self, table: Array, labels: Labels) -> ByLabel[ByLabel[Number] | None]:
        totals = self._joint.sum(axis=0)
        rows = (table / np.where(totals > 0, totals, 1)).T
        return self.rule.setting.space.labels.tag(
            labels.numbers(row) if total else None for row, total in zip(rows, totals, strict=True)
        )

    @cached_property
    def posterior(self) -> ByLabel[ByLabel[Number] | None]:
        return self._given_each(self._joint, self.rule.setting.states)

    @cached_property
    def expected_loss(self) -> ByLabel[ByLabel[Number] | None]:
        """Each action's posterior expected loss; for a payoff table, minus its expected payoff."""
        setting = self.rule.setting
        return self._given_each(product(setting.game.loss.T, self._joint), setting.actions)

    def _facts(self) -> tuple[str, dict[str, Any]]:
        title = "Bayes rule" if self._restricted is None else "Restricted Bayes rule"
        name = "expected payoff" if self.rule.setting.quantity == "payoff" else "Bayes risk"
        return title, {"prior": self.prior, "rule": self.rule, name: self.value}


def bayes(setting: Setting, prior: Any, max_risk: Any, randomized: bool) -> Bayes:
    weights = setting.read_prior(prior)
    if max_risk is not None:
        return _restricted(setting, weights, max_risk, randomized)
    setting = setting.matching(weights)
    setting, strategy, _ = setting.refined(lambda on: (bayes_strategy(on.game, weights), None))
    value = setting.shown(weights.dot(setting.game.risk(strategy)))
    return Bayes(Rule(setting, strategy, np.array([weights, weights * 0 + 1])), value, weights)


def _restricted(setting: Setting, weights: Array, max_risk: Any, randomized: bool) -> Bayes:
    single = not is_list(max_risk) and as_mapping(max_risk) is None
    states, caps = setting.read_caps(max_risk)
    setting = setting.matching(weights, caps)
    weights, caps = setting.numbers(weights), setting.numbers(caps)
    nearest, caps = _within_reach(setting, states, caps, randomized, single)
    goal = Goal.capped(weights, caps, states)
    solution = meet(nearest.setting, goal, randomized, feasible=nearest)
    if not randomized:
        solution.require_proof()
    return Bayes(solution.rule, setting.shown(solution.value), weights, solution)


def _within_reach(
    setting: Setting, states: Array, caps: Array, randomized: bool, single: bool
) -> tuple[Rule, Array]:
    """A rule that meets the caps, and the caps raised by any rounding that it misses them by.

    Each cap is allowed the rounding of its own state, since another's losses may dwarf it.
    """
    game = setting.game
    rounding = game.tie * (np.abs(caps) + np.abs(game.floor[states]))
    nearest = meet(setting, Goal.on_states(game.m, states, caps + rounding), randomized)
    game = nearest.rule.setting.game
    reached = (game.floor + game.risk(nearest.rule.strategy, game.excess))[states]
    if not game.exact:  # a probability that should be 0 may be rounding
        rounding = 10 * rounding + 10 * np.spacing(game.excess[states].max(axis=1))
    if nearest.bound <= 0 and (reached - caps <= rounding).all():
        return nearest.rule, np.maximum(caps, reached)
    if nearest.bound <= 0 and not nearest.proved:
        raise LimitError("the non-random rules are too many to tell whether one meets max_risk")
    rise = (reached - caps).max()
    raise RiskSetError(
        f"no {'' if randomized else 'non-random '}rule keeps the risk within max_risk; "
        + (
            f"the smallest possible cap is {both(caps[0] + rise)}"
            if single
            else f"the smallest possible rise in every cap is {both(rise)}, "
            f"to ({shortened(caps + rise, show=brief)})"
        )
    )


@dataclass(frozen=True, eq=False, repr=False)
class BayesPriors(Shown):
    """The priors for which a rule is Bayes: a polytope, which may be empty."""

    rule: Rule

    @cached_property
    def vertices(self) -> tuple[ByLabel[Number], ...]:
        setting = self.rule.setting
        corners = prior_corners(setting.game, self.rule.strategy)
        return tuple(sorted(setting.states.numbers(corner) for corner in corners))

    @property
    def interval(self) -> tuple[Number, Number] | None:
        """With two states, the range of the first one's probability; None if there is none."""
        if self.rule.setting.game.m != 2:
            raise RiskSetError("an interval of priors needs two states; use .vertices or .contains")
        return (self.vertices[0][0], self.vertices[-1][0]) if self.vertices else None

    def contains(self, prior: Any) -> bool:
        weights = self.rule.setting.read_prior(prior)
        game = self.rule.setting.matching(weights).game
        return is_bayes(game, self.rule.strategy, weights)

    def _facts(self) -> tuple[str, dict[str, Any]]:
        states = self.rule.setting.states
        if not self.vertices:
            region = {"priors": "none"}
        elif len(states) == 2:
            low, high = (fraction(self.vertices[end][0]) for end in (0, -1))
            region = {f"P({plain(states[0])})": low if low == high else f"from {low} to {high}"}
        else:
            region = {"corners": shortened([vector(v, fraction) for v in self.vertices])}
        return "Priors for which the rule is Bayes", {"rule": self.rule, **region}


@dataclass(frozen=True, repr=False)
class ValueOfInformation(Shown):
    """What knowing the state (EVPI) or seeing the data (EVSI) gains over acting on the prior."""

    perfect: Number
    sample: Number

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return "Value of information", {
            "perfect (EVPI)": self.perfect,
            "sample (EVSI)": self.sample,
        }


def value_of_information(setting: Setting, prior: Any) -> ValueOfInformation:
    best = bayes(setting, prior, None, True)
    game, weights = best.rule.setting.game, best._weights
    blind = product(weights[None], game.excess).min()
    informed = weights.dot(game.risk(best.rule.strategy, game.excess))
    return ValueOfInformation(public(blind), public(blind - min(blind, informed)))
