"""The kind of number that a problem takes, and the forms of its priors and caps."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from simulated import DRAWS, M

import riskset
from riskset import Problem, RiskSetError


@pytest.mark.parametrize("shift", [0, 10**18, 10**30])
def test_many_draws_of_whole_numbers_are_floats_unless_those_would_blur_them(shift):
    table = (DRAWS * 100).astype(int).astype(object) + shift
    assert Problem(payoff=table.tolist()).exact == bool(shift)
    assert Problem(payoff=table[:10_000].tolist()).exact
    problem = Problem(payoff=table.tolist(), exact=None if shift else True)
    assert problem.bayes("uniform").value == F(max(table.sum(axis=0)), M)
    assert Problem(table, np.full((M, 2), 0.5)).exact == bool(shift)


def test_uniform_is_a_prior_everywhere(oil):
    half = (F(1, 2), F(1, 2))
    best = oil.bayes(half)
    assert oil.with_prior("Uniform").prior == oil.bayes("uniform").prior == half
    assert oil.value_of_information("uniform") == oil.value_of_information(half)
    assert oil.minimax(priors=["uniform", [1, 0]]).value == oil.minimax(priors=[half, [1, 0]]).value
    assert oil.bayes_priors(best.rule).contains("uniform")
    assert riskset.check(oil, "bayes_risk", best.value, prior="uniform").correct
    three = Problem([[0, 1], [1, 0], [1, 0]], prior="uniform")
    assert three.compare().criteria[-1].value == three.bayes().value == F(1, 3)
    for prior in ("uniform", ["uniform", [0.2, 0.8]], [[0.2, 0.8], "uniform"]):
        riskset.plot(oil, prior, kind="profile")


def test_other_words_are_no_priors(oil):
    message = "must be \"uniform\" or one probability per state, not 'flat'"
    for ask in (
        oil.bayes,
        oil.with_prior,
        lambda word: oil.minimax(priors=[word]),
        lambda word: riskset.plot(oil, word),
        lambda word: riskset.check(oil, "bayes_risk", 1, prior=word),
    ):
        with pytest.raises(RiskSetError, match=message):
            ask("flat")


THREE = Problem([[0, 1], [1, 0], [2, 2]], states=["wet", "dry", "icy"])._setting


@pytest.mark.parametrize(
    ("raw", "states", "caps"),
    [
        ("1/3", [0, 1, 2], ["1/3"] * 3),
        ([1, 2, 0.5], [0, 1, 2], ["1", "2", "1/2"]),
        (pd.Series([1, 2, 3]), [0, 1, 2], ["1", "2", "3"]),
        ({"Dry": 6}, [1], ["6"]),
        (pd.Series({"icy": 0.1, "wet": 2}), [0, 2], ["2", "1/10"]),
        ({"icy": np.pi}, [2], [str(np.pi)]),
    ],
)
def test_caps(raw, states, caps):
    capped, values = THREE.read_caps(raw)
    assert (capped.tolist(), list(map(str, values))) == (states, caps)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ({}, "max_risk must name at least one state"),
        ({"dyr": 1}, "max_risk: unknown state 'dyr'; did you mean 'dry'"),
        ({"dry": 1, "DRY": 2}, "max_risk: duplicate state 'DRY'"),
        ({"dry": "low"}, "max_risk, state 'dry': 'low' is not a number"),
        ([1, 2], "max_risk has 2 entries, but there are 3 states"),
        (np.nan, "max_risk: nan is not a finite number"),
    ],
)
def test_bad_caps(raw, message):
    with pytest.raises(RiskSetError, match=message):
        THREE.read_caps(raw)
