"""The model that `fit` and `Optimizer` use when no recipe is named, as chapter 13 states it.

It is an average over a ladder of scales for y, two kernels, and their hyperparameters.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.components import Component, Conditioned
from gpcore.fitting.data import Data
from gpcore.fitting.designs import Designs, pure_error
from gpcore.fitting.log_posterior import Evaluation, LogPosterior
from gpcore.fitting.map import MAPResult, maximise
from gpcore.fitting.sampler import laplace_approximation
from gpcore.fitting.starts import highest, with_missed_inputs
from gpcore.fitting.transforms import ShiftedLogarithm, worse_half_ranked
from gpcore.gp import GP
from gpcore.kernels import RBF, Kernel, Matern
from gpcore.priors import Gamma
from gpcore.recipes import Recipe
from gpcore.space.variables import ROUNDING

LARGE_TABLE = 500  # designs; with more, the posterior is narrow enough for its mode to stand for it
NEARLY_EXACT = 1e-2  # a noise variance, as a fraction of the results' own
_FIRST_NOISE = 0.1  # a search from here can reach both exact data and pure noise
_DETAIL = 20.0  # a second search tries this many times less noise, at shorter lengthscales


@dataclass(frozen=True)
class DefaultModel:
    """The default's numbers, chosen on the tuning half of benchmarks/real_tables.py.

    A pair is the centre and scale of a logistic prior on a logarithm, whose long tails reach any
    spacing of the runs. Lengthscales are in units of the runs' range times √d.
    """

    # One for simulators, which are smooth, and one for experiments, which seldom are.
    kernels: tuple[Kernel, ...] = (RBF(), Matern(nu=2.5))
    # The logarithms' strengths λ, from a bend that hardly shows to one that suits six decades.
    rungs: tuple[float, ...] = (1, 2.5, 4.5, 7, 10, 13)
    # The lengthscales' geometric mean, at which typical runs are still well correlated.
    typical_lengthscale: tuple[float, float] = (0.0, 1.0)
    # Each about that mean. A few runs cannot tell the inputs apart, so they share what they know.
    lengthscale_deviation: float = 0.6
    # Wide, since a smooth trend needs a variance far above the data's own.
    signal_variance: tuple[float, float] = (0.5, 1.5)
    # None: exponential with mean 1, for with several inputs a perfect fit is no sign of no noise.
    lack_of_fit: Gamma | None = None
    # With fewer, a few runs on one curve are such a sign, so the prior's shape is (d / this)².
    several_inputs: int = 3
    least_noise: float = 1e-8  # below it, rounding spoils the Cholesky factor
    least_weight: float = 0.02  # of the heaviest's: a lighter component is not worth its time
    n_draws: int = 48  # in all, at most: more change the bands by less than the data can show
    tolerance: float = 1e-2  # nats gained by a step, far less than the draws vary by
    # The optimiser's one more scale, for the side of y that is bad: 1 to minimise, -1 to maximise.
    bad_side: float = 0.0
    ranks_must_gain: float = 2.0  # on noisy results: a factor of the score that chance seldom gives

    def components(
        self, data: Data, rng: np.random.Generator, restarts: int = 1
    ) -> list[Component]:
        """Those of any weight, heaviest first."""
        first = self._first(data, rng, restarts)
        others = [Objective(self, data, 0, kernel).mode_near(first) for kernel in self.kernels[1:]]
        scored = [pair for component in (first, *others) for pair in self.ladder(data, component)]
        scored.sort(key=lambda pair: -pair[0])
        if ranked := self.on_ranks(data, scored[0][1], scored[0][1]):
            return [ranked]
        # Subtracting the least weight, unlike cutting off at it, leaves no step.
        weights = np.exp([score - scored[0][0] for score, _ in scored]) - self.least_weight
        weights = (weights[weights > 0] / weights[weights > 0].sum()).tolist()
        return [replace(c, weight=w) for (_, c), w in zip(scored, weights, strict=False)]

    def _first(self, data: Data, rng: np.random.Generator, restarts: int) -> Component:
        """A large table's starts are tried on half of its designs, at an eighth of the cost."""
        pilot = None
        if data.n_designs > LARGE_TABLE:
            half = data.select(rng.permutation(data.n_designs)[data.design] % 2 == 0)
            pilot = self._first(half, rng, restarts)
        return Objective(self, data, 0, self.kernels[0]).search(rng, restarts, pilot)

    def ladder(self, data: Data, first: Component) -> Iterator[tuple[float, Component]]:
        """Log weights, climbing from the first rung in both directions until they die away."""
        yield (start := _scored(first, data))
        rungs = [0, *self.rungs, *(-rung for rung in self.rungs)] if np.ptp(data.y) else []
        for way in (1, -1):
            best, component = start
            for rung in sorted((r for r in rungs if way * r > way * first.rung), reverse=way < 0):
                objective = Objective(self, data, rung, first.result.model.kernel)
                score, component = _scored(objective.mode_near(component, False), data)
                yield score, component
                if score < (best := max(best, score)) + np.log(self.least_weight):
                    break

    def on_ranks(self, data: Data, best: Component, start: Component) -> Component | None:
        """The component with the worse half ranked, if it predicts the better half better."""
        values = np.unique(self.bad_side * data.y)
        if len(values) < 3:
            return None
        rival = Objective(self, data, self.bad_side * np.inf, self.kernels[-1]).mode_near(start)
        ours, its = (Conditioned(c, data).interval_scores() for c in (best, rival))
        gain = np.log(ours / its)[self.bad_side * data.y < np.median(values)].mean()
        # Ranks magnify the better half. Under noise, that only hides the trend that leads to it.
        is_exact = rival.result.model.noise_variance + rival.pure_error < NEARLY_EXACT
        return rival if gain > np.log(1 if is_exact else self.ranks_must_gain) else None

    def objective(self, data: Data, component: Component) -> "Objective":
        return Objective(self, data, component.rung, component.result.model.kernel)

    def with_draws(self, data: Data, component: Component, seed: int) -> Component:
        """With draws from the Laplace approximation of its hyperparameters' posterior."""
        mode, objective = component.result.model, self.objective(data, component)
        u = objective.position_of(mode)
        axes, widths = laplace_approximation(objective, u)
        # Opposite pairs, from the symmetric root and a stream of their own, vary smoothly with y.
        stream = f"{abs(component.rung):g} {type(mode.kernel).__name__}".encode()
        # The posterior narrows as the table grows, so the draws fade out, and leave no step.
        share = component.weight * max(1 - data.n_designs / LARGE_TABLE, 0) ** 2
        shape = max(int(np.ceil(share * self.n_draws / 2)), 1), len(u)
        steps = np.random.default_rng([seed, *stream]).normal(size=shape) @ (axes * widths) @ axes.T
        draws = (u + np.vstack([steps, -steps])).clip(objective.low, objective.high)
        models = tuple(replace(objective.model(v, 0), mean=mode.mean) for v in draws)
        return Conditioned(replace(component, draws=models), data).unbiased()


