"""Between the reader's units and the scaled ones, in which recipes are written."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.transforms import AS_IT_IS, Transform
from gpcore.gp.gaussian import Prediction
from gpcore.space import Space

_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Scaling:
    """The `space` maps inputs into the unit cube, and y ↦ (transform(y) - centre) / spread."""

    space: Space
    centre: float
    spread: float
    transform: Transform = AS_IT_IS

    @classmethod
    def of(cls, space: Space, y: Array, transform: Transform = AS_IT_IS) -> Self:
        size = float(np.abs(y).max())
        if size and not 1e-140 < size < 1e140:
            raise ValueError(f"y is of size {size:g}, so its variance does not fit in a float")
        y = transform.forward(y)
        size = float(np.abs(y).max())
        spread = float(y.std(ddof=1)) if len(y) > 1 else 0.0
        # A constant, such as 0.1 three times, can have a computed deviation of 1e-17.
        if spread <= _ROUNDING * size:
            spread = size or 1.0
        return cls(space, float(y.mean()), spread, transform)

    def inputs(self, rows: Array) -> Array:
        return self.space.to_unit(rows)

    def targets(self, y: Array) -> Array:
        return (self.transform.forward(y) - self.centre) / self.spread

    def values(self, targets: Array) -> Array:
        return self.transform.inverse(self.centre + self.spread * targets)

    def variances(self, y_variance: Array, y: Array) -> Array:
        """Errors of the results y, carried over to first order."""
        return y_variance * self.transform.derivative(y) ** 2 / self.spread**2

    def restore(self, p: Prediction) -> Prediction:
        """With the standardising undone, but not the transform."""
        return Prediction(self.centre + self.spread * p.mean, self.spread**2 * p.variance)
