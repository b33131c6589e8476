"""The numbers in a file's cells, where the other cells settle what 1,200 or 1.200 means."""

import re
from collections.abc import Iterable

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, Scalar
from riskset.numbers.notation import (
    DECIMAL_MARKS,
    PRINTED_FLOAT_DIGITS,
    Amount,
    is_arithmetic,
    parse,
    plain,
)
from riskset.numbers.reading import MAX_EXACT_DRAWS, MAX_EXACT_FLOAT_CELLS

_RECOVERABLE_DIGITS = 12  # `simple_value` finds a decimal of this length again from its float
_OPENING_CELLS = 1_000  # enough to show the decimal mark of a long table
_BELOW_ONE = re.compile(r"-?(?:0\.0*+([0-9]+)|([0-9]\.[0-9]+)[eE]-[0-2]?[0-9]{1,2})")
_PROGRAM_OUTPUT = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][-+]?[0-9]{1,2})?")
_FULL_PRECISION = re.compile(r"-?(?=.*\.)[0.]*+(?:\.?[0-9]){14,18}\.?[1-9]0*+(?:[eE].*)?")


class CellReader:
    """Reads the cells of one table.

    ``decimal`` is "point" or "comma", if the user has said. ``semicolons`` between the cells hint
    at decimal commas.
    """

    def __init__(self, cells: Iterable[str], decimal: str | None = None, semicolons: bool = False):
        if decimal is not None and decimal not in DECIMAL_MARKS:
            raise RiskSetError(f'decimal must be "point" or "comma", not {quote(decimal)}')
        self.cells, self.semicolons = cells, semicolons
        self.marks = None if decimal is None else {DECIMAL_MARKS[decimal]}

    def read(self, cell: str) -> Scalar:
        text = self.plain(cell)
        return self.worked_out(text) if is_arithmetic(text) else as_written(text)

    def worked_out(self, text: str) -> Scalar:
        """The value of an expression. Its parser is slow to load, and most tables need none."""
        from riskset.numbers.expressions import Expression

        return Expression.read(text, (), self._choose_mark).at()

    def plain(self, cell: str) -> str:
        if not cell.strip():
            raise RiskSetError("the cell is empty")
        return plain(cell, self._choose_mark)

    def at_once(self, cells: list[str], height: int, width: int) -> Array | None:
        """The cells of a large table as floats; None if they are to be read one by one."""
        if height * width <= MAX_EXACT_FLOAT_CELLS:
            return None
        reader, cells = self.with_points(cells)
        is_quick = all(map(is_program_output, cells)) and reader.are_floats(cells, height, width)
        return np.array(cells, float) if is_quick else None

    def with_points(self, cells: list[str]) -> tuple["CellReader", list[str]]:
        """The cells with points for what are plainly decimal commas, and their reader."""
        shown = (Amount.find(cell) for cell in cells[:_OPENING_CELLS])
        marks = self.marks or {each.decimal_mark for each in shown if each and each.decimal_mark}
        if not marks <= {","} or any("." in cell for cell in cells):
            return self, cells
        if not marks and any("," in cell for cell in cells):
            return self, cells
        return CellReader((), "point"), [cell.replace(",", ".") for cell in cells]

    def reads_points(self, cells: list[str]) -> bool:
        """Whether any point in these plain numbers is sure to be a decimal mark."""
        if self.marks is not None or not self.semicolons:
            return self.marks in (None, {"."})
        pointed = [cell for cell in cells[:_OPENING_CELLS] if "." in cell]
        return any(amount and amount.decimal_mark for amount in map(Amount.find, pointed))

    def are_floats(self, cells: list[str], height: int, width: int) -> bool:
        """Whether a table of this shape, with these among its plain numbers, is one of floats.

        A large one is if any has the 15 to 19 digits of a printed float, or if they are a
        simulation's rounded draws, which ``exact=True`` can recover from floats.
        """
        if height * width <= MAX_EXACT_FLOAT_CELLS or not self.reads_points(cells):
            return False
        is_long = max(height, width) > MAX_EXACT_DRAWS
        are_draws = is_long and max(map(len, cells)) <= _RECOVERABLE_DIGITS
        return are_draws or any(map(_FULL_PRECISION.fullmatch, cells))

    def _choose_mark(self, amount: Amount) -> str:
        if self.marks is None:
            shown = (other.decimal_mark for other in map(Amount.find, self.cells) if other)
            self.marks = {mark for mark in shown if mark}
        if len(self.marks) == 1:
            return next(iter(self.marks))
        euros = "€" in amount.currency_before + amount.currency_after
        if "." in amount.digits and not (self.marks or self.semicolons or euros):
            return "."
        whole = re.sub("[.,]", "", amount.digits)
        raise RiskSetError(
            f"{quote(amount.text)} is ambiguous: it may be {whole} or {int(whole) / 1000:g}; name "
            'the decimal mark with --decimal point or --decimal comma (decimal = "point" in a file)'
        )


def is_program_output(cell: str) -> bool:
    """Whether a cell is a number with no grouping, currency or other ornament."""
    return _PROGRAM_OUTPUT.fullmatch(cell) is not None


def as_written(text: str) -> Scalar:
    """A number's exact value; but a probability with 15 to 17 digits was printed from a float."""
    if small := _BELOW_ONE.fullmatch(text):
        digits = (small[1] or small[2]).replace(".", "").rstrip("0")
        if len(digits) in PRINTED_FLOAT_DIGITS:
            return float(text)
    return parse(text)
