"""Verdicts against brute force, and the feedback on the usual mistakes."""

import math
from fractions import Fraction
from itertools import product

import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import dot

from riskset import Problem, binomial, check

quick = settings(max_examples=15)


def posed(loss, likelihood, payoff):
    """The problem, and the sign that turns its losses into the user's numbers."""
    if payoff:
        return Problem(payoff=[[-v for v in row] for row in loss], likelihood=likelihood), -1
    return Problem(loss, likelihood), 1


def blend(weights, points):
    return tuple(dot(weights, column) for column in zip(*points, strict=True))


def mixture_text(weights):
    return " + ".join(f"{weight} d{number}" for number, weight in enumerate(weights, 1))


@quick
@given(reference.tables(states=(1, 3), observations=(1, 2)), st.booleans(), st.data())
def test_rules_are_right_exactly_when_they_have_the_property(tables, payoff, data):
    problem, sign = posed(*tables, payoff)
    points = list(reference.risks(*tables).values())
    prior = data.draw(reference.distribution(len(points[0])))
    target = data.draw(st.integers(0, len(points) - 1))
    value, least = reference.game_value(points), min(dot(prior, point) for point in points)
    hurwicz = [(min(point) + 2 * max(point)) / 3 for point in points]
    units = [[int(i == j) for j in range(len(points))] for i in range(len(points))]
    for weights in [*units, data.draw(reference.distribution(len(points)))]:
        risk, text = blend(weights, points), mixture_text(weights)
        assert check(problem, "minimax_rule", text).correct == (max(risk) == value)
        assert check(problem, "bayes_rule", text, prior=prior).correct == (
            dot(prior, risk) == least
        )
        better = check(problem, "dominating_rule", text, rule=f"d{target + 1}")
        assert better.correct == reference.dominates(risk, points[target])
        assert check(problem, "risk", [sign * r for r in risk], rule=text).correct
    for number, point in enumerate(points, 1):
        simple = check(problem, "minimax_rule", f"d{number}", randomized=False)
        assert simple.correct == (max(point) == min(map(max, points)))
        hopeful = check(problem, "hurwicz_rule", f"d{number}", optimism="1/3")
        assert hopeful.correct == (hurwicz[number - 1] == min(hurwicz))
    assert check(problem, "least_favorable_prior", prior).correct == (least == value)
    assert check(problem, "minimax_value", sign * value).correct
    assert check(problem, "bayes_risk", sign * least, prior=prior).correct
    assert not check(problem, "bayes_risk", sign * least + Fraction(1, 997), prior=prior).correct


@quick
@given(reference.tables(states=(2, 3), observations=(1, 2)), st.booleans())
def test_sets_agree_with_brute_force(tables, payoff):
    problem, sign = posed(*tables, payoff)
    points = list(reference.risks(*tables).values())
    good = [reference.is_admissible(point, points) for point in points]
    names = [f"d{number}" for number in range(1, len(points) + 1)]
    for name, admissible in zip(names, good, strict=True):
        assert check(problem, "is_admissible", "yes", rule=name).correct == admissible
    assert check(problem, "admissible_rules", [n for n, g in zip(names, good, strict=True) if g])
    assert check(problem, "admissible_rules", names).correct == all(good)
    corners = reference.vertices(points)
    assert check(problem, "vertices", [[sign * v for v in corner] for corner in corners]).correct
    everything = check(problem, "vertices", [[sign * v for v in point] for point in points])
    assert everything.credit == Fraction(len(corners), len(set(points)))


@quick
@given(reference.tables(states=(2, 3), observations=(2, 3)), st.integers(0, 10), st.data())
def test_tests_agree_with_brute_force(tables, tenths, data):
    likelihood, alpha = tables[1], Fraction(tenths, 10)
    *null, other = likelihood
    problem = Problem.testing(likelihood, null=list(range(len(null))))
    regions = list(product((0, 1), repeat=len(other)))
    sizes = [[dot(row, region) for region in regions] for row in null]
    best = -reference.minimise([-dot(other, r) for r in regions], sizes, [alpha] * len(null))
    quarters = st.sampled_from([Fraction(i, 4) for i in range(5)])
    for reject in [*regions, [data.draw(quarters) for _ in other]]:
        size, power = max(dot(row, reject) for row in null), dot(other, reject)
        verdict = check(problem, "most_powerful_test", list(reject), alpha=alpha)
        assert verdict.correct == (size <= alpha and power == best)
        assert check(problem, "size", size, rule=list(reject)).correct
        assert check(problem, "power", power, rule=list(reject)).correct


