"""The solvers against brute force, in exact arithmetic and in floats."""

from fractions import Fraction

import numpy as np
import pytest
import reference as ref
from hypothesis import given
from hypothesis import strategies as st

from riskset import Problem, RiskSetError

both_kinds = pytest.mark.parametrize("exact", [True, False], ids=["exact", "float"])


def same(value, expected, exact):
    if exact:
        return isinstance(value, Fraction) and value == expected
    return value == pytest.approx(float(expected), abs=1e-8)


def meant(risk):
    return tuple(Fraction(value).limit_denominator(10**6) for value in risk)


@both_kinds
@given(ref.tables(), st.sampled_from(["auto", "lp"]))
def test_minimax(exact, tables, method):
    points = list(ref.risks(*tables).values())
    columns = list(zip(*points, strict=True))
    value = ref.game_value(points)
    result = Problem(*tables, exact=exact).minimax(method=method)
    for found in (result.value, *result.bounds, max(result.rule.risk)):
        assert same(found, value, exact)
    assert same(min(ref.dot(result.prior, point) for point in points), value, exact)
    assert ref.is_admissible(meant(result.rule.risk), points)
    assert result.unique != ref.varies(ref.behaviours(*tables), columns, [value] * len(columns))
    coordinates = np.eye(len(columns), dtype=int).tolist()
    negated = [[-v for v in point] for point in set(points)]
    assert result.prior_unique != ref.varies(coordinates, negated, [-value] * len(negated))


@both_kinds
@given(ref.tables(observations=(1, 4)))
def test_non_random_minimax(exact, tables):
    risks = ref.risks(*tables)
    value = min(map(max, risks.values()))
    result = Problem(*tables, exact=exact).minimax(randomized=False)
    assert all(same(found, value, exact) for found in (result.value, *result.bounds))
    assert not any(ref.dominates(other, risks[result.rule.actions]) for other in risks.values())
    possible = [x for x, column in enumerate(zip(*tables[1], strict=True)) if any(column)]
    best = {tuple(rule[x] for x in possible) for rule, risk in risks.items() if max(risk) == value}
    assert result.unique == (len(best) == 1)


@both_kinds
@given(ref.tables(), st.data())
def test_bayes(exact, tables, data):
    risks = ref.risks(*tables)
    prior = data.draw(ref.distribution(len(tables[0])))
    value = min(ref.dot(prior, risk) for risk in risks.values())
    best = [rule for rule, risk in risks.items() if ref.dot(prior, risk) == value]
    problem = Problem(*tables, exact=exact)
    result = problem.bayes(prior)
    assert same(result.value, value, exact)
    assert list(map(set, result.best_actions)) == list(map(set, zip(*best, strict=True)))
    assert ref.is_admissible(risks[result.rule.actions], list(risks.values()))
    rule = data.draw(st.sampled_from(list(risks)))
    assert problem.bayes_priors(rule).contains(prior) == (rule in best)


@given(ref.tables(), st.data())
def test_bayes_priors(tables, data):
    risks = ref.risks(*tables)
    rule = data.draw(st.sampled_from(list(risks)))
    corners = Problem(*tables).bayes_priors(rule).vertices
    rows = [[a - b for a, b in zip(risks[rule], risk, strict=True)] for risk in set(risks.values())]
    direction = [data.draw(st.integers(-3, 3)) for _ in tables[0]]
    least = min((ref.dot(direction, corner) for corner in corners), default=None)
    assert least == ref.minimise(direction, rows, [0] * len(rows))
    assert ref.vertices(corners) == set(corners)


@both_kinds
@given(ref.tables(states=(1, 7)))
def test_admissible_lists(exact, tables):
    risks = ref.risks(*tables)
    points = list(set(risks.values()))
    undominated = [r for r in risks if not any(ref.dominates(p, risks[r]) for p in points)]
    admissible = [rule for rule in undominated if ref.is_admissible(risks[rule], points)]
    problem = Problem(*tables, exact=exact)
    assert [rule.actions for rule in problem.admissible_rules()] == admissible
    assert [rule.actions for rule in problem.admissible_rules(randomized=False)] == undominated


