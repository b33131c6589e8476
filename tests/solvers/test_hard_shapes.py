"""Float tables past the reach of brute force. The proof is recomputed here from the tables."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.optimize import linprog

import riskset
from riskset import Problem


def plain(random, m, n, k):
    return random.random((m, k)), random.exponential(size=(m, n))


def duplicate_and_zero_columns(random, m, n, k):
    loss, weights = plain(random, m, 25, k)
    return loss, weights[:, random.integers(25, size=n)] * random.integers(3, size=n)


def duplicate_states_and_actions(random, m, n, k):
    loss, weights = plain(random, m, n, k)
    states, actions = random.integers(m // 2 + 1, size=m), [*range(k), 0, 1]
    return loss[states][:, actions], weights[states]


def prior_with_zeros(random, m, n, k):
    loss, weights = plain(random, m, n, k)
    loss[0] = 0.9  # every rule is minimax that keeps the other risks below this
    return loss, weights


def heavy_ties(random, m, n, k):
    return random.integers(3, size=(m, k)) * 1.0, random.integers(3, size=(m, n)) * 1.0


def thin_tails(random, m, n, k):
    centres = np.linspace(-12, 12, m)
    weights = np.exp(-((np.linspace(-25, 25, n) - centres[:, None]) ** 2) / 2)
    return (np.arange(m)[:, None] * k // m != np.arange(k)) * 1.0, weights


def scattered_tails(random, m, n, k):
    return random.random((m, k)), 10 ** (-300 * random.random((m, n)) ** 3)


def shifted(random, m, n, k):
    loss, weights = plain(random, m, n, k)
    return loss + 1e9, weights


def value_zero(random, m, n, k):
    loss, weights = plain(random, m, n, k)
    return loss - Problem(
        loss, weights / weights.sum(axis=1, keepdims=True)
    ).minimax().value, weights


SHAPES = [
    plain,
    duplicate_and_zero_columns,
    duplicate_states_and_actions,
    prior_with_zeros,
    heavy_ties,
    thin_tails,
    scattered_tails,
    shifted,
    value_zero,
]


def tables(shape, size, seed=0):
    loss, weights = shape(np.random.default_rng(seed), *size)
    return loss, weights / weights.sum(axis=1, keepdims=True)


def assert_proved(loss, likelihood, result):
    chances, prior = result.rule.probabilities, np.array(result.prior)
    assert min(chances.min(), prior.min()) >= 0
    assert np.abs(np.r_[chances.sum(axis=1), prior.sum()] - 1).max() < 1e-14
    upper = ((likelihood @ chances) * loss).sum(axis=1).max()
    lower = ((loss.T * prior) @ likelihood).min(axis=0).sum()
    rounding = 1e-13 * np.abs(loss).max() if loss.min() < 0 else 0
    for bound in (upper, lower, *result.bounds):
        assert bound == pytest.approx(result.value, rel=1e-9, abs=rounding)


def highs(loss, likelihood):
    (m, n), k = likelihood.shape, loss.shape[1]
    risks = (likelihood[:, :, None] * loss[:, None, :]).reshape(m, -1)
    totals = sparse.hstack([sparse.kron(sparse.eye(n), np.ones((1, k))), np.zeros((n, 1))])
    bounds = [(0, None)] * (n * k) + [(None, None)]
    cost = np.r_[np.zeros(n * k), 1]
    return linprog(cost, np.c_[risks, -np.ones(m)], np.zeros(m), totals, np.ones(n), bounds).fun


@pytest.mark.parametrize("size", [(2, 3000, 4), (3, 2000, 3), (8, 1500, 5)], ids=str)
@pytest.mark.parametrize("shape", SHAPES)
def test_minimax_is_proved_and_admissible(shape, size):
    loss, likelihood = tables(shape, size)
    problem = Problem(loss, likelihood, exact=False)
    result = problem.minimax()
    assert_proved(loss, likelihood, result)
    assert problem.admissibility(result.rule).admissible
    if len(loss) < 4:  # again, from nothing but the rule's behaviour
        assert problem.admissibility(result.rule.probabilities).admissible


@pytest.mark.parametrize("shape", [plain, heavy_ties, duplicate_and_zero_columns])
def test_agrees_with_highs(shape):
    loss, likelihood = tables(shape, (12, 600, 4), seed=1)
    assert Problem(loss, likelihood).minimax().value == pytest.approx(highs(loss, likelihood), 1e-6)


@pytest.mark.parametrize("shape", [plain, heavy_ties, thin_tails])
def test_two_states_agree_with_the_program(shape):
    problem = Problem(*tables(shape, (2, 500, 5)), exact=False)
    assert problem.minimax().value == pytest.approx(problem.minimax(method="lp").value, rel=1e-9)


@pytest.mark.parametrize("shape", [plain, prior_with_zeros, heavy_ties, scattered_tails])
def test_bayes_for_a_prior_with_zeros_is_admissible(shape):
    problem = Problem(*tables(shape, (4, 1000, 3)), exact=False)
    assert problem.admissibility(problem.bayes([0.5, 0, 0.5, 0]).rule).admissible


def test_estimation_grid():
    theta = np.linspace(0, 1, 81)
    loss = (theta[:, None] - theta) ** 2
    likelihood = stats.binom.pmf(np.arange(26), 25, theta[:, None])
    result = Problem(loss, likelihood).minimax()
    assert_proved(loss, likelihood, result)
    assert result.value == pytest.approx(1 / (4 * (1 + 5) ** 2), rel=5e-3)


def assert_exactly_proved(problem):
    result, loss, likelihood = problem.minimax(), problem.loss, problem.likelihood
    assert isinstance(result.value, Fraction)
    assert ((likelihood @ result.rule.probabilities) * loss).sum(axis=1).max() == result.value
    assert ((loss.T * np.array(result.prior)) @ likelihood).min(axis=0).sum() == result.value
    assert result.bounds == (result.value, result.value)


def test_three_state_binomial_is_exact():
    assert_exactly_proved(Problem(1 - np.eye(3), riskset.binomial(100, [0.3, 0.5, 0.7])))


def test_exact_where_floats_underflow():
    likelihood = riskset.binomial(1200, ["1/100", "1/2", "99/100"])
    assert_exactly_proved(Problem(1 - np.eye(3), likelihood))


def test_exact_with_many_observations():
    random = np.random.default_rng(2)
    counts = random.integers(1, 50, (5, 800)).tolist()
    likelihood = [[Fraction(count, sum(row)) for count in row] for row in counts]
    assert_exactly_proved(Problem(random.integers(20, size=(5, 4)), likelihood))


def test_exact_dense_game():
    assert_exactly_proved(Problem(np.random.default_rng(3).integers(-9, 10, (40, 40))))


def test_non_random_search_gives_honest_bounds():
    problem = Problem(*tables(plain, (4, 4000, 3)))
    result, (low, high) = problem.minimax(randomized=False), problem.minimax().bounds
    assert not result.rule.randomized
    assert max(result.rule.risk) == pytest.approx(result.bounds[1], rel=1e-12)
    assert low - 1e-12 <= result.bounds[0] <= result.bounds[1] < high * 1.001


@pytest.mark.parametrize("shape", [plain, shifted, scattered_tails, heavy_ties])
@pytest.mark.parametrize("states", [1, 2, 3])
def test_a_cap_at_the_minimax_value_can_be_met(shape, states):
    problem = Problem(*tables(shape, (states, 9, 3)), exact=False)
    cap = problem.minimax().value
    rule = problem.bayes([1] + [0] * (states - 1), max_risk=cap).rule
    assert max(rule.risk) == pytest.approx(cap, rel=1e-12)


def test_dominating_a_float_rule_by_search():
    problem = Problem(*tables(shifted, (2, 5, 5)))
    worst = problem.rule([problem.loss.sum(axis=0).argmax()] * 5)
    better = problem.admissibility(worst, randomized=False).dominated_by
    assert all(np.less(better.risk, worst.risk))


@pytest.mark.parametrize("shape", [plain, duplicate_and_zero_columns, heavy_ties])
def test_a_rule_is_found_at_an_inner_point(shape):
    problem = Problem(*tables(shape, (6, 1500, 4)), exact=False)
    inner = problem.rule(np.full((1500, 4), 0.25)).risk
    assert problem.risk_set().rule_at(inner).risk == pytest.approx(inner, rel=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_priced_search_agrees_with_trying_every_rule(seed):
    random = np.random.default_rng(seed)
    m, (n, k) = 2 + seed % 3, [(14, 2), (9, 3)][seed % 2]
    loss = 9 * (np.arange(m)[:, None] % k != np.arange(k)) + random.integers(3, size=(m, k))
    counts = random.multinomial(60 if seed < 4 else 6000, random.dirichlet(np.ones(n), m))
    rules = np.indices([k] * n).reshape(n, -1)
    worst = (loss[:, rules] * counts[:, :, None]).sum(axis=1).max(axis=0)
    total = int(counts[0].sum())
    problem = Problem(loss, [[Fraction(int(count), total) for count in row] for row in counts])
    result = problem.minimax(randomized=False)
    assert result.bounds == (Fraction(int(worst.min()), total),) * 2
    assert result.unique == ((worst == worst.min()).sum() == k ** (counts.sum(axis=0) == 0).sum())
