"""The `Fit` of the default model: a mixture of its components."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from gpcore._checks import Array, Seed, as_variances, check_size
from gpcore.fitting.components import Component
from gpcore.fitting.data import Data
from gpcore.fitting.ladder import components, with_draws
from gpcore.fitting.mixtures import mixture_of
from gpcore.fitting.model import Fit
from gpcore.gp import Posterior
from gpcore.gp.gaussian import Prediction, joined
from gpcore.gp.linalg import cholesky
from gpcore.recipes import NOISE_FLOOR

_BLOCK = 20_000  # points at which all the draws are kept: at more, each band predicts again
_FEWEST_FACTORS, _FACTORING_WORK = 3, 3e9  # in one call of `sample`; m points cost m³ each


@dataclass(frozen=True, eq=False, repr=False)
class AveragedFit(Fit):
    components: tuple[Component, ...] = ()

    @classmethod
    def of_components(cls, *each: Component) -> Self:
        data, result, draws = each[0].data, each[0].result, each[0].draws
        return cls(data.X, data.y, result, data.scaling, data.y_variance, draws, components=each)

    def averaged(self, rng: Seed, always: bool = False) -> Self:
        """Over draws of the hyperparameters too, unless the table is large."""
        if self.data.n_designs > self.components[0].default.large_table and not always:
            return self
        seed = int(np.random.default_rng(rng).integers(2**32))
        return self.of_components(*(with_draws(c, seed) for c in self.components))

    @cached_property
    def data(self) -> Data:
        return self.components[0].data

    @cached_property
    def posterior(self) -> Posterior:
        return self.components[0].condition(self.result.model, constant=0.0)

    @property
    def converged(self) -> bool:
        """On exact data the search ends where rounding hides any gain, and that is no fault."""
        return self.result.converged or self.result.model.noise_variance < NOISE_FLOOR

    @property
    def scaled_noise_variance(self) -> float:
        return self.result.model.noise_variance + self.components[0].data.pure_error

    def _predict(self, U: Array, noisy: bool, y_variance: Any) -> Prediction:
        if len(U) <= _BLOCK:
            each = [(c.weight, c.predict(U, noisy, y_variance)) for c in self.components]
            return mixture_of(each)
        known = None if y_variance is None else as_variances(y_variance, len(U))
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(U), _BLOCK))
        errors = ((U[b], noisy, None if known is None else known[b]) for b in blocks)
        return joined([partial(self._predict, *block) for block in errors], slice(None))

    def _sample(self, U: Array, n_samples: int, rng: np.random.Generator) -> Array:
        """Each path has one draw's mean and deviation. At many points, draws share correlations."""
        check_size(len(U), "X_new")
        parts = {c: c.predict(U, False) for c in self.components}
        draws = [(c, k) for c in parts for k in range(len(c.posteriors))]
        weights = [c.weight / len(c.posteriors) for c, _ in draws]
        chosen = rng.choice(len(draws), n_samples, p=weights)
        paths, used = rng.standard_normal((n_samples, len(U))), np.unique(chosen)
        factors = int(max(_FACTORING_WORK / (len(U) + 1) ** 3, _FEWEST_FACTORS))
        for group in np.array_split(used, min(factors, len(used))):
            c, k = draws[group[0]]
            largest = c.posteriors[k].prior.kernel.diagonal(U).max(initial=0)
            L, _ = cholesky(c.posteriors[k].covariance(U), scale=largest)
            rows = np.isin(chosen, group)
            paths[rows] = paths[rows] @ L.T / np.linalg.norm(L, axis=1)
        for j in used:
            (c, k), rows = draws[j], chosen == j
            paths[rows] = parts[c].only(k).from_normal(paths[rows])
        return paths

    def _left_out(self, held: np.ndarray) -> Prediction:
        rest, rng = self.data.select(~held), np.random.default_rng(0)
        each = components(self.components[0].default, rest, rng)
        each = [with_draws(c, 0) for c in each] if self.draws else each
        return mixture_of([(c.weight, c.left_out(self.data, held)) for c in each])
