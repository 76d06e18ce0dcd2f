"""Your own experiment: any methods on any function, compared seed by seed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import cycle, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Array, as_array, as_bounds, as_count, as_number, check_size
from gpcore._progress import with_progress
from gpcore._scipy import stdtrit
from gpcore.objectives import Objective
from gpcore.recipes import RecipeLike
from gpcore.studies.methods import Method
from gpcore.studies.settings import INITIAL_POINTS
from gpcore.tasks.plotting import LINE_COLOURS, dot_plot, panel, plot


class Interval(NamedTuple):
    """An `estimate`, and the ends of its 95% confidence interval."""

    estimate: float
    low: float
    high: float


def paired_difference(first: ArrayLike, second: ArrayLike) -> Interval:
    """The mean of first - second, with one value for each seed, and Student's t interval."""
    first, second = as_array(first, "first"), as_array(second, "second")
    if first.ndim != 1 or first.shape != second.shape or len(first) < 2:
        raise ValueError(
            "first and second must each have one value for each of two or more seeds, "
            f"got shapes {first.shape} and {second.shape}"
        )
    differences, n = first - second, len(first)
    margin = stdtrit(n - 1, 0.975) * differences.std(ddof=1) / np.sqrt(n)
    return Interval(*(differences.mean() + np.array([0, -margin, margin])).tolist())


