"""A guess at the prices for a large table: Newton steps on a soft minimum, cooled in stages.

Each stage prices the whole table once, then works on a sample of the observations whose best
action is in doubt at its temperature. The sample only has to estimate how the risk changes.
"""

import numpy as np

from riskset.numbers.arrays import Array
from riskset.solvers.pricing import price
from riskset.solvers.program import Basis, Program

_BAND = 6.0  # in temperatures: a larger lead settles an observation for one stage
_COOLING = 4.0
_BARRIER = 0.3
_STEPS = 6


def guess(program: Program) -> Basis:
    game, q = program.game, program.q
    prices = np.full(q, 1 / program.scored.sum())
    slack = None
    temperature = 0.1 * game.excess.max() / game.m
    for _ in range(30):
        pricing = price(program, prices)
        near = np.flatnonzero(pricing.lead < _BAND * temperature)
        if not len(near):
            near = np.argsort(pricing.lead)[:q]
            temperature = max(temperature, pricing.lead[near[0]] / 2)
        if not 0 < temperature < np.inf:
            break
        stage = _Stage(program, pricing.choice, near, temperature)
        prices, slack, splits, settled = stage.climb(prices, slack)
        if not settled:
            continue
        support = (prices > slack / stage.scale).sum()
        if splits < 4 + 1.5 * support or temperature < 1e-9 * game.excess.max():
            break
        temperature /= _COOLING
    if slack is not None:
        kept = prices > slack / stage.scale
        kept[np.where(program.scored, prices, 0).argmax()] = True
        prices = prices * kept
    return Basis(prices)


class _Stage:
    def __init__(self, program: Program, choice: Array, near: Array, temperature: float) -> None:
        game = program.game
        self.program, self.temperature = program, temperature
        mass, count, size = game.mass[near], len(near), 150 + 12 * game.m
        total = mass.sum()
        if count > size:
            marks = (np.arange(size) + 0.5) * (total / size)
            near, mass = near[mass.cumsum().searchsorted(marks)], np.full(size, total / size)
        self.mass, self.share = mass, count / len(near)
        self.shapes = game.likelihood.take(near, axis=1) / game.mass[near]
        self.allowed = None if program.allowed is None else program.allowed[:, near]
        sampled = (self.shapes * game.excess.take(choice[near], axis=1)) @ mass
        self.levels = program.rows @ (game.expect(game.excess, choice) - sampled) + program.offset
        self.blur = temperature * total  # the scale of what smoothing changes in the dual
        self.barrier = _BARRIER * self.blur / program.q
        self.scale = 1.0

    def _soften(self, prices: Array) -> tuple[float, Array]:
        """The smoothed dual with its barrier, and the action probabilities that go with it."""
        program = self.program
        costs = (program.game.excess.T * (prices @ program.rows / self.temperature)) @ self.shapes
        if self.allowed is not None:
            costs[~self.allowed] = np.inf
        least = costs.min(axis=0)
        odds = np.exp(np.maximum(least - costs, -30))
        total = odds.sum(axis=0)
        soft = self.temperature * ((least - np.log(total)) @ self.mass)
        return prices @ self.levels + soft + self.barrier * np.log(prices).sum(), odds / total

    def _derivatives(self, chances: Array) -> tuple[Array, Array]:
        rows, excess = self.program.rows, self.program.game.excess
        mean = excess @ chances
        gradient = self.levels + rows @ ((self.shapes * mean) @ self.mass)
        actions, at = np.nonzero(chances > 0.1 / len(chances) ** 2)
        spread = excess.take(actions, axis=1)
        spread -= mean.take(at, axis=1)
        spread *= self.shapes.take(at, axis=1)
        spread *= np.sqrt(chances[actions, at] * self.mass[at] / self.temperature)
        return gradient, rows @ (spread @ spread.T) @ rows.T

    def climb(self, prices: Array, slack: Array | None) -> tuple[Array, Array, float, bool]:
        unit, q = self.program.unit_column, self.program.q
        slack = self.barrier / prices if slack is None else slack
        value, chances = self._soften(prices)
        settled = False
        for _ in range(_STEPS):
            STATS[0] += 1
            gradient, curvature = self._derivatives(chances)
            self.scale = curvature.diagonal() + 1e-300
            gradient += self.barrier / prices
            curvature.flat[:: q + 1] += slack / prices
            gradient -= unit * (prices @ gradient)
            free, along = np.linalg.solve(curvature, np.array([gradient, unit]).T).T
            move = free - along * (unit @ free / (unit @ along))
            rise = gradient @ move
            length = 0.95 / max(0.95, (-move / prices).max())
            for _ in range(20):
                STATS[1] += 1
                trial, trial_chances = self._soften(prices + length * move)
                if trial >= value + 0.1 * length * rise:
                    break
                length *= 0.4
            slack = np.maximum((self.barrier - slack * move) / prices, 0.05 * slack)
            prices, value, chances = prices + length * move, trial, trial_chances
            if rise < 0.5 * self.blur:
                settled = True
                break
        splits = self.share * (1 / chances.max(axis=0) - 1).sum()
        STATS[2] += 1
        return prices, slack, splits, settled


STATS = [0, 0, 0]
