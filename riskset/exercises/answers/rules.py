"""Rules: by name, by their actions, as mixtures, in words; and sets of rules."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeAlias

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError, quote, unknown
from riskset.exercises.answers import clauses, critical
from riskset.exercises.answers.lists import entries, splittings, vector
from riskset.exercises.answers.numerals import NUMBER, Typed, closed_up, maybe_number, number
from riskset.exercises.answers.regions import RegionReader
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.exercises.answers.text import (
    contents,
    few,
    first_reading,
    is_bracketed,
    masked,
    split,
    tidy,
    unquote,
    unwrap,
)
from riskset.exercises.precision import Precision
from riskset.exercises.rounding import Weights, require_distribution
from riskset.problem import Problem
from riskset.tables.labels import fold

Reader: TypeAlias = Callable[[], RoundedRule | None]
_NUMBERED = re.compile(r"(?:rule )?\\?(?:d|δ|delta|(rule)) ?_? ?\{?(\d+)\}?")
_WEIGHT = rf"\(? ?(?:{NUMBER}|[¼-¾⅐-⅞]) ?\)?"
_OTHERWISE = re.compile(r"^(?:otherwise|else),? (.+)|(.+) otherwise$", re.IGNORECASE)
_TERMS = (
    re.compile(rf"(?P<weight>{_WEIGHT}) ?(?:[*×·⋅]|x |of |on )? ?(?P<rule>.+)"),
    re.compile(r"(?P<weight>[\d./]++)(?P<rule>[eE].*)"),  # 0.5e1, where e1 is a name
    re.compile(rf"(?P<rule>.{{1,200}}?) ?[*×·⋅:=] ?(?P<weight>{_WEIGHT})"),
)


class RuleReader:
    """``cuts`` are the thresholds, on a number line, that a typed one may be a rounding of."""

    def __init__(self, problem: Problem, precision: Precision, cuts: Sequence[float] = ()) -> None:
        self.problem, self.precision = problem, precision
        self.regions = RegionReader(problem, precision, cuts)
        self._named = lru_cache(maxsize=1024)(self._look_up)

    def read(self, raw: Any) -> RoundedRule:
        """
        >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
        >>> RuleReader(oil, Precision()).read("25% δ₄ + 0,75*(1, 2)").rule.label
        '1/4 d4 + 3/4 d6'
        """
        if isinstance(raw, str):
            raw = critical.spelled_out(raw, self.problem)
        return self._read(self._by_number(raw))

    def _by_number(self, raw: Any) -> Any:
        """6 is d6, unless a number could be an action, or an observation at which to reject."""
        text = unwrap(raw) if isinstance(raw, str) else quote(raw) if type(raw) is int else ""
        if (
            not re.fullmatch(r"[0-9]{1,13}", text)
            or not self.problem.experiment.listed
            or self._named(text)
        ):
            return raw
        has_regions = self.problem.has_data and self.problem.shape.actions == 2
        labels = (*self.problem.actions, *(self.problem.observations if has_regions else ()))
        return raw if any(map(maybe_number, labels)) else f"d{text}"

    def _read(self, raw: Any) -> RoundedRule:
        if isinstance(raw, Rule) or callable(raw):
            return RoundedRule.of(self.problem.rule(raw))
        return self._checked(self._text(raw) if isinstance(raw, str) else self._data(raw))

    def members(self, raw: Any) -> list[Rule]:
        """A set of non-random rules."""
        if isinstance(raw, str):
            text = tidy(raw)
            ways = [*splittings(contents(text)), split(contents(text), r"(?<=\))[ ,;]*+"), [text]]
            return first_reading((partial(self.members, way) for way in ways), "")
        items = raw if isinstance(raw, list | tuple | set) else [raw]
        distinct = {
            repr(item) if isinstance(item, str) else i: item for i, item in enumerate(items)
        }
        rules = [self.part(self._by_number(item)) for item in distinct.values()]
        if any(rule.randomized for rule in rules):
            raise RiskSetError("the set is of non-random rules, so it holds no mixtures")
        return rules

    def part(self, raw: Any) -> Rule:
        """A rule that is not written as a mixture."""
        if not isinstance(raw, str):
            return self._read(raw).rule
        return self._checked(first_reading(self._simple(raw), f"{quote(raw)} is not a rule")).rule

    def _checked(self, reading: RoundedRule) -> RoundedRule:
        for group in reading.groups:
            name = "the weights" if reading.parts else "the probabilities of the actions"
            require_distribution(group, self.precision, name)
        _ = reading.rule  # any fault in it shows now
        return reading

    def _simple(self, raw: str) -> Iterator[Reader]:
        text = tidy(raw)
        yield partial(self._named, raw)
        yield partial(self._listed, text)
        if self.problem.has_data:
            yield partial(clauses.in_words, text, self.regions)
            if (inner := unwrap(text)) != text:
                yield partial(clauses.in_words, inner, self.regions)
        yield partial(self._unknown, text)

    def _text(self, raw: str) -> RoundedRule:
        named, *others, last = self._simple(raw)
        text = tidy(raw)
        mixed, titled = partial(self._mixed, text), partial(self._titled, text)
        readers: list[Reader] = [named, mixed, *others, titled, last]
        return first_reading(readers, "")

    def _look_up(self, raw: str) -> RoundedRule | None:
        if not self.problem.experiment.listed:
            return None
        bare = unquote(unwrap(tidy(raw)))
        is_action = self.problem.labels.actions.find(bare) is not None
        numbered = None if is_action else _NUMBERED.fullmatch(fold(bare))
        for name in (
            raw,
            bare,
            f"{numbered[1] or 'd'}{numbered[2]}"
            if numbered
            else fold(bare).removeprefix("action "),
        ):
            if (rule := self.problem.find_rule(name)) is not None:
                return RoundedRule.of(rule)
        return None

    def _unknown(self, text: str) -> RoundedRule:
        """The library's own complaint about a name says which names there are."""
        if len(text.split()) > 2 or not self.problem.experiment.listed:
            raise RiskSetError(f"{quote(text)} is not a rule of this problem")
        return RoundedRule.of(self.problem.rule(text))

    def _titled(self, text: str) -> RoundedRule | None:
        """After a name: "δ* = …", "d4: sell at no; drill at yes" or "d4 (sell, drill)"."""
        match = re.match(r"([^:=(<>!]{1,60}?) ?(?:[:=]|(?=\(\0*+\)$))", masked(text))
        if match is None:
            return None
        title, rest = text[: match.end(1)], text[match.end() :].strip()
        readers: list[Reader] = [partial(self._mixed, rest), *self._simple(rest)]
        reading: RoundedRule = first_reading(readers, "")
        named = self._named(title) or self._mixed(title)
        if named and self._checked(named).rule != self._checked(reading).rule:
            raise RiskSetError(f"{quote(title)} and {quote(rest)} are different rules")
        return reading

    def _listed(self, text: str) -> RoundedRule | None:
        """One action per observation; without data, one probability per action."""
        shape, inner = self.problem.shape, unwrap(text)
        if not self.problem.experiment.listed or (
            text.startswith("{") and shape.actions == 2 and shape.observations > 1
        ):
            return None
        if not self.problem.has_data:
            several = len(entries(text, shape.actions)) > 1
            return self._by_observation([text]) if several else None
        for way in splittings(inner):
            items = [self._entry(piece) for piece in way]
            if len(items) == shape.observations and None not in items:
                return self._by_observation(items)
        pieces = entries(text, shape.observations)
        if len(pieces) > 1 and not re.search(r"[<>≤≥=:→{]| (?:if|at|when|with) |\balways ", inner):
            return self._data([unquote(piece) for piece in pieces])
        return None

    def _entry(self, text: str) -> Any:
        known = self.problem.labels.actions.find(unquote(text)) is not None
        if known or re.fullmatch(NUMBER, text):
            return unquote(text)
        return text if text[:1] in "([" and not re.search(r"[^\W\d]", text) else None

    def _mixed(self, text: str) -> RoundedRule | None:
        text = unwrap(text)
        if shared := re.fullmatch(r"(\(.*\)) ?/ ?([1-9][0-9]{0,40})", text):
            return self._divided(shared[1], int(shared[2]))
        for separator in (r"(?<!\de)\+", r"[;\n]|,? and |,(?!\d)"):
            pieces = few(split(text, separator))
            rest = _OTHERWISE.match(pieces[-1]) if len(pieces) > 1 else None
            splits = [list(self._terms(piece)) for piece in (pieces[:-1] if rest else pieces)]
            if (
                not pieces
                or not all(splits)
                or (len(pieces) == 1 and re.search("[,;]", masked(text)))
            ):
                continue
            # Unless it is plainly a sum, text that only looks like a mixture is another reader's.
            try:
                terms = [self._term(ways) for ways in splits]
                if rest:
                    left = Typed(sum((w.value for w, _ in terms), Fraction(0)), "the others").rest()
                    terms.append((left, self._term([("1", rest[1] or rest[2])])[1]))
                return self._mixture(terms)
            except RiskSetError:
                if len(pieces) > 1 and "+" in separator:
                    raise
        return None

    def _divided(self, text: str, total: int) -> RoundedRule:
        """Weights over one denominator, as in (7 d5 + d6)/8."""
        pieces = few(split(unwrap(text), r"\+"))
        terms = [self._term([*self._terms(piece), ("1", piece)]) for piece in pieces]
        if not terms:
            raise RiskSetError("the brackets are empty")
        return self._mixture([(Typed(w.value / total, f"{w.text}/{total}"), r) for w, r in terms])

    def _terms(self, text: str) -> Iterator[tuple[str, str]]:
        """The ways to read a term as a weight and a rule."""
        if (match := clauses.CHANCE.search(text)) and match.end() == len(text):
            yield match[1], re.sub("^(?i:choose|take|use) ", "", text[: match.start()].strip())
        for pattern in _TERMS:
            if match := pattern.fullmatch(text):
                yield closed_up(match["weight"]).strip("() "), match["rule"]

    def _term(self, ways: list[tuple[str, str]]) -> tuple[Typed, Rule]:
        def term(weight: str, text: str) -> tuple[Typed, Rule]:
            named = self._named(text) or (None if is_bracketed(text) else self._unknown(text))
            return number(weight), named.rule if named else self.part(text)

        return first_reading((partial(term, *way) for way in ways), "")

    def _mixture(self, terms: list[tuple[Typed, Rule]]) -> RoundedRule:
        weights, rules = zip(*few(terms), strict=True)
        return RoundedRule(
            lambda exact: self.problem.mix(zip(exact[0], rules, strict=True)), [weights], rules
        )

    def _data(self, raw: Any) -> RoundedRule:
        if isinstance(raw, set) and self.problem.has_data:
            return clauses.from_set(raw, self.regions)
        readers = [partial(self._behaviour, raw), partial(self._weighted, raw)]
        return first_reading(readers, f"{quote(raw)} is not a rule")

    def _behaviour(self, raw: Any) -> RoundedRule | None:
        labels, listed = self.problem.experiment.observations, isinstance(raw, list | tuple)
        if not self.problem.has_data:
            return self._by_observation(raw if listed and len(raw) == 1 else [raw])
        if isinstance(raw, Mapping):
            if any(labels.find(key) is None for key in raw) and self._names_rules(raw):
                return None
            values = list(raw.values())
            return self._by_observation([values[place] for place in labels.order(raw, "the rule")])
        if listed and len(raw) != len(labels):
            raise RiskSetError(f"it has {len(raw)} actions for {len(labels)} observations")
        return self._by_observation(raw) if listed else None

    def _names_rules(self, names: Any) -> bool:
        return all(isinstance(name, str) and self._named(name) for name in names)

    def _weighted(self, raw: Any) -> RoundedRule | None:
        """Weights by rule name, (weight, rule) pairs, or a weight for every rule in order."""
        if isinstance(raw, Mapping):
            pairs = [(weight, name) for name, weight in raw.items()]
        elif not isinstance(raw, list | tuple):
            return None
        elif all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in raw):
            pairs = [pair if maybe_number(pair[0]) else pair[::-1] for pair in raw]
        elif len(raw) == 1 and isinstance(raw[0], str | Rule):
            return self.read(raw[0]) if isinstance(raw[0], Rule) else self._named(raw[0])
        elif self.problem.can_list_rules(len(raw)) and self.problem.n_rules == len(raw):
            numbered = self.problem.numbers_rules
            pairs = list(zip(raw, islice(self.problem.rules(), len(raw) * numbered), strict=False))
        else:
            return None
        terms = [(number(weight), self.part(rule)) for weight, rule in few(pairs)]
        return self._mixture(terms) if terms else None

    def _by_observation(self, items: Sequence[Any]) -> RoundedRule:
        rows = [self._chances(item) for item in items]
        split_at = [x for x, row in enumerate(rows) if isinstance(row, list)]

        def build(weights: Weights) -> Rule:
            exact = dict(zip(split_at, weights, strict=True))
            actions = self.problem.labels.actions
            return self.problem.rule([exact.get(x) or actions[row] for x, row in enumerate(rows)])

        return RoundedRule(build, [rows[x] for x in split_at])

    def _chances(self, item: Any) -> Any:
        """The position of an action, or a probability for each action."""
        actions = self.problem.labels.actions
        if (index := actions.find(item)) is not None:
            return index
        if isinstance(item, bool) and len(actions) == 2:
            return int(item)
        if isinstance(item, Mapping) or len(entries(item, 1)) > 1 or str(item)[:1] in "([":
            chances = vector(item, actions, probabilities=True)
        elif (second := maybe_number(item)) and self._is_test:
            chances = [second.rest(), second]
        else:
            raise unknown("action", item, actions)
        taken = [action for action, chance in enumerate(chances) if chance.value]
        return taken[0] if len(taken) == 1 and chances[taken[0]].value == 1 else chances

    @property
    def _is_test(self) -> bool:
        """Whether a lone number can only be the chance of the second of two actions."""
        actions = self.problem.actions
        plain = actions == (0, 1) or not any(map(maybe_number, actions))
        return len(actions) == 2 and plain and self.problem.has_data
