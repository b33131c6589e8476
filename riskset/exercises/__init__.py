"""Exercises: read answers, judge them by the property asked for, and explain the verdict."""

from typing import Any

from riskset.exercises.exercise import Exercise
from riskset.exercises.kinds import pose
from riskset.exercises.question import Verdict
from riskset.problem import Problem

__all__ = ["Exercise", "Verdict", "check"]


def check(
    problem: Problem, ask: str, answer: Any, *, hints: bool = False, **options: Any
) -> Verdict:
    """Mark one answer. A faulty question raises ``RiskSetError``; a faulty answer is wrong.

    With ``hints``, the feedback does not give the right answer away.

    >>> oil = Problem(loss=[[0, 10, 5], [12, 1, 6]], likelihood=[[0.3, 0.7], [0.6, 0.4]])
    >>> check(oil, "minimax_rule", "0.593 d4 + 0.407 d6").feedback
    'Right. Without rounding: 35/59 d4 + 24/59 d6.'
    >>> check(oil, "minimax_value", 5.4, hints=True).feedback
    'Wrong. That would be right among non-random rules, but here rules may randomise.'
    """
    verdict = pose(problem, ask, options, {}).mark(answer)
    return verdict.as_hint() if hints else verdict
