"""Tables, labelled or bare, and lists of points."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from riskset.errors import RiskSetError, quote
from riskset.exercises.answers.lists import entries, splittings
from riskset.exercises.answers.numerals import Typed, maybe_number
from riskset.exercises.answers.text import contents, masked, split, tidy

Cells: TypeAlias = dict[tuple[int, int], Typed | None]
Line: TypeAlias = tuple[Any, Any]  # a label or None, and the row


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of a table."""

    kind: str
    names: Sequence[str]
    find: Callable[[Any], int | None]

    def index(self, label: Any) -> int:
        index = self.find(label)
        if index is None:
            raise RiskSetError(f"{quote(label)} is not one of the {self.kind}s")
        return index


def lines(raw: Any) -> list[Line]:
    """The rows of a table or its text, each with its label if it has one."""
    if isinstance(raw, Mapping):
        return list(raw.items())
    if isinstance(raw, list | tuple | set):
        return [_labelled(row) if isinstance(row, str) else (None, row) for row in raw]
    if not isinstance(raw, str):
        raise RiskSetError(f"{quote(raw)} has no rows")
    text = tidy(raw)
    inner = contents(text)
    rows = split(inner if re.search(r"[(\[;\n]", inner) else text, r"\n|\\\\")
    if len(rows) == 1:
        rows = split(rows[0], ";")
    rows = [
        piece
        for row in rows
        for piece in split(row, r"(?<=\))(?! ?[=:|])(?:[ ,;]|and\b|->|[-–→] ?(?=\())*+")
    ]
    return [_labelled(row) for row in rows if not re.fullmatch(r"[-|:+= ─]+", row)]


def _labelled(row: str) -> Line:
    match = re.match(r"([^:=]+)[:=]|([^(]+)(?=\(\0*+\)$)", masked(row))
    if match is None:
        return None, row
    return row[: match.end(match.lastindex or 0)].strip(), row[match.end() :]


def cells(table: list[Line], rows: Axis, columns: Axis) -> Cells:
    """The cells, read with these rows and columns. A cell that is no number is None."""
    order = _header(table[0], columns) if len(table) > 1 else None
    table = table[1:] if order else table
    found: Cells = {}
    seen = set()
    for place, (label, row) in enumerate(table):
        if isinstance(row, Mapping):
            values = {columns.index(key): value for key, value in row.items()}
        else:
            label, items = _row(label, row, rows, columns)
            values = dict(zip(order or range(len(items)), items, strict=True))
        if label is None and len(table) != len(rows.names):
            raise RiskSetError(f"it has {len(table)} rows for {len(rows.names)} {rows.kind}s")
        index = place if label is None else rows.index(label)
        if index in seen:
            raise RiskSetError(f"{rows.kind} {quote(rows.names[index])} has two rows")
        seen.add(index)
        found |= {(index, column): maybe_number(value) for column, value in values.items()}
    return found


def _header(line: Line, columns: Axis) -> list[int] | None:
    """Which column each entry of a row belongs to, if this line names the columns."""
    size, row = len(columns.names), line[1]
    if isinstance(row, str):
        ways = list(splittings(row))
    else:
        ways = [list(row)] if isinstance(row, list | tuple) else []
    for way in ways:
        names = way[-size:]
        if all(isinstance(name, str) and not maybe_number(name) for name in names):
            order = [index for name in names if (index := columns.find(name)) is not None]
            if len(set(order)) == size:
                return order
    return None


def _row(label: Any, row: Any, rows: Axis, columns: Axis) -> tuple[Any, list[Any]]:
    size = len(columns.names)
    items = entries(row, size)
    if label is None and not (len(items) == size and maybe_number(items[0])):
        longer = entries(row, size + 1)
        if len(longer) == size + 1 and rows.find(longer[0]) is not None:
            return longer[0], longer[1:]
        if isinstance(row, str) and " " in row and rows.find(row.split()[0]) is not None:
            label, rest = row.split(" ", 1)
            items = entries(rest, size)
    if len(items) != size:
        raise RiskSetError(f"a row has {len(items)} entries for {size} {columns.kind}s")
    return label, items
