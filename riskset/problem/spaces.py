"""Sample spaces: what the columns of the likelihood stand for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array
from riskset.problem.labels import Labels
from riskset.problem.tables import is_list


class Space:
    """A finite list of labelled observations."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    @property
    def labels(self) -> Labels:
        return self._labels

    @property
    def points(self) -> Sequence[Any]:
        """What a rule given as a function is called with, one per column."""
        return self.labels.values

    def describe(self, states: Sequence[Any]) -> str:
        return f"{len(self.labels):,} observations, from {self.labels[0]} to {self.labels[-1]}."

    def locate(self, x: Any) -> Any:
        """The column of an observation, or an array of columns for a list of them."""
        index = self.labels.find(x)
        if index is None and is_list(x):
            return np.array([self.labels.index(each) for each in x], np.intp)
        return self.labels.index(x) if index is None else index


class Source(ABC):
    """A model of a number, which can give the probability of any range of it in each state."""

    name = "x"
    whole = False  # whether the number is an integer
    resolution = 0.0  # a range narrower than this, and less likely than the next, is an artefact
    sliver_mass = 1e-7
    edges: Array  # the cuts to start from

    @abstractmethod
    def measure(self, edges: Array) -> Array:
        """States × cells: below the first edge, between neighbours, and from the last edge up."""

    @abstractmethod
    def describe(self, states: Sequence[Any]) -> str:
        """The model in a sentence."""

    @cached_property
    def table(self) -> Array:
        return self.measure(self.edges)

    def cuts(self, low: float, high: float, mass: float) -> Array:
        """Where to divide a cell at which the rule changes; nowhere if it is fine enough."""
        return np.empty(0)

    def probes(self) -> Array:
        """The values at which to try a rule that is given as a function."""
        return self.edges

    def statistic(self, x: Any) -> Array:
        """The number that an observation, or an array of them, comes to."""
        try:
            values = np.asarray(x, float)
        except (TypeError, ValueError, OverflowError):
            raise RiskSetError(f"the observation must be a number, not {quote(x)}") from None
        if np.isnan(values).any():
            raise RiskSetError("the observation is NaN")
        return values

    def label(self, low: float, high: float) -> Any:
        return f"[{low!r}, {high!r})"

    def range(self, low: float, high: float) -> str:
        """The values from low up to but not including high, in words."""
        if self.whole and high - low == 1:
            return f"{self.name} = {self.number(low)}"
        below = f"≤ {self.number(high - 1)}" if self.whole else f"< {self.number(high)}"
        if low == -np.inf:
            return f"{self.name} {below}"
        if high == np.inf:
            return f"{self.name} ≥ {self.number(low)}"
        return f"{self.number(low)} ≤ {self.name} {below}"

    def number(self, x: float) -> str:
        if self.whole:
            return f"{x:.0f}"
        # Enough decimals for the resolution, so that a cut at 0 does not show as 3e-10.
        places = -int(np.log10(self.resolution)) if self.resolution and np.isfinite(x) else None
        return repr(x) if places is None else f"{round(x, places) + 0.0:.15g}"


class Line(Space):
    """The number line, cut into cells that include their lower edges."""

    def __init__(self, source: Source, edges: Array) -> None:
        self.source, self.edges = source, edges

    @cached_property
    def ends(self) -> Array:
        return np.concatenate([[-np.inf], self.edges, [np.inf]])

    @cached_property
    def labels(self) -> Labels:
        cells = pairwise(self.ends.tolist())
        return Labels("observation", (self.source.label(low, high) for low, high in cells))

    @cached_property
    def points(self) -> Sequence[Any]:
        if self.source.whole:
            return self._with_first(self.edges)
        middles = self.edges[:-1] + np.diff(self.edges) / 2
        inside = np.where(middles < self.edges[1:], middles, self.edges[:-1])
        return [*self._with_first(self.edges[:1])[:1], *inside.tolist(), *self.edges[-1:].tolist()]

    def _with_first(self, edges: Array) -> list[Any]:
        """The edges, after a value in the cell below them all."""
        start = edges[0] if len(edges) else 0.0
        if self.source.whole:
            return [int(start) - 1, *map(int, edges)]
        return [float(np.nextafter(start, -np.inf)), *edges.tolist()]

    def locate(self, x: Any) -> Any:
        return self.edges.searchsorted(self.source.statistic(x), side="right")

    def describe(self, states: Sequence[Any]) -> str:
        return self.source.describe(states)

    def including(self, cuts: Array) -> "Line":
        edges = np.union1d(self.edges, cuts[np.isfinite(cuts)])
        return self if len(edges) == len(self.edges) else Line(self.source, edges)

    def around_changes(self, choice: Array, mass: Array) -> "Line":
        """Finer cells wherever this rule changes its behaviour."""
        changes = np.flatnonzero(choice[1:] != choice[:-1])[:200]
        cells = np.union1d(changes, changes + 1)
        cuts = [
            self.source.cuts(self.ends[cell], self.ends[cell + 1], mass[cell]) for cell in cells
        ]
        return self.including(np.concatenate([np.empty(0), *cuts]))

    def following(self, rule: Callable[[Any], Any]) -> "Line":
        """Cut where a function changes its answer, found by bisection between the probes."""
        points = self._with_first(self.source.probes())
        answers = [rule(point) for point in points]
        changes = [i for i in range(1, len(points)) if _differ(answers[i - 1], answers[i])]
        cuts = []
        for i in changes:
            low, high = points[i - 1], points[i]
            while len(changes) < 1000:
                middle = (low + high) // 2 if self.source.whole else low / 2 + high / 2
                if not low < middle < high:
                    break
                changed = _differ(rule(middle), answers[i - 1])
                low, high = (low, middle) if changed else (middle, high)
            cuts.append(high)
        return self.including(np.array(cuts, float))


def _differ(first: Any, second: Any) -> bool:
    same = first == second
    return not (same.all() if isinstance(same, np.ndarray) else same)
