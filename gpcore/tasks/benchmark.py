"""The last task's judge: the reader's optimiser against random search."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from gpcore.tasks.task import (
    Array,
    Borrowed,
    Drawing,
    Function,
    Report,
    parameters_of,
    rows,
    unfinished,
)

DIMENSION, BUDGET = 40, 60
RANDOM_SEARCHES = 101


class Bowl:
    """Sum Squares on the unit cube, with its centre moved. It remembers every call."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.centre = np.random.default_rng([seed, 1]).uniform(0.15, 0.85, DIMENSION)
        self.tried: list[Array] = []

    def __call__(self, x: Any) -> float:
        x = np.array(x, float)
        if x.shape != (DIMENSION,):
            raise ValueError(f"f takes one point, of shape ({DIMENSION},), and not {x.shape}")
        if len(self.tried) >= 10 * BUDGET:
            raise RuntimeError(f"f has been called {len(self.tried)} times. Does the loop end?")
        self.tried.append(x)
        return self.values(x)

    def given_to(self, optimise: Function) -> Any:
        return optimise(self, DIMENSION, BUDGET, np.random.default_rng(self.seed))

    def values(self, X: Array) -> Any:
        return (20 * (X - self.centre)) ** 2 @ np.arange(1, DIMENSION + 1)


class MisleadingBowl(Bowl):
    """It tells the truth of each new best point, and gives any other a random value above that."""

    def __call__(self, x: Any) -> float:
        value, best = super().__call__(x), self.values(np.array(self.tried)).min()
        noise = np.random.default_rng(len(self.tried)).random()
        return value if np.isclose(value, best) else best * (1.01 + noise)


def against_random_search(optimise: Function, seeds: Sequence[int] = (0, 1, 2)) -> Report:
    yours, random = [], []
    bowls = [Bowl(seed) for seed in seeds]
    for number, bowl in enumerate(bowls, start=1):
        result = bowl.given_to(optimise)
        if result is None or result is ...:
            return unfinished("optimise")
        if fault := _broken_rule(bowl, result):
            return Report("fail", fault)
        yours.append(bowl.values(np.array(bowl.tried)))
        points = np.random.default_rng([bowl.seed, 2]).random((RANDOM_SEARCHES, BUDGET, DIMENSION))
        random.append(bowl.values(points))
        typical = np.median(random[-1].min(axis=1))
        print(f"Bowl {number}: yours {yours[-1].min():,.0f}, random search {typical:,.0f}")
    report = _verdict(np.array(yours), np.array(random))
    if report.result == "pass":
        _ablate_the_model(report, optimise, bowls, np.min(yours, axis=1))
    return report


def _ablate_the_model(
    report: Report, optimise: Function, bowls: Sequence[Bowl], ends: Array
) -> None:
    """Good candidates beat random search by themselves, so run the loop again with no model."""
    rng, ends_without_model = np.random.default_rng(0), []
    truthful: list[Any] = []

    def at_random(X: Array, y: Array, candidates: Array) -> Array:
        truthful.append(_is_lowest_at_the_best(X, y, bowl))
        return rng.choice(candidates)

    with _in_place_of_propose(optimise, at_random):
        for bowl in (Bowl(each.seed) for each in bowls):
            bowl.given_to(optimise)
            ends_without_model.append(bowl.values(np.array(bowl.tried)).min())
            if not truthful:
                break
    if not truthful:
        if fault := _lack_of_a_model(optimise, bowls[0], bowl):
            report.result, report.message = "fail", fault
    elif not all(truthful):
        report.result = "fail"
        report.message = "Give `propose` the points tried and their own values. It minimises."
    else:
        times = np.mean(ends_without_model / ends)
        report.message += (
            f" If `propose` picked a candidate at random, it would end {times:.1f} times as high."
        )
        if times < 1.5:
            report.message += " The model can do more: try candidates closer to the best point."


