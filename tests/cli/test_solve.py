import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from riskset.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
OIL = EXAMPLES / "oil.toml"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def solved(*arguments):
    return json.loads(run("solve", *arguments, "--json").stdout)


def test_report_reads_as_a_model_answer():
    text = " ".join(run("solve", OIL, "--plot", "risk.png", "--plot", "risk.svg").stdout.split())
    for line in (
        "d2 drill sell 7 7.6 dominated by d4",
        "Bayes risk under the prior: 14/5 = 2.8",
        "Rule: 35/59 d4 + 24/59 d6",
        "Minimax value: 261/59 ≈ 4.42373",
        "Among non-random rules: d4",
    ):
        assert line in text
    assert Path("risk.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("risk.svg").read_text(encoding="utf-8")


def test_json_and_options():
    data = solved(
        OIL,
        "--prior",
        "dry=80%,oil=1/5",
        "--max-risk",
        6,
        "--gamma",
        "0.1,0.9",
        "--gamma",
        "0,3;0,7",
    )
    assert (data["minimax"]["value"], data["minimax"]["prior"]) == ("261/59", ["24/59", "35/59"])
    assert (data["bayes"]["value"], data["bayes"]["restricted"]["value"]) == ("14/5", "678/175")
    assert (data["minimax_regret"]["value"], data["gamma_minimax"]["value"]) == ("226/59", "37/10")
    assert solved(OIL, "--regret")["minimax"]["value"] == "226/59"
    assert solved(OIL, "--optimism", 1)["hurwicz"]["value"] == "0"


@pytest.mark.parametrize(
    "path",
    sorted([*EXAMPLES.glob("*.toml"), *EXAMPLES.glob("pictures/*.toml")]),
    ids=lambda path: path.stem,
)
def test_every_example_solves(path):
    data = solved(path)
    value = data["minimax"]["value"] if "minimax" in data else data["test"]["power"]
    assert (value if isinstance(value, str) else f"{value:.6g}") in run("solve", path).stdout


def test_notes_and_the_options_that_settle_a_table(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "Decision,Boom,Slump,Code\nBuild,90,-40,7\nRent,50,10,3\nOur view,0.3,0.7,0"
    )
    options = ["solve", "--payoff", str(path), "--ignore", "code"]
    assert "--prior 'Our view'" in CliRunner().invoke(main, options).stderr
    options += ["--prior", "Our view"]
    assert "How the input was read" in CliRunner().invoke(main, options).stdout
    found = json.loads(CliRunner().invoke(main, [*options, "--json"]).stdout)
    assert (found["bayes"]["value"], len(found["notes"])) == ("22", 2)


def test_example_values():
    assert solved(EXAMPLES / "binomial_test.toml")["test"]["power"] == "649539/1310720"
    survey = solved(EXAMPLES / "survey.toml")["bayes"]
    assert (survey["value"], survey["evpi"], survey["evsi"]) == ("59000", "60000", "19000")
    direct = solved("--scores", EXAMPLES / "scores.csv", "--positive", "fraud", "--costs", "1,4")
    assert direct["minimax"] == solved(EXAMPLES / "classifier.toml")["minimax"]


def test_criteria_side_by_side_show_ties():
    Path("t.csv").write_text(",good,bad\nbig,9,-3\nsmall,4,2\n")
    assert "--rows is needed" in run("solve", "--payoff", "t.csv", status=2).stderr
    best = {
        c["name"]: c["best"] for c in solved("--payoff", "t.csv", "--rows", "actions")["criteria"]
    }
    assert (best["maximax"], best["maximin"], best["Laplace"]) == (
        ["big"],
        ["small"],
        ["big", "small"],
    )
    assert "big or small" in run("solve", "--payoff", "t.csv", "--rows", "actions").stdout


def test_too_many_rules_gives_the_count_and_the_solution():
    Path("p.toml").write_text(
        'states = [0.3, 0.5, 0.7]\nactions = [0.3, 0.5, 0.7]\nloss = "zero-one"\n'
        'likelihood = {model = "binomial", n = 100}'
    )
    text = run("solve", "p.toml").stdout
    assert "There are 3^101 non-random rules" in text
    assert "Minimax value: ≈0.0277729" in text


def test_labels_stay_text():
    Path("p.toml").write_text(
        'title = "[bold]x\\u001b[2J"\nactions = ["[red]a[/red]", ":smile:"]\nloss = [[0, 1]]'
    )
    text = run("solve", "p.toml").stdout
    assert all(label in text for label in ("[bold]x\\x1b[2J", "[red]a[/red]", ":smile:"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.toml"], "missing.toml: No such file"),
        ([], "give a problem file"),
        ([OIL, "--loss", "t.csv"], "not both"),
        ([EXAMPLES / "scores.csv"], "is a table, not a problem file"),
        ([OIL, "--prior", "0.2,0.3,0.5"], "prior has 3 entries, but there are 2 states"),
        ([OIL, "--alpha", "0.05"], "exactly two actions"),
        ([OIL, "--max-risk", "1"], "smallest possible cap is 261/59"),
        ([OIL, "--kind", "pie"], "pie"),
        ([OIL, "--plot", "x.jpg"], "must end in .png, .svg or .pdf"),
        ([OIL, "--plot", "nowhere/x.png"], "cannot write"),
    ],
)
def test_a_failed_run_says_why_and_changes_nothing(arguments, message):
    Path("old.svg").write_text("old")
    result = run("solve", "--plot", "old.svg", *arguments, status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"old.svg": "old"}


def test_interrupt_ends_cleanly(monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("riskset.Problem.minimax", interrupt)
    assert run("solve", OIL, status=130).stderr == "Interrupted.\n"


def test_starter_file():
    run("new")
    assert solved("problem.toml")["minimax"]["value"] == "261/59"
    assert "exists already" in run("new", status=2).stderr
