"""A guess at the optimal basis from ``scipy.optimize.linprog``.

HiGHS drops entries below 1e-9 and accepts violations of 1e-7, so its answer is only ever a
proposal. The simplex method checks it, and pivots on from it where it is wrong.
"""

from typing import Any

import numpy as np

from riskset.solvers.program import Basis, Program


def guess(program: Program) -> Basis:
    from scipy import sparse
    from scipy.optimize import linprog

    game, q = program.game, program.q
    n, k, scale = game.n, game.k, game.excess.max() or 1
    effects = game.likelihood[:, :, None] * (game.excess / scale)[:, None, :]
    rows = np.column_stack([program.rows @ effects.reshape(game.m, -1), -program.unit_column])
    totals: Any  # SciPy takes longer over a small sparse matrix than HiGHS takes to solve
    if n < 30:
        totals = np.arange(n * k + 1) // k == np.arange(n)[:, None]
    else:
        totals = sparse.hstack(
            [sparse.kron(sparse.eye(n), np.ones((1, k))), sparse.csr_array((n, 1))]
        )
    bounds: Any = np.tile([0, np.inf], (n * k + 1, 1))
    bounds[-1, 0] = -np.inf
    if program.allowed is not None:
        bounds[:-1, 1] = program.allowed.T.ravel()
    objective = np.zeros(n * k + 1)
    objective[-1] = 1
    result = linprog(
        objective,
        A_ub=rows,
        b_ub=-program.offset / scale,
        A_eq=totals,
        b_eq=np.ones(n),
        bounds=bounds,
        options={"presolve": False},
    )
    if result.status != 0 or result.x is None:
        return Basis(np.ones(q))
    prices, probabilities = -result.ineqlin.marginals, result.x[:-1].reshape(n, k)
    choice = probabilities.argmax(axis=1)
    ties = [(int(x), int(a)) for x, a in np.argwhere(probabilities > 0) if a != choice[x]]
    if not prices[program.scored].sum() > 0:
        return Basis(np.ones(q))
    return Basis(prices, choice, ties, np.flatnonzero(prices > 0).tolist())
