"""Runs at the same inputs share one design. Their scatter is pure error.

What else the GP leaves unexplained in the designs' means is lack of fit, which a design's runs
have in common. So a copied row cannot make the noise vanish.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpcore._checks import Array
from gpcore._scipy import squared_distances
from gpcore.gp import GP
from gpcore.gp.gaussian import Prediction
from gpcore.kernels import Kernel
from gpcore.kernels.base import InputChain

_EXACT, _SAME_INPUTS = 1e-14, 1e-24  # a variance and a squared distance that are only rounding
_NEARER = 10.0  # times nearer than any other design, which chance seldom gives to equal results


@dataclass(frozen=True, eq=False)
class Designs:
    """Each design's inputs, and the weighted mean of its runs with the variance of that mean."""

    of_row: np.ndarray
    own_variance: Array  # of each row
    U: Array
    mean: Array
    variance: Array

    @classmethod
    def of(cls, of_row: np.ndarray, U: Array, z: Array, own_variance: Array) -> Self:
        weight = 1 / np.maximum(own_variance, _EXACT)
        total, first = np.bincount(of_row, weight), np.unique(of_row, return_index=True)[1]
        mean = np.bincount(of_row, weight * z) / total
        return cls(of_row, own_variance, U[first], mean, 1 / total)

    def left_out(self, model: GP) -> Prediction:
        """Each row, as the other designs predict it. The model's noise is their lack of fit."""
        p = model.condition(self.U, self.mean, self.variance, warn=False).leave_one_out()
        variance = (p.variance - self.variance).clip(0)[self.of_row] + self.own_variance
        return Prediction(p.mean[self.of_row], variance)


def originals(design: np.ndarray, U: Array, y: Array) -> np.ndarray:
    """Each row's design, where a copy whose inputs were rounded joins its original.

    The two have a result that no other design has, and are far nearer to each other than to any.
    """
    first, joined = np.unique(design, return_index=True)[1], np.arange(design.max() + 1)
    U = U[first] / np.where((span := np.ptp(U, axis=0)) > 0, span, 1)  # whatever the bounds are
    _, result, count = np.unique(y[first], return_inverse=True, return_counts=True)
    for a, b in (np.flatnonzero(result == k) for k in np.flatnonzero(count == 2)):
        squares = squared_distances(U[[a]], U)[0]
        if len(first) > 2 and np.sum(squares < _NEARER**2 * squares[b]) == 2:
            joined[b] = a
    return joined[design]


@dataclass(frozen=True, eq=False)
class WithOffsets(Kernel):
    """A kernel, plus the variances of an unknown constant and of some designs' own offsets."""

    inner: Kernel
    constant: float
    offset: float = 0.0
    designs: Any = None

    def offsets(self, U: Array) -> Any:
        if not self.offset:
            return np.zeros(len(U))
        return self.offset * (squared_distances(U, self.designs) < _SAME_INPUTS).any(axis=1)

    def _extra(self, X1: Array, X2: Array) -> Array | float:
        if not self.offset:
            return self.constant
        return self.constant + (squared_distances(X1, X2) < _SAME_INPUTS) * self.offsets(X2)

    def matrix(self, X1: Array, X2: Array) -> Array:
        return self.inner.matrix(X1, X2) + self._extra(X1, X2)

    def diagonal(self, X: Array) -> Array:
        return self.inner.diagonal(X) + self.constant + self.offsets(X)

    def differentiate_inputs(self, X1: Array, X2: Array) -> tuple[Array, InputChain]:
        K, chain = self.inner.differentiate_inputs(X1, X2)
        return K + self._extra(X1, X2), chain

    @property
    def lengthscale_per_input(self) -> float | Array | None:
        return self.inner.lengthscale_per_input
