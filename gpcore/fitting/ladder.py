"""Fitting the default model: each component's posterior, and the climb from scale to scale."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.components import Component
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import NEARLY_EXACT, DefaultModel
from gpcore.fitting.log_posterior import Evaluation, LogPosterior
from gpcore.fitting.map import MAPResult, maximise
from gpcore.fitting.sampler import laplace_approximation
from gpcore.fitting.starts import MANY_INPUTS, highest, with_missed_inputs
from gpcore.fitting.transforms import ShiftedLogarithm, worse_half_ranked
from gpcore.gp import GP
from gpcore.kernels import Kernel
from gpcore.priors import Gamma
from gpcore.recipes import Recipe
from gpcore.space.variables import ROUNDING


def components(
    default: DefaultModel, data: Data, rng: np.random.Generator, restarts: int = 1
) -> list[Component]:
    """Those of any weight, heaviest first."""
    data = data.with_copies_found()
    first = Objective(default, data, 0, default.kernels[0]).search(rng, restarts)
    others = [Objective(default, data, 0, k).mode_near(first) for k in default.kernels[1:]]
    each = [component for start in (first, *others) for component in ladder(start, data)]
    best = max(each, key=lambda component: component.log_weight)
    if ranked := on_ranks(best, best):
        return [ranked]
    # Log odds are moderated by their standard error (MacKay, 1992), so a few rows cannot decide.
    odds = np.array([c.log_weight for c in each]) - best.log_weight
    influence = np.array([c.influence for c in each])
    gaps = influence - np.average(influence, axis=0, weights=np.exp(odds))
    odds /= np.sqrt(1 + np.pi / 8 * data.n_designs * gaps.var(axis=1))
    # Subtracting the least weight, unlike cutting off at it, leaves no step.
    weights = (np.exp(odds) - default.least_weight).clip(0)
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    return [replace(each[k], weight=float(weights[k] / weights.sum())) for k in order]


def ladder(first: Component, data: Data) -> Iterator[Component]:
    """From the first rung, climbing in both directions until the weights die away."""
    yield (first := first.unbiased())
    default, kernel = first.default, first.result.model.kernel
    rungs = [0, *default.rungs, *(-rung for rung in default.rungs)] if np.ptp(data.y) else []
    for way in (1, -1):
        best, last = first.log_weight, first
        for rung in sorted((r for r in rungs if way * r > way * first.rung), reverse=way < 0):
            yield (last := Objective(default, data, rung, kernel).mode_near(last, False).unbiased())
            best = max(best, last.log_weight)
            if last.log_weight < best + np.log(default.least_weight):
                break


def on_ranks(best: Component, start: Component) -> Component | None:
    """The component with the worse half ranked, if it predicts the better half better."""
    default, bad = best.default, best.default.bad_side
    if len(values := np.unique(badness := bad * best.data.y)) < 3:
        return None
    rival = Objective(default, best.data, bad * np.inf, default.kernels[-1]).mode_near(start)
    gain = np.log(best.scores / rival.scores)[badness < np.median(values)]
    # Ranks magnify the better half. Under noise, that only hides the trend that leads to it.
    is_exact = rival.result.model.noise_variance + rival.data.pure_error < NEARLY_EXACT
    return rival if gain.mean() > np.log(1 if is_exact else default.ranks_must_gain) else None


def with_draws(component: Component, seed: int) -> Component:
    """With draws from the Laplace approximation of its hyperparameters' posterior."""
    mode, default, data = component.result.model, component.default, component.data
    if component.weight * default.n_draws < 2:  # too light for a pair
        return component
    objective = Objective(default, data, component.rung, mode.kernel)
    axes, widths = laplace_approximation(objective, u := objective.position_of(mode))
    # The posterior narrows as the table grows, so the draws fade out, and leave no step.
    share = component.weight * max(1 - data.n_designs / default.large_table, 0) ** 2
    shape = max(int(np.ceil(share * default.n_draws / 2)), 1), len(u)
    # Opposite pairs, from the symmetric root and a stream of their own, vary smoothly with y.
    stream = f"{abs(component.rung):g} {type(mode.kernel).__name__}".encode()
    steps = np.random.default_rng([seed, *stream]).normal(size=shape) @ (axes * widths) @ axes.T
    draws = (u + np.vstack([steps, -steps])).clip(objective.low, objective.high)
    models = tuple(replace(objective.model(v, 0), mean=mode.mean) for v in draws)
    return replace(component, draws=models).unbiased()


