"""Tables typed on the command line take a textbook's labels, unless a file has its own."""

import pytest

from riskset import RiskSetError
from riskset.cli.common import open_problem


def test_only_what_nothing_names_is_numbered(tmp_path):
    problem = open_problem(None, {"loss": "0 1; 2 0; 1 1", "rows": "actions"}).problem
    assert (problem.states, problem.actions) == (("θ1", "θ2"), ("a1", "a2", "a3"))
    path = tmp_path / "survey.csv"
    path.write_text("state,x,y\nwet,0.5,0.5\ndry,0.2,0.8")
    problem = open_problem(None, {"loss": "0 1; 2 0", "likelihood": str(path)}).problem
    assert (problem.states, problem.actions) == (("wet", "dry"), ("a1", "a2"))


def test_errors_use_those_labels():
    with pytest.raises(RiskSetError, match="loss, state 'θ1', action 'a2': '1/0' divides by zero"):
        open_problem(None, {"loss": "0 1/0; 2 1"})
