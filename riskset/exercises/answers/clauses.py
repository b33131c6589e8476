"""Rules in words: "sell if no, drill if yes", or "X ≥ 9, and X = 8 with probability 0.89".

A clause gives an action, a chance and a region, and may leave any of them to be understood.
"""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import islice
from typing import Any

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError, quote, unknown
from riskset.exercises.answers.numerals import NUMBER, ONE, ZERO, Typed, maybe_number, number
from riskset.exercises.answers.regions import Region, RegionReader
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.exercises.answers.text import few, masked, split, unquote
from riskset.exercises.rounding import Weights
from riskset.tables.labels import fold

_WORD = r"\b(?:probability|prob\.?|chance|w\.? ?p\.?|p(?= ?=))(?: of)?"
CHANCE = re.compile(
    rf"(?:(?:\bwith (?:a )?)?(?:(?:{_WORD} ?)?(?:γ|\bgamma)|{_WORD})|\bwith)"
    rf" ?[=:≈]? ?({NUMBER})(?: ?[=≈] ?{NUMBER})?",
    re.IGNORECASE,
)
_REGION_THEN_CHANCE = re.compile(
    rf"([<>≤≥] ?{NUMBER}|\}})(?= (?:{CHANCE.pattern}) (?:at|if|when|on) )", re.IGNORECASE
)
_FUNCTION = re.compile(r"\b(?:γ|gamma|φ|phi|d|δ|delta)[\d*]{0,9} ?\(([^()]{1,40})\) ?=")
_TWO_BOUNDS = re.compile(
    rf"([^\W\d]\w{{0,30}}) ?([<>≤≥]) ?({NUMBER}) and (?:\1 ?)?([<>≤≥]) ?({NUMBER})"
)
_SEPARATORS = r"[;\n∪]|,(?!\d)|(?<!\d),|\b(?:or|and|plus)\b| \+ |(?=\b(?:else|otherwise) \w)"
_HEAD_FIRST = re.compile(r"(?:^| )(?:iff?|at|when|whenever|for|on|where|@)(?: |$)", re.IGNORECASE)
_place_FIRST = re.compile(r"->|=>|[:→↦]| then ", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:then|choose|take|do(?! not)|action|randomi[sz]\w+|h_?0|the null|null|region|always)\b"
)
_REST = re.compile(r"\b(?:otherwise|elsewhere|else|always)\b", re.IGNORECASE)
_VERBS = {"reject": 1, "rejection": 1, "critical": 1, "accept": 0, "keep": 0, "do not reject": 0}
_ELSEWHERE = Region(lambda _: True)
_MAX_CLAUSE = 20_000


@dataclass(frozen=True)
class _Clause:
    action: int | None = None
    chance: Typed | None = None
    region: Region | None = None


def in_words(text: str, regions: RegionReader) -> RoundedRule | None:
    text = _FUNCTION.sub(r"\1:", regions.signed(text))
    text = _TWO_BOUNDS.sub(_between, text)
    text = _REGION_THEN_CHANCE.sub(r"\1;", text)
    clauses: list[_Clause] = []
    waiting = 0  # conditions such as "if wet," whose action is still to come
    for piece in few(split(text.removesuffix("."), _SEPARATORS)):
        clause = _clause(piece, regions) if len(piece) < _MAX_CLAUSE else None
        if clause is None:
            _refuse_typos(piece, regions)
            if not clauses:
                return None
            raise RiskSetError(f"{quote(piece)} names no action or observation of this problem")
        if waiting and clause.action is not None and clause.region is None:
            clauses[-waiting:] = [replace(clause, region=c.region) for c in clauses[-waiting:]]
        else:
            clauses.append(clause)
        opens = waiting or re.match(r"(?i)(?:if|when) ", piece)
        waiting = waiting + 1 if opens and clause == _Clause(region=clause.region) else 0
    bare = all(c.action is None and c.region and c.region.form == "label" for c in clauses)
    if bare and not any(clause.chance for clause in clauses):
        return None  # more likely a list of actions gone wrong than a region without braces
    return _rounded_rule(_completed(clauses, regions), regions)


