"""A classifier's labels and scores from a CSV file or a workbook, one case per row."""

from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from riskset.errors import listing, quote
from riskset.experiments.scores import positive_class
from riskset.files.cases import Cases
from riskset.files.grid_file import read_grid
from riskset.files.score_columns import Asked, find_header, is_graded, score_column, the_only
from riskset.files.text import naming
from riskset.numbers.arrays import Number
from riskset.problem import Problem
from riskset.tables.columns import is_blank
from riskset.tables.labels import Labels
from riskset.tables.origin import Origin

MAX_SCORE_BYTES = 200_000_000  # several million cases
_FIRST_CASES = 100  # which nearly always show that scores are graded, without a pass over all


def read_scores(
    path: str | PathLike[str],
    *,
    label: str | None = None,
    score: str | None = None,
    weight: str | None = None,
    positive: Hashable | None = None,
    costs: Sequence[Number | str] | Mapping[str, Number | str] = (1, 1),
    decimal: Literal["point", "comma"] | None = None,
    sheet: str | None = None,
) -> Problem:
    """Read a classifier's scores from a file, as the problem of where to cut them.

    Parameters
    ----------
    path : str or path
        A CSV file or a workbook with one case per row, under a header.
    label, score : str, optional
        The columns' headings. By default, the usual ones, such as "y_true" and "y_score".
    weight : str, optional
        The heading of a column of weights. By default every case counts once.
    positive : label, optional
        The class that high scores point to. Needed unless the classes are like 0, 1 or no, yes.
    costs : pair of numbers, default (1, 1)
        The costs of a false positive and of a false negative.
    decimal : {"point", "comma"}, optional
        The decimal mark, for numbers such as 1,200 that no other cell settles.
    sheet : str, optional
        The workbook's sheet, if several hold numbers.

    Returns
    -------
    Problem
        As from `Problem.from_scores`. Its ``notes`` name the columns that were used.

    Examples
    --------
    >>> read_scores("examples/scores.csv", positive="fraud", costs=(1, 4)).states[-1]
    'fraud'
    """
    grid = read_grid(Path(path), MAX_SCORE_BYTES, decimal, sheet, "score")
    asked = {"label": label, "score": score, "weight": weight}
    with naming(grid.name), Origin("scores").locating():
        start, header, candidates = find_header(grid.rows, asked)
        cases = Cases(grid, start, header, candidates)
        columns = _columns(cases, candidates, asked, positive)
        names, codes = cases.classes(columns["label"])
        weights = cases.weights(columns["weight"]) if "weight" in columns else None
        scores = cases.numbers(columns["score"])
        problem = Problem.from_scores(
            np.array(names)[codes], scores, costs, weights, positive=positive
        )
    notes = (*grid.notes, *_notes(header, columns))
    return problem.with_notes(*(f"{grid.name}: {note[0].lower()}{note[1:]}" for note in notes))


def _columns(
    cases: Cases, candidates: dict[str, list[int]], asked: Asked, positive: Hashable | None
) -> dict[str, int]:
    header, labels = cases.header, candidates["label"]
    if len(labels) > 1:
        labels = [j for j in labels if cases.has_two_classes(j)] or labels
        labels = labels[:1] if cases.are_one_split(labels) else labels
    columns = {"label": the_only("label", labels, header)}
    if "weight" in candidates:
        columns["weight"] = the_only("weight", candidates["weight"], header)
    names, _ = cases.classes(columns["label"])
    positive = names[positive_class(Labels("class", names), positive)]
    score = score_column(candidates["score"], header, cases.any_numbers, positive)
    scores = cases.numbers(score)
    if asked["score"] is None and not (is_graded(scores[:_FIRST_CASES]) or is_graded(scores)):
        # A predicted class is a poor score, if probabilities stand beside it under another name.
        others = [j for j in range(len(header)) if j not in (score, *columns.values())]
        the_only("score", [score, *filter(cases.may_be_probabilities, others)], header)
    return columns | {"score": score}


def _notes(header: list[str], columns: dict[str, int]) -> list[str]:
    named = {role: quote(header[j]) for role, j in columns.items()}
    weights = named.get("weight")
    notes = [
        f"The classes are in the column {named['label']}, and the scores in {named['score']}. "
        + (f"The weights are in {weights}." if weights else "Every case counts once.")
    ]
    unused = [name for j, name in enumerate(header) if j not in columns.values()]
    if unused := [name for name in unused if not is_blank(name)]:
        notes.append(f"Columns not used: {listing(unused)}.")
    return notes
