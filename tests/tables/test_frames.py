"""The labels of frames and Series."""

import io
from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pytest

from riskset import Problem, RiskSetError


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_a_column_of_states(make):
    problem = Problem(make({"theta": [0.2, 0.8], "a": [0, 5], "b": [4, 0]}))
    assert (problem.states, problem.actions) == ((0.2, 0.8), ("a", "b"))
    assert problem.loss.tolist() == [[0, 4], [5, 0]]
    chances = make({"theta": [0.8, 0.2], "x": [0.9, 0.5], "y": [0.1, 0.5]})
    assert Problem(problem.loss, chances, states=problem.states).likelihood[1, 0] == F(9, 10)


def test_evenly_spaced_labels_are_kept():
    frame = pd.DataFrame([[0, 1], [2, 0], [5, 1]], pd.RangeIndex(0, 30, 10), ["a", "b"])
    problem = Problem(frame, rows="states")
    assert problem.states == (0, 10, 20)
    assert problem.bayes(pd.Series([1, 0, 0], pd.RangeIndex(20, -10, -10))).value == 1


def test_an_index_that_counts_is_matched_where_those_are_the_labels():
    problem = Problem([[0, 1], [5, 0]], states=[1, 0])
    assert problem.bayes(pd.Series({0: 0.9, 1: 0.1})).value == F(1, 10)
    assert problem.bayes([0.5, 0.5], max_risk=pd.Series({0: 0})).rule.risk[0] == 0
    assert Problem(pd.DataFrame([[5, 0], [0, 1]]), states=[1, 0]).loss.tolist() == [[0, 1], [5, 0]]
    assert Problem(problem.loss, states=["a", "b"]).bayes(pd.Series([0.9, 0.1])).value == F(1, 2)
    seen = Problem(problem.loss, [[1, 0], [0, 1]], observations=[1, 0], actions=["go", "stop"])
    assert seen.rule(pd.Series({0: "stop", 1: "go"})).risk == (0, 0)


@pytest.mark.parametrize(
    "frame",
    [
        lambda text: pd.read_csv(io.StringIO("Profit,,\n" + text)),
        lambda text: pd.read_csv(io.StringIO(text), header=None),
        lambda text: pd.read_csv(io.StringIO(text + ",,\n")),
        lambda text: pd.read_csv(io.StringIO(text + "Sell,1,1\n")).iloc[[0, 1]].set_axis([4, 7]),
    ],
)
def test_frames_as_pandas_reads_sheets(frame):
    problem = Problem(frame("Decision,Boom,Slump\nBuild,$90,-40\nRent,50,10\n"))
    assert (problem.actions, problem.loss.tolist()) == (("Build", "Rent"), [[90, 50], [-40, 10]])


def test_a_masked_cell_is_refused():
    with pytest.raises(RiskSetError, match="missing"):
        Problem([np.ma.masked_equal([1.0, -999], -999), np.array([0.0, 1])])
