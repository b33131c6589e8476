"""What a figure is asked to show: the arguments of ``plot``, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np

from riskset.criteria.bayes import Bayes
from riskset.criteria.neyman_pearson import Test
from riskset.decision.rule import Rule
from riskset.errors import LimitError, RiskSetError, quote, unknown
from riskset.numbers.arrays import Array, rational
from riskset.problem import Problem
from riskset.tables.priors import are_priors
from riskset.tables.table import as_mapping, is_list

MAX_HIGHLIGHTS = 12  # priors, and marks
_FURTHEST_MARK = 10**100  # times the largest loss
_USUAL_LEVEL = "0.05"


@dataclass(frozen=True)
class Options:
    labels: bool = True
    legend: bool = True
    minimax: bool = True
    size: tuple[float, float] | None = None
    view: tuple[float, float] | None = None

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "Options":
        names = [field.name for field in fields(cls)]
        for name in given:
            if name not in names:
                raise unknown("plot option", name, [*names, "alpha", "states", "marks", "title"])
        size = _two_numbers(given.get("size"), "size (width and height in inches)", 1, 40)
        view = _two_numbers(given.get("view"), "view (elevation and azimuth)", -360, 360)
        return cls(**{**given, "size": size, "view": view})


def _two_numbers(raw: Any, name: str, low: float, high: float) -> tuple[float, float] | None:
    if raw is None:
        return None
    values = [float(v) if isinstance(v, Real) else None for v in raw] if is_list(raw) else []
    match values:
        case [float(first), float(second)] if low <= first <= high and low <= second <= high:
            return first, second
    raise RiskSetError(f"{name} must be two numbers from {low} to {high}, not {quote(raw)}")


@dataclass(frozen=True, eq=False)
class Mark:
    label: str
    risk: Array
    rule: Rule | None


@dataclass(frozen=True, eq=False)
class Subject:
    """``pair`` is the positions of the states on the two axes."""

    problem: Problem
    kind: str
    bayes: list[Bayes]
    test: Test | None
    pair: list[int]
    marks: list[Mark]
    options: Options

    @classmethod
    def read(
        cls,
        problem: Problem,
        kind: str,
        prior: Any,
        alpha: Any,
        states: Any,
        marks: Any,
        options: Mapping[str, Any],
    ) -> "Subject":
        chosen, pair = Options.read(options), _pair(problem, states)
        marked = _marks(problem, marks)
        if kind == "power" and alpha is None and not marked:
            alpha = _USUAL_LEVEL
        test = None if alpha is None else problem.neyman_pearson(alpha)
        bayes = [problem.bayes(each) for each in _priors(problem, prior)]
        return cls(problem, kind, bayes, test, pair, marked, chosen)


def risk_of(problem: Problem, rule: Rule) -> Array:
    """In the problem's own kind of number, even if a float prior or level chose the rule."""
    rule = problem.rule(rule)
    return rule.setting.game.risk(rule.strategy)


def _within_limit(items: Any, what: str) -> None:
    if len(items) > MAX_HIGHLIGHTS:
        raise LimitError(f"a figure shows at most {MAX_HIGHLIGHTS} {what}, not {len(items):,}")


def _priors(problem: Problem, prior: Any) -> list[Any]:
    if prior is None:
        return [] if problem.prior is None else [problem.prior]
    if as_mapping(prior) is not None or not is_list(prior):
        return [prior]
    entries = list(prior)
    if entries and not are_priors(entries):
        return [entries]
    _within_limit(entries, "priors")
    return entries


def _pair(problem: Problem, states: Any) -> list[int]:
    if states is None:
        return [0, 1]
    named = list(states) if is_list(states) else []
    pair = [problem.labels.states.index(state) for state in named]
    if len(pair) != 2 or pair[0] == pair[1]:
        raise RiskSetError(f"states must name two different states, not {quote(states)}")
    return pair


def _near(problem: Problem, risk: Array, label: Any) -> Array:
    """The risk, unless floats could not hold it and the risk set in one picture."""
    loss = problem._setting.game.loss
    size = rational(np.abs(loss).max()) or 1
    if rational(np.abs(risk).max()) > _FURTHEST_MARK * size:
        raise RiskSetError(f"the mark {quote(label)} is too far from the risk set to draw")
    return risk


def _marks(problem: Problem, marks: Any) -> list[Mark]:
    if marks is None:
        return []
    if not isinstance(marks, Mapping):
        raise RiskSetError(f"marks must map labels to rules or risk vectors, not {quote(marks)}")
    _within_limit(marks, "marks")
    read = []
    for label, spec in marks.items():
        if isinstance(spec, Rule | str) or callable(spec):
            rule = problem.rule(spec)
            read.append(Mark(str(label), risk_of(problem, rule), rule))
        else:
            setting = problem._setting
            shown = setting.numbers(setting.read_vector(spec, f"the mark {quote(label)}"))
            read.append(Mark(str(label), _near(problem, problem.terms.shown(shown), label), None))
    return read