class Objective(LogPosterior):
    """One component's posterior, as a density of u = log (lengthscales, variance, lack of fit)."""

    def __init__(self, default: DefaultModel, data: Data, rung: float, kernel: Kernel) -> None:
        ranked = np.isinf(rung) and worse_half_ranked(data.y, np.sign(rung))
        data = data.on_scale(ranked or ShiftedLogarithm.over(data.extremes, rung))
        self.default, self.data, designs = default, data, data.designs(data.pure_error)
        self.component = partial(Component, default, data, rung)
        # Bounds say nothing about how fast y changes, so the runs' own ranges set the unit.
        span, d = np.ptp(designs.U, axis=0), designs.U.shape[1]
        start = {"lengthscale": np.where(span > ROUNDING, span, 1) * np.sqrt(d), "variance": 1}
        model = GP(kernel.with_hyperparameters(start), default.first_noise)
        noise = default.lack_of_fit or Gamma(min(d / default.several_inputs, 1) ** 2, 1)
        bounds = {"noise_variance": (default.least_noise, np.inf)}
        recipe = Recipe(model, {"noise_variance": noise}, bounds)
        super().__init__(designs.U, designs.mean, recipe, designs.variance, "integrated")

    def _evaluate(self, u: Array) -> Evaluation:
        value, gradient, likelihood = super()._evaluate(u)
        logs = u[:-2] - self.start[:-2]
        shared, by_shared = _logistic(typical := logs.mean(), 0, self.default.typical_deviation)
        own, by_own = _logistic(logs, typical, self.default.lengthscale_deviation)
        signal, by_signal = _logistic(u[-2], *self.default.signal_variance)
        # These priors are densities of u already, so the change of variables is taken back.
        gradient[:-2] += by_own + (by_shared - by_own.sum()) / len(logs) - 1
        gradient[-2] += by_signal - 1
        return value + shared + own + signal - u[:-1].sum(), gradient, likelihood

    def _unpack(self, u: Array) -> tuple[Kernel, float]:
        theta = np.exp(u)  # the layout is known, which saves a tenth of a small fit's time
        changes = {"lengthscale": theta[:-2], "variance": theta[-2]}
        return self.recipe.model.kernel.with_arguments(changes), theta[-1]

    def mode_near(self, other: Component, or_afresh: bool = True) -> Component:
        starts = [self.position_of(other.result.model), self.start][: 1 + or_afresh]
        return self.component(self._highest(starts))

    def search(self, rng: np.random.Generator, restarts: int) -> Component:
        """A large table's starts are tried on half of its designs, at an eighth of the cost."""
        if is_large := (n := self.data.n_designs) > self.default.large_table:
            half = self.data.select(rng.permutation(n)[self.data.design] % 2 == 0)
            pilot = Objective(self.default, half, 0, self.recipe.model.kernel).search(rng, restarts)
            starts = [self.position_of(pilot.result.model)]
        else:
            starts = [self.start, *self.start + rng.standard_normal((restarts, len(self.start)))]
        best = self._highest(starts)
        finer = max(self._finer_starts(best.model), key=lambda u: self(u)[0])
        best = highest([best, self._highest([finer])])
        return self.component(best if is_large else with_missed_inputs(self, best))

    def _highest(self, starts: list[Array]) -> MAPResult:
        return highest(maximise(self, u, tolerance=self.default.tolerance) for u in starts)

    def _finer_starts(self, found: GP) -> Iterator[Array]:
        """In case what was called noise is detail: lengthscales that halve down to the spacing.

        They do so for all the inputs together, and for each of a few: the most clustered.
        """
        gaps = [np.diff(np.unique(column.round(13))) for column in self.runs.X.T]
        (n, d), (variance, noise) = self.runs.X.shape, self.position_of(found)[-2:]
        filled = np.log([np.median(g) * len(g) if len(g) else 1 for g in gaps])
        alone = np.eye(d, dtype=bool)[np.argsort(filled - self.start[:-2])[: MANY_INPUTS - 1]]
        for short in np.unique([*alone, np.ones(d, bool)], axis=0):
            for halvings in range(1 + int(np.log2(n) / short.sum())):
                logs = np.where(short, filled - halvings * np.log(2), self.start[:-2] + 1)
                u = np.r_[logs, min(variance, 0), noise + np.log(self.default.first_noise)]
                yield u.clip(self.low, self.high)


def _logistic(x: Array, centre: float, scale: float) -> tuple[float, Array]:
    """The log density, less a constant, and its slope."""
    half = (x - centre) / (2 * scale)
    return -2 * np.logaddexp(half, -half).sum(), -np.tanh(half) / scale
