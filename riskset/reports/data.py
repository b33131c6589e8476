"""The analysis as JSON data. Exact numbers are strings such as "261/59"; floats are numbers."""

import math
from collections.abc import Iterable
from typing import Any

from riskset.numbers.printing import full
from riskset.problem.bayes import Bayes
from riskset.problem.minimax import Minimax
from riskset.problem.problem import Problem
from riskset.problem.rules import Rule
from riskset.problem.testing import Test
from riskset.reports.analysis import Analysis

_MAX_CELLS = 100_000  # larger input tables are not echoed


def number(value: Any) -> Any:
    """A number, or nested lists of them. An infinite end of an interval is null."""
    if isinstance(value, Iterable):
        return [number(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return None if value is None else full(value)


def _labels(values: Iterable[Any] | None) -> list[Any] | None:
    return None if values is None else [v if isinstance(v, int | str) else str(v) for v in values]


def _rule(problem: Problem, rule: Rule) -> dict[str, Any]:
    found = {"name": rule.name, "text": str(rule), "risk": number(map(problem.shown, rule.risk))}
    if problem.on_line:
        parts = [
            {"low": number(low), "high": number(high), "probabilities": number(chances)}
            for low, high, _, chances in rule.intervals
        ]
        return found | {"intervals": parts}
    return found | {"actions": _labels(rule.actions), "probabilities": number(rule.probabilities)}


def _minimax(problem: Problem, result: Minimax, randomized: bool = True) -> dict[str, Any]:
    found = {
        "value": number(result.value),
        "bounds": number(result.bounds),
        "rule": _rule(problem, result.rule),
    }
    if not randomized:
        return found
    return found | {
        "unique": result.unique,
        "prior": number(result.prior),
        "prior_unique": result.prior_unique,
    }


def _bayes(problem: Problem, result: Bayes) -> dict[str, Any]:
    return {
        "prior": number(result.prior),
        "value": number(result.value),
        "rule": _rule(problem, result.rule),
        "unique": result.unique,
    }


def _test(problem: Problem, test: Test) -> dict[str, Any]:
    numbers = ("alpha", "size", "power", "bounds", "gamma", "prior", "power_function")
    return {name: number(getattr(test, name)) for name in numbers} | {
        "statement": test.statement,
        "null": _labels(test.null),
        "uniformly_most_powerful": test.uniformly_most_powerful,
        "rule": _rule(problem, test.rule),
    }


def _problem(analysis: Analysis) -> dict[str, Any]:
    problem, game = analysis.problem, analysis.problem.setting.game
    found: dict[str, Any] = {
        "title": analysis.title,
        "exact": problem.exact,
        "states": _labels(problem.states),
        "actions": _labels(problem.actions),
    }
    if game.m * game.k <= _MAX_CELLS:
        found[problem.quantity if problem.quantity == "payoff" else "loss"] = number(
            problem.shown(problem.loss)
        )
    if not problem.on_line:
        found["n_rules"] = problem.n_rules if problem.has_few_rules(2**53) else f"{game.k}^{game.n}"
    if problem.has_data and not problem.on_line:
        found["observations"] = _labels(problem.observations)
        if game.m * game.n <= (_MAX_CELLS // 100 if problem.exact else _MAX_CELLS):
            found["likelihood"] = number(problem.likelihood)
    if analysis.risk_table is not None:
        found["rules"] = [
            _rule(problem, row.rule)
            | {
                "admissible": row.admissible,
                "dominated_by": row.dominated_by and row.dominated_by.label,
            }
            for row in analysis.risk_table.rows
        ]
    if analysis.admissible is not None:
        found["admissible_rules"] = [rule.name or rule.label for rule in analysis.admissible]
    return found


def as_data(analysis: Analysis) -> dict[str, Any]:
    problem, found = analysis.problem, _problem(analysis)
    every_prior = []
    for bayes, worth, restricted in analysis.bayes:
        entry = _bayes(problem, bayes) | {
            "evpi": number(worth.perfect),
            "evsi": number(worth.sample),
        }
        if not problem.on_line:
            entry["best_actions"] = list(map(_labels, bayes.best_actions))
            entry["posterior"] = number(bayes.posterior)
        every_prior.append(
            entry | ({"restricted": _bayes(problem, restricted)} if restricted else {})
        )
    if every_prior:
        found |= {"bayes": every_prior[0], "bayes_for_other_priors": every_prior[1:]}
    found["minimax"] = _minimax(problem, analysis.minimax)
    if analysis.non_random_minimax is not None:
        found["non_random_minimax"] = _minimax(
            problem, analysis.non_random_minimax, randomized=False
        )
    found["minimax_regret"] = _minimax(problem.regret(), analysis.regret or analysis.minimax)
    if analysis.gamma_minimax is not None:
        found["gamma_minimax"] = _minimax(problem, analysis.gamma_minimax)
    if (hurwicz := analysis.hurwicz) is not None:
        found["hurwicz"] = {"value": number(hurwicz.value), "rule": _rule(problem, hurwicz.rule)}
    if analysis.comparison is not None:
        found["criteria"] = [
            {
                "name": each.name,
                "scores": number(each.scores),
                "best": _labels(each.best),
                "value": number(each.value),
            }
            for each in analysis.comparison.criteria
        ]
    if analysis.tests is not None:
        found["test"], found["non_random_test"] = (
            test and _test(problem, test) for test in analysis.tests
        )
    return found
