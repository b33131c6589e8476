"""The analysis as JSON data. Exact numbers are strings such as "261/59"; floats are numbers."""

import math
from collections.abc import Iterable
from typing import Any

from riskset.criteria.bayes import Bayes
from riskset.criteria.minimax import Minimax
from riskset.criteria.neyman_pearson import Test
from riskset.decision.rule import Rule
from riskset.numbers.printing import full
from riskset.present.analysis import Analysis
from riskset.problem import Problem

_MAX_CELLS = 100_000  # larger input tables are not echoed


def number(value: Any) -> Any:
    """A number, or nested lists of them. An infinite end of an interval is null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Iterable):
        return [number(item) for item in value]
    return None if value is None else full(value)


def _labels(values: Iterable[Any] | None) -> list[Any] | None:
    return None if values is None else [v if isinstance(v, int | str) else str(v) for v in values]


def _rule(problem: Problem, rule: Rule) -> dict[str, Any]:
    found = {
        "name": rule.name,
        "text": str(rule),
        "risk": number(map(problem.terms.shown, rule.risk)),
    }
    if not problem.experiment.listed:
        parts = [
            {"low": number(low), "high": number(high), "probabilities": number(chances)}
            for low, high, _, chances in rule.intervals
        ]
        return found | {"intervals": parts}
    return found | {"actions": _labels(rule.actions), "probabilities": number(rule.probabilities)}


def _optimum(problem: Problem, result: Minimax) -> dict[str, Any]:
    return {
        "value": number(result.value),
        "bounds": number(result.bounds),
        "method": result.method,
        "rule": _rule(problem, result.rule),
    }


def _minimax(analysis: Analysis, problem: Problem, result: Minimax, name: str) -> dict[str, Any]:
    return _optimum(problem, result) | {
        "unique": analysis.is_unique(result, name),
        "prior": number(result.prior),
        "prior_unique": analysis.is_prior_unique(result, name),
    }


def _bayes(analysis: Analysis, result: Bayes, name: str) -> dict[str, Any]:
    return {
        "prior": number(result.prior),
        "value": number(result.value),
        "rule": _rule(analysis.problem, result.rule),
        "unique": analysis.is_unique(result, name),
    }


def _posterior(analysis: Analysis, result: Bayes) -> Any:
    if not analysis.problem.has_data:
        return number([result.prior])
    return analysis.listing("Bayes", "the table of posteriors", lambda: number(result.posterior))


def _test(problem: Problem, test: Test) -> dict[str, Any]:
    numbers = ("alpha", "size", "power", "bounds", "gamma", "prior", "power_function")
    return {name: number(getattr(test, name)) for name in numbers} | {
        "statement": test.statement,
        "method": test.method,
        "null": _labels(test.null),
        "uniformly_most_powerful": test.uniformly_most_powerful,
        "rule": _rule(problem, test.rule),
    }


def _problem(analysis: Analysis) -> dict[str, Any]:
    problem, (m, n, k) = analysis.problem, analysis.problem.shape
    found: dict[str, Any] = {
        "title": analysis.title,
        "exact": problem.exact,
        "states": _labels(problem.states),
        "actions": _labels(problem.actions),
    }
    if m * k <= _MAX_CELLS:
        found["payoff" if problem.terms.is_gain else "loss"] = number(
            problem.terms.shown(problem.loss)
        )
    if problem.experiment.listed:
        found["n_rules"] = problem.n_rules if problem.can_list_rules(2**53) else f"{k}^{n}"
    if problem.has_data and problem.experiment.listed:
        found["observations"] = _labels(problem.observations)
        if m * n <= (_MAX_CELLS // 100 if problem.exact else _MAX_CELLS):
            found["likelihood"] = number(problem.likelihood)
    if analysis.has_few_rules:
        found["rules"] = analysis.risk_table and [
            _rule(problem, row.rule)
            | {
                "admissible": row.admissible,
                "dominated_by": row.dominated_by and row.dominated_by.label,
            }
            for row in analysis.risk_table.rows
        ]
    if analysis.lists_admissible:
        found["admissible_rules"] = analysis.admissible and [
            rule.name or rule.label for rule in analysis.admissible
        ]
    return found


def as_data(analysis: Analysis) -> dict[str, Any]:
    problem, found = analysis.problem, _problem(analysis)
    every_prior = []
    for bayes, worth, restricted in analysis.bayes:
        entry = _bayes(analysis, bayes, "Bayes")
        entry |= {"evpi": number(worth.perfect), "evsi": number(worth.sample)}
        if problem.experiment.listed:
            entry["best_actions"] = list(map(_labels, bayes.best_actions))
            entry["posterior"] = _posterior(analysis, bayes)
        if restricted is not None:
            entry["restricted"] = _bayes(analysis, restricted, "restricted Bayes")
            entry["restricted"]["method"] = restricted.method
        every_prior.append(entry)
    if every_prior:
        found |= {"bayes": every_prior[0], "bayes_for_other_priors": every_prior[1:]}
    name = analysis.minimax_name
    found["minimax"] = _minimax(analysis, problem, analysis.minimax, name)
    simple = analysis.non_random_minimax
    found["non_random_minimax"] = simple and _optimum(problem, simple)
    if analysis.regret is None:
        found["minimax_regret"] = _minimax(analysis, problem.regret(), analysis.minimax, name)
    else:
        regret = problem.regret()
        found["minimax_regret"] = _minimax(analysis, regret, analysis.regret, "minimax regret")
    if analysis.gamma_minimax is not None:
        found["gamma_minimax"] = _minimax(analysis, problem, analysis.gamma_minimax, "Γ-minimax")
    if analysis.optimism is not None:
        best = analysis.hurwicz
        found["hurwicz"] = best and {"value": number(best.value), "rule": _rule(problem, best.rule)}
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
        found["test"]["uniformly_most_powerful"] = analysis.uniformly_most_powerful
    return found | {"left_out": analysis.left_out}
