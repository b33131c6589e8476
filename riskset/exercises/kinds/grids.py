"""Tables of risk and regret, marked cell by cell."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from riskset.decision.rule import Rule
from riskset.errors import LimitError, RiskSetError
from riskset.exercises import steps
from riskset.exercises.answers.lists import mentioned
from riskset.exercises.answers.rules import RuleReader
from riskset.exercises.answers.tables import Axis, Cells, cells, lines
from riskset.exercises.kinds.numeric import accuracy
from riskset.exercises.kinds.risks import require_listed
from riskset.exercises.options import Options
from riskset.exercises.question import Question, Verdict, right, wrong
from riskset.exercises.steps import Step
from riskset.exercises.wording import amount, factor, joined
from riskset.numbers.arrays import Number
from riskset.numbers.printing import plain
from riskset.present import tables
from riskset.present.document import Blank, Block, Grid, Paragraph
from riskset.present.rule_names import named
from riskset.problem import Problem
from riskset.tables.labels import Labels

MAX_TABLE_CELLS = 5_000
_CELLS_EXPLAINED = 3  # more would bury the verdict
_GAP = "." * 12


class _TableQuestion(Question[list[Cells]]):
    """Each right cell earns its share. The key's rows and columns are the ``axes``."""

    conclusion = "As in the table."

    @property
    def either_way_round(self) -> bool:
        return False

    @property
    @abstractmethod
    def axes(self) -> tuple[Axis, Axis]: ...

    @abstractmethod
    def evidence(self, row: int, column: int) -> str: ...

    @property
    def form(self) -> str:
        rows, columns = self.axes
        return (
            f'a table with one row per {rows.kind}, such as "{rows.names[0]}: (…, …); …" or a list '
            f"of lists; the columns are {joined(columns.names)}; numbers {accuracy(self.precision)}"
        )

    @property
    def answer(self) -> list[list[str]]:
        return [list(map(self.precision.write, row)) for row in self.key]

    def on_paper(self, text: str) -> Iterator[Block]:
        rows, columns = self.axes
        yield Paragraph(f"{text} Fill in the table; numbers must be {accuracy(self.precision)}.")
        if len(rows.names) > steps.MAX_ROWS:
            yield Blank("Answer:", 6)
            return
        width = len(columns.names)
        blanks = [[name, *[_GAP] * width] for name in rows.names]
        yield Grid([f"{rows.kind} \\ {columns.kind}", *columns.names], blanks, "l" + "r" * width)

    def _axis(self, labels: Labels) -> Axis:
        def find(name: Any) -> int | None:
            return mentioned(labels, name) if isinstance(name, str) else labels.find(name)

        return Axis(labels.kind, list(map(plain, labels)), find)

    @property
    def entries(self) -> int:
        return len(self.key) * len(self.key[0])

    def read(self, raw: Any) -> list[Cells]:
        """The cells, in each way round that the table can be meant."""
        table, ways, faults = lines(raw), [], []
        for sideways in (False, True):
            try:
                found = cells(table, *self.axes[:: -1 if sideways else 1])
            except RiskSetError as fault:
                faults.append(fault)
                continue
            ways.append({(j, i) if sideways else (i, j): cell for (i, j), cell in found.items()})
            if not self.either_way_round:
                break
        if not ways or not any(ways[0].values()):
            raise RiskSetError("it holds no numbers") if ways else faults[0]
        return ways

    def _misses(self, found: Cells, key: Sequence[Sequence[Number]]) -> Iterator[tuple[int, int]]:
        for i, row in enumerate(key):
            for j, value in enumerate(row):
                if (typed := found.get((i, j))) is None or not self.precision.covers(typed, value):
                    yield i, j

    def accepts(self, reading: list[Cells]) -> bool:
        return any(not any(self._misses(found, self.key)) for found in reading)

    @cached_property
    def _mistakes(self) -> list[tuple[Sequence[Sequence[Number]], str]]:
        return list(self.mistakes())

    def mistakes(self) -> Iterator[tuple[Sequence[Sequence[Number]], str]]:
        yield [[-value for value in row] for row in self.key], "The signs are wrong."
        yield [row[::-1] for row in self.key], f"The {self.axes[1].kind}s are in reverse order."

    def judge(self, reading: list[Cells]) -> Verdict:
        ways = [(list(self._misses(found, self.key)), found) for found in reading]
        misses, found = min(ways, key=lambda way: len(way[0]))
        if not misses:
            return right()
        rows, columns = self.axes
        total = len(rows.names) * len(columns.names)
        known = (said for table, said in self._mistakes if not any(self._misses(found, table)))
        names = joined(
            f"({rows.names[i]}, {columns.names[j]}){'' if found.get((i, j)) else ' (no number)'}"
            for i, j in misses
        )
        count = f"{total - len(misses)} of the {total} cells are right; check {names}."
        evidence = " ".join(f"{self.evidence(*cell)}." for cell in misses[:_CELLS_EXPLAINED])
        diagnosis = f"{self.confusion(reading) or next(known, '')} {count}"
        return wrong(diagnosis, evidence, Fraction(total - len(misses), total))


