"""Small inputs that break the obvious float script."""

from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

import riskset
from riskset import Problem, RiskSetError

ZERO_ONE = [[0, 1], [1, 0]]
T = [[0.8, 0.2], [0.3, 0.7]]


def test_bayes_tie():
    result = Problem(ZERO_ONE, [[0.2, 0.8], [0.3, 0.7]]).bayes([0.6, 0.4])
    assert (result.unique, result.best_actions) == (False, ((0, 1), (0,)))


def test_collinear_rules():
    problem = Problem([[0, 1, 2], [5, 4, 3]], [[0.7, 0.3], [0.3, 0.7]])
    assert (len(problem.admissible_rules()), len(problem.risk_set().lower_boundary)) == (5, 3)


def test_dominated_only_by_a_mixture():
    problem = Problem([[0, 4, 7, 10], [10, 7, 6, 0]])
    assert [rule.actions for rule in problem.admissible_rules()] == [(0,), (3,)]
    assert len(problem.admissible_rules(randomized=False)) == 4
    assert problem.admissibility(1).dominated_by.randomized
    assert problem.admissibility(1, randomized=False).admissible


def test_flat_risk_sets():
    segment = Problem([[5, 2], [2, 4]], [[0.6, 0.4]] * 2).risk_set()
    assert (segment.vertices, segment.geometry.geom_type) == (((2, 4), (5, 2)), "LineString")
    point = Problem([[2, 2], [3, 3]], T).risk_set()
    assert (point.vertices, point.geometry.geom_type) == (((2, 3),), "Point")


def test_bayes_but_inadmissible():
    problem = Problem(ZERO_ONE, [[0, 1], [0.5, 0.5]])
    assert problem.bayes([1, 0]).rule.actions == (1, 0)
    assert problem.bayes_priors([0, 0]).interval == (1, 1)
    assert not problem.admissibility([0, 0]).admissible


@pytest.mark.parametrize("method", ["auto", "lp"])
def test_minimax_ties(method):
    assert Problem([[0, 0, 1], [2, 1, 1]]).minimax(method=method).rule.risk == (0, 1)
    flat = Problem([[0, 2, 1], [2, 0, 1]]).minimax(method=method)
    assert (flat.value, flat.unique, flat.prior_unique) == (1, False, True)
    problem = Problem(ZERO_ONE, [[0.8, 0.2], [0.2, 0.8]])
    corner = problem.minimax(method=method)
    assert (corner.unique, corner.prior_unique) == (True, False)
    assert problem.bayes_priors(corner.rule).interval == (F(1, 5), F(4, 5))


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e15, 0), (1, -10), (1, 1e9)])
@pytest.mark.parametrize("method", ["auto", "lp"])
def test_scale_and_shift(scale, shift, method):
    loss = np.array(ZERO_ONE) * float(scale) + shift
    assert Problem(loss, T).minimax(method=method).value == F(3, 11) * F(str(scale)) + F(shift)
    rough = Problem(loss, T, exact=False).minimax(method=method)
    assert rough.value == pytest.approx(3 / 11 * scale + shift, rel=1e-15, abs=0)


def test_impossible_observation():
    problem = Problem(ZERO_ONE, [[0.5, 0.5, 0], [0.2, 0.8, 0]])
    result = problem.bayes([0.5, 0.5])
    assert (result.posterior[2], result.unique, problem.minimax().unique) == (None, True, True)
    verdicts = [problem.admissibility(rule).admissible for rule in problem.rules()]
    assert verdicts[::2] == verdicts[1::2] == [True, True, False, True]


@pytest.mark.parametrize("kind", [F, float])
@pytest.mark.parametrize("states", [2, 3])
def test_rare_observation(kind, states):
    rare = kind(F(1, 10**15))
    rows = [(F(1, 2), 1), (F(1, 4), 9), (F(1, 2), 1)][:states]
    likelihood = [[kind(a), 1 - kind(a) - b * rare, b * rare] for a, b in rows]
    problem = Problem([*ZERO_ONE, [0, 1]][:states], likelihood, exact=kind is F)
    assert problem.admissibility([0, 1, 1]).admissible
    assert not problem.admissibility([0, 1, 0]).admissible
    assert (0, 1, 0) not in [rule.actions for rule in problem.admissible_rules()]


@pytest.mark.parametrize(
    "likelihood",
    [riskset.binomial(30, [0.5, 0.7]), stats.binom.pmf(range(31), 30, [[0.5], [0.7]])],
    ids=["exact", "float"],
)
def test_thin_tails(likelihood):
    problem = Problem(ZERO_ONE, likelihood)
    assert len(problem.risk_set().vertices) == 62
    thresholds = [tuple(int(x >= cut) for x in range(31)) for cut in range(31, -1, -1)]
    assert [rule.actions for rule in problem.admissible_rules()] == thresholds
    assert all(problem.admissibility(rule).admissible for rule in thresholds)
    assert not problem.admissibility(lambda x: x >= 18 or x == 0).admissible


