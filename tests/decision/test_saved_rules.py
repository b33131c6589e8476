"""A loaded rule decides as the original does, and a damaged file is refused."""

import datetime
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from riskset import (
    ParametricProblem,
    Problem,
    RiskSetError,
    binomial,
    independent,
    load_rule,
    normal,
    poisson,
)

VERSION_1 = Path(__file__).parents[1] / "files" / "rule_version_1"  # users' files; never edited
RANDOM = np.random.default_rng(0)
THREE = [[0.5, 0.3, 0.2], [0.1, 0.3, 0.6]]
ODD_LABELS = [("a", 1), Fraction(1, 3), None]


def outcome(rule, x):
    try:
        return np.asarray(rule.decide(x, rng=1), object).tolist()
    except RiskSetError as error:
        return str(error)


def samples(values, n):
    return RANDOM.choice(values, (40, n)).tolist()


def problem_of(*models):
    return Problem.testing(list(models))


COUNTS, REALS = [0, 1, 2, 3, 5], np.linspace(0.1, 3, 30)
CASES = {
    "no data": lambda: (Problem([[0, 3], [2, 0]], actions=ODD_LABELS[:2]), [None, [0] * 30]),
    "table": lambda: (Problem.testing(THREE), [0, [0, 1, 2] * 20, 3, None]),
    "labels": lambda: (
        Problem.testing(THREE, observations=ODD_LABELS),
        [*ODD_LABELS, ODD_LABELS * 9],
    ),
    "two counts": lambda: (
        Problem.testing([[0.3, 0.7], [0.6, 0.4]], observations=["no", "yes"]).iid(4),
        [*range(6), *samples(["no", "Yes"], 4)],
    ),
    "counts": lambda: (Problem.testing(THREE).iid(4), [(1, 1, 2), [0], *samples([0, 1, 2], 4)]),
    "whole": lambda: (
        problem_of(stats.poisson(1), stats.poisson(3)),
        [COUNTS * 20, -1, 0.5, 10**9],
    ),
    "sum": lambda: (
        problem_of(stats.poisson(1), stats.poisson(3)).iid(3),
        [*range(9), samples(COUNTS, 3), [1, -1, 0]],
    ),
    "counts of cells": lambda: (
        problem_of(stats.randint(0, 4), stats.binom(5, 0.6)).iid(2),
        samples(COUNTS, 2),
    ),
    "number": lambda: (
        problem_of(stats.norm(), stats.norm(0, 2)),
        [RANDOM.normal(size=99), np.nan, np.inf],
    ),
    "mean": lambda: (
        problem_of(stats.norm(1), stats.norm(2)).iid(3),
        [1.4, samples(REALS, 3), [1, 2]],
    ),
    "mean square": lambda: (
        problem_of(stats.norm(1, 0.5), stats.norm(1, 2)).iid(3),
        [samples(REALS, 3)],
    ),
    "minimum": lambda: (problem_of(stats.expon(), stats.expon(0.5)).iid(3), [samples(REALS, 3)]),
    "geometric mean": lambda: (
        problem_of(stats.gamma(1), stats.gamma(2)).iid(3),
        [samples(REALS, 3)],
    ),
    "parts": lambda: (
        Problem.testing(independent(THREE, [stats.poisson(1), stats.poisson(3)])),
        [samples([0, 1, 2], 2), (1, 500), (3, 0), 1],
    ),
    "scores": lambda: (
        Problem.from_scores([0, 1, 0, 1, 1], [1, 2, 3, 4, 5]),
        [REALS * 2, [[0.2, 0.8]]],
    ),
    "repeated scores": lambda: (
        Problem.from_scores([0, 1, 0, 1, 1], [1, 2, 3, 4, 5]).iid(2),
        samples(REALS * 2, 2),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_loaded_rule_decides_the_same(name, tmp_path):
    problem, observations = CASES[name]()
    for rule in (problem.minimax().rule, problem.bayes("uniform").rule):
        rule.save(tmp_path / "rule.json")
        loaded = load_rule(tmp_path / "rule.json")
        assert loaded.behaviour == rule.behaviour
        assert [outcome(loaded, x) for x in observations] == [
            outcome(rule, x) for x in observations
        ]


@pytest.mark.parametrize(
    ("likelihood", "observations"),
    [
        (independent(binomial(3, "t"), binomial(4, "1 - t")), [samples([0, 1, 2, 3], 2), (4, 0)]),
        (poisson("5 * t"), [COUNTS, 10**6]),
        (normal("t", 1), [REALS - 1]),
    ],
    ids=["arms", "poisson", "normal"],
)
def test_a_rule_for_a_range_of_parameters(likelihood, observations, tmp_path):
    problem = ParametricProblem(
        {"t": (0.1, 0.9)}, likelihood=likelihood, loss={"low": "t", "high": "1 - t"}
    )
    rule = problem.regret().minimax().rule
    rule.save(tmp_path / "rule.json")
    loaded = load_rule(tmp_path / "rule.json")
    assert [outcome(loaded, x) for x in observations] == [outcome(rule, x) for x in observations]


def test_files_of_version_1_still_decide():
    assert load_rule(VERSION_1 / "scores.json").decide([0.72, 0.73]).tolist() == [
        "genuine",
        "fraud",
    ]
    assert load_rule(VERSION_1 / "mean.json").decide([[0, 0.9], [0, 1.1]]).tolist() == [
        "keep",
        "reject",
    ]
    counts = load_rule(VERSION_1 / "counts.json")
    assert [counts.decide(x) for x in (["no"] * 3, ["yes"] * 3)] == ["keep", "reject"]
    assert np.mean([counts.decide(2, seed) == "reject" for seed in range(600)]) == pytest.approx(
        1 / 3, abs=0.06
    )


def test_what_cannot_be_saved_is_refused_and_leaves_no_file(tmp_path):
    ratio = problem_of(stats.logistic(), stats.logistic(1)).iid(2).bayes("uniform").rule
    with pytest.raises(RiskSetError, match="log likelihood ratio cannot be saved"):
        ratio.save(tmp_path / "rule.json")
    dated = Problem([[0, 1]], actions=[datetime.date(2020, 1, 1), "never"]).rule("never")
    with pytest.raises(RiskSetError, match="cannot be saved; use text"):
        dated.save(tmp_path / "rule.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "upgrade it"),
        ({"format": "other"}, "not a saved rule"),
        ({"choices": [0, 2]}, "not the position of an action"),
        ({"choices": [0, [0.5, 0.6]]}, "one probability for each action"),
        ({"choices": [0]}, "1 choices for 2 starts"),
        ({"starts": [0, 2]}, "starts must ascend"),
        ({"actions": "ab"}, "actions must be a list"),
        ({"observation": {"kind": "score", "cuts": [2, 1]}}, "cuts must ascend"),
        ({"observation": {"kind": "score", "cuts": [float("nan")]}}, "must be a number"),
        ({"observation": {"kind": "index", "size": 10**12}}, "size must be from 1"),
        ({"observation": {"kind": "picture"}}, "unknown kind of observation"),
    ],
)
def test_a_damaged_file_is_refused(change, words, tmp_path):
    path = tmp_path / "rule.json"
    path.write_text(json.dumps(json.loads((VERSION_1 / "scores.json").read_text()) | change))
    with pytest.raises(RiskSetError, match=f"rule.json: .*{words}"):
        load_rule(path)


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000], ids=["empty", "cut short", "deep"])
def test_other_text_is_refused(text, tmp_path):
    (tmp_path / "rule.json").write_text(text)
    with pytest.raises(RiskSetError, match="not the JSON of a saved rule"):
        load_rule(tmp_path / "rule.json")