def rounds_to(hundredths, low, high):
    """Whether some w in [low, high] has w and 1 - w rounded or cut to these two numbers."""
    grid = (Fraction(i, 400) for i in range(401))
    return any(
        all(
            typed in (math.floor(100 * v), math.floor(100 * v + half), math.ceil(100 * v - half))
            for typed, v in zip(hundredths, (w, 1 - w), strict=True)
        )
        for w in (low, high, *grid)
        for half in [Fraction(1, 2)]
        if low <= w <= high
    )


@pytest.mark.parametrize("chance", [Fraction(4, 5), Fraction(2, 3), Fraction(163, 200)])
def test_a_rounded_prior_is_right_if_any_exact_one_rounds_to_it(chance):
    problem = Problem([[0, 1], [1, 0]], [[chance, 1 - chance], [1 - chance, chance]])
    edge = math.floor(100 * chance)
    for first, total in product(range(edge - 2, edge + 4), (98, 99, 100, 101)):
        pair = first, total - first
        verdict = check(problem, "least_favorable_prior", [f"0.{each}" for each in pair])
        assert verdict.correct == rounds_to(pair, 1 - chance, chance), pair


def test_rounded_weights_may_stand_for_an_optimum_other_than_the_key():
    problem = Problem([[0, 2, 1], [2, 0, 1]])
    assert check(problem, "minimax_rule", "0.33 d1 + 0.33 d2 + 0.33 d3").correct
    assert check(problem, "minimax_rule", "0.12 d1 + 0.13 d2 + 0.75 d3").correct
    assert not check(problem, "minimax_rule", "0.11 d1 + 0.13 d2 + 0.76 d3").correct
    assert check(Problem([[0, 1], [18, 0]]), "minimax_rule", "0.05 d1 + 0.95 d2").correct


def test_rounding_at_several_observations():
    tied = Problem.testing([[0.15, 0.15, 0.7], [0.45, 0.45, 0.1]])
    for reject, right in (
        ([0.17, 0.17, 0], True),
        ([0.11, 0.22, 0], True),
        ([0.18, 0.18, 0], False),
    ):
        assert check(tied, "most_powerful_test", reject, alpha=0.05).correct == right


def test_minimax_but_inadmissible_is_right_with_a_remark():
    verdict = check(Problem([[0, 0, 1], [2, 1, 1]]), "minimax_rule", "d3")
    assert verdict.correct
    assert "inadmissible" in verdict.feedback
    assert "d2 dominates d3" in verdict.feedback


def test_an_impossible_observation_changes_no_verdict():
    problem = Problem([[0, 1], [1, 0]], [[0.5, 0.5, 0], [0.2, 0.8, 0]])
    for last in (0, 1, [0.5, 0.5]):
        assert check(problem, "bayes_rule", [0, 1, last], prior=[0.5, 0.5]).correct
        assert check(problem, "minimax_rule", [0, 1, last], randomized=False).correct
    for rules in ("d1, d3, d7", "d2, d3, d8", "d1 d2 d3 d4 d7 d8"):
        assert check(problem, "admissible_rules", rules).correct


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(("scale", "shift"), [("1e-9", 0), ("1e15", 0), (1, -10), (1, 10**9)])
def test_scale_and_shift_change_no_verdict(scale, shift, exact):
    loss = [[Fraction(scale) * cell + shift for cell in row] for row in ([0, 1], [1, 0])]
    problem = Problem(loss, [[0.8, 0.2], [0.3, 0.7]], exact=exact)
    assert check(problem, "minimax_rule", "10/11 d2 + 1/11 d4").correct
    assert not check(problem, "minimax_rule", "d2").correct
    assert check(problem, "least_favorable_prior", "3/11, 8/11").correct
    assert not check(problem, "least_favorable_prior", "1/2, 1/2").correct
    assert check(problem, "minimax_value", Fraction(3, 11) * Fraction(scale) + shift).correct


