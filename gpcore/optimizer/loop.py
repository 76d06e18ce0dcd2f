"""Bayesian optimisation: fit a GP, maximise an acquisition, evaluate, and repeat."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Array, Seed, as_array, as_column, as_count, check_limit, check_size
from gpcore._progress import reporting, with_progress
from gpcore.fitting import Fit
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import DEFAULT_MODEL
from gpcore.fitting.outliers import name_outliers
from gpcore.gp.linalg import threads_for
from gpcore.optimizer.batches import Suggester
from gpcore.optimizer.history import Batch, History
from gpcore.optimizer.search import Outcome
from gpcore.optimizer.surrogate import DefaultSurrogate, Surrogate
from gpcore.recipes import RecipeLike, resolve_recipe
from gpcore.space import Space

_MAX_BATCH, _MAX_PENDING = 256, 10_000
_MAX_CANDIDATES, _MAX_CANDIDATE_ENTRIES = 10**7, 10**9  # entries are candidates times axes
_TELLING = threading.Lock()  # shared, since a lock of its own would stop an optimiser pickling


@dataclass(frozen=True, eq=False)
class OptimizationResult:
    """The best point `x` and its value `fun`, with every evaluation, in order, in `X` and `y`."""

    x: Any
    fun: float
    X: Any
    y: Array

    def __repr__(self) -> str:
        return f"OptimizationResult(x={self.x!r}, fun={self.fun:g}, evaluations={len(self.y)})"


class Recommendation(NamedTuple):
    """A run `x`, with the `mean` and `std` that the model gives its true value."""

    x: Any
    mean: float
    std: float


class Optimizer:
    """x = argmax EI(x) under a GP fitted to what has been told so far.

    Improvement is measured from the best value told within the bounds or, once the fitted noise
    exceeds 1% of the values' variance, from the best posterior mean at those points. The runs
    are the whole state: a new optimiser that is told them all carries on, and repeats none.

    Args:
        bounds: The (low, high) of each variable, for points as arrays; equal bounds hold a
            variable fixed. Or a dict of variables by name, such as `Real`, for points as dicts.
        recipe: A model as in `fit`, which is used exactly as it is. With none, it is `fit`'s
            default model, with one more scale for the values, which ranks the worse half, so that
            a penalty or many decades hide nothing.
        acquisition: "log_ei", "ei", "mc_log_ei" or "mc_ei"; "ucb", the bound two deviations from
            the mean; "pi", the probability of any improvement, which creeps; or "thompson", the
            best point of one joint draw at 512 Sobol points, or at up to 2,000 candidates. Or, to
            learn the function and not its optimum, "variance": the run that the model is least
            sure of, which teaches it most. `near_best` and `polish` then play no part.
        n_initial: Until this many runs have been told, and two of their values differ,
            suggestions just fill the space, with each category's choices used evenly.
        maximize: Look for the largest value.
        near_best: Begin 3 of the search's 10 restarts beside the best point so far, and the rest
            at the best of 512 Sobol points. For "thompson", draw at 256 more points near it.
        polish: While the fit finds almost no noise, let every second single suggestion be the
            optimum of the posterior mean beside the best point, if that promises an improvement.
        climb: When to stop maximising the acquisition function. "scale_free" is a relative
            stopping rule, which follows any gradient, however small. "absolute" also stops at
            SciPy's default tolerances, as most libraries do.
        seed: The same seed and the same calls give the same suggestions.

    >>> opt = Optimizer(bounds=[(-2, 2)], n_initial=4, seed=0)
    >>> for _ in range(10):
    ...     x = opt.ask()
    ...     opt.tell(x, (x[0] - 1) ** 2)
    >>> opt.best.x.round(1)
    array([1.])
    """

    _completed: tuple[Fit, Fit] | None = None

    def __init__(
        self,
        bounds: Any,
        *,
        recipe: RecipeLike = None,
        acquisition: str = "log_ei",
        n_initial: int = 10,
        maximize: bool = False,
        near_best: bool = True,
        polish: bool = True,
        climb: str = "scale_free",
        seed: Seed = None,
    ) -> None:
        self._space = space = Space.of(bounds)
        self._n_initial = as_count(n_initial, "n_initial", minimum=0)
        self._sign = -1.0 if maximize else 1.0
        self._surrogate: Surrogate = DefaultSurrogate(replace(DEFAULT_MODEL, bad_side=self._sign))
        if recipe is not None:
            self._surrogate = Surrogate(resolve_recipe(recipe, space.d))
        rng = np.random.default_rng(seed)
        self._suggester = Suggester(
            acquisition, self._sign, near_best, polish, climb, rng, rough=recipe is None
        )
        self._history = History(np.empty((0, space.n_columns)), np.empty(0), np.empty(0))
        self._fitted: tuple[History, Fit] | None = None
        self._last_used: Fit | None = None  # refits start here, so looking at one changes nothing

    def tell(self, X: Any, y: ArrayLike, y_variance: ArrayLike | None = None) -> None:
        """Record one run and its value, or many, with the variance of any known errors.

        NaN marks a failed run. Repeats, and runs off the steps or out of bounds, are welcome.
        """
        with _TELLING:
            space = self._space.named_after(X)
            self._space, self._history = space, self._history.extended(space, X, y, y_variance)

    def ask(self, n: int | None = None, candidates: Any = None, *, pending: Any = None) -> Any:
        """The next point, or a batch of n points, at most 256, that are well apart.

        Points that were asked for but not told are forgotten: pass those still under way as
        `pending`, up to 10,000. With `candidates`, the choice is among those. A run is suggested
        again only under noise, or when nothing else is left, and never if it failed. With no
        recipe, a warning names any result that stands out, since it will steer the choice.
        """
        runs = self._suggest(n, candidates, pending)
        if self._fitted and self._fitted[0] is self._history:
            name_outliers(self.y, self._outliers(self._mode))
        return runs

    def _suggest(self, n: int | None = None, candidates: Any = None, pending: Any = None) -> Any:
        size = 1 if n is None else as_count(n, "n")
        if size > _MAX_BATCH:
            raise ValueError(f"n is {size:,}, and the limit for one batch is {_MAX_BATCH}")
        space, y = self._space, self.y
        most = min(_MAX_CANDIDATES, _MAX_CANDIDATE_ENTRIES // space.d)
        check_limit(_count(candidates), most, "candidates")
        check_limit(_count(pending), _MAX_PENDING, "pending runs")
        offered = None if candidates is None else space.runnable(candidates, "candidates")
        batch = Batch.empty(space, self._history, [] if pending is None else pending, size)
        if len(y) < self._n_initial or len(set(y[np.isfinite(y)])) < 2:
            rows = self._suggester.by_initial_design(batch, offered)
        else:
            with threads_for(len(y)), reporting():
                self._last_used = mode = self._mode
                is_exact = self._surrogate.repeats_exactly(mode.data)
                rows = self._suggester.by_acquisition(batch, mode.posterior, offered, is_exact)
        runs = space.present(rows)
        return runs[0] if n is None else runs

    def run(
        self, f: Callable[[Any], ArrayLike], n_evaluations: int, progress: bool = True
    ) -> OptimizationResult:
        """Ask, evaluate f and tell, `n_evaluations` more times.

        If f raises, or you interrupt, `X` and `y` keep what was done, and the exception carries
        this object as its `optimizer`. After two seconds a bar appears, if tqdm is installed.
        """
        if not callable(f):
            raise TypeError(f"f must be a function of one point, got {f!r}")
        check_size(len(self.y) + as_count(n_evaluations, "n_evaluations"), "n_evaluations")
        try:
            for _ in with_progress(range(n_evaluations), progress):
                x = self._suggest()
                self.tell(x, _one_number(f(x.copy())))
            return self.best
        except BaseException as error:
            vars(error)["optimizer"] = self
            error.add_note(
                f"The {len(self.y)} evaluation(s) so far are in this exception's .optimizer, as "
                ".X and .y. At a prompt or in a notebook, that is sys.last_value.optimizer."
            )
            raise

    @property
    def model(self) -> Fit:
        """The fit that makes the next suggestion. It sees a failed run as the worst value seen.

        With no recipe it is `fit`'s default model, and a penalty, a hundred times further from the
        best than the next value is, counts as a failed run. For speed, the search climbs its
        `posterior`: the mode of its heaviest component. After the first suggestion, refits follow
        that component alone, and the search takes a mode that expects less noise.
        """
        mode = self._mode
        if self._completed is None or self._completed[0] is not mode:
            model = self._surrogate.completed(mode)
            self._completed = mode, replace(model, outliers=self._outliers(mode))
        return self._completed[1]

    @property
    def best(self) -> OptimizationResult:
        """The run with the best value, and the history. Under noise, see `recommend`."""
        X, y = self.X, self.y
        row = int(np.where(self._history.succeeded(), self._sign * y, np.inf).argmin())
        return OptimizationResult(X[row].copy(), float(y[row]), X, y)

    def recommend(self) -> Recommendation:
        """The run within the bounds that the model rates best, since the best value is part luck.

        With no recipe and no sign of noise, that is the best run. One that was up to 1% of a range
        outside is brought back in. Failed runs play no part.
        """
        space, measured = self._space, self._history.measured()
        U = space.to_unit(measured.rows)
        strays = (np.abs(U - U.clip(0.0, space.upper)) > 0).any(axis=1, keepdims=True)
        inside = space.contains(U)
        rows = np.where(strays, space.from_unit(U), measured.rows)[inside]
        if not len(rows):
            raise ValueError("no run with a value lies within the bounds: ask for one first")
        name_outliers(self.y, self.model.outliers)
        surrogate, runs = self._surrogate, space.present(rows)
        model = self.model if len(U) == len(self.y) else surrogate.completed(self._fit(measured))
        prediction = model.predict(runs)
        values = prediction.mean if surrogate.shows_noise(model) else measured.y[inside]
        row = int((self._sign * values).argmin())
        return Recommendation(runs[row], float(prediction.mean[row]), float(prediction.std[row]))

    @property
    def X(self) -> Any:
        """Every point told: an array of shape (n, d), or a list of dicts."""
        return self._space.present(self._history.rows)

    @X.setter
    def X(self, _: Any) -> None:
        raise AttributeError("X cannot be changed: tell the corrected runs to a new Optimizer")

    @property
    def y(self) -> Array:
        """Their values. To correct one, assign a new array, and the model follows."""
        return self._history.y

    @y.setter
    def y(self, y: ArrayLike) -> None:
        with _TELLING:
            self._history = replace(self._history, y=as_column(y, "y", len(self.y), finite=False))
            self._last_used = None

    @property
    def searches(self) -> list[Outcome]:
        """How each search went: "climbed", "stalled" at its start, or "flat" if all points tied."""
        return self._suggester.searches

    @property
    def _mode(self) -> Fit:
        history = self._history
        if self._fitted is None or self._fitted[0] is not history:
            self._fitted = history, self._fit(history)
        return self._fitted[1]

    def _outliers(self, mode: Fit) -> tuple[int, ...]:
        rows = self._surrogate.outliers(mode, self._values(self._history))
        return tuple(row for row in rows if np.isfinite(self.y[row]))

    def _values(self, history: History) -> Array:
        y = history.with_failures_as_worst(self._sign)
        if type(self._surrogate) is Surrogate:
            return y
        # A penalty such as the largest float is brought down to where it can be squared.
        return self._sign * np.minimum(self._sign * y, 1e30 * max(float(np.abs(y).min()), 1e100))

    def _fit(self, history: History) -> Fit:
        X, y = self._space.present(history.rows), self._values(history)
        errors = history.y_variance if history.y_variance.any() else None
        with threads_for(len(y)), reporting():
            data = Data.of(X, y, self._space, errors)
            return self._surrogate.refit(self._last_used, data, self._sign)


def minimize(
    f: Callable[[Any], ArrayLike],
    bounds: Any,
    n_evaluations: int = 50,
    *,
    progress: bool = True,
    **options: Any,
) -> OptimizationResult:
    """`Optimizer(bounds, **options).run(f, n_evaluations)`; the initial points count among them.

    >>> found = minimize(lambda x: (x[0] - 1) ** 2, [(-2, 2)], n_evaluations=15, seed=0)
    >>> found.x.round(1), found.y.shape
    (array([1.]), (15,))
    """
    return Optimizer(bounds, **options).run(f, n_evaluations, progress)


def _count(runs: Any) -> int:
    """How many runs there are, without reading them."""
    return max(map(length_hint, runs.values() if isinstance(runs, Mapping) else [runs]), default=0)


def _one_number(value: Any) -> Array:
    # NumPy would read None, from a function with no return statement, as NaN: a failed run.
    if value is None or (len(value) if isinstance(value, tuple | list) else np.size(value)) != 1:
        raise ValueError(f"f must return one number, or NaN for a failed run, got {value!r}")
    return as_array(value, "the result of f", finite=False).reshape(1)
