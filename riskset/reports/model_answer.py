"""The report of ``riskset solve``, written as a model answer."""

from collections.abc import Iterator
from typing import Any

from riskset.numbers.printing import both, brief, equation, fraction
from riskset.problem.bayes import Bayes, ValueOfInformation
from riskset.problem.display import shortened
from riskset.problem.labels import ByLabel
from riskset.problem.minimax import Minimax
from riskset.problem.problem import Problem
from riskset.problem.rules import Rule
from riskset.problem.testing import Test
from riskset.reports import tables
from riskset.reports.analysis import Analysis, within_limits
from riskset.reports.document import Block, Grid, Heading, Paragraph

_MAX_ROWS, _MAX_COLUMNS = 40, 16


def model_answer(analysis: Analysis) -> Iterator[Block]:
    problem = analysis.problem
    if analysis.title:
        yield Heading(analysis.title, 1)
    yield from statement(problem)
    yield from _rules(analysis)
    if analysis.comparison is not None:
        yield Heading("Criteria side by side")
        if len(problem.actions) <= _MAX_COLUMNS:
            yield tables.criteria_table(problem, analysis.comparison)
        else:
            for each in analysis.comparison.criteria:
                yield Paragraph(f"{each.name}: {_either(each.best)}, with {both(each.value)}")
    for results in analysis.bayes:
        yield from _bayes(problem, *results)
    yield from _minimax(analysis)
    if analysis.regret is not None:
        yield Heading("Minimax regret")
        yield from _optimum(analysis.regret, "Largest expected regret")
    if analysis.gamma_minimax is not None:
        yield Heading("Γ-minimax")
        yield from _optimum(analysis.gamma_minimax, f"Worst {_bayes_risk(problem)} over the priors")
    if analysis.hurwicz is not None and problem.has_data:
        yield Heading(f"Hurwicz, with optimism {brief(analysis.hurwicz.optimism)}")
        yield from _rule(analysis.hurwicz.rule)
        yield Paragraph(f"Value: {both(analysis.hurwicz.value)}")
    if analysis.tests is not None:
        yield from _tests(problem, *analysis.tests)


def statement(problem: Problem) -> Iterator[Block]:
    """The tables as they were read."""
    game = problem.setting.game
    yield Heading(problem.quantity.capitalize())
    if game.m <= _MAX_ROWS and game.k <= _MAX_COLUMNS:
        yield tables.loss_table(problem)
    else:
        yield Paragraph(f"{game.m:,} states: {shortened(list(map(str, problem.states)))}")
        yield Paragraph(f"{game.k:,} actions: {shortened(list(map(str, problem.actions)))}")
    if problem.has_data:
        yield Heading("Likelihood")
        fits = max(game.m, game.n) <= _MAX_ROWS and min(game.m, game.n) <= _MAX_COLUMNS
        if fits and not problem.on_line:
            yield tables.likelihood_table(problem)
        else:
            yield Paragraph(problem.setting.space.describe(problem.states))
    if not problem.exact:
        yield Paragraph("Solved in floating point; decimals are rounded.")


def _either(labels: Any) -> str:
    return shortened(list(map(str, labels)), " or ")


def _bayes_risk(problem: Problem) -> str:
    return "expected payoff" if problem.quantity == "payoff" else "Bayes risk"


def _chances(prior: ByLabel[Any]) -> str:
    pairs = prior.to_dict().items()
    parts = [equation(f"P({state})", chance) for state, chance in pairs if chance or len(pairs) < 7]
    return shortened(parts) + ("" if len(parts) == len(pairs) else ", and 0 elsewhere")


def _rules(analysis: Analysis) -> Iterator[Block]:
    problem, game = analysis.problem, analysis.problem.setting.game
    if problem.on_line:
        return
    yield Heading("Expected payoff of each rule" if problem.quantity == "payoff" else "Risk table")
    if analysis.risk_table is not None and game.m <= _MAX_COLUMNS:
        yield tables.risk_table(analysis.risk_table)
    else:
        count = f"{problem.n_rules:,}" if problem.has_few_rules(10**12) else f"{game.k}^{game.n}"
        yield Paragraph(f"There are {count} non-random rules, too many to list.")
    if (admissible := analysis.admissible) is not None:
        listed = analysis.risk_table is not None
        names = f": {shortened([rule.label for rule in admissible])}" if listed else ""
        yield Paragraph(f"Admissible non-random rules ({len(admissible):,}){names}.")


def _rule(rule: Rule, name: str = "Rule") -> Iterator[Block]:
    yield Paragraph(f"{name}: {rule.label}")
    if str(rule) != rule.label:
        yield Paragraph(f"That is: {rule.behaviour}.")
    letter, shown = rule.setting.symbol, rule.setting.shown
    risks = [equation(f"{letter}({s})", shown(risk)) for s, risk in rule.risk.to_dict().items()]
    yield Paragraph(f"{'Expected payoff' if letter == 'E' else 'Risk'}: {shortened(risks)}")


