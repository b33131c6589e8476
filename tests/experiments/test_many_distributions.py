"""Cutting the number line for many distributions, or ones far apart."""

import numpy as np
import pytest
from scipy import stats

from riskset import Problem


def test_cells_do_not_multiply_with_overlapping_distributions():
    def problem(states):
        means = np.linspace(-1, 1, states)
        loss = np.c_[means.clip(0), 3 * (-means).clip(0)]
        return means, Problem(loss, [stats.norm(mean) for mean in means])

    (means, few), (_, many) = problem(40), problem(160)
    assert many.likelihood.shape[1] < 1.2 * few.likelihood.shape[1]
    cut = few.bayes("uniform").rule.threshold
    assert stats.norm.pdf(cut, means) @ np.diff(few.loss) == pytest.approx(0, abs=1e-6)


def test_discrete_distributions_far_apart_keep_their_own_values():
    means = [5, 6, 1e7, 1e7 + 100]
    problem = Problem(1 - np.eye(4), [stats.poisson(mean) for mean in means])
    assert list(problem.bayes("uniform").rule.decide([5, 6, 10**7, 10**7 + 100])) == [0, 1, 2, 3]
