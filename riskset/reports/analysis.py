"""Everything that ``riskset solve`` reports on a problem, asked once for both text and JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from riskset.errors import LimitError, RiskSetError
from riskset.problem.admissibility import RiskTable
from riskset.problem.bayes import Bayes, ValueOfInformation
from riskset.problem.comparison import Comparison
from riskset.problem.minimax import Hurwicz, Minimax
from riskset.problem.problem import Problem
from riskset.problem.rules import Rule
from riskset.problem.testing import Test

T = TypeVar("T")
MAX_LISTED = 256
_MAX_ADMISSIBLE_WORK = 400  # observations × actions × states, for listing admissible rules alone


def within_limits(ask: Callable[[], T]) -> T | None:
    """An answer that a report can do without."""
    try:
        return ask()
    except LimitError:
        return None


@dataclass(frozen=True)
class Analysis:
    problem: Problem
    title: str | None = None
    priors: Sequence[Any] = ()
    prior_set: Any = None
    alpha: Any = None
    optimism: Any = None
    max_risk: Any = None

    @cached_property
    def risk_table(self) -> RiskTable | None:
        problem = self.problem
        listable = problem.has_few_rules(MAX_LISTED) and not problem.on_line
        return within_limits(problem.risk_table) if listable else None

    @cached_property
    def admissible(self) -> tuple[Rule, ...] | None:
        if self.risk_table is not None:
            return tuple(row.rule for row in self.risk_table.rows if row.admissible)
        game = self.problem.setting.game
        if self.problem.on_line or game.m > 3 or game.m * game.n * game.k > _MAX_ADMISSIBLE_WORK:
            return None
        return within_limits(self.problem.admissible_rules)

    @cached_property
    def bayes(self) -> list[tuple[Bayes, ValueOfInformation, Bayes | None]]:
        """For each prior: the Bayes rule, the value of information, the restricted Bayes rule."""
        if self.max_risk is not None and not self.priors:
            raise RiskSetError("max_risk caps a Bayes rule, so it needs a prior")
        problem, cap = self.problem, self.max_risk
        return [
            (
                problem.bayes(prior),
                problem.value_of_information(prior),
                None if cap is None else problem.bayes(prior, cap),
            )
            for prior in self.priors
        ]

    @cached_property
    def minimax(self) -> Minimax:
        return self.problem.minimax()

    @cached_property
    def non_random_minimax(self) -> Minimax | None:
        # Where the best of all rules does not randomise, no search can do better.
        if not self.minimax.rule.randomized and self.minimax.unique:
            return self.minimax
        return within_limits(lambda: self.problem.minimax(randomized=False))

    @cached_property
    def regret(self) -> Minimax | None:
        """Left out where regret is the loss itself."""
        return self.problem.regret().minimax() if self.problem.setting.game.floor.any() else None

    @cached_property
    def gamma_minimax(self) -> Minimax | None:
        return None if self.prior_set is None else self.problem.minimax(priors=self.prior_set)

    @cached_property
    def hurwicz(self) -> Hurwicz | None:
        return None if self.optimism is None else self.problem.hurwicz(self.optimism)

    @cached_property
    def comparison(self) -> Comparison | None:
        if self.problem.has_data:
            return None
        optimism = "1/2" if self.optimism is None else self.optimism
        return self.problem.compare(self.priors[0] if self.priors else None, optimism)

    @cached_property
    def tests(self) -> tuple[Test, Test | None] | None:
        """The most powerful test, and the most powerful non-random one."""
        if self.alpha is None:
            return None
        test = self.problem.neyman_pearson(self.alpha)
        simple = partial(self.problem.neyman_pearson, self.alpha, False)
        return test, within_limits(simple) if test.cut else test
