"""From the arguments of ``Problem`` to a checked setting."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, quote
from riskset.numbers.arrays import Array, is_exact, survives_rounding
from riskset.numbers.reading import MAX_EXACT_DRAWS, is_small_integers, settle
from riskset.numbers.tails import as_floats
from riskset.problem.labels import Labels
from riskset.problem.memory import FLOAT_BYTES, OBJECT_BYTES, check_memory
from riskset.problem.orientation import Clue, orient_likelihood, orient_loss, split_prior
from riskset.problem.probabilities import distributions
from riskset.problem.setting import Setting
from riskset.problem.spaces import Line, Source, Space
from riskset.problem.tables import Table, as_mapping, is_list, read_table
from riskset.solvers.game import Game

_LARGEST_FLOAT_LOSS = 1e150


def build(
    quantity: str,
    table: Any,
    likelihood: Any,
    labels: Mapping[str, Iterable[Any] | None],
    rows: str | None,
    exact: bool | None,
    prior: Any,
) -> tuple[Setting, Any]:
    """The setting, and the prior: the one given, or else one found in a table."""
    if rows not in (None, "states", "actions"):
        raise RiskSetError(f'rows must be "states" or "actions", not {quote(rows)}')
    given = {kind: Labels(kind, values) for kind, values in labels.items() if values is not None}
    states, actions, observations = (
        given[kind].values if kind in given else None for kind in ("state", "action", "observation")
    )
    reserved = (states or (), actions or ())
    keyed_prior = as_mapping(prior)
    hint = states or (None if keyed_prior is None else list(keyed_prior))

    if (
        is_list(likelihood)
        and getattr(likelihood, "ndim", 1) == 1
        and not isinstance(likelihood, Table)
    ):
        likelihood = as_mapping(likelihood) or list(likelihood)  # a generator is read only once
    models = _distribution_list(likelihood)
    chances = None
    chance_clues: list[Clue] = []
    if models is not None:
        hint = hint or models.rows
        if exact:
            raise RiskSetError("scipy.stats distributions give floats, so exact=True cannot be met")
    elif likelihood is not None:
        chances, found, chance_clues = split_prior(_read(likelihood, "likelihood"), reserved)
        prior = found if prior is None else prior
    elif observations is not None:
        raise RiskSetError("observations are listed, but there is no likelihood")

    losses = None
    if not callable(table):
        losses, found, clues = split_prior(_read(table, quantity), reserved)
        prior = found if prior is None else prior
        losses = orient_loss(losses, clues, hint, actions, models or chances, rows)
        hint = hint or losses.rows
    if chances is not None:
        chances = orient_likelihood(chances, chance_clues, hint, observations, rows)

    state_labels = given.get("state") or _labels("state", 0, losses, chances, models)
    action_labels = given.get("action") or _labels("action", 1, losses)
    _check_size(len(state_labels), len(action_labels), losses, models or chances, exact)
    losses = losses or _tabulated(table, quantity, state_labels, action_labels)
    entries = losses.checked(state_labels, action_labels)
    if exact is None and len(entries) > MAX_EXACT_DRAWS and is_small_integers(entries):
        exact = False  # floats hold them all, and are some fifty times quicker

    # Whole numbers that floats would blur keep the problem exact, whatever the likelihood is.
    def is_delicate() -> bool:
        if exact is not None or is_small_integers(entries):
            return False
        loss = settle(entries, exact)
        return is_exact(loss) and not survives_rounding(loss)

    space, probabilities = Space(Labels("observation", range(1))), None
    if models is not None:
        space, probabilities = _line(models, state_labels, observations)
        if is_delicate():
            raise RiskSetError(
                f"{quantity}: distributions need floats, which cannot hold these entries; "
                "shift or rescale them"
            )
    elif chances is not None:
        space = Space(given.get("observation") or _labels("observation", 1, chances))
        cells = chances.checked(state_labels, space.labels)
        probabilities = distributions(cells, exact, chances.name, state_labels, space.labels)
        if not is_exact(probabilities) and is_delicate():
            probabilities = distributions(cells, True, chances.name, state_labels, space.labels)

    in_floats = probabilities is not None and not is_exact(probabilities)
    loss = settle(entries, False if in_floats else exact)
    if probabilities is not None and not in_floats and not is_exact(loss):
        probabilities = as_floats(probabilities)
    if not is_exact(loss) and np.abs(loss).max() > _LARGEST_FLOAT_LOSS:
        raise LimitError(f"{quantity}: entries past 1e150 need exact=True")
    loss = np.array(-loss if quantity == "payoff" else loss, order="C")
    setting = Setting(
        Game(loss, probabilities),
        state_labels,
        action_labels,
        space,
        quantity,
        has_data=likelihood is not None,
        forced=bool(exact),
    )
    return setting, prior


def _read(raw: Any, name: str) -> Table:
    """A table that is too large by itself is refused before any pass over its cells."""
    table = read_table(raw, name)
    height, width = table.cells.shape
    what = f"{table.name}, with {height:,} × {width:,} entries,"
    check_memory(what, height * width * FLOAT_BYTES, "use fewer rows or columns")
    return table


def _check_size(m: int, k: int, loss: Table | None, data: Table | None, exact: bool | None) -> None:
    """``loss`` is None for a function. Distributions count their cells once they are cut."""
    n = 1 if data is None else data.cells.shape[1]
    kinds = ["O" if loss is None else loss.cells.dtype.kind]
    kinds += [] if data is None else [data.cells.dtype.kind]
    in_floats = "f" in kinds if exact is None else not exact
    sizes = [FLOAT_BYTES if in_floats and kind != "O" else OBJECT_BYTES for kind in kinds]
    what = f"a problem of {m:,} states and {k:,} actions"
    check_memory(
        what if n == 1 else f"{what}, with {n:,} observations,",
        m * (k * sizes[0] + n * sizes[-1]),
        "use smaller tables" + (", or arrays of floats" if OBJECT_BYTES in sizes else ""),
    )


def _labels(kind: str, axis: int, *tables: Table | None) -> Labels:
    present = [table for table in tables if table is not None]
    if not present:
        raise RiskSetError(f"a loss given as a function needs the list of {kind}s")
    for table in present:
        if (own := table.columns if axis else table.rows) is not None:
            try:
                return Labels(kind, own)
            except RiskSetError as error:
                raise RiskSetError(f"{table.name}, {error}") from None
    return Labels(kind, range(present[0].cells.shape[axis]))


def _tabulated(function: Callable[..., Any], name: str, states: Labels, actions: Labels) -> Table:
    values = (function(state, action) for state in states for action in actions)
    cells: Array = np.fromiter(values, object)
    return read_table(Table(name, cells.reshape(len(states), len(actions))), name)


def _distribution_list(likelihood: Any) -> Table | None:
    """Frozen distributions, one per state, as a table of one column; None for anything else."""
    if hasattr(likelihood, "cdf"):
        raise RiskSetError("likelihood needs a list of distributions, one per state")
    if not isinstance(likelihood, list | Mapping):
        return None
    models = list(likelihood.values() if isinstance(likelihood, Mapping) else likelihood)
    if not any(hasattr(model, "cdf") and not is_list(model) for model in models):
        return None
    rows = list(likelihood) if isinstance(likelihood, Mapping) else None
    return Table("likelihood", np.fromiter(models, object)[:, None], rows)


def _line(models: Table, states: Labels, observations: Sequence[Any] | None) -> tuple[Line, Array]:
    from riskset.problem.models.distributions import source_of

    if observations is not None:
        raise RiskSetError("distributions bring their own observations; leave that list out")
    frozen = models.cells[:, 0].tolist()
    if models.rows is not None:
        frozen = [frozen[place] for place in states.order(models.rows, "likelihood")]
    if len(frozen) != len(states):
        raise RiskSetError(f"likelihood has {len(frozen)} distributions for {len(states)} states")
    source: Source = source_of(frozen, states)
    return Line(source, source.edges), source.table
