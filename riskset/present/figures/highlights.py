"""The answers that figures point out. Each has the same role in every kind of figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from riskset.criteria.bayes import Bayes
from riskset.criteria.minimax import Minimax
from riskset.criteria.neyman_pearson import Test
from riskset.decision.rule import Rule
from riskset.errors import LimitError
from riskset.numbers.arrays import Array
from riskset.present.figures import wording
from riskset.present.figures.data import AnswerRole, Curve, LegendEntry, Points
from riskset.present.figures.request import Request
from riskset.present.figures.scales import risk_of
from riskset.present.figures.shown_rules import ShownRules
from riskset.present.figures.wording import described, lines, number, stated
from riskset.problem import Problem
from riskset.vocabulary.terms import capital

LEAST_FAVOURABLE = "Least favourable prior"
_QUICK_SIZE = 500  # states or observations; past this, uniqueness is not worth a figure's wait


@dataclass(frozen=True, eq=False)
class Highlight:
    """An answer before it has a place in a figure. ``label`` goes beside its first point.

    ``risks`` has a row for each point, and ``rules`` the rules there.
    """

    role: AnswerRole
    risks: Array
    rules: tuple[tuple[Rule, ...], ...]
    label: str
    legend: LegendEntry
    index: int = 0

    def as_points(self, points: Array, has_curve: bool = False) -> Points:
        """Markers for each of its risks."""
        return Points(
            self.role,
            points,
            self.legend.heading,
            legend=self.legend,
            index=self.index,
            rules=self.rules,
            has_curve=has_curve,
        )

    def as_points_of_first(self, points: Array, has_curve: bool = False) -> Points:
        """Markers that all stand for its first risk."""
        return replace(self.as_points(points, has_curve), rules=self.rules[:1] * len(points))

    def as_curve(self, points: Array) -> Curve:
        """A curve for its first risk."""
        name, rules = self.legend.heading, self.rules[0]
        return Curve(self.role, points, name, legend=self.legend, index=self.index, rules=rules)


def _own_risk(problem: Problem, rule: Rule) -> Array:
    """In the problem's own kind of number, even if a float prior or level chose the rule."""
    return risk_of(problem.rule(rule))


def _one_of_several(problem: Problem, is_unique: Callable[[], bool | None]) -> bool:
    """A figure says so only if that is known, and quick to know."""
    m, n, _ = problem.shape
    try:
        return max(m, n) <= _QUICK_SIZE and is_unique() is False
    except LimitError:
        return False


def minimax(problem: Problem, found: Minimax) -> Highlight:
    several = _one_of_several(problem, lambda: found.unique)
    word = problem.terms.minimax
    legend = LegendEntry(
        f"{capital(word)} rule" + (", one of several" if several else ""),
        lines([*described(found.rule), f"value {stated(found.value)}"]),
    )
    return Highlight(
        "minimax", _own_risk(problem, found.rule)[None], ((found.rule,),), word, legend
    )


def least_favourable(problem: Problem, found: Minimax) -> str:
    """Details of the least favourable prior."""
    assert found.prior is not None
    several = _one_of_several(problem, lambda: found.prior_unique)
    return lines([wording.numbers(found.prior), "one of several" if several else ""])


def bayes(request: Request, shown: ShownRules | None) -> list[Highlight]:
    """For each prior, every Bayes rule among those shown."""
    return [_bayes(request.problem, found, i, shown) for i, found in enumerate(request.bayes)]


def _bayes(problem: Problem, found: Bayes, index: int, shown: ShownRules | None) -> Highlight:
    groups: list[tuple[Rule, ...]] = [(found.rule,)]
    risks = [_own_risk(problem, found.rule)]
    if shown is not None and shown.complete and not found.unique:
        points = shown.bayes_for(problem, found.prior)
        groups = [tuple(point.rules) for point in points] or groups
        risks = [point.risk for point in points] or risks
    rules = [rule for group in groups for rule in group]
    value = f"{problem.terms.bayes_risk} {stated(found.value)}"
    uniform = len(found.prior) > 2 and len(set(found.prior)) == 1
    prior = "the uniform prior" if uniform else f"prior {wording.numbers(found.prior) or index + 1}"
    names = described(rules[0]) if len(rules) == 1 else [wording.shared_name(rules)]
    legend = LegendEntry(f"Bayes for {prior}", lines([*names, value]))
    label = wording.shared_name([found.rule])
    return Highlight("bayes", np.array(risks), tuple(groups), label, legend, index)


def level_name(test: Test) -> str:
    return f"Level α = {number(test.alpha)}"


def best_test(request: Request, test: Test) -> Highlight:
    composite = len(test.alternatives) > 1
    kind = "Uniformly most powerful" if test.uniformly_most_powerful else "Maximin-power"
    power = f"{'least power' if composite else 'power'} {stated(test.power)}"
    heading = f"{kind if composite else 'Most powerful'} test"
    details = [*described(test.rule, by_region=True), f"size {stated(test.size)}; {power}"]
    if test.confidence is not None:
        heading = "Threshold for new cases"
        details[-1] = f"in the sample: {details[-1]}"
        details.append(f"keeps the level with confidence {number(test.confidence)}")
    elif test.guarantee is not None:
        heading = "Best test on this sample"
        details += ["no guarantee for new cases", request.unmet or ""]
    legend = LegendEntry(heading, lines(details))
    risks = _own_risk(request.problem, test.rule)[None]
    label = "best test" if test.confidence is None else "for new cases"
    return Highlight("test", risks, ((test.rule,),), label, legend)


def marks(request: Request) -> list[Highlight]:
    found = []
    for index, mark in enumerate(request.marks):
        name = wording.fitted(mark.label)
        legend = LegendEntry(name, lines([wording.numbers(request.problem.terms.shown(mark.risk))]))
        rules = () if mark.rule is None else (mark.rule,)
        found.append(Highlight("mark", mark.risk[None], (rules,), name, legend, index))
    return found


def every(request: Request, shown: ShownRules) -> list[Highlight]:
    """For figures that draw them all alike."""
    problem = request.problem
    return [
        *([minimax(problem, problem.minimax())] if request.minimax else []),
        *bayes(request, shown),
        *([best_test(request, request.test)] if request.test else []),
        *marks(request),
    ]
