"""The front object: a decision problem, and every question that can be asked of it."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Array, Number, public_array
from riskset.numbers.printing import brief, plain
from riskset.problem import rule_specs
from riskset.problem.admissibility import (
    MAX_TABLE_RULES,
    Admissibility,
    RiskTable,
    admissibility,
    admissible_rules,
    risk_table,
)
from riskset.problem.bayes import (
    Bayes,
    BayesPriors,
    ValueOfInformation,
    bayes,
    value_of_information,
)
from riskset.problem.building import build
from riskset.problem.comparison import Comparison, compare
from riskset.problem.display import html_table
from riskset.problem.labels import ByLabel
from riskset.problem.minimax import Hurwicz, Minimax, hurwicz, minimax
from riskset.problem.models import shortcuts
from riskset.problem.risk_set import RiskSet
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line
from riskset.problem.tables import read_table
from riskset.problem.testing import Test, neyman_pearson, null_states


class Problem:
    """A loss (or payoff) table and, if there are data, a likelihood; one row per state.

    ``prior`` is the default for questions that need one, and ``rules`` maps a book's own names
    to rules. ``rows`` says whether the loss table's rows are "states" or "actions", where labels
    cannot. ``exact`` forces rational or float arithmetic.

    >>> oil = Problem(loss=[[0, 10, 5], [12, 1, 6]], likelihood=[[0.3, 0.7], [0.6, 0.4]])
    >>> oil.minimax().value, oil.minimax().rule.label
    (Fraction(261, 59), '35/59 d4 + 24/59 d6')
    >>> Problem(loss=[[2, 2], [3, 3]]).risk_set().vertices
    ((Fraction(2, 1), Fraction(3, 1)),)
    """

    setting: Setting
    _prior: Any = None

    def __init__(
        self,
        loss: Any = None,
        likelihood: Any = None,
        *,
        payoff: Any = None,
        states: Iterable[Any] | None = None,
        actions: Iterable[Any] | None = None,
        observations: Iterable[Any] | None = None,
        prior: Any = None,
        rules: Mapping[str, Any] | None = None,
        rows: str | None = None,
        exact: bool | None = None,
    ) -> None:
        if (loss is None) == (payoff is None):
            raise RiskSetError(
                "give either loss or payoff" + ("" if loss is None else ", not both")
            )
        quantity, table = ("loss", loss) if payoff is None else ("payoff", payoff)
        labels = {"state": states, "action": actions, "observation": observations}
        setting, prior = build(quantity, table, likelihood, labels, rows, exact, prior)
        self.setting = setting if rules is None else rule_specs.with_names(setting, rules)
        self._prior = None if prior is None else setting.read_prior(prior)

    @classmethod
    def _of(cls, setting: Setting, prior: Any = None) -> "Problem":
        problem = cls.__new__(cls)
        problem.setting, problem._prior = setting, prior
        return problem

    @classmethod
    def from_risk_points(cls, points: Any, **options: Any) -> "Problem":
        """The problem whose risk set is the hull of these risk vectors, listed or keyed by name."""
        return cls(read_table(points, "points"), rows="actions", **options)

    @classmethod
    def testing(
        cls, likelihood: Any, null: Any = None, costs: Any = (1, 1), **options: Any
    ) -> "Problem":
        """Keep or reject the ``null`` states; ``costs`` are those of type I and type II errors."""
        options = {"actions": rule_specs.TEST_ACTIONS, **options}
        if isinstance(likelihood, Mapping) and null is not None and options.get("rows") is None:
            named = set(null) if isinstance(null, list | set) else {null}
            options["rows"] = "states" if named <= set(likelihood) else None
        blank = cls(lambda state, action: 0, likelihood, **options)
        if len(blank.actions) != 2:
            raise RiskSetError(f"a test needs exactly two actions, not {len(blank.actions)}")
        return cls._of(shortcuts.as_test(blank.setting, null, costs), blank._prior)

    @classmethod
    def from_scores(
        cls,
        labels: Any,
        scores: Any,
        costs: Any = (1, 1),
        sample_weight: Any = None,
        *,
        positive: Any = None,
    ) -> "Problem":
        """Where to cut a classifier's scores; ``costs`` are for false positives and negatives.

        States and actions are the two classes. The default prior is their shares of the sample.
        """
        return cls._of(*shortcuts.classifier(labels, scores, costs, sample_weight, positive))

    def iid(self, n: int) -> "Problem":
        """The problem with n independent observations."""
        return self._of(shortcuts.repeated(self.setting, n), self._prior)

    def with_prior(self, prior: Any) -> "Problem":
        """The problem with another default prior."""
        return self._of(self.setting, self.setting.read_prior(prior))

    def with_rules(self, rules: Mapping[str, Any]) -> "Problem":
        """The problem with a book's own names for some of its rules."""
        return self._of(rule_specs.with_names(self.setting, rules), self._prior)

    def regret(self) -> "Problem":
        """The problem whose loss is the shortfall from each state's best action."""
        setting = self.setting.with_loss(self.setting.game.excess)
        return self._of(replace(setting, quantity="regret"), self._prior)

    @property
    def states(self) -> tuple[Any, ...]:
        return tuple(self.setting.states)

    @property
    def actions(self) -> tuple[Any, ...]:
        return tuple(self.setting.actions)

    @cached_property
    def observations(self) -> tuple[Any, ...]:
        return tuple(self.setting.space.labels)

    @property
    def exact(self) -> bool:
        return self.setting.game.exact

    @property
    def has_data(self) -> bool:
        return self.setting.has_data

    @property
    def on_line(self) -> bool:
        """Whether the data come from distributions or scores, so that rules have ``intervals``."""
        return isinstance(self.setting.space, Line)

    @property
    def quantity(self) -> str:
        """What the user's table holds: "loss", "payoff" or "regret"."""
        return self.setting.quantity

    @cached_property
    def loss(self) -> Array:
        """States × actions; for a payoff table, minus the payoff."""
        return public_array(self.setting.game.loss)

    @cached_property
    def likelihood(self) -> Array:
        """States × observations; one column of ones without data."""
        return public_array(self.setting.game.likelihood)

    @property
    def prior(self) -> ByLabel[Number] | None:
        return None if self._prior is None else self.setting.states.numbers(self._prior)

    @property
    def null(self) -> tuple[Any, ...]:
        """With two actions, the states where the first loses less."""
        return tuple(itertools.compress(self.states, null_states(self.setting)))

    def shown(self, loss: Any) -> Any:
        """A loss or risk in the terms of the user's table."""
        return 0 - loss if self.quantity == "payoff" else loss

    @cached_property
    def n_rules(self) -> int:
        return int(self.setting.game.k**self.setting.game.n)

    def has_few_rules(self, most: int) -> bool:
        """``n_rules <= most``, without working out a vast number."""
        return self.setting.game.has_few_rules(most)

    def rules(self) -> Iterator[Rule]:
        """The non-random rules d1, d2, …, with the last observation changing fastest."""
        game = self.setting.game
        choices = itertools.product(range(game.k), repeat=game.n)
        return (Rule(self.setting, game.pure(np.array(choice))) for choice in choices)

    def rule(self, spec: Any) -> Rule:
        """A rule from its name, one action per observation, a mapping or function of the
        observation, or an observations × actions table of probabilities."""
        return rule_specs.read_rule(self.setting, spec)

    def mix(self, parts: Iterable[tuple[Any, Any]]) -> Rule:
        """A mixture, from (weight, rule) pairs."""
        return rule_specs.mix(self.setting, parts)

    def risk_set(self) -> RiskSet:
        return self._risk_set

    @cached_property
    def _risk_set(self) -> RiskSet:
        return RiskSet(self.setting)

    def _prior_or(self, prior: Any) -> Any:
        if prior is None and self._prior is None:
            raise RiskSetError("a prior is needed, and the problem has none of its own")
        return self._prior if prior is None else prior

    def bayes(self, prior: Any = None, max_risk: Any = None, randomized: bool = True) -> Bayes:
        """A Bayes rule; with ``max_risk``, the best within one cap on the risk or one per state."""
        return bayes(self.setting, self._prior_or(prior), max_risk, randomized)

    def bayes_priors(self, rule: Any) -> BayesPriors:
        return BayesPriors(self.rule(rule))

    def value_of_information(self, prior: Any = None) -> ValueOfInformation:
        return value_of_information(self.setting, self._prior_or(prior))

    def minimax(self, randomized: bool = True, priors: Any = None, method: str = "auto") -> Minimax:
        """The best worst case over the states, or over the hull of ``priors`` (Γ-minimax).

        ``method="lp"`` starts from ``scipy.optimize.linprog`` whatever the problem's shape.
        """
        return minimax(self.setting, randomized, priors, method)

    def hurwicz(self, optimism: Any) -> Hurwicz:
        """The best non-random rule when ``optimism`` weighs its best case against its worst."""
        return hurwicz(self.setting, optimism)

    def compare(self, prior: Any = None, optimism: Any = "1/2") -> Comparison:
        """For a table without data, each action under the classical criteria."""
        return compare(self.setting, self._prior if prior is None else prior, optimism)

    def neyman_pearson(self, alpha: Any, randomized: bool = True) -> Test:
        """The test of size at most ``alpha`` with the greatest least power."""
        return neyman_pearson(self.setting, alpha, randomized)

    def admissibility(self, rule: Any, randomized: bool = True) -> Admissibility:
        return admissibility(self.rule(rule), randomized)

    def admissible_rules(self, randomized: bool = True) -> tuple[Rule, ...]:
        """The non-random rules that no rule dominates; or that no non-random rule does."""
        return admissible_rules(self.setting, randomized)

    def risk_table(self) -> RiskTable:
        """Every non-random rule with its risk and its verdict."""
        if not self.has_few_rules(MAX_TABLE_RULES):
            raise LimitError(f"a risk table lists at most {MAX_TABLE_RULES:,} rules")
        return risk_table(list(self.rules()))

    def __repr__(self) -> str:
        game = self.setting.game
        data = f"{game.n:,} observations" if self.has_data else "no data"
        kind = "exact" if self.exact else "float"
        return (
            f"<Problem: {self.quantity} of {game.m:,} states × {game.k:,} actions, {data}, {kind}>"
        )

    def _repr_html_(self) -> str | None:
        game = self.setting.game
        if game.m > 30 or game.k > 30:
            return None

        def table(caption: str, columns: Sequence[Any], cells: Array) -> str:
            rows = [[plain(s), *map(brief, row)] for s, row in zip(self.states, cells, strict=True)]
            return html_table(caption, ["state", *map(plain, columns)], rows)

        html = table(self.quantity.capitalize(), self.actions, self.shown(self.loss))
        if self.has_data and game.n <= 30:
            html += table("Likelihood", self.observations, self.likelihood)
        return html
