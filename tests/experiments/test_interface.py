"""Every kind of experiment can be asked the same things, and joined to any loss."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

from riskset import Problem, RiskSetError, binomial

LOSS = [[0, 10, 5], [12, 1, 6]]
NORMALS = [stats.norm(0, 1), stats.norm(1, 1)]
POISSONS = [stats.poisson(2), stats.poisson(4)]


@pytest.mark.parametrize("likelihood", [binomial(4, ["1/4", "1/2"]), NORMALS, POISSONS])
@pytest.mark.parametrize("draws", [1, 3])
def test_an_experiment_takes_another_loss(likelihood, draws):
    experiment = Problem.testing(likelihood).iid(draws).experiment
    joined = Problem(LOSS, experiment)
    assert joined.minimax().value == Problem(LOSS, likelihood).iid(draws).minimax().value
    assert joined.experiment.describe() == experiment.describe()


def test_scores_take_a_loss_of_three_actions():
    sample = Problem.from_scores([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).experiment
    problem = Problem([[0, 1, 9], [9, 1, 0]], sample, actions=["accept", "review", "refuse"])
    bayes = problem.bayes([0.5, 0.5])
    assert list(bayes.rule.decide([1, 3.5, 6])) == ["accept", "review", "refuse"]
    assert bayes.value == F(1, 3)


def test_an_experiment_keeps_its_own_states(oil):
    assert Problem(LOSS, oil.experiment).states == ("oil", "dry")
    assert Problem(LOSS, Problem.testing(NORMALS).experiment, states=["a", "b"]).states == (
        "a",
        "b",
    )
    with pytest.raises(RiskSetError, match="states are 'oil', 'dry', not 'dry', 'oil'"):
        Problem(LOSS, oil.experiment, states=["dry", "oil"])
    with pytest.raises(RiskSetError, match="states are 0, 1, not 0, 1, 2"):
        Problem([*LOSS, [1, 1, 1]], Problem.testing(NORMALS).experiment)


def test_the_likelihood_of_one_observation(oil):
    assert oil.experiment.likelihood_at("no") == (F(3, 10), F(3, 5))
    densities = Problem.testing(NORMALS).experiment.likelihood_at(0.25)
    assert densities == pytest.approx(stats.norm.pdf([0.25, -0.75]))
    chances = Problem.testing(POISSONS).experiment.likelihood_at(3)
    assert chances == pytest.approx(stats.poisson.pmf(3, np.array([2, 4])))
