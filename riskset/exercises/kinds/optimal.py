"""Questions that any rule with a certain property answers."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError
from riskset.exercises.answers.draft import Draft
from riskset.exercises.answers.rules import RuleReader
from riskset.exercises.question import Question, Verdict, right, wrong
from riskset.exercises.wording import Words
from riskset.experiments.line import Line
from riskset.numbers.arrays import Number
from riskset.numbers.printing import full, plain


def rule_form(words: Words, randomized: bool) -> str:
    """The ways to write a rule, with placeholders, since a real example could be the answer."""
    problem, game = words.problem, words.problem._setting.game
    mixture = ", or a mixture such as 1/3 A + 2/3 B" * randomized
    if not problem.has_data:
        return f"an action{mixture}" + " of actions A and B" * randomized
    if game.k == 2 and (not problem.experiment.listed or game.n > 4):
        numeric = not problem.experiment.listed or not isinstance(problem.observations[0], str)
        region = "{a, b}" if not numeric else "X >= c" + " or {a, b}" * (problem.experiment.listed)
        point = f', adding "and {"X = " * numeric}d with probability p" to randomise'
        return (
            f'the region where the action is "{plain(problem.actions[1])}", such as {region}'
            + point * randomized
        )
    if not problem.experiment.listed:
        return 'a rule in words, such as "A if X < c, B if X >= c"'
    order = f" ({', '.join(map(plain, problem.observations))})" if game.n < 9 else ""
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
    game = rule.setting.game
    return bool(((rule.strategy.choice >= game.k) & (game.mass > 0)).any())


def parts_of(draft: Draft) -> Sequence[tuple[Number, Rule]]:
    return list(zip(draft.weights[0], draft.parts, strict=True)) if draft.parts else ()


class RuleQuestion(Question[Draft]):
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
        space, cuts = self.problem._setting.experiment, []
        if isinstance(space, Line) and not space.statistic.whole and self.key is not None:
            cuts = [part.low for part in self.key.intervals if np.isfinite(part.low)]
        return RuleReader(self.problem, self.precision, cuts)

    @abstractmethod
    def excess(self, rule: Rule) -> list[Number]:
        """By how much the rule misses each demand; it is right if none is above zero."""

    @abstractmethod
    def fault(self, draft: Draft) -> tuple[str, str]:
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

    def read(self, raw: Any) -> Draft:
        return self.reader.read(raw)

    def exact_rule(self, draft: Draft) -> Rule | None:
        """A right rule that rounds to the one typed."""
        if not self.may_randomise and randomises(draft.rule):
            return None
        adopt = self.problem.rule
        return draft.meeting(lambda rule: self.excess(adopt(rule)), self.precision, self.strict)

    def accepts(self, reading: Draft) -> bool:
        return self.exact_rule(reading) is not None

    def judge(self, reading: Draft) -> Verdict:
        rule = self.exact_rule(reading)
        verdict = self._wrong(reading) if rule is None else self._right(reading, rule)
        return replace(verdict, marks={"your rule": rule or reading.rule})

    def _right(self, draft: Draft, rule: Rule) -> Verdict:
        if rule is not draft.rule and self.problem.exact and rule == self.key:
            return right(f"Without rounding: {self.exactly()}.")
        return right(*self.remark(self.problem.rule(rule)))

    def _wrong(self, draft: Draft) -> Verdict:
        if not self.may_randomise and randomises(draft.rule):
            said = "Your rule randomises, and here only non-random rules count."
            return wrong(self.confusion(draft) or said, self.conclusion)
        diagnosis, evidence = self.fault(draft)
        swapped = replace(draft, groups=[group[::-1] for group in draft.groups])
        if len(draft.groups) == 1 and len(draft.groups[0]) == 2 and self.accepts(swapped):
            known = "The two weights are the wrong way round."
        else:
            known = self.confusion(draft)
        return wrong(f"{known} {diagnosis}", f"{evidence} {self.conclusion}")
