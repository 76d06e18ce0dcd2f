"""The whole loop beside BoTorch and Optuna: CPU time, and the best value found.

python -m benchmarks.optimisation [--botorch SEEDS]
"""

import argparse
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from benchmarks import peers
from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import Optimizer, objectives
from gpcore._checks import Array
from gpcore.objectives import Objective

# From a function, the first points, the number of evaluations and a seed to the best value.
Loop: TypeAlias = Callable[[Objective, Array, int, int], float]

PROBLEMS = {  # function, evaluations, seeds, and BoTorch's seeds: a 40-D run takes it minutes
    "Shifted Sum Squares, 40-D": (objectives.sum_squares(40, shifted=True), 110, 3, 0),
    "Branin": (objectives.branin(), 40, 7, 1),
    "Hartmann-6": (objectives.hartmann6(), 60, 7, 1),
}


def gpcore_loop(
    f: Objective, X_initial: Array, n_evaluations: int, seed: int, **options: Any
) -> float:
    optimizer = Optimizer(f.bounds, seed=seed, **options)
    optimizer.tell(X_initial, f(X_initial))
    return optimizer.run(f, n_evaluations - len(X_initial), progress=False).fun


LOOPS: dict[str, Loop] = {
    "gpcore": gpcore_loop,
    "Optuna": peers.optuna_loop,
    "BoTorch, LogEI": peers.botorch_loop,
}


def initial_points(f: Objective, seed: int) -> Array:
    low, high = f.bounds.T
    return np.random.default_rng(seed).uniform(low, high, (10, len(low)))


@cache
def warm_up(loop: Loop) -> None:
    """Imports on first use are not the loop's cost."""
    loop(objectives.branin(), initial_points(objectives.branin(), 0), 12, 0)


def measure(loop: Loop, f: Objective, n_evaluations: int, seed: int) -> tuple[float, float]:
    """The CPU seconds and the regret of one run. Loops that share a seed share their first 10."""
    warm_up(loop)
    seconds, best = cpu_seconds(partial(loop, f, initial_points(f, seed), n_evaluations, seed))
    return seconds, best - f.minimum


def run(problem: str, library: str, seed: int) -> tuple[float, float]:
    f, n_evaluations, *_ = PROBLEMS[problem]
    return measure(LOOPS[library], f, n_evaluations, seed)


def planned(problem: str, botorch_seeds: int | None) -> list[tuple[str, str, int]]:
    *_, n_seeds, n_slow_seeds = PROBLEMS[problem]
    n_slow_seeds = n_slow_seeds if botorch_seeds is None else botorch_seeds
    counts = {"gpcore": max(n_seeds, n_slow_seeds), "Optuna": n_seeds}
    # Taking turns within each seed spreads any drift in the machine's speed over them all.
    return [
        (problem, library, seed)
        for seed in range(counts["gpcore"])
        for library in LOOPS
        if seed < counts.get(library, n_slow_seeds)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--botorch", type=int, metavar="SEEDS", help="on every problem")
    asked = parser.parse_args().botorch
    print_header(
        "Problem", "Library", "Seeds", "Seconds a run", "÷ gpcore", "Median regret", "gpcore's"
    )
    jobs = [job for problem in PROBLEMS for job in planned(problem, asked)]
    runs: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for job, result in zip(jobs, in_parallel(run, jobs), strict=True):
        runs.setdefault(job[:2], []).append(result)
    for (problem, library), results in runs.items():
        seconds, regret = np.transpose(results)
        our_seconds, our_regret = np.transpose(runs[problem, "gpcore"][: len(results)])
        print_row(
            f"{problem}, {PROBLEMS[problem][1]} evaluations",
            library,
            len(results),
            f"{seconds.mean():.2f}",
            f"{seconds.mean() / our_seconds.mean():.1f}",
            *(f"{np.median(values):.3g}" for values in (regret, our_regret)),
        )


if __name__ == "__main__":
    main()
