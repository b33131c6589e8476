"""The table of every non-random rule, with its risk and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskset.criteria.admissibility import admissibility
from riskset.decision.rule import Rule
from riskset.numbers.arrays import ranks
from riskset.numbers.printing import brief, plain
from riskset.solvers.enumeration import admissible_choices
from riskset.vocabulary.display import html_table


class Row(NamedTuple):
    """One rule of a `RiskTable`.

    Attributes
    ----------
    rule : Rule
        A non-random rule.
    admissible : bool
        Whether no rule, random or not, dominates it.
    dominated_by : Rule or None
        A rule that does, non-random if an admissible one will do.

    Examples
    --------
    >>> from riskset import Problem
    >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
    >>> row = oil.risk_table().rows[1]
    >>> row.rule.name, row.admissible, row.dominated_by.name
    ('d2', False, 'd4')
    """

    rule: Rule
    admissible: bool
    dominated_by: Rule | None


@dataclass(frozen=True, repr=False)
class RiskTable:
    """Every non-random rule with its risk and its verdict, from `Problem.risk_table`.

    Attributes
    ----------
    rows : tuple of Row
        In the order of `Problem.rules`.

    Examples
    --------
    >>> from riskset import Problem
    >>> Problem([[0, 1], [2, 3]], states=["wet", "dry"], actions=["go", "stay"]).risk_table()
    rule  action  R(wet)  R(dry)  verdict
    d1    go      0       2       admissible
    d2    stay    1       3       dominated by go
    """

    rows: tuple[Row, ...]

    def texts(self) -> tuple[list[str], list[list[str]]]:
        """The table as text, in the terms of the problem's own table.

        Returns
        -------
        header : list of str
        rows : list of list of str

        Examples
        --------
        >>> from riskset import Problem
        >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
        >>> header, rows = oil.risk_table().texts()
        >>> header
        ['rule', 'at 0', 'at 1', 'R(0)', 'R(1)', 'verdict']
        >>> rows[0]
        ['d1', '0', '0', '0', '12', 'admissible']
        """
        header, rows = rule_texts([row.rule for row in self.rows])
        verdicts = (
            "admissible" if row.dominated_by is None else f"dominated by {row.dominated_by.label}"
            for row in self.rows
        )
        return [*header, "verdict"], [[*row, v] for row, v in zip(rows, verdicts, strict=True)]

    def __repr__(self) -> str:
        header, rows = self.texts()
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))

    def _repr_html_(self) -> str:
        return html_table("Risk table", *self.texts())


def rule_texts(rules: Sequence[Rule], with_risks: bool = True) -> tuple[list[str], list[list[str]]]:
    """A header, and each non-random rule's name, actions and risks."""
    setting = rules[0].setting
    seen = setting.experiment.observations
    header = [
        "rule",
        *((f"at {plain(x)}" for x in seen) if setting.experiment.has_data else ["action"]),
    ]
    rows = [[plain(rule.name or "-"), *map(plain, rule.actions or ())] for rule in rules]
    if with_risks:
        header += map(setting.terms.risk_in, setting.states)
        for row, rule in zip(rows, rules, strict=True):
            row += (brief(setting.shown(risk)) for risk in rule.risk)
    return header, rows


def risk_table(rules: list[Rule]) -> RiskTable:
    game = rules[0].setting.game
    chosen = {tuple(choice.tolist()) for choice in admissible_choices(game)}
    is_best = [tuple(rule.strategy.choice.tolist()) in chosen for rule in rules]
    # Ranks make the comparisons quick, and keep them exact.
    risks = np.array(
        [game.as_exact.risk(game.as_exact.pure(rule.strategy.choice)) for rule in rules]
    )
    places = np.column_stack([ranks(column) for column in risks.T])
    best = np.flatnonzero(is_best)
    rows = []
    for rule, own, admissible in zip(rules, places, is_best, strict=True):
        better = best[(places[best] <= own).all(axis=1) & (places[best] < own).any(axis=1)]
        if admissible:
            rows.append(Row(rule, admissible=True, dominated_by=None))
        else:
            proof = (
                rules[better[0]]
                if len(better)
                else admissibility(rule, randomized=True).dominated_by
            )
            rows.append(Row(rule, proof is None, proof))
    return RiskTable(tuple(rows))
