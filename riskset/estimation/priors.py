"""Priors on a few atoms, their Bayes estimators, and ways to make do with fewer atoms.

w is the loss's weight and g the quantity to estimate. Atoms are dropped, merged, or replaced by a
Gauss rule for the prior, which comes from the Lanczos iteration and the Golub-Welsch method.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh_tridiagonal

from riskset.errors import RiskSetError
from riskset.estimation.inputs import Values, numbers, returned
from riskset.estimation.losses import Loss
from riskset.estimation.search import peaks_of
from riskset.experiments.distribution_family import Family
from riskset.experiments.scipy_adapter import quiet
from riskset.numbers.arrays import Array

_BLOCK = 200_000  # log densities at a time, to bound the memory used
_FARTHEST = 1e5  # times the range of x; further out, rounding hides differences of log densities
_UNDRAWN_TAIL = 0.002  # the probability left out at each side of a graph
_GRAPH_POINTS = 400  # enough for a smooth line
_DOMINANT = 0.99  # an end with this share of its peak's mass keeps its place
_ROUNDING = 1e-14  # a smaller weight is what solving for the ends' weights left of 0
_SIZES_PER_DOUBLING = 6  # about; each rule tried costs a search for its largest risk


class Prior(NamedTuple):
    """A prior on finitely many values of θ.

    Parameters
    ----------
    atoms : ndarray
        The values of θ.
    weights : ndarray
        The probability of each.

    Examples
    --------
    >>> atoms, weights = Prior(np.array([0.0, 1.0]), np.array([0.75, 0.25]))
    >>> float(atoms @ weights)
    0.25
    """

    atoms: Array
    weights: Array


class BayesEstimator:
    """x → E[w·g | x] / E[w | x] under a prior on atoms; x is a number or an array.

    ``poles`` are values of θ with infinite weight. Whatever can be observed at one must be
    estimated by it, or the risk near it has no bound.

    Examples
    --------
    >>> from scipy.stats import binom
    >>> from riskset.estimation import minimax_estimator
    >>> estimator = minimax_estimator(lambda p: binom(4, p), (0, 1)).estimator
    >>> round(estimator(2), 4)
    0.5
    """

    def __init__(
        self, family: Family, loss: Loss, prior: Prior, poles: list[float], x_range: Array
    ) -> None:
        self.prior, self._rows, self._x_range = prior, family.rows(prior.atoms), x_range
        self._targets = loss.target(prior.atoms)
        with quiet():
            self._logs = np.log(prior.weights * loss.weight(prior.atoms))[:, None]
        self._poles = [(family.rows(pole), loss.target(pole)) for pole in np.array(poles)[:, None]]

    def forced_estimates(self, x: Array) -> Array:
        """The estimates that poles force; NaN elsewhere."""
        estimates = np.full(len(x), np.nan)
        for rows, target in self._poles:
            estimates[rows.log_density(x)[0] > -np.inf] = target
        return estimates

    def at(self, x: Array) -> Array:
        """The estimates; NaN where the prior cannot produce x."""
        estimates = self.forced_estimates(x)
        for part in np.array_split(np.arange(len(x)), 1 + len(x) * len(self._logs) // _BLOCK):
            logs = self._logs + self._rows.log_density(x[part])
            with quiet():
                masses = np.exp(logs - logs.max(axis=0))
            means = self._targets @ masses / masses.sum(axis=0)
            estimates[part] = np.where(np.isnan(estimates[part]), means, estimates[part])
        return estimates

    def __call__(self, x: ArrayLike) -> Values:
        """The Bayes estimate for an observation.

        Parameters
        ----------
        x : float or array_like
            What was observed. A value that cannot occur raises `RiskSetError`.

        Returns
        -------
        float or ndarray
            The estimate for each x.

        Examples
        --------
        >>> from scipy.stats import binom
        >>> from riskset.estimation import minimax_estimator
        >>> best = minimax_estimator(lambda p: binom(1, p), (0, 1))
        >>> best.estimator([0, 1]).round(4)
        array([0.25, 0.75])
        """
        points = numbers(x, "x")
        flat = points.ravel()
        far = _FARTHEST * (np.ptp(self._x_range) + self._rows.discrete)
        estimates = self.at(flat.clip(self._x_range[0] - far, self._x_range[1] + far))
        lost = np.isnan(estimates)
        if lost.any():
            low, high = self._rows.support()
            possible = (low <= flat) & (flat <= high)
            possible &= (flat % 1 == 0) | (not self._rows.discrete)
            # Where every density underflows, the nearest tabulated x stands in.
            estimates[lost & possible] = self.at(flat[lost & possible].clip(*self._x_range))
        if np.isnan(estimates).any():
            impossible = flat[np.isnan(estimates)][0]
            raise RiskSetError(f"x = {impossible:g} cannot occur for any θ in the interval")
        return returned(estimates.reshape(points.shape))

    def graph(self) -> tuple[Array, Array]:
        """The likely values of x, and the estimates there."""
        quantiles = self._rows.quantile([_UNDRAWN_TAIL, 1 - _UNDRAWN_TAIL])
        x = np.linspace(quantiles.min(), quantiles.max(), _GRAPH_POINTS)
        x = np.unique(x.round().astype(int)) if self._rows.discrete else x
        return x, self.at(x)

    def __repr__(self) -> str:
        return f"<Bayes estimator for a prior on {len(self.prior.atoms):,} atoms>"


def pruned(prior: Prior, least: float) -> Prior:
    kept = prior.weights > least
    return Prior(prior.atoms[kept], prior.weights[kept] / prior.weights[kept].sum())


def merged(prior: Prior, thetas: Array, risks: Array) -> Prior:
    """One atom for each peak of the risk curve: at its mass's centre, or at the interval's end."""
    peaks = np.searchsorted(thetas[peaks_of(-risks)], prior.atoms)
    peaks = np.unique(peaks, return_inverse=True)[1]
    weights = np.bincount(peaks, prior.weights)
    atoms = np.bincount(peaks, prior.weights * prior.atoms) / weights
    for end in (0, -1):
        if prior.weights[end] > _DOMINANT * weights[end]:
            atoms[end] = prior.atoms[end]
    return Prior(atoms.clip(thetas[0], thetas[-1]), weights)


def lobatto_rules(prior: Prior, ends: Array, most: int) -> Iterator[Prior]:
    """Priors on ever more atoms, ``ends`` among them, that share their first moments with this one.

    They suit a flat risk curve, which has no clear peaks. These are its Gauss-Lobatto rules.
    """

    def vanishing(thetas: Array) -> Array:
        return np.asarray(np.abs(thetas[:, None] - ends).prod(axis=1))

    inner = pruned(Prior(prior.atoms, prior.weights * vanishing(prior.atoms)), 0)
    for atoms, weights in _gauss_rules(inner, most - len(ends)):
        weights = weights * (prior.weights @ vanishing(prior.atoms)) / vanishing(atoms)
        powers = np.arange(len(ends))[:, None]
        missing = prior.atoms**powers @ prior.weights - atoms**powers @ weights
        atoms, weights = np.r_[ends, atoms], np.r_[np.linalg.solve(ends**powers, missing), weights]
        yield pruned(Prior(np.sort(atoms), weights[atoms.argsort()]), _ROUNDING)


def _gauss_rules(prior: Prior, most: int) -> Iterator[Prior]:
    """By the Lanczos iteration; the larger rules are given at growing steps."""
    basis, diagonal, off_diagonal = [np.sqrt(prior.weights)], [], list[float]()
    for size in range(1, min(most, len(prior.atoms) - 1) + 1):
        vector = prior.atoms * basis[-1]
        diagonal.append(vector @ basis[-1])
        if size % max(size // _SIZES_PER_DOUBLING, 1) == 0:
            atoms, vectors = eigh_tridiagonal(np.array(diagonal), np.array(off_diagonal))
            yield Prior(atoms.clip(prior.atoms[0], prior.atoms[-1]), vectors[0] ** 2)
        for _ in range(2):
            vector -= np.array(basis) @ vector @ np.array(basis)
        off_diagonal.append(float(np.linalg.norm(vector)))
        if off_diagonal[-1] == 0:
            return
        basis.append(vector / off_diagonal[-1])
