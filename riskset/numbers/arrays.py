"""Arrays of either kind of number.

An exact array has dtype object and holds FLINT rationals, which refuse to mix with floats, so
rounding cannot leak into an exact answer. Any other array is float64. Users see ``Fraction``.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Scalar: TypeAlias = Any  # one entry of an Array
Number: TypeAlias = Fraction | float


def is_exact(array: Array) -> bool:
    return bool(array.dtype == object)


def each(convert: Callable[[Any], Any], array: Array, dtype: type = object) -> Array:
    """Apply a conversion to every entry."""
    entries = map(convert, array.ravel().tolist())
    converted: Array = np.fromiter(entries, dtype, array.size)
    return converted.reshape(array.shape)


def rational(value: Scalar) -> Scalar:
    """The exact value of an int, float, Fraction or FLINT rational."""
    return value if isinstance(value, fmpq) else fmpq(*value.as_integer_ratio())


def rounded(value: Scalar) -> float:
    """The nearest float, or an infinity."""
    if isinstance(value, float):
        return float(value)
    try:
        return int(value.numerator) / int(value.denominator)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def to_exact(array: Array) -> Array:
    return each(rational, array)


def to_float(array: Array) -> Array:
    return each(rounded, array, float) if is_exact(array) else array.astype(float, copy=False)


def like(model: Array, values: Any) -> Array:
    """The values as an array of the model's kind."""
    array = np.asarray(values)
    return to_exact(array) if is_exact(model) else to_float(array)


def zeros(model: Array, shape: int | tuple[int, ...]) -> Array:
    return np.full(shape, fmpq(0), object) if is_exact(model) else np.zeros(shape)


def identity(model: Array, size: int) -> Array:
    matrix = zeros(model, (size, size))
    matrix.flat[:: size + 1] += 1
    return matrix


def public(value: Scalar) -> Number:
    """An entry as users see it."""
    if isinstance(value, float):
        return float(value) + 0.0  # no negative zero
    return Fraction(int(value.numerator), int(value.denominator))


def public_array(array: Array) -> Array:
    """A read-only array as users see it."""
    shown = each(public, array) if is_exact(array) else array.view()
    shown.flags.writeable = False
    return shown


def whole(array: Array) -> tuple[Array, int]:
    """An exact array as Python integers, and their common denominator."""
    denominator = math.lcm(*{int(value.denominator) for value in array.flat})
    return each(lambda value: int(value.numerator), array * denominator), denominator


def _matrix(array: Array) -> fmpq_mat:
    rows, columns = array.shape
    return fmpq_mat(rows, columns, array.ravel().tolist())


def _array(matrix: fmpq_mat, shape: tuple[int, ...]) -> Array:
    entries: Array = np.fromiter(matrix.entries(), object)
    return entries.reshape(shape)


def product(left: Array, right: Array) -> Array:
    """The product of a matrix and a matrix or vector."""
    if not is_exact(left) or left.shape[1] < 3 or len(left) * right.size < 200:
        return left @ right  # type: ignore[no-any-return]
    # FLINT clears denominators once, where NumPy would reduce every partial sum.
    result = _matrix(left) * _matrix(right.reshape(len(right), -1))
    return _array(result, (len(left), *right.shape[1:]))


def solve(matrix: Array, right: Array) -> Array:
    """Solve a square system; a singular one raises ``LinAlgError``."""
    if not is_exact(matrix):
        return np.linalg.solve(matrix, right)
    try:
        return _array(_matrix(matrix).solve(_matrix(right.reshape(len(right), -1))), right.shape)
    except ZeroDivisionError:
        raise np.linalg.LinAlgError("singular matrix") from None
