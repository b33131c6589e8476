"""Frozen scipy.stats distributions, one per state, as a likelihood on cells of the number line.

Cells reach far into the tails and are measured through log densities, so a decision follows the
likelihood ratio also where the densities underflow. The end cells hold whatever lies beyond.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, quote
from riskset.experiments.discretisation import (
    HUGE,
    MAX_VALUES,
    likely_range,
    log_cell_masses,
    quantile_grid,
    shared_edges,
    subdivided,
)
from riskset.experiments.distribution_names import in_words
from riskset.experiments.scipy_adapter import (
    Distribution,
    Frozen,
    Rows,
    is_distribution,
    is_family,
    quiet,
)
from riskset.experiments.statistic import Statistic
from riskset.numbers.arrays import Array
from riskset.numbers.tails import from_logs
from riskset.tables.labels import Labels
from riskset.tables.memory import FLOAT_BYTES, check_memory

_LEAST_LOG_DENSITY = -600  # leaves the other states' densities room above underflow
_FEW_MODELS = 32  # up to here, each keeps its own quantiles as edges
_MOST_DESCRIBED = 8  # distributions; of more, the first two and the last show the pattern
_PARTS_PER_SHARED_CELL = 2  # a shared cell may span two of a state's own
_LOST_MASS = 1e-6  # more than this is a fault of the distribution, not rounding
_TOTAL_CELLS = 4096  # in the bodies of all states together, which keeps the table quick to solve
_LEAST_CELLS = 128  # in each state's body, so that a narrow region of an action is seen
_LEAST_TAIL_CELLS = 60  # four to each power of ten in a tail
_LEAST_TAIL = 1e-16  # a smaller probability is lost when added to 1
_BETWEEN_CELLS = 256  # between the medians, where states that lie far apart have their cut
_FAR_OFFSETS = np.geomspace(1, 1e6, 150) - 1  # past the quantiles, in units of their whole range
_FAR_COUNTS = np.round(np.geomspace(16, 1e12, 10))  # past the listed values
_RESOLUTION = 1e-7  # of a cut, as a share of the least interquartile range
_LARGEST_SCALE = 1e3  # so that a cut in wide data still has four decimals
_PARTS_PER_CUT = 64  # a few rounds then reach the resolution
_FINE_WIDTH = 0.05  # of the resolution, so that the last digit shown is right
_FINE_MASS = 5e-9  # and the wrong action in such a cell hardly moves a risk
_LEAST_WIDTH = 1e-12  # relative to its ends; floats cannot divide a narrower cell evenly
_SMALL_SUPPORT = 100_000  # values; up to here each has its own cell
_DEPTH = 70  # values less likely than exp(-70), about 1e-30, are pooled
_CHEAP_TABLE = 10_000_000  # probabilities, or 80 MB
_SUM_ROUNDING = 1e-13  # probabilities that miss 1 by less miss it by rounding
_HEAVY_TAIL = 1e-25  # a tail still this likely was ended by MAX_VALUES, not by _DEPTH


def statistic_of(frozen: list[Frozen], states: Labels) -> "Distributions":
    models = list(map(Distribution, frozen))
    for state, given, model in zip(states, frozen, models, strict=True):
        where = f"likelihood, state {quote(state)}"
        if not is_distribution(given) or is_family(given):
            raise RiskSetError(
                f"{where}: expected a frozen scipy.stats distribution, such as norm(0, 1)"
            )
        try:
            median = model.quantile(0.5)
        except TypeError:
            raise RiskSetError(f"{where}: SciPy needs its parameters as ints or floats") from None
        if np.ndim(median) or not np.isfinite(median):
            raise RiskSetError(f"{where}: the parameters do not make one valid distribution")
    discrete = [model.discrete for model in models]
    if len(set(discrete)) > 1:
        one, other = (quote(states[discrete.index(kind)]) for kind in (True, False))
        raise RiskSetError(
            f"likelihood mixes discrete and continuous distributions: state {one} is discrete "
            f"and state {other} is continuous"
        )
    return Discrete(models) if discrete[0] else Continuous(models)


def _check_cells(models: int, cells: float) -> None:
    what = f"a likelihood of {models:,} distributions on {cells:,.0f} cells"
    check_memory(what, models * cells * FLOAT_BYTES, "use fewer states, or give a coarser table")


class Distributions(Statistic):
    def __init__(self, models: list[Distribution]) -> None:
        self.models = models
        edges = self._first_edges(models)
        supports = np.array([model.support() for model in models], float)
        self.low, self.high = supports[:, 0].min(), supports[:, 1].max()
        edges = np.unique(edges[np.isfinite(edges) & (edges > self.low) & (edges <= self.high)])
        table = self.measure(edges)
        # A cell that no state can reach joins its neighbour.
        possible = np.flatnonzero(table.any(axis=0))
        self.edges, self.table = edges[possible[1:] - 1], table[:, possible].copy()

    def describe(self, states: Sequence[Any]) -> str:
        many = len(states) > _MOST_DESCRIBED
        shown = (0, 1, -1) if many else range(len(states))
        parts = [f"{in_words(self.models[i])} under {states[i]}" for i in shown]
        return f"X is {', '.join([*parts[:2], '...', parts[2]] if many else parts)}."

    def densities(self, x: float) -> Array:
        logs = np.array([model.log_density(x) for model in self.models])
        if -np.inf < logs.max() < _LEAST_LOG_DENSITY:
            raise LimitError(f"X = {x:g} is too far out in the tails to work with")
        return np.asarray(np.exp(logs))

    def _first_edges(self, models: list[Distribution]) -> Array:
        raise NotImplementedError

    def _log_masses(self, model: Distribution, edges: Array) -> Array:
        raise NotImplementedError

    def measure(self, edges: Array) -> Array:
        _check_cells(len(self.models), len(edges) + 1)
        with quiet():
            table = from_logs(np.array([self._log_masses(model, edges) for model in self.models]))
        totals = table.sum(axis=1, keepdims=True)
        if np.abs(totals - 1).max() > _LOST_MASS:
            raise RiskSetError("likelihood: a distribution's probabilities do not sum to 1")
        return np.asarray(table / totals)


class Continuous(Distributions):
    @quiet()
    def _first_edges(self, models: list[Distribution]) -> Array:
        count = max(_LEAST_CELLS, _TOTAL_CELLS // len(models))
        body, tail = (
            np.arange(1, count) / count,
            np.geomspace(_LEAST_TAIL, 0.1, max(_LEAST_TAIL_CELLS, count // 6)),
        )
        quantiles = quantile_grid(Rows(models, len(models)), np.r_[tail, body], tail)
        quantiles[np.abs(quantiles) >= HUGE] = np.nan
        if len(models) > _FEW_MODELS:
            quantiles = subdivided(shared_edges(quantiles), _PARTS_PER_SHARED_CELL)
        edges = np.concatenate([quantiles.ravel(), *(model.support() for model in models)])
        edges = edges[np.abs(edges) < HUGE]
        lower, centres, upper = np.array([model.quantile([0.25, 0.5, 0.75]) for model in models]).T
        self.scale = float((upper - lower).min())
        self.resolution = _RESOLUTION * min(self.scale, _LARGEST_SCALE)
        low, high = edges.min(), edges.max()
        far = (high - low) * (_FAR_OFFSETS)
        between = np.linspace(centres.min(), centres.max(), _BETWEEN_CELLS)
        return np.concatenate([edges, low - far, high + far, between])

    def _log_masses(self, model: Distribution, edges: Array) -> Array:
        return log_cell_masses(model, edges)

    def repeated(self, n: int) -> Statistic:
        from riskset.experiments.sample_ratio import SampleRatio
        from riskset.experiments.sufficient import summary_of

        return summary_of(self, n) or SampleRatio(self, n)

    def cuts(self, low: float, high: float, mass: float) -> Array:
        width = high - low
        fine = width < _FINE_WIDTH * self.resolution and mass < _FINE_MASS
        if fine or not _LEAST_WIDTH * max(abs(low), abs(high)) < width < np.inf:
            return np.empty(0)
        return np.linspace(low, high, _PARTS_PER_CUT + 1)[1:-1]


class Discrete(Distributions):
    whole = True

    @quiet()
    def _first_edges(self, models: list[Distribution]) -> Array:
        self.windows = {model: self._window(model) for model in models}
        lows, highs = np.array(sorted(self.windows.values())).T
        highs = np.maximum.accumulate(highs)
        # Windows that overlap are joined; all of them are, if the gaps cost little.
        cheap = len(models) * (highs[-1] - lows[0]) <= _CHEAP_TABLE
        apart = (lows[1:] > highs[:-1]) & (not cheap)
        lows, highs = lows[np.r_[True, apart]], highs[np.r_[apart, True]]
        _check_cells(len(models), (highs - lows + 1).sum())
        values = np.concatenate([np.arange(*ends) for ends in zip(lows, highs + 2, strict=True)])
        far = _FAR_COUNTS
        return np.concatenate([values, values.min() - far, values.max() + far])

    def _window(self, model: Distribution) -> tuple[float, float]:
        """The values to list one by one: all of a small support, else all that are likely."""
        if np.any(model.listed[0] % 1) or model.quantile(0.5) % 1:
            raise RiskSetError("likelihood: a discrete distribution must be on whole numbers")
        low, high = likely_range(model, _DEPTH, _SMALL_SUPPORT)
        if model.cdf(low - 1) + model.survival(high) > _LOST_MASS:
            raise LimitError(
                f"likelihood: a distribution spreads over more than {MAX_VALUES:,} values"
            )
        return low, high

    def _log_masses(self, model: Distribution, edges: Array) -> Array:
        if not len(edges):
            return np.zeros(1)
        low, high = self.windows[model]
        starts, ends = np.r_[edges[0] - 1, edges], np.r_[edges, edges[-1] + 1]
        # A cell of several values lies in a tail, and is ruled by its value nearest the centre.
        logs = model.log_density(np.where(ends <= low, ends - 1, starts))
        pooled = np.diff(np.r_[self.low, edges, self.high + 1]) > 1
        for side in (pooled & (ends <= low), pooled & (starts > high)):
            rest = 1 - np.exp(logs).sum()
            if (
                side.any() and rest > _SUM_ROUNDING and np.exp(logs[side]).sum() > _HEAVY_TAIL
            ):  # a heavy tail
                logs[side] += np.log1p(rest / np.exp(logs[side]).sum())
        return logs

    def cuts(self, low: float, high: float, mass: float) -> Array:
        return (
            np.linspace(low, high, _PARTS_PER_CUT + 1).round()
            if high - low < np.inf
            else np.empty(0)
        )

    def repeated(self, n: int) -> Statistic | None:
        from riskset.experiments.sufficient import sum_of

        return sum_of(self, n)

    def label(self, low: float, high: float) -> Any:
        first, last = max(low, self.low), min(high - 1, self.high)
        return int(first) if first == last else self.range(low, high)

    def value_of(self, x: Any) -> Array:
        values = super().value_of(x)
        if ((values < self.low) | (values > self.high) | (values != np.floor(values))).any():
            raise RiskSetError(f"the observation {quote(x)} cannot occur in any state")
        return values
