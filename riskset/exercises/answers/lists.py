"""Vectors, intervals, and yes or no."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from riskset.errors import RiskSetError, quote, unknown
from riskset.exercises.answers.numerals import ONE, ZERO, Typed, closed_up, maybe_number, number
from riskset.exercises.answers.regions import words_as_signs
from riskset.exercises.answers.text import contents, says_none, split, tidy, unquote, unwrap
from riskset.tables.labels import Labels, fold

_FIRM = r"[;|&\n]"
_COMPARES = "<=|>=|=<|[<>≤≥⩽⩾]"
_CHANCE_OF = re.compile(r"(?:p|pr|prob|π|pi) ?\((.*)\)", re.IGNORECASE)
_YES = re.compile(r"(yes|y|true|1|(it is |it's )?admissible)\b(?!.*\b(not|no|inadmissible)\b)")
_NO = re.compile(r"(no|n|false|0|(it is |it's )?(not admissible|inadmissible|dominated))\b")


def splittings(text: str) -> Iterator[list[str]]:
    """The ways to cut a list into entries, since a comma may also be a decimal mark."""
    firm = split(text, _FIRM)
    if len(firm) > 1:
        yield [piece.strip(", ") for piece in firm]
    yield split(text, rf"{_FIRM}|,? and |, |,$")
    yield split(text, rf"{_FIRM}|,")
    yield split(closed_up(text), rf"{_FIRM}|,? |,$")
    yield split(text, rf"{_FIRM}|(?<!\d),|,(?!\d)")


def entries(raw: Any, size: int) -> list[Any]:
    """The entries of a list or its text: ``size`` of them, if it can be read so."""
    if not isinstance(raw, str):
        return list(raw) if isinstance(raw, list | tuple) else [raw]
    ways = list(splittings(contents(raw)))
    fitting = [way for way in ways if len(way) == size]
    numeric = (way for way in fitting or ways if len(way) > 1 and all(map(maybe_number, way)))
    return fitting[0] if len(fitting) == 1 else next(numeric, (fitting or ways)[0])


def mentioned(labels: Labels, text: str) -> int | None:
    """The label in "oil", "θ = oil", "P(oil | no)" or "R(d4, oil)"."""
    if (index := _find(labels, unquote(text))) is not None:
        return index
    inside = re.fullmatch(r"[^()]*\((.*)\)", text.strip())
    pieces = (inside[1] if inside else text).partition("|")[0].split(",")
    found = {_find(labels, piece.rpartition("=")[2]) for piece in pieces} - {None}
    return found.pop() if len(found) == 1 else None


def _find(labels: Labels, name: str) -> int | None:
    """θ1 may be typed as theta1 or θ_1, and its probability as π1; that of oil, as p_oil."""
    greek = re.sub(r"^(?:\\?theta|θ|p|π)_?(?=\d)", "θ", fold(name))
    found = map(labels.find, (name, greek, re.sub("^[pπ]_", "", greek)))
    return next((index for index in found if index is not None), None)


def _subject(labels: Labels, name: str) -> int | None:
    """As ``mentioned``, where the name alone says whose probability a number is."""
    index = mentioned(labels, name)
    if index is None and (chance := _CHANCE_OF.fullmatch(name)):
        raise unknown(labels.kind, chance[1].partition("|")[0].strip(), labels)
    return index


def _by_label(items: list[Any], labels: Labels) -> dict[int, Any] | None:
    """Entries such as "oil: 0.4" by position; None if no entry names a label."""
    named: dict[int, Any] = {}
    for item in items:
        if not isinstance(item, str):
            continue
        name, *rest = split(item, "[:=≈]") or [item]
        if not rest and maybe_number(item) is None:
            name, *rest = item.rsplit(" ", 1)
        find = _subject if len(items) == 1 else mentioned
        if rest and (index := find(labels, name)) is not None:
            named[index] = "=".join(rest)
    if named and len(named) < len(items):
        raise RiskSetError(f"name each {labels.kind} once, or none of them")
    return named or None


def vector(raw: Any, labels: Labels, probabilities: bool = False) -> list[Typed]:
    """One number per label. Of two ``probabilities`` one is enough; of more, zeros may go unnamed.

    >>> [typed.text for typed in vector("dry: 0,6; oil: 0,4", Labels("state", ["oil", "dry"]))]
    ['0,4', '0,6']
    """
    size = len(labels)
    pair = probabilities and size == 2
    if isinstance(raw, Mapping):
        named: dict[int, Any] | None = {labels.index(key): value for key, value in raw.items()}
        items = list(raw.values())
    else:
        lone = pair and isinstance(raw, str) and re.search(r"^\D*0,(?!1\D*$)\d+\D*$", raw)
        items = [raw] if lone else entries(raw, size)
        named = _by_label(items, labels)
    if named is None:
        if len(items) != size and not (pair and len(items) == 1):
            given = [number(item) for item in items]
            count = f"{len(given)} number{'s' * (len(given) != 1)}"
            raise RiskSetError(f"it has {count} for {size} {labels.kind}s")
        named = dict(enumerate(items))
    typed = {index: number(item) for index, item in named.items()}
    if pair and len(typed) == 1:
        [(index, given_one)] = typed.items()
        typed[1 - index] = given_one.rest()
    if not probabilities and (missing := [i for i in range(size) if i not in typed]):
        raise RiskSetError(f"nothing is given for {labels.kind} {quote(labels[missing[0]])}")
    return [typed.get(index, ZERO) for index in range(size)]


def interval(raw: Any) -> list[Typed]:
    """The ends of a range of probabilities; no ends if it is said to be empty.

    >>> [[end.text for end in interval(text)] for text in ("p ≤ 4/11", "from 0.2 to 0.8", "none")]
    [['0', '4/11'], ['0.2', '0.8'], []]
    """
    if says_none(raw):
        return []
    if isinstance(raw, str):
        ends = _ends(words_as_signs(closed_up(tidy(raw))))
    else:
        ends = list(map(number, entries(raw, 2)))
    if len(ends) > 2:
        raise RiskSetError(f"an interval has two ends, not {len(ends)}")
    return sorted([ends[0], ends[-1]], key=lambda end: end.value)


def state_of_interval(raw: Any, states: Labels) -> int | None:
    """The state that a range such as "0.1 < P(dry) < 0.8" names, if it names one."""
    text = words_as_signs(tidy(raw)) if isinstance(raw, str) else ""
    names = split(text, rf"{_COMPARES}|[=:∈;&]|, |\b(?:for|if|when|is|in|from|between|and)\b")
    if any(re.match(r"\(?1 ?[-−] ?[^\W\d]", name) for name in names):
        raise RiskSetError("it must give the range of one probability, not of 1 minus it")
    found = {_subject(states, name) for name in names if name[0].isalpha()} - {None}
    if len(found) > 1:
        raise RiskSetError("it must give the range for one state only")
    return found.pop() if found else None


def _ends(text: str) -> list[Typed]:
    if fold(text) in ("all", "any", "always", "all priors", "every prior"):
        return [ZERO, ONE]
    bounds = split(text, r",? and |, |[;&]")
    if len(bounds) == 2 and all(re.search(_COMPARES, bound) for bound in bounds):
        lows, highs = zip(*map(interval, bounds), strict=True)
        low, high = max(lows, key=lambda end: end.value), min(highs, key=lambda end: end.value)
        if low.value > high.value:
            raise RiskSetError("no probability meets both bounds")
        return [low, high]
    sides = split(f"p {text}" if re.match(_COMPARES, text) else text, _COMPARES)
    if len(sides) == 3:
        return [number(sides[0]), number(sides[2])]
    if len(sides) == 2:
        first = maybe_number(sides[0])
        at_most = bool(re.search("[<≤⩽]", text)) == (first is None)
        return [first or number(sides[1]), ZERO if at_most else ONE]
    text = unwrap(re.sub(r"^.{0,40}?(?:∈|\b(?:in|from|between)\b)", "", text, flags=re.IGNORECASE))
    pieces = split(text, r" to | and |\.{2,3}|…|(?<=[\d%]) ?-")
    if len(pieces) == 1:
        lone = re.fullmatch(r"\D*0,(?!1$)\d+", text)
        pieces = [text] if lone else entries(text, 2)
    return [number(piece) for piece in pieces or [text]]


def yes_or_no(raw: Any) -> bool:
    words = fold(quote(raw) if isinstance(raw, int) else raw)
    hedged = re.match(r"\w+ ?(/|or\b|and no\b|idea\b)", words)
    for pattern, meaning in ((_NO, False), (_YES, True)):
        if pattern.match(words) and not hedged and (len(words) == 1 or words[0].isalpha()):
            return meaning
    raise RiskSetError(f"{quote(raw)} is neither yes nor no")
