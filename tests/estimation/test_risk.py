"""Risk curves of any estimator, limits of Bayes rules, James-Stein, and their figures."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

import riskset
from riskset import RiskSetError
from riskset.estimation import (
    BetaBinomial,
    DirichletMultinomial,
    NormalNormal,
    bayes_limit,
    bayes_risk,
    blyth_ratios,
    compare,
    james_stein,
    james_stein_curves,
    james_stein_risk,
    minimax_estimator,
    risk,
    risk_curve,
)


def binomial(p):
    return stats.binom(16, p)


def identity(x):
    return x


@pytest.fixture(scope="module")
def comparison():
    rules = {
        "X/n": lambda x: x / 16,
        "minimax": lambda x: (x + 2) / 20,
        "_$a$": lambda x: x / 16 + 0.2,
    }
    return compare(binomial, rules, (0, 1))


def test_comparison(comparison):
    assert comparison.curves["X/n"].max_risk == pytest.approx(1 / 64)
    assert comparison.curves["X/n"].worst_theta == pytest.approx(0.5, abs=1e-4)
    assert comparison.curves["minimax"].risks == pytest.approx(1 / 100)
    assert comparison.crossings["X/n", "minimax"] == pytest.approx((0.2, 0.8), abs=1e-9)
    assert comparison.dominates == (("X/n", "_$a$"), ("minimax", "_$a$"))
    assert "not a proof" in repr(comparison)


def test_equal_risks_are_neither_dominated_nor_crossing():
    same = compare(binomial, {"a": lambda x: x / 16, "b": lambda x: 1 - (16 - x) * 0.0625}, (0, 1))
    assert (same.dominates, same.crossings["a", "b"]) == ((), ())


def test_weighted_risks_are_constant():
    proportion = risk_curve(binomial, lambda x: x / 16, (0, 1), weight=lambda p: 1 / (p * (1 - p)))
    assert [*proportion.risks, proportion.max_risk] == pytest.approx(
        [1 / 16] * (len(proportion.risks) + 1)
    )
    count = risk_curve(stats.poisson, identity, (0, math.inf), weight=lambda t: 1 / t)
    assert (count.risks.min(), count.max_risk) == pytest.approx((1, 1))


def test_unbounded_risks_are_infinite():
    assert risk_curve(stats.poisson, identity, (0, math.inf)).max_risk == math.inf
    shrunk = risk_curve(binomial, lambda x: (x + 1) / 18, (0, 1), weight=lambda p: 1 / p)
    assert (shrunk.max_risk, shrunk.worst_theta) == (math.inf, 0)


def test_estimator_with_a_jump():
    for theta in (0, 1.3, 2, 5):
        a, b = -2 - theta, 2 - theta
        inside = stats.norm.cdf(b) - stats.norm.cdf(a)
        exact = 1 + (theta**2 - 1) * inside + b * stats.norm.pdf(b) - a * stats.norm.pdf(a)
        assert risk(stats.norm, lambda x: x if abs(x) > 2 else 0, theta) == pytest.approx(
            exact, rel=1e-9
        )


def test_largest_risk_lies_between_grid_points():
    curve = risk_curve(binomial, lambda x: x / 16, (0, 0.83))
    assert curve.risks.max() < curve.max_risk == pytest.approx(1 / 64, rel=1e-10)


def test_estimators_that_take_one_whole_number():
    table = [x / 16 for x in range(17)]
    assert risk(binomial, lambda x: table[x], 0.25) == pytest.approx(3 / 256)
    assert risk(
        stats.poisson, lambda x: (-1) ** x, 1, of=lambda t: math.exp(-2 * t)
    ) == pytest.approx(1 - math.exp(-4))


def test_bayes_risk_of_any_estimator():
    assert bayes_risk(binomial, lambda x: x / 16, stats.beta(0.5, 0.5)) == pytest.approx(1 / 128)
    assert bayes_risk(binomial, lambda x: x / 16, ([0, 0.5], [0.5, 0.5])) == pytest.approx(1 / 128)
    assert risk(stats.norm, identity, 3, "absolute") == pytest.approx(math.sqrt(2 / math.pi))


def test_the_sample_mean_is_minimax_and_admissible():
    spreads = np.array([1, 10, 1e4])
    models = [NormalNormal(4, 3, 0, sd) for sd in spreads]
    limit = bayes_limit(models, identity)
    assert limit.bayes_risks == pytest.approx(1 / (spreads**-2 + 4 / 9))
    assert limit.bounds == pytest.approx((9 / 4, 9 / 4), rel=1e-7)
    assert NormalNormal(4, 2, 0, math.inf).risk(0) < limit.max_risk  # and so over σ ≤ 3
    excess = (9 / 4) ** 2 / (spreads**2 + 9 / 4)
    ratios = blyth_ratios(models, identity, (-1, 1))
    assert ratios == pytest.approx(excess / (2 * stats.norm.cdf(1 / spreads) - 1), rel=1e-6)
    assert ratios[-1] < 1e-3 < blyth_ratios(models, lambda x: x + 0.01, (-1, 1))[-1]


def test_james_stein_values():
    assert james_stein([1, 2, 2, 4]) == pytest.approx(np.array([1, 2, 2, 4]) * (1 - 2 / 25))
    assert [james_stein_risk(d, 0) for d in (3, 5, 500)] == pytest.approx([2, 2, 2])
    assert james_stein_risk(5, 2) == pytest.approx(3.4699866, abs=5e-8)
    assert james_stein_risk(5, 6, sigma=3) == pytest.approx(9 * 3.4699866)
    assert james_stein_curves(3).dominates == (
        ("James-Stein", "X"),
        ("Positive part", "X"),
        ("Positive part", "James-Stein"),
    )


@pytest.mark.parametrize(("d", "norm"), [(4, 0.5), (10, 3), (200, 8), (6, 40)])
def test_james_stein_risk_by_quadrature_and_simulation(d, norm):
    square = stats.ncx2(d, norm**2)
    inverse = integrate.quad(
        lambda s: square.pdf(s) / s, 0, square.isf(1e-15), points=[square.mean()]
    )
    assert james_stein_risk(d, norm) == pytest.approx(d - (d - 2) ** 2 * inverse[0])
    theta = np.full(d, norm / math.sqrt(d))
    x = theta + np.random.default_rng(2).standard_normal((1_000_000 // d, d))
    losses = ((james_stein(x, positive_part=True) - theta) ** 2).sum(axis=1)
    error = 4 * losses.std() / math.sqrt(len(losses))
    assert james_stein_risk(d, norm, positive_part=True) == pytest.approx(losses.mean(), abs=error)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: risk(stats.cauchy, identity, 0), "diverges"),
        (lambda: risk(stats.geom, lambda x: 2.0**x, 0.5), "diverges"),
        (lambda: risk(binomial, 3, 0.5), "must be a function"),
        (lambda: risk(binomial, lambda x: [x, x], 0.5), "a number to a number"),
        (lambda: risk(binomial, lambda x: 1 / x, 0.5), "diverges"),
        (lambda: risk(binomial, identity, 0, "relative"), "undefined at θ = 0"),
        (lambda: risk_curve(binomial, identity, (0.5, 0.2)), "is empty"),
        (lambda: compare(binomial, [identity], (0, 1)), "two or more names"),
        (lambda: bayes_risk(binomial, identity, ([0.2], [0.9])), "sum to 1"),
        (lambda: bayes_limit([NormalNormal(n, 1, 0, 1) for n in (1, 2)], identity), "only in"),
        (lambda: james_stein([1, 2]), "3 or more"),
        (lambda: james_stein([0, 0, 0]), "undefined"),
        (lambda: james_stein_risk(2, 1), "3 or more"),
        (lambda: james_stein_risk(3, -1), "0 or more"),
        (lambda: riskset.plot("oil"), "needs a Problem"),
        (lambda: riskset.plot(BetaBinomial(5, 1, 1), kind="risk"), "unknown kind"),
        (lambda: riskset.plot(BetaBinomial(5, 1, 1), dta=1), "did you mean 'data'"),
        (lambda: riskset.plot(BetaBinomial(5, 0, 0)), "improper"),
    ],
)
def test_errors(call, message):
    with pytest.raises(RiskSetError, match=message):
        call()


def test_figure_of_a_comparison(comparison):
    display = riskset.plot(comparison)
    thetas, risks = display.ax.lines[0].get_data()
    assert risks == pytest.approx(thetas * (1 - thetas) / 16)
    assert display.ax.lines[-1].get_xydata() == pytest.approx(np.array([[0.2, 0.01], [0.8, 0.01]]))
    assert b">_$a$<" in display.render("svg")


def test_figures_of_a_minimax_estimator(tmp_path):
    best = minimax_estimator(stats.norm, (-1, 1))
    display = riskset.plot(best, curves={"X": lambda theta: 1})
    assert display.ax.lines[0].get_ydata().max() == pytest.approx(0.4495995)
    assert list(display.ax.lines[-1].get_xdata()) == [-1, 1]
    display.save(tmp_path / "risk.png")
    assert (tmp_path / "risk.png").read_bytes().startswith(b"\x89PNG")
    x, estimates = riskset.plot(best, kind="estimator").ax.lines[0].get_data()
    assert estimates == pytest.approx(np.tanh(x))


def test_figure_of_prior_and_posterior():
    prior, posterior = riskset.plot(BetaBinomial(10, 2, 3), data=7).ax.lines
    assert prior.get_ydata() == pytest.approx(stats.beta(2, 3).pdf(prior.get_xdata()))
    assert posterior.get_ydata() == pytest.approx(stats.beta(9, 6).pdf(posterior.get_xdata()))
    assert len(riskset.plot(NormalNormal(1, 1, 0, math.inf), data=[2]).ax.lines) == 1
    assert len(riskset.plot(DirichletMultinomial(4, [1, 1, 1]), data=[3, 1, 0]).ax.lines) == 6
