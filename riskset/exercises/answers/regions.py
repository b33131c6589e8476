"""Sets of observations: a label, a set, a range or an inequality."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from riskset.errors import RiskSetError, unknown
from riskset.exercises.answers.numerals import NUMBER, maybe_number, number
from riskset.exercises.answers.text import split, unquote
from riskset.exercises.precision import Precision
from riskset.numbers.arrays import rounded
from riskset.problem import Problem
from riskset.tables.labels import Labels, fold

_SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq}
_SIGNS["≠"] = operator.ne
_SPELLINGS = {">=": "≥", "<=": "≤", "=<": "≤", "==": "=", "!=": "≠", "⩾": "≥", "⩽": "≤"}
_WORDS = {
    "≥": "at least|(?:greater|more|larger) than or equal to|no less than",
    "≤": "at most|(?:less|smaller) than or equal to|no more than",
    ">": "(?:greater|more|larger) than|above|exceeds",
    "<": "(?:less|fewer|smaller) than|below",
}
_NAME = r"\|?[^\W\d][\w ̄]{0,30}?\|?"
_COMPARISON = re.compile(
    rf"(?:(?P<left>{NUMBER}) ?(?P<before>[<≤>≥]) ?)?(?P<name>{_NAME})?"
    rf"(?: ?(?P<after>[<≤>≥=≠]) ?(?P<right>{NUMBER}))?"
)
_RANGE = re.compile(rf"({NUMBER}) ?(?:to|\.\.\.?|…|-|–) ?({NUMBER})")


@dataclass(frozen=True, eq=False)
class Region:
    """``holds`` takes an observation's position, or on a number line its value."""

    holds: Callable[[Any], bool]
    form: str = "set"  # or "label", "point" or "inequality"


def with_signs(text: str) -> str:
    return re.sub("|".join(_SPELLINGS), lambda sign: _SPELLINGS[sign[0]], text)


def words_as_signs(text: str) -> str:
    """
    >>> words_as_signs("X is at least 5"), words_as_signs("X is not above 5")
    ('X ≥ 5', 'X is not above 5')
    """
    for sign, words in _WORDS.items() if not re.search(r"(?i)\bis not\b|n't", text) else ():
        text = re.sub(rf"(?i)(?<!not )(?:\bis )?\b(?:{words}) (?=[-−.\d])", f"{sign} ", text)
    return text


def observation(labels: Labels, name: Any) -> int | None:
    """Observations that are just 0, 1, … also go by position, as x1, x2, …"""
    match = re.fullmatch(r"x_?([1-9]\d{0,8})", fold(name)) if isinstance(name, str) else None
    if match and labels.values == range(len(labels)):
        return labels.find(int(match[1]) - 1)
    return labels.find(name)


@dataclass(frozen=True)
class RegionReader:
    """On a number line, a threshold that is a rounding of one of the ``cuts`` stands for it."""

    problem: Problem
    precision: Precision
    cuts: Sequence[float] = ()

    def read(self, text: str) -> Region | None:
        text = unquote(text)
        if (index := self._label(text)) is not None:
            return Region(lambda x: x == index, "label")
        if text == "∅":
            return Region(lambda _: False)
        if members := re.fullmatch(rf"(?:{_NAME} ?(?:\bin|∈|=) ?)?\{{(.*)\}}", text):
            return self._set(members[1])
        if text[:1] == "(" and text[-1:] == ")" and "(" not in text[1:]:
            return self.read(text[1:-1])
        named = re.fullmatch(rf"{_NAME} ?(?:=| is ) ?(.+)", text, re.IGNORECASE)
        if named and (index := self._label(unquote(named[1]))) is not None:
            return Region(lambda x: x == index, "point")
        return self._comparison(text)

    def of(self, members: Sequence[Any]) -> Region:
        """The set of these observations, or of these ranges of them."""
        labels = self.problem.experiment.observations
        chosen, ranges = set(), []
        for member in members:
            if (index := self._label(member)) is not None:
                chosen.add(index)
            elif "{" not in str(member) and (region := self.read(str(member))):
                ranges.append(region)
            else:
                raise unknown("observation", member, labels)
        return Region(lambda x: x in chosen or any(region.holds(x) for region in ranges))

    def _label(self, text: Any) -> int | None:
        experiment = self.problem.experiment
        return observation(experiment.observations, text) if experiment.listed else None

    def _set(self, inside: str) -> Region:
        inside = re.sub(rf"^{_NAME} ?[:|] ?(?=.*[<≤>≥=])", "", inside.strip())
        inside = re.sub(r", ?(?:\.\.\.?|…) ?,", " to ", inside)
        members = split(inside, "[,;]| or ")
        if len(members) == 1 and self.read(members[0].replace("{", "")) is None:
            members = inside.split()
        return self.of([unquote(member) for member in members])

    def _comparison(self, text: str) -> Region | None:
        if ends := _RANGE.fullmatch(text):
            text = f"{ends[1]} ≤ x ≤ {ends[2]}"
        elif not self.problem.experiment.listed and re.fullmatch(NUMBER, text):
            text = f"x = {text}"
        match = _COMPARISON.fullmatch(text)
        if not match or not (match["before"] or match["after"]):
            return None
        size = abs if (match["name"] or "").startswith("|") else operator.pos
        left, right = (match[end] and self._threshold(match[end]) for end in ("left", "right"))
        values = self._values if self.problem.experiment.listed else None
        point = match["after"] == "="
        if point and values is not None and right not in map(size, values):
            raise unknown("observation", match["right"], self.problem.observations)

        def holds(x: Any) -> bool:
            value = size(x if values is None else values[x])
            return (left is None or _SIGNS[match["before"]](left, value)) and (
                right is None or _SIGNS[match["after"]](value, right)
            )

        return Region(holds, "point" if point else "inequality")

    def _threshold(self, text: str) -> Any:
        typed = number(text)
        if self.problem.experiment.listed:
            return typed.value
        near = (cut for cut in self.cuts if self.precision.covers(typed, cut))
        return next(near, rounded(typed.value))

    @cached_property
    def names(self) -> list[str]:
        """The labels of actions and observations that are text."""
        seen = self.problem.observations if self.problem.experiment.listed else ()
        return [label for label in (*self.problem.actions, *seen) if isinstance(label, str)]

    def signed(self, text: str) -> str:
        """With signs for comparisons, unless the words belong to a label such as "above 50"."""
        signed = words_as_signs(text)
        in_label = signed != text and any(words_as_signs(name) != name for name in self.names)
        return with_signs(text if in_label else signed)

    @cached_property
    def _values(self) -> list[Any]:
        typed = [maybe_number(label) for label in self.problem.observations]
        if not all(typed):
            raise RiskSetError("the observations are not numbers, so list them as a set in { }")
        return [each.value for each in typed if each]