def _bayes(
    problem: Problem, bayes: Bayes, worth: ValueOfInformation, restricted: Bayes | None
) -> Iterator[Block]:
    game, name = problem.setting.game, _bayes_risk(problem)
    yield Heading("Bayes")
    yield Paragraph(f"Prior: {_chances(bayes.prior)}")
    if (
        problem.has_data
        and not problem.on_line
        and game.n <= _MAX_ROWS
        and game.m + game.k <= _MAX_COLUMNS
    ):
        yield Paragraph(f"Posteriors, and each action's posterior expected {problem.quantity}:")
        yield tables.posterior_table(problem, bayes)
    yield from _rule(bayes.rule, "Bayes rule")
    yield Paragraph(f"{name[0].upper()}{name[1:]} under the prior: {both(bayes.value)}")
    yield Paragraph(
        "No other rule is Bayes."
        if bayes.unique
        else "Other rules tie with it; this one is admissible."
    )
    if game.m == 2 and not problem.on_line and (ends := problem.bayes_priors(bayes.rule).interval):
        yield Paragraph(
            f"It is Bayes for P({problem.states[0]}) from {both(ends[0])} to {both(ends[1])}."
        )
    sample = f"; of the data (EVSI): {both(worth.sample)}" if problem.has_data else ""
    yield Paragraph(f"Value of perfect information (EVPI): {both(worth.perfect)}{sample}")
    if restricted is not None:
        yield Heading("Restricted Bayes")
        yield from _rule(restricted.rule, "Best rule within the cap")
        yield Paragraph(f"{name[0].upper()}{name[1:]} under the prior: {both(restricted.value)}")


def _optimum(result: Minimax, what: str) -> Iterator[Block]:
    yield from _rule(result.rule)
    yield Paragraph(f"{what}: {both(result.value)}")
    if result.prior is not None:
        yield Paragraph(f"Least favourable prior: {_chances(result.prior)}")


def _minimax(analysis: Analysis) -> Iterator[Block]:
    problem, result = analysis.problem, analysis.minimax
    payoff = problem.quantity == "payoff"
    name = "Maximin" if payoff else "Minimax"
    yield Heading(name)
    yield from _optimum(result, f"{name} value")
    value = fraction(result.value)
    yield Paragraph(
        f"Proof: in no state is this rule's {'expected payoff below' if payoff else 'risk above'} "
        f"{value}, and under this prior no rule's {_bayes_risk(problem)} is "
        f"{'above' if payoff else 'below'} {value}."
    )
    yield Paragraph(
        f"The rule is {'unique' if result.unique else 'not unique (this one is admissible)'}; "
        f"the prior is {'unique' if result.prior_unique else 'not unique'}."
    )
    simple = analysis.non_random_minimax
    if simple is None:
        return
    if simple is result or (problem.on_line and simple.rule.behaviour == result.rule.behaviour):
        yield Paragraph("No randomising is needed.")
        return
    low, high = map(both, simple.bounds)
    if low != high:
        remark = f"; the search was cut short, and the best possible lies from {low} to {high}"
    else:
        small = problem.has_few_rules(10**6)
        remark = (
            "; others tie with it"
            if small and within_limits(lambda: simple.unique) is False
            else ""
        )
    yield Paragraph(
        f"Among non-random rules: {_named(simple.rule)}, with value {both(simple.value)}{remark}."
    )


def _named(rule: Rule) -> str:
    return rule.label if str(rule) == rule.label else f"{rule.label} ({rule.behaviour})"


def _tests(problem: Problem, test: Test, simple: Test | None) -> Iterator[Block]:
    several = len(problem.states) - len(test.null) > 1
    yield Heading(f"Most powerful test at level {brief(test.alpha)}")
    second = problem.actions[1]
    meaning = "" if second == "reject" else f' To reject is to take the action "{second}".'
    yield Paragraph(f"Null: {_either(test.null)}.{meaning}")
    yield Paragraph(f"Test: {test.statement}.")
    yield Paragraph(
        f"Size: {both(test.size)}. {'Least power' if several else 'Power'}: {both(test.power)}."
    )
    if len(test.null) > 1 and test.prior is not None:
        yield Paragraph(f"Least favourable null: {_chances(test.prior)}")
    if several:
        yield Paragraph(
            "This test is uniformly most powerful."
            if test.uniformly_most_powerful
            else "No test is uniformly most powerful; this one has the greatest least power."
        )
    if 2 < len(problem.states) <= _MAX_ROWS:
        rows = [
            [str(state), "null" if state in test.null else "alternative", both(chance)]
            for state, chance in test.power_function.to_dict().items()
        ]
        yield Grid(["state", "hypothesis", "P(reject)"], rows, "llr")
    if simple is not None and simple is not test:
        low, high = map(both, simple.bounds)
        remark = (
            "" if low == high else f" The search was cut short; no such test has power over {high}."
        )
        yield Paragraph(
            f"Without randomising: {simple.statement}, with size {both(simple.size)} and power "
            f"{both(simple.power)}.{remark}"
        )
