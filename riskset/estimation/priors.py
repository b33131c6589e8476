"""Priors on a few atoms, their Bayes estimators, and ways to make do with fewer atoms."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh_tridiagonal

from riskset.errors import RiskSetError
from riskset.estimation.family import Family
from riskset.estimation.inputs import numbers, quiet, returned
from riskset.estimation.losses import Loss
from riskset.estimation.search import peaks_of
from riskset.numbers.arrays import Array


class Prior(NamedTuple):
    """A prior with probability ``weights[i]`` at θ = ``atoms[i]``."""

    atoms: Array
    weights: Array


class BayesEstimator:
    """x → E[w·g | x] / E[w | x] under a prior on atoms; x is a number or an array.

    ``pins`` are values of θ with infinite weight. Whatever can be observed at one must be
    estimated by it, or the risk near it has no bound.
    """

    def __init__(
        self, family: Family, loss: Loss, prior: Prior, pins: list[float], reach: Array
    ) -> None:
        self.prior, self._rows, self._reach = prior, family.rows(prior.atoms), reach
        self._targets = loss.target(prior.atoms)
        with quiet():
            self._logs = np.log(prior.weights * loss.weight(prior.atoms))[:, None]
        self._pins = [(family.rows(pin), loss.target(pin)) for pin in np.array(pins)[:, None]]

    def pinned(self, x: Array) -> Array:
        """The estimates that pins force; NaN elsewhere."""
        estimates = np.full(len(x), np.nan)
        for rows, target in self._pins:
            estimates[rows.log_density(x)[0] > -np.inf] = target
        return estimates

    def at(self, x: Array) -> Array:
        """The estimates; NaN where the prior cannot produce x."""
        estimates = self.pinned(x)
        for part in np.array_split(np.arange(len(x)), 1 + len(x) * len(self._logs) // 200_000):
            logs = self._logs + self._rows.log_density(x[part])
            with quiet():
                masses = np.exp(logs - logs.max(axis=0))
            means = self._targets @ masses / masses.sum(axis=0)
            estimates[part] = np.where(np.isnan(estimates[part]), means, estimates[part])
        return estimates

    def __call__(self, x: Any) -> Any:
        points = numbers(x, "x")
        flat = points.ravel()
        # Further out than this, rounding hides the differences between log densities.
        far = 1e5 * (np.ptp(self._reach) + self._rows.discrete)
        estimates = self.at(flat.clip(self._reach[0] - far, self._reach[1] + far))
        lost = np.isnan(estimates)
        if lost.any():
            low, high = self._rows("ppf", np.array([0.0, 1.0])).T
            possible = (low.min() + self._rows.discrete <= flat) & (flat <= high.max())
            possible &= (flat % 1 == 0) | (not self._rows.discrete)
            # Where every density underflows, the nearest tabulated x stands in.
            estimates[lost & possible] = self.at(flat[lost & possible].clip(*self._reach))
        if np.isnan(estimates).any():
            impossible = flat[np.isnan(estimates)][0]
            raise RiskSetError(f"x = {impossible:g} cannot occur for any θ in the interval")
        return returned(estimates.reshape(points.shape))

    def graph(self) -> tuple[Array, Array]:
        """The likely values of x, and the estimates there."""
        quantiles = self._rows("ppf", np.array([0.002, 0.998]))
        x = np.linspace(quantiles.min(), quantiles.max(), 400)
        x = np.unique(x.round().astype(int)) if self._rows.discrete else x
        return x, self.at(x)

    def __repr__(self) -> str:
        return f"<Bayes estimator for a prior on {len(self.prior.atoms):,} atoms>"


def heavy(prior: Prior, least: float) -> Prior:
    kept = prior.weights > least
    return Prior(prior.atoms[kept], prior.weights[kept] / prior.weights[kept].sum())


def merged(prior: Prior, thetas: Array, risks: Array) -> Prior:
    """One atom for each hill of the risk curve: at its mass's centre, or at the interval's end."""
    hills = np.searchsorted(thetas[peaks_of(-risks)], prior.atoms)
    hills = np.unique(hills, return_inverse=True)[1]
    weights = np.bincount(hills, prior.weights)
    atoms = np.bincount(hills, prior.weights * prior.atoms) / weights
    for end in (0, -1):
        if prior.weights[end] > 0.99 * weights[end]:
            atoms[end] = prior.atoms[end]
    return Prior(atoms.clip(thetas[0], thetas[-1]), weights)


def moment_matches(prior: Prior, ends: Array, most: int) -> Iterator[Prior]:
    """Priors on ever more atoms, ``ends`` among them, that share their first moments with this one.

    They suit a flat risk curve, which has no clear hills. These are its Gauss-Lobatto rules.
    """

    def vanishing(thetas: Array) -> Array:
        return np.asarray(np.abs(thetas[:, None] - ends).prod(axis=1))

    inner = heavy(Prior(prior.atoms, prior.weights * vanishing(prior.atoms)), 0)
    for atoms, weights in _gauss_rules(inner, most - len(ends)):
        weights = weights * (prior.weights @ vanishing(prior.atoms)) / vanishing(atoms)
        powers = np.arange(len(ends))[:, None]
        missing = prior.atoms**powers @ prior.weights - atoms**powers @ weights
        atoms, weights = np.r_[ends, atoms], np.r_[np.linalg.solve(ends**powers, missing), weights]
        yield heavy(Prior(np.sort(atoms), weights[atoms.argsort()]), 1e-14)


def _gauss_rules(prior: Prior, most: int) -> Iterator[Prior]:
    """By the Lanczos iteration; the larger rules are given at growing steps."""
    basis, diagonal, beside = [np.sqrt(prior.weights)], [], list[float]()
    for size in range(1, min(most, len(prior.atoms) - 1) + 1):
        vector = prior.atoms * basis[-1]
        diagonal.append(vector @ basis[-1])
        if size < 12 or size % (size // 6) == 0:
            atoms, vectors = eigh_tridiagonal(np.array(diagonal), np.array(beside))
            yield Prior(atoms.clip(prior.atoms[0], prior.atoms[-1]), vectors[0] ** 2)
        for _ in range(2):
            vector -= np.array(basis) @ vector @ np.array(basis)
        beside.append(float(np.linalg.norm(vector)))
        if beside[-1] == 0:
            return
        basis.append(vector / beside[-1])
