"""Rules by cases: "sell if no, drill if yes", or "X ≥ 9, and X = 8 with probability 0.89"."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError, quote
from riskset.exercises.answers import regions
from riskset.exercises.answers.numerals import ONE, ZERO, Typed
from riskset.exercises.answers.parsing import Parts, meaning
from riskset.exercises.answers.reader import Reader
from riskset.exercises.answers.regions import EVERYWHERE, Region
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.exercises.answers.words import Key
from riskset.exercises.rounding import Weights, require_distribution
from riskset.problem import Problem

Doing: TypeAlias = dict[int, Typed]  # the chance of each action that is named
_UNSAID = -1  # the action of "and X = 8 with probability 0.9"
_FEWEST_BARE_LABELS = 3  # in a region without braces; fewer could be a rule's number or a range


class Case(NamedTuple):
    region: Region | None  # None for "otherwise"
    doing: Doing


class Share(NamedTuple):
    weight: Typed
    of: Any


def _require_two_actions(reader: Reader) -> None:
    if reader.problem.shape.actions != 2 or not reader.problem.has_data:
        raise RiskSetError("it does not say which action to take")


@meaning
def word(_: Reader, action: int) -> Doing:
    return {action: ONE}


@meaning
def other_action(reader: Reader, action: int) -> Doing:
    _require_two_actions(reader)
    return {1 - action: ONE}


@meaning
def concluded(reader: Reader, label: Key) -> Doing:
    """To conclude that a state holds is to take the action that is best in it."""
    _require_two_actions(reader)
    if "side" in label.names:
        return {label.names["side"]: ONE}
    if (
        "state" not in label.names
        or len(set(losses := reader.problem.loss[label.names["state"]])) < 2
    ):
        raise RiskSetError(f"to conclude {quote(label.text)} is no action")
    return {int(losses.argmin()): ONE}


@meaning
def act(reader: Reader, given: Doing | Typed) -> Doing:
    """A number is an action's label, or a test's chance of rejecting."""
    numeric = reader.words.numbers["action"]
    if isinstance(given, dict) or given.value in numeric:
        return given if isinstance(given, dict) else {numeric[given.value]: ONE}
    if numeric not in ({}, {0: 0, 1: 1}) or not 0 <= given.value <= 1:
        raise RiskSetError(f"{quote(given.text)} is neither an action nor a chance of rejecting")
    _require_two_actions(reader)
    return {1: given}


@meaning
def chances(reader: Reader, *weights: Typed) -> Doing:
    if len(weights) != reader.problem.shape.actions:
        raise RiskSetError("a list of chances needs one for each action")
    return dict(enumerate(weights))


@meaning
def share(_: Reader, *parts: Any) -> Share:
    parts = tuple(part for part in parts if part is not ...)
    return Share(*(parts if isinstance(parts[0], Typed) else parts[::-1]))


def with_rest(parts: Sequence[Any]) -> list[Share]:
    """What comes with "otherwise" gets the weight that is left."""
    shares = [part for part in parts if isinstance(part, Share)]
    total = (
        shares[0].weight if len(shares) == 1 else Typed.exact(sum(s.weight.value for s in shares))
    )
    rest = (
        part
        for part in parts
        if part is not None and part is not ... and not isinstance(part, Share)
    )
    return shares + [Share(total.rest(), part) for part in rest]


@meaning
def doing(_: Reader, *parts: Any) -> Doing:
    if isinstance(parts[0], dict):
        return parts[0]
    shares = with_rest(parts)
    found = {action: weight for weight, of in shares for action in of if of[action] is ONE}
    if len(found) != len(shares):
        raise RiskSetError("each action needs one chance")
    return found


@meaning
def case(_: Reader, *parts: Any) -> Case:
    [what] = (part for part in parts if isinstance(part, dict))
    where = next(part for part in parts if part is not what)
    return Case(EVERYWHERE if where is ... else where, what)


@meaning
def unless(reader: Reader, what: Doing, where: Region) -> Case:
    return Case(regions.outside(reader, where), what)


@meaning
def never(reader: Reader, action: int) -> Case:
    return Case(EVERYWHERE, other_action(reader, action))


@meaning
def rejecting(reader: Reader, where: Region) -> Case:
    _require_two_actions(reader)
    return Case(where, {_UNSAID: ONE})


@meaning
def by_chance(reader: Reader, *parts: Any) -> Case:
    [where] = (part for part in parts if isinstance(part, Region))
    [chance] = (part for part in parts if isinstance(part, Typed))
    return Case(where, {next(iter(parts[0])) if isinstance(parts[0], dict) else _UNSAID: chance})


@meaning
def at_edge(reader: Reader, *parts: Any) -> Parts:
    """The test "X > 8, γ = 0.9" randomises next to its tail."""
    where, chance = parts[-2:]
    _require_two_actions(reader)
    if parts[0] == {0: ONE} or not (where.is_point or len(where.limits) == 1):
        raise RiskSetError("it does not say where γ is the chance of rejecting")
    if where.is_point:
        return Parts([Case(where, {1: chance})])
    [(sign, end)] = where.limits
    end = Typed.exact(end.value + {"≤": 1, "≥": -1}[sign]) if sign in "≤≥" else end
    return Parts(
        [Case(where, {1: ONE}), Case(regions.equal(reader, where.subject, end), {1: chance})]
    )


@meaning
def constants(reader: Reader, cut: Typed, chance: Typed | None = None) -> Any:
    _require_two_actions(reader)
    if chance is None and not reader.problem.experiment.continuous:
        raise RiskSetError("a critical value alone does not say what to do at it")
    tail = regions.beyond(reader, cut)
    return at_edge(reader, tail, chance) if chance else Case(tail, {1: ONE})


@meaning
def reversed_constants(reader: Reader, chance: Typed, cut: Typed) -> Any:
    return constants(reader, cut, chance)


@meaning
def cases(reader: Reader, *given: Case) -> RoundedRule:
    problem, first = reader.problem, given[0]
    if (
        first.region
        and first.doing == {_UNSAID: ONE}
        and len(given) == 1
        and 0 < first.region.labels < _FEWEST_BARE_LABELS
    ):
        raise RiskSetError("a rule needs one action per observation, and a region needs { }")
    named = {action for _, what in given for action in what}
    if _UNSAID in named:
        _require_two_actions(reader)
        unsaid = int(named - {_UNSAID} != {0} or _UNSAID in first.doing)
        given = tuple(
            Case(where, {unsaid if a == _UNSAID else a: p for a, p in what.items()})
            for where, what in given
        )
        named = {action for _, what in given for action in what}
    for where, what in given:
        rises = (
            [sign in ">≥" for sign, _ in where.limits]
            if where and regions.is_on_ratio(where.subject) and not where.is_point
            else []
        )
        if rises == [0 in what] and len(what) == 1:
            raise RiskSetError("here the likelihood ratio is the alternative's over the null's")
    defaults = [what for where, what in given if where is None]
    if (
        not defaults
        and problem.shape.actions == 2
        and len(sure := {a for _, what in given for a in what if len(what) == 1}) == 1
    ):
        defaults = [{1 - sure.pop(): ONE}]
    if any(what != defaults[0] for what in defaults):
        raise RiskSetError('it gives two things to do "otherwise"')
    rest = next(iter(defaults[0])) if defaults else None
    places = [(where, completed(reader, what, rest)) for where, what in given if where]
    if problem.experiment.listed:
        starts: Sequence[float] = range(problem.shape.observations)
    else:
        starts = sorted({-math.inf, *(x for where, _ in places for x in where.edges)} - {math.inf})
    default = [completed(reader, what) for what in defaults[:1]]
    rows: list[Any] = []
    for x in starts:
        held = [(where, row) for where, row in places if where.holds(x)]
        # A point that is randomised is an exception to a range that holds it.
        held = [each for each in held if each[0].is_point and isinstance(each[1], list)] or held
        if any(row != held[0][1] for _, row in held):
            raise RiskSetError(f"it does two things at {_shown(problem, x)}")
        rows.append(held[0][1] if held else next(iter(default), None))
    cuts = [limit.end for where, _ in places for limit in where.limits]
    return piecewise(reader, rows, starts, cuts)


def _shown(problem: Problem, x: float) -> str:
    return quote(problem.observations[int(x)] if problem.experiment.listed else x)


def completed(reader: Reader, what: Doing, default: int | None = None) -> int | list[Typed]:
    """An action that is sure, or else the chance of each. The rest goes to the ``default``."""
    count = reader.problem.shape.actions
    if len(what) == 1:
        [(action, chance)] = what.items()
        if chance.value == 1:
            return action
        other = 1 - action if count == 2 else default
        what = what if other is None or other == action else what | {other: chance.rest()}
    row = [what.get(action, ZERO) for action in range(count)]
    require_distribution(row, reader.precision, "the chances of the actions")
    values = [chance.value for chance in row]
    return values.index(max(values)) if max(values) == sum(values) == 1 else row


def piecewise(
    reader: Reader, rows: Sequence[Any], starts: Sequence[float] = (), cuts: Sequence[Typed] = ()
) -> RoundedRule:
    """From what is done at each observation, or from each start on the number line."""
    problem = pieces = reader.problem
    places = np.arange(len(rows))  # of each column among the rows
    if not problem.experiment.listed:
        line = problem.experiment.including(np.array(starts, float))
        places = np.searchsorted(starts, line.edges_at(np.arange(line.table.shape[1])), "right") - 1
        pieces = Problem(
            problem.loss, line, actions=problem.actions, rows="states", exact=problem.exact
        )
    for x in np.unique(places[pieces.experiment.possible]) if None in rows else ():
        if rows[x] is None:
            raise RiskSetError(f"it does not say what to do at {_shown(problem, starts[x])}")
    groups = {id(row): row for row in rows if isinstance(row, list)}

    def build(weights: Weights) -> Rule:
        exact = dict(zip(groups, weights, strict=True))
        answers = [exact.get(id(row)) or problem.actions[row or 0] for row in rows]
        return pieces.rule([answers[x] for x in places.tolist()])

    return RoundedRule(build, list(groups.values()), cuts=cuts)
