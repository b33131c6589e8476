"""Each rule's risk across the states."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from riskset.numbers.arrays import Array
from riskset.plots import highlights, style, wording
from riskset.plots.across import MAX_MARKED, state_axis
from riskset.plots.cast import Cast, some_rules
from riskset.plots.placing import Label
from riskset.plots.scales import Scale, number_ticks, padded
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject

_MOST_NAMED = 14
_MOST_LINES = 120
_MOST_SWINGS = 30  # from lowest to highest, past which a curve is a blot


def draw(sheet: Sheet, subject: Subject) -> str:
    problem, ax = subject.problem, sheet.ax
    scale = Scale.of(problem, problem._setting.game.loss)
    cast = some_rules(problem)
    answers = highlights.every(subject, cast)
    heights = scale(np.vstack([*(s.risk for s in cast.spots), *(a.risks for a in answers)]))
    order, places = state_axis(ax, problem)
    ranked = _is_noise(heights[:, order])
    if ranked:
        places = _rank_axis(ax, len(places))

    def curve(risk: Array) -> Array:
        values = scale(risk[order])
        return np.column_stack([places, np.sort(values) if ranked else values])

    marked = len(places) <= MAX_MARKED
    named = rule_lines(sheet, cast, curve, marked)
    stride = 1 if marked else len(places) // 6
    for answer in answers:
        points = curve(answer.risks[0])
        sheet.line(points, **answer.line)
        sheet.highlight(answer, points[stride // 2 :: stride], line=True)
        if not named and answer.label:
            sheet.margin_labels.append(Label(answer.label, points[-1]))
    ax.set(
        ylim=padded(heights), ylabel=style.fitted(wording.risk_word(problem) + scale.note, 40, 3)
    )
    number_ticks(ax.yaxis)
    ax.grid(axis="y")
    ax.set_axisbelow(True)
    if len(places) == 1:
        sheet.box = (1.6, 4.0)
    return f"{wording.risk_word(problem)} in each state" + ", sorted for each rule" * ranked


def _is_noise(curves: Array) -> bool:
    """Whether the states come in no useful order, as the draws of a simulation do."""
    travel = np.abs(np.diff(curves)).sum(axis=1)
    return bool(travel.sum() > _MOST_SWINGS * np.ptp(curves, axis=1).sum())


def _rank_axis(ax: Axes, states: int) -> Array:
    places = np.linspace(0, 100, states)
    ax.xaxis.reset_ticks()  # names of states may have slanted them
    ax.set(xlim=padded(places, 0.05), xlabel=f"Percentile among the {states:,} states")
    number_ticks(ax.xaxis)
    return places


def rule_lines(sheet: Sheet, cast: Cast, curve: Callable[[Array], Array], marked: bool) -> bool:
    """Rules as curves, solid if admissible. True if they are few enough to name in the margin."""
    named = cast.worth_naming(_MOST_NAMED)
    groups = [
        (cast.admissible, cast.heading, highlights.ADMISSIBLE, {"color": style.BLUE, "zorder": 3}),
        (
            cast.dominated,
            "Dominated rule",
            highlights.DOMINATED,
            {"color": "#999999", "linestyle": (0, (3, 2)), "zorder": 1},
        ),
    ]
    for spots, name, marker, look in groups:
        few = len(spots) <= _MOST_NAMED and (marked or cast.complete)
        look = {**look, "linewidth": 1.3} if few else {**look, "linewidth": 0.8, "alpha": 0.6}
        stride = -(-len(spots) // _MOST_LINES) or 1
        curves = [curve(spot.risk) for spot in spots[::stride]]
        if curves and marked and (few or len(curves[0]) == 1):
            look = {**marker, **look, "ms": 6}
        drawn = [sheet.line(points, name, **look) for points in curves]
        if drawn:
            sheet.key(drawn[0], name if stride == 1 else f"{name}, 1 in {stride}")
    for spot in named:
        if text := spot.label:
            sheet.margin_labels.append(
                Label(style.fitted(text, 32), curve(spot.risk)[-1], spot.colour)
            )
    return bool(sheet.margin_labels)
