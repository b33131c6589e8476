"""Float problems whose ties, or whose thin tails, are easy to lose in rounding."""

from fractions import Fraction

import numpy as np
import pytest
import structured
from scipy import stats
from scipy.optimize import linprog

from riskset import Problem, RiskSetError


def binomial(rates, trials=50):
    return stats.binom.pmf(np.arange(trials + 1), trials, np.array(rates)[:, None])


def minimax_value(loss, likelihood):
    (m, k), n = loss.shape, likelihood.shape[1]
    risks = (likelihood[:, :, None] * loss[:, None, :]).reshape(m, -1)
    sums = np.kron(np.eye(n), np.ones(k))
    return linprog(
        np.eye(n * k + 1)[-1],
        np.column_stack([risks, -np.ones(m)]),
        np.zeros(m),
        np.column_stack([sums, np.zeros(n)]),
        np.ones(n),
    ).fun


def test_an_action_that_is_worse_only_in_a_thin_tail_is_not_taken():
    # The second and third actions differ only at the rate 0.05.
    loss = [[1, 2, 0, 0], [1, 0, 0, 1], [0, 2, 2, 0]]
    found = Problem(loss, binomial([0.05, 0.5, 0.95]), exact=False).minimax()
    assert found.value == pytest.approx(3.09714e-5, rel=1e-5)
    assert "1" not in {word.strip(";") for word in str(found.rule).split()}


@pytest.mark.parametrize("method", ["auto", "lp"])
@pytest.mark.parametrize("seed", [6, 21, 24, 36, 55, 81, 105])
def test_tied_losses_with_thin_tails(seed, method):
    random = np.random.default_rng(seed)
    m = int(random.choice([5, 9, 17]))
    loss, likelihood = random.integers(0, 3, (m, 12)) * 1.0, binomial(np.linspace(0.05, 0.95, m))
    found = Problem(loss, likelihood, exact=False).minimax(method=method)
    assert found.value == pytest.approx(minimax_value(loss, likelihood), abs=1e-6)


def test_a_test_of_size_zero_never_rejects_where_the_null_is_possible():
    edges = np.r_[-np.inf, np.linspace(-6, 6, 4), np.inf]
    centres = 8 * np.linspace(0.03, 0.97, 9)[:, None] - 4
    half = np.diff(stats.logistic.cdf(edges, centres, 0.3), axis=1)
    half /= 2 * half.sum(axis=1, keepdims=True)
    likelihood = np.column_stack([half, half, np.zeros(9)])
    assert Problem.testing(likelihood, null=[0, 2, 6], exact=False).neyman_pearson(0).power == 0


@pytest.mark.parametrize("exact", [True, False])
def test_uniqueness_survives_the_rounding_of_priors_and_caps(exact):
    capped = Problem([[0, -1], [2, 2]], exact=exact).bayes([0, 1], max_risk=[-1, 2])
    assert capped.unique

    priors = [[0, 0.5, 0.5], [Fraction(2, 3), 0, Fraction(1, 3)], [0.4, 0.2, 0.4]]
    assert not Problem([[1, 1], [-1, 1], [1, 1]], exact=exact).minimax(False, priors=priors).unique

    loss = [[2, 1, 1], [-1, 2, -1], [2, 1, 0], [2, 2, -1]]
    problem = Problem(loss, [[1, 0], [0.5, 0.5], [1, 0], [0.5, 0.5]], exact=exact)
    counts = [[2, 2, 0, 1], [1, 2, 2, 2], [1, 1, 2, 1]]
    priors = [[Fraction(count, sum(row)) for count in row] for row in counts]
    assert not problem.minimax(priors=priors).prior_unique


def test_a_cap_that_only_rounding_misses_is_met():
    problem = Problem([[0.1 + 0.2], [1.0]], exact=False)
    assert problem.bayes([0.5, 0.5], max_risk=[0.3, 1]).value == pytest.approx(0.65)


@pytest.mark.parametrize("randomized", [True, False])
@pytest.mark.parametrize("huge", [1e3, 1e9, 1e15])
@pytest.mark.parametrize("small", [1e-3, 1e-5, 1e-12])
def test_a_huge_loss_does_not_excuse_a_missed_cap(small, huge, randomized):
    for loss, caps in (
        ([[huge, small], [0, 1.0]], [small / 2, 2]),
        ([[2 * small, small], [huge, 2 * huge]], [small / 2, 3 * huge]),
    ):
        with pytest.raises(RiskSetError, match="rule keeps the risk within max_risk"):
            Problem(loss, exact=False).bayes([0.5, 0.5], caps, randomized)


def test_the_rule_that_dominates_is_admissible():
    loss = [[0, 0, 1], [1, 0, 3], [2, 0, 3], [2, 3, 2]]
    problem = Problem(loss, [[0, 1], [0.5, 0.5], [0, 1], [1 / 3, 2 / 3]], exact=False)
    verdict = problem.admissibility(problem.mix([("1/3", (0, 1)), ("2/3", (2, 2))]))
    assert problem.admissibility(verdict.dominated_by.probabilities).admissible


@pytest.mark.parametrize("sizes", [(16, 365), (21, 780), (24, 919), (27, 1446)], ids=str)
def test_two_sided_tests_whose_prices_span_hundreds_of_orders(sizes):
    case = structured.two_sided(*sizes)
    found = case.solve()
    assert found.method != "linprog"
    assert case.value_of(found) == pytest.approx(case.highs(), abs=1e-6)
