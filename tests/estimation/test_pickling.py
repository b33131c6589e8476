"""Estimators and results survive pickling and copying, also when they were made from lambdas."""

import copy
import pickle
import subprocess
import sys
import threading

import pytest
from scipy import stats

from riskset import estimation as e


def coin(n):
    return lambda p: stats.binom(n, p)


CASES = {
    "curve": (
        lambda: e.risk_curve(coin(4), lambda x: x / 4, (0, 1), of=lambda p: p * p),
        lambda curve: (curve(0.1234), curve.max_risk, repr(curve)),
    ),
    "comparison": (
        lambda: e.compare(coin(4), {"a": lambda x: x / 4, "b": lambda x: 0.5}, (0, 1)),
        lambda both: (both.curves["a"](0.1234), dict(both.crossings), both.dominates),
    ),
    "minimax": (
        lambda: e.minimax_estimator(coin(4), (0, 1), lambda p: 1 / (p * (1 - p))),
        lambda best: (best.risk(0.1234), best.estimator(0), best.estimator(3), repr(best)),
    ),
    "minimax estimator": (
        lambda: e.minimax_estimator(lambda t: stats.norm(float(t)), (-0.1, 0.1)).estimator,
        lambda estimator: estimator(0.1234),
    ),
    "closed form": (lambda: e.BetaBinomial(5, 1, 2).estimator(), lambda estimator: estimator(3)),
    "quadrature": (
        lambda: e.GammaPoisson(2, 3, 1).estimator(of=lambda t: t * t, weight=lambda t: t),
        lambda estimator: estimator(3),
    ),
    "Stein": (lambda: e.james_stein_curves(4), lambda c: [f(1.234) for f in c.curves.values()]),
    "limit": (lambda: e.bayes_limit([e.BetaBinomial(3, 1, 1)], lambda x: x / 3), repr),
    "marginal": (lambda: e.GammaExponential(3, 2, 1).marginal, lambda t: t.isf(1e-30)),
    "Dirichlet": (lambda: e.DirichletMultinomial(3, [1, 2]), lambda model: model.bayes_risk()),
    "normal-gamma": (lambda: e.NormalGamma(3, 0, 1, 2, 2), lambda model: model.bayes_risk()),
}


@pytest.mark.parametrize("name", CASES)
def test_copies_answer_new_questions_alike(name):
    make, ask = CASES[name]
    original = make()
    copies = [pickle.loads(pickle.dumps(original)), copy.deepcopy(original), copy.copy(original)]
    assert [ask(each) for each in copies] == [ask(original)] * 3


def test_a_pickle_opens_in_another_process():
    model = eval("lambda p: stats.binom(4, p)", {"stats": stats})  # as if typed at a prompt
    best = e.minimax_estimator(model, (0, 1))
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).risk(0.1234))"
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, input=pickle.dumps(best), capture_output=True, check=True)
    assert float(done.stdout) == pytest.approx(1 / 36, rel=1e-6)


def test_a_function_that_cannot_be_pickled_can_still_be_copied():
    lock = threading.Lock()
    curve = e.risk_curve(coin(4), lambda x: x / 4 + lock.locked(), (0, 1))
    assert copy.deepcopy(curve)(0.5) == pytest.approx(1 / 16)
    with pytest.raises(TypeError, match="lock"):
        pickle.dumps(curve)
