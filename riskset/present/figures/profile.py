"""Each rule's risk across the states."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from riskset.numbers.arrays import Array
from riskset.present.figures import highlights, wording
from riskset.present.figures.data import Axis, Curve, FigureData, Label, LegendEntry, Role, Shape
from riskset.present.figures.request import Request
from riskset.present.figures.scales import Scale, padded
from riskset.present.figures.shown_rules import (
    DOMINATED_HEADING,
    RiskPoint,
    ShownRules,
    some_rules,
)
from riskset.present.figures.state_axis import MARGIN, MAX_MARKED, state_axis

_MOST_NAMED = 14
_MOST_LINES = 120
_MOST_SWINGS = 30  # from lowest to highest, past which a curve is a blot
_SPARSE_MARKERS = 6  # on an answer's curve, when the states are too many to mark
_MARGIN_WIDTH = 32  # characters


def figure(request: Request) -> FigureData:
    problem = request.problem
    scale, rules = Scale.of(problem, problem.loss), some_rules(problem)
    answers = highlights.every(request, rules)
    heights = scale(np.vstack([*(p.risk for p in rules.points), *(a.risks for a in answers)]))
    across, order, places = state_axis(problem)
    ranked = _is_noise(heights[:, order])
    if ranked:
        places = np.linspace(0, 100, len(places))
        across = Axis(f"Percentile among the {len(places):,} states", padded(places, MARGIN))

    def curve(risk: Array) -> Array:
        values = scale(risk[order])
        return np.column_stack([places, np.sort(values) if ranked else values])

    marked = len(places) <= MAX_MARKED
    shapes, names = rule_curves(rules, curve, marked), rule_names(rules, curve)
    stride = 1 if marked else len(places) // _SPARSE_MARKERS
    answer_names = []
    for answer in answers:
        points = curve(answer.risks[0])
        shapes.append(replace(answer.as_curve(points), name="", legend=None))
        shapes.append(answer.as_points_of_first(points[stride // 2 :: stride], has_curve=True))
        answer_names += [Label(answer.label, points[-1])] if answer.label else []
    quantity = wording.risk_title(problem)
    return FigureData(
        request.kind,
        f"{quantity} in each state" + ", sorted for each rule" * ranked,
        (across, Axis(wording.fitted(quantity + scale.note, lines=3), padded(heights))),
        tuple(shapes),
        margin_labels=tuple(names or answer_names),
    )


def _is_noise(curves: Array) -> bool:
    """Whether the states come in no useful order, as the draws of a simulation do."""
    travel = np.abs(np.diff(curves)).sum(axis=1)
    return bool(travel.sum() > _MOST_SWINGS * np.ptp(curves, axis=1).sum())


def rule_curves(rules: ShownRules, curve: Callable[[Array], Array], marked: bool) -> list[Shape]:
    """A curve for each rule's risk; of very many rules, an even sample."""
    groups: list[tuple[Role, list[RiskPoint], str]] = [
        ("admissible", rules.admissible, rules.heading),
        ("dominated", rules.dominated, DOMINATED_HEADING),
    ]
    curves: list[Shape] = []
    for role, points, name in groups:
        few = len(points) <= _MOST_NAMED and (marked or rules.complete)
        stride = -(-len(points) // _MOST_LINES) or 1
        legend = LegendEntry(name if stride == 1 else f"{name}, 1 in {stride}")
        curves += [
            Curve(
                role,
                curve(point.risk),
                name,
                legend=None if index else legend,
                rules=tuple(point.rules),
                marked=marked and (few or len(point.risk) == 1),
                faint=not few,
            )
            for index, point in enumerate(points[::stride])
        ]
    return curves


def rule_names(rules: ShownRules, curve: Callable[[Array], Array]) -> list[Label]:
    """Labels for the right ends of the curves, if they are few enough."""
    labels = (point.label_at(curve(point.risk)[-1]) for point in rules.worth_naming(_MOST_NAMED))
    return [
        replace(label, text=wording.fitted(label.text, _MARGIN_WIDTH))
        for label in labels
        if label.text
    ]
