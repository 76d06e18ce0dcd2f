"""Gaussian distributions: a prediction at each point, and joint samples."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any, Self, TypeAlias

import numpy as np

from gpcore._checks import Array, Seed, as_count, as_number
from gpcore._progress import reporting
from gpcore._scipy import ndtri
from gpcore.gp.linalg import cholesky

_BLOCK_ENTRIES = 2_000_000  # 16 MB for each matrix of a block
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)

FromNormal: TypeAlias = Callable[[Any], Array]


@dataclass(frozen=True, eq=False)
class Prediction:
    """The mean and variance at each of m points; every array has shape (m,).

    It is N(mean[i], variance[i]), unless it comes from `fit`'s default model. That is a mixture,
    which may be skewed, so take bands from `interval`.
    """

    mean: Array
    variance: Array

    @property
    def std(self) -> Array:
        """The standard deviation."""
        return np.sqrt(self.variance)

    def interval(self, probability: float = 0.95) -> tuple[Array, Array]:
        """The quantiles (low, high) that enclose this probability: for 95%, mean ± 1.96 std."""
        if not 0 < as_number(probability, "probability") < 1:
            raise ValueError(f"probability must lie between 0 and 1, as 0.95, got {probability!r}")
        z = ndtri((1 + probability) / 2)
        return self.from_normal(-z), self.from_normal(z)

    def from_normal(self, z: Any) -> Array:
        """The quantiles that match a standard normal value z: for a Gaussian, mean + z std."""
        return self.mean + z * self.std


@dataclass(frozen=True, eq=False, repr=False)
class Skewed(Prediction):
    """An increasing function of a Gaussian."""

    _from_normal: FromNormal

    @classmethod
    def of(cls, from_normal: FromNormal) -> Self:
        """With its moments, by Gauss-Hermite quadrature."""
        median, moments = from_normal(0.0), np.zeros(())
        for k in np.array_split(np.arange(len(_NODES)), 1 + min(median.size // 5_000, 20)):
            offsets = from_normal(_NODES[k].reshape(-1, *[1] * median.ndim)) - median
            moments = moments + np.tensordot(_WEIGHTS[k], [offsets, offsets**2], (0, 1))
        first, second = moments / _WEIGHTS.sum()
        return cls(median + first, (second - first**2).clip(0), from_normal)

    def from_normal(self, z: Any) -> Array:
        return self._from_normal(z)


def joined(pieces: Sequence[Callable[[], Prediction]], order: np.ndarray | slice) -> Skewed:
    """The pieces end to end, and then in this order. Only one need be in memory at a time."""
    mean, variance = np.hstack([(p.mean, p.variance) for p in map(call, pieces)])[:, order]
    return Skewed(mean, variance, partial(_joined_from_normal, pieces, order))


def _joined_from_normal(pieces: Sequence[Any], order: Any, z: Any) -> Array:
    with reporting():
        return np.hstack([p.from_normal(z) for p in map(call, pieces)])[..., order]


def predict_in_blocks(
    moments: Callable[[Array], tuple[Array, Array]], X: Array, width: int, noise_variance: float
) -> Prediction:
    """Apply `moments`, which needs `width` numbers for each point, in bounded memory."""
    mean, variance = np.empty(len(X)), np.empty(len(X))
    step = _BLOCK_ENTRIES // max(width, 1) + 1
    for start in range(0, len(X), step):
        block = slice(start, start + step)
        mean[block], variance[block] = moments(X[block])
    # Rounding can leave a variance of -1e-16 where the true one is 0.
    return Prediction(mean, np.maximum(variance, 0.0) + noise_variance)


def draw(mean: Array, covariance: Array, n_samples: int, rng: Seed, scale: float = 0.0) -> Array:
    """Rows mean + L z, where L Lᵀ is the covariance and z is standard normal."""
    shape = as_count(n_samples, "n_samples"), len(mean)
    L, _ = cholesky(covariance, scale=scale)
    return mean + np.random.default_rng(rng).standard_normal(shape) @ L.T


def mixture(predictions: Iterable[Prediction]) -> Prediction:
    """The mean of the means, and the mean of the variances plus the variance of the means."""
    mean: Any = 0.0
    variance: Any = 0.0
    for count, p in enumerate(predictions, 1):  # running averages, in the memory of one
        gap = p.mean - mean
        variance += (p.variance + gap**2 * (1 - 1 / count) - variance) / count
        mean += gap / count
    return Prediction(mean, variance)