@both_kinds
@given(ref.tables(), st.data())
def test_admissibility_and_its_proof(exact, tables, data):
    risks = ref.risks(*tables)
    points = list(set(risks.values()))
    problem = Problem(*tables, exact=exact)
    first, second = (data.draw(st.sampled_from(list(risks))) for _ in range(2))
    for rule in (problem.rule(first), problem.mix([("1/3", first), ("2/3", second)])):
        verdict, risk = problem.admissibility(rule), meant(rule.risk)
        assert verdict.admissible == ref.is_admissible(risk, points)
        if verdict.admissible:
            assert min(verdict.prior) > 0
            least = min(ref.dot(verdict.prior, point) for point in points)
            assert ref.dot(verdict.prior, risk) - least <= (0 if exact else 1e-8)
        else:
            assert ref.dominates(meant(verdict.dominated_by.risk), risk)
            assert ref.is_admissible(meant(verdict.dominated_by.risk), points)
    verdict = problem.admissibility(first, randomized=False)
    assert verdict.admissible != any(ref.dominates(point, risks[first]) for point in points)


@both_kinds
@given(ref.tables(states=(1, 6)))
def test_vertices(exact, tables):
    points = list(set(ref.risks(*tables).values()))
    risk_set, corners = Problem(*tables, exact=exact).risk_set(), ref.vertices(points)
    assert sorted(map(meant, risk_set.vertices)) == sorted(corners)
    if len(tables[0]) == 2:
        lower = sorted(corner for corner in corners if ref.is_admissible(corner, points))
        assert list(map(meant, risk_set.lower_boundary)) == lower
        shape = {1: "Point", 2: "LineString"}.get(len(corners), "Polygon")
        assert risk_set.geometry.geom_type == shape


@both_kinds
@given(ref.tables(), st.data())
def test_membership(exact, tables, data):
    points = list(set(ref.risks(*tables).values()))
    first, second = (data.draw(st.sampled_from(points)) for _ in range(2))
    nudges = st.sampled_from([0, 0, 0, Fraction(1, 10), Fraction(-1, 10)])
    point = [(a + b) / 2 + data.draw(nudges) for a, b in zip(first, second, strict=True)]
    risk_set = Problem(*tables, exact=exact).risk_set()
    assert risk_set.contains(point) == ref.in_hull(point, points)
    if risk_set.contains(point):
        assert meant(risk_set.rule_at(point).risk) == tuple(point)


@both_kinds
@given(ref.tables(), st.data())
def test_restricted_bayes(exact, tables, data):
    points = list(set(ref.risks(*tables).values()))
    prior = data.draw(ref.distribution(len(tables[0])))
    caps = [Fraction(data.draw(st.integers(0, 8)), 2) for _ in prior]
    costs = [ref.dot(prior, point) for point in points]
    within = [c for c, p in zip(costs, points, strict=True) if all(np.less_equal(p, caps))]
    expected = {
        True: ref.minimise(costs, list(zip(*points, strict=True)), caps),
        False: min(within, default=None),
    }
    problem = Problem(*tables, exact=exact)
    for randomized, value in expected.items():
        if value is None:
            with pytest.raises(RiskSetError, match="smallest possible"):
                problem.bayes(prior, max_risk=caps, randomized=randomized)
        else:
            result = problem.bayes(prior, max_risk=caps, randomized=randomized)
            assert same(result.value, value, exact)
            assert problem.admissibility(result.rule, randomized).admissible


