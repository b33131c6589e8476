"""The priors for which a given rule is Bayes."""

from __future__ import annotations  # so that help() shows the types by their short names

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError
from riskset.numbers.arrays import Number
from riskset.numbers.printing import fraction, plain, shortened, vector
from riskset.solvers.cones import prior_corners
from riskset.solvers.deviations import is_bayes
from riskset.tables.argument_types import PriorLike
from riskset.tables.labels import ByLabel
from riskset.vocabulary.display import Shown


@dataclass(frozen=True, eq=False, repr=False)
class BayesPriors(Shown):
    """The priors for which a rule is Bayes, from `Problem.bayes_priors`.

    They form a convex polytope, which may be empty.

    Attributes
    ----------
    rule : Rule
        The rule in question.

    Examples
    --------
    >>> from riskset import Problem
    >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
    >>> oil.bayes_priors("d4").interval
    (Fraction(24, 59), Fraction(2, 3))
    >>> oil.bayes_priors("d2").interval is None
    True
    """

    rule: Rule

    @cached_property
    def vertices(self) -> tuple[ByLabel[Number], ...]:
        """The priors at the corners of the polytope, sorted; empty if the rule is never Bayes."""
        setting = self.rule.setting
        corners = prior_corners(setting.game, self.rule.strategy)
        return tuple(sorted(setting.states.numbers(corner) for corner in corners))

    @property
    def interval(self) -> tuple[Number, Number] | None:
        """With two states, the range of the first one's probability; None if there is none."""
        if self.rule.setting.game.m != 2:
            raise RiskSetError("an interval of priors needs two states; use .vertices or .contains")
        return (self.vertices[0].at(0), self.vertices[-1].at(0)) if self.vertices else None

    def contains(self, prior: PriorLike) -> bool:
        """Whether the rule is Bayes for a prior. This does not need the vertices.

        Parameters
        ----------
        prior : list, mapping or "uniform"
            One probability per state.

        Returns
        -------
        bool

        Examples
        --------
        >>> from riskset import Problem
        >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
        >>> oil.bayes_priors("d4").contains("uniform"), oil.bayes_priors("d4").contains([1, 0])
        (True, False)
        """
        weights = self.rule.setting.read_prior(prior)
        game = self.rule.setting.matching(weights).game
        return is_bayes(game, self.rule.strategy, weights)

    def _facts(self) -> tuple[str, dict[str, Any]]:
        states = self.rule.setting.states
        if not self.vertices:
            region = {"priors": "none"}
        elif len(states) == 2:
            low, high = (fraction(self.vertices[end].at(0)) for end in (0, -1))
            region = {f"P({plain(states[0])})": low if low == high else f"from {low} to {high}"}
        else:
            region = {"corners": shortened([vector(v, fraction) for v in self.vertices])}
        return "Priors for which the rule is Bayes", {"rule": self.rule, **region}
