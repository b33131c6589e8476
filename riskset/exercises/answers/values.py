"""Numbers, vectors and ranges, and the labels that go with them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError, quote
from riskset.exercises.answers import cases, regions
from riskset.exercises.answers.numerals import ONE, ZERO, Typed, chained
from riskset.exercises.answers.parsing import Parts, meaning
from riskset.exercises.answers.reader import Answer, Reader
from riskset.exercises.answers.regions import Limit
from riskset.exercises.answers.remarks import Claim
from riskset.exercises.answers.words import Key
from riskset.exercises.rounding import require_distribution
from riskset.exercises.wording import counted
from riskset.numbers.arrays import public
from riskset.numbers.expressions import Expression
from riskset.numbers.notation import PRINTED_FLOAT_DIGITS
from riskset.numbers.syntax import Node


class Range(NamedTuple):
    """Of a state's probability. It has two ends, or none if it is empty."""

    ends: list[Typed]
    state: int


def flat(items: Iterable[Any]) -> Iterator[Any]:
    """The keys, numbers and gaps, without the brackets and the breaks between rows."""
    for item in items:
        yield from flat(item) if isinstance(item, list) else [item] * (not isinstance(item, str))


@meaning
def number(_: Reader, *links: Typed) -> Typed:
    return chained(links)


@meaning
def normal(_: Reader, sign: str, z: Typed) -> Typed:
    if sign == "≠":
        raise RiskSetError("a normal probability needs a tail")
    text = f"Φ({z.text})" if sign in "<≤" else f"1 - Φ({z.text})"
    return Typed(Fraction(public(Expression.read(text).at())), text, digits=PRINTED_FLOAT_DIGITS[0])


@meaning
def row(reader: Reader, *items: Any) -> list[Any]:
    keys = [item for item in items if isinstance(item, Key) and "action" in item.names]
    if 1 < len(keys) == len(items) == reader.problem.shape.observations:
        raise RiskSetError("one action for each observation is a rule")
    return list(items)


@meaning
def equal_rows(_: Reader, *rows: list[Any]) -> list[Any]:
    """(π1, π2) = (24/59, 35/59) ≈ (0.41, 0.59)"""
    first, second = ([item for item in flat(each) if isinstance(item, Typed)] for each in rows)
    keys = [item for item in flat(rows) if isinstance(item, Key)]
    if first and len(first) != len(second):
        raise RiskSetError("it equates lists of different lengths")
    return [*keys, *([chained(pair) for pair in zip(first, second, strict=False)] or second)]


@meaning
def key(_: Reader, name: Key | Rule) -> Key:
    return name if isinstance(name, Key) else Key(name.label, {"rule": name})


@meaning
def numeral(reader: Reader, typed: Typed) -> Key:
    names: dict[str, Any] = reader.words.by_value(typed.value)
    if not reader.problem.experiment.listed:
        names["observation"] = typed.value
    if not names:
        raise RiskSetError(f"{quote(typed.text)} is no label of this problem")
    return Key(typed.text, names)


@meaning
def numeral_key(reader: Reader, typed: Typed) -> Key:
    return numeral(reader, typed)


def _only(label: Key, kind: str) -> Key:
    if kind not in label.names:
        raise RiskSetError(f"{quote(label.text)} is no {kind} of this problem")
    return Key(label.text, {kind: label.names[kind]})


@meaning
def state_key(_: Reader, label: Key) -> Key:
    return _only(label, "state")


@meaning
def observation_key(reader: Reader, variable: Node, label: Key | Typed) -> Key:
    unnamed(reader, variable)
    return _only(label if isinstance(label, Key) else numeral(reader, label), "observation")


@meaning
def unnamed(reader: Reader, variable: Node) -> Parts:
    """The x of d(x) or P(θ | x), which says nothing."""
    if variable.value not in ("x", reader.problem.experiment.statistic_name):
        raise RiskSetError(f"{quote(variable.text)} is not the observation")
    return Parts()


@meaning
def event(reader: Reader, variable: Node, limit: Limit) -> Key:
    """The X ≥ 8 of P(X ≥ 8) stands for the test that rejects there."""
    test = cases.cases(reader, cases.rejecting(reader, regions.compared(reader, variable, limit)))
    return Key(f"{variable.text} {limit.sign} {limit.end.text}", {"rule": test.rule})


@meaning
def condition(_: Reader, label: Key) -> Key:
    return Key(label.text, label.names | {f"given {kind}": x for kind, x in label.names.items()})


@meaning
def given(reader: Reader, *labels: Key) -> Parts:
    """What follows the bar of P(oil | no) cannot be what the probability is of."""
    prefix = "given " * ("probability" in reader.terms)
    return Parts(
        Key(text, {prefix + kind: x for kind, x in names.items()}) for text, names in labels
    )


