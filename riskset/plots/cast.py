"""Which rules a figure shows, with the problem's verdict on each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskset.decision.rule import Rule
from riskset.errors import LimitError
from riskset.experiments.line import Line
from riskset.numbers.arrays import Array, is_exact, to_float
from riskset.plots import style
from riskset.plots.geometry import travelled
from riskset.plots.wording import shared_name
from riskset.problem import Problem

MAX_LISTED = 750
MAX_LISTED_MANY_STATES = 100
MAX_CORNERS = 30
_APART = 0.01  # of the boundary's extent; nearer vertices would be one blot
_FEW_STATES = 5
_SAMPLE = 24
_SAMPLE_CELLS = 20_000_000  # states × observations × actions, summed over the sample
_MOST_LABELS = 20


@dataclass(frozen=True, eq=False)
class Spot:
    """The rules that share a risk, or the part of it that a figure shows."""

    risk: Array
    admissible: list[Rule]
    dominated: list[Rule]

    @property
    def rules(self) -> list[Rule]:
        return self.admissible + self.dominated

    @property
    def colour(self) -> str:
        return style.INK if self.admissible else "#555555"

    @property
    def label(self) -> str:
        if self.admissible and self.dominated:
            return f"{shared_name(self.admissible)} ({shared_name(self.dominated)})"
        return shared_name(self.rules)


@dataclass(frozen=True)
class Cast:
    """``complete`` says that every non-random rule is here."""

    spots: list[Spot]
    complete: bool
    heading: str = "Admissible rule"

    @property
    def admissible(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.admissible]

    @property
    def dominated(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.dominated]

    def worth_naming(self, most: int = _MOST_LABELS) -> list[Spot]:
        """Every spot if they are few, else the admissible ones if those are."""
        ordered = sorted(self.spots, key=lambda spot: not spot.admissible)
        return next((spots for spots in (ordered, self.admissible) if len(spots) <= most), [])

    def bayes_for(self, problem: Problem, prior: Any) -> list[Spot]:
        return [spot for spot in self.spots if problem.bayes_priors(spot.rules[0]).contains(prior)]

    def on(self, states: list[int]) -> "Cast":
        """The same rules and verdicts, placed by their risks in these states alone."""
        spots = (Spot(s.risk[states], s.admissible, s.dominated) for s in self.spots)
        return Cast(_merged(spots), self.complete, self.heading)


def every_rule(problem: Problem) -> Cast | None:
    """None if the non-random rules are too many to draw."""
    game = problem._setting.game
    limit = MAX_LISTED if game.m <= _FEW_STATES else MAX_LISTED_MANY_STATES
    if isinstance(problem._setting.experiment, Line) or game.n > 20 or game.k**game.n > limit:
        return None
    try:
        good = {tuple(rule.strategy.choice.tolist()) for rule in problem.admissible_rules()}
    except LimitError:
        return None
    spots = (_spot(r, tuple(r.strategy.choice.tolist()) in good) for r in problem.rules())
    return Cast(_merged(spots), complete=True)


def two_state_rules(problem: Problem, boundary: Array) -> Cast:
    """Every rule, or failing that one at each vertex of the lower boundary, if those are few."""
    if (cast := every_rule(problem)) is not None:
        return cast
    inner = np.flatnonzero(np.diff(travelled(boundary)[:-1] // _APART)) + 1
    if len(inner) > MAX_CORNERS:
        return Cast([], complete=False)
    # A vertex is Bayes for the prior at right angles to the chord between its neighbours.
    normals = np.abs(boundary[inner + 1] - boundary[inner - 1])[:, ::-1]
    priors = [normal / normal.sum() for normal in normals if normal.any()]
    return _bayes_rules(problem, [[1, 0], *priors, [0, 1]], "Admissible rule at a vertex")


def some_rules(problem: Problem) -> Cast:
    """Every rule, or failing that the Bayes rules for a fixed spread of priors."""
    if (cast := every_rule(problem)) is not None:
        return cast
    game = problem._setting.game
    most = _SAMPLE if game.m <= 2 * _FEW_STATES else _SAMPLE // 4
    count = max(3, min(most, _SAMPLE_CELLS // (game.m * game.n * game.k)))
    weights = 1 + (100 * np.random.default_rng(0).exponential(size=(count, game.m))).astype(int)
    rows = problem._setting.numbers(weights)
    return _bayes_rules(problem, rows / rows.sum(axis=1, keepdims=True), "Some admissible rules")


def _bayes_rules(problem: Problem, priors: Iterable[Any], heading: str) -> Cast:
    spots = _merged(_spot(problem.bayes(prior).rule, True) for prior in priors)
    return Cast([Spot(spot.risk, spot.admissible[:1], []) for spot in spots], False, heading)


def _spot(rule: Rule, admissible: bool) -> Spot:
    return Spot(
        rule.setting.game.risk(rule.strategy), [rule] * admissible, [rule] * (not admissible)
    )


def _merged(spots: Iterable[Spot]) -> list[Spot]:
    listed = list(spots)
    if not listed:
        return []
    risks = np.array([spot.risk for spot in listed])
    if not is_exact(risks):  # float sums of the same terms differ in their last digits
        spread = np.ptp(risks, axis=0) + 2e-6 * np.abs(risks).max(axis=0)
        risks = to_float(risks / np.where(spread > 0, spread, 1)).round(9)
    places: dict[tuple[Any, ...], Spot] = {}
    for spot, key in zip(listed, map(tuple, risks.tolist()), strict=True):
        shared = places.setdefault(key, Spot(spot.risk, [], []))
        shared.admissible.extend(spot.admissible)
        shared.dominated.extend(spot.dominated)
    return list(places.values())
