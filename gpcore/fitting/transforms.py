"""Scales on which a target can be modelled: the GP describes z = g(y), for an increasing g."""

from dataclasses import dataclass, replace

import numpy as np

from gpcore._checks import Array
from gpcore._scipy import ndtri

_MARGIN = 0.05  # of the range of z: new results fall a little beyond the old
_FURTHEST = 4.0  # of the range of y: no growth is trusted to stay exponential for longer
_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class Transform:
    """z = y. Each other scale overrides these methods."""

    def forward(self, y: Array) -> Array:
        return y

    def inverse(self, z: Array) -> Array:
        return z

    def derivative(self, y: Array) -> Array:
        return np.ones(np.shape(y))

    def reaching(self, low: Array, high: Array) -> "Transform":
        """The same scale, for points at which z is known to lie in these intervals."""
        return self

    def __str__(self) -> str:
        return "as it is"


AS_IT_IS = Transform()


@dataclass(frozen=True, eq=False)
class ShiftedLogarithm(Transform):
    """z = ±log(1 + (e^λ - 1) t), where t runs from 0 at one `end` of the data to 1 at the other.

    λ is the `strength`, and a negative `width` starts t at the top. A little beyond the data, or
    beyond the ±z that a prediction is `sure` to reach, it carries on straight at its average slope.
    So a clear trend is followed, but mere uncertainty is not exponentiated.
    """

    end: float
    width: float
    strength: float
    sure: Array | float = 0.0

    @classmethod
    def over(cls, y: Array, strength: float) -> Transform:
        """A positive strength compresses the high values, a negative one the low, and 0 neither."""
        ends = (y.min(), y.max())[:: 1 if strength > 0 else -1]
        return cls(ends[0], ends[1] - ends[0], abs(strength)) if strength else AS_IT_IS

    def forward(self, y: Array) -> Array:
        curved, beyond = self._split(y)
        return np.sign(self.width) * (np.log(curved) + self.strength * beyond)

    def inverse(self, z: Array) -> Array:
        z, knee = np.sign(self.width) * z, self._knee
        t = np.expm1(np.minimum(z, knee)) / np.expm1(self.strength)
        return self.end + self.width * (t + np.maximum(z - knee, 0) / self.strength)

    def derivative(self, y: Array) -> Array:
        curved, beyond = self._split(y)
        return np.where(beyond, self.strength, np.expm1(self.strength) / curved) / abs(self.width)

    def reaching(self, low: Array, high: Array) -> Transform:
        furthest = np.log1p(np.expm1(self.strength) * _FURTHEST)
        return replace(self, sure=np.minimum(low if self.width > 0 else -high, furthest))

    @property
    def _knee(self) -> Array:
        return np.maximum(self.sure, self.strength) + _MARGIN * self.strength

    def _split(self, y: Array) -> tuple[Array, Array]:
        """The logarithm's argument up to the knee, and how much of t lies beyond that."""
        t, rate = (y - self.end) / self.width, np.expm1(self.strength)
        within = np.minimum(t, np.expm1(self._knee) / rate)
        return np.maximum(1 + rate * within, _TINY), t - within

    def __str__(self) -> str:
        limit = self.end - self.width / np.expm1(self.strength)
        return f"logarithm of the distance {'above' if self.width > 0 else 'below'} {limit:.3g}"


@dataclass(frozen=True, eq=False)
class PiecewiseLinear(Transform):
    """Straight lines through increasing points (y, z), carried on at the two ends' `slopes`."""

    name: str
    y: Array
    z: Array
    slopes: Array

    def forward(self, y: Array) -> Array:
        beyond = y - np.clip(y, self.y[0], self.y[-1])
        return np.interp(y, self.y, self.z) + beyond * self.derivative(y)

    def inverse(self, z: Array) -> Array:
        beyond = z - np.clip(z, self.z[0], self.z[-1])
        return np.interp(z, self.z, self.y) + beyond / np.interp(z, self.z, self.slopes)

    def derivative(self, y: Array) -> Array:
        return np.interp(y, self.y, self.slopes)

    def __str__(self) -> str:
        return self.name


def worse_half_ranked(y: Array, sign: float) -> Transform:
    """The better half as it is, and the worse no further out than a normal sample's would be."""
    values, up = np.unique(sign * y), slice(None, None, int(sign))
    middle = (len(values) - 1) // 2
    offsets, scores = values - values[middle], ndtri((np.arange(len(values)) + 0.5) / len(values))
    std = max(np.sqrt(np.mean(offsets[: middle + 1] ** 2)), 1e-130)  # which can still be squared
    z = np.minimum(offsets, std * (scores - scores[middle]).clip(0))
    slopes = np.divide(z, offsets, np.ones(len(z)), where=offsets > 0)
    return PiecewiseLinear("ranks of the worse half", sign * values[up], sign * z[up], slopes[up])
