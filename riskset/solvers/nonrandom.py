"""The best non-random rule for a goal: branch and bound in whole numbers, widened in stages.

The problem is NP-hard. A search that runs out of room still returns its best rule, with the
least bound of any branch that it had to drop, so the two bounds are honest either way.
"""

import math
from dataclasses import dataclass

import numpy as np

from riskset.numbers.arrays import (
    Array,
    Scalar,
    identity,
    like,
    product,
    rational,
    to_exact,
    to_float,
    whole,
)
from riskset.numbers.reading import settle
from riskset.solvers import pareto
from riskset.solvers.game import Game
from riskset.solvers.optimum import solve
from riskset.solvers.pricing import price
from riskset.solvers.program import Goal, Program

_MAX_FREE = 2_500  # observations searched; past that, only those nearest to a tie
_NEAREST = 100
_BUDGET = 12_000_000  # additions in one pass
_FEW_RULES = 512


@dataclass(frozen=True)
class Found:
    """``complete`` says that the search was, so the rule is optimal and undominated."""

    choice: Array
    value: Scalar
    bound: Scalar
    complete: bool


def best_choice(game: Game, goal: Goal, feasible: Array | None = None) -> Found:
    """With caps, ``feasible`` must be a rule that meets them."""
    search = _Search(game, goal, feasible)
    complete = search.run()
    value = goal.value(game.risk(game.pure(search.choice)))
    floors = [bound for bound in (search.dropped, search.outside) if bound is not None]
    gap = max([0, *(search.best[0] - bound for bound in floors)]) / rational(search.unit)
    return Found(search.choice, value, value - like(game.loss, [gap])[0], complete)


def is_only_optimum(game: Game, goal: Goal, choice: Array) -> bool | None:
    """Whether no other non-random rule does as well; None if the search cannot tell."""
    search = _Search(game, goal, choice, rival=True)
    complete = search.run()
    return False if (search.choice != choice).any() else complete or None


