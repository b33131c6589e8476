"""Branch and bound over the non-random rules of a part, one observation at a time.

A node is a partial rule, held as a vector of lower bounds that its remaining actions can only
raise: the rows' levels, their priced sum, and the total risk that breaks ties. Each depth keeps at
most so many nodes. A pass that has to drop some still gives its best rule, with the least bound
that it dropped.
"""

import math
from typing import NamedTuple

import numpy as np

from riskset.numbers.arrays import Array, Scalar, divided, is_exact, whole
from riskset.numbers.tolerances import TIE
from riskset.solvers.nonrandom import pareto
from riskset.solvers.part import Part

_PRICED, _TOTAL = -2, -1  # a node's last two entries
_WIDTHS = (8, 128, 4096, 10**6)  # nodes per depth; each pass's rule prunes the next, wider one
_BUDGET = 12_000_000  # additions of long integers in one pass, which take about a second
_MACHINE_SPEED = 4  # times as many additions, of floats or 64-bit integers
_FEW_ROWS = 4  # with more, partial rules seldom dominate one another
_FEW_OBSERVATIONS = 30  # unless there are so few that ties between rules are common
_MOST_OBSERVATIONS = 200  # for which comparing more than two rows pays
_PATIENCE = 3  # how far the estimate of a complete pass may pass the budget, as a power
_MOST_COMPARED = 8_000  # nodes, for dominance among more than two rows
_COMPARISONS = 1_000_000_000  # of such nodes in one search, which take about half a second
_NODE_COST = 30  # additions that handling one node costs, besides its own rows
_WORD_BITS = 64
_LARGEST_SUM = 2**62  # that 64-bit integers hold with room for one more addition


class Outcome(NamedTuple):
    """Each observation's pair in the best rule found, if any beats the incumbent; and the least
    bound of the nodes that were dropped, if any could."""

    chosen: Array | None
    dropped: Scalar | None


