"""A decision rule, random or not."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from riskset.errors import LimitError, RiskSetError
from riskset.numbers.arrays import Array, Number, product, public, public_array, to_float
from riskset.numbers.printing import fraction, plain
from riskset.numbers.reading import read_number
from riskset.problem.display import Shown, shortened
from riskset.problem.labels import ByLabel
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line
from riskset.solvers.strategy import Strategy

MAX_MIXTURE_ENTRIES = 50_000_000
MAX_NUMBERED_RULES = 1_000
_MOST_RUNS = 200  # of observations with one behaviour; more would not be read


class Interval(NamedTuple):
    """What a rule does for low ≤ x < high. ``action`` is None where it randomises."""

    low: float
    high: float
    action: Any
    probabilities: ByLabel[Number]


@dataclass(frozen=True, eq=False, repr=False)
class Rule(Shown):
    """Get one from ``Problem.rule``, ``Problem.mix`` or any result."""

    setting: Setting
    strategy: Strategy
    weights: Array | None = None  # for which a solver found it Bayes, and those that broke ties

    @cached_property
    def risk(self) -> ByLabel[Number]:
        """The expected loss in each state; for a payoff table, minus the expected payoff."""
        return self.setting.states.numbers(self.setting.game.risk(self.strategy))

    @cached_property
    def probabilities(self) -> Array:
        """The probability of each action at each observation, as observations × actions."""
        return public_array(self.strategy.probabilities())

    @cached_property
    def randomized(self) -> bool:
        return bool(self.strategy.choice.max() >= self.setting.game.k)

    @cached_property
    def actions(self) -> ByLabel[Any] | None:
        """The action at each observation, or None if the rule randomises."""
        if self.randomized:
            return None
        labels = self.setting.actions.values
        return self.setting.space.labels.tag(labels[a] for a in self.strategy.choice.tolist())

    @cached_property
    def name(self) -> str | None:
        """None for a rule that randomises, or if the rules are too many to number."""
        return None if self.randomized else self.setting.naming.name(self.strategy.choice)

    @cached_property
    def label(self) -> str:
        """The shortest way to refer to the rule: a name, a mixture of names, or its behaviour."""
        setting, game = self.setting, self.setting.game
        # A number means something only if the rules are few enough to be listed in a table.
        numbered = not isinstance(setting.space, Line) and game.has_few_rules(MAX_NUMBERED_RULES)
        if self.randomized:
            parts = self.mixture() if game.n <= 40 and game.k <= 1000 else ()
            if not 0 < len(parts) <= 6 or any(
                setting.has_data and rule.label == rule.behaviour for _, rule in parts
            ):
                return self.behaviour
            gap = " " if setting.has_data else " × "
            return " + ".join(f"{fraction(weight)}{gap}{rule.label}" for weight, rule in parts)
        action = setting.actions[self.strategy.choice[0]]
        if self.name in setting.names:
            return plain(self.name)
        if not setting.has_data and not isinstance(setting.actions.values, range):
            return plain(action) if isinstance(action, str) else f"action {plain(action)}"
        return self.name if self.name and numbered else self.behaviour

    def mixture(self) -> tuple[tuple[Number, "Rule"], ...]:
        """Weights and non-random rules that behave as this rule does."""
        return self._mixture

    @cached_property
    def _mixture(self) -> tuple[tuple[Number, "Rule"], ...]:
        # One uniform draw picks the action at every observation; each stretch of it is a rule.
        game, choice = self.setting.game, self.strategy.choice
        split = np.flatnonzero(choice >= game.k)
        used, kinds = np.unique(choice[split] - game.k, return_inverse=True)
        totals = self.strategy.shares[used].cumsum(axis=1)
        totals = totals / totals[:, -1:]
        zero, one = self.setting.numbers(np.array([0, 1]))
        marks = sorted({zero, one, *totals.flat})
        stretches = [
            (low, high) for low, high in pairwise(marks) if high - low > game.tie * high / 100
        ]
        if len(stretches) * game.n > MAX_MIXTURE_ENTRIES:
            raise LimitError(
                f"this mixture has {len(stretches):,} rules of {game.n:,} actions, past the limit "
                f"of {MAX_MIXTURE_ENTRIES:,} in all; use .probabilities"
            )
        parts = []
        for low, high in stretches:
            picks = choice.copy()
            picks[split] = (totals <= low).sum(axis=1)[kinds]
            parts.append((public(high - low), Rule(self.setting, game.pure(picks))))
        return tuple(parts)

    def decide(self, x: Any = 0, rng: Any = None) -> Any:
        """The action for an observation, or an array of actions for an array of them.

        ``rng`` is a seed or a NumPy generator, used where the rule randomises.
        """
        setting, k = self.setting, self.setting.game.k
        columns = setting.space.locate(x)
        picks = np.array(self.strategy.choice[columns], np.intp, ndmin=1)
        split = picks >= k
        if split.any():
            totals = to_float(self.strategy.shares).cumsum(axis=1)[picks[split] - k]
            try:
                draws = np.random.default_rng(rng).random(len(totals))[:, None] * totals[:, -1:]
            except (TypeError, ValueError):
                raise RiskSetError("rng must be a seed from 0 up, or a NumPy generator") from None
            picks[split] = (totals <= draws).sum(axis=1)
        if np.ndim(columns) == 0:
            return setting.actions[picks[0]]
        labels = np.fromiter(setting.actions, object)
        simple = {type(label) for label in labels} in ({int}, {float}, {bool}, {str})
        return (np.array(labels.tolist()) if simple else labels)[picks]

    def mean_action(self) -> ByLabel[Number]:
        """For numeric actions, the mean at each observation. Under convex loss it is no worse."""
        values = [
            read_number(action, "a mean needs numeric actions") for action in self.setting.actions
        ]
        means = product(self.strategy.probabilities(), self.setting.numbers(np.array(values)))
        return self.setting.space.labels.numbers(means)

    def _runs(self) -> list[tuple[int, int]]:
        """The start and end of each run of observations at which the rule does the same."""
        choice, k = self.strategy.choice, self.setting.game.k
        if len(self.strategy.shares) > 1:
            first: dict[tuple[Any, ...], int] = {}
            rows = enumerate(map(tuple, self.strategy.shares.tolist()), k)
            choice = np.array([*range(k), *(first.setdefault(row, i) for i, row in rows)])[choice]
        starts = np.flatnonzero(choice[1:] != choice[:-1]) + 1
        return list(pairwise([0, *starts.tolist(), len(choice)]))

    def _chances(self, x: int) -> ByLabel[Number]:
        return self.setting.actions.numbers(self.strategy.probabilities(np.array([x]))[0])

    @cached_property
    def intervals(self) -> tuple[Interval, ...]:
        """For distributions and scores: the rule as ranges of x, from left to right."""
        space, game = self.setting.space, self.setting.game
        if not isinstance(space, Line):
            raise RiskSetError(
                "intervals need a likelihood of distributions or scores; use .actions"
            )
        found: list[Interval] = []
        for start, end in self._runs():
            low, high, chances = (
                float(space.ends[start]),
                float(space.ends[end]),
                self._chances(start),
            )
            sliver = (
                high - low < space.source.resolution
                and game.mass[start:end].sum() < space.source.sliver_mass
            )
            if found and (sliver or found[-1].probabilities == chances):
                found[-1] = found[-1]._replace(high=high)
            else:
                pick = self.strategy.choice[start]
                action = self.setting.actions[pick] if pick < game.k else None
                found.append(Interval(low, high, action, chances))
        return tuple(found)

    @property
    def threshold(self) -> float | None:
        """The least x from which the second of two actions is sure, if the rule is a threshold.

        A randomised rule also takes that action, by chance, in the interval just below.
        """
        second = [interval.probabilities[-1] for interval in self.intervals]
        if self.setting.game.k != 2 or second != sorted(second):
            return None
        return self.intervals[-1].low if second[-1] == 1 else np.inf

    @cached_property
    def behaviour(self) -> str:
        """The rule in words."""
        setting, space = self.setting, self.setting.space
        if not setting.has_data:
            return _doing(self._chances(0))
        runs: Sized = self.intervals if isinstance(space, Line) else self._runs()
        if len(runs) > _MOST_RUNS:
            return f"a rule that changes action {len(runs) - 1:,} times over the observations"
        if isinstance(space, Line):
            parts = [
                (part.probabilities, space.source.range(part.low, part.high))
                for part in self.intervals
            ]
        else:
            labels = space.labels.values
            parts = [(self._chances(low), _span(labels[low:end])) for low, end in self._runs()]
        if len(parts) == 1:
            return f"always {_doing(parts[0][0])}"
        places: dict[str, list[str]] = {}
        for chances, place in parts:
            places.setdefault(_doing(chances), []).append(place)
        word, comma = ("if", " or ") if isinstance(space, Line) else ("at", ", ")
        return shortened(
            [f"{doing} {word} {shortened(at, comma)}" for doing, at in places.items()], "; "
        )

    def __str__(self) -> str:
        same = self.label == self.behaviour or not self.setting.has_data
        return self.label if same else f"{self.label}: {self.behaviour}"

    def _facts(self) -> tuple[str, dict[str, Any]]:
        payoff = self.setting.quantity == "payoff"
        risk = self.setting.game.risk(self.strategy)
        shown = self.setting.states.numbers(-risk if payoff else risk)
        return "Rule", {"rule": str(self), "expected payoff" if payoff else "risk": shown}

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def __eq__(self, other: object) -> bool:
        """Rules are equal if they behave alike."""
        if not isinstance(other, Rule):
            return NotImplemented
        if isinstance(self.setting.space, Line) and isinstance(other.setting.space, Line):
            return self.intervals == other.intervals
        if self.randomized and other.randomized:
            return np.array_equal(self.probabilities, other.probabilities)
        return np.array_equal(self.strategy.choice, other.strategy.choice)

    def __hash__(self) -> int:
        if isinstance(self.setting.space, Line):
            return hash(self.intervals)
        return hash(np.minimum(self.strategy.choice.astype(int), self.setting.game.k).tobytes())


def _doing(chances: ByLabel[Number]) -> str:
    taken = {plain(action): chance for action, chance in chances.to_dict().items() if chance}
    if len(taken) == 1:
        return next(iter(taken))
    parts = [f"{action} with probability {fraction(chance)}" for action, chance in taken.items()]
    return shortened(parts, " and ")


def _span(labels: Any) -> str:
    if len(labels) > 3:
        return f"{plain(labels[0])} to {plain(labels[-1])}"
    return ", ".join(map(plain, labels))
