"""Gaussian distributions: a prediction at each point, and joint samples."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpcore._checks import Array, Seed, as_count, as_number
from gpcore._scipy import ndtri
from gpcore.gp.linalg import cholesky

_BLOCK_ENTRIES = 2_000_000  # 16 MB for each matrix of a block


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
        half_width = ndtri((1 + probability) / 2) * self.std
        return self.mean - half_width, self.mean + half_width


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
