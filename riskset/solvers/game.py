"""A problem's two tables, and a rule's behaviour, without labels."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskset.numbers.arrays import (
    Array,
    Scalar,
    divided,
    is_exact,
    like,
    product,
    to_exact,
    whole,
    zeros,
)
from riskset.numbers.reading import MAX_EXACT_FLOAT_CELLS, settle

TIE = 1e-12  # floats this close, relatively, are tied
PROOF = 1e-9  # a float proof may miss by this much, relatively

_BLOCK_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Strategy:
    """What a rule does. Choice a < k is action a; choice k + j randomises by ``shares[j]``."""

    choice: Array
    shares: Array

    @classmethod
    def of(cls, probabilities: Array) -> "Strategy":
        """From a table of observations × actions."""
        used = probabilities > 0
        choice, split = used.argmax(axis=1), np.flatnonzero(used.sum(axis=1) > 1)
        choice[split] = probabilities.shape[1] + np.arange(len(split))
        return cls(choice, probabilities[split])

    def probabilities(self, at: Array | slice = slice(None)) -> Array:
        choice, k = self.choice[at], self.shares.shape[1]
        table, split = zeros(self.shares, (len(choice), k)), choice >= k
        table[np.flatnonzero(~split), choice[~split]] += 1
        table[split] = self.shares[choice[split] - k]
        return table

    def at(self, observations: Array) -> "Strategy":
        return Strategy(self.choice[observations], self.shares)

    def replace(self, observations: Array, other: "Strategy") -> "Strategy":
        """Behave as ``other`` does at these observations."""
        k = self.shares.shape[1]
        choice = self.choice.astype(np.intp)
        choice[observations] = other.choice + (other.choice >= k) * len(self.shares)
        split = np.flatnonzero(choice >= k)
        used, renumbered = np.unique(choice[split] - k, return_inverse=True)
        choice[split] = k + renumbered
        return Strategy(choice, np.vstack([self.shares, other.shares])[used])

    def as_kind(self, model: Array) -> "Strategy":
        if is_exact(model) == is_exact(self.shares):
            return self
        shares = like(model, self.shares)
        return Strategy(self.choice, shares / shares.sum(axis=1, keepdims=True))

    def uses(self) -> Iterator[tuple[int, Array]]:
        """Each action that is ever taken, with the observations where it is."""
        k, shared = self.shares.shape[1], self.shares > 0
        taken = np.bincount(self.choice, minlength=k)[:k].astype(bool) | shared.any(axis=0)
        for action in np.flatnonzero(taken):
            takes = np.concatenate([np.arange(k) == action, shared[:, action]])
            yield int(action), np.flatnonzero(takes[self.choice])


def barring(costs: Array, allowed: Array | None, at: Array | slice) -> Array:
    """The costs at some observations, with the actions that are not allowed priced out."""
    return costs if allowed is None else np.where(allowed[:, at], costs, beyond(costs))


def beyond(costs: Array) -> Scalar:
    """A cost too high to tie with any of these."""
    return 2 * abs(costs.max()) + 1


class Game:
    """Loss and likelihood. Solvers work on the ``excess`` of each loss over its state's least:
    sums of it never cancel, so floats keep their digits under any shift and in thin tails."""

    def __init__(self, loss: Array, likelihood: Array | None = None) -> None:
        self.loss = loss
        self.likelihood = zeros(loss, (len(loss), 1)) + 1 if likelihood is None else likelihood
        self.m, self.k = loss.shape
        self.n: int = self.likelihood.shape[1]
        self.exact = is_exact(loss)
        self.tie: Scalar = 0 if self.exact else TIE
        self.floor: Array = loss.min(axis=1)
        self.excess: Array = loss - self.floor[:, None]

    @cached_property
    def counts(self) -> tuple[Array, int]:
        """The likelihood in whole numbers, and their denominator."""
        return whole(self.likelihood)

    @cached_property
    def points(self) -> tuple[Array, int]:
        """The excess in whole numbers, and their denominator."""
        return whole(self.excess)

    @cached_property
    def tally(self) -> Array:
        """Each observation's counts, summed over the states."""
        totals: Array = self.counts[0].sum(axis=0)
        return totals

    @cached_property
    def impossible(self) -> Array:
        return np.flatnonzero(self.tally == 0)

    @cached_property
    def divisor(self) -> Array:
        """The tally, with 1 in place of 0."""
        return np.where(self.tally > 0, self.tally, 1) if len(self.impossible) else self.tally

    @cached_property
    def mass(self) -> Array:
        """Each observation's probability summed over the states, in floats that never underflow."""
        if not self.exact:
            return self.tally
        mass = (self.tally / self.counts[1]).astype(float)
        return np.where(self.tally > 0, np.maximum(mass, 1e-150), 0)

    @cached_property
    def rough(self) -> "Game":
        """A float game with the same best actions, each likelihood column summing to 1."""
        points, counts = self.points[0], self.counts[0]
        return Game(
            (points / (points.max() or 1)).astype(float), (counts / self.divisor).astype(float)
        )

    @cached_property
    def meant(self) -> "Game":
        """The game in exact numbers, with floats read as they were most likely meant."""
        if self.exact:
            return self
        typed = self.likelihood.size <= MAX_EXACT_FLOAT_CELLS
        likelihood = settle(self.likelihood, exact=True) if typed else to_exact(self.likelihood)
        return Game(settle(self.loss, exact=True), likelihood)

    def at(self, observations: Array) -> "Game":
        """The part of the game played at these observations; only its excess has a meaning."""
        part = copy(self)
        part.likelihood, part.n = self.likelihood.take(observations, axis=1), len(observations)
        for name in ("counts", "tally", "impossible", "divisor", "mass", "rough", "meant"):
            vars(part).pop(name, None)
        if self.exact:
            part.counts = self.counts[0].take(observations, axis=1), self.counts[1]
        return part

    def blocks(self) -> Iterator[slice]:
        """Runs of observations whose working arrays stay in the cache."""
        width = max(64, _BLOCK_CELLS // max(self.m // 4, self.k, 2))
        return (slice(start, start + width) for start in range(0, self.n, width))

    def has_few_rules(self, most: int) -> bool:
        """Whether k ** n is at most this, without working out a vast number."""
        return self.k == 1 or (self.n <= most.bit_length() and self.k**self.n <= most)

    def pure(self, choice: Array) -> Strategy:
        return Strategy(choice, zeros(self.loss, (0, self.k)))

    def costs(self, weights: Array, at: Array | slice = slice(None)) -> Array:
        """Exact costs come as whole numbers, over the denominator ``self.scale(weights)``."""
        costs: Array = (self.points[0].T * whole(weights)[0]) @ self.counts[0][:, at]
        return costs

    def scale(self, weights: Array) -> int:
        return self.points[1] * whole(weights)[1] * self.counts[1]

    def least_cost(self, weights: Array, allowed: Array | None = None) -> Scalar:
        """The least weighted excess risk of any rule."""
        multipliers, unit = whole(weights)
        table, (counts, denominator) = self.points[0].T * multipliers, self.counts
        costs = (barring(table @ counts[:, at], allowed, at) for at in self.blocks())
        total = sum(each.min(axis=0).sum() for each in costs)
        return divided(total, self.points[1] * unit * denominator)

    def expect(self, table: Array, choice: Array) -> Array:
        """In each state, the mean of ``table[state, choice[x]]``."""
        if self.n <= 8:
            return np.asarray((self.likelihood * table.take(choice, axis=1)).sum(axis=1))
        counts, denominator = self.counts
        if self.exact or table.shape[1] > 4 * self.m + 20:
            order = choice.argsort()
            ordered = choice[order]
            starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
            table, taken = (
                table[:, ordered[starts]],
                np.add.reduceat(counts[:, order], starts, axis=1),
            )
        else:
            columns = np.arange(table.shape[1], dtype=choice.dtype)[:, None]
            taken = np.sum(
                [counts[:, at] @ (choice[at] == columns).astype(float).T for at in self.blocks()],
                axis=0,
            )
        return np.asarray((table * taken).sum(axis=1) / denominator)

    def risk(self, strategy: Strategy, table: Array | None = None) -> Array:
        """The risk in each state, under the loss or another states × actions table."""
        if table is None:
            # Rows that came from floats miss 1 by rounding, which must not scale the floor.
            if self.exact:
                return np.asarray(self.floor + self.risk(strategy, self.excess))
            table = self.loss
        if len(strategy.shares):
            table = np.concatenate([table, product(table, strategy.shares.T)], axis=1)
        return self.expect(table, strategy.choice)

    def best_actions(self, weights: Array, among: Array | None = None) -> Array:
        """Every best action under non-negative weights, as a k × n mask."""
        best = np.empty((self.k, self.n), bool)
        for block in self.blocks():
            costs = barring(self.costs(weights, block), among, block)
            best[:, block] = costs <= costs.min(axis=0) * (1 + self.tie)
        if not self.exact:  # equal float costs can hide a gain in a state of tiny likelihood
            tied = np.flatnonzero(best.sum(axis=0) > 1)
            close, likelihood = best[:, tied], self.likelihood[:, tied]
            for action in np.flatnonzero(close.any(axis=1)).tolist():
                extra = (self.changes(action).T * weights) @ likelihood
                close[action] &= ~((extra < 0) & close).any(axis=0)
            best[:, tied] = close
        return best

    def changes(self, action: int) -> Array:
        """What leaving this action for each other adds to the loss, m × k.

        Floats are moved by the proof's tolerance, in favour of staying. That keeps every sign,
        so a rare observation or a tiny gain counts like any other.
        """
        change: Array = self.loss - self.loss[:, action, None]
        return change if self.exact else change + PROOF * np.abs(change)
