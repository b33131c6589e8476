"""A masked entry is never taken for an observation."""

import numpy as np
import pytest
from scipy import stats

from riskset import Problem, RiskSetError

NORMAL = Problem.testing([stats.norm(0), stats.norm(1)])
TABLE = Problem.testing([[0.3, 0.7], [0.6, 0.4]])
PROBLEMS = {
    "continuous": NORMAL,
    "discrete": Problem.testing([stats.poisson(1), stats.poisson(3)]),
    "sample": NORMAL.iid(3),
    "table": TABLE,
    "counts": TABLE.iid(3),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_decide_refuses_a_masked_entry(name):
    rule = PROBLEMS[name].bayes("uniform").rule
    with pytest.raises(RiskSetError, match=r"masked|unknown observation --"):
        rule.decide(np.ma.array([0, 1, 1], mask=[0, 1, 0]))
    assert np.array_equal(rule.decide(np.ma.array([0, 1, 1])), rule.decide([0, 1, 1]))
