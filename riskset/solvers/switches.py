"""Switches of action at one observation, which are the ways in which a rule can be improved."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from riskset.numbers.arrays import Array, to_exact, whole
from riskset.numbers.reading import settle
from riskset.solvers.game import PROOF, Game, Strategy

_BLOCK = 1 << 16


class Switch(NamedTuple):
    at: int
    old: int
    new: int


def _gains(
    game: Game, strategy: Strategy, weights: Array, count: int
) -> Iterator[tuple[float, Switch]]:
    """Switches that lower the weighted risk, each with its gain as a share of all at stake."""
    for action, where in strategy.uses():
        change = whole(game.changes(action).T * weights)[0]
        for start in range(0, len(where), _BLOCK):
            part = where[start : start + _BLOCK]
            counts = game.counts[0].take(part, axis=1)
            extra = change @ counts
            better, at = np.nonzero(extra < 0)
            if len(at):
                shares = (-extra[better, at] / (np.abs(change) @ counts)[better, at]).astype(float)
                for i in (-shares).argpartition(min(count, len(at) - 1))[:count]:
                    yield shares[i], Switch(int(part[at[i]]), action, int(better[i]))


def is_bayes(game: Game, strategy: Strategy, weights: Array) -> bool:
    return next(_gains(game, strategy, weights, 1), None) is None


def best_switches(game: Game, strategy: Strategy, weights: Array, count: int) -> list[Switch]:
    """The clearest few ways to lower the risk under non-negative weights."""
    found = sorted(_gains(game, strategy, weights, count), reverse=True)
    return [switch for _, switch in found[:count]]


def effect_of(game: Game, switch: Switch) -> Array:
    """What a switch adds to the risk, in exact numbers."""
    columns = game.likelihood[:, switch.at], game.loss[:, switch.new], game.loss[:, switch.old]
    typed = game.m * game.n <= 1000  # few enough for floats to stand for simple fractions
    chances, new, old = settle(np.array(columns), True) if typed else to_exact(np.array(columns))
    return np.asarray(chances * (new - old))


def leniently(game: Game, effect: Array) -> Array:
    """An exact effect, moved as ``Game.changes`` moves floats."""
    return effect if game.exact else np.asarray(effect + np.abs(effect) / round(1 / PROOF))
