"""One part of the default model's average: a scale for y, a kernel, and their hyperparameters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from gpcore._checks import Array
from gpcore._progress import tick
from gpcore._scipy import ndtri
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import DefaultModel
from gpcore.fitting.designs import Designs, WithOffsets
from gpcore.fitting.map import MAPResult
from gpcore.fitting.mixtures import Warped
from gpcore.fitting.transforms import ShiftedLogarithm
from gpcore.gp import GP, Posterior
from gpcore.gp.gaussian import Prediction, Skewed

_LEVELS = np.c_[[0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975]]  # the median, and three bands
_VAGUE = 100.0  # the constant mean's prior variance: as good as infinite for standardised targets
_TINY = 1e-6  # of y's range: replicates that differ by less are copies


@dataclass(frozen=True, eq=False)
class Component:
    """Its models' `noise_variance` is the lack of fit, to which each run adds the pure error."""

    default: DefaultModel
    data: Data  # on its scale
    rung: float  # the λ of a `ShiftedLogarithm`, or infinite for the optimiser's ranks
    result: MAPResult
    weight: float = 1.0
    draws: tuple[GP, ...] = ()
    ratio: Any = 1.0  # see `unbiased`

    @cached_property
    def designs(self) -> Designs:
        return self.data.designs(self.data.pure_error)

    @cached_property
    def posteriors(self) -> list[Posterior]:
        return [self.condition(model) for model in self.draws or [self.result.model]]

    def condition(self, model: GP, constant: float = _VAGUE) -> Posterior:
        """At a design that has been replicated, its lack of fit is a part of the function."""
        tick()
        designs, replicated = self.designs, np.bincount(self.data.design) > 1
        offset = min(model.noise_variance, self.default.copies * self.data.pure_error)
        if offset or constant:
            kernel = WithOffsets(model.kernel, constant, offset, designs.U[replicated])
            model = GP(kernel, model.noise_variance - offset, model.mean)
        known = designs.variance + offset * ~replicated
        return model.condition(designs.U, designs.mean, known, warn=False)

    def predict(self, U: Array, noisy: bool, y_variance: Any = None) -> Warped:
        tick()
        f = _stacked(posterior.predict(U) for posterior in self.posteriors)
        priors, ratio = (posterior.prior for posterior in self.posteriors), self.ratio
        lack = [m.noise_variance + m.kernel.offset - m.kernel.offsets(U) for m in priors]
        noise = np.vstack(lack) + self.data.pure_error
        if noisy:
            return self._in_units(f, noise + self.data.new_errors(f.mean, y_variance), ratio)
        if isinstance(self.data.scaling.transform, ShiftedLogarithm):
            # The function is the average of many runs, which on a curved scale the noise moves.
            of_runs, of_f = (_mean_argument(*self._in_units(f, v)) for v in (noise, 0.0))
            ratio = ratio * of_runs / of_f
        return self._in_units(f, 0.0, ratio)

    def left_out(self, data: Data, rows: np.ndarray | slice = slice(None)) -> Warped:
        """Each of these rows, as the other designs predict it."""
        designs = replace(data, scaling=self.data.scaling).designs(self.data.pure_error)
        models = self.draws or [self.result.model]
        vague = (replace(m, kernel=WithOffsets(m.kernel, _VAGUE)) for m in models)
        p = _stacked(map(designs.left_out, vague))
        return self._in_units(Prediction(p.mean[:, rows], p.variance[:, rows]), 0.0, self.ratio)

    def _in_units(self, f: Prediction, noise: Any, ratio: Any = 1.0) -> Warped:
        """A logarithm follows a trend that f is sure of, but does not exponentiate mere doubt."""
        scale, z = self.data.scaling.transform, self.data.scaling.restore(f)
        if isinstance(scale, ShiftedLogarithm):
            sure = (np.sign(scale.width) * z.mean - z.std).mean(axis=0)
            top = sure.clip(scale.strength, np.log1p(scale.rate * self.default.furthest))
            scale = replace(scale, knee=top + self.default.margin, ratio=ratio)
        return Warped(scale, Prediction(z.mean, z.variance + noise * self.data.scaling.spread**2))

    def unbiased(self) -> Self:
        """With a ratio that makes its predictions average to the runs' mean (Snowdon, 1991).

        Undoing a logarithm biases the mean, unless the errors on that scale happen to be Gaussian.
        """
        if not isinstance(scale := self.data.scaling.transform, ShiftedLogarithm):
            return self
        designs, y = self.designs, self.data.y
        observed = Designs.of(designs.of_row, self.data.X, y, designs.own_variance).mean
        predicted = _mean_argument(*self.predict(designs.U, True, 0.0))
        weight = 1 / (designs.variance + self.result.model.noise_variance)
        return replace(self, ratio=weight @ scale.argument(observed) / (weight @ predicted))

    @cached_property
    def scores(self) -> Array:
        """How badly the other designs predict each row, in y's own units."""
        return self._losses(self.left_out(self.data))

    def _losses(self, p: Warped) -> Array:
        """The weighted interval score, as a sum of quantile losses."""
        misses = self.data.y - p.from_normal(ndtri(_LEVELS))
        return np.maximum(_LEVELS * misses, (_LEVELS - 1) * misses).sum(axis=0)

    @cached_property
    def log_weight(self) -> float:
        """-log(score) for each design and each repeat: a log likelihood, for errors of any size."""
        designs, (share, arithmetic, geometric) = self.designs, self._counts
        between = arithmetic * np.log(share @ self.scores) + geometric @ np.log(self.scores)
        # Replicates also show how the noise varies with y. Copies of a row show nothing.
        own = Prediction(designs.mean[None, designs.of_row], designs.own_variance)
        within = (1 - share) @ self._losses(self._in_units(own, 0.0))
        repeats, floor = self.data.n_repeats, _TINY * np.ptp(self.data.y)
        return -between - (repeats and repeats * np.log(within + floor))

    @cached_property
    def influence(self) -> np.ndarray:
        """What each design takes from `log_weight`, to first order."""
        (share, arithmetic, geometric), s = self._counts, self.scores
        each = arithmetic * share * s / (share @ s) + geometric * np.log(s)
        return np.bincount(self.data.design, each)

    @cached_property
    def _counts(self) -> tuple[Array, Any, Array]:
        """Each row's share of its design, and how much the scores' mean and each score count.

        A few large results swamp that mean, so it counts only for Kish's effective sample size.
        """
        design, y = self.data.design, self.data.y
        share, departure = 1 / np.bincount(design)[design], np.abs(y - np.median(y))
        effective = (share @ departure) ** 2 / max(share @ departure**2, 1e-300)
        # Equal results count once, or a scale could win by predicting nothing but the zeros.
        equal = np.unique(y, return_inverse=True)[1]
        once = share / np.bincount(equal, share).clip(1)[equal]
        return share, effective, (1 - effective / share.sum()) * once


def _mean_argument(scale: Any, z: Prediction) -> Array:
    return Skewed.of(lambda normal: scale.argument_at(z.from_normal(normal))).mean.mean(axis=0)


def _stacked(each: Iterable[Prediction]) -> Prediction:
    return Prediction(*np.stack([(p.mean, p.variance) for p in each], axis=1))
