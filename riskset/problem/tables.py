"""Tables and vectors as users hand them over: lists, arrays, nested dicts, DataFrames."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, is_exact, public_array, rounded, to_float
from riskset.numbers.printing import brief, decimal
from riskset.numbers.reading import entry, settle
from riskset.problem.labels import Labels

_SUM_TOLERANCE = 1e-9
_SMALLEST = 1e-150  # a probability or ratio that would underflow is raised to this


@dataclass(frozen=True, eq=False)
class Table:
    """Cells, with whatever labels came with them. ``name`` is what errors call the table."""

    name: str
    cells: Array
    rows: Sequence[Any] | None = None
    columns: Sequence[Any] | None = None
    corner: str = ""
    states_first: bool = True  # whether, without labels, it has one row per state by convention

    def transposed(self, corner: str = "") -> "Table":
        return replace(
            self, cells=self.cells.T, rows=self.columns, columns=self.rows, corner=corner
        )

    @property
    def is_bare(self) -> bool:
        return self.rows is None and self.columns is None and self.states_first

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array(public_array(self.cells), dtype)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, row: int) -> tuple[Any, ...]:
        return tuple(public_array(self.cells[row]))

    def checked(self, rows: Labels, columns: Labels) -> Array:
        """The cells as finite numbers, in the order of these labels."""
        cells = self.cells
        for axis, (own, labels) in enumerate(((self.rows, rows), (self.columns, columns))):
            if own is not None:
                cells = cells.take(labels.order(own, self.name), axis=axis)
            elif cells.shape[axis] != len(labels):
                flipped = axis == 0 and cells.shape[1] == len(labels)
                raise RiskSetError(
                    f"{self.name} has {cells.shape[axis]} {('rows', 'columns')[axis]}, but needs "
                    f"one for each of the {len(labels)} {labels.kind}s"
                    + ("; the table looks transposed" if flipped else "")
                )
        if cells.dtype == np.float32 and cells.size <= 10_000:
            cells = cells.astype(str).astype(float)  # the decimals that were meant
        if cells.dtype.kind in "iub":
            return cells
        with np.errstate(all="ignore"):
            if cells.dtype.kind == "f" and np.isfinite(cells.sum()):
                return cells
        values = []
        try:
            for cell in cells.flat:
                values.append(entry(cell))
        except RiskSetError as error:
            row, column = divmod(len(values), len(columns))
            place = f"{rows.kind} {quote(rows[row])}, {columns.kind} {quote(columns[column])}"
            raise type(error)(f"{self.name}, {place}: {error}") from None
        checked: Array = np.fromiter(values, object)
        return checked.reshape(cells.shape)


def is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)


def as_mapping(value: Any) -> Mapping[Any, Any] | None:
    """A mapping, or a pandas Series that has labels of its own."""
    if hasattr(value, "to_dict") and hasattr(value, "iloc") and _own_labels(value.index):
        return dict(zip(Labels("label", value.index), value, strict=True))
    return value if isinstance(value, Mapping) else None


def _own_labels(index: Any) -> list[Any] | None:
    labels = index.tolist()
    return None if type(index).__name__ == "RangeIndex" and labels[:1] == [0] else labels


def read_table(raw: Any, name: str) -> Table:
    if isinstance(raw, Table):
        table = raw if raw.name else replace(raw, name=name)
    elif hasattr(raw, "columns") and hasattr(raw, "iloc"):
        mixed = len(set(raw.dtypes)) > 1
        cells = raw.to_numpy(dtype=object if mixed else None)
        corner = f"{raw.index.name or ''}\\{raw.columns.name or ''}"
        table = Table(name, cells, _own_labels(raw.index), _own_labels(raw.columns), corner)
    elif isinstance(raw, Mapping):
        table = _from_mapping(raw, name)
    elif isinstance(raw, np.ndarray) and raw.ndim == 2:
        table = Table(name, np.asarray(raw.tolist() if np.ma.is_masked(raw) else raw))
    elif is_list(raw):
        rows = list(raw)
        if rows and all(isinstance(row, Mapping) for row in rows):
            table = replace(_from_mapping(dict(enumerate(rows)), name), rows=None)
        else:
            table = Table(name, _grid(rows, range(1, len(rows) + 1), name))
    else:
        raise RiskSetError(f"{name} must be a table with one row per state, not {quote(raw)}")
    if not table.cells.size:
        raise RiskSetError(f"{name} is empty")
    return table


def _from_mapping(raw: Mapping[Any, Any], name: str) -> Table:
    rows, lines = list(raw), list(raw.values())
    keyed = [as_mapping(line) for line in lines]
    if not keyed or keyed[0] is None:
        return Table(name, _grid(lines, rows, name), rows)
    columns, lines = Labels("column", keyed[0]), []
    for row, line in zip(rows, keyed, strict=True):
        if line is None:
            raise RiskSetError(f"{name}, row {quote(row)}: give labels, as the first row does")
        values = list(line.values())
        lines.append([values[i] for i in columns.order(line, f"{name}, row {quote(row)}")])
    return Table(name, _grid(lines, rows, name), rows, columns.values)


def _grid(lines: list[Any], labels: Sequence[Any], name: str) -> Array:
    rows: list[Any] = []
    for label, line in zip(labels, lines, strict=True):
        if not is_list(line):
            raise RiskSetError(
                f"{name}, row {quote(label)}: expected a list of numbers, not {quote(line)}"
            )
        rows.append(line if isinstance(line, list | np.ndarray) else list(line))
        if len(rows[-1]) != len(rows[0]):
            raise RiskSetError(
                f"{name} is ragged: row {quote(label)} has {len(rows[-1])} entries, "
                f"but row {quote(labels[0])} has {len(rows[0])}"
            )
    shape = len(rows), len(rows[0]) if rows else 0
    if all(_all_floats(row) for row in rows):
        return np.array(rows).reshape(shape)
    cells: Array = np.fromiter((cell for row in rows for cell in row), object)
    return cells.reshape(shape)


def _all_floats(row: Any) -> bool:
    if isinstance(row, np.ndarray):
        return row.ndim == 1 and row.dtype.kind == "f"
    return set(map(type, row)) <= {float}


def read_vector(raw: Any, labels: Labels, name: str) -> Array:
    """One checked entry per label, from a list in order or a mapping by label."""
    if (keyed := as_mapping(raw)) is not None:
        values = list(keyed.values())
        values = [values[place] for place in labels.order(keyed, name)]
    elif is_list(raw):
        values = list(raw)
    else:
        raise RiskSetError(f"{name} must give one number per {labels.kind}, not {quote(raw)}")
    if len(values) != len(labels):
        raise RiskSetError(
            f"{name} has {len(values)} entries, but there are {len(labels)} {labels.kind}s"
        )
    for index, label in enumerate(labels):
        try:
            values[index] = entry(values[index])
        except RiskSetError as error:
            raise type(error)(f"{name}, {labels.kind} {quote(label)}: {error}") from None
    return np.fromiter(values, object)


def distributions(
    entries: Array, exact: bool | None, name: str, rows: Labels | None, columns: Labels
) -> Array:
    """Checked entries as a fresh array whose rows are probability distributions.

    Exact rows must sum to 1. Rows with floats in them may miss by rounding, and are rescaled.
    """
    has_floats = entries.dtype.kind == "f" or any(isinstance(e, float) for e in entries.flat)
    table = settle(entries, exact if has_floats else True)

    def place(row: int) -> str:
        return name if rows is None else f"{name}, {rows.kind} {quote(rows[row])}"

    if (table < 0).any():
        row, column = np.argwhere(table < 0)[0]
        raise RiskSetError(
            f"{place(row)}: the probability of {columns.kind} {quote(columns[column])} "
            f"is negative ({brief(table[row, column])})"
        )
    tolerance = 1e-6 if entries.dtype == np.float32 else _SUM_TOLERANCE

    def misses(sums: Array) -> Array:
        return np.asarray(np.abs(to_float(sums) - 1) > tolerance if has_floats else sums != 1)

    sums = table.sum(axis=1)
    if misses(sums).any():
        row = int(misses(sums).argmax())
        total = sums[row]
        shown = decimal(total, 20 if is_exact(sums) and abs(rounded(total) - 1) < 1e-9 else 12)
        advice = ""
        if rows is not None and not misses(table.sum(axis=0)).any():
            advice = (
                f"; the columns do, so the table looks transposed: give one row per {rows.kind}"
            )
        elif abs(rounded(total) - 1) < 0.02:
            advice = '; if they were rounded, write them as fractions such as "1/3"'
        raise RiskSetError(f"{place(row)}: the probabilities sum to {shown}, not 1{advice}")
    if is_exact(table):
        if (sums == 1).all():
            return table if exact is not False else as_floats(table)
        if not exact:
            table = settle(entries, False)
            sums = table.sum(axis=1)
    if is_exact(table) or np.abs(sums - 1).max() > 1e-15:
        return np.asarray(np.divide(table, sums[:, None], order="C"))
    return table.copy()


def as_floats(likelihood: Array) -> Array:
    """A likelihood in floats. Columns that would underflow keep their likelihood ratios."""
    floats = to_float(likelihood)
    if is_exact(likelihood):
        thin = ((floats < 1e-300) & (likelihood > 0)).any(axis=0)
        exact = likelihood[:, thin]
        logs = [[_log(value) for value in row] for row in exact.tolist()]
        floats[:, thin] = from_logs(np.array(logs).reshape(exact.shape))
    return floats


def _log(value: Any) -> float:
    if not value:
        return -np.inf
    shift = int(value.q.bit_length() - value.p.bit_length())
    return float(np.log(rounded(value * 2**shift)) - shift * np.log(2))


def from_logs(logs: Array) -> Array:
    """Probabilities from their logarithms, with columns that would underflow scaled up."""
    floor = np.log(_SMALLEST)
    top = logs.max(axis=0, initial=-1e300)
    lifted = np.maximum(logs - top, floor) + np.maximum(top, floor)
    return np.where(
        np.isfinite(logs), np.exp(np.where((logs < 2 * floor).any(axis=0), lifted, logs)), 0
    )
