"""The log posterior has many modes, so `fit` maximises it from several starts."""

from collections.abc import Iterable, Iterator

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.log_posterior import LogPosterior
from gpcore.fitting.map import MAPResult, maximise
from gpcore.kernels import RBF

_HIGH_NOISE = 0.5  # half of the standardised targets' variance
_ALL_NOISE, _HANDFUL = 0.9, 10  # with fewer runs it is the prior that speaks, as anyone expects
_SHORTER = 5.0  # far enough below the usual start to lie in another basin
MANY_INPUTS = 5  # with fewer, the chosen starts find them all
_PATTERN = 0.15  # a lengthscale short enough to see a bowl or a wave in the errors
_ACTIVE = 0.25  # the lengthscale of an input that plainly matters, in the unit cube
_WORTHWHILE_GAIN = 1.0  # nats: less is chance


def highest(results: Iterable[MAPResult]) -> MAPResult:
    return max(results, key=lambda result: result.log_posterior)


def best_mode(objective: LogPosterior, restarts: int, rng: np.random.Generator) -> MAPResult:
    """The highest mode from three chosen starts, `restarts` random ones, and any missed input."""
    best = highest(maximise(objective, u) for u in _starts(objective, restarts, rng))
    if calls_all_noise(objective, best):  # or else f turns within a few points
        n, d = objective.runs.X.shape
        finest = objective.start.copy()
        for slot in _lengthscale_slots(objective):
            finest[slot] = np.log(2 * n ** (-1 / d))
        best = highest([best, maximise(objective, finest)])
    return with_missed_inputs(objective, best)


def calls_all_noise(objective: LogPosterior, result: MAPResult) -> bool:
    is_fitted = "noise_variance" in objective.slots
    return is_fitted and is_all_noise(len(objective.runs.group), result.model.noise_variance)


def is_all_noise(n_runs: int, noise_variance: float) -> bool:
    return n_runs >= _HANDFUL and noise_variance > _ALL_NOISE


def _lengthscale_slots(objective: LogPosterior) -> list[slice | int]:
    return [slot for name, slot in objective.slots.items() if name.split(".")[-1] == "lengthscale"]


def _starts(objective: LogPosterior, restarts: int, rng: np.random.Generator) -> Iterator[Array]:
    yield objective.start
    # From low noise alone, noisy data get explained by wiggles: a poor local optimum.
    noisy = objective.start.copy()
    if "noise_variance" in objective.slots:
        noisy[objective.slots["noise_variance"]] = np.log(_HIGH_NOISE)
        yield noisy
    # And from long lengthscales alone, fast wiggles get explained by noise.
    short = objective.start.copy()
    for slot in _lengthscale_slots(objective):
        short[slot] -= np.log(_SHORTER)
    yield short
    for _ in range(restarts):
        yield (objective.start + noisy) / 2 + rng.standard_normal(len(noisy))


def with_missed_inputs(objective: LogPosterior, best: MAPResult) -> MAPResult:
    """Restart with a short lengthscale for the input that the errors follow most, and repeat.

    At a long lengthscale the gradient sees only an input's linear trend. Among many inputs, one
    whose effect is a bowl or a wave is passed over, and chance trends in the others stand in.
    """
    slot, lengthscales = objective.slots.get("lengthscale"), best.model.kernel.lengthscale_per_input
    if slot is None or lengthscales is None or np.size(lengthscales) < MANY_INPUTS:
        return best
    fresh = objective.start.copy()
    fresh[slot] += 1.0
    while True:
        u = objective.position_of(best.model)
        pattern = _pattern_in_errors(objective, u)
        missed = np.where(u[slot] > np.log(_ACTIVE), pattern, -np.inf).argmax()
        fresh[slot][[missed, u[slot].argmin()]] = np.log(_ACTIVE)
        u[slot][missed] = np.log(_ACTIVE)
        before, best = best, highest([best, maximise(objective, u), maximise(objective, fresh)])
        if best.log_posterior < before.log_posterior + _WORTHWHILE_GAIN:
            return best


def _pattern_in_errors(objective: LogPosterior, u: Array) -> Array:
    """eᵀ Kⱼ e for each input j: large if leave-one-out errors e agree where xⱼ is alike."""
    errors = objective(u)[2].leave_one_out_errors
    errors = errors - errors.mean()
    return np.array([errors @ RBF(_PATTERN)(x) @ errors for x in objective.runs.X.T])
