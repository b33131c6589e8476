"""Problem files: a problem, what to ask of it, and any exercise questions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from riskset.errors import RiskSetError, quote, unknown
from riskset.files.cell_grid import Numbers, as_written
from riskset.files.models import LOSSES, likelihood_of
from riskset.files.score_file import read_scores
from riskset.files.table_file import read_table
from riskset.files.text import naming, read_toml
from riskset.numbers.reading import parse
from riskset.problem import Problem
from riskset.tables.labels import fold
from riskset.tables.priors import are_priors

FORMAT = 1
_KEYS: dict[str, tuple[Any, str]] = {
    "format": (int, "a whole number"),
    **dict.fromkeys(("title", "description", "rows", "decimal"), (str, "text in quotes")),
    **dict.fromkeys(("states", "actions", "observations", "priors"), (list, "a list")),
    **dict.fromkeys(
        ("loss", "payoff", "likelihood"), (list | dict | str, "a table or a file name")
    ),
    "prior": (list | dict | str, 'a list of numbers, or "uniform"'),
    "costs": (list | dict, "a list of numbers"),
    **dict.fromkeys(("alpha", "optimism", "max_risk", "null", "iid"), (object, "")),
    **dict.fromkeys(("exact", "regret"), (bool, "true or false")),
    "scores": (dict | str, "a file name or a table of options"),
    "rules": (dict, "a table of names, under [rules]"),
    "question": (list, "a list of tables, each under [[question]]"),
}
_TOP_ONLY = {"states", "actions", "observations", "likelihood", "loss", "payoff", "title"}
_STRAYS = {"rules": _TOP_ONLY | {"prior", "alpha"}}
_SCORE_KEYS = ("file", "label", "score", "weight", "positive")


@dataclass(frozen=True)
class ProblemFile:
    """``priors`` are those to find Bayes rules for; ``prior_set`` spans the Γ of Γ-minimax.

    ``questions`` are as typed, with numbers that have a point as Decimals. ``inputs`` are all
    the files that were read.
    """

    problem: Problem
    title: str | None = None
    description: str | None = None
    priors: tuple[Any, ...] = ()
    prior_set: list[Any] | None = None
    alpha: Any = None
    optimism: Any = None
    max_risk: Any = None
    questions: tuple[Any, ...] = ()
    inputs: list[Path] = field(default_factory=list)


def load(path: str | PathLike[str]) -> Problem:
    """The problem in a TOML file."""
    return read(path).problem


def read(path: str | PathLike[str], overrides: Mapping[str, Any] | None = None) -> ProblemFile:
    """Everything in a problem file; ``overrides`` replace its keys."""
    path = Path(path)
    if path.suffix.lower() in (".csv", ".tsv"):
        raise RiskSetError(
            f"{path} is a table, not a problem file; give it with --loss, --payoff or --scores"
        )
    contents = read_toml(path)
    with naming(path):
        found = interpret({**_keyed(contents), **(overrides or {})}, path.parent)
    found.inputs.append(path)
    return found


def _keyed(contents: Mapping[str, Any]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for typed, value in contents.items():
        key = fold(typed).replace("-", "_").replace(" ", "_")
        if key not in _KEYS:
            raise unknown("key", typed, _KEYS)
        if key in keys:
            raise RiskSetError(f"the key {key} is given twice")
        kind, form = _KEYS[key]
        if not isinstance(value, kind):
            raise RiskSetError(f"{key} must be {form}, not {quote(value)}")
        if key == "format" and value != FORMAT:
            raise RiskSetError(
                f"this riskset reads format {FORMAT}, not {quote(value)}; upgrade it"
            )
        keys[key] = value
    for key in ("loss", "payoff", "likelihood", "rules"):
        inner = keys.get(key)
        if isinstance(inner, dict) and (stray := set(inner) & _STRAYS.get(key, _TOP_ONLY)):
            raise RiskSetError(
                f"{min(stray)} stands under [{key}]; move it above the first [heading]"
            )
    return keys


def interpret(keys: Mapping[str, Any], folder: Path = Path()) -> ProblemFile:
    """From the keys of a problem file, with file names relative to a folder."""
    inputs: list[Path] = []

    def numbers(key: str) -> Any:
        with naming(key):
            return _numbers(keys.get(key), keys.get("decimal"), bool(keys.get("exact")))

    def table(key: str) -> Any:
        value = keys.get(key)
        if key == "likelihood" and isinstance(value, dict) and "model" in map(fold, value):
            with naming(key):
                return likelihood_of(value, keys.get("states"))
        if key == "loss" and isinstance(value, str) and fold(value) in LOSSES:
            return LOSSES[fold(value)]
        if isinstance(value, str):
            inputs.append(folder / value)
            return read_table(inputs[-1], keys.get("decimal"))
        return numbers(key)

    prior = numbers("prior")
    priors = prior if are_priors(prior) else [] if prior is None else [prior]
    options = {key: _labels(keys.get(key)) for key in ("states", "observations", "rules", "rows")}
    options |= {"prior": priors[0] if priors else None, "exact": keys.get("exact")}
    costs = numbers("costs") if "costs" in keys else (1, 1)

    if "scores" in keys:
        problem = _from_scores(keys, costs, folder, inputs)
        problem = problem.with_prior(priors[0]) if priors else problem
    else:
        rules = options.pop("rules")
        if "loss" in keys or "payoff" in keys:
            _refuse(keys, "a loss or payoff table", "null", "costs")
            tables = {key: table(key) for key in ("loss", "payoff", "likelihood")}
            problem = Problem(**tables, actions=_labels(keys.get("actions")), **options)
        elif "likelihood" in keys and {"null", "alpha", "costs"} & set(keys):
            _refuse(keys, "a test without a loss table", "actions")
            problem = Problem.testing(
                table("likelihood"), _labels(keys.get("null")), costs, **options
            )
        else:
            raise RiskSetError(
                "give loss or payoff; or, for a test, a likelihood with null or alpha"
            )
        problem = problem.iid(keys["iid"]) if "iid" in keys else problem
        problem = problem if rules is None else problem.with_rules(rules)

    return ProblemFile(
        problem.regret() if keys.get("regret") else problem,
        keys.get("title"),
        keys.get("description"),
        tuple(priors) or (() if problem.prior is None else (problem.prior,)),
        numbers("priors"),
        numbers("alpha"),
        numbers("optimism"),
        numbers("max_risk"),
        tuple(keys.get("question", ())),
        inputs,
    )


def _from_scores(keys: Mapping[str, Any], costs: Any, folder: Path, inputs: list[Path]) -> Problem:
    _refuse(keys, "scores", *_TOP_ONLY - {"title"}, "null", "rules", "iid")
    spec = keys["scores"] if isinstance(keys["scores"], dict) else {"file": keys["scores"]}
    for key in spec:
        if key not in _SCORE_KEYS:
            raise unknown("key under scores", key, _SCORE_KEYS)
    if not isinstance(spec.get("file"), str):
        raise RiskSetError('scores needs a file, as in file = "scores.csv"')
    inputs.append(folder / spec["file"])
    columns = {key: value for key, value in spec.items() if key != "file"}
    return read_scores(inputs[-1], costs=costs, decimal=keys.get("decimal"), **columns)


def _refuse(keys: Mapping[str, Any], chosen: str, *others: str) -> None:
    for other in sorted(others):
        if other in keys:
            raise RiskSetError(f"{other} does not go with {chosen}")


def _labels(value: Any) -> Any:
    """Labels lose stray spaces, and those typed with a point become floats."""
    if isinstance(value, list):
        return [_labels(item) for item in value]
    if isinstance(value, dict):
        return {key: _labels(item) for key, item in value.items()}
    if isinstance(value, str):
        return value.strip()
    return float(value) if isinstance(value, Decimal) else value


def _numbers(value: Any, decimal: str | None, exact: bool) -> Any:
    """Numbers as people type them. What cannot be read is left for the table's own error."""
    texts: list[str] = []
    _each(value, lambda cell: texts.append(cell) if isinstance(cell, str) else None)
    reader = Numbers(texts, decimal=decimal)

    def read(cell: Any) -> Any:
        if isinstance(cell, bool):
            return str(cell).lower()
        if isinstance(cell, Decimal) and not cell.is_finite():
            return float(cell)
        if not isinstance(cell, str | Decimal):
            return cell
        text = reader.plain(cell) if isinstance(cell, str) and cell.strip() else str(cell)
        try:
            return parse(text) if exact or isinstance(cell, str) else as_written(text)
        except RiskSetError:
            return cell

    return _each(value, read)


def _each(value: Any, convert: Any) -> Any:
    if isinstance(value, list):
        return [_each(item, convert) for item in value]
    if isinstance(value, dict):
        return {key: _each(item, convert) for key, item in value.items()}
    return convert(value)
