"""From risks, which may be exact and of any size, to the floats along an axis."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, Scalar, is_exact, rational, rounded, to_float
from riskset.plots.wording import grouped
from riskset.problem import Problem

_FAR = 10**5  # values this many ranges from zero are drawn as distances from a round number
_MOST_DIGITS = 100  # ranges beyond 1e±100 are drawn in units of a power of ten
_LETTERS = 5  # in the room that matplotlib allows one tick of a horizontal axis
_STEPS = (1, 2, 5, 10)


@dataclass(frozen=True)
class Scale:
    """The coordinate of a risk is (risk - origin) / unit. ``note`` tells the reader so."""

    origin: Scalar
    unit: Scalar
    note: str = ""

    @classmethod
    def of(cls, problem: Problem, losses: Array) -> "Scale":
        """The user's own terms, moved only if floats or tick labels could not show these losses."""
        ends = (problem.terms.shown(rational(end)) for end in (losses.min(), losses.max()))
        low, high = sorted(ends)
        digits = _digits(high - low or abs(low) or rational(1))
        step = rational(10) ** (digits + 2)
        shift = round(low / step) * step if abs(low) > _FAR * (high - low) > 0 else rational(0)
        unit = rational(10) ** (digits if abs(digits) > _MOST_DIGITS else 0)
        notes = [f" {'−' if shift > 0 else '+'} {grouped(abs(shift), 30)}"] if shift else []
        notes += [] if unit == 1 else [f" (in units of {grouped(unit, 1)})"]
        return cls(problem.terms.shown(shift), problem.terms.shown(unit), "".join(notes))

    @classmethod
    def of_chances(cls, problem: Problem, state: int) -> "Scale":
        """With two actions, the scale on which a risk is the probability of the second."""
        keep, reject = map(rational, problem._setting.game.loss[state])
        if keep == reject:
            raise RiskSetError(
                f"both actions lose the same in state {quote(problem.states[state])}, "
                "so a risk does not tell the chance of rejecting"
            )
        return cls(keep, reject - keep)

    def __call__(self, risks: Array) -> Array:
        if is_exact(risks):
            return to_float((risks - self.origin) / self.unit)
        return (risks - rounded(self.origin)) / rounded(self.unit) + 0.0


def _digits(size: Scalar) -> int:
    return math.floor(math.log10(int(size.numerator)) - math.log10(int(size.denominator)))


def place(scales: list[Scale], risks: Array) -> Array:
    """Coordinates for risks whose last index runs over the axes."""
    return np.stack([scale(risks[..., [i]])[..., 0] for i, scale in enumerate(scales)], axis=-1)


def padded(values: Array, margin: float = 0.06) -> tuple[float, float]:
    """Limits with some room around the values, even if they are all the same."""
    low, high = float(values.min()), float(values.max())
    varied = high - low > 1e-12 * abs(high)
    room = margin * (high - low) if varied else abs(high) / 2 or 1
    return low - room, high + room


def _tick_text(value: float, low: float, high: float) -> str:
    if abs(value) < 1e-9 * abs(high - low):
        return "0"
    large = max(abs(low), abs(high)) >= 1e9
    return f"{value:.9g}".replace("-", "−") if large else grouped(float(value), 9)


def number_ticks(axis: Axis, most: int = 7) -> None:
    """Ticks that give each number whole, with no offset or factor to miss in a corner."""

    class Fitting(MaxNLocator):
        """As many as the axis has room for when it is drawn."""

        def __call__(self) -> Any:
            view, room = axis.get_view_interval(), axis.get_tick_space()
            if isinstance(axis, XAxis):
                ticks = MaxNLocator(most, steps=_STEPS).tick_values(*view)
                longest = max(len(_tick_text(tick, *view)) for tick in ticks)
                room = _LETTERS * room // (longest + 2)
            self.set_params(nbins=max(2, min(most, room)))
            return super().__call__()

    axis.set_major_locator(Fitting(steps=_STEPS))
    axis.set_major_formatter(lambda value, _: _tick_text(value, *axis.get_view_interval()))
