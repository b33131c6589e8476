"""Admissibility in floats, by Kelley's cutting planes over the weights on the states.

Each observation is judged at its own size, however rare. The search is for the least weights above
a floor under which no switch of action gains. Each switch that beats the rule under the present
weights becomes a row of that program. If the rows cannot all be met, the dual's ray is a blend of
switches that lowers the risk and raises it nowhere.
"""

import numpy as np

from riskset.errors import SolverError
from riskset.numbers.arrays import Array, merged
from riskset.numbers.tolerances import PROOF, TIE
from riskset.solvers.deviations import Switch, best_switches
from riskset.solvers.game import Game
from riskset.solvers.part import Basis, Part
from riskset.solvers.simplex.pivoting import pivot_to_optimum
from riskset.solvers.simplex.tableau import InfeasibleError, StuckError
from riskset.solvers.strategy import Strategy

_FLOOR = 2.0**-400  # leaves room for weights that span more than floats could from 1 up
_MOST_NEW = 100  # switches in one round
_MOST_KEPT = 200  # switches, past which only the tight ones stay
_MOST_ROUNDS = 500  # reached only if rounding makes the rounds cycle
_LARGEST_EXPONENT = 1000  # of a row's scale, which must not overflow
_RISE = 10 * TIE  # of what is at stake: a dominating rule's risk may rise by this rounding
_FALL = 0.05 * PROOF  # and must fall by this in some state; a blend dilutes its deviations' gains


def prior_or_improvement(game: Game, strategy: Strategy) -> Array | Strategy:
    """Positive weights for which the rule is Bayes, or a rule that dominates it."""
    try:
        with np.errstate(all="ignore"):
            return _search(game, strategy)
    except (StuckError, np.linalg.LinAlgError):
        raise SolverError(
            "floats could not decide whether the rule is admissible; exact=True uses rationals"
        ) from None


def _search(game: Game, strategy: Strategy) -> Array | Strategy:
    weights, pool = np.full(game.m, _FLOOR), list[Switch]()
    basis = Basis.at(np.ones(1), np.zeros(game.m, np.intp))
    for _ in range(_MOST_ROUNDS):
        beating = best_switches(game, strategy, weights, min(4 * game.m, _MOST_NEW))
        if not beating:
            return weights
        pool, basis = _renewed(pool, basis, beating)
        at, old, new = np.array(pool).T
        effects = (game.likelihood[:, at] * (game.loss[:, new] - game.loss[:, old])).T
        scales = np.ldexp(
            1.0, np.minimum(-np.frexp(np.abs(effects).max(axis=1))[1], _LARGEST_EXPONENT)
        )
        effects *= scales[:, None]
        try:
            basis, shares = pivot_to_optimum(_program(effects), basis)
        except InfeasibleError as error:
            amounts = np.maximum(error.ray[1:], 0) / error.ray.max()
            change, stakes = amounts @ effects, amounts @ np.abs(effects)
            if (change <= _RISE * stakes).all() and (change < -_FALL * stakes).any():
                return _switched(strategy, pool, amounts * scales)
            raise
        weights = np.full(game.m, _FLOOR)
        weights[basis.ties // 2] += np.maximum(shares, 0)
    raise StuckError


def _renewed(pool: list[Switch], basis: Basis, beating: list[Switch]) -> tuple[list[Switch], Basis]:
    rows = np.arange(len(pool) + 1)
    if len(pool) > _MOST_KEPT:
        rows = merged(rows[:1], basis.tight)
    pool = list(dict.fromkeys([*(pool[row - 1] for row in rows[1:]), *beating]))
    if len(pool) < len(rows):
        raise StuckError
    prices = np.zeros((2, len(pool) + 1))
    prices[:, : len(rows)] = basis.prices[:, rows]
    return pool, Basis(prices, basis.choice, basis.ties, rows.searchsorted(basis.tight))


def _program(effects: Array) -> Part:
    """Row 0 is the sum of the weights, and each other row what a switch gains under them.

    Each state is an observation with two pairs, of which the second is its weight over the floor.
    """
    count, m = effects.shape
    rows, pairs, table = np.arange(count + 1), np.arange(2 * m), np.zeros((2 * m, count + 1))
    table[1::2, 0], table[1::2, 1:] = _FLOOR, -effects.T
    return Part(
        rows,
        pairs,
        k=2,
        starts=pairs[::2],
        owner=pairs // 2,
        effects=table,
        totals=np.zeros(2 * m),
        offset=table.sum(axis=0) * _FLOOR,
        magnitude=np.abs(table).sum(axis=0) * _FLOOR,
        scored=rows == 0,
        conic=True,
    )


def _switched(strategy: Strategy, switches: list[Switch], amounts: Array) -> Strategy:
    """Make the switches, in these proportions, as far as the probabilities allow."""
    (at, old, new), amounts = np.array(switches)[amounts > 0].T, amounts[amounts > 0]
    touched = merged(at)
    table, places = strategy.probabilities(touched), touched.searchsorted(at)
    change = np.zeros(table.shape)
    np.add.at(change, (places, old), -amounts)
    np.add.at(change, (places, new), amounts)
    falling = change < 0
    table += change * (table[falling] / -change[falling]).min()
    return strategy.replace(touched, Strategy.of(np.maximum(table, 0)))
