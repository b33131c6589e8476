"""A guess at the optimal basis from rough prices: interior-point steps on the near ties.

Pivots number one or two per priced row. These steps number about ten however many rows there are.
Each observation keeps its best action as a baseline; its rivals have probabilities ``shares`` and
the baseline has the ``rests``. Every variable has a dual partner, and Mehrotra's predictor and
corrector drive their products to zero together.
"""

import numpy as np

from riskset.numbers.arrays import Array
from riskset.solvers.pricing import Guess, Pricing, price
from riskset.solvers.program import Basis, Program


def sharpen(
    program: Program, prices: Array, slack: Array, pricing: Pricing, reach: float
) -> Guess | None:
    """Start with the rivals within reach of each best action; add any that prove to be better."""
    game, choice = program.game, pricing.choice
    codes = np.empty(0, np.intp)  # observation × k + action
    for _ in range(5):
        near = np.flatnonzero(pricing.lead < reach)
        costs = program.costs(program.weights(prices), near)
        at, actions = np.nonzero((costs < costs.min(axis=0) + reach * game.mass[near]).T)
        codes = np.union1d(codes, (near[at] * game.k + actions)[actions != choice[near[at]]])
        if not len(codes):
            return None
        basis = _Path(program, choice, *np.divmod(codes, game.k), reach).follow(prices, slack)
        if basis is not None:
            found = price(program, basis.prices)
            # Only an observation's rivals and its baseline were weighed.
            missed = np.flatnonzero(found.choice != choice)
            missed = np.setdiff1d(missed * game.k + found.choice[missed], codes)
            if not len(missed):
                return Guess(basis)
            if len(missed) < len(codes):
                codes = np.union1d(codes, missed)
                continue
        reach *= 2.5
    return None


class _Path:
    def __init__(self, program: Program, choice: Array, at: Array, actions: Array, reach: float):
        game, q = program.game, program.q
        self.program, self.choice, self.at, self.actions = program, choice, at, actions
        first = np.diff(at, prepend=-1) > 0
        self.starts, self.owner = np.flatnonzero(first), first.cumsum() - 1
        self.columns = np.ascontiguousarray(program.columns(choice, at, actions).T)
        self.levels = program.rows @ game.expect(game.excess, choice) + program.offset
        # One vector holds the shares, the rests and the rows' slack; another, their partners.
        self.shares, self.rests, self.rows = slice(len(at)), slice(len(at), -q), slice(-q, None)
        # Products fall in proportion to these sizes, so that rare observations are not swamped.
        each = reach / 8 * game.mass[at[self.starts]]
        self.sizes = np.concatenate([each[self.owner], each, np.full(q, each.mean())])

    def _per_observation(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts)

    def follow(self, prices: Array, slack: Array) -> Basis | None:
        shares, sizes = self.shares, self.sizes
        slack = np.maximum(slack, 0.3 * sizes[self.rows] / prices.mean())
        prices = np.maximum(prices, 0.3 * sizes[self.rows] / slack)
        prices = prices / (prices @ self.program.unit_column)
        margins = self.columns @ prices
        base = sizes[self.rests] - np.minimum(np.minimum.reduceat(margins, self.starts), 0)
        dual = np.concatenate([margins + base[self.owner], base, prices])
        odds = (base[self.owner] / dual[shares]) ** 2
        rests = 1 / (1 + self._per_observation(odds))
        primal = np.concatenate([odds * rests[self.owner], rests, slack])
        scale, first_gap, count = primal / dual, primal @ dual, len(rests) + len(prices) - 1
        left = 1.0
        for _ in range(30):
            primal, dual = self._step(primal, dual)
            before = left
            left, growth = primal @ dual / first_gap, primal / (dual * scale)
            if not left < 2:
                return None
            # Basic variables outgrow their partners. Stop once a basis's worth stand clear.
            if left < 1e-3:
                last_out, last_in = np.partition(growth, [-count - 1, -count])[[-count - 1, -count]]
                stalled = before < 1e-5 and left > 0.7 * before  # at the limit of precision
                if stalled or left < 1e-9 or last_in > 300 * last_out:
                    return self._basis(primal * (growth >= last_in), dual[self.rows])
        return None

    def _step(self, primal: Array, dual: Array) -> tuple[Array, Array]:
        shares, rests, rows, columns = self.shares, self.rests, self.rows, self.columns
        unit, q = self.program.unit_column, self.program.q
        ratio = primal / dual
        weighted = columns * ratio[shares, None]
        total = ratio[rests] + self._per_observation(ratio[shares])
        pooled = self._per_observation(weighted)
        system = np.zeros((q + 1, q + 1))
        system[:q, :q] = columns.T @ weighted - pooled.T @ (pooled / total[:, None])
        system[:q, :q] += np.diag(ratio[rows])
        system[q, :q] = system[:q, q] = unit
        inverse = np.linalg.inv(system)[:q, :q]
        residual = self.levels + primal[shares] @ columns + primal[rows]
        residual -= unit * (dual[rows] @ residual)

        def moves(pull: Array) -> tuple[Array, Array]:
            spare = (pull[rests] + self._per_observation(pull[shares])) / total
            move = inverse @ (residual + pull[shares] @ columns - spare @ pooled + pull[rows])
            base = spare - pooled @ move / total
            dual_move = np.concatenate([columns @ move + base[self.owner], base, move])
            return pull - ratio * dual_move, dual_move

        primal_move, dual_move = moves(-primal)
        gap = primal @ dual
        hope = _towards(primal, primal_move) @ _towards(dual, dual_move) / gap
        target = self.sizes * (hope**2 * gap / self.sizes.sum())
        primal_move, dual_move = moves((target - primal_move * dual_move) / dual - primal)
        return _towards(primal, primal_move), _towards(dual, dual_move)

    def _basis(self, primal: Array, prices: Array) -> Basis:
        at, actions, choice = self.at, self.actions, self.choice.copy()
        shares, rests = primal[self.shares], primal[self.rests]
        taken = np.flatnonzero((rests[self.owner] == 0) & (shares > 0))
        choice[at[taken]] = actions[taken]
        tied = (shares > 0) & (actions != choice[at])
        tight = primal[self.rows] == 0
        tight[np.where(self.program.scored, prices, 0).argmax()] = True
        ties = list(zip(at[tied].tolist(), actions[tied].tolist(), strict=True))
        return Basis(prices * tight, choice, ties, np.flatnonzero(tight).tolist())


def _towards(values: Array, move: Array) -> Array:
    """Nearly as far along the move as keeps the values positive."""
    moved: Array = values + move * (0.99 / max(0.99, -(move / values).min()))
    return moved
