"""Exact tables of counts: binomial, hypergeometric, and repeated draws from any table."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from flint import fmpq

from riskset.errors import LimitError, RiskSetError, quote
from riskset.numbers.arrays import Array, to_exact
from riskset.numbers.printing import brief
from riskset.numbers.reading import read_number
from riskset.numbers.tails import from_logs
from riskset.problem.labels import Labels
from riskset.problem.memory import FLOAT_BYTES, OBJECT_BYTES, check_memory
from riskset.problem.setting import Setting
from riskset.problem.spaces import Space
from riskset.problem.tables import Table, as_mapping, is_list

MAX_DRAWS = 2_000_000
MAX_COUNTS = 8_000_000  # in all the vectors of counts together, which are listed one by one


def whole_number(value: Any, name: str, least: int = 0) -> int:
    number = read_number(value, name)
    if number.denominator != 1 or number < least:
        raise RiskSetError(f"{name} must be a whole number from {least} up, not {brief(number)}")
    return int(number.numerator)


def _per_state(values: Any, name: str) -> tuple[list[Any] | None, list[Any]]:
    keyed = as_mapping(values)
    listed = list(keyed.values()) if keyed is not None else list(values) if is_list(values) else []
    if not listed:
        raise RiskSetError(f"{name} must be a list with one entry per state, not {quote(values)}")
    return None if keyed is None else list(keyed), listed


def _exact_bytes(bits: int) -> int:
    """The memory of a fraction with this many bits in its numerator and in its denominator."""
    return OBJECT_BYTES + 2 * bits // 8


def binomial(n: Any, probabilities: Any) -> Table:
    """The exact likelihood of 0 to n successes, with one success probability per state.

    >>> binomial(2, ["1/2", 1])[0]
    (Fraction(1, 4), Fraction(1, 2), Fraction(1, 4))
    """
    n = whole_number(n, "the number of trials")
    states, listed = _per_state(probabilities, "the success probabilities")
    chances = [read_number(chance, "a success probability") for chance in listed]
    for chance in chances:
        if not 0 <= chance <= 1:
            raise RiskSetError(
                f"a success probability must be between 0 and 1, not {brief(chance)}"
            )
    bits = n * max(int(chance.denominator).bit_length() for chance in chances)
    what = f"a binomial table of {quote(n)} trials"
    size = (n + 1) * len(chances) * _exact_bytes(bits)
    check_memory(what, size, "use scipy.stats.binom for floats")
    cells = np.full((len(chances), n + 1), fmpq(0), object)
    for row, chance in zip(cells, chances, strict=True):
        if chance == 1:
            row[n] += 1
            continue
        odds, row[0] = chance / (1 - chance), (1 - chance) ** n
        for x in range(n):
            row[x + 1] = row[x] * (odds * fmpq(n - x, x + 1))
    return Table("", cells, states)


def hypergeometric(population: Any, successes: Any, draws: Any) -> Table:
    """The exact likelihood of 0 to ``draws`` successes, drawn without replacement.

    ``successes`` holds the number in the population, one per state.

    >>> hypergeometric(4, [1, 2], 2)[0]
    (Fraction(1, 2), Fraction(1, 2), Fraction(0, 1))
    """
    size, draws = whole_number(population, "the population", 1), whole_number(draws, "draws")
    states, listed = _per_state(successes, "the numbers of successes")
    marked = [whole_number(count, "a number of successes") for count in listed]
    if max(draws, *marked) > size:
        raise RiskSetError(f"a population of {size} cannot hold {max(draws, *marked)} items")
    what = f"a hypergeometric table of {quote(draws)} draws"
    room = (draws + 1) * len(marked) * _exact_bytes(draws * size.bit_length())
    check_memory(what, room, "use scipy.stats.hypergeom for floats")
    cells = np.full((len(marked), draws + 1), fmpq(0), object)
    for row, good in zip(cells, marked, strict=True):
        bad, least = size - good, max(0, draws - size + good)
        row[least] = fmpq(
            math.comb(good, least) * math.comb(bad, draws - least), math.comb(size, draws)
        )
        for x in range(least, min(good, draws)):
            row[x + 1] = row[x] * fmpq((good - x) * (draws - x), (x + 1) * (bad - draws + x + 1))
    return Table("", cells, states)


class Counts(Space):
    """How often each outcome came up in n draws. With two outcomes: how often the second did."""

    def __init__(self, single: Space, n: int, counts: Array) -> None:
        two = counts.shape[1] == 2
        super().__init__(
            Labels("observation", range(n + 1) if two else map(tuple, counts.tolist()))
        )
        self.single, self.n, self.outcomes = single, n, counts.shape[1]

    def locate(self, x: Any) -> Any:
        """A list of n draws is counted; a tuple of counts, or a count, is looked up."""
        if not is_list(x) or self.labels.find(x) is not None:
            return self.labels.index(x)
        x = list(x)
        if len(x) != self.n:
            raise RiskSetError(f"expected the counts or all {self.n} draws, not {quote(x)}")
        tally = Counter(int(self.single.locate(draw)) for draw in x)
        counts = tuple(tally[outcome] for outcome in range(self.outcomes))
        return self.labels.index(counts[1] if self.outcomes == 2 else counts)


def _count_vectors(outcomes: int, n: int) -> float:
    """The number of ways in which n draws can fall, or infinity if it is far past the limit."""
    few, total = min(n, outcomes - 1), n + outcomes - 1
    if few * math.log(max(total, 1) / max(few, 1)) > 40:
        return math.inf
    return math.comb(total, few)


def _compositions(n: int, parts: int) -> Iterator[list[int]]:
    for bars in combinations(range(n + parts - 1), parts - 1):
        yield [high - low - 1 for low, high in pairwise((-1, *bars, n + parts - 1))]


def repeated(setting: Setting, n: int) -> Setting:
    """The problem of n independent draws, by their counts."""
    game = setting.game
    digits = max(int(p.denominator).bit_length() for p in game.likelihood.flat) if game.exact else 0
    what, advice = f"iid({quote(n)}) of {game.n:,} outcomes", "use fewer draws or outcomes"
    vectors = _count_vectors(game.n, n)
    if vectors * game.n > MAX_COUNTS:
        raise LimitError(f"{what} is past the limit of {MAX_COUNTS:,} counts; {advice}")
    each = _exact_bytes(n * digits) if game.exact else FLOAT_BYTES
    check_memory(what, game.m * max(vectors, n) * each, advice)
    counts = np.array(list(_compositions(n, game.n)))[::-1]
    if game.exact:
        factorials = to_exact(np.r_[1, 1 : n + 1]).cumprod()
        table = np.full((game.m, len(counts)), factorials[n], object)
        for chances, column in zip(game.likelihood.T, counts.T, strict=True):
            powers = np.column_stack([to_exact(np.ones(game.m, int)), np.tile(chances, (n, 1)).T])
            table *= (powers.cumprod(axis=1) / factorials)[:, column]
    else:
        from scipy.special import gammaln, xlogy

        logs = gammaln(n + 1) - gammaln(counts + 1).sum(axis=1)
        table = from_logs(
            logs + np.array([xlogy(counts, row).sum(axis=1) for row in game.likelihood])
        )
        table /= table.sum(axis=1, keepdims=True)
    return setting.with_data(table, Counts(setting.space, n, counts))
