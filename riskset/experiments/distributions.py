"""Frozen scipy.stats distributions, one per state, as a likelihood on cells of the number line.

Cells reach far into the tails and are measured through log densities, so a decision follows the
likelihood ratio also where the densities underflow. The end cells hold whatever lies beyond.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, quote
from riskset.experiments.cell_masses import log_cell_masses
from riskset.experiments.discretisation import (
    HUGE,
    MAX_VALUES,
    likely_range,
    shared_edges,
    subdivided,
)
from riskset.experiments.distribution_names import in_words
from riskset.experiments.far_tails import NEGLIGIBLE, FarTails
from riskset.experiments.quantiles import rough_quantiles
from riskset.experiments.scipy_adapter import (
    Distribution,
    Frozen,
    is_distribution,
    is_family,
    quiet,
)
from riskset.experiments.statistic import Statistic
from riskset.numbers.arrays import Array
from riskset.numbers.tails import from_logs
from riskset.tables.labels import Labels
from riskset.tables.memory import FLOAT_BYTES, check_memory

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
_FINE_MASS = 5e-9  # the wrong action in so unlikely a cell hardly moves a risk
_FINEST = 1e-9  # of the interquartile range; in narrower cells likelihood ratios tie
_SHOWN_MASS = 1e-7  # that rounding a cut for print may move, where the density is high
_SETTLED = 1e-6  # a log likelihood ratio that drifts less all along a tail is constant there,
_POOLED_MASS = 1e-7  # and a tail this unlikely then moves no risk by being one cell
_NUMERICAL_TAIL = 1e-7  # further out, a density that is a numerical derivative is noise
_FINEST_FAR = 1e-8  # of a cut's distance from the medians, since ratios vary slowly far out
_LOG_ROUNDING = 1e-14  # of a log density, relatively
_ULPS = 4  # a cell no wider than this many floats cannot be divided to any purpose
_ROUGH_ROUNDS = 6  # of splitting the cells that hold a jump or a spike,
_PARTS_PER_ROUGH_CELL = 8  # each into this many,
_MOST_ROUGH = 500  # unless they are so many that the density is only noisy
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
                f"{where}: expected a frozen scipy.stats distribution, such as norm(0, 1), "
                "or a random variable, such as Normal()"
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
    _first_value = np.inf  # of whole numbers, the greatest in the first cell that can occur

    def __init__(self, models: list[Distribution]) -> None:
        self.models = models
        supports = np.array([model.support() for model in models], float)
        self.low, self.high = supports[:, 0].min(), supports[:, 1].max()
        edges, likely = self._first_edges(models)
        edges = np.unique(edges[np.isfinite(edges) & (edges > self.low) & (edges <= self.high)])
        self._tails = FarTails(models, likely, np.abs(edges).max(initial=0))
        low, high = self._tails.horizon
        edges = self._prepared(edges[(low <= edges) & (edges <= high)])
        table = self.measure(edges)
        # A cell that no state can reach joins its neighbour.
        possible = np.flatnonzero(table.any(axis=0))
        self._first_value = np.r_[edges, np.inf][possible[0]] - 1
        self.edges, self.table = edges[possible[1:] - 1], table[:, possible].copy()

    def describe(self, states: Sequence[Any]) -> str:
        many = len(states) > _MOST_DESCRIBED
        shown = (0, 1, -1) if many else range(len(states))
        parts = [f"{in_words(self.models[i])} under {states[i]}" for i in shown]
        return f"X is {', '.join([*parts[:2], '...', parts[2]] if many else parts)}."

    def log_densities(self, x: Array) -> Array:
        """States × x, fit for likelihood ratios however far out x lies."""
        near = np.where((self.low <= x) & (x <= self.high), np.clip(x, *self._tails.horizon), x)
        return np.array([self._tails.log_density(model, near) for model in self.models])

    def densities(self, x: float) -> Array:
        logs = self.log_densities(np.asarray(x, float))
        is_held = np.clip(x, *self._tails.horizon) != x
        if logs.max() > -np.inf and (logs.max() < NEGLIGIBLE or is_held):
            raise LimitError(f"X = {x:g} is too far out in the tails to work with")
        return np.asarray(np.exp(logs))

    def _first_edges(self, models: list[Distribution]) -> tuple[Array, Array]:
        """Edges to start from, and each model's least and greatest likely value."""
        raise NotImplementedError

    def _prepared(self, edges: Array) -> Array:
        return edges

    def _log_table(self, edges: Array) -> Array:
        raise NotImplementedError

    @quiet()
    def measure(self, edges: Array) -> Array:
        _check_cells(len(self.models), len(edges) + 1)
        table = from_logs(self._log_table(edges))
        return np.asarray(table / self._totals(table)[:, None])

    def _totals(self, table: Array) -> Array:
        totals: Array = table.sum(axis=1)
        for model, total in zip(self.models, totals, strict=True):
            if not abs(total - 1) <= _LOST_MASS:
                raise RiskSetError(
                    f"likelihood: SciPy's probabilities for {in_words(model)} do not sum to 1, "
                    f"but to {total:.7g}"
                )
        return totals

    def _require_known(self, x: float) -> None:
        """A rule cannot be trusted to change where it rests on a guess at a density."""
        if self._tails.is_guessed(x) and self.log_densities(np.asarray(x)).max() < NEGLIGIBLE:
            raise LimitError(
                f"the rule changes near x = {x:.3g}, too far out in the tails for SciPy to "
                "compute these densities"
            )


