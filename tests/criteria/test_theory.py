"""The worked values of the standard course examples, and how results read."""

import dataclasses
import pickle
from fractions import Fraction as F

import numpy as np
import pytest

import riskset
from riskset import LimitError, Problem, RiskSetError


def names(rules):
    return [rule.name for rule in rules]


def test_oil_rules(oil):
    risks = [
        "0 12",
        " 7 7.6",
        " 3.5 9.6",
        " 3 5.4",
        " 10 1",
        " 6.5 3",
        " 1.5 8.4",
        " 8.5 4",
        " 5 6",
    ]
    assert [rule.risk for rule in oil.rules()] == [tuple(map(F, risk.split())) for risk in risks]
    assert names(oil.rules()) == [f"d{i}" for i in range(1, oil.n_rules + 1)]
    assert names(oil.admissible_rules()) == ["d1", "d4", "d5", "d6", "d7"]
    assert names(row.rule for row in oil.risk_table().rows if not row.admissible) == [
        "d2",
        "d3",
        "d8",
        "d9",
    ]


def test_oil_bayes(oil):
    result = oil.bayes({"dry": "80%", "oil": 0.2})
    assert (result.rule.name, result.value, result.unique) == ("d5", F(14, 5), True)
    assert result.posterior["yes"] == (F(7, 23), F(16, 23))
    assert result.expected_loss["no"]["drill"] == F(32, 3)
    assert oil.bayes([0.2, 0.8], max_risk=6).value == F(678, 175)
    assert oil.bayes_priors("d5").interval == (0, F(4, 11))
    assert oil.bayes_priors("d2").interval is None
    with pytest.raises(RiskSetError, match="smallest possible cap is 261/59"):
        oil.bayes([0.2, 0.8], max_risk=4)


def test_oil_minimax(oil):
    result = oil.minimax()
    assert [(w, rule.name) for w, rule in result.rule.mixture()] == [
        (F(35, 59), "d4"),
        (F(24, 59), "d6"),
    ]
    assert (result.value, result.prior) == (F(261, 59), (F(24, 59), F(35, 59)))
    assert (result.unique, result.prior_unique, result.rule.actions) == (True, True, None)
    simple = oil.minimax(randomized=False)
    assert (simple.rule.name, simple.value) == ("d4", F(27, 5))
    assert oil.regret().minimax().value == F(226, 59)
    assert oil.minimax(priors=[[0.1, 0.9], [0.3, 0.7]]).value == F(37, 10)


def test_bus(examples):
    bus = riskset.load(examples / "bus.toml")
    assert (bus.minimax().rule.actions, bus.minimax().value) == (("walk", "walk"), 2)
    bayes = bus.bayes()
    assert (bayes.rule.actions, bayes.value) == (("bus", "walk"), F(29, 20))
    assert bayes.rule.risk == (F(2, 5), F(4, 5), 2, F(13, 5))
    assert bus.value_of_information().sample == F(3, 10)
    assert bus.rule(["walk", "bus"]).risk == (F(8, 5), F(6, 5), 2, F(22, 5))
    assert bus.admissibility(["walk", "bus"]).dominated_by == bayes.rule
    assert names(bus.admissible_rules()) == ["d1", "d2", "d4"]
    assert bus.regret().minimax().value == F(3, 4)


@pytest.mark.parametrize(
    "spec",
    [
        "d4",
        "δ_4",
        ["sell", "drill"],
        {"yes": "Drill", "no": "sell"},
        lambda x: "sell" if x == "no" else "drill",
        [[0, 1, 0], [1, 0, 0]],
        np.array([[0, 1.0, 0], [1, 0, 0]]),
        {"no": {"sell": 1}, "yes": "drill"},
    ],
)
def test_ways_to_give_a_rule(oil, spec):
    assert oil.rule(spec).name == "d4"


def test_a_books_own_names(oil):
    named = oil.with_rules({"cautious": ["sell", "drill"]})
    assert named.minimax().rule.label == "35/59 cautious + 24/59 d6"
    assert named.rule("Cautious") == named.rule("d4")
    renumbered = oil.with_rules({"d1": ["sell", "drill"]})
    assert renumbered.rule("δ1").actions == ("sell", "drill")
    assert renumbered.rule(["drill", "drill"]).name is None
    with pytest.raises(RiskSetError, match="unknown rule"):
        renumbered.rule("d2")


