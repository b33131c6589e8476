"""An error points to the cell as it was given, however the table was turned or reordered."""

import pickle

import numpy as np
import pandas as pd
import pytest

from riskset import LimitError, Problem, RiskSetError
from riskset.errors import MissingLabelError

LOSS, STATES = [[0, 1, 2], [3, 4, 5]], ["wet", "dry"]
NAMED = Problem(LOSS, states=STATES)


def frame(cells, rows, columns):
    return pd.DataFrame(cells, rows.split(), columns.split())


def with_likelihood(cells):
    return Problem(LOSS, frame(cells, "x y z", "dry wet"), states=STATES)


FAULTS = {
    "cell": (lambda: Problem(payoff=[[0, 1], ["x", 2]]), ("payoff", 1, 0)),
    "turned": (lambda: Problem([[0, 1], [2, 3], [np.nan, 4]], rows="actions"), ("loss", 2, 0)),
    "reordered": (
        lambda: Problem({"dry": [0, None], "wet": [1, 2]}, states=STATES),
        ("loss", 0, 1),
    ),
    "ragged": (lambda: Problem([[0, 1], [1]]), ("loss", 1, None)),
    "no row": (lambda: Problem([[0], 1]), ("loss", 1, None)),
    "inner key": (lambda: Problem({"a": {"x": 0, "y": 1}, "b": {"z": 0, "x": 1}}), ("loss", 1, 0)),
    "huge": (lambda: Problem([[0, 1e200]], rows="actions", exact=False), ("loss", 0, 1)),
    "overflow": (lambda: Problem([[0, "1e400"]], exact=False), ("loss", 0, 1)),
    "unknown column": (
        lambda: Problem(frame([[0, 1]], "go", "wet dyr"), states=STATES),
        ("loss", None, 1),
    ),
    "duplicate column": (
        lambda: Problem(frame(LOSS, "s t", "a b a"), rows="states"),
        ("loss", None, 2),
    ),
    "after a prior": (
        lambda: Problem(frame([[0.5, 0.5], [1, np.nan]], "prior go", "s t")),
        ("loss", 1, 1),
    ),
    "in a prior row": (
        lambda: Problem(frame([[1, 2], [-1, 2]], "go prior", "dry wet"), states=STATES),
        ("loss", 1, 0),
    ),
    "a prior column's sum": (
        lambda: Problem(frame([[1, 0.5], [2, 0.6]], "s t", "go prior")),
        ("loss", None, 1),
    ),
    "negative": (lambda: with_likelihood([[1, 1], [0, 1], [0, -1]]), ("likelihood", 2, 1)),
    "sum": (lambda: with_likelihood([[1, 1], [1, 0], [0, 0]]), ("likelihood", None, 0)),
    "shape": (lambda: Problem(LOSS, [[1]] * 3), ("likelihood", None, None)),
    "prior": (lambda: NAMED.bayes([1, "x"]), ("prior", 1, None)),
    "negative prior": (lambda: NAMED.bayes({"dry": -1, "wet": 2}), ("prior", 0, None)),
    "prior's label": (lambda: NAMED.bayes({"dry": 1, "icy": 0}), ("prior", 1, None)),
    "prior's sum": (lambda: NAMED.bayes([1, 1]), ("prior", None, None)),
    "cap": (lambda: NAMED.bayes("uniform", max_risk={"dry": "x", "wet": 1}), ("max_risk", 0, None)),
    "cap's label": (
        lambda: NAMED.bayes("uniform", max_risk={"dry": 1, "icy": 1}),
        ("max_risk", 1, None),
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_the_place_of_a_fault(name):
    fail, place = FAULTS[name]
    with pytest.raises(RiskSetError) as caught:
        fail()
    assert (caught.value.table, caught.value.row, caught.value.column) == place


@pytest.mark.parametrize("kind", [RiskSetError, LimitError, MissingLabelError])
def test_the_place_survives_naming_and_pickling(kind):
    error = pickle.loads(pickle.dumps(kind("bad", "loss", 1, 2).within("a.toml")))
    assert (type(error), str(error)) == (kind, "a.toml: bad")
    assert (error.table, error.row, error.column) == ("loss", 1, 2)
