"""Users' numbers, intervals and functions, checked once at the door."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, rounded
from riskset.numbers.reading import read_number

Function: TypeAlias = Callable[[Array], Array]


@contextmanager
def quiet() -> Iterator[None]:
    """Far tails overflow and underflow; callers look at the values, not at warnings."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def number(value: Any, what: str, infinite: bool = False) -> float:
    if isinstance(value, float) and (math.isfinite(value) or (infinite and math.isinf(value))):
        return float(value)
    read = rounded(read_number(value, what))
    if math.isinf(read):
        raise RiskSetError(f"{what} is too large for float64")
    return read


def positive(value: Any, what: str, zero: bool = False, infinite: bool = False) -> float:
    read = number(value, what, infinite)
    if read < 0 or (read == 0 and not zero):
        raise RiskSetError(f"{what} must be {'0 or more' if zero else 'positive'}, not {read:g}")
    return read


def whole(value: Any, what: str, least: int) -> int:
    read = number(value, what)
    if read < least or not read.is_integer():
        raise RiskSetError(f"{what} must be a whole number, {least} or more, not {quote(value)}")
    return int(read)


def numbers(values: Any, what: str) -> Array:
    """A number or an array of them, as finite floats."""
    with suppress(TypeError, ValueError, OverflowError):
        array = np.asarray(values)
        if array.dtype.kind in "biuf" and np.isfinite(array).all():
            return array.astype(float)
    cells = np.asarray(values, object)
    return np.array([number(cell, what) for cell in cells.flat]).reshape(cells.shape)


def returned(values: Any) -> Any:
    """A float where the user gave one number, an array where they gave an array."""
    return float(values) if np.ndim(values) == 0 else values


def read_interval(interval: Any, infinite: bool = False) -> tuple[float, float]:
    ends = np.asarray(interval, object)
    if ends.shape != (2,):
        raise RiskSetError(f"the interval must be a pair (low, high), not {quote(interval)}")
    low, high = (number(end, "an end of the interval", infinite) for end in ends)
    if not low < high:
        raise RiskSetError(f"the interval ({low:g}, {high:g}) is empty: low must be below high")
    return low, high


def on_arrays(function: Any, what: str) -> Function:
    """A user's function of one number, applied to arrays: at once if it can be, else in a loop.

    Where the function is undefined, the value is NaN.

    >>> on_arrays(lambda x: max(1 / x, 0), "g")(np.array([-1.0, 0.0, 2.0]))
    array([0. , nan, 0.5])
    """
    if not callable(function):
        raise RiskSetError(f"{what} must be a function, not {quote(function)}")

    def one(x: float) -> float:
        # Small whole numbers go as int, to serve as indices and in factorials.
        argument = int(x) if x.is_integer() and abs(x) < 1e7 else x
        try:
            return float(function(argument))
        except RiskSetError:
            raise
        except (ArithmeticError, ValueError):
            return math.nan
        except (TypeError, LookupError) as error:
            raise RiskSetError(
                f"{what} must map a number to a number; at {x:g}: {error}"
            ) from error

    def many(points: Array) -> Array:
        flat = np.ravel(points).astype(float)
        with quiet():
            if flat.size > 3:
                with suppress(TypeError, ValueError, LookupError, AttributeError):
                    values = np.asarray(function(flat.copy()), float)
                    spot = flat.size // 3
                    if values.shape == flat.shape and math.isclose(values[spot], one(flat[spot])):
                        return values.reshape(np.shape(points))
            return np.array([one(x) for x in flat.tolist()]).reshape(np.shape(points))

    return many


def remembering(function: Function) -> Function:
    """A costly function on arrays that works out each value only once."""
    known = np.array([np.inf]), np.array([np.nan])

    def recall(x: Array) -> Array:
        nonlocal known
        seen, results = known
        new = np.unique(x[seen[np.searchsorted(seen, x)] != x])
        if len(new):
            places = np.searchsorted(seen, new)
            seen, results = np.insert(seen, places, new), np.insert(results, places, function(new))
            known = seen, results
        return np.asarray(results[np.searchsorted(seen, x)])

    return recall
