"""Frozen scipy.stats distributions, one per state, as a likelihood on cells of the number line.

Cells reach far into the tails and are measured through log densities, so a decision follows the
likelihood ratio also where the densities underflow. The end cells hold whatever lies beyond.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.special import logsumexp

from riskset.errors import LimitError, RiskSetError, quote
from riskset.experiments.statistic import Statistic
from riskset.numbers.arrays import Array
from riskset.numbers.tails import from_logs
from riskset.tables.labels import Labels
from riskset.tables.memory import FLOAT_BYTES, check_memory

MAX_VALUES = 1_000_000  # of a discrete model, listed one by one
_LEAST_LOG_DENSITY = -600  # leaves the other states' densities room above underflow
_FEW_MODELS = 32  # up to here, each keeps its own quantiles as edges
_MOST_DESCRIBED = 8  # distributions; of more, the first two and the last show the pattern
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)


@contextmanager
def _far_tails() -> Iterator[None]:
    """SciPy warns about overflow and slow convergence out where only signs matter."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def statistic_of(models: list[Any], states: Labels) -> "Distributions":
    for state, model in zip(states, models, strict=True):
        where = f"likelihood, state {quote(state)}"
        if not hasattr(model, "ppf") or not (hasattr(model, "dist") or hasattr(model, "xk")):
            raise RiskSetError(
                f"{where}: expected a frozen scipy.stats distribution, such as norm(0, 1)"
            )
        try:
            median = model.ppf(0.5)
        except TypeError:
            raise RiskSetError(f"{where}: SciPy needs its parameters as ints or floats") from None
        if np.ndim(median) or not np.isfinite(median):
            raise RiskSetError(f"{where}: the parameters do not make one valid distribution")
    discrete = [hasattr(getattr(model, "dist", model), "pmf") for model in models]
    if len(set(discrete)) > 1:
        one, other = (quote(states[discrete.index(kind)]) for kind in (True, False))
        raise RiskSetError(
            f"likelihood mixes discrete and continuous distributions: state {one} is discrete "
            f"and state {other} is continuous"
        )
    with _far_tails():
        return Discrete(models) if discrete[0] else Continuous(models)


def _call(model: Any) -> str:
    arguments = [f"{value:g}" for value in getattr(model, "args", ())]
    arguments += [f"{key}={value:g}" for key, value in getattr(model, "kwds", {}).items()]
    return f"{getattr(model, 'dist', model).name}({', '.join(arguments)})"


def _check_cells(models: int, cells: float) -> None:
    what = f"a likelihood of {models:,} distributions on {cells:,.0f} cells"
    check_memory(what, models * cells * FLOAT_BYTES, "use fewer states, or give a coarser table")


def _snapped(quantiles: Array) -> Array:
    """Each point moved to a multiple of a power of 2, by at most an eighth of its nearer gap.

    Distributions that overlap then share their edges, so cells do not multiply with the states.
    """
    points = np.unique(quantiles[np.abs(quantiles) < 1e300])
    gaps = np.diff(np.r_[-np.inf, points, np.inf])
    steps = 2 ** np.floor(np.log2(np.minimum(gaps[:-1], gaps[1:]) / 4))
    moved = np.round(points / steps) * steps
    return np.asarray(np.where(np.isfinite(moved), moved, points))


class Distributions(Statistic):
    def __init__(self, models: list[Any], edges: Array) -> None:
        self.models = models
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
        parts = [f"{_call(self.models[i])} under {states[i]}" for i in shown]
        return f"X is {', '.join([*parts[:2], '...', parts[2]] if many else parts)}."

    def log_density(self, model: Any, x: Array) -> Array:
        with _far_tails():
            logs = model.logpmf(x) if self.whole else model.logpdf(x)
        return np.asarray(np.nan_to_num(logs, nan=-np.inf, posinf=700, neginf=-np.inf))

    def densities(self, x: float) -> Array:
        logs = np.array([self.log_density(model, np.array(x)) for model in self.models])
        if -np.inf < logs.max() < _LEAST_LOG_DENSITY:
            raise LimitError(f"X = {x:g} is too far out in the tails to work with")
        return np.asarray(np.exp(logs))

    def _log_masses(self, model: Any, edges: Array) -> Array:
        raise NotImplementedError

    def measure(self, edges: Array) -> Array:
        _check_cells(len(self.models), len(edges) + 1)
        with _far_tails():
            table = from_logs(np.array([self._log_masses(model, edges) for model in self.models]))
        totals = table.sum(axis=1, keepdims=True)
        if np.abs(totals - 1).max() > 1e-6:
            raise RiskSetError("likelihood: a distribution's probabilities do not sum to 1")
        return np.asarray(table / totals)


