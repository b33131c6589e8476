"""Dicts and DataFrames are turned by their labels, and never on a guess."""

import io
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from market import ACTIONS, BY_ACTION, PAYOFF, STATES, as_read

from riskset import Problem, RiskSetError


def test_dicts_and_data_frames_go_either_way_round():
    frame = pd.DataFrame(np.array(PAYOFF, float), STATES, ACTIONS)
    chances = pd.DataFrame([[0.2, 0.8], [0.7, 0.3]], STATES[::-1], ["up", "down"])
    for table in (frame, frame.T, frame.to_dict(), frame.T.to_dict(), frame.to_dict("list")):
        assert as_read(Problem(payoff=table, states=STATES)) == (STATES, ACTIONS, PAYOFF)
        with pytest.raises(RiskSetError, match="cannot tell"):
            Problem(payoff=table)
    for likelihood in (chances, chances.T, chances.to_dict()):
        problem = Problem(payoff=frame.T, likelihood=likelihood)
        assert (problem.states, problem.likelihood[0, 0]) == (STATES, F(7, 10))
    assert Problem(payoff=frame.T.rename_axis("Action")).states == STATES
    assert problem.bayes(pd.Series({"récession": 1, "boom": 0})).rule.actions == ("wait", "wait")


def test_the_same_labels_on_both_sides_settle_nothing():
    loss = {"ill": {"ill": 0, "well": 9}, "well": {"ill": 1, "well": 0}}
    with pytest.raises(RiskSetError, match="cannot tell"):
        Problem(loss, states=["ill", "well"], actions=["ill", "well"])
    assert Problem(loss, rows="actions").loss.tolist() == [[0, 1], [9, 0]]


def test_a_frame_read_without_an_index():
    frame = pd.read_csv(io.StringIO("Decision," + BY_ACTION))
    assert as_read(Problem(payoff=frame)) == (STATES, ACTIONS, PAYOFF)
