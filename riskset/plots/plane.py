"""The risk set in two states: as it is, projected from more states, or in ROC coordinates."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from riskset.criteria.minimax import Minimax
from riskset.criteria.neyman_pearson import Test, null_states
from riskset.errors import RiskSetError
from riskset.numbers.arrays import Array, rational, to_exact, to_float
from riskset.plots import geometry, highlights, style, wording
from riskset.plots.cast import Cast, some_rules, two_state_rules
from riskset.plots.highlights import Highlight
from riskset.plots.scales import Scale, number_ticks, padded, place
from riskset.plots.sheet import Sheet
from riskset.plots.subject import Subject
from riskset.solvers.boundary import outline

_SIDE = 4.5  # inches
_EDGE = "#7d98b3"
_GUIDE = {"color": style.GREY, "linewidth": 1, "linestyle": (0, (1, 2.5)), "zorder": 2}
_CORNER = {"color": style.INK, "linewidth": 1.1, "zorder": 2.5}
_LEAST_FAVOURABLE = {"color": style.RED, "linewidth": 1.5, "linestyle": (0, (4, 2.5)), "zorder": 3}
_LEVEL = {"color": style.RED, "linewidth": 1.4, "zorder": 3}


def draw(sheet: Sheet, subject: Subject) -> str:
    _Plane(sheet, subject).draw()
    if subject.kind == "roc":
        return "ROC view of the risk set"
    m, title = subject.problem.shape.states, wording.set_word(subject.problem)
    return title if m == 2 else f"{title}, projected on 2 of {m:,} states"


class _Plane:
    """``whole`` says that the two states on the axes are the only ones."""

    def __init__(self, sheet: Sheet, subject: Subject) -> None:
        self.sheet, self.subject, self.problem = sheet, subject, subject.problem
        problem, self.pair = subject.problem, subject.pair
        self.roc, self.whole = subject.kind == "roc", problem.shape.states == 2
        if self.roc:
            null = null_states(problem._setting)
            if null[self.pair].sum() != 1:
                raise RiskSetError("the ROC view needs one state of the null and one alternative")
            self.pair = sorted(self.pair, key=lambda state: not null[state])
            self.scales = [Scale.of_chances(problem, state) for state in self.pair]
        else:
            self.scales = [Scale.of(problem, problem._setting.game.loss[s]) for s in self.pair]
        self.units = np.array([scale.unit for scale in self.scales])

    def at(self, risks: Array) -> Array:
        return place(self.scales, risks[..., self.pair])

    def draw(self) -> None:
        sheet, subject, problem = self.sheet, self.subject, self.problem
        ring = geometry.thinned(outline(geometry.sketch(problem, self.pair, self.scales)))
        best = problem.minimax() if subject.options.minimax else None
        guided = best if self.whole and subject.test is None else None
        marks = highlights.marks(subject)
        self._frame(np.vstack([ring, *(self.at(mark.risks) for mark in marks)]), guided)
        self._shade(ring)

        cast = self._boundary() if self.whole else some_rules(problem)
        shown = cast.on(self.pair)
        judged = "" if self.whole else f"judged on all {problem.shape.states:,} states"
        sheet.rules(shown, self.scales, judged)
        bayes = self._bayes(cast)
        answers = [] if subject.test is None else [self._test(subject.test)]
        answers += [] if best is None else [self._minimax(best, guided is not None, cast)]
        for mark in marks:
            sheet.highlight(mark, self.at(mark.risks))
            sheet.label(mark.label, self.at(mark.risks[0]))
        self._label(shown, bayes, answers)

    def _label(self, cast: Cast, bayes: list[Highlight], answers: list[Highlight]) -> None:
        sheet = self.sheet
        for found in bayes if not cast.complete or not cast.worth_naming() else ():
            sheet.label(found.label, self.at(found.risks[0]))
        if cast.complete:
            for spot in cast.worth_naming():
                sheet.label(spot.label, place(self.scales, spot.risk), colour=spot.colour)
        for found in answers:
            sheet.label(found.label, self.at(found.risks[0]), optional=True)
        if not cast.complete and cast.spots:
            points = place(self.scales, np.array([spot.risk for spot in cast.spots]))
            most = 10 if len(cast.spots[len(points) // 2].label) < 12 else 4
            for index in geometry.isolated(points)[:most]:
                sheet.label(cast.spots[index].label, points[index], optional=True)

    def _tip(self, best: Minimax) -> Array:
        """Where the minimax corner is."""
        return place(self.scales, np.array([self.problem.terms.shown(rational(best.value))] * 2))

    def _frame(self, points: Array, best: Minimax | None) -> None:
        ax, alike = self.sheet.ax, self.roc or abs(self.units[0]) == abs(self.units[1])
        extras = []
        if best is not None and not self.roc:
            arms = 0.1 * np.ptp(points, axis=0) * self.problem.terms.shown(1)
            extras = [(self._tip(best), 2.0), (self._tip(best) - arms, 0.2)]
        extras += [] if any(scale.note for scale in self.scales) else [(np.zeros(2), 0.7)]
        self.view = _view(points, extras, 0.05 if self.roc else 0.1, alike)
        ax.set(xlim=self.view[:, 0], ylim=self.view[:, 1])
        width, height = (self.view[1] - self.view[0]).tolist()
        self.sheet.box = (_SIDE, _SIDE)
        if alike and 0.6 <= width / height <= 1.8:
            ax.set_aspect("equal")
            self.sheet.box = (_SIDE * (width / height) ** 0.6, _SIDE * (height / width) ** 0.4)
        for index, axis in enumerate((ax.xaxis, ax.yaxis)):
            number_ticks(axis, 8)
            axis.set_label_text(self._axis_name(index))

    def _axis_name(self, index: int) -> str:
        problem, state = self.problem, self.problem.states[self.pair[index]]
        if not self.roc:
            quantity = wording.risk_word(problem) + self.scales[index].note
            where = style.fitted(f"when the state is {state}", 44, 2)
            return quantity + (" " if len(quantity + where) < 46 else "\n") + where
        if problem.actions == problem.states:
            return f"{('False', 'True')[index]} positive rate"
        action = style.fitted(problem.actions[1], 16)
        name = f"{('Size', 'Power')[index]}: P({action} | {wording.state_name(state, 30)})"
        return style.fitted(name, 44, 2)

    def _shade(self, ring: Array) -> None:
        sheet, name = self.sheet, "All rules" if self.roc else wording.set_word(self.problem)
        if len(ring) > 2:
            sheet.key(sheet.ax.fill(*ring.T, fc=style.SHADE, ec=_EDGE, label=name)[0])
            sheet.line(np.vstack([ring, ring[:1]]), color=_EDGE, linewidth=1, zorder=1.5)
        elif len(ring) == 2:
            sheet.key(sheet.line(ring, name, color="#b9cfe4", linewidth=8, zorder=1.5))
        if self.roc:
            sheet.key(sheet.line(np.array([[0, 0], [1, 1]]), "Guessing", **_GUIDE))

    def _boundary(self) -> Cast:
        corners = geometry.lower_boundary(self.problem)
        if len(corners) > 1:
            path = geometry.thinned(self.at(corners))
            side = "Upper" if self.problem.quantity == "payoff" else "Lower"
            name = "ROC convex hull" if self.roc else f"{side} boundary"
            self.sheet.key(self.sheet.line(path, name, color=style.BLUE, linewidth=3.2, zorder=4))
        return two_state_rules(self.problem, corners)

    def _through(self, point: Array, way: Array, start: float = -np.inf) -> Array:
        """The visible part of a line, from a point in the figure and an exact change of risk."""
        step = way / self.units
        return geometry.clipped(point, to_float(step / np.abs(step).max()), self.view, start)

    def _support(self, risk: Array, prior: Any, name: str, look: dict[str, Any]) -> Line2D:
        """The line of points with the same Bayes risk as this one."""
        first, second = (rational(tuple(prior)[state]) for state in self.pair)
        ends = self._through(self.at(risk), np.array([second, -first]))
        return self.sheet.line(ends, name, **{"linewidth": 1.5, **look})

    def _bayes(self, cast: Cast) -> list[Highlight]:
        answers = highlights.bayes(self.subject, cast)
        for answer, found in zip(answers, self.subject.bayes, strict=True):
            if self.whole:
                self._support(answer.risks[0], found.prior, "Supporting line", answer.line)
            self.sheet.highlight(answer, self.at(answer.risks), line=self.whole)
        return answers

    def _minimax(self, best: Minimax, guides: bool, cast: Cast) -> Highlight:
        sheet, star = self.sheet, highlights.minimax(self.problem, best)
        sheet.highlight(star, self.at(star.risks))
        if guides and not self.roc:
            self._minimax_edge(best, star, cast)
            tip = self._tip(best)
            left, down = (self._through(tip, way, start=0) for way in -to_exact(np.eye(2)))
            if len(arms := np.vstack([left[::-1], down])):
                name = f"{wording.minimax_word(self.problem)} corner"
                sheet.key(sheet.line(arms, name, **_CORNER))
            if len(diagonal := self._through(tip, to_exact(np.ones(2)))):
                sheet.key(sheet.line(diagonal, "Equal in both states", **_GUIDE))
        if guides:
            name = "Least favourable prior"
            line = self._support(star.risks[0], best.prior, name, _LEAST_FAVOURABLE)
            sheet.key(line, details=highlights.least_favourable(best))
        return star

    def _minimax_edge(self, best: Minimax, star: Highlight, cast: Cast) -> None:
        """Where the corner meets the set along a flat edge, every point of contact is minimax."""
        if not cast.complete or best.prior is None or all(best.prior):
            return
        edge = np.array([spot.risk for spot in cast.bayes_for(self.problem, best.prior)])
        if len(edge) > 1:
            end = np.minimum(edge.max(axis=0), star.risks[0].max())
            ends = self.at(np.array([star.risks[0], end]))
            if np.ptp(ends, axis=0).any():
                name = f"All {wording.minimax_word(self.problem).lower()} rules"
                self.sheet.key(self.sheet.line(ends, name, **star.line))

    def _test(self, test: Test) -> Highlight:
        levels = []
        for axis, state in enumerate(self.pair):
            if self.problem.states[state] in test.null:
                chance, ends = Scale.of_chances(self.problem, state), self.view.copy()
                risk = chance.origin + rational(test.alpha) * chance.unit
                ends[:, axis] = self.scales[axis](np.array([risk]))
                levels.append(self.sheet.line(ends, highlights.level_name(test), **_LEVEL))
        if levels:
            self.sheet.key(levels[0])
        found = highlights.best_test(self.problem, test)
        self.sheet.highlight(found, self.at(found.risks))
        return found


def _view(points: Array, extras: list[tuple[Array, float]], margin: float, alike: bool) -> Array:
    """The low and high corners of the view. Each extra point is in it too, if it lies within
    its allowance, in multiples of the set's extent."""
    reach, size = np.ptp(points, axis=0), np.abs(points).max()
    if size < 1e4 * (reach.max() or np.inf):
        reach[reach == 0] = reach.max() or size or 1
    for extra, allowance in extras:
        nearest = extra.clip(points.min(axis=0), points.max(axis=0))
        if (np.abs(extra - nearest) <= allowance * reach).all():
            points = np.vstack([points, extra])
    view = np.array([padded(column, margin) for column in points.T]).T
    extent = view[1] - view[0]
    if alike and extent.max() < 4 * extent.min():  # widen a little, for true angles
        view += np.outer([-0.5, 0.5], np.maximum(0.65 * extent.max() - extent, 0))
    return view
