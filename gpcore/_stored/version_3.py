"""The default models of version 0.2, so that what was pickled with them predicts as it did.

Nothing new is made of these. `fit` then used an RBF kernel on y or a logarithm, and left out copies
and outliers. `Optimizer` chose between two named recipes, on scales that compress the bad values.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gpcore import recipes
from gpcore._checks import Array
from gpcore.fitting import Fit
from gpcore.fitting.data import Data
from gpcore.fitting.designs import Designs
from gpcore.fitting.mixtures import Warped
from gpcore.fitting.refit import has_outgrown, refit
from gpcore.fitting.scaling import Scaling
from gpcore.fitting.transforms import AS_IT_IS, PiecewiseLinear, Transform, worse_half_ranked
from gpcore.gp import GP, Posterior
from gpcore.gp.gaussian import Prediction, Skewed, mixture
from gpcore.gp.likelihood import differentiate_likelihood
from gpcore.gp.replicates import Replicates
from gpcore.optimizer.surrogate import Surrogate


@dataclass(frozen=True, eq=False)
class Logarithm(Transform):
    shift: float = 0.0

    def forward(self, y: Array) -> Array:
        return np.log(y + self.shift)

    def inverse(self, z: Array) -> Array:
        return np.maximum(np.exp(np.minimum(z, 340)) - self.shift, 0.0)

    def derivative(self, y: Array) -> Array:
        return 1 / (y + self.shift)

    def __str__(self) -> str:
        return f"logarithm of y + {self.shift:.3g}" if self.shift else "logarithm"


@dataclass(frozen=True, eq=False)
class Scaling3(Scaling):
    extent: Array | float = 1.0

    def inputs(self, rows: Array) -> Array:
        return super().inputs(rows) / self.extent

    def restore(self, p: Prediction) -> Prediction:
        at = Warped(self.transform, p := super().restore(p)).from_normal
        if isinstance(self.transform, PiecewiseLinear):
            return Skewed(at(0), ((at(1) - at(-1)) / 2) ** 2, at)
        most = 1.0 if isinstance(self.transform, Logarithm) else np.inf
        within = Prediction(p.mean, np.minimum(p.variance, most))
        capped = Skewed.of(Warped(self.transform, within).from_normal)
        return Skewed(capped.mean, capped.variance * np.maximum(p.variance / most, 1), at)


@dataclass(frozen=True, eq=False, repr=False)
class Fit3(Fit):
    scaling: Scaling3
    _rows: Any = None  # those that it uses

    @property
    def lengthscales(self) -> Array:
        return super().lengthscales * self.scaling.extent

    @property
    def _used(self) -> Data:
        return (
            self.data if self._rows is None else replace(self.data.select(self._rows), whole=None)
        )

    def _condition(self, model: GP) -> Posterior:
        return model.condition(*self._used.scaled, warn=False)

    def _left_out(self, held: np.ndarray) -> Prediction:
        """A row that is not used has so much noise that it has no say."""
        used = np.isin(rows := np.arange(len(held)), rows if self._rows is None else self._rows)
        U, z, known = replace(self.data, y=np.where(used, self.y, self._used.y[0])).scaled

        def predict(model: GP) -> Prediction:
            noise = known + model.noise_variance
            designs = Designs.of(self.data.design, U, z, np.where(used, noise, 1e12))
            return replace(designs, own_variance=noise).left_out(replace(model, noise_variance=0))

        p = mixture(map(predict, self.learnt_from(used & ~held)))
        return self.scaling.restore(Prediction(p.mean[held], p.variance[held]))

    def _new_errors(self, mean: Array, y_variance: Any) -> Any:
        return self._used.new_errors(mean, y_variance)


@dataclass(frozen=True)
class Surrogate3(Surrogate):
    def refit(self, previous: Any, data: Data, sign: float) -> Fit:
        def on_scale(scale: Transform, start: Fit | None) -> Fit3:
            recipe = recipes.dim_scaled_rbf if scale is AS_IT_IS else recipes.dim_scaled_matern
            scaled = replace(data, scaling=Scaling3.of(data.scaling.space, data.y, scale))
            return Fit3.of(
                scaled, refit(start, scaled, recipe, 0.1).result, recipe(data.scaling.space.d)
            )

        scales = {str(transform): transform for transform in _scales(data.y, sign)}
        name = str(previous and previous.scaling.transform)
        fits = [on_scale(scales.pop(name if name in scales else str(AS_IT_IS)), previous)]
        if (
            not previous
            or has_outgrown(previous, data)
            or max(sign * data.y) > max(sign * previous.y)
        ):
            fits += [on_scale(transform, fits[0]) for transform in scales.values()]
        return max(fits, key=partial(_evidence_of_better_half, sign)) if fits[1:] else fits[0]

    def shows_noise(self, fit: Any) -> bool:
        matern = recipes.dim_scaled_matern(fit.scaling.space.d)
        exact = replace(
            matern, model=GP(matern.model.kernel, 1e-8), bounds={}, fixed="noise_variance"
        )
        gain = (
            fit.result.log_marginal_likelihood
            - refit(None, fit.data, exact).result.log_marginal_likelihood
        )
        return fit.y_variance is not None or gain > (3 if fit.scaled_noise_variance > 0.01 else 9)


def _scales(y: Array, sign: float) -> list[Transform]:
    values, up = np.unique(sign * y), slice(None, None, int(sign))
    if len(values) < 3:
        return [AS_IT_IS]
    shifted = values - values[0] + max(np.median(values[1:] - values[0]), 1e-130)
    knots = sign * values[up], sign * np.log(shifted)[up], 1 / shifted[up]
    logarithm = PiecewiseLinear("logarithm of the distance from the best", *knots)
    return [AS_IT_IS, logarithm, worse_half_ranked(y, sign)]


def _evidence_of_better_half(sign: float, fit: Fit) -> float:
    (U, z, known), scaling, values = fit.data.scaled, fit.scaling, np.unique(sign * fit.y)
    model, worse = fit.result.model, sign * fit.y > values[(len(values) - 1) // 2]
    runs = Replicates.of(U[worse], z[worse] - model.mean_at(U[worse]), known[worse])
    given = differentiate_likelihood(model.kernel, model.noise_variance, runs).value
    jacobian = np.log(scaling.transform.derivative(fit.y[~worse]) / scaling.spread).sum()
    handicap = max(3, scaling.space.d / 2) * (scaling.transform is AS_IT_IS)
    return fit.result.log_marginal_likelihood + jacobian - given + handicap
