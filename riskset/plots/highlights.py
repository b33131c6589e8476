"""The answers that figures point out. Each has the same marker in every kind of figure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.criteria.bayes import Bayes
from riskset.criteria.minimax import Minimax
from riskset.criteria.neyman_pearson import Test
from riskset.errors import LimitError
from riskset.numbers.arrays import Array
from riskset.plots import style, wording
from riskset.plots.cast import Cast
from riskset.plots.subject import Subject, risk_of
from riskset.plots.wording import described, lines, number, stated
from riskset.problem import Problem

_QUICK_SIZE = 500  # states or observations; past this, uniqueness is not worth a figure's wait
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


def _one_of_several(found: Minimax, is_unique: Callable[[], bool | None]) -> bool:
    """A figure says so only if that is known, and quick to know."""
    game = found.rule.setting.game
    try:
        return max(game.m, game.n) <= _QUICK_SIZE and is_unique() is False
    except LimitError:
        return False


def minimax(problem: Problem, found: Minimax) -> Highlight:
    several = _one_of_several(found, lambda: found.unique)
    word = wording.minimax_word(problem)
    return Highlight(
        risk_of(problem, found.rule)[None],
        word.lower(),
        f"{word} rule" + (", one of several" if several else ""),
        lines([*described(found.rule), f"value {stated(found.value)}"]),
        STAR,
        {"color": style.GOLD, "linewidth": 6, "alpha": 0.75, "zorder": 2},
    )


def least_favourable(found: Minimax) -> str:
    """Details of the least favourable prior."""
    assert found.prior is not None
    several = _one_of_several(found, lambda: found.prior_unique)
    return lines([wording.numbers(found.prior), "one of several" if several else ""])


def bayes(subject: Subject, cast: Cast | None) -> list[Highlight]:
    """For each prior, every Bayes rule among those shown."""
    return [_bayes(subject.problem, found, i, cast) for i, found in enumerate(subject.bayes)]


def _bayes(problem: Problem, found: Bayes, index: int, cast: Cast | None) -> Highlight:
    rules, risks = [found.rule], [risk_of(problem, found.rule)]
    if cast is not None and cast.complete and not found.unique:
        spots = cast.bayes_for(problem, found.prior)
        rules = [rule for spot in spots for rule in spot.rules] or rules
        risks = [spot.risk for spot in spots] or risks
    colour = _PRIOR_COLOURS[index % 4]
    value = f"{wording.bayes_word(problem)} {stated(found.value)}"
    uniform = len(found.prior) > 2 and len(set(found.prior)) == 1
    prior = "the uniform prior" if uniform else f"prior {wording.numbers(found.prior) or index + 1}"
    return Highlight(
        np.array(risks),
        wording.shared_name([found.rule]),
        f"Bayes for {prior}",
        lines([*(described(rules[0]) if len(rules) == 1 else [wording.shared_name(rules)]), value]),
        _marker(_PRIOR_MARKERS[index % 4], 12 + 4 * (index % 4 > 0), "none", colour, 1.7, 6),
        {"color": colour, "linestyle": _PRIOR_DASHES[(index + index // 4) % 4], "zorder": 3},
    )


def level_name(test: Test) -> str:
    return f"Level α = {number(test.alpha)}"


def best_test(problem: Problem, test: Test) -> Highlight:
    composite = len(test.power_function) > len(test.null) + 1
    kind = "Uniformly most powerful" if test.uniformly_most_powerful else "Maximin-power"
    power = f"{'least power' if composite else 'power'} {stated(test.power)}"
    return Highlight(
        risk_of(problem, test.rule)[None],
        "best test",
        f"{kind if composite else 'Most powerful'} test",
        lines([*described(test.rule, by_region=True), f"size {stated(test.size)}; {power}"]),
        _marker("^", 11, style.RED, style.INK, 0.9, 9),
        {"color": style.RED, "linewidth": 2.2, "zorder": 4},
    )


def marks(subject: Subject) -> list[Highlight]:
    found = []
    for index, mark in enumerate(subject.marks):
        face, edge = ("white", style.INK) if index % 2 else (style.INK, "white")
        details = lines([wording.numbers(subject.problem.terms.shown(mark.risk))])
        marker = _marker(_MARK_MARKERS[index % len(_MARK_MARKERS)], 12, face, edge, 1, 10)
        dashes = (0, (3 + 3 * index, 1.5))
        line = {"color": style.INK, "linestyle": dashes, "linewidth": 2, "zorder": 4}
        name = style.fitted(mark.label, 40)
        found.append(Highlight(mark.risk[None], name, name, details, marker, line))
    return found


def every(subject: Subject, cast: Cast) -> list[Highlight]:
    """For figures that draw them all alike."""
    problem = subject.problem
    return [
        *([minimax(problem, problem.minimax())] if subject.options.minimax else []),
        *bayes(subject, cast),
        *([best_test(problem, subject.test)] if subject.test else []),
        *marks(subject),
    ]