class Continuous(Distributions):
    def __init__(self, models: list[Any]) -> None:
        count = max(128, 4096 // len(models))
        body, tail = np.arange(1, count) / count, np.geomspace(1e-16, 0.1, max(60, count // 6))
        quantiles = [
            part for model in models for part in (model.ppf(body), model.ppf(tail), model.isf(tail))
        ]
        if len(models) > _FEW_MODELS:
            quantiles = list(map(_snapped, quantiles))
        edges = np.concatenate([*quantiles, *(model.support() for model in models)])
        edges = edges[np.abs(edges) < 1e300]
        lower, centres, upper = np.array([model.ppf([0.25, 0.5, 0.75]) for model in models]).T
        self.scale = float((upper - lower).min())
        self.resolution = 1e-7 * min(self.scale, 1e3)
        low, high = edges.min(), edges.max()
        far = (high - low) * (np.geomspace(1, 1e6, 150) - 1)
        between = np.linspace(centres.min(), centres.max(), 256)
        super().__init__(models, np.concatenate([edges, low - far, high + far, between]))

    def _log_masses(self, model: Any, edges: Array) -> Array:
        below, above = np.r_[0, model.cdf(edges), 1], np.r_[1, model.sf(edges), 0]
        direct = np.nan_to_num(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above))).clip(0)
        # Differences lose the likelihood ratio in narrow cells and thin tails; quadrature keeps it.
        ends = np.r_[np.nextafter(edges[0], -np.inf), edges, np.nextafter(edges[-1], np.inf)]
        widths = np.diff(ends)
        nodes = ends[:-1] + widths * (_NODES[:, None] + 1) / 2
        logs = logsumexp(self.log_density(model, nodes), axis=0, b=_WEIGHTS[:, None] / 2)
        logs += np.log(widths)
        low, high = model.support()
        logs[(ends[1:] <= low) | (ends[:-1] >= high)] = -np.inf
        agree = np.abs(np.exp(logs) - direct) < 1e-15 + 1e-10 * direct
        return np.asarray(np.where(agree, logs, np.log(direct)))

    def repeated(self, n: int) -> Statistic:
        from riskset.experiments.sample_ratio import SampleRatio

        return SampleRatio(self, n)

    def cuts(self, low: float, high: float, mass: float) -> Array:
        width = high - low
        fine = width < self.resolution / 20 and mass < 5e-9
        if fine or not 1e-12 * max(abs(low), abs(high)) < width < np.inf:
            return np.empty(0)
        return np.linspace(low, high, 65)[1:-1]


class Discrete(Distributions):
    whole = True

    def __init__(self, models: list[Any]) -> None:
        self.windows = {model: self._window(model) for model in models}
        lows, highs = np.array(sorted(self.windows.values())).T
        highs = np.maximum.accumulate(highs)
        # Windows that overlap are joined; all of them are, if the gaps cost little.
        cheap = len(models) * (highs[-1] - lows[0]) <= 10 * MAX_VALUES
        apart = (lows[1:] > highs[:-1]) & (not cheap)
        lows, highs = lows[np.r_[True, apart]], highs[np.r_[apart, True]]
        _check_cells(len(models), (highs - lows + 1).sum())
        values = np.concatenate([np.arange(*ends) for ends in zip(lows, highs + 2, strict=True)])
        far = np.round(np.geomspace(16, 1e12, 10))
        super().__init__(models, np.concatenate([values, values.min() - far, values.max() + far]))

    def _window(self, model: Any) -> tuple[float, float]:
        """The values to list one by one: all of a small support, else all that are likely."""
        (low, high), median = model.support(), float(model.ppf(0.5))
        values = getattr(getattr(model, "dist", model), "xk", median)
        if np.any(values % 1) or median % 1:
            raise RiskSetError("likelihood: a discrete distribution must be on whole numbers")
        if high - low <= 100_000:
            return float(low), float(high)
        reach = np.unique(np.geomspace(1, MAX_VALUES, 200).round())
        ends = []
        for sign in (-1, 1):
            likely = np.flatnonzero(self.log_density(model, median + sign * reach) > -70)
            ends.append(median + sign * reach[min(likely.max(initial=-1) + 1, len(reach) - 1)])
        low, high = max(low, ends[0]), min(high, ends[1])
        if model.cdf(low - 1) + model.sf(high) > 1e-6:
            raise LimitError(
                f"likelihood: a distribution spreads over more than {MAX_VALUES:,} values"
            )
        return low, high

    def _log_masses(self, model: Any, edges: Array) -> Array:
        if not len(edges):
            return np.zeros(1)
        low, high = self.windows[model]
        starts, ends = np.r_[edges[0] - 1, edges], np.r_[edges, edges[-1] + 1]
        # A cell of several values lies in a tail, and is ruled by its value nearest the centre.
        logs = self.log_density(model, np.where(ends <= low, ends - 1, starts))
        pooled = np.diff(np.r_[self.low, edges, self.high + 1]) > 1
        for side in (pooled & (ends <= low), pooled & (starts > high)):
            rest = 1 - np.exp(logs).sum()
            if side.any() and rest > 1e-13 and np.exp(logs[side]).sum() > 1e-25:  # a heavy tail
                logs[side] += np.log1p(rest / np.exp(logs[side]).sum())
        return logs

    def cuts(self, low: float, high: float, mass: float) -> Array:
        return np.linspace(low, high, 65).round() if high - low < np.inf else np.empty(0)

    def repeated(self, n: int) -> Statistic | None:
        return _sum_of(self, n)

    def label(self, low: float, high: float) -> Any:
        first, last = max(low, self.low), min(high - 1, self.high)
        return int(first) if first == last else self.range(low, high)

    def value_of(self, x: Any) -> Array:
        values = super().value_of(x)
        if ((values < self.low) | (values > self.high) | (values != np.floor(values))).any():
            raise RiskSetError(f"the observation {quote(x)} cannot occur in any state")
        return values


class Sum(Discrete):
    """The sum of n draws, in a family where it holds all that the draws tell."""

    name = "sum"

    def __init__(self, models: list[Any], single: Discrete, n: int) -> None:
        with _far_tails():
            super().__init__(models)
        self.single, self.n = single, n

    def describe(self, states: Sequence[Any]) -> str:
        return f"The sum of {self.n:,} independent draws, where {self.single.describe(states)}"

    def value_of(self, x: Any) -> Array:
        """From the sum itself, or from samples of n draws."""
        if np.ndim(x) == 0:
            return super().value_of(x)
        if np.shape(x)[-1] != self.n:
            raise RiskSetError(f"expected the sum or all {self.n} draws, not {quote(x)}")
        return np.asarray(self.single.value_of(x).sum(axis=-1))


def _sum_of(single: Discrete, n: int) -> Sum | None:
    """None unless the states differ only in the one parameter for which the sum is sufficient."""
    from scipy import stats

    sums = {
        "poisson": lambda mu, loc=0: ((loc,), stats.poisson(n * mu, n * loc)),
        "bernoulli": lambda p, loc=0: ((loc,), stats.binom(n, p, n * loc)),
        "geom": lambda p, loc=0: ((loc,), stats.nbinom(n, p, n * (loc + 1))),
        "binom": lambda n, p, loc=0, draws=n: ((n, loc), stats.binom(draws * n, p, draws * loc)),
        "nbinom": lambda n, p, loc=0, draws=n: ((n, loc), stats.nbinom(draws * n, p, draws * loc)),
    }
    families = {model.dist.name if hasattr(model, "dist") else None for model in single.models}
    if len(families) > 1 or not families <= set(sums):
        return None
    make: Any = sums[str(families.pop())]
    fixed, models = zip(*(make(*model.args, **model.kwds) for model in single.models), strict=True)
    return Sum(list(models), single, n) if len(set(fixed)) == 1 else None
