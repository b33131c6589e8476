"""Exact weights within the bands that typed weights may have been rounded from."""

from fractions import Fraction

from riskset.exercises.precision import Band
from riskset.exercises.rounding import weights_within

FREE = [[Band(Fraction(0), Fraction(1))] * 3]


def test_demands_that_leave_one_solution():
    assert weights_within(FREE, [[1, -1, 0], [0, 1, -1], [-1, 0, 1]]) == [[Fraction(1, 3)] * 3]


def test_strict_demands_hold_together_beside_an_equality():
    [(a, b, c)] = weights_within(FREE, [[1, -1, 0], [-1, 1, 0]], [[-1, 0, 0], [0, 0, -1]])
    assert a == b > 0
    assert c == 1 - a - b > 0


def test_a_strict_demand_that_can_only_be_met_with_equality():
    assert weights_within(FREE, [[1, -1, 0]], [[-1, 1, 0]]) is None
