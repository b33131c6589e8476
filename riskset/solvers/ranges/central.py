"""A nearly minimax rule for two actions that stays clear of every state's limit that it can.

An optimal vertex does whatever the given states allow, and so does badly between them. This is a
point on Mehrotra's central path instead, which moves little as states are added. It is then made
certain wherever the states' slack allows.
"""

from typing import NamedTuple

import numpy as np

from riskset.numbers.arrays import Array
from riskset.solvers.game import Game
from riskset.solvers.strategy import Strategy

_MOST_STEPS = 80  # over twice the usual number
_STATE_WEIGHT = 5  # against one observation's; with far more the steps leave the path
_TO_BOUNDARY = 0.98  # of the longest step that keeps every variable positive
_LEAST_CENTRING = 0.02  # of the gap, that a step aims to leave
_ROUNDED_SLACK = 0.5  # of each state's slack, that making observations certain may use up
_NEGLIGIBLE = 1e-150  # smaller effects are dropped, since their squares would underflow slowly


class Central(NamedTuple):
    """Under the ``prior`` no rule gets below ``bound``."""

    strategy: Strategy
    prior: Array
    bound: float


def central_rule(game: Game, gap: float) -> Central:
    """The rule's largest risk is to be within ``gap`` of the bound."""
    from scipy.linalg.lapack import dgetrf, dgetrs  # NumPy cannot reuse a factorisation

    q, n = game.m, game.n
    base, effects = game.loss[:, 0], np.diff(game.loss) * game.likelihood
    effects[np.abs(effects) < _NEGLIGIBLE] = 0
    # One vector holds the second action's chances, the first's and the states' slack; another,
    # their dual partners. The steps drive the products to zero in proportion to the weights.
    second, first, rows = slice(n), slice(n, 2 * n), slice(2 * n, None)
    weights = np.repeat([1.0, _STATE_WEIGHT], [2 * n, q])
    weights /= weights.sum()
    size = max(float(game.regret.max()), gap)
    chances, partners = _centred(effects.mean(axis=0), size * weights[0])
    risks = base + effects @ chances[0]
    primal = np.r_[chances.ravel(), risks.max() + size - risks]
    dual = np.r_[partners.ravel(), np.full(q, 1 / q)]
    system = np.pad(np.zeros((q, q)), (0, 1), constant_values=1)
    system[q, q] = 0

    for _ in range(_MOST_STEPS):
        left = primal @ dual
        if left <= gap:
            break
        give = 1 / (dual[second] / primal[second] + dual[first] / primal[first])
        scaled = effects * np.sqrt(give)
        system[:q, :q] = scaled @ scaled.T
        system.flat[: -1 : q + 2] += primal[rows] / dual[rows]
        factors, pivots, _ = dgetrf(system.T)
        residual = base + effects @ primal[second] + primal[rows]
        residual -= dual[rows] @ residual
        change = -primal * dual
        for is_predictor in (True, False):
            pull = give * (change[second] / primal[second] - change[first] / primal[first])
            wanted = np.append(effects @ pull + change[rows] / dual[rows] + residual, 0)
            prices = dgetrs(factors, pivots, wanted)[0][:q]
            shift = pull - give * (prices @ effects)
            slack = (change[rows] - primal[rows] * prices) / dual[rows]
            move = np.concatenate([shift, -shift, slack])
            dual_move = (change - dual * move) / primal
            dual_move[rows] = prices
            ahead, dual_ahead = _towards(primal, move), _towards(dual, dual_move)
            if is_predictor:
                share = min(ahead @ dual_ahead / left, 1)
                target = max(left * max(share**2, _LEAST_CENTRING), gap / 2)
                change += target * weights - move * dual_move * min(1, 3 * (1 - share))
        if not ahead @ dual_ahead < np.inf:  # the system was singular, so floats can do no better
            break
        primal, dual = ahead, dual_ahead

    prior = dual[rows] / dual[rows].sum()
    bound = prior @ base + (prior @ effects).clip(None, 0).sum()
    chances = np.column_stack([primal[first], primal[second]])
    return Central(_rounded(chances, effects, primal[rows]), prior, float(bound))


def _centred(costs: Array, product: float) -> tuple[Array, Array]:
    """Both actions' chances and their partners, which differ by the costs and have this product."""
    smaller = product + 2 * product**2 / (np.hypot(costs, 2 * product) + np.abs(costs))
    partners = smaller + np.maximum([costs, -costs], 0)
    return product / partners, partners


def _towards(values: Array, move: Array) -> Array:
    return np.asarray(values + move * (_TO_BOUNDARY / max(_TO_BOUNDARY, -(move / values).min())))


def _rounded(chances: Array, effects: Array, slack: Array) -> Strategy:
    """Certain at as many observations as the slack allows, from those that matter least."""
    likelier = chances.argmax(axis=1)
    used = effects * (np.where(likelier, 1, -1) * chances.min(axis=1)) / slack[:, None]
    order = np.abs(used).max(axis=0).argsort()
    fits = used[:, order].cumsum(axis=1).max(axis=0) <= _ROUNDED_SLACK
    certain = order[: np.flatnonzero(np.r_[True, fits])[-1]]
    chances[certain] = np.eye(2)[likelier[certain]]
    return Strategy.of(chances / chances.sum(axis=1, keepdims=True))
