"""Settings for the problems that have a constructor of their own."""

from itertools import compress
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, quote
from riskset.numbers.arrays import Array, is_exact, like, to_exact, to_float, zeros
from riskset.numbers.printing import vector
from riskset.numbers.reading import settle
from riskset.problem.labels import Labels
from riskset.problem.models import counts
from riskset.problem.models.scores import Scores
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line, Source
from riskset.problem.tables import is_list, read_vector
from riskset.solvers.game import Game


def _error_loss(null: Array, costs: Any, exact: bool | None) -> Array:
    """The first cost for the second action in the null; the second for the first action outside."""
    read = settle(read_vector(costs, Labels("error type", ["I", "II"]), "costs"), exact)
    if not (read > 0).all():
        raise RiskSetError(f"both costs must be positive, not {vector(read)}")
    loss = zeros(read, (len(null), 2))
    loss[null, 1], loss[~null, 0] = read
    return loss


def as_test(setting: Setting, null: Any, costs: Any) -> Setting:
    states = setting.states
    if null is None:
        null = [states[0]]
    elif states.find(null) is not None or not (is_list(null) or isinstance(null, set)):
        null = [null]
    null = list(null)
    if len(null) == len(states) and all(isinstance(each, bool | np.bool_) for each in null):
        null = list(compress(states, null))
    mask = np.isin(np.arange(len(states)), [states.index(state) for state in null])
    if mask.all() or not mask.any():
        fault = "holds every state, which leaves no alternative" if mask.all() else "is empty"
        raise RiskSetError(f"the null {fault}")
    return setting.with_loss(
        _error_loss(mask, costs, setting.forced or (None if setting.game.exact else False))
    )


def classifier(
    labels: Any, scores: Any, costs: Any, weights: Any, positive: Any
) -> tuple[Setting, Array]:
    source = Scores(labels, scores, weights, positive)
    loss = _error_loss(np.array([True, False]), costs, None if source.exact else False)
    game = Game(loss, source.table if is_exact(loss) else to_float(source.table))
    actions = Labels("action", source.classes)
    totals = like(loss, to_exact(source.totals))
    return Setting(game, source.classes, actions, Line(source, source.edges)), totals / totals.sum()


def _on(setting: Setting, source: Source) -> Setting:
    return setting.with_data(source.table, Line(source, source.edges))


def repeated(setting: Setting, n: Any) -> Setting:
    n = counts.whole_number(n, "the number of observations", 1)
    if not setting.has_data:
        raise RiskSetError("iid needs a problem with data")
    if n > counts.MAX_DRAWS:
        raise LimitError(f"iid({quote(n)}) is past the limit of {counts.MAX_DRAWS:,} draws")
    if n == 1:
        return setting
    if isinstance(setting.space, Line):
        from riskset.problem.models import distributions, ratios

        source = setting.space.source
        if isinstance(source, distributions.Continuous):
            return _on(setting, ratios.SampleRatio(source, n))
        if isinstance(source, distributions.Discrete) and (
            total := distributions.sum_of(source, n)
        ):
            return _on(setting, total)
    return counts.repeated(setting, n)
