"""Scales on which a target can be modelled: the GP describes z = g(y), for an increasing g."""

from dataclasses import dataclass

import numpy as np

from gpcore._checks import Array
from gpcore._scipy import ndtri

_REACH = 1.05  # of the range of z: new results fall a little beyond the old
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

    def __str__(self) -> str:
        return "as it is"


AS_IT_IS = Transform()


@dataclass(frozen=True, eq=False)
class ShiftedLogarithm(Transform):
    """z = ±log(1 + (e^λ - 1) t), where t runs from 0 at one `end` of the data to 1 at the other.

    Beyond 1.05 λ it carries on straight at its average slope, so that y strays from the data no
    faster than on its own scale. λ is the `strength`. A negative `width` starts t at the top.
    """

    end: float
    width: float
    strength: float

    @classmethod
    def over(cls, y: Array, strength: float) -> Transform:
        """A positive strength compresses the high values, a negative one the low, and 0 neither."""
        ends = (y.min(), y.max())[:: 1 if strength > 0 else -1]
        return cls(ends[0], ends[1] - ends[0], abs(strength)) if strength else AS_IT_IS

    def forward(self, y: Array) -> Array:
        t = (y - self.end) / self.width
        z = np.log(self._argument(t)) + self.strength * np.maximum(t - self._reach, 0)
        return np.sign(self.width) * z

    def inverse(self, z: Array) -> Array:
        z, top = np.sign(self.width) * z, _REACH * self.strength
        t = np.expm1(np.minimum(z, top)) / np.expm1(self.strength)
        return self.end + self.width * (t + np.maximum(z - top, 0) / self.strength)

    def derivative(self, y: Array) -> Array:
        t = (y - self.end) / self.width
        curved = np.expm1(self.strength) / self._argument(t)
        return np.where(t > self._reach, self.strength, curved) / abs(self.width)

    def _argument(self, t: Array) -> Array:
        return np.maximum(1 + np.expm1(self.strength) * np.minimum(t, self._reach), _TINY)

    @property
    def _reach(self) -> float:
        return np.expm1(_REACH * self.strength) / np.expm1(self.strength)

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
