"""Sample sizes against a loop over n with scipy.stats. Fails if the two disagree."""

from itertools import count

from measure import header, row, seconds, timed
from scipy import stats

from riskset import Problem, binomial

ALPHA, POWER = 0.05, 0.8


def binomial_power(n):
    return stats.binom.sf(stats.binom.isf(ALPHA, n, 0.2), n, 0.233)


def poisson_power(n):
    return stats.poisson.sf(stats.poisson.isf(ALPHA, n * 2), n * 2.114)


def normal_power(n):
    return stats.norm.sf(stats.norm.isf(ALPHA) - 0.08 * n**0.5)


CASES = [
    ("success rate 0.2 against 0.233", binomial(1, [0.2, 0.233]), binomial_power),
    ("Poisson mean 2 against 2.114", [stats.poisson(2), stats.poisson(2.114)], poisson_power),
    ("normal mean 0 against 0.08", [stats.norm(0), stats.norm(0.08)], normal_power),
]


def compare(name, likelihood, power):
    problem = Problem.testing(likelihood)
    ours, n = timed(lambda: problem.sample_size(ALPHA, POWER).n)
    whole, _ = timed(lambda: problem.sample_size(ALPHA, POWER).test)
    theirs, expected = timed(lambda: next(n for n in count(1) if power(n) >= POWER))
    if n != expected:
        raise SystemExit(f"{name}: riskset gives {n}, and the loop {expected}")
    row(name, f"{n:,}", seconds(ours), seconds(whole), seconds(theirs), f"{theirs / ours:.0f}")


def main():
    columns = "n", "riskset", "with its `.test`", "loop with scipy.stats", "times faster, for n"
    header(f"Sample sizes at level {ALPHA} and power {POWER}", "Test", *columns)
    for case in CASES:
        compare(*case)
