"""Admissibility of one rule, with its proof, and the lists of admissible rules."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Number, like, ranks
from riskset.numbers.printing import brief, plain
from riskset.problem.display import Shown, html_table
from riskset.problem.goals import meet, threshold_rules
from riskset.problem.labels import ByLabel
from riskset.problem.models.scores import Scores
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line
from riskset.solvers.cells import admissible_choices
from riskset.solvers.dominance import judge
from riskset.solvers.goal import Goal
from riskset.solvers.nonrandom import undominated
from riskset.solvers.pareto import undominated_choices

MAX_TABLE_RULES = 5_000
_FEW_STATES = 2_000  # whose floats are worth reading as fractions, to settle ties exactly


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
    # Small problems do without the solver's weights, which can be less simple than need be.
    few = game.has_few_rules(MAX_TABLE_RULES) and game.m <= _FEW_STATES
    verdict = judge(game, rule.strategy, None if few and game.m < 10 else rule.weights)
    if verdict.better is None:
        assert verdict.prior is not None
        return Admissibility(rule, True, prior=setting.states.numbers(verdict.prior))
    if not randomized and rule.randomized:
        raise RiskSetError("randomized=False asks about non-random rules, and this one randomises")
    if isinstance(setting.space, Line) and not setting.space.source.whole:
        if not randomized and isinstance(setting.space.source, Scores):
            return _among_thresholds(rule)
        randomized = True  # continuous data can stand in for the coin
    elif not rule.randomized and (few or not randomized):
        found = undominated(game.meant if few else game, rule.strategy.choice)
        simple = game.pure(found.choice)
        improved = (found.choice != rule.strategy.choice)[game.mass > 0].any()
        if improved and not (randomized and judge(game, simple).better):
            return Admissibility(rule, False, dominated_by=Rule(setting, simple))
        if not randomized and not found.complete:
            raise LimitError("the non-random rules are too many to search for a dominating one")
    if not randomized:
        return Admissibility(rule, True)
    return Admissibility(rule, False, dominated_by=Rule(setting, verdict.better))


def _among_thresholds(rule: Rule) -> Admissibility:
    game = rule.setting.game
    risk = game.risk(rule.strategy)
    room = game.tie * np.abs(game.loss).max()
    if meet(rule.setting, Goal.on_risks(risk), False).value <= room:
        best = meet(rule.setting, Goal.capped(like(risk, np.ones(game.m, int)), risk), False)
        if best.value < risk.sum() - room:
            return Admissibility(rule, False, dominated_by=best.rule)
    return Admissibility(rule, True)


def admissible_rules(setting: Setting, randomized: bool) -> tuple[Rule, ...]:
    space = setting.space
    if not randomized and isinstance(space, Line) and isinstance(space.source, Scores):
        thresholds = space.source.undominated_thresholds()
        if len(thresholds) > MAX_TABLE_RULES:
            raise LimitError(f"over {MAX_TABLE_RULES:,} thresholds, the limit, are undominated")
        return tuple(threshold_rules(setting, space, thresholds[::-1]))
    game = setting.game
    choices = admissible_choices(game) if randomized else undominated_choices(game)
    return tuple(Rule(setting, game.pure(choice)) for choice in choices)


class Row(NamedTuple):
    rule: Rule
    admissible: bool
    dominated_by: Rule | None


@dataclass(frozen=True, repr=False)
class RiskTable:
    rows: tuple[Row, ...]

    def texts(self) -> tuple[list[str], list[list[str]]]:
        """The header and the rows as text, in the terms of the user's table."""
        setting = self.rows[0].rule.setting
        seen = [f"at {plain(x)}" for x in setting.space.labels] if setting.has_data else ["action"]
        header = [
            "rule",
            *seen,
            *(f"{setting.symbol}({plain(s)})" for s in setting.states),
            "verdict",
        ]
        return header, [
            [
                plain(rule.name or "-"),
                *map(plain, rule.actions or ()),
                *(brief(setting.shown(risk)) for risk in rule.risk),
                "admissible" if better is None else f"dominated by {better.label}",
            ]
            for rule, _, better in self.rows
        ]

    def __repr__(self) -> str:
        header, rows = self.texts()
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))

    def _repr_html_(self) -> str:
        return html_table("Risk table", *self.texts())


def risk_table(rules: list[Rule]) -> RiskTable:
    game = rules[0].setting.game
    chosen = {tuple(choice.tolist()) for choice in admissible_choices(game)}
    is_best = [tuple(rule.strategy.choice.tolist()) in chosen for rule in rules]
    # Ranks make the comparisons quick, and keep them exact.
    risks = np.array([game.meant.risk(game.meant.pure(rule.strategy.choice)) for rule in rules])
    places = np.column_stack([ranks(column) for column in risks.T])
    best = np.flatnonzero(is_best)
    rows = []
    for rule, own, admissible in zip(rules, places, is_best, strict=True):
        better = best[(places[best] <= own).all(axis=1) & (places[best] < own).any(axis=1)]
        if admissible:
            rows.append(Row(rule, True, None))
        else:
            proof = rules[better[0]] if len(better) else admissibility(rule, True).dominated_by
            rows.append(Row(rule, proof is None, proof))
    return RiskTable(tuple(rows))
