"""Exact Bayes, minimax and admissible rules for finite statistical decision problems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskset.decision.rule import Rule
from riskset.errors import LimitError, RiskSetError, SolverError
from riskset.experiments.counts import binomial, hypergeometric
from riskset.problem import Problem

if TYPE_CHECKING:
    from riskset import estimation
    from riskset.exercises import check
    from riskset.files import load
    from riskset.plots import plot

__all__ = [
    "LimitError",
    "Problem",
    "RiskSetError",
    "Rule",
    "SolverError",
    "binomial",
    "check",
    "estimation",
    "hypergeometric",
    "load",
    "plot",
]

# Loaded on first use, to keep start-up quick.
_HOMES = {"check": "exercises", "load": "files", "plot": "plots"}


def __getattr__(name: str) -> Any:
    if name == "estimation":
        return import_module("riskset.estimation")
    if name in _HOMES:
        return getattr(import_module(f"riskset.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'riskset' has no attribute {name!r}")
