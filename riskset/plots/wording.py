"""Short words for numbers, rules and axes."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from riskset.decision.rule import Rule
from riskset.numbers.arrays import Scalar, rational
from riskset.numbers.printing import brief, decimal, fraction
from riskset.plots.style import fitted
from riskset.problem import Problem

_LONGEST_EXACT = 9  # characters
_LEGEND_WIDTH = 40
_LONG_DECIMAL = re.compile(r"(\.0*\d{3})\d{2,}")


def grouped(value: Scalar, digits: int) -> str:
    """A decimal, with commas between the thousands of a large one."""
    text = decimal(value, digits)
    text = f"{int(text):,}" if text.lstrip("-").isdigit() and abs(value) >= 10**4 else text
    return text.replace("-", "−")


def _exactly(value: Scalar) -> str | None:
    """None if the value has no short form."""
    text = brief(value)
    if isinstance(value, float) or "≈" in text or len(text) > _LONGEST_EXACT:
        return grouped(value, 4) if rational(value) == _rounded_back(value) else None
    return text.replace("-", "−") if "/" in text else grouped(value, _LONGEST_EXACT)


def _rounded_back(value: Scalar) -> Scalar:
    near = decimal(value, 4)
    return rational(float(near) if isinstance(value, float) else Decimal(near))


def number(value: Scalar) -> str:
    """Exact where that is short, else four digits."""
    return _exactly(value) or grouped(value, 4)


def stated(value: Scalar) -> str:
    """An answer: a fraction has its decimal beside it, and rounding is marked."""
    exact, near = _exactly(value), f"≈ {grouped(value, 4)}"
    return near if exact is None else f"{exact} {near}" if "/" in exact else exact


def numbers(values: Sequence[Scalar]) -> str:
    """A vector in brackets, if it is short enough to read."""
    if len(values) > 5:
        return ""
    exact = all(map(_exactly, values))
    return f"({', '.join(number(value) if exact else grouped(value, 4) for value in values)})"


def _has_name(rule: Rule) -> bool:
    return rule.has_name or not rule.setting.experiment.has_data


def rule_name(rule: Rule) -> str:
    """A name for a label, or nothing if the rule has no short one."""
    if _has_name(rule):
        return _mixture(rule) if rule.randomized else rule.label
    choice = rule.strategy.choice
    if choice.min() == choice.max() < rule.setting.game.k:
        return f"always {rule.setting.actions[choice[0]]}"
    return "" if rule.randomized else " or ".join(place for place, _ in _region(rule))


def described(rule: Rule, by_region: bool = False) -> list[str]:
    """A rule for the legend: its name, or where it takes the second of two actions."""
    spans = _region(rule) if by_region or not _has_name(rule) else []
    if not spans:
        return [rule_name(rule)]
    action = fitted(rule.setting.actions[1], 16)
    sure = " or ".join(place for place, chance in spans if chance == 1)
    random = [f"γ = {number(chance)} if {place}" for place, chance in spans if chance != 1]
    return [f"{action} if {sure}", *random] if sure else [f"{action} with {random[0]}", *random[1:]]


def _mixture(rule: Rule) -> str:
    parts, gap = rule.mixture(), " " if rule.setting.experiment.has_data else " × "
    if len(parts) > 4:
        return ""
    short = all(len(fraction(weight)) <= 7 for weight, _ in parts)
    weights = [fraction(weight) if short else grouped(weight, 3) for weight, _ in parts]
    names = [fitted(part.label, 24) for _, part in parts]
    return " + ".join(weight + gap + name for weight, name in zip(weights, names, strict=True))


def _region(rule: Rule) -> list[tuple[str, Scalar]]:
    """Where the second of two actions may be taken, if that is a few ranges of a number."""
    spans = [(place, chance) for place, chance in _spans(rule) if chance]
    return spans if len(spans) <= 4 else []


def _spans(rule: Rule) -> list[tuple[str, Scalar]]:
    """Each range over which the chance of the second action stays the same."""
    if rule.setting.game.k != 2 or not 1 < rule.n_runs <= 21 or rule.runs[0].condition is None:
        return []
    # Cut short, not rounded: a rounded threshold would be another rule.
    return [
        (_LONG_DECIMAL.sub(r"\1…", str(run.condition)).replace("-", "−"), run.probabilities.at(1))
        for run in rule.runs
    ]


def shared_name(rules: Sequence[Rule], most: int = 3) -> str:
    """One label for several rules."""
    shown = rules if len(rules) <= most + 1 else rules[:most]
    names = [fitted(name, 30) for name in map(rule_name, shown) if name]
    rest = f" +{len(rules) - len(shown):,} more" if names and len(shown) < len(rules) else ""
    return ", ".join(names) + rest


def lines(parts: Iterable[str]) -> str:
    """The details under a heading of the legend, on one line if they fit."""
    given = [part for part in parts if part]
    if len(together := "; ".join(given)) <= 0.7 * _LEGEND_WIDTH:
        return together
    return "\n".join(fitted(part, _LEGEND_WIDTH, 3) for part in given)


def risk_word(problem: Problem) -> str:
    """What a coordinate of the risk set is called."""
    if problem.quantity == "loss":
        return "Risk"
    return f"Expected {problem.quantity}" if problem.has_data else problem.quantity.capitalize()


def bayes_word(problem: Problem) -> str:
    return "Bayes risk" if problem.quantity == "loss" else f"expected {problem.quantity}"


def best_bayes_word(problem: Problem) -> str:
    return f"{'Greatest' if problem.quantity == 'payoff' else 'Least'} {bayes_word(problem)}"


def minimax_word(problem: Problem) -> str:
    return {"loss": "Minimax", "payoff": "Maximin", "regret": "Minimax regret"}[problem.quantity]


def set_word(problem: Problem) -> str:
    return "Risk set" if problem.quantity == "loss" else f"{problem.quantity.capitalize()} set"


def state_name(state: Any, width: int) -> str:
    """A state where a bare number would be misread."""
    text = str(state)
    return fitted(text if re.search(r"[^\W\d]", text) else f"state {text}", width)
