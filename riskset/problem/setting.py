"""A problem's tables with their labels: what rules and results need to know of their problem."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from riskset.errors import RiskSetError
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
from riskset.problem.labels import Labels
from riskset.problem.naming import Names
from riskset.problem.probabilities import distributions
from riskset.problem.spaces import Line, Space
from riskset.problem.tables import read_vector
from riskset.solvers.game import Game, Strategy

T = TypeVar("T")
_MAX_REFINEMENTS = 12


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

    def matching(self, *arrays: Array) -> "Setting":
        """The setting to solve in: floats, unless these numbers are exact too."""
        return self if all(map(is_exact, arrays)) else self.floating

    def numbers(self, values: Array) -> Array:
        return like(self.game.loss, values)

    def with_loss(self, loss: Array) -> "Setting":
        setting = self.matching(loss)
        return replace(setting, game=Game(setting.numbers(loss), setting.game.likelihood))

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
        if self.game.exact and not is_exact(values) and not survives_rounding(self.game.loss):
            return read(entries, True)
        return values

    def read_prior(self, raw: Any, name: str = "prior") -> Array:
        def read(entries: Array, exact: bool | None) -> Array:
            return distributions(entries[None], exact, name, None, self.states).ravel()

        return self._read(read_vector(raw, self.states, name), read)

    def read_vector(self, raw: Any, name: str) -> Array:
        return self._read(read_vector(raw, self.states, name), settle)

    def read_probability(self, raw: Any, name: str) -> Array:
        """One number from 0 to 1, as an array so that it shows its kind."""
        try:
            value = self._read(np.array([entry(raw)], object), settle)
        except RiskSetError as error:
            raise type(error)(f"{name}: {error}") from None
        if not 0 <= value[0] <= 1:
            raise RiskSetError(f"{name} must be between 0 and 1, not {brief(value[0])}")
        return value
