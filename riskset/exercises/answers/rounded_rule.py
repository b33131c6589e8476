"""A rule as it was typed, before its rounded weights are settled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from riskset.decision.rule import Rule
from riskset.exercises.answers.numerals import Typed
from riskset.exercises.precision import Precision
from riskset.exercises.rounding import Weights, scaled, weights_within
from riskset.numbers.arrays import Number

MAX_ROUNDED_WEIGHTS = 40  # more than these are taken as typed


@dataclass(frozen=True)
class RoundedRule:
    """``build`` makes the rule from exact values for each group of weights. A mixture has one
    group, which weighs its ``parts``."""

    build: Callable[[Weights], Rule]
    groups: Sequence[Sequence[Typed]] = ()
    parts: Sequence[Rule] = ()
    cuts: Sequence[Typed] = ()  # the thresholds, as typed

    @classmethod
    def of(cls, rule: Rule) -> "RoundedRule":
        return cls(lambda _: rule)

    @cached_property
    def weights(self) -> Weights:
        return [scaled(group) for group in self.groups]

    @cached_property
    def rule(self) -> Rule:
        return self.build(self.weights)

    def meeting(
        self, excess: Callable[[Rule], list[Number]], precision: Precision, strict: bool = False
    ) -> Rule | None:
        """A rule that rounds to this one and has no ``excess`` above zero; if ``strict``, the last
        must be below zero. Each excess is an affine function of the rule."""
        bands = [precision.weight_bands(group) for group in self.groups]
        pairs = [
            pair
            for group, weights in zip(bands, self.weights, strict=True)
            for pair in zip(group, weights, strict=True)
        ]
        own = excess(self.rule)
        meets = max(own) <= 0 and not (strict and own[-1] == 0)
        rigid = all(band.low == band.high for band, _ in pairs) or len(pairs) > MAX_ROUNDED_WEIGHTS
        if meets and (rigid or all(band.covers(weight) for band, weight in pairs)):
            return self.rule
        if rigid:
            return None
        rows = list(zip(*self._effects(excess), strict=True))
        count = len(rows) - strict
        found = weights_within(bands, rows[:count], rows[count:])
        return None if found is None else self.build(found)

    def _effects(self, excess: Callable[[Rule], list[Number]]) -> list[list[Fraction]]:
        """What each weight adds to each excess. The first group carries the constant terms."""
        if self.parts:
            return [[Fraction(value) for value in excess(part)] for part in self.parts]

        def with_only(chosen: int, place: int) -> list[Fraction]:
            weights = [
                [Fraction(j == (place if index == chosen else 0)) for j in range(len(group))]
                for index, group in enumerate(self.groups)
            ]
            return [Fraction(value) for value in excess(self.build(weights))]

        start = with_only(0, 0)
        return [
            [new - old * (index > 0) for new, old in zip(with_only(index, j), start, strict=True)]
            for index, group in enumerate(self.groups)
            for j in range(len(group))
        ]
