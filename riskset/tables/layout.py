"""Which cells of a grid are titles, labels, totals and numbers, wherever the grid came from.

`orientation` then settles which side holds the states.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, to_float
from riskset.numbers.cells import CellReader
from riskset.numbers.notation import looks_numeric
from riskset.tables.headings import (
    is_corner,
    is_expected_value,
    is_prior,
    names_draws,
    summaries_named,
)
from riskset.tables.labels import fold

_MANY_DRAWS = 1_000  # rows, from which a column of numbers shows whether it is one of labels
_NEARLY_ALL = 0.99  # labels are distinct, but for a few slips
_SUMMARY_TOLERANCE = 1e-9  # relative; allows for a spreadsheet's rounding

Rows = list[list[str]]


class Grid(NamedTuple):
    """Rows of text, of any lengths. ``name`` is what messages call them.

    ``delimiter`` stood between the cells, if any did. ``decimal`` is the user's "point" or "comma".
    """

    name: str
    rows: Rows
    delimiter: str | None = None
    decimal: str | None = None

    def reader(self, cells: list[str]) -> CellReader:
        return CellReader(cells, self.decimal, semicolons=self.delimiter == ";")


class Layout(NamedTuple):
    """A table's numbers, with the labels that stood beside and above them, if any did."""

    cells: Array
    rows: Sequence[Any] | None
    columns: Sequence[Any] | None
    corner: str


def grid_layout(grid: Grid) -> Layout:
    """Find the table in a grid, and read its numbers.

    >>> grid = Grid("costs", [["Costs"], ["state", "go"], ["wet", "$5"], ["dry", "1/2"]])
    >>> layout = grid_layout(grid)
    >>> layout.rows, layout.columns, layout.cells.tolist()
    (['wet', 'dry'], ['go'], [[5], [1/2]])
    """
    try:
        rows, caption = _without_titles(_trimmed(grid.rows))
        corner, labels, header, body = _labels_and_body(rows)
        _refuse_expected_values(labels, header)
        texts = [cell for row in body for cell in row]
        reader = grid.reader(texts)
    except RiskSetError as error:
        raise error.within(grid.name) from None
    width = len(body[0] if header is None else header)
    is_full = set(map(len, body)) == {width}
    cells = reader.at_once(texts, max(len(body), width)) if is_full else None
    if cells is None:
        cells = _one_by_one(grid, reader, body, width, labels, header)
    cells = cells.reshape(len(body), width)
    if labels and _ends_in_total(grid, cells, labels, (len(labels) - 1, None)):
        cells, labels = cells[:-1], labels[:-1]
    if header and _ends_in_total(grid, cells.T, header, (None, width - 1)):
        cells, header = cells[:, :-1], header[:-1]
    return Layout(cells, labels, header, f"{corner}\\{caption}" if caption else corner)


def frame_layout(frame: Any) -> Layout:
    """A pandas DataFrame has its labels apart already, unless it was read without an index."""
    if frame.size and index_labels(frame.index) is None and all(map(_is_word, frame.iloc[:, 0])):
        frame = frame.set_index(frame.columns[0])
    cells = frame.to_numpy(dtype=object if len(set(frame.dtypes)) > 1 else None)
    corner = f"{frame.index.name or ''}\\{frame.columns.name or ''}"
    return Layout(cells, index_labels(frame.index), index_labels(frame.columns), corner)


def index_labels(index: Any) -> list[Any] | None:
    """The labels of a pandas index; None if it only counts from 0."""
    counted = type(index).__name__ == "RangeIndex" and index[:1].tolist() == [0]
    return None if counted else index.tolist()


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip()[:1].isalpha()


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


def _labels_and_body(rows: Rows) -> tuple[str, list[str] | None, list[str] | None, Rows]:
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
    if not has_corner and not any(map(looks_numeric, top)) and _are_simulated(labels):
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
            index = names.index("")
            position = (index, None) if side == "column" else (None, index)
            raise RiskSetError(f"label {index + 1} in the first {side} is empty", None, *position)
    return corner, labels, header, [row[1:] for row in rest]


def _are_simulated(column: list[str]) -> bool:
    """Numbers that label many rows are distinct, and whole or in order. Simulated ones are not."""
    if len(column) < _MANY_DRAWS:
        return False
    try:
        values = np.array(column, float)
    except ValueError:
        return False
    repeated = len(np.unique(values)) < _NEARLY_ALL * len(values)
    steps = np.diff(values)
    return repeated or bool((values != values.round()).any() and steps.min() < 0 < steps.max())


def _refuse_expected_values(labels: list[str] | None, header: list[str] | None) -> None:
    for are_rows, names in ((True, labels), (False, header)):
        for index, name in enumerate(names or ()):
            if is_expected_value(name):
                position = (index, None) if are_rows else (None, index)
                message = f"{quote(name)} is worked out from the table; delete it"
                raise RiskSetError(message, None, *position)


def _one_by_one(
    grid: Grid,
    reader: CellReader,
    body: Rows,
    width: int,
    labels: list[str] | None,
    header: list[str] | None,
) -> Array:
    def place(row: int) -> str:
        return f"{grid.name}, row {row + 1 if labels is None else quote(labels[row])}"

    cells = []
    for row, line in enumerate(body):
        if len(line) > width:
            hint = "; numbers with commas in them need quotes" if grid.delimiter == "," else ""
            raise RiskSetError(
                f"{place(row)}: {len(line)} entries for {width} columns{hint}", row=row
            )
        for column, cell in enumerate(line + [""] * (width - len(line))):
            try:
                cells.append(reader.read(cell))
            except RiskSetError as error:
                error.row, error.column = row, column
                name = column + 1 if header is None else quote(header[column])
                raise error.within(f"{place(row)}, column {name}") from None
    read: Array = np.fromiter(cells, object)
    return read


def _ends_in_total(
    grid: Grid, cells: Array, labels: list[str], position: tuple[int | None, int | None]
) -> bool:
    """Whether the last row is of totals. Other summaries could be real states, and are refused."""
    summaries = summaries_named(labels[-1])
    if not summaries:
        return False
    others = [index for index, label in enumerate(labels[:-1]) if not is_prior(label)]
    if len(others) < 2:
        return False
    values = to_float(cells)
    agrees = any(
        np.allclose(summary(values[others], axis=0), values[-1], _SUMMARY_TOLERANCE, 0)
        for summary in summaries
    )
    if agrees == (np.sum in summaries):
        return agrees
    fault = "only sums up the others; delete it, or" if agrees else "is not the sum of the others;"
    raise RiskSetError(f"{grid.name}: {quote(labels[-1])} {fault} rename it", None, *position)
