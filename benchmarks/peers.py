"""riskset beside the fastest other way to do the same work. Every pair of answers must agree."""

import itertools
import statistics
import subprocess
import sys
import tracemalloc
from pathlib import Path

import nashpy
import numpy as np
from measure import exact_tables, float_tables, header, row, seconds, size, timed
from scipy import sparse, stats
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from sklearn.metrics import roc_curve

from riskset import Problem

OIL = [[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]]
MANY_STATES = [
    (3, 2_500, 3),
    (3, 2_500, 10),
    (3, 20_000, 3),
    (5, 50_000, 4),
    (10, 2_500, 5),
    (10, 10_000, 5),
    (20, 5_000, 8),
    (50, 2_500, 3),
    (50, 3_000, 10),
    (30, 8_000, 6),
]


def highs(loss, likelihood, method, limit):
    """The sparse program over action probabilities; None if it runs out of time."""
    (m, n), k = likelihood.shape, loss.shape[1]
    risks = (likelihood[:, :, None] * loss[:, None, :]).reshape(m, -1)
    totals = sparse.csr_array(
        (np.ones(n * k), np.arange(n * k), np.arange(n + 1) * k), (n, n * k + 1)
    )
    bounds = np.tile([0, np.inf], (n * k + 1, 1))
    bounds[-1, 0] = -np.inf
    rows, cost = sparse.csr_array(np.c_[risks, -np.ones(m)]), np.r_[np.zeros(n * k), 1]
    options = {"time_limit": limit}
    return linprog(cost, rows, np.zeros(m), totals, np.ones(n), bounds, method, options=options).fun


def faster_highs(loss, likelihood):
    loss, likelihood = np.array(loss, float), np.array(likelihood, float)
    interior = timed(lambda: highs(loss, likelihood, "highs-ipm", 3600))
    simplex = timed(lambda: highs(loss, likelihood, "highs-ds", interior[0]))
    return simplex if simplex[1] is not None and simplex[0] < interior[0] else interior


def nash(risks):
    """Risks are states × rules."""

    def solve():
        return (risks @ nashpy.Game(-risks.T).linear_program()[0]).max()

    return timed(solve)


def all_risks(loss, likelihood):
    loss, likelihood = np.array(loss, float), np.array(likelihood, float)
    rules = itertools.product(range(loss.shape[1]), repeat=likelihood.shape[1])
    return np.array([(likelihood * loss[:, list(rule)]).sum(axis=1) for rule in rules]).T


def minimax(*tables):
    return timed(lambda: Problem(*tables).minimax().value)


def compare(work, ours, peer, theirs, target, tolerance=1e-4):
    if tolerance is not None and abs(ours[1] - theirs[1]) > tolerance * max(abs(ours[1]), 1e-2):
        raise SystemExit(f"{work}: riskset has {float(ours[1])}, but {peer} has {theirs[1]}")
    ratio = theirs[0] / ours[0]
    verdict = "met" if ratio >= target else "**missed**"
    row(work, seconds(ours[0]), peer, seconds(theirs[0]), f"{ratio:.3g}", f"{target:g}: {verdict}")
    return ratio