def test_thin_tails_count():
    problem = Problem.testing(binomial(30, ["0.5", "0.7"]))
    assert check(problem, "is_admissible", "yes", rule="X >= 18").correct
    assert check(problem, "is_admissible", "no", rule="X ≥ 18 or X = 0").correct
    corners = problem.risk_set().vertices
    rounded = [[f"{float(v):.2e}" for v in corner] for corner in corners]
    assert check(problem, "vertices", rounded).correct
    assert check(problem, "vertices", rounded[1:]).credit == Fraction(61, 62)


PRIOR = {"prior": [0.2, 0.8]}


@pytest.mark.parametrize(
    ("ask", "answer", "options", "diagnosis", "evidence"),
    [
        ("minimax_rule", "d4", {}, "among non-random rules", "35/59 d4 + 24/59 d6"),
        ("minimax_rule", "d7", {}, "R(dry) = 0.6 × 6 + 0.4 × 12 = 8.4", "261/59"),
        ("minimax_rule", "0.41 d4 + 0.59 d6", {}, "wrong way round", "35/59"),
        ("minimax_rule", "0.59 d4 + 0.41 d6", {"randomized": False}, "could randomise", "5.4"),
        ("minimax_value", "4.42", {"randomized": False}, "could randomise", "5.4"),
        ("minimax_value", "226/59", {}, "right for regret", "261/59"),
        ("minimax_value", "261/59", {"regret": True}, "about regret", "226/59"),
        ("minimax_value", "4", {}, "2 significant digits", "261/59"),
        ("minimax_value", "442/100", {}, "fraction must be exact", "261/59"),
        ("least_favorable_prior", "0.59, 0.41", {}, "states are swapped", "(24/59, 35/59)"),
        ("bayes_rule", "d4", PRIOR, "observing yes", "sell gives 7/23 × 10 + 16/23 × 1"),
        ("bayes_rule", "d1", PRIOR, "swapped", "d5"),
        ("bayes_risk", "2.75", PRIOR, "close", "2.8"),
        ("bayes_risk", "2.728", PRIOR, "rounded too early", "2.8"),
        ("posterior", "1/3, 2/3", {**PRIOR, "observation": "no"}, "prior was left out", "1/9"),
        ("risk", "3, 5.6", {"rule": "d4"}, "state dry", "0.6 × 1 + 0.4 × 12 = 5.4"),
        ("admissible_rules", "d1 d4 d5 d6 d9", {}, "Not admissible: d9", "Add d7"),
        ("risk_table", {"d1": [0, 11]}, {}, "(d1, dry)", "0.6 × 12 + 0.4 × 12 = 12"),
        ("prior_range", "[0, 0.25]", {"rule": "d5"}, "upper end is too low", "p = 4/11"),
    ],
)
def test_hints_give_the_diagnosis_and_keep_the_answer(
    oil, ask, answer, options, diagnosis, evidence
):
    verdict, hint = (check(oil, ask, answer, hints=hints, **options) for hints in (False, True))
    assert not verdict.correct
    assert diagnosis in hint.feedback
    assert evidence not in hint.feedback
    assert verdict.feedback.startswith(hint.feedback)
    assert evidence in verdict.feedback


def test_a_rule_that_only_a_mixture_dominates():
    problem = Problem([[0, 4, 7, 10], [10, 7, 6, 0]])
    verdict = check(problem, "is_admissible", "yes", rule="d2")
    assert "mixtures count too" in verdict.hint
    assert "d1 + " in verdict.feedback
    assert check(problem, "is_admissible", "yes", rule="d2", randomized=False).correct
    assert check(problem, "dominating_rule", "none", rule="d2", randomized=False).correct
    assert not check(problem, "dominating_rule", "none", rule="d2").correct


def test_power_is_told_from_type_two_error():
    problem = Problem.testing([[0.9, 0.1], [0.4, 0.6]])
    assert "type II error" in check(problem, "power", 0.4, rule="{1}").hint
