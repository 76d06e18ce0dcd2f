"""Chapter 2's Bayesian linear regression as an optimiser's model, on the inputs or on a sphere.

The sphere is that of Doumont et al. (2025). Points U (n, d) lie in the unit cube.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from gpcore._checks import Array
from gpcore.gp import GP, Posterior
from gpcore.gp.gaussian import Prediction
from gpcore.gp.linear import BayesianLinearRegression
from gpcore.optimizer.acquisition import Acquisition
from gpcore.optimizer.formulas import FORMULAS
from gpcore.optimizer.search import SCREENED, Outcome, search
from gpcore.space import Space

# The evidence chooses among these. A lengthscale is a multiple of √(d / 12), the typical distance
# of a point from the centre.
_LENGTHSCALES = (0.25, 0.5, 1.0, 2.0, 4.0)
_NOISE_VARIANCES = np.geomspace(1e-4, 1.0, 9)


@dataclass(frozen=True)
class PlainBasis:
    """φ(u) = (1, z), where z = (u - ½) / lengthscale."""

    lengthscale: float

    def __call__(self, U: Array) -> Array:
        return np.column_stack([np.ones(len(U)), (U - 0.5) / self.lengthscale])

    def chain(self, U: Array, G: Array) -> Array:
        """A score's gradient by U, from G, its gradient by φ."""
        return G[:, 1:] / self.lengthscale


class SphereBasis(PlainBasis):
    """φ(u) = (1, p), where p = (2z, ‖z‖² - 1) / (‖z‖² + 1): eq-forty-sphere in chapter 12.

    >>> SphereBasis(0.5)(np.array([[0.5], [1.0]]))
    array([[ 1.,  0., -1.],
           [ 1.,  1.,  0.]])
    """

    def __call__(self, U: Array) -> Array:
        Z = (U - 0.5) / self.lengthscale
        s = 2 / (1 + (Z * Z).sum(axis=1, keepdims=True))
        return np.hstack([np.ones_like(s), s * Z, 1 - s])

    def chain(self, U: Array, G: Array) -> Array:
        Z = (U - 0.5) / self.lengthscale
        s = 2 / (1 + (Z * Z).sum(axis=1, keepdims=True))
        by_s = (G[:, 1:-1] * Z).sum(axis=1, keepdims=True) - G[:, -1:]
        return (s * G[:, 1:-1] - by_s * s**2 * Z) / self.lengthscale


def with_highest_evidence(kind: type[PlainBasis], U: Array, y: Array) -> BayesianLinearRegression:
    """The best lengthscale and noise variance of a grid. Each weight has a prior variance of 1."""
    found = []
    for multiple in _LENGTHSCALES:
        basis = kind(multiple * np.sqrt(U.shape[1] / 12))
        Phi = basis(U)
        # y ~ N(0, Φ Φᵀ + σ² I), so one eigendecomposition serves every σ².
        eigenvalues, vectors = np.linalg.eigh(Phi @ Phi.T)
        variances = eigenvalues + _NOISE_VARIANCES[:, None]
        losses = ((y @ vectors) ** 2 / variances + np.log(variances)).sum(axis=1)
        found.append((losses.min(), basis, _NOISE_VARIANCES[losses.argmin()]))
    _, basis, noise_variance = min(found, key=lambda each: each[0])
    return BayesianLinearRegression(basis, 1.0, noise_variance)


class Regression:
    """The posterior over the weights, with as much of `Posterior` as an acquisition needs."""

    def __init__(self, kind: type[PlainBasis], U: Array, y: Array) -> None:
        self.X, self.y = U, (y - y.mean()) / (y.std() or 1.0)
        model = with_highest_evidence(kind, U, self.y)
        weights = model.condition(U, self.y)
        self.basis = cast(PlainBasis, model.basis)
        self.prior = GP(model.kernel, model.noise_variance)
        self.noise = np.full(len(y), model.noise_variance)
        self._mean, self._covariance = weights.weight_mean, weights.weight_covariance
        self.mean_at_data = self.predict(U).mean

    def predict(self, U: Array) -> Prediction:
        return self.predict_with_gradient(U)[0]

    def predict_with_gradient(self, U: Array) -> tuple[Prediction, Callable[[Array, Array], Array]]:
        Phi = self.basis(U)
        spread = Phi @ self._covariance

        def chain(by_mean: Array, by_variance: Array) -> Array:
            G = by_mean[:, None] * self._mean + 2 * by_variance[:, None] * spread
            return self.basis.chain(U, G)

        return Prediction(Phi @ self._mean, (spread * Phi).sum(axis=1).clip(0)), chain

    def suggest(self, rng: np.random.Generator) -> tuple[Array, Outcome]:
        """Where LogEI is highest, by the search that `Optimizer` uses."""
        d = self.X.shape[1]
        space = Space.of([(0.0, 1.0)] * d)
        acquisition = Acquisition(cast(Posterior, self), FORMULAS["log_ei"], 1.0, space)
        ranked, outcome = search(acquisition, rng.random((SCREENED, d)), np.empty((0, d)))
        return ranked[0], outcome
