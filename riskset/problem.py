"""The front object: a decision problem, and every question that can be asked of it."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from riskset.criteria.admissibility import (
    MAX_TABLE_RULES,
    Admissibility,
    admissibility,
    admissible_rules,
)
from riskset.criteria.bayes import Bayes, bayes
from riskset.criteria.bayes_priors import BayesPriors
from riskset.criteria.comparison import Comparison, compare
from riskset.criteria.hurwicz import Hurwicz, hurwicz
from riskset.criteria.information import ValueOfInformation, value_of_information
from riskset.criteria.minimax import Minimax, minimax
from riskset.criteria.neyman_pearson import Test, neyman_pearson, null_states
from riskset.criteria.restricted_bayes import restricted_bayes
from riskset.criteria.risk_set import RiskSet
from riskset.criteria.risk_table import RiskTable, risk_table
from riskset.decision import rule_reading, two_actions
from riskset.decision.building import Options, build
from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.errors import LimitError, RiskSetError
from riskset.experiments.experiment import Experiment
from riskset.numbers.arrays import Array, Number, public_array
from riskset.numbers.printing import brief, plain
from riskset.tables.labels import ByLabel, Labels
from riskset.tables.table import read_table
from riskset.vocabulary.display import html_table
from riskset.vocabulary.terms import LOSS, PAYOFF, REGRET, Terms


class Shape(NamedTuple):
    """How many there are of each. On a number line, the observations are cells."""

    states: int
    observations: int
    actions: int


class AllLabels(NamedTuple):
    """The labels of the two sides of the loss table."""

    states: Labels
    actions: Labels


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

    _setting: Setting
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
        terms, table = (LOSS, loss) if payoff is None else (PAYOFF, payoff)
        options = Options.read(
            states=states,
            actions=actions,
            observations=observations,
            prior=prior,
            rows=rows,
            exact=exact,
        )
        self._set_up(*build(terms, table, likelihood, options), rules)

    def _set_up(self, setting: Setting, prior: Any, rules: Mapping[str, Any] | None) -> None:
        self._setting = setting if rules is None else rule_reading.with_names(setting, rules)
        self._prior = None if prior is None else setting.read_prior(prior)

    @classmethod
    def _of(cls, setting: Setting, prior: Any = None) -> "Problem":
        """From a prior that has been read already."""
        problem = cls.__new__(cls)
        problem._setting, problem._prior = setting, prior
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
        problem, rules = cls.__new__(cls), options.pop("rules", None)
        problem._set_up(
            *two_actions.testing(likelihood, null, costs, Options.read(**options)), rules
        )
        return problem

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
        return cls._of(*two_actions.classifier(labels, scores, costs, sample_weight, positive))

    def iid(self, n: int) -> "Problem":
        """The problem with n independent observations."""
        return self._of(self._setting.repeated(n), self._prior)

    def with_prior(self, prior: Any) -> "Problem":
        """The problem with another default prior."""
        return self._of(self._setting, self._setting.read_prior(prior))

    def with_rules(self, rules: Mapping[str, Any]) -> "Problem":
        """The problem with a book's own names for some of its rules."""
        return self._of(rule_reading.with_names(self._setting, rules), self._prior)

    def regret(self) -> "Problem":
        """The problem whose loss is the shortfall from each state's best action."""
        setting = self._setting.with_loss(self._setting.game.regret)
        return self._of(replace(setting, terms=REGRET), self._prior)

    @property
    def states(self) -> tuple[Any, ...]:
        return tuple(self._setting.states)

    @property
    def actions(self) -> tuple[Any, ...]:
        return tuple(self._setting.actions)

    @cached_property
    def observations(self) -> tuple[Any, ...]:
        return tuple(self._setting.experiment.observations)

    @property
    def exact(self) -> bool:
        return self._setting.game.exact

    @property
    def has_data(self) -> bool:
        return self._setting.experiment.has_data

    @property
    def experiment(self) -> Experiment:
        """What is observed, without the loss."""
        return self._setting.experiment

    @property
    def shape(self) -> Shape:
        """The numbers of states, observations and actions."""
        return Shape(self._setting.game.m, self._setting.game.n, self._setting.game.k)

    @property
    def labels(self) -> AllLabels:
        """The labels of the states and actions, with the forgiving lookup that arguments get."""
        return AllLabels(self._setting.states, self._setting.actions)

    @property
    def is_regret(self) -> bool:
        """Whether the least loss is 0 in every state, so that regret is the loss itself."""
        return not self._setting.game.least_loss.any()

    @property
    def terms(self) -> Terms:
        """What each quantity is called for this kind of table, and its sign."""
        return self._setting.terms

    @property
    def quantity(self) -> str:
        """What the user's table holds: "loss", "payoff" or "regret"."""
        return self.terms.quantity

    @cached_property
    def loss(self) -> Array:
        """States × actions; for a payoff table, minus the payoff."""
        return public_array(self._setting.game.loss)

    @cached_property
    def likelihood(self) -> Array:
        """States × observations; one column of ones without data."""
        return public_array(self._setting.game.likelihood)

    @property
    def prior(self) -> ByLabel[Number] | None:
        return None if self._prior is None else self._setting.states.numbers(self._prior)

    @property
    def null(self) -> tuple[Any, ...]:
        """With two actions, the states where the first loses less."""
        return tuple(itertools.compress(self.states, null_states(self._setting)))

    @cached_property
    def n_rules(self) -> int:
        return int(self._setting.game.k**self._setting.game.n)

    def can_list_rules(self, most: int) -> bool:
        """Whether the observations are listed and the non-random rules are at most this many."""
        return self._setting.can_list_rules(most)

    @property
    def rule_names(self) -> tuple[str, ...]:
        """A book's own names, as given by ``rules``."""
        return tuple(self._setting.names)

    @property
    def numbers_rules(self) -> bool:
        """Whether d1, d2, … name the rules in our order. A book's own numbering turns that off."""
        return self._setting.naming.numbered

    def find_rule(self, name: str) -> Rule | None:
        """The rule of this name, if there is one."""
        strategy = rule_reading.find_named(self._setting, name)
        return None if strategy is None else self.rule(name)

    def rules(self) -> Iterator[Rule]:
        """The non-random rules d1, d2, …, with the last observation changing fastest."""
        game = self._setting.game
        choices = itertools.product(range(game.k), repeat=game.n)
        return (Rule(self._setting, game.pure(np.array(choice))) for choice in choices)

    def rule(self, spec: Any) -> Rule:
        """A rule from its name, one action per observation, a mapping or function of the
        observation, or an observations × actions table of probabilities."""
        return rule_reading.read_rule(self._setting, spec)

    def mix(self, parts: Iterable[tuple[Any, Any]]) -> Rule:
        """A mixture, from (weight, rule) pairs."""
        return rule_reading.mix(self._setting, parts)

    def risk_set(self) -> RiskSet:
        return self._risk_set

    @cached_property
    def _risk_set(self) -> RiskSet:
        return RiskSet(self._setting)

    def _prior_or(self, prior: Any) -> Any:
        if prior is None and self._prior is None:
            raise RiskSetError("a prior is needed, and the problem has none of its own")
        return self._prior if prior is None else prior

    def bayes(self, prior: Any = None, max_risk: Any = None, randomized: bool = True) -> Bayes:
        """A Bayes rule; with ``max_risk``, the best within one cap on the risk or one per state."""
        if max_risk is None:
            return bayes(self._setting, self._prior_or(prior))
        return restricted_bayes(self._setting, self._prior_or(prior), max_risk, randomized)

    def bayes_priors(self, rule: Any) -> BayesPriors:
        return BayesPriors(self.rule(rule))

    def value_of_information(self, prior: Any = None) -> ValueOfInformation:
        return value_of_information(self._setting, self._prior_or(prior))

    def minimax(self, randomized: bool = True, priors: Any = None, method: str = "auto") -> Minimax:
        """The best worst case over the states, or over the hull of ``priors`` (Γ-minimax).

        ``method="lp"`` starts from ``scipy.optimize.linprog`` whatever the problem's shape.
        """
        return minimax(self._setting, randomized, priors, method)

    def hurwicz(self, optimism: Any) -> Hurwicz:
        """The best non-random rule when ``optimism`` weighs its best case against its worst."""
        return hurwicz(self._setting, optimism)

    def compare(self, prior: Any = None, optimism: Any = "1/2") -> Comparison:
        """For a table without data, each action under the classical criteria."""
        return compare(self._setting, self._prior if prior is None else prior, optimism)

    def neyman_pearson(self, alpha: Any, randomized: bool = True) -> Test:
        """The test of size at most ``alpha`` with the greatest least power."""
        return neyman_pearson(self._setting, alpha, randomized)

    def admissibility(self, rule: Any, randomized: bool = True) -> Admissibility:
        return admissibility(self.rule(rule), randomized)

    def admissible_rules(self, randomized: bool = True) -> tuple[Rule, ...]:
        """The non-random rules that no rule dominates; or that no non-random rule does."""
        return admissible_rules(self._setting, randomized)

    def risk_table(self) -> RiskTable:
        """Every non-random rule with its risk and its verdict."""
        if not self._setting.game.has_few_rules(MAX_TABLE_RULES):
            raise LimitError(f"a risk table lists at most {MAX_TABLE_RULES:,} rules")
        return risk_table(list(self.rules()))

    def __repr__(self) -> str:
        game = self._setting.game
        data = f"{game.n:,} observations" if self.has_data else "no data"
        kind = "exact" if self.exact else "float"
        return (
            f"<Problem: {self.quantity} of {game.m:,} states × {game.k:,} actions, {data}, {kind}>"
        )

    def _repr_html_(self) -> str | None:
        game = self._setting.game
        if game.m > 30 or game.k > 30:
            return None

        def table(caption: str, columns: Sequence[Any], cells: Array) -> str:
            rows = [[plain(s), *map(brief, row)] for s, row in zip(self.states, cells, strict=True)]
            return html_table(caption, ["state", *map(plain, columns)], rows)

        html = table(self.quantity.capitalize(), self.actions, self.terms.shown(self.loss))
        if self.has_data and game.n <= 30:
            html += table("Likelihood", self.observations, self.likelihood)
        return html
