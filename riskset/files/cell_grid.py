"""CSV files as spreadsheets and people write them: the rows, and the numbers in them."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.files.text import read_text
from riskset.numbers.arrays import Array, Scalar
from riskset.numbers.reading import MAX_DIGITS, MAX_EXACT_DRAWS, MAX_EXACT_FLOAT_CELLS, parse

_DELIMITERS = "\t;,|"
_RECOVERABLE_DIGITS = 12
_MARKS = {"point": ".", "comma": ","}
_UNIT = r"(?:[A-Z]{0,2}\$|[£€¥₹]|CHF|EUR|USD|GBP|kr\.?|zł)?"
_DRESSED = re.compile(
    rf"(?P<before>[-−–+(]?) ?(?P<unit>{_UNIT}) ?(?P<sign>[-−–+(]?)"
    r"(?P<digits>[0-9.,][0-9.,'’ ]*?)"
    rf"(?P<tail>(?:[eE][-+−]?[0-9]+)?(?: ?%)?) ?(?P<after>{_UNIT}) ?(?P<close>\)?)"
)
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_PRINTED = re.compile(r"-?(?:0\.0*+([0-9]+)|([0-9]\.[0-9]+)[eE]-[0-2]?[0-9]{1,2})")
_SIMPLE = re.compile(r"-?(?:0\.[0-9]+|[0-9]+(?:\.[0-9]{4,})?)")
_BARE = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][-+]?[0-9]{1,2})?")
_FULL_PRECISION = re.compile(r"-?(?=.*\.)[0.]*+(?:\.?[0-9]){14,18}\.?[1-9]0*+(?:[eE].*)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([.,'’ ])[0-9]{2,3}(?=\1))*[.,'’ ][0-9]{3}")


def read_rows(path: Path, limit: int) -> tuple[list[list[str]], str]:
    """The rows, and the delimiter: the first that splits most of the opening rows."""
    text = read_text(path, limit)

    def rows(delimiter: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)

    def splits(delimiter: str) -> bool:
        filled = ([cell for cell in row if cell.strip()] for row in islice(rows(delimiter), 200))
        counts = [len(row) for row in filled if row]
        return 2 * sum(count > 1 for count in counts) >= max(len(counts), min(len(counts), 2) + 1)

    try:
        delimiter = next(filter(splits, _DELIMITERS), ",")
        return list(rows(delimiter)), delimiter
    except csv.Error as error:
        raise RiskSetError(f"{path} cannot be read as CSV: {error}") from None


def _undress(cell: str) -> re.Match[str] | None:
    match = _DRESSED.fullmatch(" ".join(cell.split())) if len(cell) < MAX_DIGITS else None
    return match if match and any(map(str.isdigit, match["digits"])) else None


def looks_numeric(cell: str) -> bool:
    return bool(_undress(cell) or re.fullmatch(r"[-−+]?[0-9.]+ ?/ ?[0-9.]+", cell))


def _shown_mark(match: re.Match[str]) -> str | None:
    """The decimal mark that a number shows to be in use, if it does."""
    digits = match["digits"]
    marks = [char for char in digits if char in ".,"]
    if not marks:
        return None
    if _EITHER_WAY.fullmatch(digits) and not match["tail"].startswith(("e", "E")):
        return "." if match["unit"] in ("$", "£") and marks == [","] else None
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")


class Numbers:
    """Reads the numbers of one table, whose other cells may settle what 1,200 or 1.200 means."""

    def __init__(self, cells: Iterable[str], delimiter: str = ",", decimal: str | None = None):
        if decimal is not None and decimal not in _MARKS:
            raise RiskSetError(f'decimal must be "point" or "comma", not {quote(decimal)}')
        self.cells, self.delimiter = cells, delimiter
        self.marks = None if decimal is None else {_MARKS[decimal]}

    def read(self, cell: str) -> Scalar:
        return as_written(self.plain(cell))

    def at_once(self, cells: list[str], length: int) -> Array | None:
        """The cells of a large table that a program wrote, as floats; None if they are to be read
        one by one. ``length`` is the table's longer side.

        They are floats if any has the 15 to 19 digits of a printed float, or if they are a
        simulation's rounded draws, which ``exact=True`` can recover from floats.
        """
        points = self.marks == {"."} or (self.marks is None and self.delimiter != ";")
        if (
            len(cells) <= MAX_EXACT_FLOAT_CELLS
            or not points
            or not all(map(_BARE.fullmatch, cells))
        ):
            return None
        are_draws = length > MAX_EXACT_DRAWS and max(map(len, cells)) <= _RECOVERABLE_DIGITS
        if are_draws or any(map(_FULL_PRECISION.fullmatch, cells)):
            return np.array(cells, float)
        return None

    def plain(self, cell: str) -> str:
        """The number without units or grouping, with a decimal point."""
        if not cell.strip():
            raise RiskSetError("the cell is empty")
        if re.fullmatch(rf"(?=..){_UNIT} ?[-–] ?{_UNIT}", cell):
            return "0"  # as the Accounting format shows it
        match = None if _SIMPLE.fullmatch(cell) else _undress(cell)
        if match is None:
            return cell
        digits, signs = match["digits"], match["before"] + match["sign"]
        mark = _shown_mark(match) or self._mark(match)
        units, _, decimals = digits.partition(mark)
        balanced = len(signs) < 2 and (signs == "(") == bool(match["close"])
        if not balanced or not (units.isdigit() or not units or _GROUPED.fullmatch(units)):
            return cell
        sign = "-" if signs not in ("", "+") else ""
        return f"{sign}{re.sub('[^0-9]', '', units)}.{decimals}{match['tail']}"

    def _mark(self, match: re.Match[str]) -> str:
        digits = match["digits"]
        if not _EITHER_WAY.fullmatch(digits):
            return "."
        if self.marks is None:
            shown = (_shown_mark(other) for other in map(_undress, self.cells) if other)
            self.marks = {mark for mark in shown if mark}
        if len(self.marks) == 1:
            return next(iter(self.marks))
        euros = "€" in match["unit"] + match["after"]
        if "." in digits and not self.marks and self.delimiter != ";" and not euros:
            return "."
        whole = re.sub("[.,]", "", digits)
        raise RiskSetError(
            f"{quote(match[0])} is ambiguous: it may be {whole} or {int(whole) / 1000:g}; name the "
            'decimal mark with --decimal point or --decimal comma (decimal = "point" in a file)'
        )


def as_written(text: str) -> Scalar:
    """A number's exact value; but a probability with 15 to 17 digits was printed from a float."""
    printed = _PRINTED.fullmatch(text)
    if printed and 15 <= len((printed[1] or printed[2]).replace(".", "").rstrip("0")) <= 17:
        return float(text)
    return parse(text)
