"""Figures of problems with many states."""

import numpy as np
import pytest
from simulated import DRAWS

import riskset
from riskset import LimitError, Problem


def test_a_figure_of_too_many_states_is_refused():
    with pytest.raises(LimitError, match="at most 2,000 states, and this problem has 12,000"):
        riskset.plot(Problem(DRAWS))


def test_draws_are_drawn_sorted_and_a_grid_in_its_own_order():
    ax = riskset.plot(Problem(payoff=DRAWS[:200], exact=False), minimax=False).ax
    assert "sorted" in ax.get_title()
    assert list(ax.lines[0].get_ydata()) == sorted(DRAWS[:200, 0])
    smooth = (np.linspace(-1, 1, 200)[:, None] - [0, 0.5]) ** 2
    assert riskset.plot(Problem(smooth), minimax=False).ax.get_title() == "Risk in each state"
