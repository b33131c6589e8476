"""How results show themselves: as lines of text, and as a table in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import compress, islice
from typing import Any

from riskset.numbers.printing import MOST_SHOWN, both, fraction, plain, shortened
from riskset.tables.labels import ByLabel


def by_label(values: ByLabel[Any]) -> str:
    """A long vector that is mostly zeros, as a least favourable prior is, shows the rest."""

    def pair(position: int) -> str:
        return f"{plain(values.label(position))}: {fraction(values.at(position))}"

    positions = range(len(values))
    atoms = list(islice(compress(positions, values), MOST_SHOWN + 1))
    if 0 < len(atoms) <= MOST_SHOWN < len(values):
        return f"{shortened(atoms, show=pair)}, and 0 elsewhere"
    return shortened(positions, show=pair)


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
