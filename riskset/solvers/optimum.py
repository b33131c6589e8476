"""Solve a goal and prove the answer: guess, pivot in floats, finish exactly where needed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from riskset.errors import SolverError
from riskset.numbers.arrays import Array, Scalar, like, zeros
from riskset.solvers import highs, smoothing
from riskset.solvers.boundary import Boundary
from riskset.solvers.game import PROOF, Game, Strategy
from riskset.solvers.pricing import Guess, Vertex, optimise, price
from riskset.solvers.program import Basis, Goal, Program
from riskset.solvers.simplex import ROUNDING, StuckError

_FAILURES = (StuckError, np.linalg.LinAlgError)
_TINY = 150  # cells for which exact pivots alone are quickest


@dataclass(frozen=True, eq=False)
class Optimum:
    """A rule within the caps with this ``value``, and prices under which none beats ``bound``."""

    program: Program
    strategy: Strategy
    risk: Array
    value: Scalar
    bound: Scalar
    prices: Array
    found_at: Vertex | None = None
    on_boundary: bool = False

    @cached_property
    def weights(self) -> Array:
        return self.program.weights(self.prices)

    @cached_property
    def vertex(self) -> tuple[Program, Vertex]:
        if self.found_at is not None:
            return self.program, self.found_at
        program, start = self.program, Basis(self.prices)
        try:
            with np.errstate(all="ignore"):
                return program, optimise(program, Guess(start))
        except _FAILURES:
            program = program if program.game.exact else program.exactly()
            return program, _exact_vertex(program, start)


def solve(game: Game, goal: Goal, *, linprog: bool = False) -> Optimum:
    """An optimal rule, which may be inadmissible. The caps must be within reach."""
    program = Program(game, goal, _distinct_actions(game))
    if game.m == 2 and goal.plain and not linprog:
        with np.errstate(all="ignore"):
            optimum = _proved(program, *Boundary(game).optimum(goal))
        if optimum is not None:
            return replace(optimum, on_boundary=True)
    return solve_program(program, linprog=linprog)


def solve_program(
    program: Program, *, linprog: bool = False, start: Array | None = None
) -> Optimum:
    game = program.game
    basis = Basis(np.ones(program.q, int) if start is None else start)
    if game.exact and program.q * game.n * game.k <= _TINY:
        basis = highs.guess(program.rough()) if linprog else basis
    else:
        rough = program.rough() if game.exact else program
        try:
            with np.errstate(all="ignore"):
                guess = _guess(rough, linprog) if start is None else Guess(basis)
                basis = guess.basis
                vertex = optimise(rough, guess)
            basis = vertex.basis
            if not game.exact and (optimum := _float_optimum(program, vertex)):
                return optimum
        except _FAILURES:
            pass  # exact pivots take over from the best guess so far
    if (
        basis.prices.dtype == float
        and not 0 < basis.prices[program.scored].sum() <= basis.prices.sum() < np.inf
    ):
        basis = Basis(np.ones(program.q))
    exact = program if game.exact else _within_reach(program).exactly()
    vertex = _exact_vertex(exact, basis)
    optimum = _proved(exact, vertex.strategy, vertex.basis.prices, vertex)
    if optimum is None:
        raise SolverError("the optimal rule failed its proof")
    if game.exact:
        return optimum
    strategy = vertex.strategy.as_kind(game.loss)
    risk, prices = game.risk(strategy), like(game.loss, optimum.prices)
    value = program.goal.value(risk)
    return Optimum(program, strategy, risk, value, min(value, _bound(program, prices)), prices)


def _float_optimum(program: Program, vertex: Vertex) -> Optimum | None:
    """Prove the vertex, first without any prices so small that they may be rounding."""
    basis, trials = vertex.basis, [vertex]
    prices = np.where(basis.prices > 100 * ROUNDING * basis.prices.max(), basis.prices, 0)
    if (prices != basis.prices).any() and prices[program.scored].any():
        prices /= prices[program.scored].sum()
        pricing = price(program, prices, basis.choice)
        if not pricing.changed.any():
            trials.insert(
                0, replace(vertex, basis=replace(basis, prices=prices), tied=pricing.tied)
            )
    for trial in trials:
        strategy = _without_hidden_gains(program, trial)
        if optimum := _proved(program, strategy, trial.basis.prices, trial):
            return optimum
    return None


def _without_hidden_gains(program: Program, vertex: Vertex) -> Strategy:
    """Costs that tie in floats can differ in a state where the observation is very rare.

    Switch wherever they do. That leaves the risks as they were unless the basis was wrong.
    """
    weights, tied = program.weights(vertex.basis.prices), np.flatnonzero(vertex.tied)
    if not len(tied) or (program.rows < 0).any():
        return vertex.strategy
    part, strategy = program.game.at(tied), vertex.strategy.at(tied)
    best = part.best_actions(weights, None if program.allowed is None else program.allowed[:, tied])
    beaten = ((strategy.probabilities().T > 0) & ~best).any(axis=0)
    if not beaten.any():
        return vertex.strategy
    return vertex.strategy.replace(tied[beaten], part.pure(best[:, beaten].argmax(axis=0)))


def _within_reach(program: Program) -> Program:
    """Caps that were computed in floats, raised by their rounding error."""
    goal = program.goal
    room = (
        1e-14
        * ~goal.scored
        * (np.abs(goal.limits) + program.row_sizes @ np.abs(program.game.floor))
    )
    return Program(program.game, replace(goal, limits=goal.limits + room), program.allowed)


def _exact_vertex(program: Program, basis: Basis) -> Vertex:
    try:
        return optimise(program, Guess(basis))
    except _FAILURES:
        raise SolverError("no optimal rule could be found and proved") from None


def _guess(program: Program, linprog: bool) -> Guess:
    game = program.game
    if linprog or (game.n == 1 and min(program.q, game.k) > 20):
        return Guess(highs.guess(program))
    if program.q * game.n * game.k > 3000:
        with suppress(np.linalg.LinAlgError):
            guess = smoothing.guess(program)
            if np.isfinite(guess.basis.prices).all():
                return guess
    return Guess(Basis(np.ones(program.q)))


def _distinct_actions(game: Game) -> Array | None:
    """Leave out repeated actions, which would put every observation in doubt."""
    if game.exact or len(set(game.loss.sum(axis=0).tolist())) == game.k:
        return None
    first = np.unique(game.loss, axis=1, return_index=True)[1]
    return None if len(first) == game.k else np.isin(np.arange(game.k), first)[:, None]


def _bound(program: Program, prices: Array) -> Scalar:
    """The prices' Bayes risk, which no rule that meets the caps can beat."""
    least = program.game.least_cost(program.weights(prices), program.allowed)
    return prices @ program.goal.levels(program.game.floor) + least


def _proved(
    program: Program, strategy: Strategy, prices: Array, vertex: Vertex | None = None
) -> Optimum | None:
    """Recompute both bounds from the tables; None unless they meet."""
    game, goal = program.game, program.goal
    risk = game.risk(strategy)
    levels, bound = goal.levels(risk), _bound(program, prices)
    value = levels[goal.scored].max()
    room, gap = 0, 0
    if not game.exact:
        sizes = program.row_sizes @ (np.abs(risk) + np.abs(game.floor)) + np.abs(goal.limits)
        room = 10 * ROUNDING * sizes
        gap = max(0.1 * PROOF * abs(value), ROUNDING * (prices @ sizes))
    valid = (prices >= 0).all() and (strategy.shares >= 0).all()
    if not (valid and abs(value - bound) <= gap and (levels <= room)[~goal.scored].all()):
        return None
    return Optimum(program, strategy, risk, value, min(bound, value), prices, vertex)


def matrix_game(loss: Array) -> Optimum:
    """Minimise the largest row over mixtures of the columns."""
    return solve_program(Program(Game(loss), Goal.on_risks(zeros(loss, len(loss)))))
