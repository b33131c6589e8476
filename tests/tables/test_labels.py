"""Values by label: when an integer is a label, and when a position."""

from fractions import Fraction as F

import pytest
from scipy import stats

from riskset import Problem, RiskSetError


def prior_on(states):
    return Problem([[0], [1], [2]], states=states, prior=["1/6", "1/3", "1/2"]).prior


@pytest.mark.parametrize(
    ("states", "key", "expected"),
    [
        ([1, 2, 3], 1, F(1, 6)),
        ([2, 1, 0], 0, F(1, 2)),
        ([0.0, 0.5, 1.0], 1, F(1, 2)),
        ([F(1, 2), F(1), "other"], 1, F(1, 3)),
        (range(10, 40, 10), 20, F(1, 3)),
        (["a", "b", "c"], -1, F(1, 2)),
        ([0.25, 0.5, 0.75], 0, F(1, 6)),
        ([0.25, 0.5, 0.75], 0.5, F(1, 3)),
    ],
)
def test_keys(states, key, expected):
    prior = prior_on(states)
    assert prior[key] == expected
    assert (prior[1:], prior.at(0), list(reversed(prior))) == (
        (F(1, 3), F(1, 2)),
        F(1, 6),
        [F(1, 2), F(1, 3), F(1, 6)],
    )


@pytest.mark.parametrize(("states", "key"), [([1, 2, 3], 0), (None, -1), (["a", "b", "c"], "d")])
def test_a_missing_label(states, key):
    with pytest.raises(KeyError, match=r"^unknown state") as raised:
        prior_on(states)[key]
    assert isinstance(raised.value, RiskSetError)


def test_a_geometric_observation_is_its_own_key():
    test = Problem.testing([stats.geom(0.5), stats.geom(0.2)]).neyman_pearson(1 / 32)
    assert (test.reject[5], test.reject[6]) == pytest.approx((0, 1), abs=1e-9)
