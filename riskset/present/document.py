"""A report as blocks of plain text, ready for any format to escape and lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Grid:
    """A table. ``align`` has an "l" or an "r" for each column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str


@dataclass(frozen=True)
class Figure:
    """A picture in a ``file`` beside the report. Formats without pictures show the caption."""

    text: str
    file: str


@dataclass(frozen=True)
class Blank:
    """Room to write in, after a prompt."""

    text: str
    lines: int = 2


Block: TypeAlias = Heading | Paragraph | Grid | Figure | Blank
