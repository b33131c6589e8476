"""A rule with a given risk, by Wolfe's method for the nearest point of a polytope.

The method keeps a few rules, the *corral*, and the point of their hull nearest to the target. The
Bayes rule for weights that point away from the target either joins the corral, or shows that no
rule comes nearer. Points are risks less the target.
"""

import numpy as np

from riskset.errors import SolverError
from riskset.numbers.arrays import Array, Scalar, is_exact, product, solve, zeros
from riskset.numbers.tolerances import LAST_DIGIT, PROOF
from riskset.solvers import optimum
from riskset.solvers.bayes import cheapest
from riskset.solvers.game import Game
from riskset.solvers.goal import Goal
from riskset.solvers.strategy import Strategy

_MOST_STEPS = 100_000  # the method is finite, so only rounding could reach this
_AIM = 1e-3  # as a share of the room: floats go this near to the target if they can


def rule_at(game: Game, target: Array, room: Scalar) -> Strategy | None:
    """None if every rule misses the target by more than ``room`` in some state."""
    # Points on the lower boundary, which the method is slowest to reach, are settled at once.
    lowest = optimum.solve(game, Goal.on_risks(target))
    if lowest.bound > room:
        return None
    rules, points = [lowest.strategy], (lowest.risk - target)[None]
    shares, nearest = zeros(target, 1) + 1, points[0]
    for _ in range(_MOST_STEPS):
        distance = np.abs(nearest).max()
        if distance <= (room if game.exact else _AIM * room):
            break
        rule = game.pure(cheapest(game, nearest)[0])
        point = game.risk(rule) - target
        if nearest.dot(point) > room * np.abs(nearest).sum():
            return None
        if not game.exact and nearest @ point >= (1 - PROOF) * (nearest @ nearest):
            break  # as near as any rule comes
        rules, points = [*rules, rule], np.vstack([points, point])
        kept, shares, closer = _nearest_in_hull(points, np.append(shares, zeros(shares, 1)))
        rules, points = [rules[i] for i in kept], points[kept]
        if not game.exact and distance <= room and closer @ closer >= nearest @ nearest:
            break  # at the limit of precision
        nearest = closer
    else:
        raise SolverError("no rule was found at this point, and no proof that there is none")
    if np.abs(shares.dot(points)).max() > room:
        return None
    table = zeros(shares, (game.n, game.k))
    for rule, share in zip(rules, shares, strict=True):
        table += rule.probabilities() * share
    return Strategy.of(table)


def _nearest_in_hull(points: Array, shares: Array) -> tuple[Array, Array, Array]:
    """Move the shares towards the nearest point of the points' flat, dropping any that reach zero.

    Gives the points kept, their shares and their mixture.
    """
    kept = np.arange(len(points))
    while True:
        aim, nearest = _nearest_in_flat(points[kept])
        if (aim >= 0).all():
            return kept[aim > 0], aim[aim > 0], nearest
        falling = np.flatnonzero(aim < 0)
        lengths = shares[falling] / (shares[falling] - aim[falling])
        gone = falling[lengths.argmin()]
        shares = np.delete(shares + lengths.min() * (aim - shares), gone)
        kept = np.delete(kept, gone)


def _nearest_in_flat(points: Array) -> tuple[Array, Array]:
    origin, edges = points[0], points[1:] - points[0]
    if not len(edges):
        return zeros(origin, 1) + 1, origin
    if is_exact(points):
        along = solve(product(edges, edges.T), -product(edges, origin))
        nearest = origin + product(edges.T, along)
    else:
        basis, triangle = np.linalg.qr(edges.T)
        along = np.linalg.lstsq(triangle, -origin @ basis, rcond=LAST_DIGIT)[0]
        nearest = origin + along @ edges
        nearest -= basis @ (nearest @ basis)  # rounding along the flat would mislead the next step
    return np.concatenate([[1 - along.sum()], along]), nearest
