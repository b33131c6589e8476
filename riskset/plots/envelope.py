"""Two states: the Bayes risk against the prior."""

import numpy as np

from riskset.numbers.arrays import Array, rational, to_float
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import corner_rules, every_rule
from riskset.plots.placing import Label
from riskset.plots.profile import rule_lines
from riskset.plots.scales import Scale, number_ticks, padded
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject
from riskset.solvers.boundary import Boundary


def draw(sheet: Sheet, subject: Subject) -> str:
    problem, ax = subject.problem, sheet.ax
    state, other = subject.pair
    scale = Scale.of(problem, problem.setting.game.loss)

    def line(risk: Array) -> Array:
        return np.column_stack([[0, 1], scale(risk[[other, state]])])

    def point(prior: tuple[object, ...], value: object) -> Array:
        loss = np.array([problem.shown(rational(value))])
        return np.array([[float(rational(prior[state])), scale(loss)[0]]])

    corners = Boundary(problem.setting.game).vertices()
    cast = every_rule(problem) or corner_rules(problem, corners)
    rule_lines(sheet, cast, line, marked=False)
    path = _envelope(corners[:, subject.pair], scale)
    name = "Best expected payoff" if problem.quantity == "payoff" else "Least Bayes risk"
    sheet.key(sheet.line(geometry.thinned(path), name, color=style.INK, linewidth=3.2, zorder=4))

    for index, found in enumerate(subject.bayes):
        answer = highlights.bayes(problem, found, index, cast)
        sheet.highlight(answer, point(found.prior, found.value))
    peak = None
    if subject.options.minimax:
        best = problem.minimax()
        assert best.prior is not None
        peak = point(best.prior, best.value)
        value = f"{wording.minimax_word(problem).lower()} value {wording.number(best.value, True)}"
        details = highlights.least_favourable(problem, best) + "\n" + wording.lines([value])
        sheet.key(sheet.points(peak, "Least favourable prior", **highlights.STAR), details=details)
    for mark in highlights.marks(subject):
        ends = line(mark.risks[0])
        sheet.key(sheet.line(ends, mark.heading, **mark.line), details=mark.details)
        sheet.margin_labels.insert(0, Label(style.fitted(mark.label, 32), ends[-1]))

    low, high = padded(np.concatenate([np.asarray(drawn.get_ydata()) for drawn in ax.lines]))
    if peak is not None:
        foot = [peak[0, 0], high if problem.quantity == "payoff" else low]
        sheet.line(np.array([foot, peak[0]]), color=style.INK, linewidth=1, linestyle=":")
    word = wording.bayes_word(problem)
    word = word[0].upper() + word[1:]
    ax.set(xlim=(-0.02, 1.02), ylim=(low, high), ylabel=style.fitted(word + scale.note, 40, 3))
    ax.set_xlabel(f"Prior probability of {wording.state_name(problem.states[state], 30)}")
    number_ticks(ax.xaxis)
    number_ticks(ax.yaxis)
    return f"{word} against the prior"


def _envelope(corners: Array, scale: Scale) -> Array:
    """The envelope bends at each prior for which two neighbouring vertices tie."""
    corners = corners if corners[0, 0] >= corners[-1, 0] else corners[::-1]
    steps = np.abs(np.diff(corners, axis=0))
    moved = steps.sum(axis=1) > 0
    priors = np.concatenate([[0], to_float(steps[moved, 1] / steps[moved].sum(axis=1)), [1]])
    heights = scale(np.vstack([corners[:1], corners[:-1][moved], corners[-1:]]))
    return np.column_stack([priors, priors * heights[:, 0] + (1 - priors) * heights[:, 1]])
