"""From the ways that users write a rule to the rule itself."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np

from riskset.errors import RiskSetError, quote, unknown
from riskset.numbers.arrays import Array, is_exact, zeros
from riskset.problem.labels import Labels
from riskset.problem.probabilities import distributions
from riskset.problem.rules import Rule
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line
from riskset.problem.tables import as_mapping, is_list, read_table, read_vector
from riskset.solvers.strategy import Strategy

TEST_ACTIONS = ("keep", "reject")


def read_rule(setting: Setting, spec: Any) -> Rule:
    if isinstance(spec, Rule):
        return _adopted(setting, [spec])[0]
    if isinstance(spec, str):
        return Rule(setting, _named(setting, spec).as_kind(setting.game.loss))
    if callable(spec):
        if isinstance(setting.space, Line):
            spec = _patient(spec)
            setting = setting.on(setting.space.following(spec))
        return _from_answers(setting, [spec(x) for x in setting.space.points])
    game, keyed = setting.game, as_mapping(spec)
    if hasattr(spec, "columns"):
        table = read_table(spec, "rule")
        if table.rows is not None and setting.space.labels.find(table.rows[0]) is None:
            table = table.transposed()
        return _from_table(setting, table.checked(setting.space.labels, setting.actions))
    if isinstance(spec, np.ndarray) and spec.ndim == 2:
        return _from_table(
            setting, read_table(spec, "rule").checked(setting.space.labels, setting.actions)
        )
    answers = list(keyed.values()) if keyed is not None else list(spec) if is_list(spec) else None
    if not setting.has_data and setting.actions.find(spec) is not None:
        return _from_answers(setting, [spec])
    if not setting.has_data and (answers is None or keyed is not None or len(answers) != 1):
        return _from_answers(setting, [spec if keyed is not None or answers is None else answers])
    if answers is None:
        raise RiskSetError(
            "a rule is a name, one action per observation, a mapping or function of the "
            f"observation, or a table of probabilities; not {quote(spec)}"
        )
    if keyed is not None:
        answers = [answers[place] for place in setting.space.labels.order(keyed, "rule")]
    if len(answers) != game.n:
        raise RiskSetError(f"the rule has {len(answers)} actions for {game.n} observations")
    return _from_answers(setting, answers)


def _patient(rule: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Cells reach so far out that ``math.exp`` overflows; there, the rule is asked further in."""

    def answer(x: Any) -> Any:
        try:
            return rule(x)
        except OverflowError:
            if abs(x) < 100:
                raise
            return answer(x // 2)

    return answer


def _named(setting: Setting, name: str) -> Strategy:
    game, naming = setting.game, setting.naming
    action = setting.actions.find(name) if game.n == 1 else None
    if action is not None and name not in naming.own:
        return game.pure(np.array([action]))
    if (strategy := naming.find(name)) is not None:
        return strategy
    last = naming.name(np.full(game.n, game.k - 1))
    if last and not naming.own and setting.has_data:
        raise RiskSetError(f"unknown rule {quote(name)}; the rules are d1 to {last}")
    choices = [*naming.own, *(() if setting.has_data else setting.actions)]
    if choices:
        raise unknown("rule", name, choices)
    raise RiskSetError(f"unknown rule {quote(name)}; give one action per observation")


def _pick(actions: Labels, answer: Any) -> int | None:
    """With two actions, True is the second, unless it is a label itself."""
    found = actions.find(answer)
    yes_or_no = isinstance(answer, bool | np.bool_) and len(actions) == 2
    return int(answer) if found is None and yes_or_no else found


def _from_answers(setting: Setting, answers: list[Any]) -> Rule:
    """Each answer is an action, or the probabilities of the actions."""
    picks = [_pick(setting.actions, answer) for answer in answers]
    split = [x for x, pick in enumerate(picks) if pick is None]
    pure = setting.game.pure(np.array([pick or 0 for pick in picks]))
    if not split:
        return Rule(setting, pure)
    where = Labels("observation", [setting.space.labels[x] for x in split])
    rows = [_chances(setting, answers[x], label) for x, label in zip(split, where, strict=True)]
    shares = _probabilities(
        setting, np.array(rows), where if setting.has_data else None, setting.actions
    )
    return Rule(setting, pure.replace(np.array(split), Strategy.of(shares)))


def _chances(setting: Setting, answer: Any, observation: Any) -> Array:
    actions = setting.actions
    name = f"rule, observation {quote(observation)}" if setting.has_data else "rule"
    if isinstance(answer, Mapping):
        listed = {actions[actions.index(action)]: chance for action, chance in answer.items()}
        return read_vector([listed.get(action, 0) for action in actions], actions, name)
    if is_list(answer):
        return read_vector(answer, actions, name)
    if isinstance(answer, Number) and tuple(actions) == TEST_ACTIONS:
        second = read_vector([0, answer], actions, name)[1]
        return np.array([1 - second, second], object)
    raise RiskSetError(f"{name}: {unknown('action', answer, actions)}")


def _from_table(setting: Setting, entries: Array) -> Rule:
    table = _probabilities(setting, entries, setting.space.labels, setting.actions)
    return Rule(setting, Strategy.of(table))


def _probabilities(setting: Setting, entries: Array, rows: Labels | None, columns: Labels) -> Array:
    """Floats that stand for nothing simpler keep their binary values in an exact problem."""
    return distributions(entries, setting.game.exact, "rule", rows, columns)


def _adopted(setting: Setting, rules: list[Rule]) -> list[Rule]:
    """Rules of this or a related problem, on one setting that can tell all their cases apart."""
    space = setting.space
    for rule in rules:
        theirs = rule.setting.space
        if isinstance(space, Line) and isinstance(theirs, Line) and space.source is theirs.source:
            space = space.including(theirs.edges)
        elif theirs is not space and list(theirs.labels) != list(space.labels):
            raise RiskSetError("the rule belongs to a problem with other observations")
        if rule.setting.actions is not setting.actions and list(rule.setting.actions) != list(
            setting.actions
        ):
            raise RiskSetError("the rule belongs to a problem with other actions")
    setting = setting.on(space) if isinstance(space, Line) else setting
    adopted = []
    for rule in rules:
        strategy, theirs = rule.strategy.as_kind(setting.game.loss), rule.setting.space
        if isinstance(space, Line) and isinstance(theirs, Line):
            strategy = strategy.at(theirs.edges.searchsorted(space.ends[:-1], side="right"))
        adopted.append(rule if rule.setting is setting else Rule(setting, strategy))
    return adopted


def mix(setting: Setting, parts: Iterable[Any]) -> Rule:
    pairs = [tuple(part) if is_list(part) else () for part in parts] if is_list(parts) else []
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise RiskSetError("a mixture is a list of (weight, rule) pairs")
    places = Labels("part", range(1, len(pairs) + 1))
    entries = read_vector([weight for weight, _ in pairs], places, "mixture weights")[None]
    weights = distributions(entries, is_exact(setting.game.loss), "mixture weights", None, places)[
        0
    ]
    rules = _adopted(setting, [read_rule(setting, spec) for _, spec in pairs])
    game = rules[0].setting.game
    table = zeros(game.loss, (game.n, game.k))
    for weight, rule in zip(weights, rules, strict=True):
        table += rule.strategy.probabilities() * weight
    return Rule(rules[0].setting, Strategy.of(table))


def with_names(setting: Setting, rules: Mapping[str, Any]) -> Setting:
    """The setting with a book's own names for some of its rules."""
    if not isinstance(rules, Mapping):
        raise RiskSetError(f"rules must map names to rules, not {quote(rules)}")
    names = {}
    for name, spec in rules.items():
        try:
            rule = read_rule(setting, spec)
            if rule.setting is not setting:
                raise RiskSetError("only rules on the listed observations can be named")
        except RiskSetError as error:
            raise RiskSetError(f"rules, {quote(name)}: {error}") from None
        names[str(name)] = rule.strategy
    return replace(setting, names=names)
