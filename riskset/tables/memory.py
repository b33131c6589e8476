"""The one limit on a problem's size: the memory that its tables take."""

from riskset.errors import LimitError

# Five times 50,000 states × 1,000 observations in floats. Solving needs a few times the tables.
MAX_BYTES = 2 * 10**9
FLOAT_BYTES = 8
OBJECT_BYTES = 64  # of a short exact number or any other Python object, with its pointer


def check_memory(what: str, size: float, advice: str) -> None:
    """Refuse tables of ``size`` bytes, before they are made."""
    if size > MAX_BYTES:
        raise LimitError(f"{what} is past the limit of {MAX_BYTES / 1e9:g} GB for tables; {advice}")


def exact_bytes(bits: int) -> int:
    """The memory of a fraction with this many bits in its numerator and in its denominator."""
    return OBJECT_BYTES + 2 * bits // 8
