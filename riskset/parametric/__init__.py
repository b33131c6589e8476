"""Decision problems whose state is one to three parameters on a range.

A *point* gives each parameter a value; arrays of points have one to a row. A region of points is a
union of `patches`, each the image of a unit cube, on which `solvers.ranges` finds and bounds the
largest risk. Optimal rules come from the finite solver, by the method of `exchange`.
"""

from riskset.parametric.problem import ParametricProblem

__all__ = ["ParametricProblem"]
