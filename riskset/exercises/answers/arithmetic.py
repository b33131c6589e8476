"""Tokens made ready for the grammar: each stretch of arithmetic as one, and unknowns filled in."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from riskset.errors import LimitError
from riskset.exercises.answers.numerals import Typed, chained, number
from riskset.exercises.answers.parsing import Token
from riskset.exercises.answers.words import Key, Words
from riskset.numbers.syntax import ENDS_A_VALUE, MAX_DEPTH, Node, Numeral, Style, tree_of

_JOINTS = (",", "BREAK", "or", "i.e.")
_BEFORE_A_SIGN = ("=", "SIGN", "(", ",", "BREAK")  # elsewhere a dash set apart is punctuation
_STARTS_A_VALUE = ("NUMBER", "NAME", "OPEN", "FUNCTION", "PAIR")


def prepared(words: Words, text: str, style: Style, terms: Collection[str]) -> list[Token]:
    """``terms`` are the names for what is asked for."""
    tokens = list(words.tokens(text, style))
    gathered = list(_gathered(words, tokens, style))
    while (filled := _with_an_unknown_filled(tokens, gathered, text)) is not None:
        tokens, gathered = filled, list(_gathered(words, filled, style))
    tokens = _punctuated(gathered)
    for token in tokens:
        if "TERM" in token.roles:
            token.roles["ANY_TERM"] = token.roles["TERM"]
            if token.roles["TERM"] <= set(terms):
                token.roles["_TITLE"] = token.roles.pop("TERM")
        if "VERDICT" in token.roles and "reply" in terms:
            token.roles.pop("TERM", None)
    return tokens


def _end_of_arithmetic(tokens: Sequence[Token], start: int) -> int:
    """Where the longest whole expression from here ends; ``start`` if there is none."""
    before = tokens[start - 1] if start else Token({"(": None}, 0, 0)
    end, last = start, None
    calls: list[bool] = []  # for each open bracket, whether it holds a function's arguments
    for at in range(start, len(tokens)):
        node = tokens[at].node
        if node is None or node.kind == "SIGN" or (node.kind == "JOINT" and calls[-1:] != [True]):
            break
        if last is None:
            is_sign = node.value == "-" and node.source[node.end : node.end + 1] != " "
            is_sign = node.kind == "PLUS" and (is_sign or before.is_any(*_BEFORE_A_SIGN))
            if node.value == "{" or not (is_sign or node.kind in _STARTS_A_VALUE):
                break
        elif last.kind in ENDS_A_VALUE and node.kind in _STARTS_A_VALUE:
            is_factor = node.kind not in ("NUMBER", "NAME") or not node.follows_space
            if not is_factor or last.kind == "NAME" or (node.value == "{" and node.follows_space):
                break
        elif node.kind == "PLUS" and not calls and before.is_any("/", "×"):  # 35 d4/59 + 24 d6/59
            break
        if node.kind == "OPEN":
            calls.append(last is not None and last.kind == "FUNCTION")
            if len(calls) > MAX_DEPTH:
                raise LimitError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")
        elif node.kind == "CLOSE" and (not calls or calls.pop() is None):
            break
        end, last = at + 1 if node.kind in ENDS_A_VALUE and not calls else end, node
    return end


def _gathered(words: Words, tokens: Sequence[Token], style: Style) -> Iterator[Token]:
    """With each expression as a NUMBER, or as a VARIABLE if it holds the observation."""
    at = 0
    while at < len(tokens):
        token, before = tokens[at], tokens[at - 1]
        if "(" in token.roles and before.end == token.start and before.is_any("TERM", "d", "γ"):
            token, end = Token({"of(": None}, token.start, token.end), at
        else:
            end = _end_of_arithmetic(tokens, at)
        nodes = [each.node for each in tokens[at:end] if each.node]
        # If spaces separate, "424 -18" is two numbers; and (0,12) is a pair, whatever the comma is.
        signs = (i for i, node in enumerate(nodes) if i and _is_a_sign(nodes[i - 1], node))
        if not style.spaces_join and (cut := next(signs, None)):
            nodes = nodes[: _end_of_arithmetic(tokens[at : at + cut], 0)]
        is_pair = len(nodes) == 3 and nodes[0].kind == "OPEN" and "," in nodes[1].text
        is_empty = len(nodes) == 2 and nodes[0].kind == "OPEN"
        if not nodes or is_pair or is_empty or (len(nodes) == 1 and nodes[0].kind == "NAME"):
            yield Token(dict(token.roles), token.start, token.end)
            at += 1
            continue
        tree = nodes[0] if len(nodes) == 1 else tree_of(nodes, style)
        roles = dict(token.roles) if len(nodes) == 1 else {}
        if any(isinstance(node.value, str) and node.kind == "NAME" for node in nodes):
            roles["VARIABLE"] = tree
        else:
            typed = roles["NUMBER"] = number(tree)
            if names := words.by_value(typed.value):
                roles["LABEL"] = Key(typed.text, names)
            if tree.kind == "sum" and len(tree.parts) == 3 and typed.value < 0:
                roles |= (
                    {"DASHED": tuple(map(number, tree.parts[::2]))}
                    if tree.parts[1].value == "-"
                    else {}
                )
        at += len(nodes)
        yield Token(roles, token.start, tokens[at - 1].end)


def _is_a_sign(before: Node, node: Node) -> bool:
    leans = node.follows_space and node.source[node.end : node.end + 1] != " "
    return node.kind == "PLUS" and leans and before.kind in ENDS_A_VALUE


def _with_an_unknown_filled(
    tokens: list[Token], gathered: list[Token], text: str
) -> list[Token] | None:
    """A clause such as "p = 35/59" defines an unknown, if another clause uses it."""
    ends = Token({",": None}, len(text), len(text))
    uses: dict[str, list[Token]] = {}
    for token, following in pairwise([*tokens, ends]):
        is_free = "LABEL" not in token.roles and token.roles.get("letter") not in ("x", "X")
        is_free = is_free and "=" not in following.roles
        if "letter" in token.roles and is_free:
            uses.setdefault(token.roles["letter"], []).append(token)
    padded = [ends, *gathered, ends]
    for at, token in enumerate(padded):
        if token.roles.get("letter") not in uses or not padded[at - 1].is_any(*_JOINTS, "if"):
            continue
        links: list[Typed] = []
        after = at + 1
        while "=" in padded[after].roles and "NUMBER" in padded[after + 1].roles:
            links.append(padded[after + 1].roles["NUMBER"])
            after += 2
        if links and padded[after].is_any(*_JOINTS):
            typed = chained(links)
            value = Numeral.of(
                typed.text if typed.text.replace(".", "").isdigit() else str(typed.value)
            )
            start = padded[at - 1].start if at > 1 else 0
            filled = {
                use: Token({}, use.start, use.end, Node("NUMBER", value, text, use.start, use.end))
                for use in uses[token.roles["letter"]]
            }
            return [
                filled.get(each, each)
                for each in tokens
                if not start <= each.start < padded[after].start
            ]
    return None


def _punctuated(tokens: Sequence[Token]) -> list[Token]:
    """With one joint between clauses and none at their ends, and "Bayes risk" as one term."""
    kept: list[Token] = []
    for token in tokens:
        last = kept[-1] if kept else Token({"(": None}, 0, 0)
        is_joint, after_joint = (
            t.is_any(*_JOINTS) and "LABEL" not in t.roles for t in (token, last)
        )
        if is_joint and after_joint:
            kept[-1] = last if "BREAK" in last.roles and not token.is_any("or", "i.e.") else token
        elif is_joint and last.is_any("(", "{", ":") and "LABEL" not in last.roles:
            kept += [token] * token.is_any("or", "i.e.")
        elif after_joint and token.is_any(")", "}"):
            kept[-1] = token
        elif all("TERM" in each.roles and "LABEL" not in each.roles for each in (last, token)):
            kept[-1] = Token(
                token.roles | {"TERM": last.roles["TERM"] | token.roles["TERM"]},
                last.start,
                token.end,
            )
        else:
            kept.append(token)
    return (
        kept[:-1] if kept and kept[-1].is_any(*_JOINTS) and "LABEL" not in kept[-1].roles else kept
    )
