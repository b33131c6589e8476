"""Admissibility among all rules: proving it, refuting it, and breaking ties in its favour."""

from dataclasses import dataclass

import numpy as np

from riskset.errors import SolverError
from riskset.numbers.arrays import Array, like, rational, to_exact, zeros
from riskset.solvers.game import Game, Strategy
from riskset.solvers.optimum import Optimum, solve, solve_program
from riskset.solvers.program import Goal, Program
from riskset.solvers.switches import Switch, best_switches, effect_of, is_bayes, leniently


def admissible_strategy(optimum: Optimum) -> Strategy:
    """An admissible rule whose risk is nowhere above this optimal one's."""
    program, vertex = optimum.program, optimum.found_at
    weights = optimum.weights
    if optimum.on_boundary or (weights > 0).all():
        return optimum.strategy
    if vertex is not None and (optimum.prices[vertex.basis.moving] > 0).all():
        # With no ties but those of the basis the rule is the only optimum, and so admissible.
        tied = np.flatnonzero(vertex.tied)
        options = program.game.at(tied).best_actions(weights).sum() if len(tied) else 0
        if options == len(tied) + len(vertex.basis.ties):
            return optimum.strategy
    return undominated(program.game, optimum.strategy, weights)


def undominated(game: Game, strategy: Strategy, weights: Array) -> Strategy:
    """Among rules that are Bayes for the weights, as this one is, an admissible one no worse."""
    if (weights > 0).all():
        return strategy
    allowed = game.best_actions(weights)
    tied = np.flatnonzero((allowed.sum(axis=0) > 1) & (game.mass > 0))
    if not len(tied):
        return strategy
    part, current = Game(game.excess, game.likelihood.take(tied, axis=1)), strategy.at(tied)
    allowed = allowed[:, tied] | (current.probabilities() > 0).T
    # Often the rule with the least total risk is within the caps, and no program is needed.
    ones = like(weights, np.ones(game.m, int))
    cheapest, caps = part.pure(part.best_actions(ones, allowed).argmax(axis=0)), part.risk(current)
    if (part.risk(cheapest) <= caps * (1 + game.tie)).all():
        return strategy.replace(tied, cheapest)
    goal = Goal.capped(ones, caps + caps * game.tie / 5)  # room for the rounding in the caps
    return strategy.replace(tied, solve_program(Program(part, goal, allowed)).strategy)


@dataclass(frozen=True)
class Verdict:
    """A strictly positive prior for which the rule is Bayes, or a rule that dominates it."""

    prior: Array | None = None
    better: Strategy | None = None


def judge(game: Game, strategy: Strategy, hint: Array | None = None) -> Verdict:
    """Collect the switches that beat the rule under one trial prior after another, until a prior
    survives them all or some blend of them lowers the risk without raising it anywhere."""
    if hint is not None:
        # A rule that a solver chose is Bayes for its weights, with a little on the other states.
        for least in (1e-11, 1e-300):
            prior = np.where(hint > 0, hint, like(hint, [least])[0] * hint[hint > 0].min())
            if (prior > 0).all() and is_bayes(game, strategy, prior):
                return Verdict(prior=prior / prior.sum())
    weights = ones = to_exact(np.ones(game.m, int))
    pool: dict[Switch, Array] = {}
    scales = []
    while True:
        prior = weights / weights.sum()
        prior = prior if game.exact else np.maximum(like(game.loss, prior), 5e-324)
        fresh = [s for s in best_switches(game, strategy, prior, 4 * game.m) if s not in pool]
        if not fresh:
            return Verdict(prior=prior)
        for switch in fresh:
            effect = effect_of(game, switch)
            size = np.abs(effect).max()
            scales.append(rational(2) ** (size.q.bit_length() - size.p.bit_length()))
            # A float gain must be more than rounding; the risks must not rise at all.
            pool[switch] = np.append(leniently(game, effect).sum(), effect) * scales[-1]
        nothing = zeros(ones, game.m + 1)
        goal = Goal.on_risks(nothing, np.arange(game.m + 1) == 0)
        program = Program(Game(np.column_stack([nothing, *pool.values()])), goal)
        best = solve_program(program, start=np.concatenate([ones[:1], weights / weights.min() - 1]))
        if best.value < 0:
            amounts = best.strategy.probabilities()[0, 1:] * np.array(scales)
            return Verdict(better=_switched(game, strategy, dict(zip(pool, amounts, strict=True))))
        weights = 1 + best.prices[1:]


def _switched(game: Game, strategy: Strategy, amounts: dict[Switch, Array]) -> Strategy:
    """Make the switches, in these proportions, as far as the probabilities allow."""
    at = np.unique([switch.at for switch, amount in amounts.items() if amount])
    table = to_exact(strategy.probabilities(at))
    change = zeros(table, table.shape)
    for switch, amount in amounts.items():
        if amount:
            change[at.searchsorted(switch.at), [switch.old, switch.new]] += [-amount, amount]
    falling = change < 0
    table = table + change * (table[falling] / -change[falling]).min()
    return strategy.replace(at, Strategy.of(table).as_kind(game.loss))


def dominating(game: Game, strategy: Strategy, step: Strategy) -> Strategy:
    """Improve on a step that dominates the rule, until it is admissible; and check the claim."""
    risk = game.risk(step)
    if game.m == 2:
        goal = Goal.on_risks(risk * like(risk, [1, 0]), np.array([False, True]))
        best = admissible_strategy(solve(game, goal))
    else:
        best = undominated(game, step, zeros(risk, game.m))
    old, new = game.risk(strategy), game.risk(best)
    if not game.exact:  # a gain in a thin tail may be too small to show in the rounded risks
        room = game.tie * (np.abs(old) + np.abs(game.floor))
        return best if (new <= old + room).all() and (new < old - 1000 * room).any() else step
    if not ((new <= old).all() and (new < old).any()):
        raise SolverError("the dominating rule failed its proof")
    return best
