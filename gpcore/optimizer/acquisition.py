"""An acquisition function: a formula applied to the posterior, with its gradient by the input."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.default_model import NEARLY_EXACT
from gpcore.gp import Posterior
from gpcore.gp.gaussian import Prediction
from gpcore.optimizer.formulas import Formula, WithDerivatives
from gpcore.space import Space

_SMALLEST_VARIANCE = 1e-12
_BELIEF_NOISE = 1e-6  # as good as none, yet the matrix can still be factorised


@dataclass(frozen=True, eq=False)
class Acquisition:
    """a(u) = formula(sign (best - μ(u)), √v(u)). The sign is 1 to minimise, -1 to maximise.

    Points U (m, d) lie in the space's unit cube, and the targets are standardised.
    """

    posterior: Posterior
    formula: Formula
    sign: float
    space: Space

    @property
    def is_noisy(self) -> bool:
        return max(self.posterior.prior.noise_variance, self.posterior.noise.max()) > NEARLY_EXACT

    @cached_property
    def best(self) -> tuple[Array, float]:
        """The best point so far within the limits, and its value.

        The best of many noisy values is mostly luck, which nothing could be expected to beat. So
        noisy values give way to the posterior mean at the same points.
        """
        U, inside = self.posterior.X, self.space.contains(self.posterior.X)
        if inside.any():
            values = self.posterior.mean_at_data if self.is_noisy else self.posterior.y
            U, values = U[inside], values[inside]
        else:
            U = self.space.snap(U)
            values = self.posterior.predict(U).mean
        row = (self.sign * values).argmin()
        return U[row], values[row]

    def __call__(self, U: Array) -> Array:
        return self._score(self.posterior.predict(U))[0]

    def with_gradient(self, U: Array) -> tuple[Array, Array]:
        """Values (m,) and gradients (m, d), by the chain rule through the posterior."""
        prediction, chain = self.posterior.predict_with_gradient(U)
        value, by_mean, by_variance = self._score(prediction)
        return value, chain(by_mean, by_variance)

    def believing(self, U: Array, noise: float = 0.0) -> Self:
        """As if f had turned out to equal its posterior mean at U: the kriging believer."""
        mean, noise = self.posterior.predict(U).mean, max(noise, _BELIEF_NOISE)
        return replace(self, posterior=self.posterior.with_observation(U, mean, noise))

    def _score(self, prediction: Prediction) -> WithDerivatives:
        """The value, and its derivatives with respect to the mean and the variance."""
        std = np.sqrt(np.maximum(prediction.variance, _SMALLEST_VARIANCE))
        value, by_gain, by_std = self.formula(self.sign * (self.best[1] - prediction.mean), std)
        return value, -self.sign * by_gain, by_std / (2 * std)
