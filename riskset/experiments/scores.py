"""A classifier's scores, pooled into the segments of their ROC convex hull.

The hull is found by isotonic regression (pool adjacent violators) of the share of positive cases
on the score. Side 0 is the negative class and side 1 the positive.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, listing, quote
from riskset.experiments.experiment import Thresholds
from riskset.experiments.statistic import Statistic
from riskset.numbers.arrays import Array, is_exact, to_exact, to_float, whole
from riskset.numbers.reading import MAX_EXACT_FLOAT_CELLS, settle
from riskset.tables.labels import Labels, fold

_POSITIVE_WORDS = {"1", "+", "true", "yes", "y", "positive", "pos"}
_LARGEST_EXACT_TOTAL = 2**53  # floats hold every whole number below this


def _column(values: Any, name: str, length: int | None = None) -> Array:
    try:
        column = np.asarray(values)
        column = (
            column if length is None or column.dtype.kind in "iu" else np.asarray(values, float)
        )
    except (TypeError, ValueError, OverflowError):
        raise RiskSetError(f"{name} must be a flat list" + " of numbers" * bool(length)) from None
    if column.ndim != 1 or length not in (None, len(column)) or not len(column):
        count = "case" if length is None else f"label ({length:,})"
        raise RiskSetError(f"{name} must have one entry per {count}, not the shape {column.shape}")
    if column.dtype.kind == "f" and not np.isfinite([column.min(), column.max()]).all():
        place = int(np.isfinite(column).argmin())
        raise RiskSetError(
            f"{name}: entry {place} is {'NaN' if np.isnan(column[place]) else 'infinite'}"
        )
    return column


def _classes(labels: Array, positive: Any) -> tuple[Labels, Array]:
    """The negative and the positive class, and a mask of the positive cases."""
    try:
        first = labels == labels[0]
    except TypeError:
        raise RiskSetError("labels: an entry is missing") from None
    other = labels[first.argmin()]
    if first.all():
        raise RiskSetError(f"labels hold a single class, {quote(labels[0])}; two are needed")
    if not (first | (labels == other)).all():
        raise RiskSetError(
            f"labels must hold two classes, not {listing(dict.fromkeys(labels.tolist()))}"
        )
    classes = Labels("class", [labels[0], other])
    if positive is not None:
        index = classes.index(positive)
    elif all(isinstance(label, int | float) for label in classes):
        index = int(classes[1] > classes[0])
    else:
        known = [fold(label) in _POSITIVE_WORDS for label in classes]
        if sum(known) != 1:
            raise RiskSetError(
                f"say with positive= (--positive in a command) which class high scores point to: "
                f"{listing(classes)}"
            )
        index = known.index(True)
    return Labels("state", [classes[1 - index], classes[index]]), ~first if index else first


def shares_of(weights: Array, totals: Array) -> Array:
    """Weights, one row per class, over each class's total; exact if they are whole numbers."""
    number = to_float if totals.dtype.kind == "f" else to_exact
    return np.asarray(number(weights) / number(totals)[:, None])


class Scores(Statistic):
    """Each class's sorted scores, with the weight of the cases below each."""

    name = "score"

    def __init__(self, labels: Any, scores: Any, weights: Any, positive: Any) -> None:
        labels = _column(labels, "labels")
        scores = to_float(_column(scores, "scores", len(labels)))
        self.classes, is_positive = _classes(labels, positive)
        self.below: list[Array] | None = None
        if weights is None:
            self.sorted = [scores.compress(mask) for mask in (~is_positive, is_positive)]
            for each in self.sorted:
                each.sort()
        else:
            self._weigh(scores, is_positive, _column(weights, "sample_weight", len(labels)))
        self.totals = np.array([self._below(side, np.array([np.inf]))[0] for side in (0, 1)])
        self.edges = self._hull()

    def _weigh(self, scores: Array, is_positive: Array, weights: Array) -> None:
        if weights.min() < 0:
            raise RiskSetError(f"sample_weight: entry {weights.argmin()} is negative")
        if len(weights) <= MAX_EXACT_FLOAT_CELLS and is_exact(meant := settle(weights, None)):
            weights = whole(meant)[0]
        if weights.dtype.kind != "f":
            small = sum(weights.tolist()) < _LARGEST_EXACT_TOTAL
            weights = weights.astype(np.int64 if small else float)
        self.sorted, self.below = [], []
        for label, mask in zip(self.classes, (~is_positive, is_positive), strict=True):
            cases = np.flatnonzero(mask & (weights > 0))
            if not len(cases):
                raise RiskSetError(
                    f"class {quote(label)} has no weight, which leaves a single class"
                )
            cases = cases[scores[cases].argsort()]
            self.sorted.append(scores[cases])
            self.below.append(np.concatenate([[0], weights[cases].cumsum()]))

    def _weight(self, side: int, cases: Array) -> Array:
        return cases if self.below is None else self.below[side][cases]

    def _below(self, side: int, cuts: Array) -> Array:
        return self._weight(side, self.sorted[side].searchsorted(cuts))

    def _hull(self) -> Array:
        """The thresholds at the hull's corners. Each is the score of some positive case."""
        from scipy.optimize import isotonic_regression

        negatives, positives = self.sorted
        passed = negatives.searchsorted(positives)
        # Only a positive case with new negatives below it can start a segment.
        starts = np.flatnonzero(np.diff(passed, prepend=0))
        cuts = positives[starts]
        xs = np.concatenate([[0], self._weight(0, passed[starts]), self.totals[:1]])
        ys = np.concatenate([[0], self._weight(1, starts), self.totals[1:]])
        sizes = np.diff(xs) + np.diff(ys)
        solid = np.flatnonzero(sizes > 0)
        blocks = isotonic_regression(np.diff(ys)[solid] / sizes[solid], weights=sizes[solid]).blocks
        return np.asarray(cuts[solid[blocks[1:-1]] - 1])

    def measure(self, edges: Array) -> Array:
        ends = np.r_[-np.inf, edges, np.inf]
        weights = np.diff([self._below(side, ends) for side in (0, 1)])
        return shares_of(weights, self.totals)

    def describe(self, states: Sequence[Any]) -> str:
        negatives, positives = map(len, self.sorted)
        return (
            f"Scores of {negatives:,} cases of {states[0]} and {positives:,} of {states[1]}. "
            f"Their ROC convex hull has {len(self.edges) + 2:,} corners."
        )

    def probes(self) -> Array:
        return np.union1d(*self.sorted)

    @cached_property
    def thresholds(self) -> Thresholds:
        cuts = np.r_[-np.inf, self.probes()[1:], np.inf]
        return Thresholds(cuts, np.array([self._below(side, cuts) for side in (0, 1)]))
