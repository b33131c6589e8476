"""Times and bound gaps of minimax_estimator. Fails if an answer disagrees with a closed form."""

import math
import time

import numpy as np
from scipy import integrate, stats

from riskset.estimation import minimax_estimator


def two_point_normal(m):
    """The minimax risk for m up to about 1.05, where the prior sits on the two ends."""
    mean = integrate.quad(lambda x: stats.norm.pdf(x) / math.cosh(m * x), -40, 40, epsabs=1e-14)[0]
    return m * m * math.exp(-m * m / 2) * mean


def cases():
    """Name, arguments, the closed-form risk and estimates if known, and whether 1e-6 is due."""
    for n in (1, 10, 30, 100):
        root, model = math.sqrt(n), lambda p, n=n: stats.binom(n, p)
        estimates = (np.arange(n + 1) + root / 2) / (n + root)
        yield f"binomial, n = {n}", (model, (0, 1)), 1 / (4 * (1 + root) ** 2), estimates, True
    weighted = (lambda p: stats.binom(100, p), (0, 1), lambda p: 1 / (p * (1 - p)))
    yield "binomial, n = 100, weight 1/(θ(1 − θ))", weighted, 0.01, np.arange(101) / 100, True
    for m in (0.5, 1, 2, 3, 4, 5, 10):
        known = two_point_normal(m) if m <= 1 else None
        yield f"normal mean in [−{m}, {m}]", (stats.norm, (-m, m)), known, None, True
    for name, model, interval, known, due in [
        ("Poisson mean", stats.poisson, (0, 50), None, True),
        ("geometric probability", stats.geom, (0.05, 0.9), None, True),
        ("exponential mean", lambda t: stats.expon(scale=t), (1, 10), None, True),
        ("gamma shape", stats.gamma, (0.2, 5), None, True),
        ("uniform scale", lambda t: stats.uniform(0, t), (1, 2), 3 - 2 * math.sqrt(2), True),
        ("uniform scale", lambda t: stats.uniform(0, t), (1, 5), None, False),
    ]:
        yield f"{name} in {list(interval)}", (model, interval), known, None, due


def faults(result, risk, estimates, due):
    low, high = result.bounds
    if due and high - low > 1e-6 * high:
        yield "the bounds are more than 1e-6 apart"
    if risk is not None and not low <= risk <= high:
        yield f"the closed form {risk!r} is outside {result.bounds}"
    if estimates is not None:
        error = np.abs(result.estimator(np.arange(len(estimates))) - estimates).max()
        if error > 2e-5:
            yield f"the estimator is {error:.1e} from the closed form"


def main():
    print("\n### Minimax estimation\n")
    print("| Problem | Minimax risk | Closed form | Relative gap | Atoms | Time |")
    print("|---|--:|--:|--:|--:|--:|")
    found = []
    for name, arguments, risk, estimates, due in cases():
        start = time.perf_counter()
        result = minimax_estimator(*arguments)
        seconds = time.perf_counter() - start
        closed = "" if risk is None else f"{risk:.7g}"
        atoms = len(result.prior.atoms)
        print(
            f"| {name} | {result.value:.7g} | {closed} | {result.gap:.0e} | {atoms} "
            f"| {seconds:.2f} s |"
        )
        found += [f"{name}: {fault}" for fault in faults(result, risk, estimates, due)]
    if found:
        raise SystemExit("\n".join(found))


if __name__ == "__main__":
    main()
