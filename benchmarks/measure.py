"""Timing, random problems and Markdown rows, shared by the benchmarks."""

import time
from fractions import Fraction

import numpy as np


def timed(work, budget=1.0, most=200):
    """The least time of repeated runs within the budget, and the result."""
    times = []
    while sum(times) < budget and len(times) < most:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def seconds(value):
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(title, *cells):
    print(f"\n### {title}\n")
    row(*cells)
    row(*["---"] * len(cells))


def size(*dimensions):
    return " × ".join(f"{d:,}" for d in dimensions)


def float_tables(random, m, n, k):
    """Dirichlet rows, and losses that favour one action in each state, with uniform noise."""
    loss = (np.arange(m)[:, None] % k != np.arange(k)) + 0.5 * random.random((m, k))
    return loss, random.dirichlet(np.ones(n), m)


def exact_tables(random, m, n, k):
    loss = 10 * (np.arange(m)[:, None] % k != np.arange(k)) + random.integers(5, size=(m, k))
    counts = random.integers(1, 1000, (m, n)).tolist()
    totals = map(sum, counts)
    return loss.tolist(), [
        [Fraction(count, total) for count in line]
        for line, total in zip(counts, totals, strict=True)
    ]
