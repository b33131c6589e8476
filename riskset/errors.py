"""The exceptions that riskset raises, and the wording that their messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Self


class RiskSetError(ValueError):
    """The input cannot be used; the message names the cause.

    Attributes
    ----------
    table : str or None
        The table or vector at fault, such as "loss" or "prior", if the fault lies in one.
    row, column : int or None
        Where in it, counted from 0, as far as that is known.

    Examples
    --------
    >>> from riskset import Problem
    >>> try:
    ...     Problem([[0, 1], [2, "x"]])
    ... except RiskSetError as error:
    ...     print(error.table, error.row, error.column)
    loss 1 1
    """

    def __init__(
        self,
        message: str,
        table: str | None = None,
        row: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.table, self.row, self.column = table, row, column

    def within(
        self,
        place: object,
        table: str | None = None,
        row: int | None = None,
        column: int | None = None,
    ) -> Self:
        """The same error with ``place`` before its message, and in this cell if it had none.

        >>> print(RiskSetError("the cell is empty").within("costs.csv"))
        costs.csv: the cell is empty
        """
        cell = (table, row, column) if self.table is None else (self.table, self.row, self.column)
        return type(self)(f"{place}: {self}", *cell)


class LimitError(RiskSetError):
    """The input or the answer is larger than a stated limit."""


class SolverError(RiskSetError):
    """A result could not be proved, so none is given."""


class MissingLabelError(RiskSetError, KeyError):
    """A value was looked up by a label that is not there."""

    __str__ = RiskSetError.__str__  # KeyError would put quotes around the message


def quote(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a very large integer"
    text = repr(str(value)) if isinstance(value, str) else " ".join(str(value).split())
    return text if len(text) <= 60 else text[:57] + "..."


def listing(values: Iterable[object]) -> str:
    """The first few values, quoted."""
    first = [quote(value) for value in islice(values, 13)]
    return ", ".join(first if len(first) < 13 else [*first[:12], "..."])


def unknown(kind: str, name: object, choices: Iterable[object]) -> RiskSetError:
    """The error for a name that is not among the choices, with the nearest one.

    >>> print(unknown("key", "los", ["loss", "prior"]))
    unknown key 'los'; did you mean 'loss'?
    """
    known = list(islice(choices, 1000))
    names = [choice for choice in known if isinstance(choice, str)]
    nearest = get_close_matches(name[:100], names, n=1) if isinstance(name, str) else []
    advice = f"did you mean {quote(nearest[0])}?" if nearest else f"choose from {listing(known)}"
    return RiskSetError(f"unknown {kind} {quote(name)}; {advice}")
