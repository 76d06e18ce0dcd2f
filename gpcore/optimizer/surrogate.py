"""The model that chooses the runs: a named recipe, or the default model of `fit`.

For the default, benchmarks/bbob.py calls for two differences. Bad values need only be known to be
bad: one more scale ranks the worse half, and a penalty counts as a failed run. And the search
climbs the heaviest component's mode. Refits follow that component alone, and for the search they
expect less noise, or they would smooth away the last digits.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gpcore._checks import Array
from gpcore.fitting import Fit
from gpcore.fitting.averaged import AveragedFit
from gpcore.fitting.components import Component
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import DefaultModel
from gpcore.fitting.ladder import Objective, components, ladder, on_ranks
from gpcore.fitting.outliers import standing_out
from gpcore.fitting.refit import has_outgrown, refit
from gpcore.priors import Gamma

_IN_A_LOOP: dict[str, Any] = {
    "lack_of_fit": Gamma(0.1, 10),  # nearly flat in the logarithm, up to a tenth of y's variance
    "least_noise": 1e-6,  # which keeps the acquisition function smooth
    "tolerance": 0.1,  # a tighter fit finds no better runs
    "least_weight": 1.0,  # only the heaviest is wanted
}
_DETERMINISTIC = Gamma(0.1, 1e4)  # for a function that has repeated itself exactly
_PENALTY = 100.0  # a jump by this factor in the distance from the best is no measurement


@dataclass(frozen=True)
class Surrogate:
    """A recipe, used exactly as it is."""

    model: Any

    def refit(self, previous: Any, data: Data, sign: float) -> Fit:
        """The fit whose `posterior` the search climbs."""
        return refit(previous, data, self.model)

    def completed(self, fit: Any) -> Fit:
        """The whole model, of which the search needs only that part."""
        return fit

    def outliers(self, fit: Any, y: Array) -> tuple[int, ...]:
        return ()

    def shows_noise(self, fit: Any) -> bool:
        return True

    def repeats_exactly(self, data: Data) -> bool:
        return False


@dataclass(frozen=True)
class DefaultSurrogate(Surrogate):
    model: DefaultModel

    def refit(self, previous: AveragedFit | None, data: Data, sign: float) -> Fit:
        """Components compete again when the runs have grown by a quarter, or at a new worst."""
        data = _without_penalties(data, sign)
        if not previous:
            each = components(self.model, data, np.random.default_rng(0))
            return AveragedFit.of_components(*each)
        data = data.with_copies_found()
        quick, old = replace(self.model, **_IN_A_LOOP), previous.components[0]
        if self.repeats_exactly(data):
            quick = replace(quick, lack_of_fit=_DETERMINISTIC)
        if has_outgrown(previous, data) or max(sign * data.y) > max(sign * previous.y):
            return AveragedFit.of_components(_heaviest(quick, data, old))
        objective = Objective(quick, data, old.rung, old.result.model.kernel)
        return AveragedFit.of_components(objective.mode_near(old, or_afresh=False))

    def completed(self, fit: AveragedFit) -> Fit:
        if (first := fit.components[0]).default.lack_of_fit != self.model.lack_of_fit:
            usual = Objective(self.model, first.data, first.rung, fit.result.model.kernel)
            fit = AveragedFit.of_components(usual.mode_near(first))
        return fit.averaged(0)

    def outliers(self, fit: AveragedFit, y: Array) -> tuple[int, ...]:
        return standing_out(fit.components[0], y)

    def repeats_exactly(self, data: Data) -> bool:
        """Whether runs were repeated, always with the same result: then another teaches nothing."""
        return data.y_variance is None and not data.n_repeats and data.n_designs < len(data.y)

    def shows_noise(self, fit: AveragedFit) -> bool:
        """Whether errors were given, replicates differ, or noise is clearly likelier than none."""
        first = fit.components[0]
        if fit.y_variance is not None or first.data.pure_error > self.model.least_noise:
            return True
        objective = Objective(self.model, first.data, first.rung, fit.result.model.kernel)
        objective.high[-1] = objective.low[-1]
        exact = objective.mode_near(first).result.log_marginal_likelihood
        return exact < fit.result.log_marginal_likelihood + np.log(self.model.least_weight)


def _without_penalties(data: Data, sign: float) -> Data:
    """A penalty counts as a failed run does. Left as it is, it would swamp every predicted mean."""
    values = np.unique(sign * data.y)
    worse = values[len(values) // 2 + 1 :]
    jumps = worse[1:] - values[0] > _PENALTY * np.maximum(worse[:-1] - values[0], 1e-100)
    return replace(data, y=sign * np.minimum(sign * data.y, worse[:-1][jumps].min(initial=np.inf)))


def _heaviest(model: DefaultModel, data: Data, old: Component) -> Component:
    """From the old one: first the better kernel, and then the best rung."""
    rung = old.rung if np.isfinite(old.rung) else 0
    each = (Objective(model, data, rung, kernel).mode_near(old) for kernel in model.kernels)
    first = max(each, key=lambda component: component.log_weight)
    best = max(ladder(first, data), key=lambda component: component.log_weight)
    return on_ranks(best, old) or best
