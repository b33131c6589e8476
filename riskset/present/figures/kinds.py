"""The kinds of figure, and which one a request means."""

import re

from riskset.errors import LimitError, RiskSetError, quote, unknown
from riskset.problem import Problem
from riskset.tables.labels import fold

_SYNONYMS = {
    "risk_set": "set risk payoff_set",
    "profile": "profiles risk_profile risk_profiles risk_function risk_functions",
    "envelope": "bayes bayes_risk bayes_envelope",
    "simplex": "triangle ternary priors prior_simplex prior_triangle bayes_regions regions",
    "3d": "three_d risk_set_3d 3d_risk_set solid",
    "projection": "project projected pair",
    "roc": "roc_curve roc_hull",
    "power": "power_function power_curve",
}
KINDS = tuple(_SYNONYMS)
MAX_STATES = 2_000  # more than a figure has pixels across
_STATES_NEEDED = {"risk_set": 2, "envelope": 2, "roc": 2, "simplex": 3, "3d": 3}
_INSTEAD = {"roc": "'power', or choose two states"}


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", fold(name))


def _named(name: object) -> str:
    for kind, synonyms in _SYNONYMS.items():
        if _letters(name) in map(_letters, [kind, *synonyms.split()]):
            return kind
    raise unknown("kind of plot", name, KINDS)


def choose_kind(problem: Problem, name: object, has_level: bool, has_pair: bool) -> str:
    """The kind that was asked for, or the usual one for this problem."""
    m = problem.shape.states
    if m > MAX_STATES:
        raise LimitError(
            f"a figure shows at most {MAX_STATES:,} states, and this problem has {m:,}; "
            "draw a sample of them, or a coarser grid"
        )
    if name is None and m != 2 and not has_pair:
        return "power" if has_level else "profile"
    kind = "risk_set" if name is None else _named(name)
    if kind == "risk_set" and m > 2:
        kind = "projection" if has_pair else "3d" if m == 3 else kind
    if kind == "projection" and m <= 2:
        kind = "risk_set"
    if _STATES_NEEDED.get(kind, m) != m and not (kind == "roc" and has_pair and m > 2):
        advice = "'profile'" if m == 1 else _INSTEAD.get(kind, "'profile' or 'projection'")
        raise RiskSetError(
            f"a plot of kind {quote(kind)} needs {_STATES_NEEDED[kind]} states, "
            f"and this problem has {m:,}; use {advice}"
        )
    return kind