def _is_lowest_at_the_best(X: Array, y: Array, bowl: Bowl) -> bool:
    """X may be some of the points tried, in another order, and in coordinates of the loop's own."""
    tried = np.array(bowl.tried)
    if np.isin(X, tried).all():
        tried = X
    best, lowest = bowl.values(tried).argmin(), y.argmin()
    if len(y) != len(tried) or lowest == best:
        return True
    # Centring or scaling an input keeps a point's rank along it, unless rounding breaks a tie.
    ranks, true_ranks = (X[lowest] > X).sum(axis=0), (tried[best] > tried).sum(axis=0)
    return X.shape == tried.shape and bool(np.mean(ranks == true_ranks) > 0.5)


def _lack_of_a_model(optimise: Function, first: Bowl, again: Bowl) -> str:
    """A loop may have a model of its own. Then values other than the best change its choices."""
    if not np.array_equal(first.tried, again.tried):
        return "Take every random number from `rng`, so that a run can be repeated."
    (misled := MisleadingBowl(first.seed)).given_to(optimise)
    if np.array_equal(first.tried, misled.tried):
        return "That beats random search, but with no model. Let `propose` choose."
    return ""


@contextmanager
def _in_place_of_propose(optimise: Function, choose: Function) -> Iterator[None]:
    """Sends each call of `propose` to `choose(X, y, candidates)`, however it is written."""
    scope = getattr(inspect.unwrap(optimise), "__globals__", {})
    propose = scope.get("propose")
    if not callable(propose):
        yield
        return
    # Changing a borrowed function from within reaches a loop that calls it by another name too.
    borrowed = isinstance(propose, Borrowed)
    holder, key = (vars(propose), "function") if borrowed else (scope, "propose")
    own_names = propose.parameters if isinstance(propose, Borrowed) else parameters_of(propose)

    def stand_in(*args: Any, **kwargs: Any) -> Array:
        names = list(zip(own_names, ("X", "y", "candidates"), strict=False))[len(args) :]
        named = [kwargs[own] if own in kwargs else kwargs[book] for own, book in names]
        return choose(*map(np.asarray, [*args[:3], *named]))

    original, holder[key] = holder[key], stand_in
    try:
        yield
    finally:
        holder[key] = original


def _broken_rule(bowl: Bowl, result: Any) -> str:
    try:
        X, y = (np.asarray(part, float) for part in result)
    except (TypeError, ValueError):
        return "`optimise` must return two arrays: the points tried and their values."
    tried = np.array(bowl.tried)
    if len(tried) != BUDGET:
        return (
            f"`f` was called {len(tried)} times, on a budget of {BUDGET}. The first ten points "
            "count too, and no point needs evaluating twice."
        )
    if (X.shape, y.shape) != (tried.shape, (BUDGET,)):
        return (
            f"The shapes are {X.shape} and {y.shape}, and should be {tried.shape} and {(BUDGET,)}."
        )
    if not ((tried >= 0) & (tried <= 1)).all():
        return "Some points lie outside the unit cube. Keep the candidates between 0 and 1."
    if not (np.allclose(X, tried) and np.allclose(y, bowl.values(tried))):
        return "Return the points that `f` was given, in order, and the values that it gave."
    return ""


def _verdict(yours: Array, random: Array) -> Report:
    """yours is (bowls, budget), and random is (bowls, searches, budget)."""
    best = np.minimum.accumulate(yours, axis=1)
    typical = np.median(np.minimum.accumulate(random, axis=2), axis=1)
    drawing = Drawing(
        "The best value so far, on each bowl",
        "evaluations",
        list(range(1, BUDGET + 1)),
        rows(best),
        rows(typical),
        others_label=f"Random search (median of {RANDOM_SEARCHES})",
    )
    ratio = np.mean(best[:, -1] / typical[:, -1])
    # Luck can give random search one low value, but not a low second half.
    late = np.median(yours[:, BUDGET // 2 :], axis=1)
    learns = np.mean(late[:, None, None] > random) < 0.25
    if ratio < 1 and learns:
        message = f"Your optimiser beats random search. On average it ends {1 - ratio:.0%} lower."
        return Report("pass", message, drawing=drawing)
    message = (
        "The loop runs, but it does not clearly beat random search. Does each new point and its "
        "value join the data? Are the candidates new at each step, and near the lowest point?"
    )
    return Report("fail", message, drawing=drawing)
