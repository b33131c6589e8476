"""Many states at the door: what is read, what is refused, and the uniform prior and caps."""

from decimal import Context
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import riskset
from riskset import LimitError, Problem, RiskSetError
from riskset.files import read_table
from riskset.numbers.printing import decimal
from riskset.tables import table as tables
from riskset.vocabulary import display

M = 12_000  # past every size at which reading changes its method
DRAWS = np.random.default_rng(0).normal(size=(M, 3))
FRAME = pd.DataFrame(DRAWS, columns=["a", "b", "c"])
NAMES = [f"case {i}" for i in range(M)]

FORMS = {
    "array": lambda: Problem(payoff=DRAWS),
    "lists": lambda: Problem(payoff=DRAWS.tolist()),
    "frame": lambda: Problem(payoff=FRAME, rows="states"),
    "frame of draws": lambda: Problem(payoff=FRAME.rename_axis("draw")),
    "turned frame": lambda: Problem(payoff=FRAME.set_axis(NAMES)[::-1].T, states=NAMES),
    "function": lambda: Problem(payoff=lambda s, a: DRAWS[s, a], states=range(M), actions=range(3)),
}


@pytest.mark.parametrize("form", FORMS)
def test_draws_are_read_without_a_call_for_each_entry(form, monkeypatch):
    monkeypatch.setattr(tables, "entry", None)
    problem = FORMS[form]()
    assert np.array_equal(problem.loss, -DRAWS)
    evpi = DRAWS.max(axis=1).mean() - DRAWS.mean(axis=0).max()
    weights = np.full(M, 1 / M)
    for prior in ("uniform", weights, pd.Series(weights), pd.Series(weights, problem.states)):
        assert problem.value_of_information(prior).perfect == pytest.approx(evpi)
        assert problem.compare(prior).criteria[-1].scores == pytest.approx(DRAWS.mean(axis=0))


def test_a_long_prior_is_matched_by_label_and_its_faults_are_named():
    problem = Problem(DRAWS, states=NAMES)
    weights = np.arange(M) / np.arange(M).sum()
    assert problem.bayes(pd.Series(weights, NAMES)[::-1]).prior == pytest.approx(weights)
    weights[7] = np.nan
    with pytest.raises(RiskSetError, match="prior, state 'case 7': nan"):
        problem.bayes(weights)
    with pytest.raises(RiskSetError, match="duplicate label 'case 0'"):
        Problem(DRAWS, states=[*NAMES[:-1], "case 0"])


def test_a_prior_column_is_found_among_many_states():
    frame = FRAME.set_axis(NAMES).assign(Probability=1 / M, nothing=0)
    problem = Problem(payoff=frame)
    assert (problem.actions, len(problem.prior)) == (("a", "b", "c", "nothing"), M)
    assert Problem(payoff=frame.T).actions == problem.actions


@pytest.mark.parametrize("shift", [0, 10**18, 10**30])
def test_many_draws_of_whole_numbers_are_floats_unless_those_would_blur_them(shift):
    table = (DRAWS * 100).astype(int).astype(object) + shift
    assert Problem(payoff=table.tolist()).exact == bool(shift)
    assert Problem(payoff=table[:10_000].tolist()).exact
    problem = Problem(payoff=table.tolist(), exact=None if shift else True)
    assert problem.bayes("uniform").value == F(max(table.sum(axis=0)), M)
    assert Problem(table, np.full((M, 2), 0.5)).exact == bool(shift)


def never(state, action):
    raise AssertionError("the loss was tabulated")


