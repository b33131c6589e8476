"""A problem's tables with their labels: what rules and results need to know of their problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import (
    Array,
    Number,
    Scalar,
    is_exact,
    like,
    public,
    survives_rounding,
    to_float,
)
from riskset.numbers.printing import brief
from riskset.numbers.reading import entry, settle
from riskset.numbers.tails import as_floats
from riskset.problem.labels import Labels, fold
from riskset.problem.naming import Names
from riskset.problem.probabilities import distributions
from riskset.problem.spaces import Line, Space
from riskset.problem.tables import as_mapping, is_list, read_vector
from riskset.solvers.game import Game
from riskset.solvers.strategy import Strategy

T = TypeVar("T")
_MAX_REFINEMENTS = 12


def is_uniform(prior: object) -> bool:
    """Whether a prior is given by the one word that stands for one."""
    return isinstance(prior, str) and fold(prior) == "uniform"


def are_priors(raw: object) -> bool:
    """Whether this is a list of priors, and not the probabilities of one."""
    if not isinstance(raw, list) or not raw:
        return False
    return is_list(raw[0]) or isinstance(raw[0], Mapping) or any(map(is_uniform, raw))


@dataclass(frozen=True, eq=False)
class Setting:
    """``quantity`` is what the user's table holds: "loss", "payoff" or "regret"."""

    game: Game
    states: Labels
    actions: Labels
    space: Space
    quantity: str = "loss"
    has_data: bool = True
    forced: bool = False  # exact=True was asked for
    names: dict[str, Strategy] = field(default_factory=dict)

    def shown(self, loss: Scalar) -> Number:
        """A loss in the terms of the user's table."""
        return public(-loss if self.quantity == "payoff" else loss)

    @property
    def symbol(self) -> str:
        """The letter for a rule's result in one state: its risk, or its expected payoff."""
        return "E" if self.quantity == "payoff" else "R"

    @property
    def continuous(self) -> bool:
        """Whether the observations are cells that stand in for a continuous number."""
        return isinstance(self.space, Line) and bool(self.space.source.resolution)

    @cached_property
    def naming(self) -> Names:
        return Names(self.game, self.names, None if self.has_data else self.actions)

    @cached_property
    def floating(self) -> "Setting":
        if not self.game.exact:
            return self
        loss = settle(self.game.loss, exact=False)
        return replace(self, game=Game(loss, as_floats(self.game.likelihood)))

    @cached_property
    def _needs_exact(self) -> bool:
        return self.game.exact and not survives_rounding(self.game.loss)

    def matching(self, *arrays: Array) -> "Setting":
        """The setting to solve in: floats, unless these numbers are exact too."""
        return self if all(map(is_exact, arrays)) else self.floating

    def numbers(self, values: Array) -> Array:
        return like(self.game.loss, values)

    def with_loss(self, loss: Array) -> "Setting":
        setting = self.matching(loss)
        return replace(setting, game=setting.game.with_loss(setting.numbers(loss)))

    def with_data(self, likelihood: Array, space: Space) -> "Setting":
        """The same losses with other observations, to which the named rules do not apply."""
        return replace(self, game=Game(self.game.loss, likelihood), space=space, names={})

    def of_states(self, states: list[Any]) -> "Setting":
        """The problem in some of its states, on the cells that it has now."""
        rows = [self.states.index(state) for state in states]
        game = Game(self.game.loss[rows], self.game.likelihood[rows])
        labels = Labels("state", [self.states[row] for row in rows])
        return replace(self, game=game, states=labels, space=Space(self.space.labels))

    def on(self, space: Line) -> "Setting":
        """The same problem with its sample space cut differently."""
        if space is self.space:
            return self
        likelihood = space.source.measure(space.edges)
        likelihood = likelihood if self.game.exact else to_float(likelihood)
        return self.with_data(likelihood, space)

    def refined(
        self, solve: Callable[["Setting"], tuple[Strategy, T]]
    ) -> tuple["Setting", Strategy, T]:
        """Solve; on a number line, cut finer where the rule changes and solve again."""
        setting = self
        strategy, found = solve(setting)
        for _ in range(_MAX_REFINEMENTS):
            space = setting.space
            if not isinstance(space, Line):
                break
            finer = space.around_changes(strategy.choice, setting.game.mass)
            if finer is space:
                break
            setting = setting.on(finer)
            strategy, found = solve(setting)
        return setting, strategy, found

    def _read(self, entries: Array, read: Callable[[Array, bool | None], Array]) -> Array:
        """Floats that stand for nothing simpler make it a float question, if the table allows."""
        values = read(entries, True if self.forced else None if self.game.exact else False)
        if not is_exact(values) and self._needs_exact:
            return read(entries, True)
        return values

    def read_prior(self, raw: Any, name: str = "prior") -> Array:
        """One probability per state, from a list, a mapping or the word "uniform"."""
        if is_uniform(raw):
            return np.repeat(self.numbers(np.array([1])) / self.game.m, self.game.m)
        if isinstance(raw, str):
            raise RiskSetError(
                f'{name} must be "uniform" or one probability per state, not {quote(raw)}'
            )

        def read(entries: Array, exact: bool | None) -> Array:
            return distributions(entries[None], exact, name, None, self.states).ravel()

        return self._read(read_vector(raw, self.states, name), read)

    def read_vector(self, raw: Any, name: str) -> Array:
        return self._read(read_vector(raw, self.states, name), settle)

    def read_caps(self, raw: Any) -> tuple[Array, Array]:
        """The indices of the capped states, ascending, and their caps.

        One number caps every state, a list has one cap per state, and a mapping names some.
        """
        name, everywhere = "max_risk", np.arange(self.game.m)
        keyed = as_mapping(raw)
        if keyed is None and is_list(raw):
            return everywhere, self.read_vector(raw, name)
        if keyed is None:
            return everywhere, np.repeat(self._read_number(raw, name), self.game.m)
        if not keyed:
            raise RiskSetError(f"{name} must name at least one state")
        places, given = self.states.places(keyed, name), list(keyed.values())
        capped = sorted(places)
        labels = Labels("state", [self.states[state] for state in capped])
        caps = read_vector([given[places[state]] for state in capped], labels, name)
        return np.array(capped), self._read(caps, settle)

    def _read_number(self, raw: Any, name: str) -> Array:
        """One number, as an array so that it shows its kind."""
        try:
            return self._read(np.array([entry(raw)], object), settle)
        except RiskSetError as error:
            raise type(error)(f"{name}: {error}") from None

    def read_probability(self, raw: Any, name: str) -> Array:
        """One number from 0 to 1, as an array so that it shows its kind."""
        value = self._read_number(raw, name)
        if not 0 <= value[0] <= 1:
            raise RiskSetError(f"{name} must be between 0 and 1, not {brief(value[0])}")
        return value
