"""A classifier's labels and scores from a CSV file, one case per row."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from riskset.errors import RiskSetError, listing, quote
from riskset.files.csv_file import read_grid
from riskset.files.text import naming
from riskset.numbers.arrays import Array, Number, rounded
from riskset.numbers.cells import CellReader
from riskset.numbers.notation import looks_numeric, parse
from riskset.problem import Problem
from riskset.tables.labels import Labels, fold
from riskset.tables.layout import Grid
from riskset.tables.origin import Origin

MAX_SCORE_BYTES = 200_000_000  # several million cases
_MAX_TITLE_ROWS = 50  # the header is sought among these
_FEW_CLASSES = 10  # more spellings cannot be two classes, so they are not read as numbers
_USUAL_NAMES = {
    "label": ("label", "labels", "class", "y", "y_true", "target", "truth", "actual"),
    "score": ("score", "scores", "y_score", "probability", "prob", "proba", "y_prob", "prediction"),
    "weight": ("weight", "weights", "sample_weight"),
}


def read_scores(
    path: str | PathLike[str],
    *,
    label: str | None = None,
    score: str | None = None,
    weight: str | None = None,
    positive: Hashable | None = None,
    costs: Sequence[Number | str] | Mapping[str, Number | str] = (1, 1),
    decimal: Literal["point", "comma"] | None = None,
) -> Problem:
    """Read a classifier's scores from a CSV file, as the problem of where to cut them.

    Parameters
    ----------
    path : str or path
        A UTF-8 file with one case per row, under a header.
    label, score, weight : str, optional
        The columns' headings. By default, the usual ones, such as "y_true" and "y_score".
    positive : label, optional
        The class that high scores point to. Needed unless the classes are like 0, 1 or no, yes.
    costs : pair of numbers, default (1, 1)
        The costs of a false positive and of a false negative.
    decimal : {"point", "comma"}, optional
        The decimal mark, for numbers such as 1,200 that no other cell settles.

    Returns
    -------
    Problem
        As from `Problem.from_scores`.

    Examples
    --------
    >>> read_scores("examples/scores.csv", positive="fraud", costs=(1, 4)).states[-1]
    'fraud'
    """
    grid = read_grid(Path(path), MAX_SCORE_BYTES, decimal)
    with naming(grid.name), Origin("scores").locating():
        cases = _Cases(grid, {"label": label, "score": score, "weight": weight})
        classes, weights, scores = cases.classes(), cases.weights(), cases.numbers("score")
        try:
            return Problem.from_scores(classes, scores, costs, weights, positive=positive)
        except RiskSetError as error:
            if len(np.unique(classes)) != 2:
                error.column = cases.columns["label"]
            raise


class _Cases:
    """The rows under the header. A column's role is "label", "score" or "weight"."""

    def __init__(self, grid: Grid, asked: dict[str, str | None]) -> None:
        self.grid, rows = grid, grid.rows
        start, self.columns = _header(rows, asked)
        self.header, width = rows[start], len(rows[start])
        self.lines = [i for i in range(start + 1, len(rows)) if "".join(rows[i]).strip()]
        if not self.lines:
            raise RiskSetError("there are no cases under the header")
        for i in self.lines:
            if len(rows[i]) != width and (
                len(rows[i]) <= max(self.columns.values()) or any(map(str.strip, rows[i][width:]))
            ):
                message = f"row {i + 1} has {len(rows[i])} cells, but the header has {width}"
                raise RiskSetError(message, row=self.lines.index(i))

    def _cells(self, role: str) -> list[str]:
        rows, column = self.grid.rows, self.columns[role]
        return [rows[i][column].strip() for i in self.lines]

    def _in_cell(self, error: RiskSetError, role: str, case: int) -> RiskSetError:
        column = self.columns[role]
        place = f"row {self.lines[case] + 1}, column {quote(self.header[column].strip())}"
        return error.within(place, "scores", case, column)

    def numbers(self, role: str) -> Array:
        cells = self._cells(role)
        reader = self.grid.reader(cells)
        if self.grid.delimiter != ";" and self.grid.decimal != "comma":
            with suppress(ValueError):  # amounts, or a fault that is named below
                floats = np.array(cells, float)
                if np.isfinite(floats).all():
                    return floats
        values = []
        try:
            for cell in cells:
                values.append(rounded(parse(reader.plain(cell))))
        except RiskSetError as error:
            raise self._in_cell(error, role, len(values)) from None
        return np.array(values)

    def weights(self) -> Array | None:
        if "weight" not in self.columns:
            return None
        weights = self.numbers("weight")
        if weights.min() < 0:
            case = int(weights.argmin())
            raise self._in_cell(RiskSetError("the weight is negative"), "weight", case)
        return weights

    def classes(self) -> Array:
        cells = self._cells("label")
        if "" in cells:
            raise self._in_cell(RiskSetError("the cell is empty"), "label", cells.index(""))
        return _classes(cells)


def _header(rows: list[list[str]], asked: dict[str, str | None]) -> tuple[int, dict[str, int]]:
    """The first row that names both a label and a score column, and where the columns are."""
    for start, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        names = [fold(cell) for cell in row]
        columns = {}
        for role, name in asked.items():
            wanted = _USUAL_NAMES[role] if name is None else (fold(name),)
            found = [index for index, cell in enumerate(names) if cell in wanted]
            if len(found) > 1:
                raise RiskSetError(
                    f"the {role} column could be any of {listing(row[i] for i in found)}; name it"
                )
            if found:
                columns[role] = found[0]
        if {"label", "score"} <= set(columns):
            if asked["weight"] is not None and "weight" not in columns:
                Labels("column", dict.fromkeys(row)).index(asked["weight"])
            return start, columns
    wanted_names = " and ".join(quote(asked[role] or role) for role in ("label", "score"))
    first = next((row for row in rows if sum(map(bool, row)) > 1), [])
    raise RiskSetError(
        f"no header names both of the columns {wanted_names}; the first row has "
        f"{listing(first) or 'too few'}. Name them with "
        "--columns LABEL,SCORE (label and score in a problem file)"
    )


def _classes(cells: list[str]) -> Array:
    """Labels that differ only in case or spacing are one class; 0 and 1 are numbers."""
    spellings: dict[str, Any] = {}
    meaning = {cell: spellings.setdefault(fold(cell), cell) for cell in dict.fromkeys(cells)}
    if len(meaning) < _FEW_CLASSES and all(map(looks_numeric, meaning)):
        values = {cell: rounded(CellReader(meaning).read(cell)) for cell in meaning}
        meaning = {
            cell: int(value) if value.is_integer() else value for cell, value in values.items()
        }
    return np.array([meaning[cell] for cell in cells])
