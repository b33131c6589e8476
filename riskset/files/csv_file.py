"""From the bytes of a CSV file to a grid of cells."""

import csv
import io
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from riskset.errors import RiskSetError
from riskset.files.text import read_text
from riskset.tables.layout import Grid

_DELIMITERS = "\t;,|"  # commas come after semicolons, among which they may be decimal marks
_OPENING_ROWS = 200  # enough to outweigh any titles


def read_grid(path: Path, limit: int, decimal: str | None) -> Grid:
    """The delimiter is the first that splits most of the opening rows."""
    text = read_text(path, limit)

    def rows(delimiter: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)

    def splits(delimiter: str) -> bool:
        filled = (
            [cell for cell in row if cell.strip()] for row in islice(rows(delimiter), _OPENING_ROWS)
        )
        counts = [len(row) for row in filled if row]
        return 2 * sum(count > 1 for count in counts) >= max(len(counts), min(len(counts), 2) + 1)

    try:
        delimiter = next(filter(splits, _DELIMITERS), ",")
        return Grid(str(path), list(rows(delimiter)), delimiter, decimal)
    except csv.Error as error:
        raise RiskSetError(f"{path} cannot be read as CSV: {error}") from None
