"""The options that settle what a row or column of a table is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from riskset.errors import RiskSetError, listing
from riskset.tables.labels import fold


class Choices(NamedTuple):
    """What the user has said of some rows and columns, by their labels."""

    keep: Sequence[Any] = ()
    ignore: Sequence[Any] = ()
    labels: Any = None

    @classmethod
    def of(cls, keep: Any, ignore: Any, labels: Any) -> "Choices":
        """From options, where one label may stand for a list of it."""
        lists = ([each] if isinstance(each, str) else list(each or ()) for each in (keep, ignore))
        return cls(next(lists), next(lists), labels)

    def keeps(self, label: object) -> bool:
        return bool(self.keep) and fold(label) in map(fold, self.keep)

    def check_ignored(self, ignored: Sequence[Any]) -> None:
        """Refuse a label that was to be ignored and was not found, as it may be misspelt."""
        if lacking := [label for label in self.ignore if fold(label) not in map(fold, ignored)]:
            raise RiskSetError(f"ignore: no row or column is labelled {listing(lacking)}", "ignore")

    def ignores(self, label: object) -> bool:
        return bool(self.ignore) and fold(label) in map(fold, self.ignore)


def option(name: str, label: object) -> str:
    """How a choice is made, for a message."""
    return f"--{name} {listing([str(label)])}"


ELSEWHERE = "(the options are also keys of a problem file, and arguments of read_table)"
