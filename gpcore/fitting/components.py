"""One part of the default model's average: a scale for y, a kernel, and their hyperparameters."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Array
from gpcore._progress import tick
from gpcore._scipy import ndtri
from gpcore.fitting.data import Data
from gpcore.fitting.designs import Designs, WithOffsets
from gpcore.fitting.map import MAPResult
from gpcore.fitting.mixtures import Gaussians
from gpcore.fitting.scaling import Scaling
from gpcore.gp import GP, Posterior

_LEVELS = np.c_[[0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975]]  # the median, and three bands
_GEOMETRIC = 0.25  # a share for the scores' geometric mean, without which small y have no say
_TINY = 1e-6  # of y's range: replicates that differ by less are copies
_VAGUE = 100.0  # the constant mean's prior variance: as good as infinite for standardised targets
_COPIES = 1e4  # replicates whose variance is this many times below the lack of fit may be copies


@dataclass(frozen=True, eq=False)
class Component:
    """Its models' `noise_variance` is the lack of fit, to which each run adds `pure_error`.

    The `rung` is the λ of a `ShiftedLogarithm`, or infinite for the optimiser's ranks.
    """

    rung: float
    scaling: Scaling
    pure_error: float
    result: MAPResult
    weight: float = 1.0
    draws: tuple[GP, ...] = ()
    shift: float = 0.0  # of every prediction, on its scale

    @property
    def is_logarithm(self) -> bool:
        return 0 < abs(self.rung) < np.inf


class Conditioned:
    """A component given some runs."""

    def __init__(self, component: Component, data: Data) -> None:
        self.component, self.models = component, component.draws or (component.result.model,)
        self.data = replace(data, scaling=component.scaling)
        U, z, known = self.data.scaled
        self.own_variance = known + component.pure_error
        self.designs = Designs.of(data.design, U, z, self.own_variance)
        self._kept: dict[int, Posterior] = {}

    def posterior(self, model: GP, constant: float = _VAGUE) -> Posterior:
        """At a design that has been replicated, its lack of fit is a part of the function."""
        tick()
        designs, replicated = self.designs, np.bincount(self.designs.of_row) > 1
        offset = min(model.noise_variance, _COPIES * self.component.pure_error)
        if offset or constant:
            kernel = WithOffsets(model.kernel, constant, offset, designs.U[replicated])
            model = GP(kernel, model.noise_variance - offset, model.mean)
        known = designs.variance + offset * ~replicated
        return model.condition(designs.U, designs.mean, known, warn=False)

    def drawn(self, k: int) -> Posterior:
        self._kept[k] = self._kept.get(k) or self.posterior(self.models[k])
        return self._kept[k]

    def predict(self, U: Array, noisy: bool, y_variance: ArrayLike | None) -> Gaussians:
        mean, variance, noise = np.empty((3, len(self.models), len(U)))
        for k, model in enumerate(self.models):
            p = (posterior := self.drawn(k)).predict(U)
            mean[k], variance[k] = p.mean, p.variance
            noise[k] = model.noise_variance - posterior.prior.kernel.offsets(U)
        noise, mean = noise + self.component.pure_error, mean + self.component.shift
        scaling = self.component.scaling.reaching(mean, np.sqrt(variance))
        if noisy:
            variance = variance + noise + self.data.new_errors(mean, y_variance)
        elif self.component.is_logarithm:
            # The function is the average of many runs, which on a curved scale the noise moves.
            of_runs, of_f = (
                scaling.moments(mean, np.sqrt(v))[0] for v in (variance + noise, variance)
            )
            mean = mean + scaling.targets(of_runs) - scaling.targets(of_f)
        return Gaussians(scaling, self.component.weight, mean, np.sqrt(variance))

    def left_out(self, rows: np.ndarray | slice = slice(None)) -> Gaussians:
        """Each of these rows, as the other designs predict it."""
        models = (replace(m, kernel=WithOffsets(m.kernel, _VAGUE)) for m in self.models)
        each = [
            (p.mean, p.variance + self.own_variance) for p in map(self.designs.left_out, models)
        ]
        mean, variance = np.stack(each, axis=1)[..., rows]
        c = self.component
        return Gaussians(c.scaling, c.weight, mean + c.shift, np.sqrt(variance))

    def interval_scores(self) -> Array:
        """How badly the other designs predict each row, in y's own units."""
        return self._losses(*self.left_out()[2:])

    def log_weight(self) -> float:
        """-log(score) for each design and each repeat: a log likelihood, for errors of any size."""
        designs, scores = self.designs, self.interval_scores()
        share = 1 / np.bincount(designs.of_row)[designs.of_row]
        between = (1 - _GEOMETRIC) * len(designs.U) * np.log(share @ scores)
        # Equal results count once, or a scale could win by predicting nothing but the zeros.
        equal = np.unique(self.data.y, return_inverse=True)[1]
        between += _GEOMETRIC * share / np.bincount(equal, share).clip(1)[equal] @ np.log(scores)
        # Replicates also show how the noise varies with y. Copies of a row show nothing.
        within = self._losses(designs.mean[designs.of_row], np.sqrt(self.own_variance))
        repeats, floor = self.data.n_repeats, _TINY * np.ptp(self.data.y)
        return -between - (repeats and repeats * np.log((1 - share) @ within + floor))

    def _losses(self, mean: Array, std: Array) -> Array:
        """The weighted interval score, as a sum of quantile losses."""
        misses = self.data.y - self.component.scaling.values(mean + std * ndtri(_LEVELS))
        return np.maximum(_LEVELS * misses, (_LEVELS - 1) * misses).sum(axis=0)

    def unbiased(self) -> Component:
        """Shifted so that its predictions average to the runs' mean, as they do on y's own scale.

        Undoing a curved scale biases the mean, unless the errors on it happen to be Gaussian.
        """
        c, designs = self.component, self.designs
        if not c.is_logarithm:
            return c
        _, _, mean, std = self.predict(designs.U, True, 0.0)
        weight = 1 / (designs.variance + c.result.model.noise_variance)
        means = Designs.of(designs.of_row, self.data.X, self.data.y, self.own_variance).mean
        shift = c.scaling.shift_to_average(mean, std, weight, np.average(means, weights=weight))
        return replace(c, shift=c.shift + shift)
