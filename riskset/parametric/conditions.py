"""Conditions on the parameters, as formulas that are 0 or more where they hold."""

from collections.abc import Callable
from typing import Any

from riskset.errors import RiskSetError, quote
from riskset.parametric.formulas import Formula, from_expression, read_expression, read_formula
from riskset.parametric.parameters import Parameters


def read_conditions(text: str, parameters: Parameters, what: str) -> list[list[Formula]]:
    """Alternatives, each a list that must all hold. A risk is continuous, so < is read as ≤."""
    expression, found = read_expression(text, parameters, what), []
    try:
        alternatives = expression.comparisons()
    except RiskSetError as error:
        raise error.within(what, what) from None
    for comparisons in alternatives:
        conditions = []
        for first, sign, second in comparisons:
            left, right = (
                from_expression(side, parameters, what, text) for side in (first, second)
            )
            if sign == "≠":
                raise RiskSetError(f"{what}: ≠ leaves no gap; write a ≥ b + d or a ≤ b - d")
            if sign == "=" and left.minus(right).linear_form(len(parameters)) is None:
                raise RiskSetError(
                    f"{what}: the equality {quote(text)} is not linear; write an inequality, or "
                    "choose parameters in which it is"
                )
            conditions += [left.minus(right)] * (sign in "=≥>") + [right.minus(left)] * (
                sign in "=≤<"
            )
        found.append(conditions)
    return found


def read_predicate(function: Callable[..., Any], parameters: Parameters, what: str) -> Formula:
    """From a function that says yes or no."""
    return read_formula(function, parameters, what).minus(read_formula(1, parameters, what))
