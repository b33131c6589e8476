"""Each fault gets one message that names its cause."""

import numpy as np
import pytest
from scipy import stats

import riskset
from riskset import Problem, RiskSetError

L, P = [[0, 1], [1, 0]], [[0.8, 0.2], [0.3, 0.7]]
NAMED = {"states": ["wet", "dry"], "actions": ["stay", "go"]}

FAULTS = {
    "loss is ragged: row 2 has 1 entries, but row 1 has 2": lambda: Problem([[0, 1], [1]]),
    "loss is empty": lambda: Problem([[]]),
    "payoff is empty": lambda: Problem(payoff=[]),
    "row 1: expected a list of numbers": lambda: Problem([0, 1]),
    "loss, state 'dry', action 'go': nan is not": lambda: Problem([[0, 1], [1, np.nan]], **NAMED),
    "likelihood, state 0, observation 1: inf": lambda: Problem(L, np.array([[0, np.inf], [0, 1]])),
    "the entry is missing": lambda: Problem(np.ma.array(L, mask=L)),
    "'one' is not a number": lambda: Problem([["one"]]),
    "divides by zero": lambda: Problem([["1/0"]]),
    "exponent past the limit": lambda: Problem([["1e999999999"]]),
    "longer than the limit": lambda: Problem([["1" * 10**6]]),
    r"state 1: the probability of observation 0 is negative \(-0.1\)": lambda: Problem(
        L, [P[0], [-0.1, 1.1]]
    ),
    "the table looks transposed: give one row per state": lambda: Problem(L, np.transpose(P)),
    "3 rows, but needs one for each of the 2 states; the table looks transposed": lambda: Problem(
        L, [[0.5] * 2] * 3
    ),
    "sum to 0.9999999999999, not 1": lambda: Problem([[0]], [["0.3333333333333"] * 3]),
    "states: duplicate label 'a'": lambda: Problem(L, states=["a", "a"]),
    "states must be a list": lambda: Problem(L, states="ab"),
    "2 columns, but needs one for each of the 3 actions": lambda: Problem(L, actions=[1, 2, 3]),
    "either loss or payoff, not both": lambda: Problem(L, payoff=L),
    "past the limit of 2 GB": lambda: Problem(np.broadcast_to(0.5, (10**6, 10**3))),
    "needs the list of actions": lambda: Problem(lambda s, a: 0, P),
    "prior has 3 entries, but there are 2 states": lambda: Problem(L).bayes([0.2, 0.3, 0.5]),
    "prior: the probabilities sum to 1.1": lambda: Problem(L).bayes([0.5, 0.6]),
    "unknown state 'dyr'; did you mean 'dry'": lambda: Problem(L, **NAMED).bayes(
        {"wet": 1, "dyr": 0}
    ),
    "a prior is needed": lambda: Problem(L).bayes(),
    "the rules are d1 to d4": lambda: Problem(L, P).rule("d5"),
    "3 actions for 2 observations": lambda: Problem(L, P).rule([0, 1, 0]),
    "unknown action 'sty'; did you mean 'stay'": lambda: Problem(L, P, **NAMED).rule(["sty", "go"]),
    "other observations": lambda: Problem(L).rule(Problem(L, P).rule("d1")),
    "mixture weights: the probabilities sum to 0.5": lambda: Problem(L).mix([(0.5, "d1")]),
    "outside the risk set": lambda: Problem(L).risk_set().rule_at([0, 0]),
    "needs two states": lambda: Problem(np.eye(3)).risk_set().geometry,
    'method must be "auto" or "lp"': lambda: Problem(L).minimax(method="highs"),
    "optimism must be between 0 and 1": lambda: Problem(L).hurwicz(2),
    "alpha must be between 0 and 1, not -0.1": lambda: Problem(L, P).neyman_pearson(-0.1),
    "alpha: nan": lambda: Problem(L, P).neyman_pearson(np.nan),
    "the null is empty": lambda: Problem.testing(P, null=[]),
    "the null holds every state": lambda: Problem.testing(P, null=[0, 1]),
    "exactly two actions": lambda: Problem(np.eye(3)).neyman_pearson(0.05),
    "costs must be positive": lambda: Problem.testing(P, costs=(0, 1)),
    "scores: entry 1 is NaN": lambda: Problem.from_scores([0, 1], [0.2, np.nan]),
    "a single class": lambda: Problem.from_scores([1, 1], [0.2, 0.3]),
    "two classes": lambda: Problem.from_scores([0, 1, 2], [1, 2, 3]),
    "say with positive=": lambda: Problem.from_scores(["fraud", "ok"], [1, 2]),
    "one entry per label": lambda: Problem.from_scores([0, 1], [[0.2, 0.8], [0.6, 0.4]]),
    "sample_weight: entry 0 is negative": lambda: Problem.from_scores(
        [0, 1], [1, 2], sample_weight=[-1, 1]
    ),
    "mixes discrete and continuous": lambda: Problem(L, [stats.norm(), stats.poisson(1)]),
    "valid distribution": lambda: Problem(L, [stats.norm(), stats.norm(0, -1)]),
    "expected a frozen": lambda: Problem(L, [stats.norm(), [0.5, 0.5]]),
    "iid.* is past the limit": lambda: Problem(L, P).iid(10**9),
    "limit of 10,000 draws": lambda: Problem(L, [stats.logistic(), stats.logistic(1)]).iid(10**5),
    "needs two states, not 3": lambda: Problem(
        np.eye(3), [stats.logistic(i) for i in range(3)]
    ).iid(2),
    "whole number from 1 up": lambda: Problem(L, P).iid(2.5),
    "binomial table .* past the limit": lambda: riskset.binomial(10**9, [0.5]),
    "between 0 and 1, not 1.5": lambda: riskset.binomial(3, [1.5]),
    "cannot hold 30 items": lambda: riskset.hypergeometric(20, [30], 5),
}


@pytest.mark.parametrize("message", FAULTS)
def test_fault(message):
    with pytest.raises(RiskSetError, match=message):
        FAULTS[message]()
