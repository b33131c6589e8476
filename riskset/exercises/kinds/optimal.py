"""Questions that any rule with a certain property answers."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.exercises.answers.rules import RuleReader
from riskset.exercises.question import Question, Verdict, right, wrong
from riskset.exercises.wording import Words
from riskset.numbers.arrays import Number
from riskset.numbers.printing import full, plain

_MOST_WITHOUT_REGION = 4  # observations; with more, a region is easier to write than a list
_MOST_IN_ORDER = 8  # observations that a question names, to show their order


def rule_form(words: Words, randomized: bool) -> str:
    """The ways to write a rule, with placeholders, since a real example could be the answer."""
    problem, listed = words.problem, words.problem.experiment.listed
    _, observations, actions = problem.shape
    mixture = ", or a mixture such as 1/3 A + 2/3 B" * randomized
    if not problem.has_data:
        return f"an action{mixture}" + " of actions A and B" * randomized
    if actions == 2 and (not listed or observations > _MOST_WITHOUT_REGION):
        numeric = not listed or not isinstance(problem.observations[0], str)
        region = "{a, b}" if not numeric else "X >= c" + " or {a, b}" * listed
        point = f', adding "and {"X = " * numeric}d with probability p" to randomise'
        return (
            f'the region where the action is "{plain(problem.actions[1])}", such as {region}'
            + point * randomized
        )
    if not listed:
        return 'a rule in words, such as "A if X < c, B if X >= c"'
    order = (
        f" ({', '.join(map(plain, problem.observations))})"
        if observations <= _MOST_IN_ORDER
        else ""
    )
    return f"a rule's name, or its action at each observation{order}{mixture}" + (
        " of rules A and B" * randomized
    )


def written(rule: Rule, reader: RuleReader) -> Any:
    """A rule for an answer file: its label if that reads back, else its actions or chances."""
    if not reader.problem.experiment.listed:
        return rule.behaviour
    for text in (rule.label, rule.name):
        try:
            if text and reader.read(text).rule == rule:
                return text
        except RiskSetError:
            continue
    rows = [[full(chance) for chance in row] for row in rule.probabilities]
    return rows if rule.actions is None else list(map(str, rule.actions))


def randomises(rule: Rule) -> bool:
    """At an observation that can occur."""
    if not rule.randomized:
        return False
    # A rule on a number line has cells of its own, which its runs refer to.
    possible = rule.runs[0].experiment.possible
    return bool((possible & (rule.choices < 0)).any())


def parts_of(reading: RoundedRule) -> Sequence[tuple[Number, Rule]]:
    return list(zip(reading.weights[0], reading.parts, strict=True)) if reading.parts else ()


class RuleQuestion(Question[RoundedRule]):
    """The key is one right rule. Others are judged by their ``excess``, never by comparison."""

    strict: ClassVar[bool] = False

    @property
    def may_randomise(self) -> bool:
        return self.options.randomized

    @property
    def form(self) -> str:
        return rule_form(self.words, self.may_randomise)

    @property
    def answer(self) -> Any:
        return written(self.key, self.reader)

    @cached_property
    def reader(self) -> RuleReader:
        experiment, cuts = self.problem.experiment, []
        cuts_are_real = experiment.continuous or experiment.thresholds is not None
        if cuts_are_real and self.key is not None:
            cuts = [part.low for part in self.key.intervals if np.isfinite(part.low)]
        return RuleReader(self.problem, self.precision, cuts)

    @abstractmethod
    def excess(self, rule: Rule) -> list[Number]:
        """By how much the rule misses each demand; it is right if none is above zero."""

    @abstractmethod
    def fault(self, reading: RoundedRule) -> tuple[str, str]:
        """The diagnosis and the evidence for a rule that misses."""

    def remark(self, rule: Rule) -> tuple[str, str]:
        """What to say of a rule that is right, and the evidence."""
        if not self.problem.experiment.listed or rule.risk == self.key.risk:
            return "", ""
        verdict = self.problem.admissibility(rule, self.may_randomise or rule.randomized)
        if verdict.dominated_by is None:
            return "", ""
        dominance = self.words.dominance(verdict.dominated_by, rule)
        return "It is inadmissible, though.", f"The rule {dominance}."

    def exactly(self) -> str:
        """The key, for a student whose weights were rounded."""
        return str(self.key.label)

    @property
    def entries(self) -> int:
        return int(self.problem.shape.observations * self.problem.shape.actions)

    def read(self, raw: Any) -> RoundedRule:
        return self.reader.read(raw)

    def exact_rule(self, reading: RoundedRule) -> Rule | None:
        """A right rule that rounds to the one typed."""
        if not self.may_randomise and randomises(reading.rule):
            return None
        adopt = self.problem.rule
        return reading.meeting(lambda rule: self.excess(adopt(rule)), self.precision, self.strict)

    def accepts(self, reading: RoundedRule) -> bool:
        return self.exact_rule(reading) is not None

    def judge(self, reading: RoundedRule) -> Verdict:
        rule = self.exact_rule(reading)
        verdict = self._wrong(reading) if rule is None else self._right(reading, rule)
        return replace(verdict, marks={"your rule": rule or reading.rule})

    def _right(self, reading: RoundedRule, rule: Rule) -> Verdict:
        if rule is not reading.rule and self.problem.exact and rule == self.key:
            return right(f"Without rounding: {self.exactly()}.")
        return right(*self.remark(self.problem.rule(rule)))

    def _wrong(self, reading: RoundedRule) -> Verdict:
        if not self.may_randomise and randomises(reading.rule):
            said = "Your rule randomises, and here only non-random rules count."
            return wrong(self.confusion(reading) or said, self.conclusion)
        diagnosis, evidence = self.fault(reading)
        swapped = replace(reading, groups=[group[::-1] for group in reading.groups])
        if len(reading.groups) == 1 and len(reading.groups[0]) == 2 and self.accepts(swapped):
            known = "The two weights are the wrong way round."
        else:
            known = self.confusion(reading)
        return wrong(f"{known} {diagnosis}", f"{evidence} {self.conclusion}")
