"""A guess at the optimal basis of a large table: Newton steps on a soft minimum, cooled in stages.

Each stage prices the whole table once, then works on the observations whose best action is in
doubt at its temperature. If they are many, a sample of them estimates how the risk changes. A
barrier keeps the prices positive. Once few observations are split, interior-point steps take over.
"""

from functools import lru_cache

import numpy as np

from riskset.numbers.arrays import Array
from riskset.solvers.interior import sharpen
from riskset.solvers.pricing import Guess, price
from riskset.solvers.program import Basis, Program

_FIRST_TEMPERATURE = 0.5  # of a typical lead
_COOLING = 0.25
_BAND = 10.0  # in temperatures: a larger lead settles an observation for one stage
_REACH = 3.0  # the same, for the interior-point steps
_BARRIER = 0.8
_SETTLED = 0.3  # a stage ends when a step promises less than this much of its blur
_SAMPLE = (500, 20)  # observations in a stage: so many, and so many more per state
_HANDOVER = (100, 16)  # split observations left at the end: so many, and so many per priced row
_FEW_ROWS = 4  # so few pivots are quicker than interior-point steps


def guess(program: Program) -> Guess:
    game = program.game
    prices, slack = np.full(program.q, 1 / program.scored.sum()), None
    pricing = price(program, prices)
    typical = np.where(game.mass > 0, pricing.lead, 0) @ game.mass / game.mass.sum()
    temperature = max(_FIRST_TEMPERATURE * typical, 0.01 * game.excess.max() / game.m)
    coldest, size = 1e-6 * temperature, _SAMPLE[0] + _SAMPLE[1] * game.m
    best = Guess(Basis(prices))
    for _ in range(25):
        near = np.flatnonzero(pricing.lead < _BAND * temperature)
        if not len(near) or temperature < coldest:
            break
        stage = _Stage(program, near, pricing.choice, temperature, size)
        settled = stage.climb(prices, slack)
        support = stage.support()
        if settled and support.sum() == 1 and stage.prices.max() > 0.9:
            return Guess(Basis(stage.prices * support))
        found, found_slack = stage.cooled() if settled else (stage.prices, stage.slack)
        ready = settled and stage.splits() < _HANDOVER[0] + _HANDOVER[1] * support.sum()
        if ready and support.sum() <= _FEW_ROWS:
            return Guess(Basis(found * support), temperature)
        repriced = price(program, found)
        if repriced.dual < pricing.dual - stage.blur:
            # The steps left the band, outside which a stage is blind. Look again, more widely.
            temperature, size, slack = 2 * temperature, 2 * size, None
            continue
        prices, slack, pricing = found, found_slack, repriced
        best = Guess(Basis(prices * support, pricing.choice), temperature)
        if ready:
            return sharpen(program, prices, slack, pricing, _REACH * temperature) or best
        temperature *= _COOLING if settled else 1
    return best


@lru_cache(maxsize=1)
def _signs() -> Array:
    return np.random.default_rng(0).choice([-1.0, 1.0], 65_521)


