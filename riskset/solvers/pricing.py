"""Run the simplex method on the observations in doubt, and price all the others against it."""

from dataclasses import dataclass, replace

import numpy as np

from riskset.numbers.arrays import Array, Scalar, divided, is_exact, like, solve, zeros
from riskset.solvers.game import Strategy, beyond
from riskset.solvers.program import Basis, Program
from riskset.solvers.simplex import Primal, Simplex, StuckError


@dataclass(frozen=True)
class Guess:
    """A basis to start from. Observations with a lead within ``reach`` are likely to change."""

    basis: Basis
    reach: float = 0.0


@dataclass(frozen=True)
class Pricing:
    """Per observation: the best action, its lead over the next best per unit of probability,
    whether that lead is a tie, and whether the action proposed for it had to change."""

    choice: Array
    lead: Array
    tied: Array
    changed: Array
    dual: Scalar


def price(program: Program, prices: Array, proposed: Array | None = None) -> Pricing:
    game, weights = program.game, program.weights(prices)
    choice, lead = np.empty(game.n, np.intp), np.empty(game.n)
    tied, changed = np.zeros(game.n, bool), np.zeros(game.n, bool)
    scale, total = game.scale(weights), 0
    for block in game.blocks():
        costs = program.costs(weights, block)
        close = least = costs.min(axis=0)
        best = first_true(costs == least) if proposed is None else proposed[block].copy()
        if proposed is not None:
            places = _places(best)
            if not game.exact:
                close = least + game.costs(game.tie * (prices @ program.row_sizes), block).take(
                    places
                )
            changed[block] = wrong = costs.take(places) > close
            if wrong.any():
                best[wrong] = costs[:, wrong].argmin(axis=0)
        costs.put(_places(best), beyond(costs))
        second = costs.min(axis=0)
        choice[block], tied[block] = best, second <= close
        gap, mass = second - least, game.divisor[block]
        if game.exact:  # a lead too large for a float is as good as any other large one
            mass = mass * (scale // game.counts[1])
            gap = np.minimum(gap, mass * 10**100)
        lead[block] = gap / mass
        total += least.sum()
    tied[game.impossible] = False
    lead[game.impossible] = np.inf
    return Pricing(choice, lead, tied, changed, prices @ program.offset + divided(total, scale))


def _places(choice: Array) -> Array:
    """Where the chosen actions stand in a flattened k × n array."""
    return np.asarray(choice * len(choice) + np.arange(len(choice)))


def first_true(mask: Array) -> Array:
    """``mask.argmax(axis=0)``, which NumPy is slow at when there are few rows."""
    k = len(mask)
    ranks = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))
    return np.asarray(k - (mask * ranks[:, None]).max(axis=0).astype(np.intp))


@dataclass(frozen=True)
class Vertex:
    """An optimal basis with its rule, and the observations where more than one action is best."""

    basis: Basis
    primal: Primal
    strategy: Strategy
    tied: Array


def optimise(program: Program, guess: Guess) -> Vertex:
    """The optimal vertex, from any guess. Raises StuckError or LinAlgError on failure."""
    basis, pricing = _start(program, guess.basis)
    n, size = program.game.n, 40 + 4 * len(basis.moving) + 4 * int((basis.prices > 0).sum())
    doubtful = pricing.lead <= guess.reach
    size = max(size, int(doubtful.sum()))
    for _ in range(20):
        if 2 * size >= n:
            doubtful[:] = True
        else:
            doubtful |= pricing.lead <= np.partition(pricing.lead, size)[size]
        doubtful[[x for x, _ in basis.ties]] = True
        try:
            found, primal = _pivot(program, basis, np.flatnonzero(doubtful))
        except StuckError:
            if doubtful.all():
                raise
            size *= 4
            continue
        if program.goal.distance and (primal.slack <= 10 * primal.tolerance.max()).all():
            # The point is reached. Every action ties there, and floats would reprice by rounding.
            even = replace(found, prices=program.unit_column / program.q)
            return Vertex(even, primal, _strategy(program, found, primal), doubtful)
        unmoved = is_exact(found.prices) and (found.prices == basis.prices).all()
        repriced = pricing if unmoved else price(program, found.prices, found.choice)
        wrong = 0 if unmoved else int(repriced.changed.sum())
        if not wrong:
            return Vertex(found, primal, _strategy(program, found, primal), repriced.tied)
        if wrong > 2 * size and not doubtful.all():
            size *= 4  # the prices ran far past the observations in doubt: try again with more
        elif (repriced.changed & doubtful).any():
            basis, pricing = _start(program, found)  # rounding has crept in
        else:
            basis, pricing = (
                Basis(found.prices, repriced.choice, found.ties, found.moving),
                repriced,
            )
            doubtful |= repriced.changed
    raise StuckError


def _start(program: Program, guess: Basis) -> tuple[Basis, Pricing]:
    """The guessed basis if its own prices bear it out; otherwise only the guessed prices."""
    if guess.choice is not None and len(guess.moving) == len(guess.ties) + 1:
        matrix = program.matrix(guess.choice, guess.ties)[guess.moving]
        prices, target = zeros(matrix, program.q), zeros(matrix, len(matrix))
        target[0] += 1
        try:
            prices[guess.moving] = solve(matrix.T, target)
        except np.linalg.LinAlgError:
            prices -= 1
        if (prices >= -program.game.tie).all():
            prices = np.maximum(prices, zeros(prices, 1))
            pricing = price(program, prices, guess.choice)
            if not pricing.changed[[x for x, _ in guess.ties]].any():
                return Basis(prices, pricing.choice, guess.ties, guess.moving), pricing
    prices = like(program.rows, np.maximum(guess.prices, 0))
    prices = prices / prices[program.scored].sum()
    pricing = price(program, prices, guess.choice)
    largest = int(np.where(program.scored, prices, -1).argmax())
    return Basis(prices, pricing.choice, [], [largest]), pricing


def _pivot(program: Program, basis: Basis, doubtful: Array) -> tuple[Basis, Primal]:
    game = program.game
    if len(doubtful) == game.n:
        return Simplex(program, basis).run()
    assert basis.choice is not None
    choice = basis.choice.copy()
    ties = [(int(doubtful.searchsorted(x)), action) for x, action in basis.ties]
    start = Basis(basis.prices, basis.choice[doubtful], ties, basis.moving)
    found, primal = Simplex(program.part(doubtful, choice), start).run()
    choice[doubtful] = found.choice
    ties = [(int(doubtful[x]), action) for x, action in found.ties]
    return Basis(found.prices, choice, ties, found.moving), primal


def _strategy(program: Program, basis: Basis, primal: Primal) -> Strategy:
    assert basis.choice is not None
    game, choice = program.game, basis.choice.copy()
    live = np.flatnonzero((primal.shares > 0) & primal.felt())
    split = {x: row for row, x in enumerate(dict.fromkeys(basis.ties[tie][0] for tie in live))}
    shares = zeros(game.loss, (len(split), game.k))
    for tie in live:
        x, action = basis.ties[tie]
        shares[split[x], action] = primal.shares[tie]
    for x, row in split.items():
        shares[row, choice[x]] = max(1 - shares[row].sum(), shares[row, choice[x]])
        choice[x] = game.k + row
    return Strategy(choice, shares / shares.sum(axis=1, keepdims=True))
