"""Steps of working that several questions share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from riskset.criteria.bayes import Bayes
from riskset.decision.rule import Rule
from riskset.exercises.wording import Words, capital, joined, named
from riskset.numbers.arrays import Number
from riskset.numbers.printing import brief, plain
from riskset.present import tables
from riskset.present.document import Block, Grid, Paragraph
from riskset.problem import Problem

MAX_ROWS = 81
_MAX_COLUMNS = 14


@dataclass(frozen=True)
class Shared:
    """Working that a solution shows once, and then refers to by name."""

    name: str
    blocks: tuple[Block, ...]


Step: TypeAlias = str | Block | Shared


def is_small(problem: Problem) -> bool:
    """Whether a table with a row for each observation fits on a page."""
    game = problem._setting.game
    return problem.experiment.listed and game.n <= MAX_ROWS and game.m + game.k <= _MAX_COLUMNS


def is_listable(problem: Problem) -> bool:
    return is_small(problem) and problem.can_list_rules(MAX_ROWS)


def regret_table(words: Words, original: Problem) -> Iterator[Step]:
    if not is_small(original):
        return
    how = "the best payoff in its state minus the payoff"
    if original.quantity != "payoff":
        how = "the loss minus the least loss in its state"
    blocks = Paragraph(f"Each regret is {how}:"), tables.loss_table(words.problem)
    yield Shared("the regret table", blocks)


def rule_grid(words: Words, rules: Sequence[Rule], with_risks: bool = True) -> Grid:
    problem = words.problem
    seen = [f"at {plain(x)}" for x in problem.observations] if problem.has_data else []
    states = range(len(problem.states) * with_risks)
    rows = [
        [
            rule.label if not seen else plain(rule.name or "-"),
            *(map(plain, rule.actions or ()) if seen else ()),
            *(brief(words.shown(rule.risk.at(state))) for state in states),
        ]
        for rule in rules
    ]
    align = "l" * (1 + len(seen)) + "r" * len(states)
    return Grid([words.rule, *seen, *map(words.symbol, states)], rows, align)


def risk_table(words: Words) -> Iterator[Step]:
    problem = words.problem
    if not problem.has_data or not is_listable(problem):
        return
    rules = list(problem.rules())
    sample = rules[min(1, len(rules) - 1)]
    sums = joined(words.risk_sum(sample, state) for state in range(min(2, len(words.states))))
    how = (
        f"A rule's {words.risk} in a state is the {words.quantity} of its action at each "
        f"observation, weighted by the chance of that observation. For {named(sample)}, {sums}."
    )
    yield Shared(f"the {words.risk} table", (Paragraph(how), rule_grid(words, rules)))


def scores(
    words: Words, names: Sequence[str], columns: Sequence[Sequence[Number]]
) -> Iterator[Grid]:
    """Each non-random rule's score, given as losses, with the best of the last column marked."""
    rows = [
        [rule.label, *(brief(words.shown(loss)) for loss in losses)]
        for rule, *losses in zip(words.problem.rules(), *columns, strict=True)
    ]
    for row, loss in zip(rows, columns[-1], strict=True):
        row.append("best" * (loss == min(columns[-1])))
    yield Grid([words.rule, *names, ""], rows, "l" + "r" * len(names) + "l")


def posteriors(words: Words, bayes: Bayes) -> Iterator[Step]:
    problem = words.problem
    if not is_small(problem):
        yield f"At each x, take the action with the {words.best} expected {words.quantity}."
        return
    how = f"Weigh each action's {words.quantity} by the prior, and take the {words.best}:"
    if problem.has_data:
        how = (
            "By Bayes' theorem, P(state | x) = P(state) P(x | state) / P(x). At each x, weigh each "
            f"action's {words.quantity} by this posterior, and take the {words.best}:"
        )
    name = "the table of posteriors" if problem.has_data else f"the expected {words.quantity} table"
    yield Shared(name, (Paragraph(how), tables.posterior_table(problem, bayes)))


def bayes_risk(words: Words, bayes: Bayes) -> Iterator[Step]:
    rule = bayes.rule
    yield (
        f"{capital(words.risk)} of {named(rule)}: {words.point(rule.risk)}. Weighted by the prior, "
        f"that is {words.weighted(bayes.prior, rule.risk)}."
    )
