"""A workbook's name, with that of a sheet after it."""

import re
from pathlib import Path

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_WITH_SHEET = re.compile(rf"(.*?(?:{'|'.join(map(re.escape, WORKBOOK_SUFFIXES))}))#(.+)", re.I)


def file_and_sheet(name: str | Path) -> tuple[Path, str | None]:
    """A sheet's name may follow its workbook's.

    >>> file_and_sheet("plans.xlsx#Loss")[1], file_and_sheet("plan #2.csv")[1]
    ('Loss', None)
    """
    found = _WITH_SHEET.fullmatch(str(name))
    return (Path(found[1]), found[2]) if found else (Path(name), None)
