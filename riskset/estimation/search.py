"""The largest value of a risk function over an interval of θ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize.elementwise import find_minimum

from riskset.errors import RiskSetError
from riskset.estimation.family import Family
from riskset.estimation.inputs import Function, read_interval, remembering
from riskset.estimation.losses import Loss
from riskset.numbers.arrays import Array

PEAK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Span:
    """An interval. An end is open if it is infinite, or the model or loss is undefined there."""

    low: float
    high: float
    open: tuple[bool, ...]

    @classmethod
    def read(cls, interval: Any, family: Family, loss: Loss, infinite: bool = False) -> "Span":
        ends = np.array(read_interval(interval, infinite))
        defined = np.isfinite(ends) & np.isfinite(loss.weight(ends) + loss.target(ends))
        closed = [ok and family.allows(end) for ok, end in zip(defined, ends, strict=True)]
        if np.ptp(ends) < 1e-9 * np.abs(ends).min():
            raise RiskSetError("the interval is too narrow for float64; subtract its centre from θ")
        return cls(float(ends[0]), float(ends[1]), tuple(not each for each in closed))

    def _at(self, shares: Array) -> Array:
        """θ as the share runs from 0 to 1."""
        if np.isfinite(self.high - self.low):
            return self.low + (self.high - self.low) * shares
        rise, fall = shares / np.sqrt(1 - shares), (1 - shares) / np.sqrt(shares)
        if np.isfinite(self.low):
            return np.asarray(self.low + max(3, abs(self.low)) * rise)
        if np.isfinite(self.high):
            return np.asarray(self.high - max(3, abs(self.high)) * fall)
        return np.asarray(3 * (rise - fall))

    def approach(self, side: int) -> Array:
        """Points ever nearer to the low (0) or the high (1) end."""
        gaps = 10.0 ** -np.arange(2.5, 10.1 if self.open[side] else 6.1, 0.5)
        points = self._at(1 - gaps if side else gaps)
        return np.asarray(points[(self.low < points) & (points < self.high)])

    def even(self, count: int) -> Array:
        """Evenly spread points, from as near to one end as is allowed to as near to the other."""
        first = self.approach(0)[-1] if self.open[0] else self.low
        last = self.approach(1)[-1] if self.open[1] else self.high
        return np.r_[first, self._at(np.arange(1, count - 1) / (count - 1)), last]

    def with_ends(self, thetas: Array) -> Array:
        return np.unique(np.r_[thetas, self.approach(0), self.approach(1)])

    def largest(
        self, risk: Function, thetas: Array, risks: Array, precision: float
    ) -> tuple[float, float]:
        """The supremum and its place, from the risks on a grid that includes ``with_ends``."""
        found = [(risks.max(), thetas[risks.argmax()])]
        if np.isinf(risks.max()):
            return np.inf, float(found[0][1])
        for side, end in enumerate((self.low, self.high)):
            if self.open[side]:
                found.append((_limit(np.interp(self.approach(side), thetas, risks)), end))
        i = _promising(thetas, risks)
        if len(i):
            known = remembering(risk, thetas, risks)
            tops = find_minimum(
                lambda t: -known(t),
                (thetas[i - 1], thetas[i], thetas[i + 1]),
                tolerances={"frtol": precision, "xrtol": 1e-14},
                maxiter=60,
            )
            found += [top for top in zip(-tops.f_x, tops.x, strict=True) if np.isfinite(top[1])]
        value, theta = max(found, key=lambda top: top[0])
        return float(value), float(theta)


def peaks_of(risks: Array) -> Array:
    """Indices of the inner local maxima."""
    return np.flatnonzero((risks[1:-1] > risks[:-2]) & (risks[1:-1] >= risks[2:])) + 1


def _promising(thetas: Array, risks: Array) -> Array:
    """The peaks that might be highest. A concave one stays below its chords, extended."""
    i, widths, steps = peaks_of(risks), np.diff(thetas), np.abs(np.diff(risks))
    ratios = widths[i] / widths[i - 1]
    rise = np.maximum(steps[i - 1] * ratios, steps[i] / ratios)
    return np.asarray(i[risks[i] + 4 * rise > risks.max() * (1 + 1e-11)])


def _limit(risks: Array) -> float:
    """Where risks along an approach are heading, if their last rises form a geometric series."""
    earlier, last = np.diff(risks[-5::2]) if len(risks) > 4 else (0, 0)
    if last <= 1e-9 * risks[-1]:
        return float(risks[-1] + max(last, 0))
    return float(risks[-1] + last**2 / (earlier - last)) if last < 0.95 * earlier else np.inf
