"""The numbers of published exercises, with answers recomputed exactly; each keeps its credit."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from riskset import Problem

CASES = json.loads(Path(__file__).with_name("published_exercises.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_published_exercise(name):
    case, right = CASES[name], CASES[name]["exact"]
    problem = Problem(case.get("loss"), case.get("likelihood"), payoff=case.get("payoff"))
    for key, asked in (("minimax", problem), ("minimax_regret", problem.regret())):
        assert asked.minimax().value == asked.minimax(method="lp").value == F(right[f"{key}_value"])
        assert asked.minimax(randomized=False).value == F(right[f"{key}_nonrandom_value"])
    for key, randomized in (("admissible_rules", True), ("undominated_among_nonrandom", False)):
        assert [list(rule.actions) for rule in problem.admissible_rules(randomized)] == right[key]
    assert problem.minimax().prior_unique == right["least_favorable_prior_unique"]
    for part in right.get("bayes", ()):
        result = problem.bayes(part["prior"])
        assert (list(result.rule.actions), result.value) == (part["rule"], F(part["value"]))
        assert list(map(list, result.best_actions)) == part["optimal_actions_per_observation"]
    for key, kind in (("evpi", "perfect"), ("evsi", "sample")):
        for part in right.get(key, ()):
            assert getattr(problem.value_of_information(part["prior"]), kind) == F(part["value"])
    for part in right.get("hurwicz", ()):
        result, scores = problem.hurwicz(part["optimism"]), tuple(map(F, part["scores"]))
        assert (result.rule.actions, result.value) == ((part["action"],), scores[part["action"]])
        compared = problem.compare(optimism=part["optimism"]).criteria[3]
        assert (compared.scores, list(compared.best)) == (scores, part["all_best"])
    for part in right.get("neyman_pearson", ()):
        test = problem.neyman_pearson(part["alpha"])
        assert (test.power, test.reject) == (
            F(part["power"]),
            tuple(map(F, part["reject_probability"])),
        )
