"""Rules by name, by their actions or as mixtures; sets of rules; and rules in words."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from riskset.decision.rule import Rule
from riskset.errors import LimitError, RiskSetError, quote
from riskset.exercises.answers import cases
from riskset.exercises.answers.cases import Share
from riskset.exercises.answers.numerals import ONE, Typed, leaf_value
from riskset.exercises.answers.parsing import Parts, meaning
from riskset.exercises.answers.reader import Answer, Reader
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.exercises.rounding import require_distribution
from riskset.numbers.arrays import public, rational
from riskset.numbers.evaluation import evaluate, middle
from riskset.numbers.syntax import Node

MAX_PARTS = 200  # of a mixture
MAX_RULES_SPANNED = 5_000  # by a range of rules, or by "all"
_MOST_LISTED = 12  # actions of a rule; with more, its cases are shorter


def exact(given: Rule | RoundedRule) -> Rule:
    return given if isinstance(given, Rule) else given.rule


@meaning
def one_rule(reader: Reader, reading: RoundedRule) -> Answer[RoundedRule]:
    return Answer(reading, in_words(reader, reading))


@meaning
def rule(reader: Reader, *ways: Rule | RoundedRule) -> RoundedRule:
    """A rule that is said in two ways must be the same in both. The less rounded one is kept."""
    readings = [RoundedRule.of(way) if isinstance(way, Rule) else way for way in ways]
    first, *others = sorted(
        readings, key=lambda r: any(t.unit for group in r.groups for t in group)
    )

    def gaps(each: Rule) -> list[Any]:
        pairs = zip(each.risk, first.rule.risk, strict=True)
        return [sign * (a - b) - reader.precision.room(b) for a, b in pairs for sign in (1, -1)]

    for other in others:
        if other.rule != first.rule and not (
            other.groups and other.meeting(gaps, reader.precision)
        ):
            both = " and ".join(quote(in_words(reader, each)) for each in (first, other))
            raise RiskSetError(f"{both} are different rules")
    return first


@meaning
def named(reader: Reader, *ways: Any) -> Rule:
    return rule(reader, *(way for way in ways if way is not ...)).rule


@meaning
def actions(reader: Reader, *indices: int) -> Rule:
    return reader.problem.rule([reader.problem.actions[index] for index in indices])


@meaning
def constant(reader: Reader, action: int) -> Rule:
    return actions(reader, *[action] * reader.problem.shape.observations)


@meaning
def numbered(reader: Reader, typed: Typed) -> Rule:
    """6 is the sixth rule, unless a number could be an action, or an observation to reject at."""
    problem, numbers = reader.problem, reader.words.numbers
    if typed.value in numbers["action"] and problem.shape.observations == 1:
        return constant(reader, numbers["action"][typed.value])
    is_test = problem.shape.actions == 2 and numbers.get("observation")
    if numbers["action"] or is_test or not problem.experiment.listed:
        raise RiskSetError(
            f"{quote(typed.text)} alone could be a rule, an action or an observation"
        )
    return problem.rule(f"rule {typed.value}")


@meaning
def formula(reader: Reader, tree: Node) -> Rule:
    """d(x) = x/2, where the actions and the observations are numbers."""
    numbers = reader.words.numbers
    if len(numbers.get("observation", ())) != reader.problem.shape.observations:
        raise RiskSetError(f"{quote(tree.text)} does not say what to do")

    def at(x: Any) -> int:
        def leaf(node: Node) -> Any:
            if isinstance(node.value, str) and node.value != "x":
                raise RiskSetError(f"{quote(node.text)} is not the observation")
            return rational(x) if node.value == "x" else leaf_value(node)

        if (value := Fraction(public(middle(evaluate(tree, leaf))))) not in numbers["action"]:
            raise RiskSetError(f"at {quote(x)} it gives {quote(value)}, which is no action")
        return numbers["action"][value]

    return actions(reader, *map(at, numbers["observation"]))


@meaning
def listed(reader: Reader, *entries: cases.Doing) -> RoundedRule:
    problem = reader.problem
    if not problem.experiment.listed or len(entries) != problem.shape.observations:
        raise RiskSetError("a list needs one action for each observation")
    return cases.piecewise(reader, [cases.completed(reader, entry) for entry in entries])


@meaning
def weights(reader: Reader, *given: Typed) -> RoundedRule:
    """One for each rule; without data, for each action."""
    problem, count = reader.problem, len(given)
    is_each = (
        problem.can_list_rules(count) and problem.n_rules == count != problem.shape.observations
    )
    if not is_each or not (problem.numbers_rules or not problem.has_data):
        raise RiskSetError("a list needs one action for each observation")
    return mixture(reader, *map(Share, given, problem.rules()))


@meaning
def mixture(reader: Reader, *parts: Any) -> RoundedRule:
    if len(parts) > MAX_PARTS:
        raise LimitError(f"it has more parts than the limit of {MAX_PARTS}")
    shares = cases.with_rest(parts)
    group, rules = [each.weight for each in shares], [exact(each.of) for each in shares]
    require_distribution(group, reader.precision, "the weights")
    if len(rules) == 1:
        return RoundedRule.of(rules[0])
    return RoundedRule(lambda w: reader.problem.mix(zip(w[0], rules, strict=True)), [group], rules)


@meaning
def paired(reader: Reader, *parts: Any) -> RoundedRule:
    """d4 and d6 with probabilities 0.6 and 0.4; with 1/2 each; or equally."""
    given = [part for part in parts if isinstance(part, Typed)]
    rules = [part for part in parts if isinstance(part, Rule | RoundedRule)]
    if len(given) < 2:
        given = (given or [Typed.exact(ONE.value / len(rules))]) * len(rules)
    if len(given) != len(rules):
        raise RiskSetError("a mixture needs a weight for each rule")
    return mixture(reader, *map(Share, given, rules))


def _scaled(part: Any, divisor: Typed) -> Share:
    if not divisor.value:
        raise RiskSetError("it divides by zero")
    weight, of = part if isinstance(part, Share) else (ONE, part)
    return Share(Typed.exact(weight.value / divisor.value), of)


@meaning
def fraction(reader: Reader, *parts: Any) -> Share:
    *above, divisor = (part for part in parts if part is not ...)
    return _scaled(Share(*above) if len(above) == 2 else above[0], divisor)


@meaning
def divided(reader: Reader, *parts: Any) -> RoundedRule:
    return mixture(reader, *(_scaled(part, parts[-1]) for part in parts[:-1] if part is not ...))


@meaning
def multiplied(reader: Reader, factor: Typed, *parts: Any) -> RoundedRule:
    return divided(reader, *parts, Typed.exact(factor.value and 1 / factor.value))


def _all_rules(reader: Reader) -> list[Rule]:
    if not reader.problem.can_list_rules(MAX_RULES_SPANNED):
        raise LimitError(f"the rules are past the limit of {MAX_RULES_SPANNED:,}, so list each")
    return list(reader.problem.rules())


@meaning
def run(reader: Reader, first: Rule, last: Rule) -> Parts:
    every = _all_rules(reader)
    low, high = (-1 if end.randomized else every.index(end) for end in (first, last))
    if not 0 <= low < high or not reader.problem.numbers_rules:
        raise RiskSetError(f"{quote(first.label)} to {quote(last.label)} is not a range of rules")
    return Parts(every[low : high + 1])


@meaning
def members(reader: Reader, *parts: Any) -> Answer[list[Rule]]:
    """A set of non-random rules: those listed, or all but those."""
    found = dict.fromkeys(exact(part) for part in parts if isinstance(part, Rule | RoundedRule))
    if any(isinstance(part, Typed) and part.value != reader.problem.n_rules for part in parts):
        raise RiskSetError('the number after "all" is not the number of rules')
    if any(each.randomized for each in found):
        raise RiskSetError("the set is of non-random rules, so it holds no mixtures")
    rules = (
        [each for each in _all_rules(reader) if each not in found]
        if "all" in parts
        else list(found)
    )
    return Answer(rules, ", ".join(name_of(reader, each) for each in rules) or "no such rule")


def name_of(reader: Reader, own: Rule) -> str:
    """The shortest text for a rule that reads back within a list."""
    problem, words = reader.problem, reader.words
    if own.name in problem.rule_names:
        return str(own.name) if str(own.name).isalnum() else f'"{own.name}"'
    if not problem.has_data and not own.randomized:
        index = int(own.choices[0])
        if index not in words.numbers["action"].values():
            return words.spelling("action", index)
        return (
            f"action {problem.actions[index]}"
            if problem.labels.actions.are_counted
            else f"a{index + 1}"
        )
    is_short = problem.experiment.listed and problem.shape.observations <= _MOST_LISTED
    if own.name or own.randomized or not is_short or words.numbers["action"]:
        return own.name or f"({_by_cases(reader, RoundedRule.of(own))})"
    return f"({', '.join(words.spelling('action', action) for action in own.choices)})"


def in_words(reader: Reader, reading: RoundedRule) -> str:
    """Text that reads back as this rule, with its weights as they were typed."""
    own, has_data = reading.rule, reader.problem.has_data
    if reading.parts or (own.randomized and not has_data):
        pairs: Sequence[Any] = [(Typed.exact(weight), part) for weight, part in own.mixture()]
        pairs = list(zip(reading.groups[0], reading.parts, strict=True)) if reading.parts else pairs
        terms = ((f"({w.text})" if " " in w.text else w.text, name_of(reader, r)) for w, r in pairs)
        return " + ".join(
            (" " if has_data and name[0] != "(" else " × ").join((weight, name))
            for weight, name in terms
        )
    if not has_data:
        return name_of(reader, own)
    text = _by_cases(reader, reading)
    return f"{name_of(reader, own)} ({text})" if own.name and own.has_name else text


def _by_cases(reader: Reader, reading: RoundedRule) -> str:
    spelling, runs = reader.words.spelling, reading.rule.runs
    typed = {tuple(map(float, w)): g for w, g in zip(reading.weights, reading.groups, strict=True)}
    numeric = reader.words.numbers["action"].values()  # these would be taken for weights
    count = reader.problem.shape.actions * reading.rule.randomized
    mixed = [f"a{a + 1}" if a in numeric else spelling("action", a) for a in range(count)]
    places: dict[str, list[str]] = {}
    for each in runs:
        chances = typed.get(tuple(map(float, each.probabilities))) or map(
            Typed.exact, each.probabilities
        )
        taken = [
            (a, p) for a, p in enumerate(chances) if p.value and not (p.implied and count == 2)
        ]
        doing = " and ".join(
            spelling("action", a) if p.value == 1 else f"{mixed[a]} with probability {p.text}"
            for a, p in taken
        )
        labels = (spelling("observation", x) for x in range(each.start, each.end))
        places.setdefault(doing, []).extend([each.condition] if each.condition else labels)
    if len(runs) == 1:
        return f"always {doing}"
    return "; ".join(f"{doing} if {' or '.join(where)}" for doing, where in places.items())
