"""Tables and vectors as users hand them over: lists, arrays, nested dicts, DataFrames."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote
from riskset.numbers.arrays import Array, public, public_array
from riskset.numbers.reading import checked_at_once, entry
from riskset.tables.labels import Labels
from riskset.tables.memory import FLOAT_BYTES, check_memory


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

    def __getitem__(self, key: Any) -> Any:
        cells = self.cells[key]
        return public(cells) if np.ndim(cells) == 0 else tuple(public_array(cells))

    def checked(self, rows: Labels, columns: Labels) -> Array:
        """The cells as finite numbers, in the order of these labels."""
        cells = self.cells
        for axis, (own, labels) in enumerate(((self.rows, rows), (self.columns, columns))):
            if own is not None:
                if tuple(own) != labels.values:
                    cells = cells.take(labels.order(own, self.name), axis=axis)
            elif cells.shape[axis] != len(labels):
                flipped = axis == 0 and cells.shape[1] == len(labels)
                raise RiskSetError(
                    f"{self.name} has {cells.shape[axis]} {('rows', 'columns')[axis]}, but needs "
                    f"one for each of the {len(labels)} {labels.kind}s"
                    + ("; the table looks transposed" if flipped else "")
                )
        if (ready := checked_at_once(cells)) is not None:
            return ready
        values = []
        try:
            for cell in cells.flat:
                values.append(entry(cell))
        except RiskSetError as error:
            row, column = divmod(len(values), len(columns))
            place = f"{rows.kind} {quote(rows[row])}, {columns.kind} {quote(columns[column])}"
            raise error.within(f"{self.name}, {place}", self.name, row, column) from None
        checked: Array = np.fromiter(values, object)
        return checked.reshape(cells.shape)


def is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)


def as_mapping(value: Any) -> Mapping[Any, Any] | None:
    """A mapping, or a pandas Series that has labels of its own."""
    if hasattr(value, "to_dict") and hasattr(value, "iloc") and _own_labels(value.index):
        return dict(zip(Labels("label", value.index.tolist()), value, strict=True))
    return value if isinstance(value, Mapping) else None


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip()[:1].isalpha()


def _own_labels(index: Any) -> list[Any] | None:
    counted = type(index).__name__ == "RangeIndex" and index[:1].tolist() == [0]
    return None if counted else index.tolist()


def read_table(raw: Any, name: str) -> Table:
    if isinstance(raw, Table):
        table = raw if raw.name else replace(raw, name=name)
    elif hasattr(raw, "columns") and hasattr(raw, "iloc"):
        if raw.size and _own_labels(raw.index) is None and all(map(_is_word, raw.iloc[:, 0])):
            raw = raw.set_index(raw.columns[0])  # read without index_col=0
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
    height, width = table.cells.shape  # too large a table is refused before any pass over it
    what = f"{table.name}, with {height:,} × {width:,} entries,"
    check_memory(what, height * width * FLOAT_BYTES, "use fewer rows or columns")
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
    cells: Array = np.fromiter(chain.from_iterable(rows), object)
    return cells.reshape(shape)


def _all_floats(row: Any) -> bool:
    if isinstance(row, np.ndarray):
        return row.ndim == 1 and row.dtype.kind == "f"
    return set(map(type, row)) <= {float}


def read_vector(raw: Any, labels: Labels, name: str) -> Array:
    """One checked entry per label, from a list in order or a mapping by label."""
    values: Any
    if (keyed := as_mapping(raw)) is not None:
        values = np.fromiter(keyed.values(), object)[labels.order(keyed, name)]
    elif not is_list(raw):
        raise RiskSetError(f"{name} must give one number per {labels.kind}, not {quote(raw)}")
    elif getattr(raw, "ndim", None) == 1 and not np.ma.is_masked(raw):
        values = np.array(raw)
    else:
        values = np.fromiter(raw, object)
    if len(values) != len(labels):
        raise RiskSetError(
            f"{name} has {len(values)} entries, but there are {len(labels)} {labels.kind}s"
        )
    if (ready := checked_at_once(values)) is not None:
        return ready
    values = list(values)
    narrow = all(isinstance(value, np.float32) for value in values)
    for index, label in enumerate(labels):
        try:
            values[index] = entry(values[index])
        except RiskSetError as error:
            raise type(error)(f"{name}, {labels.kind} {quote(label)}: {error}") from None
    return np.array(values, np.float32 if narrow else object)


def labels_of(kind: str, axis: int, *tables: Table | None) -> Labels:
    """The labels on this axis of the first table that has any; or else 0, 1, 2, …"""
    present = [table for table in tables if table is not None]
    if not present:
        raise RiskSetError(f"a loss given as a function needs the list of {kind}s")
    for table in present:
        if (own := table.columns if axis else table.rows) is not None:
            try:
                return Labels(kind, own)
            except RiskSetError as error:
                raise RiskSetError(f"{table.name}, {error}") from None
    return Labels(kind, range(present[0].cells.shape[axis]))
