"""Caps in floats, whose states differ in size by many orders, against exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest

from riskset import Problem, RiskSetError


def value(problem, caps, randomized):
    try:
        return problem.bayes("uniform", caps, randomized).value
    except RiskSetError as error:
        if "keeps the risk within" not in str(error):
            raise
        return None


@pytest.mark.parametrize("randomized", [True, False])
@pytest.mark.parametrize("seed", range(30))
def test_floats_agree_with_rationals(seed, randomized):
    random = np.random.default_rng(seed)
    scales = 10 ** random.choice([0, 3, 12], (3, 1))
    loss = random.integers(-3, 7, (3, 3)) * scales
    likelihood = random.multinomial(10, [1 / 3] * 3, 3) * Fraction(1, 10)
    exact, floats = (Problem(loss, likelihood, exact=each) for each in (True, False))
    own = np.array(exact.rule(random.integers(3, size=3).tolist()).risk)
    for caps in (own, [10**15, *own[1:]], own - scales[:, 0] * Fraction(1, 100)):
        wanted, found = (value(each, list(caps), randomized) for each in (exact, floats))
        assert found == pytest.approx(wanted, abs=1e-9 * scales.max())
