"""A loss, payoff or likelihood table from a CSV file."""

import re
from collections.abc import Callable
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.files.cell_grid import Numbers, looks_numeric, read_rows
from riskset.files.text import naming
from riskset.numbers.arrays import Array, to_float
from riskset.tables.labels import fold
from riskset.tables.orientation import is_corner, is_prior, names_draws
from riskset.tables.table import Table

MAX_TABLE_BYTES = 250_000_000  # 1,000,000 × 10 floats at full precision take about 200 MB
_MANY_DRAWS = 1_000  # rows, from which a column of numbers shows whether it is one of labels

Rows = list[list[str]]
_EXPECTED = re.compile(r"emv|eol|expected (monetary )?(value|payoff|profit|loss|cost)")
_SUMMARIES: dict[str, tuple[Callable[..., Any], ...]] = {
    **dict.fromkeys(("total", "totals", "sum"), (np.sum,)),
    **dict.fromkeys(("max", "maximum", "min", "minimum", "best", "worst"), (np.max, np.min)),
    "mean": (np.mean,),
}


def read_table(path: str | PathLike[str], decimal: str | None = None) -> Table:
    """A table for ``Problem``, which settles which way round it goes.

    ``decimal`` is "point" or "comma", for numbers such as 1,200 that could be read either way.
    """
    path = Path(path)
    raw, delimiter = read_rows(path, MAX_TABLE_BYTES)
    with naming(path):
        rows, caption = _without_titles(_trimmed(raw))
        corner, labels, header, body = _parts(rows)
        for label in (*(labels or ()), *(header or ())):
            if _EXPECTED.fullmatch(fold(label)):
                raise RiskSetError(f"{quote(label)} is worked out from the table; delete it")
        texts = [cell for row in body for cell in row]
        numbers = Numbers(texts, delimiter, decimal)
    width = len(body[0] if header is None else header)
    is_full = set(map(len, body)) == {width}
    cells = numbers.at_once(texts, max(len(body), width)) if is_full else None
    if cells is None:
        cells = _one_by_one(path, numbers, body, width, labels, header)
    corner = f"{corner}\\{caption}" if caption else corner
    grid = cells.reshape(len(body), width)
    table = Table(str(path), grid, labels, header, corner, states_first=False)
    return _without_total(_without_total(table).transposed()).transposed(corner)


def _one_by_one(
    path: Path,
    numbers: Numbers,
    body: Rows,
    width: int,
    labels: list[str] | None,
    header: list[str] | None,
) -> Array:
    cells = []
    for index, row in enumerate(body):
        place = f"{path}, row {index + 1 if labels is None else quote(labels[index])}"
        if len(row) > width:
            hint = "; numbers with commas in them need quotes" if numbers.delimiter == "," else ""
            raise RiskSetError(f"{place}: {len(row)} entries for {width} columns{hint}")
        for column, cell in enumerate(row + [""] * (width - len(row))):
            try:
                cells.append(numbers.read(cell))
            except RiskSetError as error:
                name = column + 1 if header is None else quote(header[column])
                raise type(error)(f"{place}, column {name}: {error}") from None
    read: Array = np.fromiter(cells, object)
    return read


def _trimmed(raw: Rows) -> Rows:
    """Without stray spaces, comments, empty rows, empty columns and trailing empty cells."""
    rows = [[" ".join(cell.split()) for cell in row] for row in raw]
    rows = [row for row in rows if any(row) and not _is_note(row)]
    if rows and all(map(all, rows)):
        return rows
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    if not used:
        raise RiskSetError("the file holds no table")
    place = {column: index for index, column in enumerate(used)}
    lengths = [max(column for column, cell in enumerate(row) if cell) + 1 for row in rows]
    return [
        [cell for column, cell in enumerate(row[:length]) if column in place]
        for row, length in zip(rows, lengths, strict=True)
    ]


