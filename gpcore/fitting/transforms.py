"""Scales on which a target can be modelled: the GP describes z = g(y), for an increasing g."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpcore._checks import Array
from gpcore._scipy import ndtri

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

    λ is the `strength`, and a negative `width` starts t at the top. Beyond ±z = `knee`, it carries
    on straight at its average slope. Going back to y, `ratio` multiplies the logarithm's argument.
    """

    end: float
    width: float
    strength: float
    knee: Any = -np.log(_TINY)
    ratio: Any = 1.0

    @classmethod
    def over(cls, y: Array, strength: float) -> Transform:
        """A positive strength compresses the high values, a negative one the low, and 0 neither."""
        ends = (y.min(), y.max())[:: 1 if strength > 0 else -1]
        return cls(ends[0], ends[1] - ends[0], abs(strength)) if strength else AS_IT_IS

    def argument(self, y: Array) -> Array:
        return np.maximum(1 + self.rate * (y - self.end) / self.width, _TINY) / self.ratio

    def argument_at(self, z: Array) -> Array:
        straight = np.maximum((z := np.sign(self.width) * z) - self.knee, 0) / self.strength
        return np.exp(z.clip(np.log(_TINY), self.knee)) + self.rate * straight

    def forward(self, y: Array) -> Array:
        curved = np.minimum(argument := self.argument(y), np.exp(self.knee))
        straight = (argument - curved) / self.rate
        return np.sign(self.width) * (np.log(curved) + self.strength * straight)

    def inverse(self, z: Array) -> Array:
        return self.end + self.width * (self.ratio * self.argument_at(z) - 1) / self.rate

    def derivative(self, y: Array) -> Array:
        """Before the knee."""
        return self.rate / self.argument(y) / abs(self.width)

    @property
    def rate(self) -> float:
        return np.expm1(self.strength)

    def __str__(self) -> str:
        limit = self.end - self.width / self.rate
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
