"""Two states: the Bayes risk against the prior."""

from typing import Any

import numpy as np

from riskset.numbers.arrays import Array
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import Cast, two_state_rules
from riskset.plots.placing import Label
from riskset.plots.profile import rule_lines
from riskset.plots.scales import Scale, number_ticks, padded
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject, risk_of

_GRID = 400
_MOST_LINES = 5_000
_NARROWEST_NAMED = 0.06


def draw(sheet: Sheet, subject: Subject) -> str:
    _Envelope(sheet, subject).draw()
    return f"{wording.best_bayes_word(subject.problem)} against the prior"


class _Envelope:
    """The horizontal axis is the probability of the first state of the subject's pair."""

    def __init__(self, sheet: Sheet, subject: Subject) -> None:
        self.sheet, self.subject, self.problem = sheet, subject, subject.problem
        self.scale = Scale.of(self.problem, self.problem._setting.game.loss)

    def line(self, risk: Array) -> Array:
        return np.column_stack([[0, 1], self.scale(risk[self.subject.pair[::-1]])])

    def point(self, prior: Any, risk: Array) -> Array:
        """Where a rule's line is, at a prior."""
        chance = float(tuple(prior)[self.subject.pair[0]])
        return np.array([chance, np.interp(chance, *self.line(risk).T)])

    def draw(self) -> None:
        sheet, subject, problem = self.sheet, self.subject, self.problem
        corners = geometry.lower_boundary(problem)
        cast = two_state_rules(problem, corners)
        rule_lines(sheet, cast, self.line, marked=False)
        name = wording.best_bayes_word(problem)
        sheet.key(sheet.line(self._path(corners), name, color=style.INK, linewidth=3.2, zorder=4))
        self._name_pieces(cast)
        for answer, found in zip(highlights.bayes(subject, cast), subject.bayes, strict=True):
            sheet.highlight(answer, self.point(found.prior, answer.risks[0])[None])
        for mark in highlights.marks(subject):
            ends = self.line(mark.risks[0])
            sheet.key(sheet.line(ends, mark.heading, **mark.line), details=mark.details)
            sheet.margin_labels.insert(0, Label(mark.label, ends[-1]))
        self._frame()
        if subject.options.minimax:
            self._peak()

    def _path(self, corners: Array) -> Array:
        """The best of the vertices' lines, on a grid and wherever two neighbours cross."""
        heights = self.scale(corners[:, self.subject.pair])
        steps = np.abs(np.diff(heights if len(heights) < _GRID else heights[:1], axis=0))
        steps = steps[steps.any(axis=1)]
        priors = np.union1d(np.linspace(0, 1, _GRID + 1), steps[:, 1] / steps.sum(axis=1))
        heights = np.vstack(
            [heights[:: 1 + len(heights) // _MOST_LINES], geometry.thinned(heights)]
        )
        values = self.problem.terms.shown(heights) @ [priors, 1 - priors]
        return geometry.thinned(
            np.column_stack([priors, self.problem.terms.shown(values.min(axis=0))])
        )

    def _name_pieces(self, cast: Cast) -> None:
        for spot in cast.admissible if len(cast.admissible) <= 20 else ():
            ends = np.array(self.problem.bayes_priors(spot.rules[0]).vertices, float)
            if len(ends) and np.ptp(ends[:, 0]) >= _NARROWEST_NAMED:
                at = self.point(ends.mean(axis=0), spot.risk)
                self.sheet.label(spot.label, at, optional=True)

    def _frame(self) -> None:
        ax, word = self.sheet.ax, wording.bayes_word(self.problem)
        heights = np.concatenate([np.asarray(drawn.get_ydata()) for drawn in ax.lines])
        state = wording.state_name(self.problem.states[self.subject.pair[0]], 30)
        ax.set(xlim=(-0.02, 1.02), ylim=padded(heights), xlabel=f"Prior probability of {state}")
        ax.set_ylabel(style.fitted(word[0].upper() + word[1:] + self.scale.note, 40, 3))
        number_ticks(ax.xaxis)
        number_ticks(ax.yaxis)

    def _peak(self) -> None:
        sheet, best = self.sheet, self.problem.minimax()
        peak = self.point(best.prior, risk_of(self.problem, best.rule))[None]
        value = f"{wording.minimax_word(self.problem).lower()} value {wording.stated(best.value)}"
        star = sheet.points(peak, "Least favourable prior", **highlights.STAR)
        sheet.key(star, details=f"{highlights.least_favourable(best)}\n{value}")
        drop = np.array([[peak[0, 0], sheet.ax.get_ylim()[0]], peak[0]])
        sheet.line(drop, color=style.INK, linewidth=1, linestyle=":")
