"""What the words in a table's corner and labels mean."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from riskset.tables.labels import fold

_STATE_WORDS = r"states?|nature|theta|θ|scenarios?|events?|hypothes[ie]s|parameters?|truth|actual"
_DRAW_WORDS = r"draws?|simulations?|sims?|iterations?"
_OTHER_WORDS = {
    "action": r"actions?|acts?|decisions?|alternatives?|options?|choices?|strategy|strategies",
    "observation": r"observations?|observed|x|data|signals?|results?|forecasts?|evidence",
}
_PRIOR = re.compile(
    r"((a )?priori?s?( prob\w*\.?)?|probs?\.?|probabili\w*|likelihood|chances?"
    r"|wahrscheinlichkeit\w*|p ?\((state|θ|theta|s)\)|π)( ?\(.*\))?:?"
)
_TABLE_WORDS = r"loss|losses|payoffs?|likelihood|costs?|profits?|demand|table|matrix|market|survey"
_EXPECTED = re.compile(r"emv|eol|expected (monetary )?(value|payoff|profit|loss|cost)")
_SUMMARIES: dict[str, tuple[Callable[..., Any], ...]] = {
    **dict.fromkeys(("total", "totals", "sum"), (np.sum,)),
    **dict.fromkeys(("max", "maximum", "min", "minimum", "best", "worst"), (np.max, np.min)),
    "mean": (np.mean,),
}


def _plain(cell: object) -> str:
    """Folded, and without accents."""
    text = unicodedata.normalize("NFD", fold(cell))
    return text if text.isascii() else "".join(c for c in text if not unicodedata.combining(c))


def is_prior(label: object) -> bool:
    return bool(_PRIOR.fullmatch(_plain(label)))


def may_hold_prior(labels: Sequence[Any]) -> bool:
    """One search of all the labels, which may be a million."""
    text = _plain("\0".join(["", *(label for label in labels if isinstance(label, str))]))
    return bool(re.search(f"\0 ?(?:{_PRIOR.pattern})", text))


def is_corner(cell: str) -> bool:
    """Whether a cell is empty, or only names what the table and its sides hold."""
    words = "|".join([_STATE_WORDS, *_OTHER_WORDS.values(), _TABLE_WORDS, "of|the|vs"])
    return "\\" in cell or not re.sub(rf"\b({words})\b|\W", "", _plain(cell))


def names_draws(corner: str) -> bool:
    """Whether the rows are a simulation's. "Draw" can mean much else, so other clues come first."""
    return bool(re.fullmatch(_DRAW_WORDS, _plain(corner).strip("\\ ")))


def names_rows_states(corner: str, other: str) -> bool | None:
    """Whether a corner makes the rows states, or the ``other`` kind; None if it does not say.

    It names the rows, or the rows and then the columns, as in "state \\ action".
    """
    for place, part in enumerate(re.split(r"[\\/|]", _plain(corner), maxsplit=1)):
        if found := re.search(rf"\b(?:({_STATE_WORDS})|{_OTHER_WORDS[other]})\b", part):
            return bool(found[1]) == (place == 0)
    return None


def is_expected_value(label: str) -> bool:
    return bool(_EXPECTED.fullmatch(fold(label)))


def summaries_named(label: str) -> tuple[Callable[..., Any], ...]:
    """The functions of the other rows that a row with this label may be."""
    return _SUMMARIES.get(fold(label).removesuffix(" case"), ())
