"""A loss, payoff or likelihood table from a CSV file."""

from os import PathLike
from pathlib import Path
from typing import Literal

from riskset.files.csv_file import read_grid
from riskset.tables.table import Table, table_in

MAX_TABLE_BYTES = 250_000_000  # 1,000,000 × 10 floats at full precision take about 200 MB


def read_table(
    path: str | PathLike[str], decimal: Literal["point", "comma"] | None = None
) -> Table:
    """Read a loss, payoff or likelihood table from a CSV file.

    Parameters
    ----------
    path : str or path
        A UTF-8 file, with any labels in its first row and column.
    decimal : {"point", "comma"}, optional
        The decimal mark, for numbers such as 1,200 that no other cell settles.

    Returns
    -------
    Table
        To be given to `Problem`, which settles whether the rows are states.

    Raises
    ------
    RiskSetError
        If the file cannot be read. For a fault in its cells, ``table`` is the file's name.

    Examples
    --------
    >>> from riskset import Problem
    >>> Problem(payoff=read_table("examples/plant_payoff.csv")).exact
    True
    """
    return table_in(read_grid(Path(path), MAX_TABLE_BYTES, decimal))
