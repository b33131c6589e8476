"""What each figure of a problem shows, as plain data. NumPy is all that it needs.

`figure_data` reads a request and hands it to the module of its kind, which returns the shapes
of `riskset.present.figures.data`. `riskset.plots` draws those with Matplotlib.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from riskset.present.figures import envelope, plane, power, profile, simplex, solid
from riskset.present.figures.data import FigureData
from riskset.present.figures.kinds import choose_kind
from riskset.present.figures.request import Request
from riskset.problem import Problem

_BUILDERS: dict[str, Callable[[Request], FigureData]] = {
    "risk_set": plane.figure,
    "projection": plane.figure,
    "roc": plane.figure,
    "envelope": envelope.figure,
    "power": power.figure,
    "profile": profile.figure,
    "simplex": simplex.figure,
    "3d": solid.figure,
}


def figure_data(
    problem: Problem,
    prior: object = None,
    kind: str | None = None,
    *,
    alpha: object = None,
    confidence: object = "auto",
    states: Iterable[object] | None = None,
    marks: Mapping[Any, object] | None = None,
    title: str | None = None,
    minimax: bool = True,
    view: tuple[float, float] | None = None,
) -> FigureData:
    """The shapes, names and axes of a figure. The arguments are those of `riskset.plot`.

    >>> figure = figure_data(Problem([[0, 10], [12, 1]], actions=["drill", "sell"]))
    >>> (rules,) = (shape for shape in figure.shapes if shape.role == "admissible")
    >>> figure.title, rules.points.tolist(), rules.rules[1]
    ('Risk set', [[0.0, 12.0], [10.0, 1.0]], (<Rule sell>,))
    """
    kind = choose_kind(problem, kind, alpha is not None, states is not None)
    request = Request.read(problem, kind, prior, alpha, confidence, states, marks)
    figure = _BUILDERS[kind](replace(request, minimax=minimax, view=view))
    return figure if title is None else replace(figure, title=str(title))