def from_set(members: set[Any], regions: RegionReader) -> RoundedRule:
    return _rounded_rule(_completed([_Clause(region=regions.of(list(members)))], regions), regions)


def _refuse_typos(text: str, regions: RegionReader) -> None:
    names = regions.names[:1000]
    known = {word for name in names for word in fold(name).split()}
    for word in re.findall(r"[^\W\d]{3,40}", fold(text))[:8]:
        if word not in known and (near := get_close_matches(word, names, 1, 0.75)):
            raise unknown(
                "action" if near[0] in regions.problem.actions else "observation", word, near
            )


def _between(match: re.Match[str]) -> str:
    """Two bounds joined by "and" are one range, unless they are two tails."""
    name, above, low, below, high = match.groups()
    if above in "<≤":
        above, low, below, high = below, high, above, low
    if above in "<≤" or below in ">≥" or number(low).value > number(high).value:
        return match[0]
    return f"{low} {'<' if above == '>' else '≤'} {name} {below} {high}"


def _clause(text: str, regions: RegionReader) -> _Clause | None:
    chance = None
    if match := CHANCE.search(masked(text)) or CHANCE.search(text):
        chance = number(match[1])
        text = f"{text[: match.start()]} {text[match.end() :]}".replace("( )", "").strip()
    if text.lower().startswith("never "):
        clause = _head(text[6:], ZERO, regions)
        return clause and replace(clause, region=_ELSEWHERE)
    if _REST.search(text) and (clause := _head(_REST.sub("", text).strip(": "), chance, regions)):
        return replace(clause, region=_ELSEWHERE)
    mask = masked(text)
    ways = [(text[: m.start()], text[m.end() :]) for m in islice(_HEAD_FIRST.finditer(mask), 4)]
    for mark in islice(_place_FIRST.finditer(mask), 2):
        before, after = text[: mark.start()], text[mark.end() :]
        ways += [(after, re.sub(r"^(?i:if|at|when) ", "", before)), (before, after)]
    first, _, rest = text.partition(" ")
    others, _, last = text.rpartition(" ")
    if maybe_number(text) is None and (clause := _head(text, chance, regions)):
        return clause
    for head, where in [
        *ways,
        ("", text),
        (first, rest),
        (last, re.sub("^(?i:if|at) ", "", others)),
    ]:
        if (clause := _head(head, chance, regions)) and (region := regions.read(where.strip())):
            return replace(clause, region=region)
    return _head(text, chance, regions)


def _head(text: str, chance: Typed | None, regions: RegionReader) -> _Clause | None:
    """An action, a chance, both or neither; None if the text is something else."""
    actions = regions.problem.labels.actions
    words = " ".join(_FILLER.sub("", fold(text)).split())
    for name in (unquote(text), words):
        if (action := actions.find(name)) is not None:
            return _Clause(action, chance)
    if not words:
        return _Clause(None, chance)
    if len(actions) == 2 and words in _VERBS:
        return _Clause(_VERBS[words], chance)
    if chance is None and re.fullmatch(NUMBER, words) and (typed := maybe_number(words)):
        return _Clause(None, typed)
    return None


