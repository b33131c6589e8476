"""List the admissible rules, or the vertices of the risk set, without trying every rule.

A rule is admissible if it is Bayes for some positive weights, and a vertex if it alone is Bayes
for some weights of any sign. So the search divides the weights into cells, one observation at a
time. With many states the cells have too many corners, and a program tests each partial rule.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from riskset.errors import LimitError
from riskset.numbers.arrays import Array, like, to_exact, whole
from riskset.numbers.tolerances import PROOF, UNDERFLOW
from riskset.solvers.cones import Cone
from riskset.solvers.dominance import judge
from riskset.solvers.game import Game
from riskset.solvers.optimum import matrix_game
from riskset.solvers.sequences import GOLDEN

MAX_RULES = 50_000  # which take some seconds to list
MAX_RULES_MANY_STATES = 2_000  # each of those costs a program
MAX_ENTRIES = 50_000_000  # rules × observations
_FEW_STATES = 5  # with more, the cells have too many corners
_DOUBTFUL_SPREAD = 10**6  # of weights, past which a float cell may only touch the edge
_MOST_TRIED, _TRIAL_CELLS = 1_000, 10**6  # random weights in one batch, and their costs
_MOSTLY_NEW = 0.7  # share of random weights that give a new rule, while many are unseen
_WIDE_MARGIN = 1e-6  # far above rounding, so floats never rule out an action that could be best


def admissible_choices(game: Game) -> list[Array]:
    """Every admissible non-random rule, in order."""
    what, limit = "admissible rules", _limit(game)
    _refuse_early(game, limit, what, signed=False)
    if game.m > _FEW_STATES:
        return _grow(game, limit, what, _is_admissible)
    found: list[Array] = []
    for choice, options, cone in _cells(game, solid=False):
        _check(len(found) + math.prod(map(len, options.values())), limit, what)
        # The tolerance of floats can lift a cell off the edge, where some state has no weight.
        doubtful = not game.exact and game.m > 2 and not cone.has_positive_point(_DOUBTFUL_SPREAD)
        for picks in itertools.product(*options.values()):
            choice[list(options)] = picks
            if not doubtful or _is_admissible(game, choice):
                found.append(choice.copy())
    return sorted(found, key=lambda choice: choice.astype(">u4").tobytes())


def vertex_choices(game: Game) -> list[Array]:
    """One non-random rule at each vertex of the risk set."""
    what, limit = "vertices", _limit(game)
    _refuse_early(game, limit, what, signed=True)
    if game.m > _FEW_STATES:
        return _grow(game, limit, what, _is_vertex)
    found: dict[bytes, Array] = {}
    for signs in itertools.product((1, -1), repeat=game.m):
        mirrored = Game(game.loss * like(game.loss, signs)[:, None], game.likelihood)
        for choice, _, _ in _cells(mirrored, solid=True):
            found[choice.tobytes()] = choice
            _check(len(found), limit, what)
    return list(found.values())


def _limit(game: Game) -> int:
    return min(MAX_RULES if game.m <= _FEW_STATES else MAX_RULES_MANY_STATES, MAX_ENTRIES // game.n)


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"there are more than {limit:,} {what}, the limit for listing them")


def _refuse_early(game: Game, limit: int, what: str, signed: bool) -> None:
    """Count the rules that random weights pick out, for as long as most of them are new."""
    if game.has_few_rules(limit):
        return
    floats, random = game.as_float, np.random.default_rng(0)
    seen: set[int] = set()
    batch = max(1, min(_MOST_TRIED, _TRIAL_CELLS // (game.n * game.k)))
    for drawn in itertools.count(batch, batch):
        weights = random.exponential(size=(batch, game.m)) ** 2
        weights *= random.choice([-1, 1], weights.shape) if signed else 1
        costs = (weights[:, None] * floats.loss.T) @ floats.likelihood
        close = costs <= costs.min(axis=1, keepdims=True) + PROOF
        seen.update(hash(rule.tobytes()) for rule in close)
        _check(len(seen), limit, what)
        if len(seen) < _MOSTLY_NEW * drawn:
            return


def _cells(game: Game, solid: bool) -> Iterator[tuple[Array, dict[int, list[int]], Cone]]:
    """Each cell's rule, the observations at which several actions would do, and its cone."""
    losses = whole(to_exact(game.loss))[0].T.tolist()
    # Floats within the proof's tolerance tie, so a cell that thin holds an admissible rule but no
    # vertex. Each change in loss is moved by that tolerance, in whole numbers.
    scale, lenience = (1, 0) if game.exact else (round(1 / PROOF), -1 if solid else 1)
    column = cache(lambda x: whole(to_exact(game.likelihood[:, x]))[0].tolist())

    def narrowed(cone: Cone, x: int, action: int, rivals: list[int]) -> Cone | None:
        part: Cone | None = cone
        for rival in rivals:
            terms = zip(column(x), losses[rival], losses[action], strict=True)
            normal = [
                p * (scale * (new - old) + lenience * abs(new - old)) for p, new, old in terms
            ]
            if solid and rival < action and not any(normal):
                return None  # the same point as an earlier action
            if part is None or (part := part.cut(normal, solid)) is None:
                return None
        return part if part is not None and part.has_positive_point() else None

    # A scattered order halves the cells more evenly than sorted likelihood ratios would.
    order = (np.arange(1, game.n + 1) * GOLDEN % 1).argsort()
    blank = np.zeros(game.n, np.min_scalar_type(game.k))
    stack: list[tuple[Cone, Array, Array, dict[int, list[int]]]] = [
        (Cone.orthant(game.m), order, blank, {})
    ]
    while stack:
        cone, undecided, choice, options = stack.pop()
        contenders = _contenders(game.as_float, cone, undecided)
        clear = contenders.sum(axis=0) == 1
        choice[undecided] = contenders.argmax(axis=0)
        undecided, contenders = undecided[~clear], contenders[:, ~clear]
        for index, x in enumerate(undecided.tolist()):
            rivals = np.flatnonzero(contenders[:, index]).tolist()
            parts = {a: narrowed(cone, x, a, rivals) for a in rivals}
            everywhere = [action for action, part in parts.items() if part is cone]
            for action, part in parts.items():
                if part is not None and part is not cone:
                    choice[x] = action
                    stack.append((part, undecided[index + 1 :], choice.copy(), dict(options)))
            if not everywhere:
                break
            choice[x] = everywhere[0]
            if len(everywhere) > 1:
                options[x] = everywhere
        else:
            yield choice, options, cone


