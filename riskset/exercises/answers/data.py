"""An answer given as lists, dicts or arrays, written as the text that says the same."""

import re
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from riskset.decision.rule import Rule
from riskset.errors import LimitError
from riskset.exercises.answers.numerals import numeral_text
from riskset.exercises.answers.words import Words
from riskset.tables.table import as_mapping, is_list

MAX_ANSWER_SIZE = 100_000  # characters and entries
_BASE_SIZE, _SIZE_PER_ENTRY = 8_000, 250
MAX_ANSWER_DEPTH = 6


def as_text(answer: Any, entries: int, words: Words, in_marks: Callable[[str], str]) -> str:
    """The limit on the size grows with the ``entries`` that a right answer has."""
    left = limit = min(_BASE_SIZE + _SIZE_PER_ENTRY * entries, MAX_ANSWER_SIZE)

    def write(item: Any, depth: int) -> str:
        nonlocal left
        left -= max(len(item), 1) if isinstance(item, str) else 1
        if left < 0:
            raise LimitError(f"it is longer than the limit of {limit:,} characters")
        if depth > MAX_ANSWER_DEPTH:
            raise LimitError(f"it is nested deeper than the limit of {MAX_ANSWER_DEPTH} levels")
        if isinstance(item, Rule):
            item = item.label
        if isinstance(item, str | tuple) and depth and (label := _label(item, words)):
            return label
        if isinstance(item, str):
            return f"({item})" if depth and re.search(r"[,;\s]", item.strip()) else item
        if item is None or isinstance(item, bool | np.bool_):
            if item is not None and depth and len(words.labels["action"]) == 2:
                return words.spelling("action", int(item))
            return "no such rule" if item is None else str(bool(item))
        if hasattr(item, "columns") and hasattr(item, "iloc"):
            item = dict(islice(item.iterrows(), left + 1))
        if (keyed := as_mapping(item)) is not None:
            pairs = (
                f"{write(key, depth + 1)}: {write(each, depth + 1)}" for key, each in keyed.items()
            )
            return f"[{', '.join(pairs)}]"
        if isinstance(item, set | frozenset):
            return f"{{{', '.join(write(each, depth + 1) for each in item)}}}"
        if is_list(item):
            return f"[{', '.join(write(each, depth + 1) for each in item)}]"
        return in_marks(numeral_text(item))

    return write(answer, 0)


def _label(item: Any, words: Words) -> str | None:
    for role, labels in words.labels.items():
        if not labels.are_counted and (index := labels.find(item)) is not None:
            return words.spelling(role, index)
    return None
