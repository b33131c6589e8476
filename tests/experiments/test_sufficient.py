"""Independent draws reduced to the statistic that a textbook would use."""

import pickle

import numpy as np
import pytest
from scipy import integrate, stats

from riskset import Problem, RiskSetError


def test_normal_means_are_tested_on_the_sample_mean():
    problem = Problem.testing([stats.norm(100, 5), stats.Normal(mu=102, sigma=5)]).iid(25)
    assert (problem.experiment.statistic_name, problem.experiment.draws) == ("sample mean", 25)
    assert problem.experiment.describe() == (
        "The sample mean of 25 independent draws, "
        "where X is N(100, 5²) under 0, N(102, 5²) under 1."
    )
    test = problem.neyman_pearson(0.05)
    assert test.statement == "reject if the sample mean ≥ 101.644854"
    assert problem.minimax().rule.behaviour.endswith("reject if the sample mean ≥ 101")
    rule = pickle.loads(pickle.dumps(test.rule))
    assert rule.decide([[101.6] * 25, [101.7] * 25]).tolist() == ["keep", "reject"]
    assert rule.decide(101.7) == "reject"
    with pytest.raises(RiskSetError, match="the sample mean or all 25 draws"):
        rule.decide([101, 102])


@pytest.mark.parametrize(
    ("family", "name", "cut"),
    [
        (lambda t: stats.norm(t, 2), "sample mean", 1 + stats.norm.isf(0.05) * 2 / 6**0.5),
        (lambda t: stats.norm(3, t), "mean square about 3", stats.chi2(6).isf(0.05) / 6),
        (lambda t: stats.expon(scale=t), "sample mean", stats.chi2(12).isf(0.05) / 12),
        (lambda t: stats.gamma(2.5, 1, t), "sample mean", 1 + stats.gamma(15).isf(0.05) / 6),
        (lambda t: stats.chi2(3, scale=t), "sample mean", stats.chi2(18).isf(0.05) / 6),
        (lambda t: stats.Normal() * t, "mean square", stats.chi2(6).isf(0.05) / 6),
    ],
)
def test_any_number_of_states(family, name, cut):
    problem = Problem.testing([family(t) for t in (0.5, 1, 2, 3)], null=[0, 1]).iid(6)
    test = problem.neyman_pearson(0.05)
    assert (problem.experiment.statistic_name, test.uniformly_most_powerful) == (name, True)
    assert test.rule.threshold == pytest.approx(cut, abs=1e-7)


def test_rules_work_out_the_statistic_from_the_sample():
    spread = Problem.testing([stats.norm(3, 1), stats.norm(3, 2)]).iid(2).neyman_pearson(0.05)
    assert spread.rule.decide([[1, 5], [4.5, 4.5]]).tolist() == ["reject", "keep"]
    shifted = Problem.testing([stats.expon(0), stats.expon(1)]).iid(3).bayes("uniform")
    assert shifted.value == pytest.approx(np.exp(-3) / 2)
    assert shifted.rule.decide([[0.9, 5, 5], [1.1, 1.1, 1.1]]).tolist() == ["keep", "reject"]


def test_lookalikes_keep_the_likelihood_ratio():
    for models in (
        [stats.t(200), stats.t(200, 1)],
        [stats.norm(0, 1), stats.norm(1, 2)],
    ):
        assert Problem.testing(models).iid(2).experiment.statistic_name == "log likelihood ratio"


@pytest.mark.parametrize(("n", "shape"), [(2, 0.3), (2, 4), (50, 2)])
def test_gamma_shapes_are_tested_on_the_geometric_mean(n, shape):
    problem = Problem.testing([stats.gamma(shape * k, scale=3) for k in (1, 1.2, 2)]).iid(n)
    test = problem.neyman_pearson(0.05)
    assert test.statement.startswith("reject if the geometric mean ≥")
    null, cut = stats.gamma(shape, scale=3), test.rule.threshold
    if n == 2:
        size = integrate.quad(lambda q: null.sf(cut**2 / null.isf(q)), 0, 1, epsabs=1e-10)[0]
        assert size == pytest.approx(0.05, abs=1e-7)
    rejected = test.rule.decide(null.rvs((20_000, n), random_state=1)) == "reject"
    assert rejected.mean() == pytest.approx(0.05, abs=0.006)