TOO_LARGE = {
    "function": lambda: Problem(never, states=range(10**9), actions=range(10)),
    "exact loss": lambda: Problem(np.broadcast_to(1, (10**6, 100))),
    "both tables": lambda: Problem(*[np.broadcast_to(1 / 200, (10**6, 200))] * 2),
    "likelihood": lambda: Problem(never, np.broadcast_to(1e-4, (10**5, 10**4)), actions=[0, 1]),
    "binomial": lambda: riskset.binomial(10**4, [F(1, 3)] * 10**3),
    "counts": lambda: Problem(DRAWS, np.full((M, 3), 1 / 3)).iid(500),
    "distributions": lambda: Problem(
        np.zeros((60, 1)), [stats.poisson(1e8 * i + 1e8) for i in range(60)]
    ),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_tables_past_the_memory_limit_are_refused_before_they_are_made(name):
    with pytest.raises(LimitError, match="past the limit of 2 GB"):
        TOO_LARGE[name]()


def test_cells_do_not_multiply_with_overlapping_distributions():
    def problem(states):
        means = np.linspace(-1, 1, states)
        loss = np.c_[means.clip(0), 3 * (-means).clip(0)]
        return means, Problem(loss, [stats.norm(mean) for mean in means])

    (means, few), (_, many) = problem(40), problem(160)
    assert many.likelihood.shape[1] < 1.2 * few.likelihood.shape[1]
    cut = few.bayes("uniform").rule.threshold
    assert stats.norm.pdf(cut, means) @ np.diff(few.loss) == pytest.approx(0, abs=1e-6)


def test_discrete_distributions_far_apart_keep_their_own_values():
    means = [5, 6, 1e7, 1e7 + 100]
    problem = Problem(1 - np.eye(4), [stats.poisson(mean) for mean in means])
    assert list(problem.bayes("uniform").rule.decide([5, 6, 10**7, 10**7 + 100])) == [0, 1, 2, 3]


def test_only_what_is_shown_is_formatted(monkeypatch):
    calls = []
    monkeypatch.setattr(display, "fraction", lambda value: calls.append(value) or "x")
    problem = Problem(DRAWS)
    assert "(11,975 more)" in repr(problem.bayes("uniform"))
    assert len(calls) == 25
    assert "500: x, and 0 elsewhere" in repr(problem.bayes(np.eye(1, M, 500)[0]))


def test_decimals_round_as_the_whole_fraction_does():
    rng = np.random.default_rng(1)
    values = [F(int(a), int(b)) ** int(n) for a, b, n in rng.integers(1, 300, (300, 3))]
    half = F(1234565, 10**7)
    for value in [*values, half, half + F(1, 10**500), half + F(1, 10**6), F(0)]:
        if not 10**6 <= value < 10**15:
            near = Context(prec=6).divide(value.numerator, value.denominator)
            assert (F(decimal(value)), F(decimal(-value))) == (F(near), -F(near))


@pytest.mark.parametrize(
    ("form", "exact"),
    [(None, False), ("%.18e", False), ("%.2f", True), ("%.3e", True), ("%d", True)],
)
@pytest.mark.parametrize("index", [False, True])
def test_a_csv_of_draws(tmp_path, form, exact, index):
    path = tmp_path / "draws.csv"
    (FRAME[:4000] * 100).rename_axis("draw").to_csv(path, index=index, float_format=form)
    cells = [line.split(",")[index:] for line in path.read_text().split()[1:]]
    if exact:
        wanted = [[F(cell) for cell in row] for row in cells]
    else:
        wanted = np.array(cells, float).tolist()
    problem = Problem(read_table(path), rows=None if index else "states")
    assert (problem.exact, problem.actions) == (exact, ("a", "b", "c"))
    assert problem.loss.tolist() == wanted


def test_a_long_csv_of_rounded_draws_is_floats_that_exact_can_recover(tmp_path):
    path = tmp_path / "draws.csv"
    (FRAME * 100).to_csv(path, index=False, float_format="%.2f")
    cells = [line.split(",") for line in path.read_text().split()[1:]]
    assert not Problem(read_table(path), rows="states").exact
    exact = Problem(read_table(path), rows="states", exact=True)
    assert exact.loss.tolist() == [[F(cell) for cell in row] for row in cells]


def test_a_long_grid_of_labels_is_not_taken_for_draws(tmp_path):
    path = tmp_path / "grid.csv"
    FRAME.set_axis(np.linspace(0, 1, M)).rename_axis("p").to_csv(path)
    with pytest.raises(RiskSetError, match="cannot tell whether the first column holds labels"):
        read_table(path)


def test_uniform_is_a_prior_everywhere(oil):
    half = (F(1, 2), F(1, 2))
    best = oil.bayes(half)
    assert oil.with_prior("Uniform").prior == oil.bayes("uniform").prior == half
    assert oil.value_of_information("uniform") == oil.value_of_information(half)
    assert oil.minimax(priors=["uniform", [1, 0]]).value == oil.minimax(priors=[half, [1, 0]]).value
    assert oil.bayes_priors(best.rule).contains("uniform")
    assert riskset.check(oil, "bayes_risk", best.value, prior="uniform").correct
    three = Problem([[0, 1], [1, 0], [1, 0]], prior="uniform")
    assert three.compare().criteria[-1].value == three.bayes().value == F(1, 3)
    for prior in ("uniform", ["uniform", [0.2, 0.8]], [[0.2, 0.8], "uniform"]):
        riskset.plot(oil, prior, kind="profile")


def test_other_words_are_no_priors(oil):
    message = "must be \"uniform\" or one probability per state, not 'flat'"
    for ask in (
        oil.bayes,
        oil.with_prior,
        lambda word: oil.minimax(priors=[word]),
        lambda word: riskset.plot(oil, word),
        lambda word: riskset.check(oil, "bayes_risk", 1, prior=word),
    ):
        with pytest.raises(RiskSetError, match=message):
            ask("flat")


THREE = Problem([[0, 1], [1, 0], [2, 2]], states=["wet", "dry", "icy"])._setting


@pytest.mark.parametrize(
    ("raw", "states", "caps"),
    [
        ("1/3", [0, 1, 2], ["1/3"] * 3),
        ([1, 2, 0.5], [0, 1, 2], ["1", "2", "1/2"]),
        (pd.Series([1, 2, 3]), [0, 1, 2], ["1", "2", "3"]),
        ({"Dry": 6}, [1], ["6"]),
        (pd.Series({"icy": 0.1, "wet": 2}), [0, 2], ["2", "1/10"]),
        ({"icy": np.pi}, [2], [str(np.pi)]),
    ],
)
def test_caps(raw, states, caps):
    capped, values = THREE.read_caps(raw)
    assert (capped.tolist(), list(map(str, values))) == (states, caps)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ({}, "max_risk must name at least one state"),
        ({"dyr": 1}, "max_risk: unknown state 'dyr'; did you mean 'dry'"),
        ({"dry": 1, "DRY": 2}, "max_risk: duplicate state 'DRY'"),
        ({"dry": "low"}, "max_risk, state 'dry': 'low' is not a number"),
        ([1, 2], "max_risk has 2 entries, but there are 3 states"),
        (np.nan, "max_risk: nan is not a finite number"),
    ],
)
def test_bad_caps(raw, message):
    with pytest.raises(RiskSetError, match=message):
        THREE.read_caps(raw)


def test_a_figure_of_too_many_states_is_refused():
    with pytest.raises(LimitError, match="at most 2,000 states, and this problem has 12,000"):
        riskset.plot(Problem(DRAWS))


def test_draws_are_drawn_sorted_and_a_grid_in_its_own_order():
    ax = riskset.plot(Problem(payoff=DRAWS[:200], exact=False), minimax=False).ax
    assert "sorted" in ax.get_title()
    assert list(ax.lines[0].get_ydata()) == sorted(DRAWS[:200, 0])
    smooth = (np.linspace(-1, 1, 200)[:, None] - [0, 0.5]) ** 2
    assert riskset.plot(Problem(smooth), minimax=False).ax.get_title() == "Risk in each state"
