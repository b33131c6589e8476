"""The risk set in two states: as it is, projected from more states, or in ROC coordinates."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, rational, to_exact, to_float
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import Cast, corner_rules, every_rule, some_rules
from riskset.plots.highlights import Highlight
from riskset.plots.scales import Scale, number_ticks, padded, place
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject
from riskset.problem.minimax import Minimax
from riskset.problem.problem import Problem
from riskset.problem.testing import Test, null_states
from riskset.solvers.boundary import Boundary, outline

_SIDE = 4.5  # inches
_GUIDE = {"color": style.GREY, "linewidth": 1, "linestyle": (0, (1, 2.5)), "zorder": 2}
_CORNER = {"color": style.INK, "linewidth": 1.1, "zorder": 4.5}
_LEAST_FAVOURABLE = {"color": style.RED, "linewidth": 1.5, "linestyle": (0, (4, 2.5)), "zorder": 3}
_LEVEL = {"color": style.RED, "linewidth": 1.4, "zorder": 3}


def draw(sheet: Sheet, subject: Subject) -> str:
    plane = _Plane(sheet, subject)
    plane.draw()
    if subject.kind == "roc":
        return "ROC view of the risk set"
    projected = (
        "" if plane.whole else f", projected on 2 of {subject.problem.setting.game.m:,} states"
    )
    return wording.set_word(subject.problem) + projected


def chance_scale(problem: Problem, state: int) -> Scale:
    """With two actions, the scale on which a risk is the probability of the second."""
    keep, reject = map(rational, problem.setting.game.loss[state])
    if keep == reject:
        raise RiskSetError(
            f"both actions lose the same in state {quote(problem.states[state])}, "
            "so a risk does not tell the chance of rejecting"
        )
    return Scale(keep, reject - keep)


class _Plane:
    def __init__(self, sheet: Sheet, subject: Subject) -> None:
        self.sheet, self.subject, self.problem = sheet, subject, subject.problem
        problem, self.pair = subject.problem, subject.pair
        self.roc, self.whole = subject.kind == "roc", problem.setting.game.m == 2
        if self.roc:
            null = null_states(problem.setting)
            if null[self.pair].sum() != 1:
                raise RiskSetError("the ROC view needs one state of the null and one alternative")
            self.pair = sorted(self.pair, key=lambda state: not null[state])
            self.scales = [chance_scale(problem, state) for state in self.pair]
        else:
            self.scales = [Scale.of(problem, problem.setting.game.loss[s]) for s in self.pair]
        self.units = np.array([scale.unit for scale in self.scales])
        self.view = np.empty((2, 2))

    def at(self, risks: Array) -> Array:
        return place(self.scales, risks[..., self.pair])

    def draw(self) -> None:
        sheet, subject, problem = self.sheet, self.subject, self.problem
        ring = geometry.thinned(outline(geometry.sketch(problem, self.pair, self.scales)))
        best = problem.minimax() if subject.options.minimax else None
        guided = best is not None and self.whole and subject.test is None
        marks = highlights.marks(subject)
        corner = np.array([problem.shown(best.value)] * 2) if best and guided else None
        if corner is not None and corner.dtype == object:
            corner = to_exact(corner)
        self._frame(np.vstack([ring, *(self.at(mark.risks) for mark in marks)]), corner)
        self._shade(ring)
        cast = self._boundary() if self.whole else some_rules(problem)
        shown = cast.on(self.pair)
        sheet.rules(shown, self.scales)

        answers = [
            highlights.bayes(problem, found, i, cast) for i, found in enumerate(subject.bayes)
        ]
        for answer, found in zip(answers, subject.bayes, strict=True):
            if self.whole:
                self._level_line(
                    answer.risks[0], found.prior, f"{answer.heading}: line", answer.line
                )
            sheet.highlight(answer, self.at(answer.risks), line=self.whole)
        pointed = [*marks]
        if subject.test is not None:
            pointed.append(self._test(subject.test))
        if best is not None:
            pointed.append(star := highlights.minimax(problem, best))
            sheet.highlight(star, self.at(star.risks))
            if corner is not None:
                self._guides(best, star.risks[0], corner)
        for mark in marks:
            sheet.highlight(mark, self.at(mark.risks))
        self._label(pointed, answers, shown)

    def _label(self, pointed: list[Highlight], answers: list[Highlight], cast: Cast) -> None:
        named = cast.worth_naming()
        for found in pointed:
            self.sheet.label(found.label, self.at(found.risks[0]))
        for found in answers if not named or not cast.complete else ():
            self.sheet.label(found.label, self.at(found.risks[0]))
        for spot in named:
            colour = style.INK if spot.admissible else "#555555"
            at = place(self.scales, spot.risk)
            self.sheet.label(spot.label, at, colour=colour, optional=not cast.complete)

    def _frame(self, points: Array, corner: Array | None) -> None:
        """Show the origin and the minimax corner too, unless the set would look small."""
        reach = np.ptp(points, axis=0)
        if not reach.all() and np.abs(points).max() < 1e4 * (reach.max() or np.inf):
            reach[reach == 0] = reach.max() or np.abs(points).max() or 1
        extras = [] if corner is None or self.roc else [(place(self.scales, corner), 2.0)]
        extras += [] if any(scale.note for scale in self.scales) else [(np.zeros(2), 0.7)]
        for extra, allowance in extras:
            if (
                np.abs(extra - extra.clip(points.min(0), points.max(0))) <= allowance * reach
            ).all():
                points = np.vstack([points, extra])
        margin = 0.05 if self.roc else 0.11
        self.view = np.array([padded(column, margin) for column in points.T]).T
        width, height = np.diff(self.view, axis=0)[0]

        ax, alike = self.sheet.ax, abs(self.units[0]) == abs(self.units[1])
        ax.set(xlim=self.view[:, 0], ylim=self.view[:, 1])
        self.sheet.box = (_SIDE, _SIDE)
        if (alike or self.roc) and 0.6 <= width / height <= 1.8:
            ax.set_aspect("equal")
            self.sheet.box = (_SIDE * (width / height) ** 0.6, _SIDE * (height / width) ** 0.4)
        for index, axis in enumerate((ax.xaxis, ax.yaxis)):
            number_ticks(axis, 8)
            axis.set_label_text(self._axis_name(index))

    def _axis_name(self, index: int) -> str:
        state = self.problem.states[self.pair[index]]
        name = wording.state_name(state, 30)
        if not self.roc:
            text = f"{wording.risk_word(self.problem)} in {name}{self.scales[index].note}"
        elif self.problem.actions == self.problem.states:
            text = f"{('False', 'True')[index]} positive rate"
        else:
            action = style.fitted(self.problem.actions[1], 16)
            text = f"{('Size', 'Power')[index]}: P({action} | {name})"
        return style.fitted(text, 44, 3)

    def _shade(self, ring: Array) -> None:
        sheet, name = self.sheet, "All tests" if self.roc else wording.set_word(self.problem)
        edge = {"color": "#7d98b3", "linewidth": 1, "zorder": 1.5}
        if len(ring) > 2:
            sheet.key(sheet.ax.fill(*ring.T, fc=style.SHADE, ec=edge["color"], label=name)[0])
            sheet.line(np.vstack([ring, ring[:1]]), **edge)
        elif len(ring) == 2:
            sheet.key(sheet.line(ring, name, color="#b9cfe4", linewidth=8, zorder=1.5))
        if self.roc:
            sheet.key(sheet.line(np.array([[0, 0], [1, 1]]), "Guessing", **_GUIDE))

    def _boundary(self) -> Cast:
        corners = Boundary(self.problem.setting.game).vertices()
        if len(corners) > 1:
            path = geometry.thinned(self.at(corners))
            side = "Upper" if self.problem.quantity == "payoff" else "Lower"
            name = "ROC convex hull" if self.roc else f"{side} boundary"
            self.sheet.key(self.sheet.line(path, name, color=style.BLUE, linewidth=3.2, zorder=4))
        return every_rule(self.problem) or corner_rules(self.problem, corners)

    def _through(self, point: Array, way: Array, start: float = -np.inf) -> Array | None:
        """The visible part of a line, from a point in the figure and an exact change of risk."""
        step = way / self.units
        return geometry.clipped(point, to_float(step / np.abs(step).max()), self.view, start)

    def _level_line(self, risk: Array, prior: Any, name: str, look: dict[str, Any]) -> Line2D:
        """The points with the same Bayes risk as this one."""
        first, second = (rational(prior[state]) for state in self.pair)
        ends = self._through(self.at(risk), np.array([second, -first]))
        assert ends is not None
        return self.sheet.line(ends, name, **{"linewidth": 1.5, **look})

    def _guides(self, best: Minimax, risk: Array, corner: Array) -> None:
        sheet, tip = self.sheet, place(self.scales, corner)
        if not self.roc:
            arms = [self._through(tip, way, start=0) for way in -to_exact(np.eye(2))]
            name = f"{wording.minimax_word(self.problem)} corner"
            drawn = [sheet.line(arm, name, **_CORNER) for arm in arms if arm is not None]
            if drawn:
                sheet.key(drawn[0])
            if (diagonal := self._through(tip, to_exact(np.ones(2)))) is not None:
                sheet.key(sheet.line(diagonal, "Equal in both states", **_GUIDE))
        line = self._level_line(risk, best.prior, "Least favourable prior", _LEAST_FAVOURABLE)
        sheet.key(line, details=highlights.least_favourable(self.problem, best))

    def _test(self, test: Test) -> Highlight:
        for axis, state in enumerate(self.pair):
            if self.problem.states[state] in test.null:
                chance = chance_scale(self.problem, state)
                risk = np.array([chance.origin + rational(test.alpha) * chance.unit])
                ends = self.view.copy()
                ends[:, axis] = self.scales[axis](risk)
                line = self.sheet.line(ends, f"Level α = {wording.number(test.alpha)}", **_LEVEL)
                if not axis or self.problem.states[self.pair[0]] not in test.null:
                    self.sheet.key(line)
        found = highlights.test(test)
        self.sheet.highlight(found, self.at(found.risks))
        return found