def _contenders(floats: Game, cone: Cone, at: Array) -> Array:
    """Rule out, in floats and with a wide margin, actions that one other beats on every ray."""
    rays = np.array([[entry / max(ray) for entry in ray] for ray in cone.rays])
    costs = (rays[:, None] * floats.loss.T) @ floats.likelihood.take(at, axis=1)
    leader = costs[:, costs.sum(axis=0).argmin(axis=0), np.arange(len(at))]
    return np.asarray(~(costs > leader[:, None] * (1 + _WIDE_MARGIN) + UNDERFLOW).all(axis=0))


def _grow(game: Game, limit: int, what: str, passes: Callable[[Game, Array], bool]) -> list[Array]:
    """Both properties pass from a rule to its first few observations, so prune as it grows."""
    rules = [np.zeros(0, np.intp)]
    for x in range(game.n):
        part, longer = game.at(np.arange(x + 1)), []
        for rule, action in itertools.product(rules, range(game.k)):
            if passes(part, candidate := np.append(rule, action)):
                longer.append(candidate)
                _check(len(longer), limit, what)
        rules = longer
    return rules


def _is_admissible(game: Game, choice: Array) -> bool:
    return judge(game, game.pure(choice)).prior is not None


def _is_vertex(game: Game, choice: Array) -> bool:
    """No blend of the switches away from a vertex leaves the risk where it is."""
    change = game.loss[:, None, :] - game.loss[:, choice, None]
    effects = game.likelihood[:, :, None] * change
    moves = (effects != 0).any(axis=0)
    if (~moves & (np.arange(game.k) < choice[:, None])).any():
        return False  # the same point as an earlier rule
    if not moves.any():
        return True
    effects = effects[:, moves] / np.abs(effects[:, moves]).max(axis=0)
    distance = matrix_game(np.vstack([effects, -effects])).value
    return bool(distance > (0 if game.exact else PROOF))
