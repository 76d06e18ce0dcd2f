"""A fitted model, which predicts in the data's own units."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Array, Seed, as_count
from gpcore._progress import reporting, tick
from gpcore.analysis.check import Check, check, designs_differ
from gpcore.analysis.effects import Effects, effects
from gpcore.analysis.folds import cross_validate
from gpcore.analysis.inputs import Inputs
from gpcore.analysis.slices import Slices, slices
from gpcore.fitting.data import Data
from gpcore.fitting.log_posterior import LogPosterior
from gpcore.fitting.map import MAPResult
from gpcore.fitting.sampler import WELL_MIXED, draw_models
from gpcore.fitting.scaling import Scaling
from gpcore.fitting.starts import best_mode
from gpcore.gp import GP, Posterior
from gpcore.gp.gaussian import Prediction, mixture
from gpcore.gp.linalg import threads_for
from gpcore.recipes import Recipe

_MOST_KEPT_ENTRIES = 20_000_000  # 160 MB of the draws' Cholesky factors


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model that answers in the data's own units, as `fit` returns it.

    Printing it shows each input's lengthscale, the noise, and the scale of y. With no recipe it is
    an average of components. Then `result`, `draws`, `scaling`, `posterior`, `lengthscales` and
    `noise_variance` describe the one of most weight, and the predictions are the whole average's.

    Attributes:
        X: The inputs that it was given, with a category as the index of its choice.
        y: The targets.
        result: The best start's `MAPResult`, whose model lives in scaled units.
        scaling: The map between the data's units and the scaled ones.
        y_variance: The known variance of each target, if any were given.
        draws: The models that predictions are averaged over, if they are, in scaled units.
            `result`, `posterior`, `lengthscales` and `noise_variance` remain the mode's.
        r_hat: For a recipe that is averaged, how far the sampler's chains disagree: 1 is perfect,
            and above 1.2 they have mixed badly.
        outliers: With no recipe, the rows, counted from 0, that stand out. They still count.
    """

    X: Array
    y: Array
    result: MAPResult
    scaling: Scaling
    y_variance: Array | None = None
    draws: tuple[GP, ...] = ()
    r_hat: float = 1.0
    outliers: tuple[int, ...] = ()
    _recipe: Any = None  # in scaled units

    @classmethod
    def of(cls, data: Data, result: MAPResult, recipe: Recipe) -> Self:
        return cls(data.X, data.y, result, data.scaling, data.y_variance, _recipe=recipe)

    def predict(
        self, X_new: Any, noisy: bool = False, *, y_variance: ArrayLike | None = None
    ) -> Prediction:
        """The latent function at X_new or, with `noisy`, a new observation there.

        That adds the fitted noise, and the new run's known error, `y_variance`. With no recipe
        the default for that is the one typical of the fitted runs; with a recipe it is 0.
        """
        if y_variance is not None and not noisy:
            raise ValueError("y_variance is the error of a new observation: pass noisy=True too")
        with threads_for(len(self.X)), reporting():
            return self._predict(self._inputs(X_new), noisy, y_variance)

    def sample(self, X_new: Any, n_samples: int = 1, rng: Seed = None) -> Array:
        """Posterior paths of the latent function, of shape (n_samples, m), in the data's units."""
        U, n_samples = self._inputs(X_new), as_count(n_samples, "n_samples")
        with reporting():
            return self._sample(U, n_samples, np.random.default_rng(rng))

    def leave_one_out(self) -> Prediction:
        """Each observation, noise included, predicted without any run at the same inputs.

        Nor do those runs help to choose the hyperparameters, which are fitted again for each
        tenth of the distinct inputs (each fifth, beyond 200). So it costs up to ten fits.
        """
        with threads_for(len(self.X)):
            return cross_validate(self.data.design, self._left_out)

    def check(self) -> Check:
        """Cross-validated error and coverage, beside linear regression and the mean.

        The first call costs as much as `leave_one_out`.
        """
        return self._check

    def effects(self) -> Effects:
        """Each input's importance and average effect, and a map of the strongest pair.

        They are averages over the runs that were made, and use no combination of inputs that is
        unlike those. If `check` cannot tell the model from the mean, every interval starts at 0,
        unless there is one input, and its replicates show that it matters.
        """
        is_measured = self.X.shape[1] == 1 and designs_differ(self._runs.design, self.y)
        is_real = is_measured or self.check().beats["mean"]
        return effects(self._runs, self.y, self.predict, self.sample, is_real)

    def slices(self, at: Any = None, change: Mapping[str, Any] | None = None) -> Slices:
        """The function along each input through the run `at`, by default the most central one.

        `change` first sets some inputs by name, as nearly as the space allows. When a part of a
        mixture moves, the others give way in proportion.
        """
        return slices(self._runs, self.predict, at, change)

    def is_far(self, X_new: Any) -> np.ndarray:
        """Which points are further from the nearest run than 95% of the runs are from their own.

        Distances are in the unit cube, and runs within 0.2 of each other count as one.
        """
        return self._runs.is_far(self.scaling.space.rows(X_new, "X_new"))

    @cached_property
    def _runs(self) -> Inputs:
        return Inputs(self.scaling.space, self.X)

    @cached_property
    def _check(self) -> Check:
        return check(self._runs, self.y, self.leave_one_out())

    @cached_property
    def posterior(self) -> Posterior:
        """The fitted model given the data, in scaled units."""
        return self._condition(self.result.model)

    @property
    def lengthscales(self) -> Array:
        """One for each input, in its units; a category has one for each choice, in order."""
        lengthscale = self.result.model.kernel.lengthscale_per_input
        if lengthscale is None:
            raise AttributeError(
                "lengthscales needs a single RBF, Matern or RationalQuadratic kernel; "
                "see result.model.hyperparameters, which are in scaled units"
            )
        return lengthscale * self.scaling.space.widths

    @property
    def noise_variance(self) -> float:
        """In the target's units, squared. On a logarithmic scale, at a typical y."""
        scaling = self.scaling
        typical = scaling.transform.derivative(scaling.values(np.zeros(1)))[0]
        return self.scaled_noise_variance * float(scaling.spread / typical) ** 2

    @property
    def scaled_noise_variance(self) -> float:
        """The same in scaled units. With no recipe, it is pure error plus lack of fit."""
        return self.result.model.noise_variance

    @property
    def log_posterior(self) -> float:
        """The maximum reached, on the scaled data."""
        return self.result.log_posterior

    @property
    def converged(self) -> bool:
        """Whether the best search stopped because it could gain no more, and any chains mixed."""
        return self.result.converged and not self.r_hat > WELL_MIXED

    @property
    def at_bounds(self) -> tuple[str, ...]:
        """The hyperparameters that a bound held back."""
        return self.result.at_bounds

    def __repr__(self) -> str:
        chains = f", draws={len(self.draws)}, r_hat={self.r_hat:.2f}" if self.r_hat != 1 else ""
        lines = {
            "scale of y": str(self.scaling.transform),
            "noise, standard deviation": f"{np.sqrt(self.noise_variance):.3g}",
        }
        if self.result.model.kernel.lengthscale_per_input is not None:
            pairs = zip(self.scaling.space.axis_names, self.lengthscales, strict=True)
            lines |= {f"lengthscale of {name}": f"{value:.3g}" for name, value in pairs}
        if self.outliers:
            lines["rows that stand out"] = str(list(self.outliers))[1:-1]
        width = max(map(len, lines))
        return (
            f"Fit(n={len(self.X)}, d={self.X.shape[1]}, log_posterior={self.log_posterior:.2f}, "
            f"converged={self.converged}, at_bounds={self.at_bounds}{chains})"
        ) + "".join(f"\n  {name:{width}}  {value}" for name, value in lines.items())

    @cached_property
    def data(self) -> Data:
        return Data(self.X, self.y, self.y_variance, self.scaling)

    def _inputs(self, X_new: Any) -> Array:
        return self.scaling.inputs(self.scaling.space.rows(X_new, "X_new"))

    def _predict(self, U: Array, noisy: bool, y_variance: ArrayLike | None) -> Prediction:
        p = mixture(posterior.predict(U, noisy) for posterior in self._posteriors())
        known = self._new_errors(p.mean, y_variance) if noisy else 0
        return self.scaling.restore(Prediction(p.mean, p.variance + known))

    def _new_errors(self, mean: Array, y_variance: ArrayLike | None) -> Any:
        return 0 if y_variance is None else self.data.new_errors(mean, y_variance)

    def _sample(self, U: Array, n_samples: int, rng: np.random.Generator) -> Array:
        models = self.draws or (self.result.model,)
        chosen, paths = rng.integers(len(models), size=n_samples), np.empty((n_samples, len(U)))
        for k, count in zip(*np.unique(chosen, return_counts=True), strict=True):
            paths[chosen == k] = self._condition(models[k]).sample(U, count, rng)
        return self.scaling.values(paths)

    def _left_out(self, held: np.ndarray) -> Prediction:
        """The rows that are `held`, under hyperparameters learnt from the others."""
        p = mixture(
            self.data.designs(model.noise_variance).left_out(replace(model, noise_variance=0))
            for model in self.learnt_from(~held)
        )
        return self.scaling.restore(Prediction(p.mean[held], p.variance[held]))

    def learnt_from(self, rows: np.ndarray) -> Iterable[GP]:
        rng, (U, z, known) = np.random.default_rng(0), self.data.select(rows).scaled
        mode = best_mode(LogPosterior(U, z, self._recipe, known), 1, rng).model
        if not self.draws:
            return [mode]
        return draw_models(LogPosterior(U, z, self._recipe, known, "integrated"), mode, rng)[0][::4]

    def _condition(self, model: GP) -> Posterior:
        tick()
        # A draw may stray where rounding sets the fit, which the others outweigh.
        return model.condition(*self.data.scaled, warn=not self.draws)

    def _posteriors(self) -> Iterable[Posterior]:
        if len(self.draws) * len(self.posterior.X) ** 2 > _MOST_KEPT_ENTRIES:
            return map(self._condition, self.draws)
        return self._kept_posteriors

    @cached_property
    def _kept_posteriors(self) -> list[Posterior]:
        return [self._condition(model) for model in self.draws] or [self.posterior]
