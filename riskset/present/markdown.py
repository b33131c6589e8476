"""Blocks as GitHub-flavoured Markdown. No text is ever read as markup, HTML or mathematics."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from riskset.numbers.printing import plain
from riskset.present.document import Blank, Block, Figure, Grid, Heading

_SPECIAL = re.compile(r"[\\`*_\[\]|#$~^@{}]|:(?=\w+:|//)|(?<=www)\.")
_OPENS_A_LIST = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape(text: str) -> str:
    r"""
    >>> print(escape("<b>a_1 | $5</b>"))
    &lt;b&gt;a\_1 \| \$5&lt;/b&gt;
    """
    return _SPECIAL.sub(r"\\\g<0>", plain(text).strip()).translate(_ENTITIES)


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {escape(block.text)}"
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, Figure):
        return f"![{escape(block.text)}]({quote(block.file)})"
    text = _OPENS_A_LIST.sub(r"\1\\\2", escape(block.text))
    return text + "\n\n&nbsp;" * block.lines if isinstance(block, Blank) else text


def _table(grid: Grid) -> str:
    header, *rows = ([escape(cell) for cell in row] for row in (grid.header, *grid.rows))
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    columns = list(zip(widths, grid.align, strict=True))

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell.rjust(width) if side == "r" else cell.ljust(width)
            for cell, (width, side) in zip(cells, columns, strict=True)
        )
        return f"| {' | '.join(padded)} |"

    rule = ["-" * (width - 1) + (":" if side == "r" else "-") for width, side in columns]
    return "\n".join(map(line, (header, rule, *rows)))