@dataclass(frozen=True)
class _RuleFinder:
    reader: RuleReader
    rules: Sequence[Rule]

    @cached_property
    def _known(self) -> dict[Any, int]:
        return {rule.label: index for index, rule in enumerate(self.rules)}

    def __call__(self, name: Any) -> int | None:
        if (index := self._known.get(name) if isinstance(name, str) else None) is not None:
            return index
        if isinstance(name, str) and name.startswith(("R(", "E(")):
            name = name[2:-1]
        try:
            actions = self.reader.part(name).choices.tolist()
        except RiskSetError:
            return None
        base = self.reader.problem.shape.actions
        number = sum(action * base**place for place, action in enumerate(reversed(actions)))
        return int(number) if min(actions) >= 0 else None


class RiskTable(_TableQuestion):
    @cached_property
    def rules(self) -> list[Rule]:
        require_listed(self.problem)
        if not self.problem.can_list_rules(MAX_TABLE_CELLS // len(self.problem.states)):
            raise LimitError(f"a table to fill in has at most {MAX_TABLE_CELLS:,} cells")
        return list(self.problem.rules())

    @cached_property
    def key(self) -> list[list[Number]]:
        return [list(map(self.words.shown, rule.risk)) for rule in self.rules]

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        find = _RuleFinder(RuleReader(self.problem, self.precision), self.rules)
        names = [rule.label for rule in self.rules]
        return Axis(self.words.rule, names, find), self._axis(self.problem.labels.states)

    @property
    def statement(self) -> str:
        return f"Find the {self.words.terms.risk} of every non-random rule in each state."

    @property
    def either_way_round(self) -> bool:
        """Books print this table both ways, so a square one is read in its better way."""
        return len(self.rules) == len(self.problem.states)

    def evidence(self, row: int, column: int) -> str:
        return f"For {named(self.rules[row])}, {self.words.risk_sum(self.rules[row], column)}"

    def steps(self) -> Iterator[Step]:
        yield from list(steps.risk_table(self.words)) or [tables.rule_table(self.rules)]


class RegretTable(_TableQuestion):
    statement = "Find the regret of each action in each state."

    def __init__(self, original: Problem, options: Options) -> None:
        super().__init__(original, replace(options, regret=True))

    @cached_property
    def key(self) -> list[list[Number]]:
        if self.problem.loss.size > MAX_TABLE_CELLS:
            raise LimitError(f"a table to fill in has at most {MAX_TABLE_CELLS:,} cells")
        return [list(row) for row in self.problem.loss]

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        return self._axis(self.problem.labels.states), self._axis(self.problem.labels.actions)

    def mark(self, answer: Any) -> Verdict:
        """With data, some books give this name to the table of each rule's expected regret."""
        verdict = super().mark(answer)
        if not verdict.credit and self._by_rule is not None and self._by_rule.mark(answer):
            return right("This is the expected regret of each rule, which also has that name.")
        return verdict

    @cached_property
    def _by_rule(self) -> RiskTable | None:
        listable = self.problem.has_data and steps.is_listable(self.problem)
        return RiskTable(self.original, self.options) if listable else None

    def lookalikes(self) -> Iterator[tuple[Question[Any], str]]:
        return (each for each in super().lookalikes() if each[0].precision != self.precision)

    def mistakes(self) -> Iterator[tuple[Sequence[Sequence[Number]], str]]:
        loss, table = self.original.loss, self.original.terms.quantity
        yield from super().mistakes()
        yield self.original.terms.shown(loss).tolist(), f"That is the {table} table itself."
        by_action = "Compare each entry with the best in its state, not the best for its action."
        yield (loss - loss.min(axis=0)).tolist(), by_action
        from_worst = "Measure from the best entry in each state, not the worst."
        yield (loss.max(axis=1)[:, None] - loss).tolist(), from_worst
        if len(loss) == len(loss[0]):
            yield self.problem.loss.T.tolist(), "The table is transposed: give one row per state."

    def evidence(self, row: int, column: int) -> str:
        losses, (states, actions) = self.original.loss[row], self.axes
        ends = sorted(map(self.original.terms.shown, (losses[column], losses.min())))
        return (
            f"In state {states.names[row]}, the regret of {actions.names[column]} is "
            f"{factor(ends[1])} − {factor(ends[0])} = {amount(self.key[row][column])}"
        )

    def steps(self) -> Iterator[Step]:
        # The regret table opens the working of every question on regret, if it fits a page.
        if not steps.is_small(self.original):
            yield tables.loss_table(self.problem)
