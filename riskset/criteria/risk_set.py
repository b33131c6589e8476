"""The set of risk vectors of all randomised rules."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from riskset.decision.rule import Rule
from riskset.decision.setting import Setting
from riskset.errors import RiskSetError
from riskset.numbers.arrays import Array, Number, public_array, to_float
from riskset.numbers.printing import plain, shortened, vector
from riskset.numbers.tolerances import CONTINUOUS, PROOF
from riskset.solvers import membership
from riskset.solvers.boundary import Boundary, outline
from riskset.solvers.enumeration import vertex_choices
from riskset.solvers.game import Game
from riskset.vocabulary.display import Shown

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Points = tuple[tuple[Number, ...], ...]


def _points(array: Array) -> Points:
    return tuple(zip(*public_array(array).T.tolist(), strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class RiskSet(Shown):
    """Always in losses: for a payoff table, the points are minus the expected payoffs."""

    setting: Setting

    @cached_property
    def _corners(self) -> Array:
        game = self.setting.game
        if game.m == 2:
            return outline(game)
        risks = {tuple(game.risk(game.pure(choice))) for choice in vertex_choices(game)}
        return np.array(sorted(risks), game.loss.dtype)

    @cached_property
    def vertices(self) -> Points:
        """With two states, anticlockwise from the left end of the lower boundary; else sorted."""
        return _points(self._corners)

    def _plane(self, what: str) -> Game:
        game = self.setting.game
        if game.m != 2:
            raise RiskSetError(f"{what} needs two states, and this problem has {game.m}")
        return game

    @cached_property
    def lower_boundary(self) -> Points:
        """With two states, the admissible vertices from left to right."""
        return _points(Boundary(self._plane("the lower boundary")).vertices())

    @cached_property
    def geometry(self) -> "BaseGeometry":
        """With two states, the set as a shapely Point, LineString or Polygon, in floats."""
        import shapely

        self._plane("the geometry")
        points = to_float(self._corners)
        if not np.isfinite(points).all():
            raise RiskSetError("the risks are too large for the floats of a shapely geometry")
        if len(points) < 3:
            return shapely.Point(points[0]) if len(points) == 1 else shapely.LineString(points)
        polygon = shapely.Polygon(points)
        # Rounding can fold vertices in thin tails over one another.
        return polygon if polygon.is_valid else shapely.MultiPoint(points).convex_hull

    def projection(self, first: Any, second: Any) -> "RiskSet":
        """The set of risks in two of the states."""
        return RiskSet(self.setting.in_states([first, second]))

    def _nearest(self, point: Any) -> Rule | None:
        target = self.setting.read_vector(point, "the point")
        setting = self.setting.matching(target)
        game = setting.game
        room = 0 if game.exact else PROOF * game.regret.max() + 1e-15 * np.abs(game.loss).max()
        if setting.experiment.continuous:
            room += CONTINUOUS * game.regret.max()  # a continuous boundary bulges between the cells
        strategy = membership.rule_at(game, target, room)
        return None if strategy is None else Rule(setting, strategy)

    def contains(self, point: Any) -> bool:
        return self._nearest(point) is not None

    __contains__ = contains

    def rule_at(self, point: Any) -> Rule:
        """A rule with this risk."""
        rule = self._nearest(point)
        if rule is None:
            shown = vector(self.setting.read_vector(point, "the point"))
            raise RiskSetError(f"no rule has the risk {shown}: it is outside the risk set")
        return rule

    def _facts(self) -> tuple[str, dict[str, Any]]:
        game = self.setting.game
        facts = {"states": shortened(self.setting.states.values, show=plain)}
        if game.has_few_rules(300) and game.m <= 5:
            facts["vertices"] = shortened([vector(point) for point in self.vertices])
        if game.m == 2 and game.n <= 10_000:
            facts["lower boundary"] = shortened([vector(point) for point in self.lower_boundary])
        return "Risk set" + (", in losses" if self.setting.terms.is_gain else ""), facts
