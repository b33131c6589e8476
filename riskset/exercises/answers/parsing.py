"""Every meaning of some tokens, by the grammar in answer.lark and Lark's Earley parser."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from lark import Lark, UnexpectedEOF, UnexpectedToken
from lark.parsers.earley_forest import SymbolNode, TokenNode

from riskset.errors import LimitError, RiskSetError, quote
from riskset.numbers.syntax import Node, stop

F = TypeVar("F", bound=Callable[..., Any])
MEANINGS: dict[str, Callable[..., Any]] = {}
_MOST_MEANINGS = 24  # of any stretch of tokens
_BASE_TRIES, _TRIES_PER_TOKEN = 10_000, 100  # several times what a real answer takes
_MOST_PREDICTIONS = 20_000  # that are remembered; a class's answers need a few thousand
_TANGLED = "the ways to read it are past the limit; write it more simply"


def meaning(function: F) -> F:
    """Make this the meaning of the grammar's rule of the same name. It gets the reader, and the
    meanings of the rule's parts. It raises ``RiskSetError`` to refuse them."""
    MEANINGS[function.__name__] = function
    return function


@dataclass(eq=False)
class Token:
    """``roles`` has each terminal that this can be, with its value: "low" may be both a state and
    an action. ``node`` is the token in the expression language, if it is one."""

    roles: dict[str, Any]
    start: int
    end: int
    node: Node | None = None

    def is_any(self, *roles: str) -> bool:
        return not self.roles.keys().isdisjoint(roles)


class Parts(tuple[Any, ...]):
    """Meanings in a row. They nest, so that a long list is not copied for each of its entries."""

    def flat(self) -> "Parts":
        found, pending = [], list[Any]([self])
        while pending:
            if isinstance(item := pending.pop(), Parts):
                pending += item[::-1]
            else:
                found.append(item)
        return Parts(found)


@cache
def _parser() -> tuple[Any, dict[str, str]]:
    """Lark's Earley parser, and the role of a token that each of its terminals asks for."""
    grammar = Path(__file__).with_name("answer.lark").read_text("utf-8")
    starts = re.findall(r"(?m)^(?:a|some)_\w+", grammar)
    lark = Lark(grammar, start=starts, lexer="basic", ambiguity="forest")
    roles = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    return lark.parser.parser, roles | {"_BREAK": "BREAK"}


@lru_cache(maxsize=_MOST_PREDICTIONS)
def _predictions(symbol: Any, roles: frozenset[str]) -> list[Any]:
    """The symbol's rules that can start with a token in these roles."""
    parser, role_of = _parser()
    return [
        rule
        for rule in parser.predictions[symbol]
        if rule.origin == symbol
        and any(role_of.get(t.name, t.name) in roles for t in parser.FIRST[rule.expansion[0]])
    ]


class _Scan:
    """One parse. Lark's own scan allows a token only one type, and predicts every rule many times
    over. This predicts each once, if the next token could start it, which is far quicker."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        parser, self.role_of = _parser()
        self.tokens, self.roles, self.predicted = tokens, frozenset(tokens[0].roles), set[str]()
        self.tries = _BASE_TRIES  # Earley's work can grow as the cube of the length
        self.parser = copy(parser)
        self.parser.predictions, self.parser.term_matcher = self, self.matches

    def lex(self, _: object) -> Iterator[Token]:
        yield self.tokens[0]
        for token in self.tokens[1:]:
            self.roles, self.predicted = frozenset(token.roles), set()
            self.tries += _TRIES_PER_TOKEN
            yield token
        self.roles = frozenset()

    def __getitem__(self, symbol: Any) -> list[Any]:
        if symbol.name in self.predicted:
            return []
        self.predicted.add(symbol.name)
        return _predictions(symbol, self.roles)

    def matches(self, terminal: Any, token: Token) -> bool:
        self.tries -= 1
        if self.tries < 0:
            raise LimitError(_TANGLED)
        return self.role_of.get(terminal.name, terminal.name) in token.roles


def meanings(reader: Any, start: str, tokens: Sequence[Token], text: str) -> list[Any]:
    """At least one. If every parse is refused, the reason is that of the widest."""
    if not tokens:
        raise RiskSetError("it says nothing")
    try:
        scan = _Scan(tokens)
        forest = scan.parser.parse(scan, start)
    except UnexpectedToken as error:
        raise stop(text, error.token.start, "that does not fit there") from None
    except UnexpectedEOF:
        raise RiskSetError(f"it is unfinished after {quote(text[tokens[-1].start :])}") from None
    known: dict[Any, list[Parts]] = {None: [Parts()]}
    faults: list[tuple[int, RiskSetError]] = []
    pending = [forest]
    while pending:
        node = pending[-1]
        below = (part for way in node for part in way if isinstance(part, SymbolNode))
        if waiting := [part for part in below if part not in known]:
            pending += waiting
        elif pending.pop() not in known:
            known[node] = _of_node(reader, node, known, faults)
    if not known[forest]:
        raise max(reversed(faults), key=lambda fault: fault[0])[1]
    return [parts.flat()[0] for parts in known[forest]]


def _of_node(
    reader: Any, node: Any, known: dict[Any, list[Parts]], faults: list[tuple[int, RiskSetError]]
) -> list[Parts]:
    found = []
    for way in node:
        rule = way.rule
        if isinstance(way.right, TokenNode):
            symbol = rule.expansion[(node.s[1] if node.is_intermediate else 0) - 1]
            last = [Parts() if symbol.filter_out else way.right.token.roles[symbol.name]]
        else:
            last = known[way.right]
        name = rule.alias or rule.options.template_source or rule.origin.name
        function = None if node.is_intermediate else MEANINGS.get(name)
        for parts in (Parts((left, right)) for left in known[way.left] for right in last):
            try:
                found.append(Parts([function(reader, *parts.flat())]) if function else parts)
            except LimitError:
                raise
            except RiskSetError as fault:
                faults.append((node.end - node.start, fault))
    if len(found) > 1:
        found = [parts.flat() for parts in found]
        found = [parts for index, parts in enumerate(found) if parts not in found[:index]]
    if len(found) > _MOST_MEANINGS:
        raise LimitError(_TANGLED)
    return found