class Continuous(Distributions):
    sliver_mass = _LOST_MASS

    @quiet()
    def _first_edges(self, models: list[Distribution]) -> tuple[Array, Array]:
        count = max(_LEAST_CELLS, _TOTAL_CELLS // len(models))
        body, tail = (
            np.arange(1, count) / count,
            np.geomspace(_LEAST_TAIL, 0.1, max(_LEAST_TAIL_CELLS, count // 6)),
        )
        is_numerical = not all(model.has_density_formula for model in models)
        tail = tail[tail >= _NUMERICAL_TAIL * is_numerical]
        quantiles = np.array([rough_quantiles(model, body, tail) for model in models])
        likely = np.c_[np.nanmin(quantiles, axis=1), np.nanmax(quantiles, axis=1)]
        if len(models) > _FEW_MODELS:
            quantiles = subdivided(shared_edges(quantiles), _PARTS_PER_SHARED_CELL)
        edges = np.concatenate([quantiles.ravel(), *(model.support() for model in models)])
        edges = edges[np.abs(edges) < HUGE]
        lower, centres, upper = np.array([model.quartiles for model in models]).T
        scale, self._centres = float((upper - lower).min()), (centres.min(), centres.max())
        self.resolution = max(
            _RESOLUTION * min(scale, _LARGEST_SCALE),
            _FINEST * scale,
            _ULPS * float(np.spacing(np.abs(centres).min())),
        )
        low, high = edges.min(), edges.max()
        far = (high - low) * _FAR_OFFSETS * (not is_numerical)
        between = np.linspace(*self._centres, _BETWEEN_CELLS)
        return np.concatenate([edges, low - far, high + far, between]), likely

    @quiet()
    def _prepared(self, edges: Array) -> Array:
        """With jumps and spikes in cells of their own, so that rules can follow them."""
        _check_cells(len(self.models), len(edges) + 1)
        self._known = np.full(2, np.nan), np.empty((len(self.models), 1))
        for remaining in range(_ROUGH_ROUNDS, -1, -1):
            ends = np.r_[-np.inf, edges, np.inf]
            logs, rough = self._measured(ends)
            self._known = ends, logs
            cells = np.flatnonzero(rough[1:-1])
            if not remaining or not 0 < len(cells) <= _MOST_ROUGH:
                break
            cuts = np.linspace(edges[cells], edges[cells + 1], _PARTS_PER_ROUGH_CELL + 1)
            edges = np.union1d(edges, cuts)
        self._totals(np.exp(logs))
        self._require_divisible(ends.clip(self.low, self.high), np.exp(logs))
        first, last = _tied_run(logs), len(edges) + 1 - _tied_run(logs[:, ::-1])
        if first > last:
            return edges
        edges = edges[first - 1 : last]
        pooled = np.logaddexp.reduceat(logs, np.r_[0, first : last + 1], axis=1)
        self._known = np.r_[-np.inf, edges, np.inf], pooled
        return edges

    @quiet()
    def _require_divisible(self, ends: Array, table: Array) -> None:
        """Refuse if two states crowd, in different ways, between neighbouring floats."""
        crowded = ~_is_divisible(ends[:-1], ends[1:]) & ((table > _LOST_MASS).sum(axis=0) > 1)
        for cell in np.flatnonzero(crowded):
            x = ends[cell + np.isinf(ends[cell])]
            likely = table[:, cell] > _LOST_MASS
            beside = self.log_densities(x + np.array([-1, 1]) * _ULPS * np.spacing(x))[likely]
            shifts = np.log(table[likely, cell]) - beside[:, beside.min(axis=0).argmax()]
            if not np.ptp(shifts) * np.sort(table[:, cell])[-2] <= _LOST_MASS:
                raise _too_crowded(x)

    def _measured(self, ends: Array) -> tuple[Array, Array]:
        """States × cells of log probabilities, and a mask of the new cells that are rough."""
        known_ends, known = self._known
        places = known_ends.searchsorted(ends[:-1]).clip(0, known.shape[1] - 1)
        new = (known_ends[places] != ends[:-1]) | (known_ends[places + 1] != ends[1:])
        logs, rough = known[:, places], np.zeros(len(new), bool)
        starts, stops = ends[:-1][new], ends[1:][new]
        contested = (self._centres[0] <= starts) & (stops <= self._centres[1])
        for row, model in enumerate(self.models if new.any() else ()):
            density = partial(self._tails.log_density, model)
            logs[row, new], is_rough = log_cell_masses(model, density, starts, stops, contested)
            rough[new] |= is_rough
        return logs, rough

    def _log_table(self, edges: Array) -> Array:
        return self._measured(np.r_[-np.inf, edges, np.inf])[0]

    def repeated(self, n: int) -> Statistic:
        from riskset.experiments.sample_ratio import SampleRatio
        from riskset.experiments.sufficient import summary_of

        return summary_of(self, n) or SampleRatio(self, n)

    def cuts(self, low: float, high: float, mass: float) -> Array:
        low, high = max(low, self.low), min(high, self.high)
        if not _is_divisible(np.asarray(low), np.asarray(high)):
            if mass > _LOST_MASS:
                raise _too_crowded(low if np.isfinite(low) else high)
            return np.empty(0)
        if high - low < self.doubt * self.resolution_at(low) and mass < _FINE_MASS:
            self._require_known(low)
            return np.empty(0)
        return np.linspace(low, high, _PARTS_PER_CUT + 1)[1:-1]

    def resolution_at(self, x: float) -> float:
        distance = max(self._centres[0] - x, x - self._centres[1], 0)
        return float(max(self.resolution, _FINEST_FAR * distance))

    @quiet()
    def shown_to(self, x: float) -> float:
        height = np.exp(self.log_densities(np.nextafter(x, [-np.inf, np.inf])).max())
        return float(min(self.resolution_at(x), max(_SHOWN_MASS / height, np.finfo(float).tiny)))


@quiet()
def _tied_run(logs: Array) -> int:
    """How many cells, from the first, to pool. In a far tail whose likelihood ratios have settled,
    rounding would rank them at random."""
    top = logs.max(axis=0)
    ratios = logs - top
    drift = np.abs(ratios - ratios[:, [np.argmax(top > -_DEPTH)]])
    is_tied = ~(drift > _SETTLED + _LOG_ROUNDING * np.abs(top)).any(axis=0)
    is_far = np.exp(top).cumsum() < _POOLED_MASS
    return int(max(np.argmin(is_tied & is_far), np.argmax(top > -np.inf) + 1))


@quiet()
def _is_divisible(lows: Array, highs: Array) -> Array:
    widths, spacing = highs - lows, np.spacing(np.maximum(np.abs(lows), np.abs(highs)))
    return np.asarray((widths > np.maximum(spacing, np.finfo(float).tiny)) & (widths < np.inf))


def _too_crowded(x: float) -> LimitError:
    return LimitError(
        f"likelihood: floats cannot tell apart the likely values near x = {x:.6g}; "
        "observe the distance from that point, or a logarithm, instead"
    )


class Discrete(Distributions):
    whole = True

    @quiet()
    def _first_edges(self, models: list[Distribution]) -> tuple[Array, Array]:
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
        likely = np.array([likely_range(model, _DEPTH, 0) for model in models])
        return np.concatenate([values, values.min() - far, values.max() + far]), likely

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

    def _log_table(self, edges: Array) -> Array:
        return np.array([self._log_masses(model, edges) for model in self.models])

    def _log_masses(self, model: Distribution, edges: Array) -> Array:
        if not len(edges):
            return np.zeros(1)
        low, high = self.windows[model]
        starts, ends = (
            np.r_[min(edges[0] - 1, self._first_value), edges],
            np.r_[edges, edges[-1] + 1],
        )
        # A cell of several values lies in a tail, and is ruled by its value nearest the centre.
        logs = self._tails.log_density(model, np.where(ends <= low, ends - 1, starts))
        pooled = np.diff(np.r_[self.low, edges, self.high + 1]) > 1
        for side in (pooled & (ends <= low), pooled & (starts > high)):
            rest = 1 - np.exp(logs).sum()
            if (
                side.any() and rest > _SUM_ROUNDING and np.exp(logs[side]).sum() > _HEAVY_TAIL
            ):  # a heavy tail
                logs[side] += np.log1p(rest / np.exp(logs[side]).sum())
        return logs

    def cuts(self, low: float, high: float, mass: float) -> Array:
        if high - low == 1:
            self._require_known(low)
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