def paired_ratio(first: ArrayLike, second: ArrayLike) -> Interval:
    """The geometric mean of first / second: `paired_difference` of the logarithms.

    >>> [round(each, 2) for each in paired_ratio([1, 2, 3, 4], [2, 3, 7, 8])]
    [0.52, 0.39, 0.69]
    """
    first, second = as_array(first, "first"), as_array(second, "second")
    if (first <= 0).any() or (second <= 0).any():
        raise ValueError("a ratio needs positive values: use paired_difference")
    return Interval(*np.exp(paired_difference(np.log(first), np.log(second))).tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. It prints each method against the last one.

    Attributes:
        y: For each method's name, every value: a row for each seed, in order of evaluation.
        minimum: The function's least value, or None if it is not known.
    """

    y: dict[str, Array]
    minimum: float | None = None

    @property
    def is_regret(self) -> bool:
        """Whether the minimum is known and no run has reached it, so that ratios make sense."""
        return self.minimum is not None and all(y.min() > self.minimum for y in self.y.values())

    @property
    def scores(self) -> dict[str, Array]:
        """The lowest value so far, in the shape of `y`, less the minimum if `is_regret`."""
        floor = self.minimum if self.is_regret else 0.0
        return {name: np.minimum.accumulate(y, axis=1) - floor for name, y in self.y.items()}

    def interval(self, first: str, second: str) -> Interval:
        """The ratio of two methods' final regrets or, unless `is_regret`, their difference."""
        scores = self.scores
        if unknown := {first, second} - scores.keys():
            raise ValueError(f"no method is called {unknown.pop()!r}; there are: {list(scores)}")
        paired = paired_ratio if self.is_regret else paired_difference
        return paired(scores[first][:, -1], scores[second][:, -1])

    def plot(self) -> None:
        """Each method's median against the number of evaluations, and how each seed ends."""
        scores, name = self.scores, self._score_name
        colours = dict(zip(scores, cycle(LINE_COLOURS)))
        every = np.array(list(scores.values()))
        log = self._spans_a_decade(every)
        panel("Median of the seeds")
        for method, rows in scores.items():
            n, median = np.arange(1, rows.shape[1] + 1), np.median(rows, axis=0)
            colour = colours[method]
            plot(n, median, method, colour=colour, xlabel="evaluations", ylabel=name, logy=log)
        finals = {method: rows[:, -1] for method, rows in scores.items()}
        medians = {method: float(np.median(final)) for method, final in finals.items()}
        panel("Where each seed ends")
        log = self._spans_a_decade(every[..., -1])
        dot_plot(medians, points=finals, colour=colours, xlabel=name, logx=log)

    def __repr__(self) -> str:
        finals = {name: scores[:, -1] for name, scores in self.scores.items()}
        *others, last = finals
        seeds, n = self.y[last].shape
        medians = (f"{name} {_shown(np.median(final))}" for name, final in finals.items())
        lines = [f"Median {self._score_name} of {seeds} seeds, after {n} evaluations:"]
        lines.append("  " + ", ".join(medians))
        sign, level = ("÷", 1) if self.is_regret else ("-", 0)
        for name in others:
            estimate, low, high = self.interval(name, last)
            better = name if high < level else last if low > level else None
            verdict = "no clear difference" if better is None else f"{better} is better"
            lines.append(
                f"{name} {sign} {last}: {_shown(estimate)} "
                f"(95% interval {_shown(low)} to {_shown(high)}), {verdict}"
            )
        return "\n".join(lines)

    def _spans_a_decade(self, scores: Array) -> bool:
        return self.is_regret and bool(scores.max() > 10 * scores.min())

    @property
    def _score_name(self) -> str:
        return "regret" if self.is_regret else "lowest value"


def _shown(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= round(abs(value)) < 1e9 else f"{value:.3g}"


def compare(
    f: Callable[[Array], Any],
    bounds: ArrayLike,
    methods: Mapping[str, RecipeLike | str | Method],
    n_evaluations: int = 50,
    seeds: int = 10,
    *,
    minimum: float | None = None,
    progress: bool = True,
) -> Comparison:
    """Minimise f with each method, from each of the seeds 0, 1, …, as chapter 12's study does.

    Methods that share a seed share their first 10 points, which are random. Every recipe gets the
    same search, so that only the model differs. A run is scored by its lowest value, which
    flatters every method if f is noisy.

    Args:
        f: A function of one point, an array of shape (d,), that returns one finite number.
        bounds: The (low, high) of each input.
        methods: A name for each, and its recipe. Or a name that `Method` knows, such as "random"
            or "linear_on_sphere", or a `Method`. The others are compared with the last.
        n_evaluations: In each run, counting the first 10.
        seeds: How many runs of each method, at least 2.
        minimum: The least value of f, if you know it. Those of `gpcore.objectives` know their own.
            With it the methods are compared by the ratio of their regrets, and otherwise by the
            difference of their lowest values.
        progress: Show a bar after two seconds.

    >>> from gpcore import recipes
    >>> methods = {"new": recipes.dim_scaled_rbf, "chance": "random"}
    >>> found = compare(lambda x: x @ x, [(-1, 2)] * 3, methods, 20, seeds=4, minimum=0)
    >>> found.interval("new", "chance").high < 1
    True
    """
    box = _checked_box(bounds)
    if not callable(f):
        raise TypeError(f"f must be a function of one point, got {f!r}")
    if not isinstance(methods, Mapping) or not methods:
        raise TypeError('methods must name each, as in {"new": recipes.dim_scaled_rbf}')
    check_size(as_count(n_evaluations, "n_evaluations", INITIAL_POINTS + 1), "n_evaluations")
    if minimum is None and isinstance(f, Objective) and np.isfinite(f.minimum):
        minimum = f.minimum
    minimum = None if minimum is None else as_number(minimum, "minimum")
    named = {str(name): m if isinstance(m, Method) else Method(m) for name, m in methods.items()}
    for method in named.values():  # a faulty last method is refused before the first has run
        method.searcher(box, np.random.default_rng(0))

    def measure(X: Array) -> Array:
        return np.array([as_number(f(x.copy()), "the result of f") for x in X])

    runs = list(product(range(as_count(seeds, "seeds", 2)), named))
    y: dict[str, list[Array]] = {name: [] for name in named}
    for seed, name in with_progress(runs, progress, "run"):
        rng = np.random.default_rng(seed)
        X = rng.uniform(box[:, 0], box[:, 1], (INITIAL_POINTS, len(box)))
        *_, searcher = named[name].spend(measure, box, X, n_evaluations, rng)
        y[name].append(searcher.y)
    return Comparison({name: np.array(rows) for name, rows in y.items()}, minimum)


def _checked_box(bounds: ArrayLike) -> Array:
    if isinstance(bounds, Mapping):
        raise TypeError("compare takes a (low, high) pair for each input, and no named variables")
    box = as_bounds(bounds)
    if (fixed := np.flatnonzero(box[:, 0] == box[:, 1])).size:
        raise ValueError(f"the bounds of input {fixed[0]} are equal: fix it inside f instead")
    return box