DEFAULT_MODEL = DefaultModel()


class Objective(LogPosterior):
    """One component's posterior, as a density of u = log (lengthscales, variance, lack of fit)."""

    def __init__(self, default: DefaultModel, data: Data, rung: float, kernel: Kernel) -> None:
        ranked = np.isinf(rung) and worse_half_ranked(data.y, np.sign(rung))
        data = data.on_scale(ranked or ShiftedLogarithm.over(data.extremes, rung))
        (U, z, known), self.default = data.scaled, default
        error = pure_error(data.design, z, known)
        self.component = partial(Component, rung, data.scaling, error)
        designs = Designs.of(data.design, U, z, known + error)
        # Bounds say nothing about how fast y changes, so the runs' own ranges set the unit.
        self.unit = np.where((span := np.ptp(U, axis=0)) > ROUNDING, span, 1) * np.sqrt(len(span))
        start = {"lengthscale": self.unit * np.exp(default.typical_lengthscale[0]), "variance": 1}
        model = GP(kernel.with_hyperparameters(start), _FIRST_NOISE)
        bounds = {"noise_variance": (default.least_noise, np.inf)}
        noise = default.lack_of_fit or Gamma(min(len(span) / default.several_inputs, 1) ** 2, 1)
        recipe = Recipe(model, {"noise_variance": noise}, bounds)
        super().__init__(designs.U, designs.mean, recipe, designs.variance, "integrated")

    def _evaluate(self, u: Array) -> Evaluation:
        value, gradient, likelihood = super()._evaluate(u)
        logs = u[:-2] - np.log(self.unit)
        shared, by_shared = _logistic(typical := logs.mean(), *self.default.typical_lengthscale)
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
        return self.component(highest(map(self._maximise, starts)))

    def search(self, rng: np.random.Generator, restarts: int, pilot: Component | None) -> Component:
        starts = [self.start, *self.start + rng.standard_normal((restarts, len(self.start)))]
        best = highest(
            map(self._maximise, [self.position_of(pilot.result.model)] if pilot else starts)
        )
        finer = max(self._finer_starts(best.model), key=lambda u: self(u)[0])
        best = highest([best, self._maximise(finer)])
        return self.component(best if pilot else with_missed_inputs(self, best))

    def _maximise(self, u: Array) -> MAPResult:
        return maximise(self, u, tolerance=self.default.tolerance)

    def _finer_starts(self, found: GP) -> Iterator[Array]:
        """In case what was called noise is detail: lengthscales that halve down to the spacing.

        They do so for all the inputs, and for that one alone whose runs are most clustered.
        """
        gaps = [np.diff(np.unique(column.round(13))) for column in self.runs.X.T]
        (n, d), (variance, noise) = self.runs.X.shape, self.position_of(found)[-2:]
        filled = np.log([np.median(g) * len(g) if len(g) else 1 for g in gaps])
        clustered = np.arange(d) == np.argmin(filled - self.start[:-2])
        for short in np.unique([clustered, np.ones(d, bool)], axis=0):
            for halvings in range(1 + int(np.log2(n) / short.sum())):
                logs = np.where(short, filled - halvings * np.log(2), self.start[:-2] + 1)
                yield np.r_[logs, min(variance, 0), noise - np.log(_DETAIL)].clip(
                    self.low, self.high
                )


def _scored(component: Component, data: Data) -> tuple[float, Component]:
    given = Conditioned(component, data)
    given.component = given.unbiased()
    return given.log_weight(), given.component


def _logistic(x: Array, centre: float, scale: float) -> tuple[float, Array]:
    """The log density, less a constant, and its slope."""
    half = (x - centre) / (2 * scale)
    return -2 * np.logaddexp(half, -half).sum(), -np.tanh(half) / scale