def test_decide(oil):
    rule = oil.minimax().rule
    assert rule.decide("no") == "sell"
    draws = rule.decide(["yes"] * 4000, rng=1)
    assert np.mean(draws == "drill") == pytest.approx(35 / 59, abs=0.03)
    assert set(draws) == {"drill", "share"}
    assert (draws == rule.decide(["yes"] * 4000, rng=np.random.default_rng(1))).all()


def test_payoffs_keep_their_terms():
    problem = Problem(payoff=[[-2, 3], [3, -4]])
    result = problem.minimax()
    assert (result.value, result.bounds) == (F(1, 12), (F(1, 12), F(1, 12)))
    assert result.rule.risk == (F(-1, 12), F(-1, 12))
    assert set(problem.risk_set().vertices) == {(2, -3), (-3, 4)}


def test_mean_action_never_raises_a_convex_loss():
    grid = [0, F(1, 2), 1]
    problem = Problem(
        lambda s, a: (s - a) ** 2, riskset.binomial(1, grid), states=grid, actions=grid
    )
    rule = problem.rule([["1/2", "1/2", 0], [0, "1/2", "1/2"]])
    means = rule.mean_action()
    assert means == (F(1, 4), F(3, 4))
    for theta, risk in zip(grid, rule.risk, strict=True):
        assert (1 - theta) * (means[0] - theta) ** 2 + theta * (means[1] - theta) ** 2 < risk


def test_any_polytope_is_a_risk_set():
    points = [(0, 0, 3), (3, 0, 0), (0, 3, 0), (1, 1, 1), (2, 2, 2)]
    risk_set = Problem.from_risk_points(points).risk_set()
    assert set(risk_set.vertices) == set(points) - {(1, 1, 1)}
    assert risk_set.projection(0, 2).lower_boundary == ((0, 0),)
    assert Problem.from_risk_points({"a": (1, 2), "b": (2, 1)}).rule("b").risk == (2, 1)


def test_results_are_immutable_and_can_be_saved(oil):
    result = oil.minimax()
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.value = 0
    with pytest.raises(ValueError, match="read-only"):
        result.rule.probabilities[0, 0] = 1
    assert pickle.loads(pickle.dumps(result)).prior["oil"] == F(24, 59)


def test_later_changes_to_the_input_do_not_reach_the_problem():
    loss, likelihood = np.array([[0, np.pi], [np.e, 0]]), np.array([[0.5, 0.5], [0.25, 0.75]])
    problem = Problem(loss, likelihood, exact=False)
    loss[:], likelihood[:] = 0, 0
    assert problem.rule([1, 0]).risk == (np.pi / 2, np.e * 0.75)


def test_results_show_labels_as_text():
    problem = Problem(
        [[0, 1], [1, 0]], states=["<b>", "a\x1b[31m"], actions=["<i>", "$x$"], prior=[0.5, 0.5]
    )
    shown = [problem, problem.minimax(), problem.bayes(), problem.rule("d1"), problem.risk_table()]
    shown += [problem.admissibility("d1"), problem.risk_set(), problem.bayes_priors("d1")]
    shown += [problem.hurwicz(0.5), problem.compare(), problem.neyman_pearson(0.1)]
    for result in shown:
        html = result._repr_html_()
        assert "<table" in html
        assert not any(raw in html for raw in ("<b>", "<i>", "\x1b"))
        assert "\x1b" not in repr(result)


def test_rules_are_lazy_and_listings_have_limits():
    problem = Problem.testing([[F(1, 60)] * 60] * 2)
    assert problem.n_rules == 2**60
    assert next(problem.rules()).actions == ("keep",) * 60
    for listing in (
        problem.admissible_rules,
        problem.risk_table,
        lambda: problem.admissible_rules(False),
    ):
        with pytest.raises(LimitError, match=r"limit|at most"):
            listing()
