"""Tables as people have them give the same problem as a clean file, or a message that says why."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import riskset
from riskset import LimitError, Problem, RiskSetError
from riskset.files import read_scores, read_table

STATES, ACTIONS = ("boom", "récession"), ("build", "lease", "wait")
PAYOFF = [[F("1200.5"), 300, 0], [F("-800.25"), -20, 0]]
CLEAN = "state,build,lease,wait\nboom,1200.5,300,0\nrécession,-800.25,-20,0\n"
BY_ACTION = "boom,récession\nbuild,1200.5,-800.25\nlease,300,-20\nwait,0,0\n"


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


def as_read(problem):
    return problem.states, problem.actions, problem.terms.shown(problem.loss).tolist()


SAME = {
    "clean": CLEAN,
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped, with decimal commas": CLEAN.replace(",", ";")
    .replace(".", ",")
    .replace("1200,5", "1.200,50 €"),
    "quoted decimal commas": CLEAN.replace("1200.5", '"1200,5"').replace("-800.25", '"-800,25"'),
    "dollars": CLEAN.replace("1200.5", '"$1,200.50"')
    .replace("-800.25", "-$800.25")
    .replace("-20", "($20)"),
    "accounting": CLEAN.replace(",0\n", ", $-  \n").replace("1200.5", "CHF 1'200.50"),
    "unicode minus": CLEAN.replace("-", "−"),
    "title": "Profit by market\n\n" + CLEAN,
    "title with a comma": "Profit, in dollars\n" + CLEAN,
    "padded title": "Profit 2024,,,\n,,,\n" + CLEAN,
    "empty rows and stray spaces": CLEAN.replace("\n", " \n\n").replace(",", " , "),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "source note": CLEAN + "\nSource: sales forecast\n",
    "totals": CLEAN + "Total,400.25,280,0\n",
    "labels last": "build,lease,wait,state\n1200.5,300,0,boom\n-800.25,-20,0,récession",
    "by action": "DECISION," + BY_ACTION,
    "by action, split corner": "Alternative \\ State of nature," + BY_ACTION,
    "by action, in French, with a prior": "Décision," + BY_ACTION + "Probabilité,25%,75%\n",
    "by action, caption": ",State of nature,\n," + BY_ACTION,
    "by action, with a prior": "," + BY_ACTION + "Probability,25%,75%\n",
    "with a prior column": ",build,lease,wait,Prior\nboom,1200.5,300,0,1/4\n"
    "récession,-800.25,-20,0,3/4",
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_a_clean_file(write, name):
    problem = Problem(payoff=read_table(write(SAME[name])))
    assert as_read(problem) == (STATES, ACTIONS, PAYOFF)
    assert problem.prior == ((F(1, 4), F(3, 4)) if "prior" in name else None)


REFUSED = {
    "--rows is needed": "," + BY_ACTION,
    "are states or actions": "1,2,3\n4,5,6\n",
    "first column holds labels or numbers": "build,lease\n1,2\n3,4\n",
    "first row holds labels or numbers": "boom,1,2\nbust,3,4\n",
    "row 'boom', column 'lease': the cell is empty": CLEAN.replace("300", ""),
    "row 'récession', column 'wait': the cell is empty": CLEAN.replace("-20,0", "-20"),
    "row 'boom', column 'build': '1,200' is ambiguous": 'state,build,wait\nboom,"1,200",3\n',
    "'1.200' is ambiguous": "state;build;wait\nboom;1.200;3\n",
    "row 'boom', column 'lease': 'n/a' is not a number": CLEAN.replace("300", "n/a"),
    "'1,20,0' is not a number": CLEAN.replace("1200.5", '"1,20,0"'),
    "numbers with commas in them need quotes": CLEAN.replace("1200.5", "1,200.5"),
    "duplicate label 'build'": CLEAN.replace("lease", "build"),
    "line 3: this is not UTF-8": CLEAN.encode("latin-1"),
    "line 1: this is not UTF-8": CLEAN.encode("utf-16"),
    "holds no table": "\n,,\n",
    "exponent past the limit": CLEAN.replace("300", "1e999999999"),
    "row 'mid demand', column 'b': the cell is empty": "state,a,b\nlow demand,0,1\n"
    "mid demand,3,\nhigh demand,4,",
    "row 'low demand': 2 entries for 1 columns": "state,a,\nlow demand,0,1\nhigh demand,3,2",
    "begins a title or the header": "Gain, in dollars\nstate,10,20\nlow,1,2",
    "'EMV' is worked out from the table": "Decision,Hi,Lo,EMV\nA,2,0,1\nB,1,1,1\n"
    "Probability,0.5,0.5,",
    "'Max' only sums up the others": CLEAN + "Max,1200.5,300,0\n",
    "is a workbook": b"PK\x03\x04\xff",
    "not the sum of the others": CLEAN + "Total,1,1,1\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_refused_by_name(write, message):
    with pytest.raises(RiskSetError, match=r"table\.csv.*" + message):
        Problem(payoff=read_table(write(REFUSED[message])))


def test_options_settle_what_is_ambiguous(write):
    assert as_read(Problem(payoff=read_table(write("," + BY_ACTION)), rows="actions"))[2] == PAYOFF
    assert Problem(read_table(write("1,2,3\n4,5,6\n")), rows="actions").loss.shape == (3, 2)
    path = write('state,build\nboom,"1,200"\n')
    assert [read_table(path, mark)[0] for mark in ("point", "comma")] == [(1200,), (F(6, 5),)]
    with pytest.raises(RiskSetError, match="states by its corner 'state', but actions by the rows"):
        Problem(read_table(write(CLEAN)), rows="actions")


@pytest.mark.parametrize(
    "text",
    [
        ",up,down\nRE\u0301CESSION,20%,80%\nBoom,70%,30%\n",
        ",Récession,boom\nup,0.2,0.7\ndown,0.8,0.3\n",
    ],
)
def test_shared_labels_settle_both_tables(write, text):
    problem = Problem(
        payoff=read_table(write("," + BY_ACTION)), likelihood=read_table(write(text, "l.csv"))
    )
    assert as_read(problem) == (STATES, ACTIONS, PAYOFF)
    assert problem.likelihood.tolist() == [[F(7, 10), F(3, 10)], [F(1, 5), F(4, 5)]]


def test_thirds_from_a_spreadsheet(write):
    table = read_table(write("state,a,b\ns,0.333333333333333,0.666666666666667\n"))
    assert Problem([[0]], table).likelihood.tolist() == [[F(1, 3), F(2, 3)]]


def test_dicts_and_data_frames_go_either_way_round():
    frame = pd.DataFrame(np.array(PAYOFF, float), STATES, ACTIONS)
    chances = pd.DataFrame([[0.2, 0.8], [0.7, 0.3]], STATES[::-1], ["up", "down"])
    for table in (frame, frame.T, frame.to_dict(), frame.T.to_dict(), frame.to_dict("list")):
        assert as_read(Problem(payoff=table, states=STATES)) == (STATES, ACTIONS, PAYOFF)
        with pytest.raises(RiskSetError, match="cannot tell"):
            Problem(payoff=table)
    for likelihood in (chances, chances.T, chances.to_dict()):
        problem = Problem(payoff=frame.T, likelihood=likelihood)
        assert (problem.states, problem.likelihood[0, 0]) == (STATES, F(7, 10))
    assert Problem(payoff=frame.T.rename_axis("Action")).states == STATES
    assert problem.bayes(pd.Series({"récession": 1, "boom": 0})).rule.actions == ("wait", "wait")


def test_the_same_labels_on_both_sides_settle_nothing():
    loss = {"ill": {"ill": 0, "well": 9}, "well": {"ill": 1, "well": 0}}
    with pytest.raises(RiskSetError, match="cannot tell"):
        Problem(loss, states=["ill", "well"], actions=["ill", "well"])
    assert Problem(loss, rows="actions").loss.tolist() == [[0, 1], [9, 0]]


def test_problem_file_forms(write):
    write(CLEAN)
    labels = 'states = ["boom", "récession"]\nactions = ["build", "lease", "wait"]\n'
    for text in (
        'payoff = "table.csv"',
        "\ufeff"
        + labels.replace("\n", "\r\n")
        + 'Payoff = [["$1,200.50", 300, 0], ["−800.25", -20, 0]]',
        labels + "[payoff]\nwait = [0, 0]\nLease = [300, -20]\nbuild = [1200.5, -800.25]",
        labels
        + "[payoff]\nboom = {wait = 0, build = 1200.5, lease = 300}\n"
        + '"récession" = {build = -800.25, lease = -20, wait = 0}',
    ):
        assert as_read(riskset.load(write(text, "p.toml"))) == (STATES, ACTIONS, PAYOFF)


def test_problem_files_name_models(write):
    text = 'states = [0.25, 0.75]\nactions = [0, 0.5, 1]\nloss = "squared"\niid = 3\n'
    text += 'likelihood = {model = "bernoulli"}'
    problem = riskset.load(write(text, "p.toml"))
    assert (problem.loss[0, 2], problem.likelihood[0, 3]) == (F(9, 16), F(1, 64))
    text = 'alpha = 0.05\niid = 9\n[likelihood]\nmodel = "normal"\nmean = [0, 1]'
    assert riskset.load(write(text, "p.toml")).minimax().value == pytest.approx(0.0668072, abs=1e-4)
    text = 'null = 0\nlikelihood = {model = "hypergeometric", '
    text += "population = 4, successes = [1, 2], draws = 2}"
    assert riskset.load(write(text, "p.toml")).likelihood[1, 2] == F(1, 6)
    text = 'null = 0\nlikelihood = {model = "gamma", a = 2, scale = [1, 3]}'
    assert not riskset.load(write(text, "p.toml")).experiment.listed


BAD_FILES = {
    "unknown key 'likelyhood'; did you mean 'likelihood'": "loss = [[1]]\nlikelyhood = [[1]]",
    "put fractions and the like in quotes": "loss = [[3/5]]",
    "straight quotes": "title = “Oil”",
    "states must be a list": 'loss = [[1]]\nstates = "a"',
    "action 0: 'true' is not a number": "loss = [[true]]",
    "nan is not a finite number": "loss = [[nan]]",
    "exponent past the limit": "loss = [[1e999999999]]",
    "number past the limit": "loss = [[" + "9" * 5000 + "]]",
    "deeper than the limit": "loss = " + "[" * 5000,
    "nested deeper": "a." * 100_000 + "a = 1",
    "limit of 20 levels": "loss = " + "{a = " * 50 + "1" + "}" * 50,
    "larger than the limit of 5 MB": "#" * 6_000_000,
    r"missing\.csv: No such file": 'loss = "missing.csv"',
    "reads format 1, not 2": "format = 2",
    "likelihood stands under .loss.": "[loss]\na = [1]\nlikelihood = [[1]]",
    "'binomal'; did you mean 'binomial'": 'null = 0\nlikelihood = {model = "binomal"}',
    "binomial model needs 'n'": 'null = 0\nlikelihood = {model = "binomial", p = [0.5, 1]}',
    "rules, 'mine': rule: unknown action 7": "loss = [[1]]\n[rules]\nmine = [7]",
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_bad_problem_file(write, message):
    kind = LimitError if "limit" in message else RiskSetError
    with pytest.raises(kind, match=r"p\.toml.*" + message):
        riskset.load(write(BAD_FILES[message], "p.toml"))


@pytest.mark.parametrize(
    "text",
    [
        "label,score\n0,0.1\n1,0.4\n0,0.5\n1,0.9\n",
        "\ufeffRun 7\r\n\r\nId;Score;Class\r\na;0,1;No\r\nb;0,4;yes\r\n"
        "\r\nc;0,5; no\r\nd;0,9;YES\r\n",
        "y_true\ty_score\n0.0\t10%\n1.0\t40%\n0.0\t50%\n1.0\t90%\n",
    ],
)
def test_score_files(write, text):
    rule = read_scores(write(text)).bayes([0.4, 0.6]).rule
    assert (rule.threshold, rule.risk) == (0.4, (F(1, 2), 0))


def test_bad_score_files(write):
    with pytest.raises(RiskSetError, match="row 3, column 'score': 'NaN' is not a number"):
        read_scores(write("label,score\n0,0.1\n1,NaN\n"))
    with pytest.raises(RiskSetError, match="no header names both"):
        read_scores(write("sick,marker\n0,0.1\n1,0.2\n"))
    assert (
        read_scores(write("sick,marker\n0,1\n1,2\n"), label="Sick", score="marker").minimax().value
        == 0
    )


def test_labels_that_could_be_mistaken(write):
    table = read_table(write("small,large\nlow demand,0,1\nmid demand,3,2\nhigh demand,4,0\n"))
    assert Problem(table, rows="states").loss.tolist() == [[0, 1], [3, 2], [4, 0]]
    problem = Problem(read_table(write("Order,10,20\n10,5,6\n20,0,9\nProbability,0.5,0.5\n")))
    assert problem.loss.tolist() == [[5, 0], [6, 9]]
    frame = pd.read_csv(write("Decision," + BY_ACTION))
    assert as_read(Problem(payoff=frame)) == (STATES, ACTIONS, PAYOFF)


def test_long_decimals_stay_exact(write):
    text = 'loss = [[1000000000.0000001, "0.123456789012345"]]'
    loss = riskset.load(write(text, "p.toml")).loss
    assert loss.tolist() == [[F("1000000000.0000001"), F("0.123456789012345")]]
