"""Whether a first column of numbers, under a heading that does not say, labels the rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.tables.choices import ELSEWHERE, option
from riskset.tables.headings import is_one_of
from riskset.tables.labels import fold
from riskset.tables.layout import labels_in
from riskset.tables.orientation import MOST_COMPARED, sums_to_one
from riskset.tables.table import Table

_SORTED_ON_PURPOSE = 5  # so many numbers fall in order by chance once in 120 times


def with_row_labels(
    table: Table, known: Sequence[Sequence[Any]], rows: str | None, is_likelihood: bool
) -> Table:
    """``known`` are lists of labels from elsewhere in the problem."""
    first, columns = table.first, table.columns
    if first is None or columns is None:
        return table
    heading, verdict = columns[0], _by_known_labels(table, first, columns, known)
    if verdict is None and is_likelihood:
        values = table.floats()
        verdict = not any(sums_to_one(values)) and any(sums_to_one(values[:, 1:]))
    if verdict is None:
        verdict = _by_order(table, columns, rows)
        if not verdict and table.rows is None and not is_one_of(heading, columns[1:MOST_COMPARED]):
            table = table.noting(f"The rows have no labels: {quote(heading)} is read as numbers.")
    if not verdict:
        return replace(table, first=None)
    labels = labels_in(first, table.is_frame)
    instead = "" if table.rows is None else ", in place of that counter"
    table = table.noting(f"The column {quote(heading)} is read as the labels of the rows{instead}.")
    return replace(
        table,
        cells=table.cells[:, 1:],
        rows=labels,
        columns=columns[1:],
        corner=str(heading) + table.corner,
        first=None,
    )


def _by_known_labels(
    table: Table, first: Any, columns: Sequence[Any], known: Sequence[Sequence[Any]]
) -> bool | None:
    if table.choices.keeps(columns[0]):
        return False
    lists = [set(map(fold, labels)) for labels in known if len(labels) <= MOST_COMPARED]
    if any(fold(columns[0]) in labels for labels in lists):
        return False
    sides = [columns[1:]]
    if any(len(labels) == len(first) for labels in lists):
        sides.append(labels_in(first, table.is_frame))
    return True if any(set(map(fold, side)) in lists for side in sides) else None


def _by_order(table: Table, columns: Sequence[Any], rows: str | None) -> bool:
    """Numbers that label rows are in order. Actions need names, but states can do without."""
    heading, values = columns[0], table.floats(np.s_[:, 0])
    steps = np.diff(values)
    if not len(steps) or is_one_of(heading, columns[1:MOST_COMPARED]):
        return False
    rises, falls = bool((steps > 0).all()), bool((steps < 0).all())
    if rises and rows == "actions" and len(columns) > 2 and values[0] >= 0:
        return True
    is_even = len(steps) > 1 and np.allclose(steps, steps[0])
    is_p = fold(heading) == "p"  # a binomial's parameter, or else the prior
    if (rises or falls) and (is_even or is_p or len(values) >= _SORTED_ON_PURPOSE):
        options = ("labels", "prior", "keep") if is_p else ("labels", "keep")
        raise RiskSetError(
            f"{table.name}: cannot tell whether the first column holds labels or numbers, as "
            f"they are in order; say {' or '.join(option(name, heading) for name in options)} "
            f"{ELSEWHERE}",
            table.origin.table,
            column=0,
        )
    return False
