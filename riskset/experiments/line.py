"""An experiment that observes a number, with the number line cut into cells."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from riskset.experiments.experiment import Experiment, Thresholds
from riskset.experiments.statistic import Statistic
from riskset.numbers.arrays import Array, Number, agree, rounded, to_float
from riskset.numbers.printing import shortened
from riskset.tables.labels import ByLabel, Labels

_MOST_REFINED = 200  # changes of action around which one round cuts finer
_MOST_BISECTED = 1_000  # changes in a function's answer; more are left at the probes
_SAFE_ARGUMENT = 100  # a function that overflows this near to 0 is at fault itself


class Line(Experiment):
    """Cells include their lower edges. They can be cut anywhere, since the statistic measures any
    range; so the table is only one view of the model."""

    listed = False

    def __init__(
        self, states: Labels, statistic: Statistic, edges: Array | None = None, exact: bool = True
    ) -> None:
        """``exact=False`` rounds a statistic's rationals."""
        self.states, self.statistic = states, statistic
        self.edges = statistic.edges if edges is None else edges
        self.statistic_name, self.draws = statistic.name, statistic.draws
        self.continuous = bool(statistic.resolution)
        table = statistic.table if edges is None else statistic.measure(edges)
        self.table = table if exact else to_float(table)

    @cached_property
    def ends(self) -> Array:
        return np.concatenate([[-np.inf], self.edges, [np.inf]])

    @cached_property
    def observations(self) -> Labels:  # type: ignore[override]
        cells = pairwise(self.ends.tolist())
        return Labels("observation", (self.statistic.label(low, high) for low, high in cells))

    def describe(self) -> str:
        return self.statistic.describe(self.states.values)

    def locate(self, x: Any) -> Any:
        return self.edges.searchsorted(self.statistic.value_of(x), side="right")

    def likelihood_at(self, x: Any) -> ByLabel[Number]:
        return self.states.numbers(self.statistic.densities(rounded(x)))

    @property
    def thresholds(self) -> Thresholds | None:
        return self.statistic.thresholds

    def repeated(self, n: int) -> Experiment:
        sufficient = self.statistic.repeated(n)
        return super().repeated(n) if sufficient is None else Line(self.states, sufficient)

    def is_like(self, other: Experiment) -> bool:
        if not isinstance(other, Line) or self.states != other.states:
            return False
        ours, theirs = self.statistic, other.statistic
        return ours is theirs or (
            np.array_equal(ours.edges, theirs.edges) and agree(ours.table, theirs.table)
        )

    def refined(self, choice: Array) -> "Line":
        changes = np.flatnonzero(choice[1:] != choice[:-1])[:_MOST_REFINED]
        cuts = [
            self.statistic.cuts(self.ends[cell], self.ends[cell + 1], self.table[:, cell].sum())
            for cell in np.union1d(changes, changes + 1)
        ]
        return self.including(np.concatenate([np.empty(0), *cuts]))

    def following(self, rule: Callable[[Any], Any]) -> tuple["Line", list[Any]]:
        """The cuts are found by bisection between the statistic's probes."""
        rule = partial(_answer, rule)
        points = self._with_first(self.statistic.probes())
        answers = [rule(point) for point in points]
        changes = [i for i in range(1, len(points)) if _differ(answers[i - 1], answers[i])]
        cuts = []
        for i in changes:
            low, high = points[i - 1], points[i]
            while len(changes) < _MOST_BISECTED:
                middle = (low + high) // 2 if self.statistic.whole else low / 2 + high / 2
                if not low < middle < high:
                    break
                changed = _differ(rule(middle), answers[i - 1])
                low, high = (low, middle) if changed else (middle, high)
            cuts.append(high)
        line = self.including(np.array(cuts, float))
        return line, [rule(x) for x in line._point_in_each_cell()]

    def _point_in_each_cell(self) -> list[Any]:
        if self.statistic.whole:
            return self._with_first(self.edges)
        middles = self.edges[:-1] + np.diff(self.edges) / 2
        inside = np.where(middles < self.edges[1:], middles, self.edges[:-1])
        return [*self._with_first(self.edges[:1])[:1], *inside.tolist(), *self.edges[-1:].tolist()]

    def _with_first(self, edges: Array) -> list[Any]:
        """The edges, after a value in the cell below them all."""
        start = edges[0] if len(edges) else 0.0
        if self.statistic.whole:
            return [int(start) - 1, *map(int, edges)]
        return [float(np.nextafter(start, -np.inf)), *edges.tolist()]

    def including(self, cuts: Array) -> "Line":
        edges = np.union1d(self.edges, cuts[np.isfinite(cuts)])
        if len(edges) == len(self.edges):
            return self
        return Line(self.states, self.statistic, edges, self.exact)

    def shared_with(self, other: Experiment) -> Experiment:
        if isinstance(other, Line) and self.is_like(other):
            return self.including(other.edges)
        return super().shared_with(other)

    def columns_in(self, other: Experiment) -> Array:
        if isinstance(other, Line):
            return other.edges.searchsorted(self.ends[:-1], side="right")
        return super().columns_in(other)

    def run_starts(self, codes: Array) -> Array:
        """A sliver joins the run before it."""
        starts, statistic = [0], self.statistic
        for start, end in pairwise([*super().run_starts(codes)[1:].tolist(), len(codes)]):
            is_sliver = (
                self.ends[end] - self.ends[start] < statistic.resolution
                and self.table[:, start:end].sum() < statistic.sliver_mass
            )
            if not is_sliver and codes[start] != codes[starts[-1]]:
                starts.append(start)
        return np.array(starts)

    def edges_at(self, columns: Array) -> Array:
        return np.asarray(self.ends[columns])

    def members(self, start: int, end: int) -> Sequence[Any]:
        return [(float(self.ends[start]), float(self.ends[end]))]

    def condition(self, start: int, end: int) -> str:
        return self.statistic.range(*self.members(start, end)[0])

    def where(self, runs: Iterable[tuple[int, int]]) -> str:
        return "if " + shortened([self.condition(*run) for run in runs], " or ")


def _answer(rule: Callable[[Any], Any], x: Any) -> Any:
    """Cells reach so far out that ``math.exp`` overflows; there, the rule is asked further in."""
    try:
        return rule(x)
    except OverflowError:
        if abs(x) < _SAFE_ARGUMENT:
            raise
        return _answer(rule, x // 2)


def _differ(first: Any, second: Any) -> bool:
    same = first == second
    return not (same.all() if isinstance(same, np.ndarray) else same)
