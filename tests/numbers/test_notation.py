"""Written numbers, and the policies for those that can be read in two ways."""

from fractions import Fraction as F

import pytest

from riskset import RiskSetError
from riskset.numbers.arrays import public
from riskset.numbers.cells import CellReader
from riskset.numbers.notation import parse, plain


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−3", -3),
        ("(3)", -3),
        ("3/4", "3/4"),
        ("12,5 %", "1/8"),
        ("$ -", 0),
        ("$1,200", 1200),
        ("1.200,50 €", "1200.5"),
        ("CHF 1'200", 1200),
        ("1,00,000", 100_000),
        ("1,200e3", 1200),
    ],
)
def test_a_number_with_one_reading(text, value):
    (only,) = {plain(text, lambda _, mark=mark: mark) for mark in ".,"}
    assert public(parse(only)) == public(CellReader([text]).read(text)) == F(value)


def test_other_cells_or_the_user_settle_two_readings():
    assert CellReader(["0.5"]).read("1,200") == CellReader([], "point").read("1,200") == 1200
    assert CellReader(["0,5"]).read("1.200") == 1200
    for others in ([], ["0.5", "0,5"]):
        with pytest.raises(RiskSetError, match="ambiguous"):
            CellReader(others).read("1,200")