def large_tables(random):
    tables = float_tables(random, 2, 100_000, 2)
    compare(f"Minimax {size(2, 100_000, 2)}", minimax(*tables), "HiGHS", faster_highs(*tables), 100)
    tables, keys = float_tables(random, 2, 10**6, 2), random.random(10**6)
    sort = timed(lambda: np.argsort(keys))
    compare(f"Minimax {size(2, 10**6, 2)}", minimax(*tables), "one `argsort`", sort, 0.25, None)
    ratios = []
    for shape in MANY_STATES:
        tables = float_tables(random, *shape)
        ours, theirs = minimax(*tables), faster_highs(*tables)
        ratios.append(compare(f"Minimax {size(*shape)}", ours, "HiGHS", theirs, 40))
    mean = statistics.geometric_mean(ratios)
    verdict = "met" if mean >= 100 else "**missed**"
    row(f"Geometric mean of those {len(ratios)}", "", "HiGHS", "", f"{mean:.3g}", f"100: {verdict}")
    for m, trials, k in ((201, 100, 201), (180, 110, 220)):
        theta = np.linspace(0, 1, m)[:, None]
        tables = (
            (theta - np.linspace(0, 1, k)) ** 2,
            stats.binom.pmf(range(trials + 1), trials, theta),
        )
        name = f"Binomial estimation grid {size(m, trials + 1, k)}"
        compare(name, minimax(*tables), "HiGHS", faster_highs(*tables), 4)
    tables = exact_tables(random, 5, 2_000, 4)
    compare(
        f"Exact minimax {size(5, 2_000, 4)}",
        minimax(*tables),
        "HiGHS, floats",
        faster_highs(*tables),
        1,
    )


def small_tables(random):
    compare("The oil problem, exact", minimax(*OIL), "Nashpy", nash(all_risks(*OIL)), 5)
    for shape in ((3, 2, 3), (4, 3, 3), (6, 4, 2)):
        tables = exact_tables(random, *shape)
        compare(
            f"Exact minimax {size(*shape)}", minimax(*tables), "Nashpy", nash(all_risks(*tables)), 1
        )
    for side in (10, 50, 200):
        for kind, loss in (
            ("float", random.random((side, side))),
            ("exact", random.integers(100, size=(side, side))),
        ):
            compare(
                f"Game {size(side, side)}, {kind}", minimax(loss), "Nashpy", nash(loss * 1.0), 1
            )


def scores(random):
    labels = random.random(2_000_000) < 0.3
    values = random.normal(size=len(labels)) + labels

    def hull_area():
        false, true, _ = roc_curve(labels, values)
        return ConvexHull(np.c_[np.r_[false, 1], np.r_[true, 0]]).volume

    def solve():
        problem = Problem.from_scores(labels, values)
        problem.minimax()
        return problem

    took, problem = timed(solve, budget=2)
    area = 0.5 + problem.risk_set().geometry.area / 2
    peer = "`roc_curve`, `ConvexHull`"
    compare("2,000,000 scores, to minimax", (took, area), peer, timed(hull_area, budget=3), 5, 1e-9)


def command():
    def process(*arguments):
        return timed(lambda: subprocess.run(arguments, check=True, capture_output=True), budget=6)

    oil = Path(__file__).parent.parent / "examples" / "oil.toml"
    ours = process(sys.executable, "-m", "riskset", "solve", oil)
    theirs = process(sys.executable, "-c", "import scipy.optimize")
    compare(
        "`riskset solve oil.toml`, whole process",
        ours,
        "`import scipy.optimize`",
        theirs,
        1.5,
        None,
    )


def memory(random):
    header("Memory", "Minimax", "Time", "Likelihood", "Peak, with the caller's table", "Target")
    for shape, limit in (((2, 10**6, 2), 300e6), ((10, 10**6, 10), 320e6)):
        tables = float_tables(random, *shape)
        took = minimax(*tables)[0]
        tracemalloc.start()
        Problem(*tables).minimax()
        peak = tracemalloc.get_traced_memory()[1] + tables[1].nbytes
        tracemalloc.stop()
        target = f"{limit / 1e6:.0f} MB: {'met' if peak < limit else '**missed**'}"
        row(
            size(*shape),
            seconds(took),
            f"{tables[1].nbytes / 1e6:.0f} MB",
            f"{peak / 1e6:.0f} MB",
            target,
        )


def main(seed=0):
    random = np.random.default_rng(seed)
    header("Beside the peers", "Work", "riskset", "Peer", "Peer's time", "Ratio", "Target")
    large_tables(random)
    small_tables(random)
    scores(random)
    command()
    memory(random)