class _Stage:
    def __init__(
        self, program: Program, near: Array, choice: Array, temperature: float, size: int
    ) -> None:
        game = program.game
        self.program, self.temperature, count = program, temperature, len(near)
        if count > 1.5 * size:  # evenly spaced picks, in proportion to the mass
            totals = game.mass[near].cumsum()
            self.mass = np.full(size, totals[-1] / size)
            near = near[totals.searchsorted((np.arange(size) + 0.5) * self.mass)]
        else:  # the curvature is estimated from one draw per column, so few columns are repeated
            copies = -(-3 * game.m // count)
            near = near.repeat(copies)
            self.mass = game.mass[near] / copies
        self.share = count / len(near)
        self.shapes = game.likelihood.take(near, axis=1)
        self.shapes /= game.mass[near]
        self.barred = None if program.allowed is None else ~program.allowed[:, near]
        self.signs = np.resize(_signs()[: game.k * len(near)], (game.k, len(near)))
        seen = self._risk(choice[near] == np.arange(game.k)[:, None])
        self.levels = program.offset + program.rows @ (game.expect(game.excess, choice) - seen)

    def _risk(self, chances: Array) -> Array:
        taken = self.shapes @ (chances * self.mass).T
        risk: Array = (taken * self.program.game.excess).sum(axis=1)
        return risk

    def _soften(self, prices: Array) -> float:
        """The smoothed dual. Sets the action probabilities that go with it."""
        program = self.program
        costs = (program.game.excess.T * (prices @ program.rows / self.temperature)) @ self.shapes
        if self.barred is not None:
            costs[self.barred] = np.inf
        least = costs.min(axis=0)
        np.maximum(np.subtract(least, costs, out=costs), -30, out=costs)
        self.chances = np.exp(costs, dtype=np.float32).astype(float)
        self.total = self.chances.sum(axis=0)
        self.chances /= self.total
        soft = self.temperature * ((least - np.log(self.total)) @ self.mass)
        return float(prices @ self.levels + soft)

    def _penalty(self, prices: Array) -> float:
        # The linear term keeps the prices of caps that only just hold from rising for ever.
        return float(self.barrier * (np.log(prices).sum() - prices.sum() / 10))

    def _differentiate(self) -> None:
        """The curvature sums each column's covariance of losses, here drawn with random signs."""
        rows, chances = self.program.rows, self.chances
        self.gradient = self.levels + rows @ self._risk(chances)
        draw = np.sqrt(chances * (self.mass / self.temperature)) * self.signs
        draw -= chances * draw.sum(axis=0)
        spread = self.program.game.excess @ draw
        spread *= self.shapes
        self.curvature = rows @ (spread @ spread.T) @ rows.T

    def _newton(
        self, gradient: Array, curvature: Array, barrier: float
    ) -> tuple[Array, float, Array]:
        """The move of the prices, the rise that it promises, and the rows' new slack."""
        prices, unit = self.prices, self.program.unit_column
        gradient = gradient + barrier / prices - barrier / 10
        gradient -= unit * (prices @ gradient)
        system = curvature + np.diag(self.slack / prices)
        free, along = np.linalg.solve(system, np.array([gradient, unit]).T).T
        move = free - along * (unit @ free / (unit @ along))
        slack = np.maximum((barrier - self.slack * move) / prices, 0.02 * self.slack)
        return move, gradient @ move, slack

    def climb(self, prices: Array, slack: Array | None) -> bool:
        """Primal-dual Newton steps; True if they converge."""
        value = self._soften(prices)
        # The scale of what smoothing does to the dual.
        self.blur = self.temperature * (self.mass @ (4.001 - 4 / self.total))
        self.barrier = _BARRIER * self.blur / self.program.q
        self.prices, self.slack = prices, self.barrier / prices if slack is None else slack
        value += self._penalty(prices)
        for _ in range(8):
            self._differentiate()
            move, rise, slack = self._newton(self.gradient, self.curvature, self.barrier)
            # A price that was pressed to zero by mistake promises little at first, but doubles.
            if rise < _SETTLED * self.blur and (move < 1.2 * self.prices).all():
                return True
            length = 0.98 / max(0.98, (-move / self.prices).max())
            for _ in range(20):
                prices = self.prices + length * move
                trial = self._soften(prices) + self._penalty(prices)
                if trial >= value + 0.1 * length * rise:
                    break
                length *= 0.4
            self.prices, self.slack, value = prices, slack, trial
        return False

    def cooled(self) -> tuple[Array, Array]:
        """The prices and slack predicted for the next temperature."""
        pull = self.curvature @ self.prices * (1 / _COOLING - 1)
        barrier = 0.4 * _COOLING * self.barrier
        move, _, slack = self._newton(self.gradient - pull, self.curvature / _COOLING, barrier)
        prices = np.maximum(self.prices + move, 0.05 * self.prices)
        return prices / (prices @ self.program.unit_column), slack

    def support(self) -> Array:
        """The rows whose prices seem to stay above zero."""
        kept: Array = self.prices * self.curvature.diagonal() > self.slack
        kept[np.where(self.program.scored, self.prices, 0).argmax()] = True
        return kept

    def splits(self) -> float:
        """About how many more actions than observations the soft rule uses."""
        return float(self.share * (self.total - 1).sum())