@both_kinds
@given(ref.tables(), st.data())
def test_gamma_minimax_and_hurwicz(exact, tables, data):
    points = list(set(ref.risks(*tables).values()))
    priors = data.draw(st.lists(ref.distribution(len(tables[0])), min_size=1, max_size=3))
    problem = Problem(*tables, exact=exact)
    result = problem.minimax(priors=priors)
    seen = [[ref.dot(prior, point) for prior in priors] for point in points]
    value = ref.game_value(seen)
    assert same(result.value, value, exact)
    assert ref.is_admissible(meant(result.rule.risk), points)
    negated = [[-v for v in row] for row in seen]
    states = list(zip(*priors, strict=True))
    assert result.prior_unique != ref.varies(states, negated, [-value] * len(seen))
    hope = Fraction(data.draw(st.integers(0, 4)), 4)
    blend = problem.hurwicz(hope)
    assert same(blend.value, min(hope * min(p) + (1 - hope) * max(p) for p in points), exact)
    assert not any(ref.dominates(point, meant(blend.rule.risk)) for point in points)


@both_kinds
@given(ref.tables(states=(2, 4), observations=(1, 4)), st.integers(0, 10), st.data())
def test_most_powerful_tests(exact, tables, tenths, data):
    likelihood, alpha = tables[1], Fraction(tenths, 10)
    split = data.draw(st.integers(1, len(likelihood) - 1))
    chances = list(set(ref.risks([[0, 1]] * len(likelihood), likelihood).values()))
    columns = list(zip(*chances, strict=True))
    sizes, levels = columns[:split], [alpha] * split
    misses = [[-v for v in column] for column in columns[split:]]
    problem = Problem.testing(likelihood, null=range(split), exact=exact)

    test = problem.neyman_pearson(alpha)
    assert test.size <= (alpha if exact else float(alpha))
    power = meant([test.power])[0]
    assert ref.minimise(misses[0], sizes + misses, levels + [-power] * len(misses)) is not None
    more = [-power - Fraction(1, 10**9)] * len(misses)
    assert ref.minimise(misses[0], sizes + misses, levels + more) is None
    envelope = [ref.minimise(miss, sizes, levels) for miss in misses]
    exists = ref.minimise(misses[0], sizes + misses, levels + envelope) is not None
    assert test.uniformly_most_powerful == exists
    if exists:
        assert list(meant(test.power_function[split:])) == [-best for best in envelope]
    shapes = {}
    for column, chance in zip(zip(*likelihood, strict=True), meant(test.reject), strict=True):
        if any(column):
            assert shapes.setdefault(tuple(v / sum(column) for v in column), chance) == chance

    best = max(min(point[split:]) for point in chances if max(point[:split]) <= alpha)
    assert same(problem.neyman_pearson(alpha, randomized=False).power, best, exact)


@both_kinds
@given(
    ref.tables(), st.sampled_from([Fraction(1, 10**9), 3, 10**15]), st.integers(-9, 9), st.randoms()
)
def test_permuting_scaling_and_shifting(exact, tables, scale, shift, random):
    loss, likelihood = (np.array(table, object) for table in tables)
    states, actions, seen = (random.sample(range(n), n) for n in (*loss.shape, likelihood.shape[1]))
    plain = Problem(loss, likelihood)
    moved = Problem(
        (loss[states][:, actions] + shift) * scale, likelihood[states][:, seen], exact=exact
    )
    before, after = plain.minimax(), moved.minimax()
    assert same(after.value / scale - shift, before.value, exact)
    assert (after.unique, after.prior_unique) == (before.unique, before.prior_unique)
    assert len(moved.admissible_rules()) == len(plain.admissible_rules())


@given(ref.tables(), st.data())
def test_mixtures_and_probabilities_convert(tables, data):
    problem = Problem(*tables)
    table = [data.draw(ref.distribution(len(tables[0][0]))) for _ in tables[1][0]]
    rule = problem.rule(table)
    assert problem.mix(rule.mixture()).probabilities.tolist() == table
    risks = ref.risks(*tables)
    parts = [[weight * v for v in risks[part.actions]] for weight, part in rule.mixture()]
    assert rule.risk == tuple(map(sum, zip(*parts, strict=True)))
