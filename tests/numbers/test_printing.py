"""Printing numbers."""

from decimal import Context
from fractions import Fraction as F

import numpy as np

from riskset.numbers.printing import decimal


def test_decimals_round_as_the_whole_fraction_does():
    rng = np.random.default_rng(1)
    values = [F(int(a), int(b)) ** int(n) for a, b, n in rng.integers(1, 300, (300, 3))]
    half = F(1234565, 10**7)
    for value in [*values, half, half + F(1, 10**500), half + F(1, 10**6), F(0)]:
        if not 10**6 <= value < 10**15:
            near = Context(prec=6).divide(value.numerator, value.denominator)
            assert (F(decimal(value)), F(decimal(-value))) == (F(near), -F(near))
