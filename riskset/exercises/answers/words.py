"""From an answer's text to tokens, in the labels of one problem. The longest word wins."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from riskset.errors import RiskSetError, quote, unknown
from riskset.exercises.answers import phrases
from riskset.exercises.answers.parsing import Token
from riskset.exercises.answers.units import Units
from riskset.numbers.arrays import public
from riskset.numbers.evaluation import CONSTANTS
from riskset.numbers.markup import without_markup
from riskset.numbers.notation import parse
from riskset.numbers.printing import plain
from riskset.numbers.syntax import Node, Numeral, Style, stop
from riskset.problem import Problem

_MOST_LABEL_PIECES = 40  # words and signs; a longer label can still be given in quotes
_BY_POSITION = {"θ": "state", "a": "action", "x": "observation"}
_PIECE = re.compile(r"\w+|\S")
_QUOTED = re.compile(r"\"([^\"]*)\"|'([^']*)'")
_NUMBERED = re.compile(
    r"(?i)(state|action|observation|rule|[dδθ]|[saxpπr](?! )) ?(\d{1,60})(?!\.?\d)"
)
_LETTER = re.compile(r"[^\W\d_](?![^\W_])")
_COUNTED = re.compile(r"\bX (?:counts|is the number of) (?:the )?(\w+)")
_BRACKETS: dict[str, dict[str, Any]] = {
    **{"(": {"(": None, "FROM": ">"}, "[": {"(": None, "FROM": "≥"}},
    **{")": {")": None, "UNTIL": "<"}, "]": {")": None, "UNTIL": "≤"}},
}


class Key(NamedTuple):
    """A label as typed, with all that it could name: a state's position, a rule, and so on."""

    text: str
    names: dict[str, Any]


@cache
def _phrases() -> list[tuple[str, Any, re.Pattern[str]]]:
    rows = [
        *phrases.KEYWORDS,
        *(("TERM", frozenset({term}), words) for term, words in phrases.TERMS.items()),
        *(("VARIABLE", name, words) for name, words in phrases.STATISTICS.items()),
        *(("verb", action, words) for action, words in enumerate(phrases.VERBS)),
        *(("hypothesis", side, words) for side, words in enumerate(phrases.HYPOTHESES)),
        *(("count", *pair) for pair in enumerate(phrases.NUMBER_WORDS.split())),
        ("filler", None, phrases.FILLERS),
    ]
    whole_word = r"(?:(?<![a-z])|(?![a-z\d]))"
    return [
        (role, value, re.compile(f"(?i)(?:{words}){whole_word}")) for role, value, words in rows
    ]


def _longest_phrase(text: str, at: int) -> tuple[int, dict[str, Any]]:
    """Its end, and its roles. Alternatives are tried in order, so patterns put the longer first."""
    found = [
        (m.end(), role, value) for role, value, words in _phrases() if (m := words.match(text, at))
    ]
    end = max((each[0] for each in found), default=at)
    return end, {role: value for until, role, value in found if until == end}


def number_in(label: object) -> Fraction | None:
    """The value of a label that is a number, or the text of one."""
    with suppress(RiskSetError):
        return Fraction(label if type(label) is int else public(parse(str(label))))
    return None