def test_underflow():
    table = riskset.binomial(2000, [0.5, 0.55])
    test = Problem.testing(table).neyman_pearson(5e-8)
    assert (test.size, test.reject[2000], test.reject[0]) == (F(5, 10**8), 1, 0)
    for likelihood in (table, [stats.binom(2000, 0.5), stats.binom(2000, 0.55)]):
        rough = Problem.testing(likelihood, exact=False).neyman_pearson(5e-8)
        assert 5e-8 * (1 - 1e-12) < rough.size <= 5e-8
        assert rough.power == pytest.approx(float(test.power), rel=1e-9)
        assert (rough.rule.decide(2000), rough.rule.decide(0)) == ("reject", "keep")


def test_row_sums():
    assert Problem([[0], [1]], [[0.7, 0.2, 0.1], [1 / 3] * 3]).exact
    with pytest.raises(RiskSetError, match=r"state 'b'.*sum to 0\.99,"):
        Problem([[0], [1]], [[0.7, 0.2, 0.1], [0.33] * 3], states=["a", "b"])


def test_tied_likelihood_ratios_share_one_chance():
    test = Problem.testing([[0.1, 0.15, 0.75], [0.3, 0.45, 0.25]]).neyman_pearson(0.05)
    assert (test.reject, test.gamma, test.cut, test.region) == (
        (F(1, 5), F(1, 5), 0),
        F(1, 5),
        (0, 1),
        (),
    )


@pytest.mark.parametrize("exact", [True, False])
def test_size_met_exactly(exact):
    problem = Problem.testing([[0.1, 0.2, 0.7], [0.4, 0.4, 0.2]], exact=exact)
    assert float(problem.neyman_pearson(0.3, randomized=False).power) == 0.8


def test_randomising_matters():
    problem = Problem.testing([[0.9, 0.1], [0.4, 0.6]])
    assert (problem.neyman_pearson(0.05).power, problem.neyman_pearson(0.05, False).power) == (
        F(3, 10),
        0,
    )


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        (1 - 0.7, F(3, 10)),
        (1 - 0.95, F(1, 20)),
        (22 / 7, F(22, 7)),
        (4e-9, F(4, 10**9)),
        (np.float32(0.1), F(1, 10)),
        (Decimal("1e-400"), F(1, 10**400)),
        ("30%", F(3, 10)),
        (10**400 + 1, 10**400 + 1),
    ],
)
def test_exact_by_default(entry, value):
    problem = Problem([[entry, 0], [0, 0.5]])
    assert problem.exact
    assert problem.loss[0, 0] == value
    assert problem.minimax(method="lp").value == value / (2 * F(value) + 1)


def test_when_floats_stay_floats():
    assert not Problem([[np.pi, 0]]).exact
    assert Problem([[np.pi, 0]], exact=True).loss[0, 0] == F(np.pi)
    assert not Problem(np.full((101, 100), 0.5)).exact
    assert Problem(np.ones((101, 100), int)).exact
    assert isinstance(Problem(ZERO_ONE, T).bayes([1 / np.pi, 1 - 1 / np.pi]).value, float)


@pytest.mark.parametrize(("base", "step"), [(10**18, 1), (0, 10**400), (0, F(1, 10**400))])
def test_floats_elsewhere_never_blur_an_exact_table(base, step):
    loss, odd = [[base, base + step], [base + step, base]], np.pi / 8
    assert Problem(loss, T).bayes([odd, 1 - odd]).rule.name == "d2"
    assert Problem(loss, [[0.8, 0.2], [odd, 1 - odd]]).bayes([0.5, 0.5]).rule.name == "d2"


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.longdouble])
@pytest.mark.parametrize("actions", [1, 6000])
def test_floats_of_other_widths(kind, actions):
    assert (
        Problem(np.full((2, actions), 0.75, kind), np.full((2, 2), 0.5, kind)).minimax().value
        == 0.75
    )


def test_float32_probabilities_may_miss_by_their_own_rounding():
    rows = np.array([[1 / 3, 2 / 3], [1 / 7, 6 / 7]], np.float32)
    assert Problem(ZERO_ONE, rows).bayes(rows[0]).value == pytest.approx(20 / 63, rel=1e-6)


def test_float_regions_of_priors_are_not_widened():
    interval = Problem(ZERO_ONE, T, exact=False).bayes_priors("d2").interval
    assert interval == pytest.approx((3 / 11, 7 / 9), rel=1e-14)


def test_arguments_that_could_be_mistaken():
    assert Problem([[1, 2], [2, 1]], actions=[(0, 1), (1, 0)]).rule((0, 1)).actions == ((0, 1),)
    assert Problem.testing([*T, [0.5, 0.5]], null=[False, False, True]).null == (2,)
    even = {"h0": {"p": 0.8, "n": 0.2}, "h1": {"p": 0.2, "n": 0.8}}
    assert Problem.testing(even, null="h0").states == ("h0", "h1")
