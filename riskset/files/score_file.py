"""A classifier's labels and scores from a CSV file, one case per row."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, listing, quote
from riskset.files.cell_grid import Numbers, looks_numeric, read_rows
from riskset.files.text import naming
from riskset.numbers.arrays import Array, rounded
from riskset.numbers.reading import parse
from riskset.problem import Problem
from riskset.tables.labels import Labels, fold

MAX_SCORE_BYTES = 200_000_000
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
    positive: Any = None,
    costs: Any = (1, 1),
    decimal: str | None = None,
) -> Problem:
    """``Problem.from_scores`` on the named columns, or on those with the usual names."""
    path = Path(path)
    rows, delimiter = read_rows(path, MAX_SCORE_BYTES)
    with naming(path):
        start, columns = _header(rows, {"label": label, "score": score, "weight": weight})
        lines = [i for i in range(start + 1, len(rows)) if "".join(rows[i]).strip()]
        width = len(rows[start])
        for i in lines:
            if len(rows[i]) != width and (
                len(rows[i]) <= max(columns.values()) or any(map(str.strip, rows[i][width:]))
            ):
                raise RiskSetError(
                    f"row {i + 1} has {len(rows[i])} cells, but the header has {width}"
                )
        if not lines:
            raise RiskSetError("there are no cases under the header")
        cells = {role: [rows[i][column].strip() for i in lines] for role, column in columns.items()}

        def place(role: str, case: int) -> str:
            return f"row {lines[case] + 1}, column {quote(rows[start][columns[role]].strip())}"

        def numbers(role: str) -> Array:
            reader, values = Numbers(cells[role], delimiter, decimal), []
            try:
                if delimiter != ";" and decimal != "comma":
                    quick = np.array(cells[role], float)
                    if np.isfinite(quick).all():
                        return quick
            except ValueError:
                pass  # dressed numbers, or a fault to be named below
            for case, cell in enumerate(cells[role]):
                with naming(place(role, case)):
                    values.append(rounded(parse(reader.plain(cell))))
            return np.array(values)

        if "" in cells["label"]:
            raise RiskSetError(f"{place('label', cells['label'].index(''))}: the cell is empty")
        weights = numbers("weight") if "weight" in cells else None
        classes = _classes(cells["label"])
        return Problem.from_scores(classes, numbers("score"), costs, weights, positive=positive)


def _header(rows: list[list[str]], asked: dict[str, str | None]) -> tuple[int, dict[str, int]]:
    """The first row that names both a label and a score column, and where the columns are."""
    for start, row in enumerate(rows[:50]):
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
    if len(meaning) < 10 and all(map(looks_numeric, meaning)):
        values = {cell: rounded(Numbers(meaning).read(cell)) for cell in meaning}
        meaning = {
            cell: int(value) if value.is_integer() else value for cell, value in values.items()
        }
    return np.array([meaning[cell] for cell in cells])
