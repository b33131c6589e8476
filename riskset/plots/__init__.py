"""Figures of decision problems. matplotlib is imported when the first one is drawn."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskset.plots.display import Display
from riskset.plots.kinds import KINDS, choose_kind
from riskset.plots.subject import Subject
from riskset.problem import Problem

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["KINDS", "Display", "plot"]

_MODULES = {"risk_set": "plane", "projection": "plane", "roc": "plane", "3d": "solid"}


def plot(
    problem: Any,
    prior: Any = None,
    kind: str | None = None,
    ax: "Axes | None" = None,
    *,
    alpha: Any = None,
    states: Any = None,
    marks: Mapping[Any, Any] | None = None,
    title: str | None = None,
    **options: Any,
) -> Display:
    """Draw a problem, in the terms of its own table.

    ``kind`` is one of ``KINDS``: by default the risk set for two states, else each rule's risk
    across the states. ``prior`` is one prior or a list of them, ``alpha`` a test's level, and
    ``states`` the two states on the axes. ``marks`` maps labels to rules or risk vectors to
    highlight. The options are ``labels``, ``legend``, ``minimax``, ``size`` and ``view``.

    >>> plot(Problem(loss=[[0, 10, 5], [12, 1, 6]]), prior=[0.2, 0.8])
    <Display: Risk set>
    """
    if not isinstance(problem, Problem):
        from riskset.plots.estimation import plot_estimation

        named = {"prior": prior, "alpha": alpha, "states": states, "marks": marks, "title": title}
        given = {name: value for name, value in named.items() if value is not None}
        return plot_estimation(problem, ax=ax, kind=kind, **given, **options)

    kind = choose_kind(problem, kind, alpha is not None, states is not None)
    subject = Subject.read(problem, kind, prior, alpha, states, marks, options)

    from riskset.plots.sheet import Sheet
    from riskset.plots.style import styled

    with styled():
        sheet = Sheet(ax, subject.options, solid=kind == "3d")
        usual_title = import_module(f"riskset.plots.{_MODULES.get(kind, kind)}").draw(
            sheet, subject
        )
        sheet.finish(usual_title if title is None else title)
    return Display(sheet.ax)
