"""Short words for numbers, rules and axes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from riskset.numbers.arrays import Scalar, rational
from riskset.numbers.printing import brief, decimal
from riskset.plots.style import fitted
from riskset.problem.problem import Problem
from riskset.problem.rules import Rule
from riskset.problem.spaces import Line

_MOST_NUMBERED = 1000  # past this, a rule's number tells a reader nothing
_LONGEST_EXACT = 9


def number(value: Scalar, both: bool = False) -> str:
    """Exact where that is short, else four digits; ``both`` adds the decimal to a fraction."""
    text, near = brief(value), decimal(value, 4)
    if isinstance(value, float) or "≈" in text or len(text) > _LONGEST_EXACT:
        text = near if rational(value) == rational(float(near)) or not both else f"≈ {near}"
    elif both and "/" in text:
        text = f"{text} ≈ {near}"
    return text.replace("-", "−")


def numbers(values: Sequence[Scalar]) -> str:
    """A vector in brackets, if it is short enough to read."""
    return f"({', '.join(map(number, values))})" if len(values) <= 5 else ""


def rule_name(rule: Rule) -> str:
    """A name for a label, or nothing if the rule has no short one."""
    setting, game = rule.setting, rule.setting.game
    on_line = isinstance(setting.space, Line)
    numbered = not on_line and game.n * np.log(game.k) <= np.log(_MOST_NUMBERED)
    if not setting.has_data or numbered or (setting.names and rule.name in setting.names):
        return rule.label if not rule.randomized or len(rule.mixture()) <= 4 else ""
    return _threshold(rule)


def _threshold(rule: Rule) -> str:
    """Where the second of two actions is taken, if that is one tail."""
    setting, choice = rule.setting, rule.strategy.choice
    if choice.min() == choice.max() < setting.game.k:
        return f"always {setting.actions[choice[0]]}"
    if setting.game.k != 2:
        return ""
    if isinstance(setting.space, Line):
        if np.count_nonzero(choice[1:] != choice[:-1]) > 20:
            return ""
        parts = [part for part in rule.intervals if part.probabilities[1]]
        if len(parts) != 1 or parts[0].action is None:
            return ""
        source = setting.space.source
        ends = [end if source.whole else float(f"{end:.4g}") for end in parts[0][:2]]
        return source.range(*ends)
    changes, values = np.flatnonzero(choice[1:] != choice[:-1]), setting.space.labels.values
    if rule.randomized or len(changes) != 1 or not isinstance(values, range):
        return ""
    return f"x ≥ {values[changes[0] + 1]}" if choice[-1] else f"x ≤ {values[changes[0]]}"


def shared_name(rules: Sequence[Rule], most: int = 3) -> str:
    """One label for several rules."""
    shown = rules if len(rules) <= most + 1 else rules[:most]
    names = [fitted(name, 24) for name in map(rule_name, shown) if name]
    rest = f" +{len(rules) - len(shown):,} more" if names and len(shown) < len(rules) else ""
    return ", ".join(names) + rest


def lines(parts: Iterable[str]) -> str:
    """The details under a heading of the legend."""
    return "\n".join(fitted(part, 34, 3) for part in parts if part)


def risk_word(problem: Problem) -> str:
    """What a coordinate of the risk set is called."""
    if problem.has_data:
        return "Risk" if problem.quantity == "loss" else f"Expected {problem.quantity}"
    return problem.quantity.capitalize()


def bayes_word(problem: Problem) -> str:
    return "Bayes risk" if problem.quantity == "loss" else f"expected {problem.quantity}"


def minimax_word(problem: Problem) -> str:
    return {"loss": "Minimax", "payoff": "Maximin", "regret": "Minimax regret"}[problem.quantity]


def set_word(problem: Problem) -> str:
    return "Risk set" if problem.quantity == "loss" else f"{problem.quantity.capitalize()} set"


def state_name(state: Any, width: int = 40) -> str:
    return fitted(state if isinstance(state, str) else f"state {state}", width)
