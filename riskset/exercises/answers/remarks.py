"""What an answer claims on the side, and replies on admissibility."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError, quote
from riskset.exercises.answers import rules
from riskset.exercises.answers.numerals import Typed
from riskset.exercises.answers.parsing import Parts, meaning
from riskset.exercises.answers.reader import Answer, Reader
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.exercises.answers.words import Key

_DOMINATED = frozenset({"inadmissible"})


class Claim(NamedTuple):
    """Such as "with Bayes risk 2.8". Without a ``rule``, it is of the one under discussion. The
    ``rival`` is said to dominate that."""

    terms: frozenset[str]
    numbers: Sequence[Typed] = ()
    rule: Rule | None = None
    state: int | None = None
    rival: RoundedRule | None = None


@meaning
def said(reader: Reader, *parts: Any) -> Answer[Any]:
    [answer] = (part for part in parts if isinstance(part, Answer))
    made = [part for part in parts if isinstance(part, Claim)]
    if isinstance(answer.value, list) and any(not (c.rule or c.numbers) for c in made):
        raise RiskSetError("it does not say which rule its remark is about")
    return answer._replace(claims=(*answer.claims, *made))


@meaning
def claim(_: Reader, *parts: Any) -> Claim:
    [terms] = (part for part in parts if isinstance(part, frozenset))
    keys = [part for part in parts if isinstance(part, Key)]
    subjects = [part for part in parts if isinstance(part, Rule)]
    subjects += [key.names["rule"] for key in keys if "rule" in key.names]
    states = [key.names["state"] for key in keys if "state" in key.names]
    if (
        len(subjects) > 1
        or len(states) > 1
        or not all(key.names.keys() & {"rule", "state"} for key in keys)
    ):
        raise RiskSetError(f"what it says of {quote(keys[-1].text)} cannot be checked")
    numbers = [part for part in parts if isinstance(part, Typed)]
    terms |= {"always"} if ... in parts else set()
    return Claim(terms, numbers, next(iter(subjects), None), next(iter(states), None))


@meaning
def claims(_: Reader, *parts: Any) -> Parts:
    """d3 and d8 are also Bayes"""
    return Parts(Claim(parts[-1], rule=rule) for rule in parts[:-1])


@meaning
def beaten(_: Reader, *parts: Any) -> Claim:
    subject = next((part for part in parts if isinstance(part, Rule)), None)
    rival = next((part for part in parts if isinstance(part, RoundedRule)), None)
    return Claim(_DOMINATED, rule=subject, rival=rival)


@meaning
def beats(_: Reader, loser: Rule | None = None) -> Claim:
    return Claim(frozenset({"dominates"}), rule=loser)


@meaning
def attained(_: Reader, reading: RoundedRule) -> Claim:
    return Claim(frozenset({"attained"}), rule=reading.rule)


@meaning
def any_mixture(reader: Reader, *parts: Any) -> Any:
    """Of these rules, with whatever weights."""
    mixed = [rules.exact(part) for part in parts if part is not ...]
    free = [Typed(Fraction(1, len(mixed)), "", implied=True) for _ in mixed]
    return rules.paired(reader, *mixed, *free) if mixed else Parts()


@meaning
def asked(reader: Reader, rule: Rule) -> Parts:
    if rule not in reader.given["rule"]:
        raise RiskSetError(f"it speaks of {quote(rule.label)}, and the question does not")
    return Parts()


@meaning
def dominating(_: Reader, answer: Answer[Any] | None = None) -> Answer[Any]:
    return answer or Answer(None, "no such rule")


@meaning
def reply(reader: Reader, *parts: bool | Claim) -> Answer[bool]:
    made = tuple(part for part in parts if isinstance(part, Claim))
    verdicts = {part for part in parts if isinstance(part, bool)}
    verdicts |= {
        False for c in made if c.terms == _DOMINATED and c.rule in (None, *reader.given["rule"])
    }
    if len(verdicts) != 1:
        raise RiskSetError("it says both yes and no" if verdicts else "it says neither yes nor no")
    return Answer(True in verdicts, "admissible" if True in verdicts else "not admissible", made)
