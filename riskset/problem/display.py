"""How results show themselves: as lines of text, and as a table in a notebook."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import compress, islice
from typing import Any, TypeVar

from riskset.numbers.printing import both, fraction, plain
from riskset.problem.labels import ByLabel

T = TypeVar("T")
MOST_SHOWN = 30


def by_label(values: ByLabel[Any]) -> str:
    """A long vector that is mostly zeros, as a least favourable prior is, shows the rest."""

    def pair(position: int) -> str:
        return f"{plain(values.label(position))}: {fraction(values[position])}"

    positions = range(len(values))
    atoms = list(islice(compress(positions, values), MOST_SHOWN + 1))
    if 0 < len(atoms) <= MOST_SHOWN < len(values):
        return f"{shortened(atoms, show=pair)}, and 0 elsewhere"
    return shortened(positions, show=pair)


def shortened(parts: Sequence[T], separator: str = ", ", show: Callable[[T], str] = str) -> str:
    """A list in words, or the start of a long one. Only what is shown is formatted."""
    count = len(parts) if len(parts) <= MOST_SHOWN else MOST_SHOWN - 5
    rest = [f"... ({len(parts) - count:,} more)"] if count < len(parts) else []
    return separator.join([*map(show, parts[:count]), *rest])


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first cell of each row heads it. The classes keep MathJax away from dollar signs."""

    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(f'<{tag} style="text-align:left">{escape(text)}</{tag}>' for text in texts)

    lines = [cells("th", header)] if header else []
    lines += [cells("th", row[:1]) + cells("td", row[1:]) for row in rows]
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        + "".join(f"<tr>{line}</tr>" for line in lines)
        + "</table>"
    )


class Shown:
    """A title and some named facts."""

    def _facts(self) -> tuple[str, dict[str, Any]]:
        raise NotImplementedError

    def _texts(self) -> tuple[str, list[tuple[str, str]]]:
        title, facts = self._facts()
        return title, [(name, _text(fact)) for name, fact in facts.items() if fact is not None]

    def __repr__(self) -> str:
        title, facts = self._texts()
        width = max(len(name) for name, _ in facts)
        return "\n".join([title, *(f"  {name:<{width}}  {text}" for name, text in facts)])

    def _repr_html_(self) -> str:
        title, facts = self._texts()
        return html_table(title, (), facts)


def _text(fact: Any) -> str:
    if isinstance(fact, ByLabel):
        return by_label(fact)
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return both(fact) if hasattr(fact, "as_integer_ratio") else str(fact)
