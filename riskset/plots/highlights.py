"""The answers that figures point out. Each has the same marker in every kind of figure."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.numbers.arrays import Array
from riskset.plots import style, wording
from riskset.plots.cast import Cast
from riskset.plots.subject import Subject, risk_of
from riskset.plots.wording import lines, number, rule_name
from riskset.problem.bayes import Bayes
from riskset.problem.minimax import Minimax
from riskset.problem.problem import Problem
from riskset.problem.testing import Test

_QUICK_OBSERVATIONS = 5_000  # past this, uniqueness is not worth a figure's wait
_PRIOR_COLOURS = (style.GREEN, style.PURPLE, "#8a5a00", "#1f7fb0")
_PRIOR_DASHES = ((0, (7, 2, 1.5, 2)), (0, (11, 3)), (0, (2, 2)), (0, (6, 2, 1, 2, 1, 2)))
_PRIOR_MARKERS = "Dph8"
_MARK_MARKERS = "XP<>"


@dataclass(frozen=True, eq=False)
class Highlight:
    """``label`` goes beside the point, ``heading`` and ``details`` in the legend.

    ``marker`` and ``line`` are arguments of ``ax.plot``. ``risks`` has one row for each point.
    """

    risks: Array
    label: str
    heading: str
    details: str
    marker: dict[str, Any]
    line: dict[str, Any]


def _marker(
    shape: str, size: float, face: str, edge: str, width: float, layer: int
) -> dict[str, Any]:
    return {"marker": shape, "ms": size, "mfc": face, "mec": edge, "mew": width, "zorder": layer}


STAR = _marker("*", 17, style.GOLD, style.INK, 0.9, 8)
ADMISSIBLE = _marker("o", 7, style.BLUE, "white", 0.7, 7)
DOMINATED = _marker("s", 6.5, "white", style.GREY, 1.2, 5)


def minimax(problem: Problem, found: Minimax) -> Highlight:
    several = problem.setting.game.n <= _QUICK_OBSERVATIONS and not found.unique
    word = wording.minimax_word(problem)
    return Highlight(
        risk_of(found.rule)[None],
        word.lower(),
        f"{word} rule" + (", one of several" if several else ""),
        lines([rule_name(found.rule), f"value {number(found.value, both=True)}"]),
        STAR,
        {"color": style.GOLD, "linewidth": 6, "alpha": 0.75, "zorder": 2},
    )


def least_favourable(problem: Problem, found: Minimax) -> str:
    """Details of the least favourable prior."""
    assert found.prior is not None
    several = problem.setting.game.n <= _QUICK_OBSERVATIONS and not found.prior_unique
    return lines([wording.numbers(found.prior) + (", one of several" if several else "")])


def bayes(problem: Problem, found: Bayes, index: int, cast: Cast | None) -> Highlight:
    rules, risks = [found.rule], [risk_of(found.rule)]
    if cast is not None and cast.complete and not found.unique:
        spots = [s for s in cast.spots if problem.bayes_priors(s.rules[0]).contains(found.prior)]
        rules = [rule for spot in spots for rule in spot.rules] or rules
        risks = [spot.risk for spot in spots] or risks
    colour = _PRIOR_COLOURS[index % 4]
    value = f"{wording.bayes_word(problem)} {number(found.value, both=True)}"
    return Highlight(
        np.array(risks),
        wording.shared_name([found.rule]),
        f"Bayes for prior {wording.numbers(found.prior) or index + 1}",
        lines([wording.shared_name(rules), value]),
        _marker(_PRIOR_MARKERS[index % 4], 12 + 4 * (index % 4 > 0), "none", colour, 1.7, 6),
        {"color": colour, "linestyle": _PRIOR_DASHES[(index + index // 4) % 4], "zorder": 3},
    )


def test(found: Test) -> Highlight:
    few = found.rule.setting.game.n <= _QUICK_OBSERVATIONS
    words = rule_name(found.rule) if not found.rule.randomized else ""
    if few and len(found.statement) <= 90:
        words = found.statement
    uniform, composite = (
        found.uniformly_most_powerful,
        len(found.power_function) > len(found.null) + 1,
    )
    kind = "Uniformly most powerful" if uniform else "Maximin-power"
    return Highlight(
        risk_of(found.rule)[None],
        "best test",
        f"{kind if composite else 'Most powerful'} test",
        lines(
            [words, f"size {number(found.size)}, {'least ' * composite}power {number(found.power)}"]
        ),
        _marker("^", 11, style.RED, style.INK, 0.9, 9),
        {"color": style.RED, "linewidth": 2.2, "zorder": 4},
    )


def marks(subject: Subject) -> list[Highlight]:
    return [
        Highlight(
            mark.risk[None],
            style.fitted(mark.label, 24, 2),
            style.fitted(mark.label, 34),
            lines([wording.numbers(subject.problem.shown(mark.risk))]),
            _marker(
                _MARK_MARKERS[index % 4],
                11,
                (style.INK, "white")[index % 2],
                ("white", style.INK)[index % 2],
                1,
                10,
            ),
            {
                "color": style.INK,
                "linestyle": (0, (3 + 3 * index, 1.5)),
                "linewidth": 2,
                "zorder": 4,
            },
        )
        for index, mark in enumerate(subject.marks)
    ]


def every(subject: Subject, cast: Cast) -> list[Highlight]:
    """For figures that draw them all alike."""
    problem = subject.problem
    return [
        *([minimax(problem, problem.minimax())] if subject.options.minimax else []),
        *(bayes(problem, found, i, cast) for i, found in enumerate(subject.bayes)),
        *([test(subject.test)] if subject.test else []),
        *marks(subject),
    ]
