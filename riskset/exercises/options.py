"""A question's options, read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote, unknown
from riskset.exercises.answers.lists import mentioned, vector
from riskset.exercises.answers.numerals import number
from riskset.exercises.answers.regions import observation
from riskset.exercises.answers.rules import RuleReader
from riskset.exercises.answers.text import as_plain_data
from riskset.exercises.precision import Precision
from riskset.files.text import naming
from riskset.numbers.printing import brief
from riskset.problem import Problem
from riskset.tables.labels import Labels, fold

EVERY_QUESTION = ("regret", "digits", "tolerance")
MAX_DIGITS_ASKED = 40
_NEEDED = ("prior", "rule", "observation", "alpha", "power", "sample_cost", "optimism")


@dataclass(frozen=True)
class Options:
    """``observation`` and ``state`` are positions; on a number line, the first is a value."""

    regret: bool = False
    randomized: bool = True
    precision: Precision = field(default_factory=Precision)
    prior: tuple[Fraction, ...] = ()
    rule: Any = None
    observation: Any = 0
    state: int = 0
    alpha: Fraction = Fraction(0)
    optimism: Fraction = Fraction(0)
    power: Fraction = Fraction(0)
    sample_cost: Fraction = Fraction(0)


def keyword(text: object) -> str:
    """A key or the name of a question, in either spelling and any case."""
    word = fold(text).replace("-", "_").replace(" ", "_")
    return word.replace("randomised", "randomized").replace("favourable", "favorable")


def read_options(
    problem: Problem, takes: Sequence[str], given: Mapping[str, Any], defaults: Mapping[str, Any]
) -> Options:
    typed = {keyword(key): value for key, value in given.items() if value is not None}
    for key in typed:
        if key not in (allowed := (*takes, *EVERY_QUESTION)):
            raise unknown("option", key, allowed)
    read: dict[str, Any] = {"precision": _precision(typed)}
    for key in (*takes, "regret"):
        value = typed.get(key, defaults.get(key))
        if value is not None:
            with naming(key):
                read[key] = _option(problem, key, value)
        elif key in _NEEDED and (key != "observation" or problem.has_data):
            raise RiskSetError(f"this question needs the option {key}")
    return Options(**read)


def _option(problem: Problem, key: str, value: Any) -> Any:
    states, experiment = problem.labels.states, problem.experiment
    if key == "rule":
        entries = problem.shape.observations * problem.shape.actions
        return RuleReader(problem, Precision()).read(as_plain_data(value, entries)).rule
    if key == "prior":
        is_word = isinstance(value, str) and value.strip().isalpha()
        typed = isinstance(value, str) or (
            isinstance(value, list) and set(map(type, value)) == {str}
        )
        if typed and not is_word:
            value = [each.value for each in vector(value, states, probabilities=True)]
        weights = [Fraction(weight) for weight in problem.with_prior(value).prior or ()]
        total = sum(weights)
        return tuple(weight / total for weight in weights)
    if key == "observation":
        return (
            _position(experiment.observations, value) if experiment.listed else number(value).value
        )
    if key == "state":
        return _position(states, value)
    if key == "sample_cost":
        return number(value).value
    if key in ("alpha", "power", "optimism"):
        if not 0 <= (share := number(value).value) <= 1:
            raise RiskSetError(f"{key} must be between 0 and 1, not {brief(share)}")
        return share
    if not isinstance(value, bool | np.bool_):
        raise RiskSetError(f"{key} must be true or false, not {quote(value)}")
    return bool(value)


def _position(labels: Labels, label: Any) -> int:
    label = float(label) if hasattr(label, "as_tuple") else label
    find = mentioned if labels.kind == "state" and isinstance(label, str) else observation
    index = find(labels, label)
    return labels.index(label) if index is None else index


def _precision(typed: Mapping[str, Any]) -> Precision:
    digits, tolerance = typed.get("digits", 2), typed.get("tolerance")
    if type(digits) is not int or not 1 <= digits <= MAX_DIGITS_ASKED:
        raise RiskSetError(
            f"digits must be a whole number from 1 to {MAX_DIGITS_ASKED}, not {quote(digits)}"
        )
    if tolerance is None:
        return Precision(digits)
    if "digits" in typed:
        raise RiskSetError("give digits or tolerance, not both")
    with naming("tolerance"):
        size, relative = number(tolerance).value, "%" in str(tolerance)
    if size < 0 or (relative and size >= 1):
        raise RiskSetError(f"tolerance cannot be {quote(tolerance)}")
    return Precision(digits, size, relative)
