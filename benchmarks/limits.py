"""Time and peak memory of one `ask`, or of reading a table, as each limited size grows tenfold."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import Category, Mixture, Optimizer, Real, read_experiments

Job = Callable[[], object]
RUNS = 30


def told(space: Any) -> Optimizer:
    optimizer = Optimizer(space, n_initial=RUNS, seed=0)
    optimizer.tell(optimizer.ask(RUNS), np.random.default_rng(0).random(RUNS))
    return optimizer


def parts(n: int) -> Job:
    return told({"blend": Mixture({f"part {j}": (0, 1) for j in range(n)})}).ask


def pending(n: int) -> Job:
    return partial(told([(0, 1)] * 4).ask, pending=np.random.default_rng(1).random((n, 4)))


def candidates(n: int, choices: int) -> Job:
    rng = np.random.default_rng(1)
    offered = {"x": rng.random(n), "kind": rng.integers(choices, size=n)}
    optimizer = told({"x": Real(0, 1), "kind": Category(range(choices))})
    return partial(optimizer.ask, candidates=offered)


def columns(n: int, folder: Path) -> Job:
    path, header = folder / f"{n}.csv", ",".join([*(f"x{j}" for j in range(n - 1)), "y"])
    np.savetxt(path, np.random.default_rng(1).random((100, n)), "%.4f", ",", "\n", header, "", "")
    return partial(read_experiments, path, "y")


def peak_megabytes(job: Job) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(make: Callable[[int], Job], size: int) -> tuple[int, float, float]:
    # Tracing slows a job, so each is made twice.
    return size, cpu_seconds(make(size))[0], peak_megabytes(make(size))


def main() -> None:
    print_header("What grows", "Sizes", "Seconds", "Peak memory, MB")
    with TemporaryDirectory() as folder:
        cases: dict[str, tuple[Callable[[int], Job], int]] = {
            "A mixture's parts": (parts, 50),
            "Pending runs": (pending, 600),
            "Choices, with 10,000 candidates": (partial(candidates, 10_000), 500),
            "Candidates, with 500 choices": (partial(candidates, choices=500), 100_000),
            "Columns, with 100 rows": (partial(columns, folder=Path(folder)), 200),
        }
        jobs = [(make, n) for make, size in cases.values() for n in (size, 10 * size)]
        results = in_parallel(measure, jobs)
    for name, small, large in zip(cases, results[::2], results[1::2], strict=True):
        pairs = zip(("{:,}", "{:.2f}", "{:,.0f}"), small, large, strict=True)
        print_row(name, *(" → ".join(map(form.format, pair)) for form, *pair in pairs))


if __name__ == "__main__":
    main()
