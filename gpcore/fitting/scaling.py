"""Between the reader's units and the scaled ones, in which recipes are written."""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.transforms import AS_IT_IS, Transform
from gpcore.gp.gaussian import Prediction
from gpcore.recipes import Recipe
from gpcore.space import Space

_ROUNDING = 1e-14
_SETTLED, _MOST_STEPS = 1e-9, 60
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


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

    def reaching(self, mean: Array, std: Array) -> Self:
        """For the points at which these rows of Gaussians predict the targets."""
        low, high = (self.centre + self.spread * (mean + k * std).mean(axis=0) for k in (-2, 2))
        return replace(self, transform=self.transform.reaching(low, high))

    def variances(self, y_variance: Array, y: Array) -> Array:
        """Errors of the results y, carried over to first order."""
        return y_variance * self.transform.derivative(y) ** 2 / self.spread**2

    def restore(self, p: Prediction) -> Prediction:
        """In y's units, if they are not transformed."""
        return Prediction(self.centre + self.spread * p.mean, self.spread**2 * p.variance)

    def moments(self, mean: Array, std: Array) -> tuple[Array, Array]:
        """The mean and variance of y for Gaussian targets, by Gauss-Hermite quadrature."""
        median = self.values(mean)
        if type(self.transform) is Transform:
            return median, (self.spread * std) ** 2
        first, second = np.zeros((2, *median.shape))
        for node, weight in zip(_NODES, _WEIGHTS / _WEIGHTS.sum(), strict=True):
            offset = self.values(mean + node * std) - median
            first, second = first + weight * offset, second + weight * offset**2
        return median + first, (second - first**2).clip(0)

    def shift_to_average(self, mean: Array, std: Array, weight: Array, average: float) -> float:
        """What to add to Gaussian targets for y to have this weighted average: Newton's method."""
        nodes, shift, low, high = mean[..., None] + std[..., None] * _NODES, 0.0, -np.inf, np.inf
        for _ in range(_MOST_STEPS):
            y = self.values(nodes + shift)
            slope = self.spread / self.transform.derivative(y) @ _WEIGHTS @ weight
            step = float(np.clip(np.sum((average - y) @ _WEIGHTS @ weight) / np.sum(slope), -1, 1))
            if abs(step) < _SETTLED:
                break
            # Where the scale straightens out, Newton's steps can go round in circles.
            low, high = (shift, high) if step > 0 else (low, shift)
            shift = shift + step if low < shift + step < high else (low + high) / 2
        return shift

    def recipe(self, recipe: Recipe) -> Recipe:
        """The recipe with its `in_data_units` converted."""
        widths, values = self.space.widths, recipe.model.hyperparameters
        for name in {*values} - {*recipe.in_data_units}:
            # A free period of 1 is only the kernel's default start.
            largest = np.max(values[name])
            is_long = largest >= 1 if name in recipe.fixed else largest > 1
            if name.split(".")[-1] == "period" and is_long and any(widths != 1):
                warnings.warn(
                    f"{name} is {values[name]} times the inputs' range, so nothing repeats. If it "
                    f"is in the data's units, give the Recipe in_data_units=[{name!r}].",
                    RuntimeWarning,
                    stacklevel=4,
                )
        if not recipe.in_data_units:
            return recipe
        scaled, bounds = {}, dict(recipe.bounds)
        for name in recipe.in_data_units:
            is_shared = not np.ndim(values[name]) or name in bounds
            if is_shared and not np.allclose(widths, widths[0], rtol=1e-9, atol=0):
                raise ValueError(
                    f"{name} in the data's units, or its bounds, would serve inputs of different "
                    f"ranges, {widths}: pass bounds= that are equally wide"
                )
            scaled[name] = values[name] / (widths[0] if is_shared else widths)
            if name in bounds:
                bounds[name] = bounds[name][0] / widths[0], bounds[name][1] / widths[0]
        model = replace(recipe.model, kernel=recipe.model.kernel.with_hyperparameters(scaled))
        return replace(recipe, model=model, bounds=bounds, in_data_units=())
