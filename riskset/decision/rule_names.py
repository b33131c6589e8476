"""Names of non-random rules: a book's own, or d1, d2, … with the last observation fastest."""

import re

import numpy as np

from riskset.numbers.arrays import Array
from riskset.solvers.game import Game
from riskset.solvers.strategy import Strategy
from riskset.tables.labels import Labels, fold

_NUMBERED = re.compile(r"[dδ][ _]?0*([0-9]{1,60})")
_MOST_NUMBERED = 10**12  # rules; a longer number is no use as a name
_MOST_DIGITS = 200  # of a rule's number in base k: the 60 decimal digits above fit in 200 bits


def _numbered_choice(game: Game, name: str) -> Array | None:
    """The actions of rule "dN": the digits of N - 1, in the base of the number of actions."""
    match = _NUMBERED.fullmatch(fold(name))
    if not match or int(match[1]) < 1:
        return None
    rest, choice = int(match[1]) - 1, np.zeros(game.n, np.intp)
    for x in reversed(range(max(0, game.n - _MOST_DIGITS), game.n)):
        rest, choice[x] = divmod(rest, game.k)
    return None if rest else choice


class Names:
    """Finds a rule's name, and the rule of a name.

    Without data, ``actions`` that are called d1, d2, … count among the book's own names.
    """

    def __init__(self, game: Game, own: dict[str, Strategy], actions: Labels | None) -> None:
        self.game, self.own = game, dict(own)
        for index, action in enumerate(actions or ()):
            if isinstance(action, str) and _NUMBERED.fullmatch(fold(action)):
                self.own.setdefault(action, game.pure(np.array([index])))
        self.labels = Labels("rule", self.own)
        self.by_choice = {
            tuple(rule.choice.tolist()): name
            for name, rule in reversed(self.own.items())
            if not len(rule.shares)
        }
        self.by_number = {
            int(match[1]): name for name in self.own if (match := _NUMBERED.fullmatch(fold(name)))
        }
        # A book that numbers the rules in its own order switches the default numbers off.
        self.numbered = all(
            (choice := _numbered_choice(game, name)) is not None
            and (choice == self.own[name].choice).all()
            for name in self.by_number.values()
        )

    def name(self, choice: Array) -> str | None:
        game = self.game
        if self.own and (own := self.by_choice.get(tuple(choice.tolist()))):
            return own
        if not self.numbered or not game.has_few_rules(_MOST_NUMBERED):
            return None
        number = 0
        for action in choice.tolist():
            number = number * game.k + action
        return f"d{number + 1}"

    def find(self, name: str) -> Strategy | None:
        if (index := self.labels.find(name)) is not None:
            return self.own[self.labels[index]]
        if (match := _NUMBERED.fullmatch(fold(name))) and int(match[1]) in self.by_number:
            return self.own[self.by_number[int(match[1])]]
        choice = _numbered_choice(self.game, name) if self.numbered else None
        return None if choice is None else self.game.pure(choice)
