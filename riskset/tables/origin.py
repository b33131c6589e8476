"""Where a table's cells stood as the user gave them, so that errors can point there."""

from collections.abc import Sequence
from typing import NamedTuple

from riskset.errors import RiskSetError

Positions = Sequence[int | None]


class Origin(NamedTuple):
    """``rows[i]`` is where the present row i stood; None means that no row has moved.

    >>> Origin("loss").transposed().with_rows([2, 0]).cell(0, 1)
    (1, 2)
    """

    table: str = ""
    rows: Positions | None = None
    columns: Positions | None = None
    is_transposed: bool = False

    @classmethod
    def of_vector(cls, name: str) -> "Origin":
        return cls(name, columns=[None])

    def transposed(self) -> "Origin":
        return Origin(self.table, self.columns, self.rows, not self.is_transposed)

    def with_rows(self, kept: Sequence[int]) -> "Origin":
        """After these rows are taken, in this order."""
        return self._replace(rows=kept if self.rows is None else [self.rows[i] for i in kept])

    def cell(self, row: int | None, column: int | None) -> tuple[int | None, int | None]:
        """The user's row and column for a present one."""
        row, column = _position(self.rows, row), _position(self.columns, column)
        return (column, row) if self.is_transposed else (row, column)

    def locating(self) -> "_Locating":
        """Put a ``with`` block's errors in the user's table, unless they have a table already.

        They are raised with the row and column of the cells as they now stand.
        """
        return _Locating(self)


class _Locating:
    """A class, since `contextlib.contextmanager` would slow the reading of small problems."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, RiskSetError) and error.table is None:
            error.table = self.origin.table
            error.row, error.column = self.origin.cell(error.row, error.column)


def _position(positions: Positions | None, index: int | None) -> int | None:
    if positions is None:
        return index
    if index is None:  # any fault in a vector lies in the one line that it was taken from
        return positions[0] if len(positions) == 1 else None
    return positions[index]
