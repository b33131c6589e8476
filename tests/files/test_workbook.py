"""Workbooks, as openpyxl, XlsxWriter, xlwt and odfpy write them."""

import datetime
import zipfile
from fractions import Fraction as F

import openpyxl
import pytest
import xlsxwriter
from market import ACTIONS, CLEAN, PAYOFF, STATES, as_read
from workbooks import save, typed

from riskset import LimitError, Problem, RiskSetError, load
from riskset.files import read_scores, read_table, workbook

SURVEY = typed("Result,boom,récession\nup,0.7,0.2\ndown,0.3,0.8")
KINDS = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])


@KINDS
def test_a_table_anywhere_on_its_sheet(tmp_path, kind):
    rows = [["Plan"], [None], *([None, None, *row] for row in typed(CLEAN))]
    path = save(tmp_path / f"book.{kind}", About=[["Read me"]], Plan=rows)
    problem = Problem(payoff=read_table(path))
    assert as_read(problem) == (STATES, ACTIONS, PAYOFF)
    assert "the sheet 'Plan' is read" in problem.notes[0]
    assert Problem(read_table(path, sheet="plan!C3:E5")).actions == ACTIONS[:2]


@KINDS
@pytest.mark.parametrize("sheets", [("#Payoff", "#Likelihood"), ("", "")])
def test_two_tables_on_two_sheets(tmp_path, write, kind, sheets):
    path = save(tmp_path / f"book.{kind}", Likelihood=SURVEY, Payoff=typed(CLEAN))
    keys = f'payoff = "{path.name}{sheets[0]}"\nlikelihood = "{path.name}{sheets[1]}"'
    problem = load(write(keys, "p.toml"))
    assert (as_read(problem)[2], problem.likelihood[0, 0]) == (PAYOFF, F(7, 10))
    with pytest.raises(RiskSetError, match="name one of 'Likelihood', 'Payoff'"):
        read_table(path)
    with pytest.raises(RiskSetError, match="did you mean 'Payoff'"):
        read_table(path, sheet="Payof")


def test_merged_titles_percentages_and_stored_formulas(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:D1", "Profits")
        sheet.merge_range("B3:B4", "Decision")
        sheet.merge_range("C3:D3", "Market")
        sheet.write_row("C4", ["Boom", "Slump"])
        sheet.write_row("B5", ["Build", 0.1 + 0.2, -40])
        sheet.write_row("B6", ["Rent", 1.125])
        sheet.write_formula("D6", "=5*2", None, 10)
    problem = Problem(read_table(path))
    assert problem.actions == ("Build", "Rent")
    assert problem.loss.tolist() == [[F(3, 10), F(9, 8)], [-40, 10]]
    book = openpyxl.Workbook()
    for row in typed("Decision,Boom,Slump\nBuild,90,-40\nP,0.25,0.75"):
        book.active.append(row)
    book.active["B3"].number_format = book.active["C3"].number_format = "0%"
    book.save(path)
    assert Problem(read_table(path)).prior == (F(1, 4), F(3, 4))


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        ("#DIV/0!", "holds the error #DIV/0!"),
        ("=1+1", "formula has no stored value"),
        (None, "the cell is empty"),
        (datetime.date(2024, 1, 2), "'2024-01-02' is not a number"),
        (True, "'TRUE' is not a number"),
    ],
)
def test_a_bad_cell_is_refused_by_its_address(tmp_path, cell, fault):
    rows = [[None], *([None, *row] for row in typed(CLEAN))]
    rows[3][3] = cell
    with pytest.raises(RiskSetError, match=f"cell D4, row 'récession', column 'lease'.*{fault}"):
        read_table(save(tmp_path / "book.xlsx", Plan=rows))
    rows[2][3] = rows[2][4] = rows[3][4] = cell
    with pytest.raises(RiskSetError, match="cell D3"):
        read_table(save(tmp_path / "book.xlsx", Plan=rows))


def test_a_formula_whose_zero_is_a_placeholder(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for i, row in enumerate([["state", "go"], ["wet", 1], ["dry", "=B2+1"]]):
            sheet.write_row(i, 0, row)
    with pytest.raises(RiskSetError, match=r"cell B3.*no stored value"):
        read_table(path)


@KINDS
def test_scores(tmp_path, kind):
    rows = typed("label,score\n0,0.1\n1,0.4\n0,0.5\n1,0.9")
    problem = read_scores(save(tmp_path / f"book.{kind}", Cases=rows))
    assert (problem.states, problem.bayes([0.4, 0.6]).rule.threshold) == ((0, 1), 0.4)


def test_limits(tmp_path, monkeypatch):
    path = save(tmp_path / "book.xlsx", Plan=typed(CLEAN))
    book = openpyxl.load_workbook(path)
    book.active["XFD1000000"] = 1
    book.save(sparse := tmp_path / "sparse.xlsx")
    with pytest.raises(LimitError, match="spans 1,000,000 × 16,384 cells"):
        read_table(sparse)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", b" " * 10**6)
    with pytest.raises(LimitError, match="unpacks to more than the limit of 1 MB"):
        read_table(path)
