"""Rules and results as values: equality, copying and pickling."""

import copy
import pickle

import pytest
from scipy import stats

from riskset import Problem, RiskSetError, binomial

NORMALS = [stats.norm(0, 1), stats.norm(1, 1)]
PROBLEMS = {
    "exact": lambda: Problem.testing(binomial(6, ["1/4", "1/2", "3/4"])),
    "float": lambda: Problem.testing(binomial(6, ["1/4", "1/2", "3/4"]), exact=False),
    "counts": lambda: Problem.testing([[0.2, 0.3, 0.5], [0.5, 0.3, 0.2]]).iid(3),
    "poisson": lambda: Problem.testing([stats.poisson(2), stats.poisson(4)]),
    "poisson sum": lambda: Problem.testing([stats.poisson(2), stats.poisson(4)]).iid(3),
    "normal": lambda: Problem.testing(NORMALS),
    "normal sample": lambda: Problem.testing(NORMALS).iid(2),
    "scores": lambda: Problem.from_scores([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]),
}


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
@pytest.mark.parametrize("name", PROBLEMS)
def test_a_copy_does_all_that_the_original_does(name, duplicate):
    problem = PROBLEMS[name]()
    best, test = problem.minimax(), problem.neyman_pearson(0.1, confidence=None)
    unique = best.unique
    twin = duplicate(problem)
    assert twin.minimax().value == best.value
    assert twin.neyman_pearson(0.1, confidence=None).statement == test.statement
    assert duplicate(test).statement == test.statement
    assert duplicate(best).unique == unique
    rule = duplicate(best.rule)
    assert rule == best.rule == twin.minimax().rule
    assert hash(rule) == hash(best.rule)
    assert problem.rule(rule).risk == pytest.approx(best.rule.risk)
    assert twin.admissibility(best.rule).admissible


def test_rules_of_different_problems_differ():
    loss, table = [[0, 1], [1, 0]], [[0.8, 0.2], [0.3, 0.7]]
    assert Problem(loss, actions=["buy", "hold"]).rule("buy") != Problem(
        loss, actions=["sell", "hold"]
    ).rule("sell")
    rule = Problem(loss, table).rule("d2")
    for other in (
        Problem([[0, 2], [1, 0]], table),
        Problem([[100, 101], [1, 0]], table),
        Problem(loss, table[::-1]),
        Problem(loss, table, observations=["no", "yes"]),
        Problem(loss, table, states=["wet", "dry"]),
    ):
        assert other.rule("d2") != rule
    wider = [stats.norm(0, 2), stats.norm(1, 2)]
    assert len({Problem(loss, each).rule(lambda x: x >= 1) for each in (NORMALS, wider)}) == 2


def test_rules_of_one_problem_are_equal_if_they_behave_alike(oil):
    rule = oil.rule("d4")
    for same in (oil.regret(), oil.with_prior([0.2, 0.8]), oil.with_rules({"mine": "d4"})):
        assert {same.rule(["sell", "drill"]), rule} == {rule}
    assert rule != oil.rule("d5")
    assert oil.mix([("35/59", "d4"), ("24/59", "d6")]) == oil.minimax().rule
    assert oil.mix([("1/2", "d4"), ("1/2", "d6")]) != oil.minimax().rule


def test_decide_never_assumes_an_observation():
    rule = Problem([[0, 1], [1, 0]], [[0.3, 0.7], [0.6, 0.4]]).rule([1, 0])
    with pytest.raises(RiskSetError, match="decide needs an observation"):
        rule.decide()
    assert Problem([[1, 0]]).minimax().rule.decide() == 1


def test_results_are_matched_by_label_when_they_are_passed_back(oil):
    turned = Problem(
        oil.loss[::-1],
        oil.likelihood[::-1, ::-1],
        states=oil.states[::-1],
        actions=oil.actions,
        observations=oil.observations[::-1],
    )
    best, rule = oil.minimax(), oil.rule("d4")
    assert turned.bayes(best.prior).value == best.value
    assert turned.bayes(best.prior, max_risk=rule.risk).rule.risk == rule.risk[::-1]
    assert turned.rule(rule.actions).risk == rule.risk[::-1]
    assert Problem(oil.loss, oil.likelihood).bayes(best.prior).value == best.value


@pytest.mark.parametrize(
    ("second", "column"), [([0.5, "x", 0], 1), ([0.5, 0.6, 0], None), ([1, 1, -1], 2), ("x", None)]
)
def test_a_fault_in_a_rule_is_located(oil, second, column):
    with pytest.raises(RiskSetError) as raised:
        oil.rule(["sell", second])
    assert (raised.value.table, raised.value.row, raised.value.column) == ("rule", 1, column)
