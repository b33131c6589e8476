"""Whether an optimal rule, and the weights that prove it, are the only ones.

At an optimal vertex, call a column *free* if it could enter the basis at no cost, and a basic
variable *pinched* if it is zero. The block T of the tableau says how each free column moves each
pinched variable. Another rule exists if some mixture u of free columns has T u ≥ 0; other prices
exist if some mixture v of pinched variables has v T ≤ 0. The value of T as a game decides both.
"""

from dataclasses import dataclass

import numpy as np

from riskset.numbers.arrays import Array, Scalar, identity, is_exact, product, solve, zeros
from riskset.solvers.game import PROOF, Game
from riskset.solvers.optimum import Optimum, matrix_game, solve_program
from riskset.solvers.program import Goal, Program


@dataclass(frozen=True)
class Uniqueness:
    rule: bool
    weights: bool


def uniqueness(optimum: Optimum) -> Uniqueness:
    program, vertex = optimum.vertex
    game, basis, primal = program.game, vertex.basis, vertex.primal
    assert basis.choice is not None
    weights = program.weights(basis.prices)
    free = game.best_actions(weights)
    free[:, game.mass == 0] = False
    free[basis.choice, np.arange(game.n)] = False
    for x, action in basis.ties:
        free[action, x] = False
    actions, at = np.nonzero(free)
    unpriced = [row for row in basis.moving if basis.prices[row] == 0]

    tight = np.setdiff1d(np.flatnonzero(primal.slack <= 10 * primal.tolerance), basis.moving)
    spent = np.flatnonzero((primal.shares <= 0) | ~primal.felt())
    if not len(tight) + len(spent):
        return Uniqueness(rule=not len(at) + len(unpriced), weights=True)

    # Releasing a pinched variable moves the prices in one of these directions.
    unit = identity(weights, program.q)
    targets = np.hstack([-primal.matrix[tight].T, unit[: len(basis.moving), spent + 1]])
    directions = np.hstack([unit[:, tight], zeros(unit, (program.q, len(spent)))])
    directions[basis.moving] = solve(primal.matrix[basis.moving].T, targets)
    directions = _scaled(directions)
    columns = _scaled(np.hstack([program.columns(basis.choice, at, actions), unit[:, unpriced]]))
    tableau = -product(directions.T, columns)
    tolerance = 0 if game.exact else PROOF
    if not game.exact:
        tableau[np.abs(tableau) < tolerance] = 0
    worst = matrix_game(-tableau).value if columns.size else 1
    moves = worst >= -tolerance and _moves_weights(program, directions, tableau, tolerance)
    return Uniqueness(rule=worst > tolerance, weights=not moves)


def _scaled(columns: Array) -> Array:
    """Float columns at a common size, so that one tolerance serves them all."""
    if is_exact(columns) or not columns.size:
        return columns
    sizes = np.abs(columns).max(axis=0)
    return np.asarray(columns / np.where(sizes > 0, sizes, 1))


def _moves_weights(program: Program, directions: Array, tableau: Array, tolerance: Scalar) -> bool:
    """Other prices exist; with dependent rows, they may still weigh the states the same."""
    if program.goal.plain:
        return True
    for change in program.weights(directions):
        for signed in (change, -change):
            table = np.vstack([signed, tableau.T])
            game = Game(np.hstack([zeros(table, (len(table), 1)), table]))
            size = len(table)
            goal = Goal.on_risks(zeros(table, size), np.arange(size) == 0)
            if solve_program(Program(game, goal)).value < -tolerance:
                return True
    return False
