"""What every reader needs: the limits on an answer, brackets, and splitting outside them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from riskset.errors import LimitError, RiskSetError
from riskset.tables.labels import fold
from riskset.tables.table import as_mapping, is_list

T = TypeVar("T")
MAX_ANSWER_SIZE = 100_000  # characters and entries
_BASE_SIZE, _SIZE_PER_ENTRY = 8_000, 250
MAX_ANSWER_DEPTH = 6
MAX_PARTS = 200  # of a mixture, or of a rule in words

_BRACKETS = re.compile(r"[()\[\]{}⟨⟩]")
_LATEX = (
    (re.compile(r"\\[dt]?frac ?\{([^{}]*+)\} ?\{([^{}]*+)\}"), r"\1/\2"),
    (re.compile(r"\\(?:left|right|[,;!])|\\(?=[{}%])"), ""),
    (re.compile(r"\\(?:cdot|times)"), "×"),
    (re.compile(r"\\geq?\b"), "≥"),
    (re.compile(r"\\leq?\b"), "≤"),
)
_NOTHING = re.compile(
    r"none|no|never|nothing|empty( set)?|∅|\{ ?\}|\[ ?\]|no (such )?(rule|prior)s?|there is none"
    r"|(it is )?admissible"
)


def as_plain_data(answer: Any, entries: int) -> Any:
    """Arrays, Series and DataFrames as lists and dicts. The limit on the size grows with the
    ``entries`` that a right answer has."""
    left = limit = min(_BASE_SIZE + _SIZE_PER_ENTRY * entries, MAX_ANSWER_SIZE)

    def copy(item: Any, depth: int) -> Any:
        nonlocal left
        left -= max(len(item), 1) if isinstance(item, str) else 1
        if left < 0:
            raise LimitError(f"it is longer than the limit of {limit:,} characters")
        if depth > MAX_ANSWER_DEPTH:
            raise LimitError(f"it is nested deeper than the limit of {MAX_ANSWER_DEPTH} levels")
        if hasattr(item, "columns") and hasattr(item, "iloc"):
            item = dict(islice(item.iterrows(), left + 1))
        if (keyed := as_mapping(item)) is not None:
            left -= sum(len(key) for key in keyed if isinstance(key, str))
            return {key: copy(value, depth + 1) for key, value in keyed.items()}
        if isinstance(item, set | frozenset):
            left -= len(item)
            return set(item) if left >= 0 else copy(None, depth)
        if is_list(item):
            copies = [copy(each, depth + 1) for each in item]
            return tuple(copies) if isinstance(item, tuple) else copies
        return item.item() if isinstance(item, np.bool_ | np.integer | np.str_) else item

    return copy(answer, 0)


def tidy(text: str) -> str:
    """Single spaces, no blank lines, and the LaTeX that people type as plain signs."""
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    if len(text) > 2 and text[0] == text[-1] == "$":
        text = text.strip("$ ")
    for pattern, plain in _LATEX if "\\" in text else ():
        text = pattern.sub(plain, text)
    return text


@lru_cache(maxsize=64)
def masked(text: str) -> str:
    """The text with its outer brackets made round, and what is inside them blanked out."""
    pieces, depth, done = [], 0, 0
    for match in _BRACKETS.finditer(text):
        opens = match[0] in "([{⟨"
        if opens and depth == 0:
            pieces.append(text[done : match.start()] + "(")
            done = match.end()
        elif not opens and depth == 1:
            pieces.append("\0" * (match.start() - done) + ")")
            done = match.end()
        depth = depth + 1 if opens else max(depth - 1, 0)
    return "".join(pieces) + text[done:]


def split(text: str, separator: str) -> list[str]:
    """The pieces between the matches of a pattern that stand outside brackets."""
    pieces, done = [], 0
    for match in re.finditer(separator, masked(text), re.IGNORECASE):
        pieces.append(text[done : match.start()])
        done = match.end()
    return [piece.strip() for piece in (*pieces, text[done:]) if piece.strip()]


def unwrap(text: str) -> str:
    """Without a full stop, or brackets round the whole."""
    text = text.strip().removesuffix(".")
    return text[1:-1].strip() if is_bracketed(text) else text


def is_bracketed(text: str) -> bool:
    return bool(re.fullmatch(r"\(\0*+\)", masked(text)))


def contents(text: str) -> str:
    """What a list holds, without its brackets or a name before them, as in "R = (3, 5.4)"."""
    text = tidy(text)
    name = re.match(r"[^=,;\n]{1,40}= ?(?=\(\0*+\)\.?$)", masked(text))
    return unwrap(text[name.end() if name else 0 :])


def unquote(text: str) -> str:
    return text.strip().strip("\"'“”‘’")


def says_none(answer: Any) -> bool:
    if isinstance(answer, str):
        return bool(_NOTHING.fullmatch(fold(answer).removesuffix(".")))
    return answer is None or (isinstance(answer, list | tuple | set | Mapping) and not answer)


def first_reading(readers: Iterable[Callable[[], T | None]], failure: str) -> T:
    """The first reading that works. A reader gives None if the answer is not in its form at all;
    if none works, the complaint is that of the first whose form it was."""
    complaints = []
    for reader in readers:
        try:
            if (reading := reader()) is not None:
                return reading
        except LimitError:
            raise
        except RiskSetError as error:
            complaints.append(error)
    raise complaints[0] if complaints else RiskSetError(failure)


def few(parts: list[T]) -> list[T]:
    if len(parts) > MAX_PARTS:
        raise LimitError(f"it has more parts than the limit of {MAX_PARTS}")
    return parts
