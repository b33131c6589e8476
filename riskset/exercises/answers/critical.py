"""A test given by its constants, as in "c = 4, γ = 0.12"."""

import re

import numpy as np

from riskset.errors import RiskSetError
from riskset.exercises.answers.numerals import NUMBER, maybe_number
from riskset.exercises.answers.text import contents
from riskset.problem import Problem
from riskset.tables.labels import Labels

_CUT = rf"(?:[ck]\*?|critical value|threshold) ?= ?({NUMBER})"
_CHANCE = rf"(?:γ|gamma)\*? ?[=≈] ?({NUMBER})(?: ?[=≈] ?{NUMBER})?"
_AND = r"[,;]? ?(?:and |with )?"
_NAMES_A_CUT = re.compile(r"\b(?:c[12*]?|critical value|threshold) ?= ?[-−.\d]", re.IGNORECASE)


def spelled_out(raw: str, problem: Problem) -> str:
    """The test that rejects beyond c, and with chance γ at c. Other text is left as it is."""
    if not problem.has_data or problem.shape.actions != 2 or "=" not in raw:
        return raw
    labels = [problem.labels.actions, Labels("rule", problem.rule_names)]
    if problem.experiment.listed:
        labels.append(problem.experiment.observations)
    if any(each.find("c") is not None for each in labels):
        return raw
    text = contents(raw)
    constants = None
    if match := re.fullmatch(_CUT + _AND + _CHANCE, text, re.IGNORECASE):
        constants = match[1], match[2]
    elif match := re.fullmatch(_CHANCE + _AND + _CUT, text, re.IGNORECASE):
        constants = match[2], match[1]
    if constants and (side := _side(problem)):
        cut, chance = constants
        return f"X {side} {cut}; X = {cut} with probability {chance}"
    if constants or _NAMES_A_CUT.search(text):
        raise RiskSetError("a critical value alone does not say where to reject")
    return raw


def _side(problem: Problem) -> str:
    """Where the evidence against the null lies, if the likelihood ratio only rises or falls."""
    if problem.experiment.listed:
        values = [typed.value for typed in map(maybe_number, problem.observations) if typed]
        if len(values) < len(problem.observations) or values != sorted(values):
            return ""
    loss, table = problem.loss, problem.likelihood.astype(float)
    table = table[:, table.any(axis=0)]
    null, other = (table[loss[:, a] < loss[:, 1 - a]].sum(axis=0) for a in (0, 1))
    after, before = other[1:] * null[:-1], other[:-1] * null[1:]
    moves = ~np.isclose(after, before, rtol=1e-9, atol=1e-250)
    rises = set((after > before)[moves].tolist())
    return "" if len(rises) != 1 else ">" if rises.pop() else "<"
