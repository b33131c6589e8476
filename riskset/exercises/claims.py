"""Checks what an answer claims on the side, such as "with Bayes risk 2.8"."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from riskset.decision.rule import Rule
from riskset.errors import RiskSetError, quote
from riskset.exercises.answers.numerals import Typed
from riskset.exercises.answers.remarks import Claim
from riskset.exercises.answers.rounded_rule import RoundedRule
from riskset.numbers.arrays import Number

if TYPE_CHECKING:
    from riskset.exercises.question import Question

_RISK = {"risk", "loss", "payoff", "regret", "value"}
_SAY_LITTLE = {"rule", "probability", "best", "always", "randomised", "non-random"}
_EXTREME = {"largest", "smallest", "worst"}


def described(claim: Claim) -> str:
    """The claim in a few words, for a message."""
    words = sorted(claim.terms, key=lambda term: (term in _RISK, term))
    return quote(" ".join([*words, *(each.text for each in claim.numbers)]))


def holds(question: "Question[Any]", claim: Claim, reading: Any) -> bool:
    """Raises ``RiskSetError`` for a claim that cannot be checked. What is said of a rounded rule
    may be true of it as typed, or of the exact rule that it stands for."""
    rules = [claim.rule] if claim.rule else question.subjects(reading)
    if claim.terms == {"dominates"} and isinstance(reading, RoundedRule):
        return _dominates(question, reading, claim.rule or question.options.rule)
    if claim.terms == {"attained"} and claim.rule:
        if not isinstance(reading, Typed):
            raise _unchecked(claim)
        return any(question.precision.covers(reading, x) for x in question.scores(claim.rule))
    if not claim.numbers and rules:
        return any(_has_property(question, claim, rule) for rule in rules)
    meant = [values for rule in rules for values in _values(question, claim, rule)]
    meant = [values for values in meant if len(values) == len(claim.numbers)]
    if not meant:
        raise _unchecked(claim)
    return any(question.precision.covers_all(claim.numbers, values) for values in meant)


def _unchecked(claim: Claim) -> RiskSetError:
    return RiskSetError(f"its remark {described(claim)} cannot be checked")


def _dominates(question: "Question[Any]", rival: RoundedRule, rule: Rule | None) -> bool:
    if rule is None:
        raise RiskSetError("it does not say which rule is dominated")
    loser = question.problem.rule(rule)
    found = rival.meeting(lambda own: question.margins(own, loser), question.precision, strict=True)
    return found is not None


def _has_property(question: "Question[Any]", claim: Claim, rule: Rule) -> bool:
    problem, options, room = question.problem, question.options, question.precision.room
    rule, terms = problem.rule(rule), claim.terms - {"rule"}
    if claim.rival:
        return _dominates(question, claim.rival, rule)
    if terms in ({"admissible"}, {"inadmissible"}):
        return problem.admissibility(rule, options.randomized).admissible == ("admissible" in terms)
    if terms in ({"randomised"}, {"non-random"}):
        return rule.randomized == ("randomised" in terms)
    if terms & {"best", problem.terms.best}:  # "it has the smallest Bayes risk"
        terms -= {"best", problem.terms.best, "risk", "value", problem.terms.quantity}
        terms = (
            frozenset({"minimax"}) if terms and terms <= {"worst", problem.terms.worst} else terms
        )
        if not terms and not claim.rule and question.scores(rule):
            return True  # that is what the question asks, and the answer itself is judged on it
    if terms == {"minimax"}:
        value = problem.terms.shown(problem.minimax(options.randomized).value)
        return bool(max(rule.risk) <= value + room(value))
    if terms == {"Bayes"} and options.prior:
        value = problem.terms.shown(problem.bayes(options.prior).value)
        return bool(average(options.prior, rule.risk) <= value + room(value))
    if terms == {"Bayes"} and problem.experiment.listed:
        return bool(problem.bayes_priors(rule).vertices)
    raise _unchecked(claim)


def average(prior: Sequence[Number], risk: Sequence[Number]) -> Number:
    return sum(weight * value for weight, value in zip(prior, risk, strict=True))


def _values(question: "Question[Any]", claim: Claim, rule: Rule) -> Iterator[Sequence[Number]]:
    """What the claim's numbers should be. A bare "risk" may be each state's, or the criterion's."""
    terms, problem = claim.terms - _SAY_LITTLE, question.problem
    if not terms & _RISK and terms - _EXTREME:
        yield from ([value] for value in question.error_rates(rule, terms))
        return
    is_regret = "regret" in terms or problem.is_regret
    problem = question.original.regret() if is_regret else problem
    rule, shown, kind = problem.rule(rule), problem.terms.shown, terms - _RISK
    risks = list(map(shown, rule.risk))
    prior = question.options.prior or problem.prior
    if not kind and claim.state is not None:
        yield [risks[claim.state]]
    elif not kind and "always" in claim.terms:
        yield from (
            [[max(risks)]] if max(risks) - min(risks) <= question.precision.room(risks[0]) else []
        )
    elif not kind:
        yield risks
        yield from (
            [x] for x in question.scores(rule) if problem.is_regret == question.problem.is_regret
        )
    elif claim.state is None and "Bayes" in kind and kind <= {"Bayes", *_EXTREME} and prior:
        yield [shown(average(prior, rule.risk))]
    elif claim.state is None and kind <= {"minimax", *_EXTREME}:
        if kind != {problem.terms.best}:
            yield [shown(max(rule.risk))]
        else:
            yield from ([x] for x in (*question.scores(rule), shown(min(rule.risk))))
    elif kind == {"Hurwicz"} and "optimism" in question.takes:
        yield from ([x] for x in question.scores(rule))
