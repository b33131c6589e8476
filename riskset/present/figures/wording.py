"""Numbers, rules and quantities in the few characters that a figure has room for."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from riskset.decision.rule import Rule
from riskset.numbers.arrays import Scalar, rational
from riskset.numbers.printing import brief, decimal, fraction, plain
from riskset.problem import Problem
from riskset.vocabulary.rules import mixture_in_words
from riskset.vocabulary.terms import capital

# Lengths in characters.
LEGEND_WIDTH = 40
ACTION_WIDTH = 16  # of an action's name inside a phrase
_LONGEST_EXACT = 9
_LONGEST_WEIGHT = 7  # as a fraction; longer weights of a mixture are rounded
_ONE_LINE_DETAILS = 28  # longer details of a legend entry get a line each

_DIGITS = 4
_MOST_ENTRIES = 5  # of a vector
_MOST_PARTS = 4  # rules of a mixture, or ranges of a region
_MOST_RUNS = 21  # of a rule; with more, its region is not looked for
_MOST_SHARED = 3  # names in one label, before the rest are counted
_LONG_DECIMAL = re.compile(r"(\.0*\d{3})\d{2,}")


def fitted(label: object, width: int = LEGEND_WIDTH, lines: int = 1) -> str:
    """A user's text on at most this many lines of this many characters."""
    rows = textwrap.wrap(plain(str(label)[: 2 * width * lines]), width) or [""]
    if len(rows) > lines:
        rows[lines - 1 :] = [" ".join(rows[lines - 1 :])[: width - 1].rstrip() + "…"]
    return "\n".join(rows)


def grouped(value: Scalar, digits: int) -> str:
    """A decimal, with commas between the thousands of a large one."""
    text = decimal(value, digits)
    text = f"{int(text):,}" if text.lstrip("-").isdigit() and abs(value) >= 10**4 else text
    return text.replace("-", "−")


def _exactly(value: Scalar) -> str | None:
    """None if the value has no short form."""
    text = brief(value)
    if isinstance(value, float) or "≈" in text or len(text) > _LONGEST_EXACT:
        return grouped(value, _DIGITS) if rational(value) == _rounded_back(value) else None
    return text.replace("-", "−") if "/" in text else grouped(value, _LONGEST_EXACT)


def _rounded_back(value: Scalar) -> Scalar:
    near = decimal(value, _DIGITS)
    return rational(float(near) if isinstance(value, float) else Decimal(near))


def number(value: Scalar) -> str:
    """Exact where that is short, else four digits."""
    return _exactly(value) or grouped(value, _DIGITS)


def stated(value: Scalar) -> str:
    """An answer: a fraction has its decimal beside it, and rounding is marked."""
    exact, near = _exactly(value), f"≈ {grouped(value, _DIGITS)}"
    return near if exact is None else f"{exact} {near}" if "/" in exact else exact


def numbers(values: Sequence[Scalar]) -> str:
    """A vector in brackets, if it is short enough to read."""
    if len(values) > _MOST_ENTRIES:
        return ""
    exact = all(map(_exactly, values))
    return f"({', '.join(number(value) if exact else grouped(value, _DIGITS) for value in values)})"


def _has_data(rule: Rule) -> bool:
    return rule.n_runs > 1 or rule.runs[0].experiment.has_data


def _has_name(rule: Rule) -> bool:
    return rule.has_name or not _has_data(rule)


def rule_name(rule: Rule) -> str:
    """A name for a label, or nothing if the rule has no short one."""
    if _has_name(rule):
        return _mixture(rule) if rule.randomized else rule.label
    if rule.randomized:
        return ""
    return rule.behaviour if rule.n_runs == 1 else " or ".join(at for at, _ in _region(rule))


def described(rule: Rule, by_region: bool = False) -> list[str]:
    """A rule for the legend: its name, or where it takes the second of two actions."""
    spans = _region(rule) if by_region or not _has_name(rule) else []
    if not spans:
        return [rule_name(rule)]
    action = fitted(rule.runs[0].probabilities.label(1), ACTION_WIDTH)
    sure = " or ".join(place for place, chance in spans if chance == 1)
    random = [f"γ = {number(chance)} if {place}" for place, chance in spans if chance != 1]
    return [f"{action} if {sure}", *random] if sure else [f"{action} with {random[0]}", *random[1:]]


def _mixture(rule: Rule) -> str:
    parts = rule.mixture()
    if len(parts) > _MOST_PARTS:
        return ""
    short = all(len(fraction(weight)) <= _LONGEST_WEIGHT for weight, _ in parts)
    weights = [fraction(weight) if short else grouped(weight, 3) for weight, _ in parts]
    names = [fitted(part.label, 24) for _, part in parts]
    return mixture_in_words(zip(weights, names, strict=True), _has_data(rule))


def _region(rule: Rule) -> list[tuple[str, Scalar]]:
    """Where the second of two actions may be taken, if that is a few ranges of a number."""
    spans = [(place, chance) for place, chance in _spans(rule) if chance]
    return spans if len(spans) <= _MOST_PARTS else []


def _spans(rule: Rule) -> list[tuple[str, Scalar]]:
    """Each range over which the chance of the second action stays the same."""
    if not 1 < rule.n_runs <= _MOST_RUNS:
        return []
    if len(rule.runs[0].probabilities) != 2 or rule.runs[0].condition is None:
        return []
    # Cut short, not rounded: a rounded threshold would be another rule.
    return [
        (_LONG_DECIMAL.sub(r"\1…", str(run.condition)).replace("-", "−"), run.probabilities.at(1))
        for run in rule.runs
    ]


def shared_name(rules: Sequence[Rule]) -> str:
    """One label for several rules."""
    shown = rules if len(rules) <= _MOST_SHARED + 1 else rules[:_MOST_SHARED]
    names = [fitted(name, 30) for name in map(rule_name, shown) if name]
    rest = f" +{len(rules) - len(shown):,} more" if names and len(shown) < len(rules) else ""
    return ", ".join(names) + rest


def lines(parts: Iterable[str]) -> str:
    """The details under a heading of the legend, on one line if they fit."""
    given = [part for part in parts if part]
    if len(together := "; ".join(given)) <= _ONE_LINE_DETAILS:
        return together
    return "\n".join(fitted(part, LEGEND_WIDTH, 3) for part in given)


def risk_title(problem: Problem) -> str:
    """What a coordinate of the risk set is called. Without data there is nothing to average."""
    risk = problem.terms.risk
    return capital(risk if problem.has_data else risk.removeprefix("expected "))


def best_bayes_risk_title(problem: Problem) -> str:
    return f"{'Greatest' if problem.terms.is_gain else 'Least'} {problem.terms.bayes_risk}"


def state_name(state: Any, width: int) -> str:
    """A state where a bare number would be misread."""
    text = str(state)
    return fitted(text if re.search(r"[^\W\d]", text) else f"state {text}", width)
