"""Sample sizes, threshold tests and guarantees for new cases, from files and options."""

import json

import pytest
from click.testing import CliRunner

import riskset
from riskset.cli import main
from riskset.present.figures import figure_data


@pytest.fixture
def solve(examples):
    def run(name, *options, status=0):
        result = CliRunner().invoke(
            main, ["solve", str(examples / name), *map(str, options)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in options else " ".join(result.output.split())

    return run


def test_an_acceptance_plan(solve, tmp_path):
    plan = solve("acceptance_plan.toml", "--json", "--plot", tmp_path / "plan.svg")["sample_size"]
    assert (plan["n"], plan["test"]["statement"]) == (132, "reject if x ≥ 4")
    assert "n = 132" in (tmp_path / "plan.svg").read_text(encoding="utf-8")


def test_the_best_sample_size(solve):
    options = "oil.toml", "--prior", "uniform", "--sample-cost", "1/2"
    assert "Sample size: 1. Value of the data (EVSI): 13/10" in solve(*options)
    assert solve(*options, "--json")["best_sample_size"]["value"] == "4/5"


def test_the_threshold_test_stands_beside_the_best_non_random_one(solve):
    assert "threshold on the likelihood ratio: reject if x ≥ 9" in solve("binomial_test.toml")
    assert solve("binomial_test.toml", "--json")["threshold_test"]["size"] == "11/1024"


def test_a_report_on_scores_says_what_is_guaranteed(solve):
    assert "With confidence 0.95, the false positive rate" in solve("classifier.toml")
    data = solve("classifier.toml", "--json", "--confidence", "0.99")
    assert (data["test"]["confidence"], data["sample_test"]["confidence"]) == ("99/100", None)
    assert solve("classifier.toml", "--json", "--confidence", "none")["test"] == data["sample_test"]


def test_too_few_negatives_stop_a_report_only_if_a_confidence_was_chosen(solve):
    few, need = ("classifier.toml", "--alpha", "0.01"), "needs at least 299 negative cases, not 293"
    assert need in solve(*few)
    data = solve(*few, "--json")
    assert data["test"] is None
    assert need in data["left_out"][0]
    assert need in solve(*few, "--confidence", "0.95", status=2)


def test_figures_of_scores_say_what_is_guaranteed(examples):
    def legend(alpha):
        figure = figure_data(riskset.load(examples / "classifier.toml"), kind="roc", alpha=alpha)
        return str([shape.legend for shape in figure.shapes])

    assert "with confidence 0.95" in legend(0.05)
    assert "299 negative cases" in legend(0.01)


def test_scores_with_a_loss_table(solve):
    assert "review if 0.34 ≤ score < 0.79" in solve("review.toml")


@pytest.mark.parametrize(
    ("name", "option", "words"),
    [
        ("oil.toml", "--power", "need alpha"),
        ("binomial_test.toml", "--confidence", "without scores"),
        ("binomial_test.toml", "--sample-cost", "needs a prior"),
        ("classifier.toml", "--power", "does not go with scores"),
    ],
)
def test_options_that_do_not_apply_are_refused(solve, name, option, words):
    assert words in solve(name, option, "0.9", status=2)
