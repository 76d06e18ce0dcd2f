"""The calls that a reader makes, each on a small and a large input.

`benchmarks.calls` times them in Python, and `benchmarks.page_calls` runs this file as a cell of the
page. So it imports only what the page has.
"""

import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import gpcore
from gpcore import recipes, studies

ACQUISITIONS = ("log_ei", "ei", "mc_log_ei", "mc_ei", "ucb", "pi", "thompson", "variance")
BRIEF_SECONDS, REPEATS = 0.02, 9
Size = tuple[int, ...]  # rows, inputs, and then any new points, runs or seeds


class Call(NamedTuple):
    """`given` is what a peer needs to do the same job."""

    name: str
    size: str
    job: Callable[[], object]
    given: tuple[Any, ...] = ()


def timed(job: Callable[[], object], clock: Callable[[], float]) -> float:
    """The seconds of one call or, if it is brief, the median of several."""

    def once() -> float:
        start = clock()
        job()
        return clock() - start

    with warnings.catch_warnings(action="ignore"):
        first = once()
        return first if first > BRIEF_SECONDS else median(once() for _ in range(REPEATS))


def ridge(X: np.ndarray) -> np.ndarray:
    """A function on which nothing was tuned, whose inputs matter less and less."""
    weights = 1 / np.arange(1, X.shape[-1] + 1)
    return np.cos(4 * X @ weights) + (X - 0.4) ** 2 @ weights


def runs(n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(n)
    X = rng.random((n, d))
    return X, ridge(X) + rng.normal(0, 0.05, n)


def exact(n: int, d: int) -> Iterator[Call]:
    (X, y), X_new, size = runs(n, d), runs(n + 1, d)[0][:n], f"{n:,} × {d}"
    gp = gpcore.GP(gpcore.Matern(np.full(d, 0.7)), 0.01)
    posterior, pool = gp.condition(X, y), runs(10 * n, d)[0]
    jobs: dict[str, Callable[[], object]] = {
        "`GP.condition`": partial(gp.condition, X, y),
        "`Posterior.predict`, at as many points": partial(posterior.predict, X_new),
        "`Posterior.sample`, 10 paths": partial(posterior.sample, X_new, 10),
        "`log_marginal_likelihood`": partial(gp.log_marginal_likelihood, X, y),
        "`log_marginal_likelihood_gradient`": partial(gp.log_marginal_likelihood_gradient, X, y),
        "`information_gain`": partial(gpcore.information_gain, gp.kernel, X, 0.01),
        "`greedy_information_gain`, of 1 point in 50": partial(
            gpcore.greedy_information_gain, gp.kernel, pool, n // 5, 0.01
        ),
    }
    return (Call(name, size, job, (gp, X, y, X_new)) for name, job in jobs.items())


def fitted(n: int, d: int, m: int) -> Iterator[Call]:
    (X, y), X_new, size, fits = runs(n, d), runs(m, d)[0], f"{n:,} × {d}", []

    def fit(**options: Any) -> None:
        fits.append(gpcore.fit(X, y, **options))
        fits[-1].predict(X[:1])  # which is when it conditions its models

    averaged = partial(fit, recipe=recipes.dim_scaled_rbf, average=True)
    yield Call("`fit`, `dim_scaled_rbf` with `average=True`", size, averaged)
    yield Call("`fit`", size, fit, (X, y))
    model, at = fits[-1], f"{size}, at {m:,}"
    yield Call("`Fit.predict`", at, partial(model.predict, X_new))
    yield Call("`Fit.predict` and `interval`", at, lambda: model.predict(X_new).interval())
    yield Call("`Fit.sample`, 100 paths", at, partial(model.sample, X_new, 100))
    yield Call("`Fit.check`, with its `leave_one_out`", size, model.check)
    yield Call("`Fit.effects`, after `check`", size, model.effects)
    yield Call("`Fit.slices`", size, model.slices)
    yield Call("Pickling a `Fit`, and back", size, lambda: pickle.loads(pickle.dumps(model)))


def suggestions(n: int, d: int) -> Iterator[Call]:
    size = f"{n:,} × {d}"
    for acquisition in ACQUISITIONS:
        # With `polish`, every second single suggestion would not use the acquisition.
        optimizer = gpcore.Optimizer([(0, 1)] * d, acquisition=acquisition, polish=False, seed=0)
        optimizer.tell(*runs(n, d))
        if acquisition == ACQUISITIONS[0]:
            yield Call("The first `ask`, with its fit", size, optimizer.ask)
            yield Call("`recommend`", size, optimizer.recommend)
        else:
            optimizer.ask()
        yield Call(f"`ask()`, {acquisition}", size, optimizer.ask)
        yield Call(f"`ask(8)`, {acquisition}", size, partial(optimizer.ask, 8))


def tables(n: int, d: int, batch: int) -> Iterator[Call]:
    import openpyxl  # here, since the page fetches it when it is first imported

    rows = [[*(f"x{j}" for j in range(d)), "y"], *np.column_stack(runs(n, d)).round(4).tolist()]
    workbook, suggested, size = openpyxl.Workbook(), runs(batch, d)[0], f"{n:,} × {d}"
    for row in rows:
        workbook.active.append(row)
    with tempfile.TemporaryDirectory() as folder:
        paths = {"a CSV": Path(folder, "runs.csv"), "a workbook": Path(folder, "runs.xlsx")}
        paths["a CSV"].write_text("\n".join(",".join(map(str, row)) for row in rows))
        workbook.save(paths["a workbook"])
        table = gpcore.read_experiments(paths["a CSV"], "y")
        for kind, path in paths.items():
            read, new = partial(gpcore.read_experiments, path, "y"), path.with_stem("next")
            yield Call(f"`read_experiments`, of {kind}", size, read, (path,))
            save, sizes = partial(table.save_suggestions, new, suggested), f"{size}, {batch} new"
            yield Call(f"`save_suggestions`, to {kind}", sizes, save, (suggested, new))


def study(n: int, d: int, seeds: int) -> Iterator[Call]:
    methods: Any = {"recipe": recipes.dim_scaled_rbf, "chance": "random"}
    job = partial(studies.compare, ridge, [(0, 1)] * d, methods, n, seeds, progress=False)
    yield Call("`studies.compare`, a recipe and chance", f"{n} × {d}, {seeds} seeds", job)


class Group(NamedTuple):
    """Its calls are made in order, since some use what an earlier one left."""

    calls: Callable[..., Iterator[Call]]
    small: Size
    large: Size
    large_in_page: Size


GROUPS = {
    "exact": Group(exact, (50, 2), (1500, 8), (500, 8)),
    "fitted": Group(fitted, (25, 3, 100), (200, 8, 2000), (80, 8, 500)),
    "suggestions": Group(suggestions, (25, 3), (150, 12), (60, 8)),
    "tables": Group(tables, (30, 4, 4), (5000, 12, 256), (2000, 12, 256)),
    "study": Group(study, (15, 2, 2), (40, 10, 4), (25, 10, 2)),
}
