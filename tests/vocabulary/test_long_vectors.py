"""Results with many states are shown in part."""

import numpy as np
from simulated import DRAWS, M

from riskset import Problem
from riskset.vocabulary import display


def test_only_what_is_shown_is_formatted(monkeypatch):
    calls = []
    monkeypatch.setattr(display, "fraction", lambda value: calls.append(value) or "x")
    problem = Problem(DRAWS)
    assert "(11,975 more)" in repr(problem.bayes("uniform"))
    assert len(calls) == 25
    assert "500: x, and 0 elsewhere" in repr(problem.bayes(np.eye(1, M, 500)[0]))
