"""The `Fit` of the default model: a weighted average of its components."""

import warnings
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Array, Seed, as_variances, check_size
from gpcore.fitting.components import Component, Conditioned
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import LARGE_TABLE, DefaultModel
from gpcore.fitting.mixtures import joined, mixture_of
from gpcore.fitting.model import Fit
from gpcore.gp import Posterior
from gpcore.gp.gaussian import Prediction
from gpcore.gp.linalg import cholesky

_BLOCK = 20_000  # points at which all the draws are kept: at more, each band predicts again
_FEWEST_FACTORS, _FACTORING_WORK = 3, 3e9  # in one call of `sample`; m points cost m³ each


@dataclass(frozen=True, eq=False, repr=False)
class AveragedFit(Fit):
    _: KW_ONLY
    components: tuple[Component, ...]
    default: DefaultModel

    @classmethod
    def of_components(
        cls, data: Data, components: Iterable[Component], default: DefaultModel
    ) -> Self:
        first, *_ = components = tuple(components)
        fields = data.X, data.y, first.result, first.scaling, data.y_variance, first.draws
        return cls(*fields, components=components, default=default)

    def with_draws(self, rng: Seed, always: bool = False) -> Self:
        if self.data.n_designs > LARGE_TABLE and not always:
            return self
        seed = int(np.random.default_rng(rng).integers(2**32))
        drawn = (self.default.with_draws(self.data, c, seed) for c in self.components)
        return self.of_components(self.data, drawn, self.default)

    @cached_property
    def posterior(self) -> Posterior:
        return self._conditioned[0].posterior(self.result.model, constant=0.0)

    @property
    def scaled_noise_variance(self) -> float:
        return self.result.model.noise_variance + self.components[0].pure_error

    @cached_property
    def _conditioned(self) -> list[Conditioned]:
        return [Conditioned(component, self.data) for component in self.components]

    def _predict(self, U: Array, noisy: bool, y_variance: ArrayLike | None) -> Prediction:
        if len(U) <= _BLOCK:
            return mixture_of([part.predict(U, noisy, y_variance) for part in self._conditioned])
        known = None if y_variance is None else as_variances(y_variance, len(U))
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(U), _BLOCK))
        errors = ((U[b], noisy, None if known is None else known[b]) for b in blocks)
        return joined([partial(self._predict, *block) for block in errors], slice(None))

    def _sample(self, U: Array, n_samples: int, rng: np.random.Generator) -> Array:
        """Each path has one draw's mean and deviation. At many points, draws share correlations."""
        check_size(len(U), "X_new")
        parts = [(part, part.predict(U, False, None)) for part in self._conditioned]
        draws = [(part, p, k) for part, p in parts for k in range(len(p.mean))]
        chosen = rng.choice(len(draws), n_samples, p=[p.weight / len(p.mean) for _, p, _ in draws])
        paths, used = rng.standard_normal((n_samples, len(U))), np.unique(chosen)
        factors = int(max(_FACTORING_WORK / (len(U) + 1) ** 3, _FEWEST_FACTORS))
        for group in np.array_split(used, min(factors, len(used))):
            part, _, k = draws[group[0]]
            posterior = part.drawn(k)
            L = cholesky(
                posterior.covariance(U), scale=posterior.prior.kernel.diagonal(U).max(initial=0)
            )[0]
            rows = np.isin(chosen, group)
            paths[rows] = paths[rows] @ L.T / np.linalg.norm(L, axis=1)
            for j in group:
                _, p, k = draws[j]
                paths[chosen == j] = p.scaling.values(p.mean[k] + p.std[k] * paths[chosen == j])
        return paths

    def _left_out(self, held: np.ndarray) -> Prediction:
        rest, rng = self.data.select(~held), np.random.default_rng(0)
        components = self.default.components(rest, rng)
        if self.draws:
            components = [self.default.with_draws(rest, c, 0) for c in components]
        return mixture_of([Conditioned(c, self.data).left_out(held) for c in components])


def name_outliers(y: Array, rows: Iterable[int]) -> None:
    if named := ", ".join(f"row {row} (y = {y[row]:g})" for row in rows):
        warnings.warn(
            f"{named}, counting from 0: far from anything that the other runs predict. The model "
            "keeps every row. Correct it if it is a slip: if it is real, it may be a discovery.",
            RuntimeWarning,
            stacklevel=3,
        )