def _completed(clauses: list[_Clause], regions: RegionReader) -> list[_Clause]:
    """Every clause with its action and its region."""
    done: list[_Clause] = []
    action = 1 if len(regions.problem.actions) == 2 else None
    for index, clause in enumerate(clauses):
        last = done[-1] if done else _Clause()
        later = next((other for other in clauses[index + 1 :] if other.region), None)
        if clause.action is not None:
            action = clause.action
        elif clause.chance is None and clause.region and clause.region.form == "label":
            clause = replace(clause, chance=last.chance)  # "with chance 0.2 at a, b"
        elif clause.region is _ELSEWHERE and clause.chance is None:
            raise RiskSetError("it does not say what to do otherwise")
        if action is None:
            raise RiskSetError("it does not say which action to take")
        if (
            clause.region is None
            and later is None
            and last.region
            and last.region.form != "inequality"
        ):
            # "at 8, with probability 0.9", or the second half of "if no: a w.p. 0.4, b w.p. 0.6"
            if last.chance is None and clause.chance is not None:
                done.pop()
            clause = replace(clause, region=last.region)
        elif clause.region is None and later is not None:
            clause = replace(clause, region=later.region)
            if clause.chance is None or (later.action is None and later.chance is None):
                clauses[clauses.index(later)] = replace(later, chance=later.chance or clause.chance)
                continue
        elif clause.region is None:
            if clause.chance is None:
                raise RiskSetError('say at which observations to act so, or write "always"')
            clause = replace(
                clause, region=_edge(last.region, regions) if last.region else _ELSEWHERE
            )
        done.append(replace(clause, action=action))
    return done


def _edge(tail: Region, regions: RegionReader) -> Region:
    """The observation next to a tail: where "X > 8, γ = 0.9" randomises."""
    count = regions.problem.shape.observations if regions.problem.experiment.listed else 0
    inside = {x for x in range(count) if tail.holds(x)}
    beside = {y for x in inside for y in (x - 1, x + 1) if 0 <= y < count} - inside
    if len(beside) != 1:
        raise RiskSetError("it does not say at which observation to randomise")
    return Region(beside.__contains__)


def _rounded_rule(clauses: list[_Clause], regions: RegionReader) -> RoundedRule:
    problem = regions.problem
    actions, count = problem.actions, len(problem.actions)
    chances: dict[Region, dict[int, Typed]] = {}
    for clause in clauses:
        assert clause.region is not None
        assert clause.action is not None
        if clause.action in chances.setdefault(clause.region, {}):
            raise RiskSetError(f"{quote(actions[clause.action])} is given two chances in one place")
        chances[clause.region][clause.action] = clause.chance or ONE
    used = {clause.action or 0 for clause in clauses}
    if count == 2 and len(used) == 1:
        chances.setdefault(_ELSEWHERE, {1 - used.pop(): ONE})
    sure: dict[Region, int] = {}
    groups: dict[Region, list[Typed]] = {}
    for region, given in chances.items():
        if count == 2 and len(given) == 1:
            given = {1 - action: chance.rest() for action, chance in given.items()} | given
        taken = [action for action, chance in given.items() if chance.value]
        if len(taken) == 1 and given[taken[0]].value == 1:
            sure[region] = taken[0]
        else:
            groups[region] = [given.get(action, ZERO) for action in range(count)]

    def at(x: Any, weights: Weights) -> Any:
        """A chance overrules a sure action, and either overrules "otherwise"."""
        for among in (groups, sure, [_ELSEWHERE] if _ELSEWHERE in chances else []):
            held = [
                p for p in among if (p is not _ELSEWHERE or isinstance(among, list)) and p.holds(x)
            ]
            if len({sure.get(region, region) for region in held}) > 1:
                raise RiskSetError(f"it does two things at {quote(_shown(x, regions))}")
            if held:
                region = held[0]
                return (
                    actions[sure[region]] if region in sure else weights[list(groups).index(region)]
                )
        raise RiskSetError(f"it does not say what to do at {quote(_shown(x, regions))}")

    def build(weights: Weights) -> Rule:
        if not problem.experiment.listed:
            return problem.rule(lambda x: at(x, weights))
        return problem.rule([at(x, weights) for x in range(len(problem.observations))])

    return RoundedRule(build, list(groups.values()))


def _shown(x: Any, regions: RegionReader) -> Any:
    return regions.problem.observations[x] if regions.problem.experiment.listed else x
