"""Reading problem files, tables in CSV files and workbooks, and classifier scores."""

from riskset.files.problem_file import ProblemFile, load, read
from riskset.files.rule_file import load_rule
from riskset.files.score_file import read_scores
from riskset.files.table_file import read_table

__all__ = ["ProblemFile", "load", "load_rule", "read", "read_scores", "read_table"]