def sorted_out(reader: Reader, items: Iterable[Any], kind: str = "") -> tuple[list[Any], list[Any]]:
    """What is named of this kind, and the rest. Other names must be the question's own."""
    named, rest = [], []
    for item in flat(items):
        if not isinstance(item, Key):
            rest.append(item)
        elif kind in item.names:
            named.append(item.names[kind])
        elif not any(x in reader.given.get(each, ()) for each, x in item.names.items()):
            raise RiskSetError(f"it speaks of {quote(item.text)}, and the question does not")
    return named, rest


@meaning
def one_number(reader: Reader, *items: Any) -> Answer[Typed]:
    rules, numbers = sorted_out(reader, items, "rule" * ("rule" not in reader.given))
    if len(numbers) != 1 or numbers[0] is None:
        raise RiskSetError(f"it has {counted(len(numbers), 'number')}, and one is asked for")
    claims = tuple(Claim(frozenset({"attained"}), rule=rule) for rule in rules)
    return Answer(numbers[0], numbers[0].text, claims)


def by_state(reader: Reader, items: Iterable[Any]) -> list[Typed]:
    """Names and numbers pair off in order. Of two probabilities one is enough, and of more the
    zeros may be left out."""
    count, are_chances = reader.problem.shape.states, "probability" in reader.terms
    states, numbers = sorted_out(reader, items, "state")
    numbers *= len(states) if len(numbers) == 1 < len(states) else 1  # P(a) = P(b) = 1/2
    if states and not len(set(states)) == len(states) == len(numbers):
        raise RiskSetError("name each state once, with its number, or name none")
    may_be_short = are_chances and (states or (count, len(numbers)) == (2, 1))
    if None in numbers or (len(numbers) != count and not may_be_short):
        raise RiskSetError(
            f"it has {counted(len(numbers), 'number')} for {counted(count, 'state')}"
        )
    if are_chances and not all(0 <= each.value <= 1 for each in numbers):
        raise RiskSetError("the probabilities must be between 0 and 1")
    found = dict(zip(states or range(count), numbers, strict=False))
    typed = [found.get(state, numbers[0].rest() if count == 2 else ZERO) for state in range(count)]
    if "prior" in reader.terms or len(numbers) < count:
        require_distribution(typed, reader.precision, "the probabilities")
    return typed


@meaning
def vector(reader: Reader, *items: Any) -> Answer[list[Typed]]:
    typed = by_state(reader, items)
    symbol = "P" if "probability" in reader.terms else reader.problem.terms.symbol
    parts = (
        f"{symbol}({reader.words.spelling('state', state)}) = {each.text}"
        for state, each in enumerate(typed)
        if not each.implied
    )
    return Answer(typed, ", ".join(parts))


@meaning
def odds(reader: Reader, *shares: Typed) -> Answer[list[Typed]]:
    total = sum(share.value for share in shares)
    are_whole = all(share.value.denominator == 1 for share in shares)
    if "probability" not in reader.terms or total <= 0 or not (are_whole or total == 1):
        raise RiskSetError("only probabilities can be given as odds, in whole numbers")
    return vector(
        reader, *(shares if total == 1 else (Typed.exact(s.value / total) for s in shares))
    )


@meaning
def ends(_: Reader, *items: Any) -> Parts:
    numbers = [item for item in items if isinstance(item, Typed)]
    return Parts([*items[: -len(numbers)], Limit("≥", numbers[0]), Limit("≤", numbers[-1])])


@meaning
def no_prior(_: Reader) -> None:
    return None


@meaning
def prior_range(reader: Reader, *items: Any) -> Answer[Range]:
    states, rest = sorted_out(
        reader, (key(reader, x) if isinstance(x, Rule) else x for x in items), "state"
    )
    limits = [item for item in rest if isinstance(item, Limit)]
    [state, *others] = {*states} or reader.given["state"]
    if others or any(limit.sign == "≠" for limit in limits):
        raise RiskSetError("it must give one range, for the probability of one state")
    if None in rest:
        return Answer(Range([], state), "no such prior")

    def value(end: Typed) -> Fraction:
        return end.value

    low = max((end for sign, end in limits if sign in ">≥"), key=value, default=ZERO)
    high = min((end for sign, end in limits if sign in "<≤"), key=value, default=ONE)
    if not 0 <= low.value <= high.value <= 1:
        raise RiskSetError("its ends must be probabilities, with the lower one first")
    text = f"{low.text} ≤ P({reader.words.spelling('state', state)}) ≤ {high.text}"
    return Answer(Range([low, high], state), text)
