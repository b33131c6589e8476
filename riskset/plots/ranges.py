"""Figures of problems and results whose parameters lie on a range."""

from typing import Any

from riskset.errors import RiskSetError
from riskset.parametric import ParametricProblem
from riskset.parametric.results import Result
from riskset.present.figures.data import FigureData
from riskset.present.figures.ranges import range_figure
from riskset.present.range_report import answers


def figure_of(
    subject: Any, kind: str | None, title: str | None, prior: Any, alpha: Any, *others: Any
) -> FigureData | None:
    """None for anything else. A problem shows its Bayes rule, its test, or its minimax rule."""
    if not isinstance(subject, ParametricProblem | Result):
        return None
    unused = others if isinstance(subject, ParametricProblem) else (prior, alpha, *others)
    if any(each is not None for each in unused):
        raise RiskSetError(
            "on a range, a plot takes no states or marks; of a result, no prior or alpha"
        )
    if isinstance(subject, ParametricProblem):
        is_bayes = prior is not None and alpha is None
        subject = subject.bayes(prior) if is_bayes else next(iter(answers(subject, alpha).values()))
    return range_figure(subject, kind, title)
