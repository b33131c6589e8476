"""Minimax estimation on an interval of θ, under squared or weighted squared loss.

Any prior's Bayes risk is a lower bound on the minimax risk, and any estimator's largest risk is an
upper bound. Starting from a coarse grid of atoms, the weights are made least favourable and the
peaks of their Bayes estimator's risk become new atoms, until the bounds meet.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riskset.errors import LimitError, RiskSetError, SolverError
from riskset.estimation.curves import RiskCurve
from riskset.estimation.family import Family
from riskset.estimation.inputs import Function, positive, quiet, remembering
from riskset.estimation.losses import Loss
from riskset.estimation.priors import BayesEstimator, Prior, heavy, merged, moment_matches
from riskset.estimation.search import PEAK_TOLERANCE, Span, climbed, distinct, peaks_of
from riskset.estimation.tabulation import Mesh
from riskset.estimation.weights import least_favorable
from riskset.numbers.arrays import Array, public_array
from riskset.numbers.printing import shortened
from riskset.vocabulary.display import Shown

MAX_ATOMS = 800
MAX_GRID = 2000  # about 250 standard errors
_FEW_ATOMS = 250  # up to here it is cheap to do far better than the tolerance


@dataclass(frozen=True, eq=False, repr=False)
class MinimaxEstimator(Shown):
    """``estimator`` is Bayes for ``prior``. ``bounds`` hold the minimax risk between them: the
    prior's Bayes risk, and the estimator's largest risk over the whole interval."""

    estimator: BayesEstimator
    prior: Prior
    bounds: tuple[float, float]
    tolerance: float
    curve: RiskCurve

    @property
    def value(self) -> float:
        """The estimator's largest risk."""
        return self.bounds[1]

    @property
    def gap(self) -> float:
        return 1 - self.bounds[0] / self.bounds[1] if self.bounds[1] else 0.0

    @property
    def converged(self) -> bool:
        return self.gap <= self.tolerance

    def risk(self, theta: Any) -> Any:
        return self.curve(theta)

    def _facts(self) -> tuple[str, dict[str, Any]]:
        low, high = self.curve.interval
        atoms, weights = self.prior
        steps = np.diff(np.r_[low - (high - low), atoms, high + (high - low)])
        places = 3 - np.floor(np.log10(np.minimum(steps[:-1], steps[1:]).clip(1e-300))).astype(int)
        pairs = [
            f"{round(atom, digits) + 0:.12g}: {weight:.4g}"
            for atom, digits, weight in zip(atoms, places, weights, strict=True)
        ]
        title = "Minimax estimator" if self.converged else "Best estimator found"
        short = "" if self.converged else f", short of the tolerance {self.tolerance:g}"
        return f"{title} for θ in [{low:g}, {high:g}]", {
            "largest risk": f"{self.value:.7g}",
            "minimax risk": f"at least {self.bounds[0]:.7g}",
            "relative gap": f"{self.gap:.1e}{short}",
            "least favourable prior": shortened(pairs),
        }


def minimax_estimator(
    model: Any,
    interval: Any,
    weight: Any = None,
    *,
    loss: str = "squared",
    of: Any = None,
    tolerance: float = 1e-6,
) -> MinimaxEstimator:
    """The estimator of θ, or of ``of(θ)``, with the least largest risk on the interval.

    ``model`` maps θ to a frozen scipy.stats distribution, and ``weight(θ)`` multiplies the loss.

    >>> from scipy.stats import norm
    >>> best = minimax_estimator(lambda theta: norm(theta, 1), (-1, 1))
    >>> round(best.value, 7), best.prior.atoms, round(best.estimator(0.5), 6)
    (0.4495995, array([-1.,  1.]), 0.462117)
    """
    family, criterion = Family(model), Loss(loss, of, weight)
    if criterion.kind == "absolute":
        raise RiskSetError("minimax_estimator needs squared, weighted or relative loss")
    tolerance = positive(tolerance, "tolerance")
    if not 1e-8 <= tolerance < 1:
        raise RiskSetError(f"tolerance must be at least 1e-8 and below 1, not {tolerance:g}")
    with quiet():
        game = _Game(family, criterion, Span.read(interval, family, criterion))
        trial = _thinned(_exchange(game, tolerance), tolerance)
        bounds, curve = trial.verified()
    if not bounds[1] <= 2 * bounds[0]:
        raise SolverError(
            f"no estimator was found with a bounded risk near θ = {curve.worst_theta:.6g}"
        )
    prior = Prior(*map(public_array, trial.prior))
    return MinimaxEstimator(trial.estimator, prior, bounds, tolerance, curve)


