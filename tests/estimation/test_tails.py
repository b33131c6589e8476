"""Risks where SciPy's quantiles are wrong, and of estimators with narrow features."""

import pytest
from scipy import stats

from riskset import RiskSetError
from riskset.estimation import NormalNormal, bayes_risk, minimax_estimator, risk, risk_curve


def identity(x):
    return x


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (lambda t: stats.f(5, 5, scale=t), 28 / 3),
        (lambda t: stats.wald(scale=t), 1),
        (lambda t: stats.betaprime(2, 3, scale=t), 2),
        (lambda t: stats.Normal(mu=t, sigma=2), 4),
        (lambda t: stats.Mixture([stats.Normal(mu=t - 1), stats.Normal(mu=t + 1)]), 2),
        (lambda t: stats.rv_histogram(([1, 1], [t - 1.0, t, t + 1])), 1 / 3),
    ],
)
def test_risks_against_closed_forms(model, expected):
    assert risk(model, identity, 1) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    "model", [lambda t: stats.skewcauchy(0, t), lambda t: stats.f(5, 4, t), stats.halfcauchy]
)
def test_divergence_is_seen_past_wrong_quantiles(model):
    with pytest.raises(RiskSetError, match="diverges"):
        risk(model, identity, 0)


def test_priors_of_every_kind():
    def under(prior):
        return bayes_risk(lambda p: stats.binom(10, p), lambda x: x / 10, prior)

    assert under(stats.rv_discrete(values=([0.2, 0.8], [0.5, 0.5]))) == pytest.approx(0.016)
    assert under(stats.Uniform(a=0, b=1)) == pytest.approx(1 / 60)
    assert under(stats.rv_histogram(([1, 1], [0, 0.5, 1]))) == pytest.approx(1 / 60)


@pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="new in SciPy 1.16")
def test_minimax_with_random_variables():
    best = minimax_estimator(lambda p: stats.Binomial(n=4, p=p), (0.001, 0.999))
    assert best.value == pytest.approx(1 / 36, rel=1e-2)
    bounded = minimax_estimator(lambda t: stats.Normal(mu=t), (-1, 1))
    assert bounded.value == pytest.approx(0.4495995)


def test_a_narrow_branch_of_an_estimator_counts():
    found = risk(stats.norm, lambda x: 1e3 if abs(x - 0.3) < 1e-6 else 0, 0)
    assert found == pytest.approx(2 * stats.norm.pdf(0.3), rel=1e-7)


def test_a_pole_far_in_a_tail_counts():
    with pytest.raises(RiskSetError, match="diverges"):
        NormalNormal(1, 1, 0, 1).estimate([0], of=lambda t: 1 / (t - 9) ** 2)


def test_a_peak_narrower_than_the_grid_is_found():
    def hodges(x):
        return x if abs(x - 0.123) > 1e-3 else 0.123

    curve = risk_curve(lambda t: stats.norm(t, 1e-5), hodges, (-1, 1))
    assert 0.9e-6 < curve.max_risk < 1e-6
    window = risk_curve(stats.norm, identity, (0, 1), weight=lambda t: 1 + (abs(t - 0.1234) < 1e-6))
    assert window.max_risk == pytest.approx(2)