class Words:
    """The words of one problem. ``units`` is None if the answer can have none."""

    def __init__(self, problem: Problem, units: Units | None, description: str) -> None:
        self.problem, self.units = problem, units
        self.labels = {"state": problem.labels.states, "action": problem.labels.actions}
        if problem.has_data and problem.experiment.listed:
            self.labels["observation"] = problem.experiment.observations
        self.numbers: dict[str, dict[Fraction, int]] = {}  # the labels that are numbers
        named: list[Any] = [("rule", name, problem.rule(name)) for name in problem.rule_names]
        named.append(("statistic", *[problem.experiment.statistic_name] * 2))
        named += [("statistic", f"number of {word}", "x") for word in _COUNTED.findall(description)]
        for kind, labels in self.labels.items():
            values = list(map(number_in, labels))
            self.numbers[kind] = {value: i for i, value in enumerate(values) if value is not None}
            named += [(kind, labels[i], i) for i, value in enumerate(values) if value is None]
        self._names: dict[str, list[tuple[str, str, Any]]] = {}
        for kind, label, value in named:
            text = " ".join(_PIECE.findall(without_markup(plain(label))))
            self._names.setdefault(text.casefold(), []).append((text, kind, value))
        self._pieces = min(max(name.count(" ") + 1 for name in self._names), _MOST_LABEL_PIECES)

    def _named(self, typed: str) -> dict[str, Any]:
        """Case matters only between two labels of a kind that differ in nothing else."""
        text = " ".join(_PIECE.findall(typed))
        found = self._names.get(text.casefold(), [])
        kinds = [kind for _, kind, _ in found]
        return {kind: value for own, kind, value in found if own == text or kinds.count(kind) == 1}

    def by_value(self, value: Fraction) -> dict[str, int]:
        return {kind: found[value] for kind, found in self.numbers.items() if value in found}

    def position(self, kind: str, text: str) -> int | None:
        """Of the label that is this number, or is named by its position."""
        if numbered := _NUMBERED.fullmatch(without_markup(text)):
            return self._numbered(numbered).get(kind.upper())
        return None if (value := number_in(text)) is None else self.by_value(value).get(kind)

    def spelling(self, kind: str, index: int) -> str:
        """A label as it can be typed: bare, in quotes if it is also a word, or else by position."""
        text = plain(self.labels[kind][index])
        if (value := number_in(text)) is not None and self.numbers[kind].get(value) == index:
            return text
        for way in (text, f'"{text}"', f"'{text}'"):
            end, names = self._label_at(typed := without_markup(way), 0)
            is_word = _longest_phrase(typed, 0)[1].keys() & {",", "or", "if", "=", ":", "BREAK"}
            if end == len(typed) and names.get(kind) == index and not is_word:
                return way
        return f"{next(key for key in _BY_POSITION if _BY_POSITION[key] == kind)}{index + 1}"

    def tokens(self, text: str, style: Style) -> Iterator[Token]:
        at = 0
        while at < len(text):
            at += text[at] == " "
            end, names = self._label_at(text, at)
            token = self._word_at(text, at, style, end)
            if token.end == at:
                word = "".join(_PIECE.findall(text[at : at + 100])[:1])
                hint = str(unknown("word", word, self._names)).partition("; ")[2]
                raise stop(
                    text, at, hint if "did" in hint[:3] else f"{quote(word)} is not known here"
                )
            if token.node and token.node.value == "×" and names.keys() <= {"statistic"}:  # 3 x 3
                token.roles = {"×": None}
            elif token.end == end:
                token.roles = {
                    r: v for r, v in token.roles.items() if r not in ("filler", "NUMBER")
                }
                token.node = token.node if token.is_any("+", "-") else None
                token.roles |= self._roles(text[at:end], names)
            if (name := token.roles.get("VARIABLE")) is not None:
                token.node = token.roles["VARIABLE"] = Node("NAME", name, text, at, token.end)
            if "chance of" in token.roles:  # π1 is π(θ1)
                yield Token({"TERM": token.roles.pop("chance of")}, at, at + 1)
            if token.roles.keys() != {"filler"}:
                yield token
            at = token.end

    def _roles(self, text: str, names: dict[str, Any]) -> dict[str, Any]:
        if "statistic" in names:
            own = {"VARIABLE": names.pop("statistic")}
            return own | self._roles(text, names) if names else own
        if "action" in names and not self.problem.has_data and "rule" not in names:
            names["rule"] = self.problem.rule([self.problem.actions[names["action"]]])
        roles = {kind.upper(): value for kind, value in names.items()}
        return roles | dict.fromkeys(("NAME", "LABEL"), Key(text, names))

    def _label_at(self, text: str, at: int) -> tuple[int, dict[str, Any]]:
        if (quoted := _QUOTED.match(text, at)) and (names := self._named(quoted[0][1:-1])):
            return quoted.end(), names
        ends = [piece.end() for piece in islice(_PIECE.finditer(text, at), self._pieces)]
        found = ((end, names) for end in reversed(ends) if (names := self._named(text[at:end])))
        return next(found, (at, {}))

    def _word_at(self, text: str, at: int, style: Style, label_end: int) -> Token:
        """The longest token that is no label; one without roles if the label is longer."""
        found = [Token({}, at, label_end)]
        if node := (self.units or Units()).scan(text, at, style, self.units is not None):
            roles = {"SIGN": node.value} if node.kind == "SIGN" and node.value != "=" else {}
            roles = (
                roles
                or _BRACKETS.get(node.text)
                or {node.text if node.value == "," else str(node.value): None}
            )
            found.append(Token({} if node.kind == "NUMBER" else dict(roles), at, node.end, node))
        if not text[at].isdigit() or text.startswith(("1", "50"), at) or len(text) == 1:
            end, roles = _longest_phrase(text, at)
            found.append(self._phrase(text, Token(roles, at, end)))
        if (numbered := _NUMBERED.match(text, at)) and numbered.end() > label_end:
            found.append(Token(self._numbered(numbered), at, numbered.end()))
        if _LETTER.match(text, at):
            constant = Node("NAME", CONSTANTS.get(text[at]), text, at, at + 1)
            found.append(
                Token({"letter": text[at]}, at, at + 1, constant if constant.value else None)
            )
        end = max(token.end for token in found)
        longest = [token for token in found if token.end == end]
        roles = {role: value for token in longest for role, value in token.roles.items()}
        if "filler" in roles:
            roles.pop("letter", None)
        return Token(roles, at, end, next((token.node for token in longest if token.node), None))

    def _phrase(self, text: str, token: Token) -> Token:
        """With the roles that depend on the problem."""
        roles, typed = token.roles, text[token.start : token.end]
        if (action := roles.pop("verb", None)) is not None and self._has_verbs:
            roles |= self._roles(typed, {"action": action})
        if (side := roles.pop("hypothesis", None)) is not None and self._has_verbs:
            states = (self.problem.null, self.problem.alternatives)[side]
            names = {"state": self.labels["state"].index(states[0])} if len(states) == 1 else {}
            roles |= self._roles(typed, names | {"side": side}) | {"ACTION": side}
        if (count := roles.pop("count", None)) is not None:
            token.node = Node("NUMBER", Numeral.of(str(count)), text, token.start, token.end)
        if "φ" in roles and self.numbers["action"] in ({}, {0: 0, 1: 1}):
            roles["d"] = None
        return token

    @cached_property
    def _has_verbs(self) -> bool:
        """Not if the labels use them the other way round, as for a lot to reject or accept."""
        actions = list(map(str, self.problem.actions))
        contrary = zip(phrases.VERBS[::-1], actions, strict=False)
        return len(actions) == 2 and not any(re.fullmatch(f"(?i){p}", a) for p, a in contrary)

    def _numbered(self, found: re.Match[str]) -> dict[str, Any]:
        """A rule by its number, or a label by its position: θ1, a2, and π1 for P(θ1)."""
        name, number = found[1].casefold(), int(found[2])
        if name in ("rule", "d", "δ") or (name == "r" and self.problem.find_rule(found[0])):
            return self._roles(found[0], {"rule": self.problem.rule(f"{name} {number}")})
        kind = name if name in _BY_POSITION.values() else _BY_POSITION.get(name, "state")
        labels = self.labels.get(kind, ())
        if name == kind and self.numbers.get(kind):  # "action 3" is the action called 3
            index = self.numbers[kind].get(Fraction(number))
        else:  # where the labels are θ0 and θ1, a position would be mistaken for one of them
            from_zero = any(re.fullmatch(r"[^\W\d]_?0", without_markup(str(x))) for x in labels)
            index = number - 1 if 0 < number <= len(labels) and not from_zero else None
        if index is None:
            raise (
                unknown(kind, found[0], labels)
                if labels
                else stop(found.string, found.start(), "that is not known here")
            )
        term = {"p": "probability", "π": "probability", "r": "risk"}.get(name)
        return self._roles(found[0], {kind: index}) | (
            {"chance of": frozenset({term})} if term else {}
        )