def _is_note(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    remark = fold(filled[0]).startswith(("#", "note:", "notes:", "source:"))
    return remark and not any(map(looks_numeric, filled[1:]))


def _without_titles(rows: Rows) -> tuple[Rows, str]:
    """The rows from the header on, and any caption that stood over the columns."""
    start, caption = 0, ""
    width = max(map(len, rows[len(rows) // 2 :]))
    for row, below in pairwise(rows):
        filled = [cell for cell in row if cell]
        alone = len(filled) == 1 and (bool(row[0]) or width > 2)
        complete = len(row) == width and all(row[1:])
        # A header of numbers is told from a first row of data only by its corner.
        sure_corner = not below[0] or (is_corner(below[0]) and len(row) + 1 != width)
        header_below = len(below) > 1 and (sure_corner or not any(map(looks_numeric, below[1:])))
        if not (alone or (not complete and header_below)) or width == 1:
            break
        start, caption = start + 1, "" if row[0] else filled[0]
    rows = rows[start:]
    while all(not row[0] for row in rows):  # only a title stood in the first column
        rows = [row[1:] for row in rows]
    return rows, caption


def _labels_first(rows: Rows) -> Rows:
    """If one column alone holds words, those are the labels, wherever it stands."""
    if len({len(row) for row in rows}) > 1:
        return rows
    worded = [not any(looks_numeric(row[j]) for row in rows[1:]) for j in range(len(rows[0]))]
    at = worded.index(True) if sum(worded) == 1 else 0
    return (
        [[row[at], *row[:at], *row[at + 1 :]] for row in rows] if is_corner(rows[0][at]) else rows
    )


def _parts(rows: Rows) -> tuple[str, list[str] | None, list[str] | None, Rows]:
    """The corner, the row labels, the column labels and the cells."""
    top, *rest = _labels_first(rows)
    corner = top[0]
    if all(looks_numeric(cell) for cell in top + [row[0] for row in rest]):
        return "", None, None, rows
    if not rest:
        raise RiskSetError("the table needs a header row and at least one row under it")
    if (
        all(len(row) == len(top) + 1 and not looks_numeric(row[0]) for row in rest)
        and all(top)
        and not is_corner(corner)
    ):
        if len(rest[0][0]) > 1 and is_corner(rest[0][0]):
            raise RiskSetError(f"cannot tell whether {quote(corner)} begins a title or the header")
        corner, top = "", ["", *top]  # a header without a corner cell, as R writes it
    labels, header = [row[0] for row in rest], top[1:]
    has_corner = is_corner(corner) or names_draws(corner)
    if not has_corner and not any(map(looks_numeric, top)) and _are_draws(labels):
        return "", None, top, rest
    numeric = [
        all(looks_numeric(name) or is_prior(name) for name in names) for names in (labels, header)
    ]
    for side, names, unsure in zip(("column", "row"), (labels, header), numeric, strict=True):
        if unsure and not all(numeric) and not has_corner:
            raise RiskSetError(
                f"cannot tell whether the first {side} holds labels or numbers; if labels, put "
                f'"state" or "action" in place of {quote(corner)} to say what the rows are; if '
                f"numbers, add a {side} of labels"
            )
        if "" in names:
            raise RiskSetError(f"label {names.index('') + 1} in the first {side} is empty")
    return corner, labels, header, [row[1:] for row in rest]


def _are_draws(column: list[str]) -> bool:
    """Numbers that label many rows are distinct, and whole or in order. Simulated ones are not."""
    if len(column) < _MANY_DRAWS:
        return False
    try:
        values = np.array(column, float)
    except ValueError:
        return False
    repeated = len(np.unique(values)) < 0.99 * len(values)  # more than a slip would explain
    steps = np.diff(values)
    return repeated or bool((values != values.round()).any() and steps.min() < 0 < steps.max())


def _without_total(table: Table) -> Table:
    """Drop a last row of totals. Other summaries could be real states, so they are refused."""
    rows = table.rows or ()
    summary = _SUMMARIES.get(fold(rows[-1]).removesuffix(" case")) if rows else None
    if summary is None:
        return table
    cases = [index for index, label in enumerate(rows[:-1]) if not is_prior(label)]
    if len(cases) < 2:
        return table
    values = to_float(table.cells)
    found = any(np.allclose(each(values[cases], axis=0), values[-1], 1e-9, 0) for each in summary)
    if np.sum not in summary and not found:
        return table
    if np.sum not in summary or not found:
        fault = (
            "only sums up the others; delete it, or" if found else "is not the sum of the others;"
        )
        raise RiskSetError(f"{table.name}: {quote(rows[-1])} {fault} rename it")
    return Table(table.name, table.cells[:-1], rows[:-1], table.columns, states_first=False)
