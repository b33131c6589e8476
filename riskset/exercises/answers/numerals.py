"""One number, with the digits that were typed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, quote
from riskset.exercises.answers.text import split, tidy, unquote, unwrap
from riskset.numbers.arrays import Number, Scalar, public
from riskset.numbers.notation import (
    MAX_DIGITS,
    PRINTED_FLOAT_DIGITS,
    in_ascii,
    parse,
    parse_fraction,
    precision,
    readings,
)
from riskset.numbers.reading import entry, simple_value

_DECIMAL = r"(?:\d++(?:[.,]\d++)?|\.\d++)(?:[eE][-+−]?\d++)?"
NUMBER = rf"[-+−]?{_DECIMAL}(?: ?[/⁄] ?{_DECIMAL})?(?: ?%)?"

_SHORT_DECIMAL = 12  # digits; a longer float may stand for a fraction, as 0.333… does
_MAX_INTEGER_BITS = 300  # a longer integer is not turned into text
_PLAIN = re.compile(r"[-0-9./]{1,40}")
_ROUGHLY = re.compile(r"^(?:about|around|roughly|approx(?:imately|\.)?) |(?<=\d) ?\.{2,3}$")


@dataclass(frozen=True)
class Typed:
    """``unit`` is the place of the last digit shown, and 0 for a fraction. ``other`` is a second
    way to read the same text: 1,200 or 1.200 may be 1200 or 1.2. A weight that was left
    ``implied``, as the rest of 1, has no digits of its own."""

    value: Fraction
    text: str
    unit: Fraction = Fraction(0)
    digits: int = 0
    other: "Typed | None" = None
    implied: bool = False

    @property
    def is_printed_float(self) -> bool:
        return self.digits in PRINTED_FLOAT_DIGITS

    def __hash__(self) -> int:
        return hash(self.text)  # far quicker than a Fraction's

    def nearest(self, target: Number) -> "Typed":
        """With the reading first that is nearer to the target, by ratio."""
        if self.other is None:
            return self
        own, other = abs(self.value), abs(self.other.value)
        if (Fraction(target) ** 2 > own * other) != (other > own):
            return self
        return replace(self.other, other=replace(self, other=None))

    def rest(self) -> "Typed":
        return Typed(1 - self.value, f"1 − {self.text}", implied=True)


ZERO, ONE = Typed(Fraction(0), "0"), Typed(Fraction(1), "1")


def number(raw: Any) -> Typed:
    """A number or its text, which may be a chain such as "v = 261/59 ≈ 4.42".

    >>> typed = number("0,440")
    >>> typed.value, typed.unit, typed.digits
    (Fraction(11, 25), Fraction(1, 1000), 3)
    """
    if isinstance(raw, list | tuple) and len(raw) == 1:
        raw = raw[0]
    if isinstance(raw, bool):
        raise RiskSetError(f"{str(raw).lower()} is not a number")
    if isinstance(raw, str):
        return _single(raw) if _PLAIN.fullmatch(raw) else _chain(raw)
    if isinstance(raw, Decimal) or (isinstance(raw, int) and raw.bit_length() < _MAX_INTEGER_BITS):
        return replace(_single(str(raw)), other=None)
    value = entry(raw)
    if isinstance(raw, float | np.floating):
        typed = replace(_single(repr(value)), other=None)
        meant = simple_value(value) if typed.digits > _SHORT_DECIMAL else None
        return typed if meant is None else replace(typed, value=Fraction(public(meant)))
    return Typed(Fraction(public(value)), quote(value))


def maybe_number(raw: Any) -> Typed | None:
    try:
        return number(raw)
    except RiskSetError:
        return None


def _chain(text: str) -> Typed:
    if len(text) > 2 * MAX_DIGITS:
        raise LimitError(f"a number is longer than the limit of {MAX_DIGITS:,} characters")
    *earlier, last = split(unquote(tidy(text)), "[=≈~]") or [text]
    links = [_single(last)]
    for piece in earlier:
        try:
            links.append(_single(piece))
        except RiskSetError:
            continue  # a name or some working
    if sure := next((link for link in links if link.other is None), None):
        links = [link.nearest(sure.value) for link in links]
    finest = min(links, key=lambda link: link.unit)
    if any(abs(link.value - finest.value) > link.unit for link in links):
        raise RiskSetError(f"the numbers in {quote(text)} are not equal")
    return finest


def closed_up(text: str) -> str:
    """Numbers in ASCII and without inner spaces, so that spaces can separate them."""
    return re.sub(r" ?/ ?| (?=%)|(?<![\w)]-)(?<=-) ", lambda gap: gap[0].strip(), in_ascii(text))


@lru_cache(maxsize=4096)
def _single(typed: str) -> Typed:
    text = _ROUGHLY.sub("", closed_up(unwrap(typed)).lower())
    if "/" in text:
        return Typed(_value(parse_fraction, text, typed), typed)
    usual, *others = (_decimal(reading, typed) for reading in readings(text))
    return replace(usual, other=others[0]) if others else usual


def _value(read: Callable[[str], Scalar], text: str, typed: str) -> Fraction:
    """Errors quote what was typed, not what it was rewritten as."""
    try:
        return Fraction(public(read(text)))
    except LimitError:
        raise
    except RiskSetError as error:
        fault = "divides by zero" if str(error).endswith("by zero") else "is not a number"
        raise RiskSetError(f"{quote(typed)} {fault}") from None


def _decimal(text: str, typed: str) -> Typed:
    value, shown = _value(parse, text, typed), precision(text)
    if shown is None:
        return Typed(value, typed)
    power, digits = shown
    return Typed(value, typed, Fraction(10) ** power, digits)