class _Search:
    """A node is a vector of lower bounds that its remaining actions can only raise: the risks,
    then the goal's rows, their priced sum, and the total risk that breaks ties."""

    def __init__(self, game: Game, goal: Goal, feasible: Array | None, rival: bool = False) -> None:
        self.m, self.scored, self.rival = game.m, goal.scored, rival
        prices = like(game.loss, goal.scored.astype(int)) / int(goal.scored.sum())
        if not game.has_few_rules(_FEW_RULES):
            prices = solve(game, goal).prices
        pricing = price(Program(game, goal), prices)
        possible = np.flatnonzero(game.mass > 0)
        free = possible if game.n <= _MAX_FREE else np.argsort(pricing.lead)[:_NEAREST]
        self.free = free = free[np.argsort(-game.mass[free], kind="stable")]
        self.background = pricing.choice if feasible is None or game.n > _MAX_FREE else feasible

        part = game.at(free).meant
        rows, limits = (settle(array, exact=True) for array in (goal.rows, goal.limits))
        # Rounded prices keep the sums short, but only the true ones vouch for what is held fixed.
        prices = to_exact(to_float(prices) if game.n <= _MAX_FREE else prices)
        prices = prices / prices[goal.scored].sum()
        views = np.vstack([identity(rows, game.m), rows, prices @ rows, rows[:1] * 0 + 1])
        shifts = np.concatenate([rows[0] * 0, limits, [prices @ limits, rational(0)]])

        def rest(choice: Array) -> Array:
            """The views of what a rule adds outside the free observations."""
            outside = np.setdiff1d(possible, free)
            risk = game.at(outside).expect(game.excess, choice[outside]) if len(outside) else 0
            return np.asarray(product(views, part.floor + to_exact(game.floor * 0 + risk)) - shifts)

        effects = part.likelihood[:, :, None] * part.excess[:, None, :]
        steps = product(views, effects.reshape(game.m, -1)).T
        self.choice = self.background if feasible is None else feasible
        numbers, self.unit = whole(np.vstack([rest(self.background), rest(self.choice), steps]))
        steps = numbers[2:].reshape(len(free), game.k, -1)
        least = steps.min(axis=1)
        self.steps, self.root = steps - least[:, None], numbers[0] + least.sum(axis=0)
        leaf = numbers[1] + steps[np.arange(len(free)), self.choice[free]].sum(axis=0)
        self.best = (self._bounds(leaf[None])[0], math.inf if rival else leaf[-1])
        self.dropped: Scalar | None = self._bounds(self.root[None])[0]
        self.outside: Scalar | None = None
        if len(free) < len(possible):
            fixed = np.setdiff1d(possible, free)
            true_mass = np.where(game.mass[fixed] > 1e-150, game.mass[fixed], 0)
            lead = rational(float((pricing.lead[fixed] * true_mass).min()))
            self.outside = self.root[-2] + lead * self.unit * rational(0.999999)
        self.avoided = self.choice[free]

    def run(self) -> bool:
        """Widen the search for as long as that can help; True if it leaves nothing out."""
        start = self.choice
        for width in (8, 256, 8192, 10**6):
            if not self.widen(width) or self.dropped is None:
                break
            if self.rival and self.choice is not start:
                break
        return self.dropped is None and (self.outside is None or self.outside > self.best[0])

    def _bounds(self, nodes: Array) -> Array:
        levels = nodes[:, self.m : -2][:, self.scored]
        return np.asarray(np.maximum(levels.max(axis=1), nodes[:, -2]))

    def _promising(self, nodes: Array) -> Array:
        bounds, (value, total) = self._bounds(nodes), self.best
        within_caps = (nodes[:, self.m : -2][:, ~self.scored] <= 0).all(axis=1)
        return np.asarray(
            within_caps & ((bounds < value) | ((bounds == value) & (nodes[:, -1] < total)))
        )

    def widen(self, width: int) -> bool:
        """One pass that keeps this many nodes a level. False if the budget held it narrower."""
        n, k, size = self.steps.shape
        viable = self._promising((self.root + self.steps).reshape(-1, size)).reshape(n, k)
        if not viable.any(axis=1).all():
            self.dropped = None
            return True
        levels = np.flatnonzero(viable.sum(axis=1) > 1)
        forced = np.setdiff1d(np.arange(n), levels)
        picks = viable.argmax(axis=1)
        nodes = (self.root + self.steps[forced, picks[forced]].sum(axis=0))[None]
        cost = size + int(self.unit).bit_length() // 64 + 30
        room = max(8, _BUDGET // (cost * max(1, int(viable[levels].sum()))))
        # When looking for a rival, the known rule's own branch must not crowd out its equals.
        own = np.array([self.rival and (picks[forced] == self.avoided[forced]).all()])
        history, floors = [], []
        for level in levels:
            actions = np.flatnonzero(viable[level])
            nodes = (nodes[:, None] + self.steps[level, actions]).reshape(-1, size)
            own = (own[:, None] & (actions == self.avoided[level])).ravel()
            promising = self._promising(nodes)
            kept = np.flatnonzero(promising & ~own)
            if len(kept) > 1 and (self.m == 2 or len(kept) < 20_000):
                kept = kept[pareto.front(nodes[kept, : self.m], repeats=False)]
            if len(kept) > min(width, room):
                ranked = self._ranked(nodes, kept)
                kept = np.array([index for *_, index in ranked[: min(width, room)]])
                floors.append(ranked[len(kept)][:2])
            kept = np.concatenate([kept, np.flatnonzero(promising & own)])
            nodes, own = nodes[kept], own[kept]
            history.append((kept // len(actions), actions[kept % len(actions)]))
        leaves = np.flatnonzero(self._promising(nodes) & ~own)
        if len(leaves):
            value, total, index = self._ranked(nodes, leaves)[0]
            picks[levels] = pareto.trace(history, np.array([index]))[0]
            self.best, self.choice = (value, total), self.background.astype(np.intp)
            self.choice[self.free] = picks
        self.dropped = min(floors)[0] if floors and min(floors) < self.best else None
        return width < room

    def _ranked(self, nodes: Array, among: Array) -> list[tuple[Scalar, Scalar, int]]:
        return sorted(
            zip(self._bounds(nodes[among]), nodes[among, -1], among.tolist(), strict=True)
        )
