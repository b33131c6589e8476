"""Solve a program by sifting: pivot on a small part, check the rest, and add what was missed.

Each round makes one pass over the table to price the pairs, and one to find the rule's risk. So
time and memory grow with the table, and only the part's size is ever squared.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from riskset.numbers.arrays import Array, like, merged, to_float, zeros
from riskset.numbers.tolerances import PROOF, ROUNDING
from riskset.solvers.bayes import cheapest, rounded_weights
from riskset.solvers.game import Game
from riskset.solvers.pricing import Pricing, price
from riskset.solvers.program import Basis, Part, Program
from riskset.solvers.simplex import pivot_to_optimum
from riskset.solvers.strategy import Strategy
from riskset.solvers.tableau import StuckError

# From a part and a basis to start at, the optimal basis and the probabilities of its ties.
Method = Callable[[Part, Basis], tuple[Basis, Array]]

NEW_ROWS = 16  # the least that a round may add
FEW_CELLS = 200  # rows × pairs of a program that is quickest taken whole
_FEW_PAIRS = 40  # a part has at least this many near ties, since fewer would be no quicker
_MOST_FLOAT_ROUNDS = 60
_MOST_IDLE_ROUNDS = 3  # that add nothing, and only mend rounding


@dataclass(frozen=True, eq=False)
class Guess:
    """Where to start: a basis, the rows that may bind, and how many near ties may switch.

    Switches that are worth less than ``negligible`` can wait for a later round.
    """

    basis: Basis
    rows: Array
    reach: int = 0
    negligible: float = 0.0


@dataclass(frozen=True, eq=False)
class Vertex:
    """An optimal basis, its ties' probabilities, and its rule with that rule's excess risk.

    ``binding`` masks the rows that are at the value or at their cap.
    """

    basis: Basis
    shares: Array
    strategy: Strategy
    expected_regret: Array
    binding: Array


def first_guess(program: Program, most_rows: int) -> Guess:
    """Even prices on the scored rows that are worst for the rule with the least total risk."""
    game, rows = program.game, np.arange(program.q)
    if program.q > 2 * most_rows:
        choice = cheapest(game, game.even())[0]
        levels = program.offset + program.goal.apply(game.expect(game.regret, choice))
        ranked = np.where(program.scored, levels, levels.min() - 1).argpartition(-most_rows)
        rows = ranked[-most_rows:]
        rows = merged(rows, np.flatnonzero(program.scored)[: int(not program.scored[rows].any())])
    prices = zeros(program.offset, program.q)
    prices[rows] = like(prices, program.scored[rows]) / int(program.scored[rows].sum())
    choice = cheapest(game, program.goal.weights(prices), program.allowed)[0]
    return Guess(Basis.at(prices, choice), rows, 4 * len(rows) + game.k)


def worst_rows(overshoot: Array, known: Array, count: int) -> Array:
    """Up to this many new rows that overshoot.

    Neighbours in a grid of states are nearly alike, so peaks come first and the rest are spread.
    """
    overshoot = np.concatenate([[0], overshoot, [0]])
    overshoot[known + 1] = 0
    over = np.flatnonzero(overshoot[1:] > 0)
    if len(over) <= count:
        return over
    heights = overshoot[over + 1]
    peaks = np.flatnonzero((heights >= overshoot[over]) & (heights > overshoot[over + 2]))
    if len(peaks) > count:
        return np.asarray(over[peaks[heights[peaks].argpartition(-count)[-count:]]])
    spread = np.linspace(0, len(over) - 1, count - len(peaks)).astype(int)
    return np.asarray(over[np.concatenate([peaks, spread])])


def sift(program: Program, guess: Guess, method: Method = pivot_to_optimum) -> Vertex:
    """The optimal vertex, from any guess. The method solves each part."""
    game, basis, rows, negligible = program.game, guess.basis, guess.rows, guess.negligible
    if program.q * game.n * game.k <= FEW_CELLS and (vertex := _at_once(program, basis, method)):
        return vertex
    pairs, reach, idle = basis.ties, max(guess.reach, _FEW_PAIRS + 4 * len(rows)), 0
    if game.exact and len(basis.tight):
        reach = 0  # a float optimum is seldom wrong, and each exact pair is dear
    pricing = _price(program, rows, basis)
    for _ in range(10**6 if game.exact else _MOST_FLOAT_ROUNDS):
        whole = reach >= game.n * game.k
        near = program.all_pairs() if whole else pricing.near_ties(reach, negligible)
        pairs = merged(pairs, near)
        at = pairs // game.k if len(pairs) else np.zeros(1, np.intp)
        pairs = merged(pairs, at * game.k + basis.choice[at])
        part = program.part(rows, pairs, basis.choice)
        try:
            found, shares = method(part, basis)
        except StuckError:  # too few pairs to meet the caps, which may show only as overflow
            if whole:
                raise
            reach = 4 * reach + 4
            continue
        repriced = _price(program, rows, found)
        choice, ties = _switched(program, found, repriced.choice, np.flatnonzero(repriced.close))
        if idle and not game.exact:
            choice, ties = _without_trades(game, found, pairs, choice, ties)
        changed = np.flatnonzero(choice != found.choice)
        fell = repriced.dual < pricing.dual - PROOF * abs(pricing.dual)
        if fell and len(changed) > reach // 4 and not whole:
            reach = 3 * reach + 4  # the prices ran far past the near ties
            continue
        vertex, overshoot = _checked(program, found, shares, choice, ties)
        # In floats, switches at observations too rare to move any tight row need no new basis.
        switched = len(changed) or (ties != found.ties).any()
        felt = switched and (game.exact or not (idle or vertex.binding[found.tight].all()))
        if not felt and not overshoot.any():
            return vertex
        size = len(rows) + len(pairs)
        rows = merged(rows, worst_rows(overshoot, rows, max(NEW_ROWS, len(found.tight))))
        switches = changed * game.k + np.array([found.choice[changed], choice[changed]])
        pairs = merged(pairs, *switches, ties)
        idle += size == len(rows) + len(pairs)
        if idle > _MOST_IDLE_ROUNDS:
            break
        reach = 2 * reach + 2 if len(changed) > reach // 2 else reach
        choice[found.ties // game.k] = found.choice[found.ties // game.k]
        basis, negligible = replace(found, choice=choice), ROUNDING * abs(repriced.dual)
        pricing = repriced if len(rows) == repriced.program.q else _price(program, rows, basis)
    raise StuckError


def _at_once(program: Program, basis: Basis, method: Method) -> Vertex | None:
    """None if floats hid a gain, at some rare observation, that calls for other prices."""
    game = program.game
    found, shares = method(program.whole(basis.choice), basis)
    if not game.exact:
        choice, ties = _switched(program, found, found.choice, np.arange(game.n))
        if (choice != found.choice).any() or (ties != found.ties).any():
            return None
    return _checked(program, found, shares, found.choice, found.ties)[0]


def _price(program: Program, rows: Array, basis: Basis) -> Pricing:
    return price(program.as_float.on_rows(rows), rounded_weights(basis.prices[0, rows]))


def _switched(program: Program, basis: Basis, rough: Array, close: Array) -> tuple[Array, Array]:
    """The basis's choices and ties, each switched to any cheaper action.

    The ``rough`` choice is sure except at the ``close`` observations. A tie is switched on its own,
    since floats hide the gain from an action that differs only in states of tiny likelihood.
    """
    choice, (at, actions) = rough.copy(), np.divmod(basis.ties, program.game.k)
    if program.game.exact:
        choice[close] = _best(program, basis, close, basis.choice[close])
        actions = np.where(choice[at] == basis.choice[at], actions, choice[at])
    else:
        own = np.concatenate([basis.choice[close], actions])
        best = _best(program, basis, np.concatenate([close, at]), own)
        choice[close], actions = best[: len(close)], best[len(close) :]
    return choice, at * program.game.k + actions


def _without_trades(
    game: Game, basis: Basis, seen: Array, choice: Array, ties: Array
) -> tuple[Array, Array]:
    """Undo the switches that raise some state's risk, among pairs that the method has ``seen``.

    Such a gain is below the method's rounding, so no price can be found to stand against it.
    """
    starts = np.arange(game.n) * game.k
    old, new = np.append(starts + basis.choice, basis.ties), np.append(starts + choice, ties)
    moved = np.flatnonzero((old != new) & np.isin(new, seen))
    worse = game.loss[:, new[moved] % game.k] > game.loss[:, old[moved] % game.k]
    trades = moved[(worse & (game.likelihood[:, new[moved] // game.k] > 0)).any(axis=0)]
    new[trades] = old[trades]
    return new[: game.n] - starts, new[game.n :]


def _best(program: Program, basis: Basis, at: Array, own: Array) -> Array:
    """The cheapest actions here under both ranks of the prices; our ``own``, where they are."""
    game = program.game
    if not len(at):
        return own
    weights = program.goal.weights(basis.prices[0])
    choice, best = cheapest(game.at(at), weights, program.allowed, own)
    used = np.bincount(basis.ties // game.k, minlength=game.n)[at] + 1
    again = (best.sum(axis=0) != used) | (choice != own)
    if again.any():
        part, weights = game.at(at[again]), program.weights(basis.prices)[1]
        sizes = None if game.exact else np.abs(weights - 1) + 1
        choice[again] = cheapest(part, weights, best[:, again], choice[again], sizes)[0]
    return choice


def _checked(
    program: Program, basis: Basis, shares: Array, choice: Array, ties: Array
) -> tuple[Vertex, Array]:
    """The basis's rule, switched to these pairs; and how far each row passes the value or cap."""
    game, scored, tight = program.game, program.scored, basis.tight
    strategy = _strategy(game, choice, ties, shares)
    risk = game.risk(strategy, game.regret)
    moved = program.goal.apply(risk)
    over = program.offset + moved
    leading = tight[np.where(scored[tight], basis.prices[0, tight], -1).argmax()]
    value = over[leading] + program.shift
    np.subtract(over, over[leading], out=over, where=scored)
    if game.exact:
        overshoot, passed = np.zeros(program.q), np.flatnonzero(over > 0)
        overshoot[passed] = np.maximum(to_float(over[passed]), 5e-324)
        return Vertex(basis, shares, strategy, risk, over == 0), overshoot
    room = np.abs(program.offset) + np.abs(moved)
    np.add(room, room[leading], out=room, where=scored)
    room *= 8 * ROUNDING
    room += 2 * program.blur
    vertex = Vertex(basis, shares, strategy, risk, over >= -room)
    np.maximum(room, 0.1 * PROOF * abs(value), out=room, where=scored)  # the proof allows more
    over *= over > room
    return vertex, over


def _strategy(game: Game, choice: Array, ties: Array, shares: Array) -> Strategy:
    choice, (at, actions) = choice.copy(), np.divmod(ties, game.k)
    live = np.flatnonzero((shares > 0) & (actions != choice[at]))
    split = merged(at[live])
    table, places = zeros(game.loss, (len(split), game.k)), np.arange(len(split))
    np.add.at(table, (split.searchsorted(at[live]), actions[live]), shares[live])
    table[places, choice[split]] = 1 - table.sum(axis=1)
    choice[split] = game.k + places
    return Strategy(choice, table)
