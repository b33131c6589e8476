"""A rule's behaviour, without labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from riskset.numbers.arrays import Array, is_exact, like, zeros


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
