"""Where a user's function of one number changes branch or has a pole, by interval arithmetic.

The function is called with a whole range in place of a number. A comparison that the range does
not settle, or a division by a range that holds 0, has it halved. So no region is too narrow to be
found. The points only say where to look: values always come from calls with plain floats.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

_MOST_CALLS = 10_000  # each point takes about 130
_SAME_POINT = 64  # floats; rounding smears a point over a few


class _UnsettledError(Exception):
    """The answer is not the same all over the range."""


def _range(value: Any) -> "Range":
    return value if isinstance(value, Range) else Range(float(value), float(value))


def _hull(*values: float) -> "Range":
    return (
        Range(-math.inf, math.inf)
        if any(map(math.isnan, values))
        else Range(min(values), max(values))
    )


def _settled(always: bool, never: bool) -> bool:
    if not (always or never):
        raise _UnsettledError
    return always


class Range:
    """All the floats from ``low`` to ``high``. NumPy's functions find the methods of their name."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high

    def _through(self, monotone: Callable[[Any], Any]) -> "Range":
        return _hull(*monotone(np.array([self.low, self.high])).tolist())

    def __pos__(self) -> "Range":
        return self

    def __neg__(self) -> "Range":
        return Range(-self.high, -self.low)

    def __abs__(self) -> "Range":
        return Range(max(self.low, -self.high, 0.0), max(-self.low, self.high))

    def __add__(self, other: Any) -> "Range":
        that = _range(other)
        return _hull(self.low + that.low, self.high + that.high)

    def __sub__(self, other: Any) -> "Range":
        return self + -_range(other)

    def __rsub__(self, other: Any) -> "Range":
        return _range(other) + -self

    def __mul__(self, other: Any) -> "Range":
        if other is self:
            return _range(self**2)
        that = _range(other)
        return _hull(*(a * b for a in (self.low, self.high) for b in (that.low, that.high)))

    def __truediv__(self, other: Any) -> "Range":
        that = _range(other)
        if that == 0:
            raise _UnsettledError
        return _hull(*(a / b for a in (self.low, self.high) for b in (that.low, that.high)))

    def __rtruediv__(self, other: Any) -> "Range":
        return _range(other) / self

    def __pow__(self, power: Any) -> "Range":
        power = float(power)
        if power < 0:
            return _range(1 / self**-power)
        base = self if power % 2 == 1 else abs(self)
        return base._through(lambda x: x**power)

    __radd__, __rmul__ = __add__, __mul__

    def exp(self) -> "Range":
        return self._through(np.exp)

    def log(self) -> "Range":
        return abs(self)._through(np.log)

    def sqrt(self) -> "Range":
        return self**0.5

    def __lt__(self, other: Any) -> bool:
        that = _range(other)
        return _settled(self.high < that.low, self.low >= that.high)

    def __gt__(self, other: Any) -> bool:
        return _range(other) < self

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: Any) -> bool:
        that = _range(other)
        is_one_number = self.low == self.high == that.low == that.high
        return _settled(is_one_number, self.high < that.low or that.high < self.low)

    def __bool__(self) -> bool:
        return self != 0


def _rank(x: float) -> int:
    """The place of a float among all floats, so that 64 halvings reach any of them."""
    return int(math.copysign(1, x)) * int(np.float64(abs(x)).view(np.int64))


def _float(rank: int) -> float:
    return math.copysign(float(np.int64(abs(rank)).view(np.float64)), rank)


def branch_points(function: Callable[[Any], Any], low: float, high: float) -> list[float] | None:
    """In order. None if the function does more than arithmetic, such as calling ``math.sin``.

    >>> [round(x, 12) for x in branch_points(lambda x: abs(x - 3) < 1e-9, -10, 10)]
    [2.999999999, 3.000000001]
    >>> branch_points(math.sin, -10, 10) is None
    True
    """
    pending, found = [(_rank(low), _rank(high))], list[int]()
    for _ in range(_MOST_CALLS):
        if not pending:
            return list(map(_float, found))
        first, last = pending.pop()
        try:
            with np.errstate(all="ignore"):
                function(Range(_float(first), _float(last)))
        except _UnsettledError:
            if last - first > 1:
                middle = (first + last) // 2
                pending += [(middle, last), (first, middle)]
            elif not found or last - found[-1] > _SAME_POINT:
                found.append(last)
        except Exception:  # a user's function may refuse a range in any way; floats will tell
            return None
    return None
