"""Figures among the user's own: other panels, other threads, and a dark style."""

from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text

from riskset import Problem, binomial, estimation, plot

THREE = Problem([[0, 3, 2], [3, 0, 2], [4, 4, 1]])


@pytest.mark.parametrize("saved", [True, False])
def test_the_next_panel_keeps_its_mathematics(saved, oil):
    left, right = Figure((9, 4)).subplots(1, 2)
    right.semilogy([1, 10**5])
    display = plot(oil, ax=left)
    if saved:
        display.render("png", 30)
    ticks = [text for text in right.findobj(Text) if "mathdefault" in text.get_text()]
    assert len(ticks) > 3
    assert all(text.get_parse_math() for text in ticks)


def test_threads_leave_the_settings_as_they_were(oil):
    before, alone = matplotlib.rcParams.copy(), plot(oil).render("svg")
    with ThreadPoolExecutor(3) as pool:
        drawn = set(pool.map(lambda _: plot(oil).render("svg"), range(3)))
    assert drawn == {alone}
    assert matplotlib.rcParams.copy() == before


@pytest.mark.parametrize("kind", ["projection", "profile", "simplex", "posterior"])
def test_a_dark_style_is_readable(kind):
    with matplotlib.style.context("dark_background"):
        ax = Figure((7, 7)).subplots()
        (own,) = ax.plot([0, 1], color="black")
        if kind == "posterior":
            plot(estimation.BetaBinomial(10, 2, 2), data=7, ax=ax)
        else:
            plot(THREE, kind=kind, ax=ax)
    assert own.get_color() == "black"
    texts = [*ax.texts, *ax.get_legend().get_texts(), ax.title]
    curves = [line for line in ax.lines[1:] if line.get_linestyle() != "None"]
    assert all(np.max(to_rgb(artist.get_color())) > 0.35 for artist in texts + curves)


@pytest.mark.parametrize(("states", "joined"), [(2, False), (5, False), (9, True)])
def test_the_power_in_few_states_is_not_joined_up(states, joined):
    rates = [(1 + state) / 10 for state in range(states)]
    ax = plot(Problem.testing(binomial(20, rates), states=rates), kind="power").ax
    (power,) = (line for line in ax.lines if "powerful" in line.get_label())
    assert len(power.get_xdata()) == states
    assert (power.get_linestyle() != "None") == joined