class _Game:
    """The model on a grid of θ fine enough that neighbours are hard to tell apart."""

    def __init__(self, family: Family, loss: Loss, span: Span) -> None:
        self.family, self.loss, self.span = family, loss, span
        grid = _resolving_grid(family, span)
        self.cover, self.scan = np.unique(np.r_[grid[::4], grid[-1]]), span.with_ends(grid)
        inside = np.r_[self.scan, 0] if span.low < 0 < span.high else self.scan
        undefined = ~np.isfinite(loss.weight(inside) + loss.target(inside))
        if undefined.any():
            raise RiskSetError(f"the loss is undefined at θ = {inside[undefined][0]:g}")
        self.mesh = Mesh.covering(family, self.cover)
        ends = np.array([span.low, span.high])
        poles = ~np.isfinite(loss.weight(ends)) & np.isfinite(loss.target(ends))
        self.pins = [end for end in ends[poles] if family.allows(end)]

    def estimator(self, prior: Prior) -> BayesEstimator:
        return BayesEstimator(self.family, self.loss, prior, self.pins, self.mesh.points[[0, -1]])

    def solve(self, atoms: Array, tolerance: float) -> "_Trial":
        """The least favourable prior on these atoms."""
        mesh, x, table = self.mesh.table(self.family.rows(atoms))
        table, targets = table * self.loss.weight(atoms)[:, None], self.loss.target(atoms)
        forced = self.estimator(Prior(atoms, np.ones(len(atoms)))).pinned(x)
        free = np.isnan(forced)
        fixed = (table[:, ~free] * (forced[~free] - targets[:, None]) ** 2).sum(axis=1)
        weights = least_favorable(table[:, free], targets - targets.mean(), fixed, tolerance)
        return _Trial(self, Prior(atoms, weights), mesh)

    def risk_function(self, estimator: BayesEstimator, mesh: Mesh) -> Function:
        estimate = remembering(estimator.at)

        def risks(thetas: Array) -> Array:
            _, x, table = mesh.table(self.family.rows(thetas))
            estimates = estimate(x)
            errors = np.nan_to_num(estimates) - self.loss.target(thetas)[:, None]
            risks = self.loss.weight(thetas) * np.einsum("ij,ij,ij->i", table, errors, errors)
            return np.where(table @ np.isnan(estimates) > 1e-30, np.inf, risks)

        # In batches, because each θ may add panels that the others have no use for.
        return remembering(
            lambda t: np.concatenate([risks(part) for part in np.array_split(t, 1 + len(t) // 48)])
        )


class _Trial:
    """A prior, with its Bayes estimator's risks at the grid, the atoms and between them."""

    def __init__(self, game: _Game, prior: Prior, mesh: Mesh | None = None) -> None:
        self.game, self.prior, self.estimator = game, prior, game.estimator(prior)
        self.mesh = mesh or game.mesh.table(game.family.rows(prior.atoms))[0]
        self.risk = game.risk_function(self.estimator, self.mesh)
        thetas = self._probes(2)
        top = self.risk(thetas).max()
        self.value = float(prior.weights @ self.risk(prior.atoms))
        precision = max(1 - self.value / top, PEAK_TOLERANCE)
        self.thetas, self.risks, _ = climbed(self.risk, thetas, precision)

    def _probes(self, parts: int) -> Array:
        atoms = self.prior.atoms
        between = atoms[:-1, None] + np.diff(atoms)[:, None] * np.arange(1, parts) / parts
        return distinct(np.r_[self.game.scan, atoms, between.ravel()])

    @cached_property
    def peaks(self) -> tuple[Array, Array]:
        """The places and heights of the local maxima, each from a parabola through three risks."""
        t, r, i = self.thetas, self.risks, peaks_of(self.risks)
        rise, fall = (r[i] - r[i - 1]) / (t[i] - t[i - 1]), (r[i + 1] - r[i]) / (t[i + 1] - t[i])
        bend = (rise - fall) / (t[i + 1] - t[i - 1])
        places = (t[i - 1] + t[i]) / 2 + rise / (2 * bend)
        return places, r[i] + bend * (places - t[i]) ** 2

    @cached_property
    def gap(self) -> float:
        if not 0 < self.risks.max() < np.inf:
            return float(self.risks.max() > 0)
        top = max(self.risks.max(), self.peaks[1].max(initial=0))
        return float(1 - self.value / top)

    def new_atoms(self, aim: float) -> Array:
        """The peaks that stand above the Bayes risk, highest first."""
        places, heights = self.peaks
        excess = max(aim / 2, self.gap / 6)
        high = heights > (1 + excess) * self.value
        return np.asarray(places[high][heights[high].argsort()[::-1]])

    def verified(self) -> tuple[tuple[float, float], RiskCurve]:
        """The bounds, from a finer search and finer panels, widened by the error of both."""
        game, mesh, risk, error = self.game, self.mesh, self.risk, 0.0
        coarse = risk(game.scan)
        for _ in range(0 if game.family.rows(game.cover).discrete else 4):
            mesh = mesh.halved()
            finer = game.risk_function(self.estimator, mesh)
            fine = finer(game.scan)
            error = np.abs(fine - coarse).max()
            if error <= 1e-9 * fine.max():
                break
            risk, coarse = finer, fine
        probes = distinct(np.r_[self._probes(4), self.thetas])
        thetas, risks, unseen = climbed(risk, probes, max(PEAK_TOLERANCE, self.gap / 50))
        margin = 2 * error + 2 * PEAK_TOLERANCE * risks.max()
        low = max(self.prior.weights @ risk(self.prior.atoms) - margin, 0)
        high = game.span.largest(thetas, risks)[0] + unseen + margin
        return (float(low), float(high)), RiskCurve(risk, game.span, thetas)


def _resolving_grid(family: Family, span: Span) -> Array:
    """Split steps of θ until no distribution function moves by more than 0.08 in one."""
    grid = span.even(129)
    while len(grid) <= MAX_GRID:
        before, after = family.rows(grid[:-1]), family.rows(grid[1:])
        x = before("ppf", np.array([0.03, 0.25, 0.5, 0.75, 0.97]))
        coarse = np.abs(after("cdf", x) - before("cdf", x)).max(axis=1) > 0.08
        coarse &= np.diff(grid) > 1e-12 * np.maximum(np.abs(grid[1:]), grid[-1] - grid[0])
        if not coarse.any():
            return grid
        grid = np.union1d(grid, (grid[:-1] + np.diff(grid) / 2)[coarse])
    raise LimitError(
        f"the interval is so wide, for data this precise, that it needs more than {MAX_GRID:,} "
        "values of θ; narrow it"
    )


def _exchange(game: _Game, tolerance: float) -> _Trial:
    best = trial = game.solve(game.cover, 1e-5)
    for _ in range(40):
        count = len(trial.prior.atoms)
        aim = tolerance * (1e-3 if count < _FEW_ATOMS else 0.9)
        added = trial.new_atoms(aim)[: MAX_ATOMS - count]
        if trial.gap <= aim or count == MAX_ATOMS:
            break
        trial = game.solve(np.union1d(trial.prior.atoms, added), max(trial.gap / 300, aim / 30))
        best = min(best, trial, key=lambda each: each.gap)
    return best


def _hilltops(trial: _Trial) -> Iterator[_Trial]:
    """One atom on each hill of the risk curve; where that is off the tops, add them and merge."""
    for least in (1e-6, 1e-6, 1e-10):
        hills = heavy(merged(trial.prior, trial.thetas, trial.risks), least)
        yield (tops := trial.game.solve(hills.atoms, 1e-12))
        if tops.gap < 1e-3:
            trial = trial.game.solve(np.union1d(hills.atoms, tops.new_atoms(0)), 1e-12)


def _thinned(trial: _Trial, tolerance: float) -> _Trial:
    """A prior on as few atoms as can be found that does nearly as well."""
    game, prior = trial.game, trial.prior
    allowed = max(tolerance / 100, min(10 * trial.gap, 0.9 * tolerance), 1.01 * trial.gap)

    def first_good(trials: Iterable[_Trial], gap: float) -> _Trial | None:
        return next((each for each in trials if each.gap <= gap), None)

    lighter = (_Trial(game, heavy(prior, least)) for least in (1e-6, 1e-9))
    if len(prior.atoms) > 2 * _FEW_ATOMS:
        return first_good(lighter, allowed) or trial
    best = first_good(_hilltops(trial), max(allowed, tolerance / 4))
    best = best or first_good(lighter, allowed) or trial
    ends = prior.atoms[[0, -1]][~np.array(game.span.open)]
    rules = moment_matches(prior, ends, min(len(best.prior.atoms) - 1, 100))
    return first_good((_Trial(game, rule) for rule in rules), allowed) or best
