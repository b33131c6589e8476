"""Applying a rule to observations."""

from typing import Any

import numpy as np

from riskset.errors import RiskSetError
from riskset.experiments.experiment import Experiment
from riskset.numbers.arrays import to_float
from riskset.solvers.strategy import Strategy
from riskset.tables.labels import Labels


def decide(experiment: Experiment, strategy: Strategy, actions: Labels, x: Any, rng: Any) -> Any:
    """The action for one observation, or an array of them for many; see `Rule.decide`."""
    k = len(actions)
    if x is None and not experiment.has_data:
        x = 0
    elif x is None and experiment.observations.find(None) is None:
        raise RiskSetError("the problem has data, so decide needs an observation")
    columns = experiment.locate(x)
    picks = np.array(strategy.choice[columns], np.intp, ndmin=1)
    split = picks >= k
    if split.any():
        totals = to_float(strategy.shares).cumsum(axis=1)[picks[split] - k]
        try:
            draws = np.random.default_rng(rng).random(len(totals))[:, None] * totals[:, -1:]
        except (TypeError, ValueError):
            raise RiskSetError("rng must be a seed from 0 up, or a NumPy generator") from None
        picks[split] = (totals <= draws).sum(axis=1)
    if np.ndim(columns) == 0:
        return actions[picks[0]]
    labels = np.fromiter(actions, object)
    simple = {type(label) for label in labels} in ({int}, {float}, {bool}, {str})
    return (np.array(labels.tolist()) if simple else labels)[picks]
