"""A grid of cells from any file that holds one: delimited text or a workbook."""

from pathlib import Path

from riskset.errors import RiskSetError
from riskset.files.csv_file import csv_grid
from riskset.files.sheet_names import file_and_sheet
from riskset.files.text import naming, read_bytes
from riskset.tables.grid import Grid

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grid(
    name: str | Path, limit: int, decimal: str | None, sheet: str | None = None, wanted: str = ""
) -> Grid:
    """``limit`` is in bytes. Among several sheets, one called ``wanted`` is taken by default."""
    path, named = file_and_sheet(name)
    content, sheet = read_bytes(path, limit), sheet or named
    if not content.startswith(_WORKBOOK_SIGNATURES):
        if sheet is not None:
            raise RiskSetError(f"{path} is no workbook, so it has no sheets")
        return csv_grid(path, content, decimal)
    from riskset.files.workbook import workbook_grid

    with naming(path):
        return workbook_grid(str(path), content, sheet, wanted, decimal)
