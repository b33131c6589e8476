"""Reads an answer in every way that its text allows, and insists that they all say the same."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from riskset.errors import LimitError, RiskSetError, quote
from riskset.exercises.answers.arithmetic import prepared
from riskset.exercises.answers.data import as_text
from riskset.exercises.answers.parsing import meanings
from riskset.exercises.answers.units import Units
from riskset.exercises.answers.words import Words
from riskset.exercises.precision import Precision
from riskset.numbers.markup import without_markup
from riskset.numbers.syntax import Style
from riskset.problem import Problem

if TYPE_CHECKING:
    from riskset.exercises.answers.remarks import Claim

T = TypeVar("T")
_RULED_LINE = re.compile(r"^[-|:+= ─]{3,}$\n?", re.MULTILINE)
_TABLE_LINE = re.compile(r"^(?=(?:[^|\n]*\|){2})(?!.*\([^()\n]*\|)[^\n<>≤≥]*$", re.MULTILINE)


class Answer(NamedTuple, Generic[T]):
    """What an answer says, ``text`` that says the same, and what it claims on the side."""

    value: T
    text: str
    claims: tuple["Claim", ...] = ()


@dataclass(frozen=True)
class Reader:
    """``terms`` are those of `phrases.TERMS` that the answer may be called by. ``given`` has what
    else the answer may name, by kind: the rule whose risk is asked for, say. ``units`` is None if
    the answer can have none, as a probability cannot. ``mark`` is the decimal one in 1.234."""

    problem: Problem
    precision: Precision = field(default_factory=Precision)
    terms: Collection[str] = ("rule",)
    given: Mapping[str, Collection[Any]] = field(default_factory=dict)
    mark: str = "."
    units: Units | None = None
    description: str = ""

    @cached_property
    def words(self) -> Words:
        return Words(self.problem, self.units, self.description)

    def read(self, raw: Any, form: str, entries: int = 0) -> Answer[Any]:
        """``form`` is where to start in answer.lark. A right answer has so many ``entries``."""
        if isinstance(raw, set | frozenset) and form == "a_vector":
            raise RiskSetError("a set has no order")
        text = without_markup(as_text(raw, entries, self.words, self.in_marks))
        if "|" in text or "\n" in text:
            text = _RULED_LINE.sub("", text)
            text = without_markup(_TABLE_LINE.sub(lambda row: row[0].replace("|", " , "), text))
        # A comma or a space between digits may be within a number, or between two.
        commas = (True, False) if re.search(r"\d,\d", text) else (True,)
        spaces = (True, False) if re.search(r"\d \d+/|\d \d{3}|[\d)] [-+][^ ]", text) else (True,)
        readings: dict[str, Answer[Any]] = {}
        faults = []
        for joins in product(commas, spaces):
            try:
                tokens = prepared(self.words, text, Style(lambda _: self.mark, *joins), self.terms)
                for answer in meanings(self, form, tokens, text):
                    readings.setdefault(self.in_marks(answer.text), answer)
            except LimitError:
                raise
            except RiskSetError as fault:
                faults.append(fault)
        if not readings:
            raise faults[0]
        first, *others = readings
        if others:
            raise RiskSetError(f"it may mean {quote(first)} or {quote(others[0])}")
        return readings[first]._replace(text=first)

    def in_marks(self, text: str) -> str:
        """With the exercise's decimal mark, where a point would be read as grouping thousands."""
        return re.sub(r"(?<![\d.])([1-9]\d{0,2})\.(?=\d{3}(?![\de]))", rf"\1{self.mark}", text)
