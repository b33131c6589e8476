"""CSV files of a simulation's draws."""

from fractions import Fraction as F

import numpy as np
import pytest
from simulated import FRAME, M

from riskset import Problem, RiskSetError
from riskset.files import read_table


@pytest.mark.parametrize(
    ("form", "exact"),
    [(None, False), ("%.18e", False), ("%.2f", True), ("%.3e", True), ("%d", True)],
)
@pytest.mark.parametrize("index", [False, True])
def test_a_csv_of_draws(tmp_path, form, exact, index):
    path = tmp_path / "draws.csv"
    (FRAME[:4000] * 100).rename_axis("draw").to_csv(path, index=index, float_format=form)
    cells = [line.split(",")[index:] for line in path.read_text().split()[1:]]
    if exact:
        wanted = [[F(cell) for cell in row] for row in cells]
    else:
        wanted = np.array(cells, float).tolist()
    problem = Problem(read_table(path), rows=None if index else "states")
    assert (problem.exact, problem.actions) == (exact, ("a", "b", "c"))
    assert problem.loss.tolist() == wanted


def test_a_long_csv_of_rounded_draws_is_floats_that_exact_can_recover(tmp_path):
    path = tmp_path / "draws.csv"
    (FRAME * 100).to_csv(path, index=False, float_format="%.2f")
    cells = [line.split(",") for line in path.read_text().split()[1:]]
    assert not Problem(read_table(path), rows="states").exact
    exact = Problem(read_table(path), rows="states", exact=True)
    assert exact.loss.tolist() == [[F(cell) for cell in row] for row in cells]


def test_a_long_grid_of_labels_is_not_taken_for_draws(tmp_path):
    path = tmp_path / "grid.csv"
    FRAME.set_axis(np.linspace(0, 1, M)).rename_axis("p").to_csv(path)
    with pytest.raises(RiskSetError, match="cannot tell whether the first column holds labels"):
        Problem(read_table(path), rows="states")
    problem = Problem(read_table(path, labels="p"), rows="states")
    assert (problem.states[-1], problem.actions) == ("1", ("a", "b", "c"))
