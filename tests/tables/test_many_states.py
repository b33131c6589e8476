"""Tables of many states: how they are read, and when they are refused."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from simulated import DRAWS, FRAME, NAMES, M

import riskset
from riskset import LimitError, Problem, RiskSetError
from riskset.tables import table as tables

FORMS = {
    "array": lambda: Problem(payoff=DRAWS),
    "lists": lambda: Problem(payoff=DRAWS.tolist()),
    "frame": lambda: Problem(payoff=FRAME, rows="states"),
    "frame of draws": lambda: Problem(payoff=FRAME.rename_axis("draw")),
    "turned frame": lambda: Problem(payoff=FRAME.set_axis(NAMES)[::-1].T, states=NAMES),
    "function": lambda: Problem(payoff=lambda s, a: DRAWS[s, a], states=range(M), actions=range(3)),
}


@pytest.mark.parametrize("form", FORMS)
def test_draws_are_read_without_a_call_for_each_entry(form, monkeypatch):
    monkeypatch.setattr(tables, "entry", None)
    problem = FORMS[form]()
    assert np.array_equal(problem.loss, -DRAWS)
    evpi = DRAWS.max(axis=1).mean() - DRAWS.mean(axis=0).max()
    weights = np.full(M, 1 / M)
    for prior in ("uniform", weights, pd.Series(weights), pd.Series(weights, problem.states)):
        assert problem.value_of_information(prior).perfect == pytest.approx(evpi)
        assert problem.compare(prior).criteria[-1].scores == pytest.approx(DRAWS.mean(axis=0))


def test_a_long_prior_is_matched_by_label_and_its_faults_are_named():
    problem = Problem(DRAWS, states=NAMES)
    weights = np.arange(M) / np.arange(M).sum()
    assert problem.bayes(pd.Series(weights, NAMES)[::-1]).prior == pytest.approx(weights)
    weights[7] = np.nan
    with pytest.raises(RiskSetError, match="prior, state 'case 7': nan"):
        problem.bayes(weights)
    with pytest.raises(RiskSetError, match="duplicate label 'case 0'"):
        Problem(DRAWS, states=[*NAMES[:-1], "case 0"])


def test_a_prior_column_is_found_among_many_states():
    frame = FRAME.set_axis(NAMES).assign(Probability=1 / M, nothing=0)
    problem = Problem(payoff=frame)
    assert (problem.actions, len(problem.prior)) == (("a", "b", "c", "nothing"), M)
    assert Problem(payoff=frame.T).actions == problem.actions


def never(state, action):
    raise AssertionError("the loss was tabulated")


TOO_LARGE = {
    "function": lambda: Problem(never, states=range(10**9), actions=range(10)),
    "exact loss": lambda: Problem(np.broadcast_to(1, (10**6, 100))),
    "both tables": lambda: Problem(*[np.broadcast_to(1 / 200, (10**6, 200))] * 2),
    "likelihood": lambda: Problem(never, np.broadcast_to(1e-4, (10**5, 10**4)), actions=[0, 1]),
    "binomial": lambda: riskset.binomial(10**4, [F(1, 3)] * 10**3),
    "counts": lambda: Problem(DRAWS, np.full((M, 3), 1 / 3)).iid(500),
    "distributions": lambda: Problem(
        np.zeros((60, 1)), [stats.poisson(1e8 * i + 1e8) for i in range(60)]
    ),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_tables_past_the_memory_limit_are_refused_before_they_are_made(name):
    with pytest.raises(LimitError, match="past the limit of 2 GB"):
        TOO_LARGE[name]()
