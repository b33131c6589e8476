"""Brute force in Fractions: every rule is listed and a textbook tableau solves the programs.

Nothing here comes from riskset.
"""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st


@st.composite
def tables(draw, states=(1, 4), observations=(1, 3), actions=(1, 3)):
    """A loss and a likelihood with few distinct values, so that ties and zeros are common."""
    m, n, k = (draw(st.integers(*span)) for span in (states, observations, actions))
    top = draw(st.sampled_from([1, 2, 3, 9]))
    loss = [[draw(st.integers(0, top)) for _ in range(k)] for _ in range(m)]
    return loss, [draw(distribution(n)) for _ in range(m)]


@st.composite
def distribution(draw, size):
    counts = draw(st.lists(st.integers(0, 3), min_size=size, max_size=size).filter(any))
    return [Fraction(count, sum(counts)) for count in counts]


def risks(loss, likelihood):
    """Every non-random rule's risk, keyed by its actions, in the order d1, d2, …"""
    return {
        rule: tuple(
            sum(chance * losses[action] for chance, action in zip(chances, rule, strict=True))
            for losses, chances in zip(loss, likelihood, strict=True)
        )
        for rule in product(range(len(loss[0])), repeat=len(likelihood[0]))
    }


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def dominates(first, second):
    return tuple(first) != tuple(second) and all(a <= b for a, b in zip(first, second, strict=True))


def minimise(costs, rows, limits):
    """The least costs·w over mixtures w with rows·w ≤ limits; None if there is no such mixture."""
    size, extra = len(costs), len(rows)
    lines = [[*row, *(int(i == j) for j in range(extra)), limits[i]] for i, row in enumerate(rows)]
    lines.append([1] * size + [0] * extra + [1])
    lines = [[Fraction(v) * (-1 if line[-1] < 0 else 1) for v in line] for line in lines]
    width = size + extra
    basis = list(range(width, width + len(lines)))

    def pivot(row, column):
        lines[row] = [v / lines[row][column] for v in lines[row]]
        for i, line in enumerate(lines):
            if i != row and line[column]:
                lines[i] = [v - line[column] * p for v, p in zip(line, lines[row], strict=True)]
        basis[row] = column

    def run(prices):
        while True:  # Bland's rule
            paid = [prices[b] for b in basis]
            gains = (j for j in range(width) if prices[j] < dot(paid, [r[j] for r in lines]))
            column = next(gains, None)
            if column is None:
                return dot(paid, [line[-1] for line in lines])
            steps = [(r[-1] / r[column], basis[i], i) for i, r in enumerate(lines) if r[column] > 0]
            pivot(min(steps)[2], column)

    if run([0] * width + [1] * len(lines)):
        return None
    for row in range(len(lines)):
        if basis[row] >= width and any(lines[row][:width]):
            pivot(row, next(j for j in range(width) if lines[row][j]))
    return run([*costs, *[0] * (extra + len(lines))])


def game_value(points):
    """The least largest coordinate over mixtures of the points."""
    # A mixture with half its weight on the points and half on two ends that encode the value.
    low, high = min(map(min, points)), max(map(max, points))
    count = len(points)
    rows = [[*column, -low, -high] for column in zip(*points, strict=True)]
    halves = [[1] * count + [0, 0], [0] * count + [1, 1]]
    limits = [0] * len(rows) + [Fraction(1, 2)] * 2
    return 2 * minimise([0] * count + [low, high], rows + halves, limits)


def is_admissible(point, points):
    columns = list(zip(*points, strict=True))
    return minimise([sum(other) for other in points], columns, point) == sum(point)


def in_hull(point, points):
    if not points:
        return False
    columns = list(zip(*points, strict=True))
    rows = columns + [[-v for v in column] for column in columns]
    return minimise([0] * len(points), rows, [*point, *(-v for v in point)]) is not None


def vertices(points):
    distinct = set(points)
    return {point for point in distinct if not in_hull(point, list(distinct - {point}))}


def varies(functions, rows, limits):
    """Whether any of the linear functions is not constant over the mixtures within the limits."""
    return any(
        minimise(costs, rows, limits) != -minimise([-c for c in costs], rows, limits)
        for costs in functions
    )


def behaviours(loss, likelihood):
    """For each possible observation and action, whether each rule takes it there."""
    rules = list(risks(loss, likelihood))
    possible = [x for x, column in enumerate(zip(*likelihood, strict=True)) if any(column)]
    return [[int(rule[x] == a) for rule in rules] for x in possible for a in range(len(loss[0]))]