class Search:
    """``score`` is the incumbent's value and total risk, in the part's terms. With ``avoided``,
    the search is for any other rule that is as good. ``all_states`` says that the rows are the
    risks, from which the total follows."""

    def __init__(
        self,
        part: Part,
        prices: Array,
        score: tuple[Scalar, Scalar],
        all_states: bool,
        avoided: Array | None = None,
    ) -> None:
        self.part, self.avoided, self.exact = part, avoided, is_exact(prices)
        self.all_states, rows = all_states, len(part.rows)
        self.compares = rows <= 2 or (rows <= _FEW_ROWS and len(part.starts) <= _MOST_OBSERVATIONS)
        steps = np.column_stack([part.effects, part.effects.dot(prices), part.totals])
        least = np.minimum.reduceat(steps, part.starts)
        root = least.sum(axis=0)
        root[:_TOTAL] += np.append(part.offset, part.offset.dot(prices))
        best = root * 0
        best[_PRICED:] = score
        numbers, self.unit = whole(np.vstack([root, best, steps - least[part.owner]]))
        self.cost, self.comparisons = len(root) + _NODE_COST, 0
        self.room = np.zeros(len(root), object)
        if not self.exact:
            magnitude = part.magnitude + part.scored * abs(score[0])
            self.room = TIE * np.append(magnitude, [magnitude @ prices, abs(score[1])])
        elif np.abs(numbers).sum(axis=0).max() < _LARGEST_SUM:
            numbers = numbers.astype(np.int64)
        else:
            self.cost = _MACHINE_SPEED * (self.cost + self.unit.bit_length() // _WORD_BITS)
        self.root, self.steps = numbers[0], numbers[2:]
        self.value, self.total = numbers[1, _PRICED], numbers[1, _TOTAL]
        self.value_room = self.room[_PRICED]

    def run(self) -> Outcome:
        """Widen the passes for as long as that can help."""
        found = None
        dropped: Scalar | None = None
        for width in _WIDTHS:
            before, (chosen, dropped, hopeful) = dropped, self._pass(width)
            if before is not None and dropped is not None:
                dropped = max(before, dropped)
            found = found if chosen is None else chosen
            if dropped is None or not hopeful or (self.avoided is not None and found is not None):
                break
        if dropped is not None and self.exact:
            dropped = divided(int(dropped), self.unit)
        return Outcome(found, dropped)

    def _bounds(self, nodes: Array) -> Array:
        levels = nodes[:, :_PRICED][:, self.part.scored]
        return np.asarray(np.maximum(levels.max(axis=1), nodes[:, _PRICED]))

    def _promising(self, nodes: Array) -> Array:
        caps = np.flatnonzero(~self.part.scored)
        within_caps = (nodes[:, caps] <= self.room[caps]).all(axis=1)
        return np.asarray(within_caps & self._beats(self._bounds(nodes), nodes[:, _TOTAL]))

    def _beats(self, bounds: Array, totals: Array) -> Array:
        as_good = bounds <= self.value + self.value_room
        if self.avoided is not None:
            return np.asarray(as_good)
        lighter = totals < self.total - self.room[_TOTAL]
        return np.asarray((bounds < self.value - self.value_room) | (as_good & lighter))

    def _pass(self, width: int) -> tuple[Array | None, Scalar | None, bool]:
        """The best rule, the least bound dropped, and whether a wider pass is worth trying."""
        part = self.part
        viable = self._promising(self.root + self.steps)
        counts = np.add.reduceat(viable.astype(int), part.starts)
        if not counts.all():
            return None, None, False
        pairs = np.flatnonzero(viable)
        firsts = counts.cumsum() - counts
        picks, forced = pairs[firsts], counts == 1
        nodes = (self.root + self.steps[picks[forced]].sum(axis=0))[None]
        stakes = np.maximum.reduceat(part.effects.max(axis=1) * viable, part.starts)
        depths = np.flatnonzero(~forced)
        depths = depths[(-stakes[depths]).argsort(kind="stable")]
        most = max(
            _WIDTHS[0], _MACHINE_SPEED * _BUDGET // (self.cost * max(1, counts[depths].sum()))
        )
        # When looking for a rival, the known rule's own branch must not crowd out its equals.
        avoided = np.full(len(picks), -1) if self.avoided is None else self.avoided
        own = np.array([self.avoided is not None and (picks == avoided)[forced].all()])
        history, floors, thinning = [], [], 0.0
        for depth in depths:
            options = pairs[firsts[depth] : firsts[depth] + counts[depth]]
            nodes = (nodes[:, None] + self.steps[options]).reshape(-1, len(self.root))
            own = (own[:, None] & (options == avoided[depth])).ravel()
            promising = self._promising(nodes)
            kept = self._undominated(nodes, np.flatnonzero(promising & ~own))
            if len(kept) > min(width, most):
                thinning += math.log(len(kept) / min(width, most))
                kept, rest = np.split(self._ranked(nodes, kept), [min(width, most)])
                floors.append(nodes[rest[0]])
                if width > _WIDTHS[0] and not self._is_hopeful(thinning, most / min(width, most)):
                    # The narrowest pass has given a rule; a pass that cannot prove one is wasted.
                    return None, self._bounds(np.vstack([*floors, nodes[kept[0]]])).min(), False
            kept = np.concatenate([kept, np.flatnonzero(promising & own)])
            nodes, own = nodes[kept], own[kept]
            history.append((kept // len(options), options[kept % len(options)]))
        leaves, chosen = np.flatnonzero(self._promising(nodes) & ~own), None
        if len(leaves):
            bounds = self._bounds(nodes[leaves])
            leaves = leaves[bounds <= bounds.min() + self.value_room]
            leaf = leaves[nodes[leaves, _TOTAL].argmin(keepdims=True)]
            picks[depths] = pareto.trace(history, leaf)[0]
            chosen, self.value, self.total = picks, bounds.min(), nodes[leaf[0], _TOTAL]
        lost = np.array(floors, nodes.dtype).reshape(-1, len(self.root))
        bounds = self._bounds(lost)
        bounds = bounds[self._beats(bounds, lost[:, _TOTAL])]
        return chosen, bounds.min() if len(bounds) else None, width < most

    def _is_hopeful(self, thinning: float, spare: float) -> bool:
        """The thinning so far estimates, as a logarithm, how much wider a complete pass is."""
        return self.compares or thinning < _PATIENCE * (1 + math.log(spare))

    def _undominated(self, nodes: Array, among: Array) -> Array:
        rows = len(self.part.rows)
        if not self.compares and len(self.part.starts) > _FEW_OBSERVATIONS:
            return among
        if len(among) < 2 or (rows > 2 and len(among) * max(1, rows // _FEW_ROWS) > _MOST_COMPARED):
            return among
        self.comparisons += len(among) ** 2 * (rows > 2)
        if self.comparisons > _COMPARISONS:
            self.compares = False
            return among
        columns = [*range(rows), *([] if self.all_states else [_TOTAL])]
        return np.asarray(among[pareto.front(nodes[among][:, columns], repeats=False)])

    def _ranked(self, nodes: Array, among: Array) -> Array:
        among = among[nodes[among, _TOTAL].argsort(kind="stable")]
        return np.asarray(among[self._bounds(nodes[among]).argsort(kind="stable")])
