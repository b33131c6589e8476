"""Every public call, on a small input, a large one and one ten times as large."""

import tempfile
from pathlib import Path

import numpy as np
from measure import exact_tables, float_tables, header, row, seconds, size, timed
from scipy import stats

import riskset
from riskset import Problem
from riskset.present.analysis import Analysis
from riskset.present.report import model_answer
from riskset.present.terminal import render


def uniform(problem):
    return [f"1/{len(problem.states)}"] * len(problem.states)


def bayes_rule(problem):
    """As a user would give it, without the weights that prove it admissible."""
    return problem.bayes(uniform(problem)).rule.probabilities


def alternating(problem):
    return np.arange(len(problem.observations)) % 2


def restricted(problem):
    return problem.bayes(uniform(problem), max_risk=problem.minimax().value * 1001 / 1000)


def composite_test(problem):
    return Problem.testing(problem.likelihood, null=[0, 1]).neyman_pearson(0.05)


def centre(problem):
    return problem.mix([("1/2", alternating(problem)), ("1/2", bayes_rule(problem))])


def report(problem):
    return render(model_answer(Analysis(problem, priors=[uniform(problem)])))


def picture(problem):
    return riskset.plot(problem).render("png")


# The call, the number of states and actions, and the most observations in floats and exactly.
CALLS = {
    "`bayes`": (lambda p: p.bayes(uniform(p)), 5, 4, 10**6, 20_000),
    "`minimax`, `.unique`": (lambda p: p.minimax().unique, 5, 4, 10**6, 20_000),
    "`minimax(randomized=False)`": (lambda p: p.minimax(False), 3, 3, 10**5, 2_000),
    "`bayes(max_risk=…)`": (restricted, 5, 4, 10**5, 5_000),
    "`admissibility`, admissible": (lambda p: p.admissibility(bayes_rule(p)), 5, 4, 10**5, 5_000),
    "`admissibility`, dominated": (lambda p: p.admissibility(alternating(p)), 5, 4, 10**5, 5_000),
    "`bayes_priors`": (lambda p: p.bayes_priors(bayes_rule(p)).vertices, 3, 3, 10**5, 5_000),
    "`admissible_rules`, two states": (lambda p: p.admissible_rules(), 2, 2, 5_000, 1_000),
    "`admissible_rules`": (lambda p: p.admissible_rules(), 3, 2, 100, 100),
    "`vertices`, two states": (lambda p: p.risk_set().vertices, 2, 3, 10**5, 10_000),
    "`vertices`": (lambda p: p.risk_set().vertices, 3, 2, 60, 60),
    "`mix`, `rule_at`": (lambda p: p.risk_set().rule_at(centre(p).risk), 3, 3, 10**5, 2_000),
    "composite `neyman_pearson`": (composite_test, 4, 2, 10**5, 5_000),
    "report, two states": (report, 2, 3, 10**5, 2_000),
    "`plot`, two states": (picture, 2, 3, 10**6, 10_000),
}


def on_tables(random):
    header(
        "Every call",
        "Call",
        "Numbers",
        "States × actions",
        "3 observations",
        "Large",
        "Ten times as large",
    )
    for name, (call, m, k, *largest) in CALLS.items():
        for kind, make, n in zip(
            ("float", "exact"), (float_tables, exact_tables), largest, strict=True
        ):
            cells = []
            for count in (3, n // 10, n):
                tables = make(random, m, count, k)
                took = timed(lambda: call(Problem(*tables)), budget=0.3)[0]  # noqa: B023
                cells.append(seconds(took) if count == 3 else f"{count:,}: {seconds(took)}")
            row(name, kind, size(m, k), *cells)


def models_and_files(random):
    header("Models and files", "Work", "Time")
    normals = [stats.norm(0, 1), stats.norm(1, 2)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "problem.toml")
        loss, likelihood = float_tables(random, 5, 20_000, 4)
        file.write_text(f"loss = {loss.tolist()}\nlikelihood = {likelihood.tolist()}\n")
        works = {
            "Exact test, Binomial(2,000), α = 5e-8": lambda: Problem.testing(
                riskset.binomial(2000, [0.5, 0.55])
            ).neyman_pearson(5e-8),
            "Exact minimax, Binomial(100), three states": lambda: Problem(
                1 - np.eye(3), riskset.binomial(100, [0.3, 0.5, 0.7])
            ).minimax(),
            "Test of two normals": lambda: Problem.testing(normals).neyman_pearson(0.05),
            "The same, `iid(100)`": lambda: Problem.testing(normals).iid(100).neyman_pearson(0.05),
            "`load`, a TOML file of 100,000 numbers": lambda: riskset.load(file),
        }
        for name, work in works.items():
            row(name, seconds(timed(work)[0]))


def main(seed=0):
    random = np.random.default_rng(seed)
    picture(Problem(np.eye(2)))  # imports are timed in peers.py, not here
    on_tables(random)
    models_and_files(random)
