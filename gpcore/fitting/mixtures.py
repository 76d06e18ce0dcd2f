"""Predictions that are not Gaussian in y's units: mixtures of Gaussians, each on its own scale."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gpcore._checks import Array
from gpcore._scipy import ndtr, ndtri
from gpcore.fitting.transforms import Transform
from gpcore.gp.gaussian import Prediction, Skewed

_TINY, _CLOSE_ENOUGH, _MOST_STEPS = 1e-15, 1e-7, 60  # for a quantile, in standard deviations


class Warped(NamedTuple):
    """K equally likely Gaussians for the transform of y, at each of m points: z is (K, m)."""

    transform: Transform
    z: Prediction

    def from_normal(self, normal: Any) -> Array:
        return self.transform.inverse(self.z.from_normal(normal))

    def only(self, k: int) -> "Warped":
        return Warped(self.transform, Prediction(self.z.mean[k], self.z.variance[k]))

    def cdf(self, y: Array) -> Array:
        return ndtr((self.transform.forward(y) - self.z.mean) / self.z.std.clip(1e-150)).mean(0)


def mixture_of(parts: list[tuple[float, Warped]]) -> Skewed:
    each = [(weight, Skewed.of(part.from_normal)) for weight, part in parts]
    mean = np.sum([w * p.mean.mean(axis=0) for w, p in each], axis=0)
    variance = np.sum([w * (p.variance + (p.mean - mean) ** 2).mean(0) for w, p in each], axis=0)
    return Skewed(mean, variance, partial(_quantile, parts))


def _quantile(parts: list[tuple[float, Warped]], z: float) -> Array:
    """It lies between the Gaussians' own quantiles. False position finds it (the Illinois rule)."""

    def excess(y: Array) -> Array:
        return ndtri(np.clip(sum(w * part.cdf(y) for w, part in parts), _TINY, 1 - _TINY)) - z

    each = np.vstack([part.from_normal(z) for _, part in parts])
    at_a, at_b = excess(a := each.min(axis=0)), excess(b := each.max(axis=0))
    for _ in range(_MOST_STEPS):
        if not (unsolved := (np.abs(at_b) > _CLOSE_ENOUGH) & (at_a * at_b < 0)).any():
            break
        c = b - (b - a) * np.divide(at_b, at_b - at_a, out=np.zeros(len(b)), where=unsolved)
        crossed = (at_c := excess(c)) * at_b < 0
        a, at_a, b, at_b = np.where(crossed, b, a), np.where(crossed, at_b, at_a / 2), c, at_c
    return b
