"""The default `Optimizer` beside another checkout's, from the same first points: regret and time.

python -m benchmarks.optimiser_change CHECKOUT [GROUP]

It runs the BBOB functions, chapter 12's problems and the mixed ones. A ratio is a geometric mean
over paired runs, and its interval comes from resampling them.
"""

import sys
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import bbob, mixed
from benchmarks.checkouts import run_jobs
from benchmarks.optimisation import initial_points
from benchmarks.ratios import mean_ratio
from benchmarks.timing import cpu_seconds, print_header, print_row
from gpcore import Optimizer
from gpcore.studies import Settings

STUDY = {
    "sum_squares": 40,
    "shifted_sum_squares": 100,
    "noisy_sum_squares": 40,
    "hidden_hartmann": 100,
    "digits": 64,
    "styblinski_tang": 40,
}
STUDY_SEEDS, MIXED_SEEDS = range(4), range(10)
BBOB = {5: (60, [1, 2]), 20: (100, [1])}  # by the number of inputs: evaluations, and instances
# Lower bounds, where steps keep a run from reaching them.
MIXED_MINIMA = (0.0, 0.39788, -3.32237, 0.0)


def on_study(problem: str, seed: int) -> tuple[float, float]:
    settings, rng = Settings(problem, STUDY[problem], "random"), np.random.default_rng(seed)
    f, optimizer = settings.objective, Optimizer(settings.objective.bounds, seed=seed)

    def measure(x: np.ndarray) -> float:
        return float(f(x) + settings.noise_std * rng.standard_normal())

    optimizer.tell(X := initial_points(f, seed), list(map(measure, X)))
    seconds, found = cpu_seconds(partial(optimizer.run, measure, 100, progress=False))
    chosen = optimizer.recommend().x if settings.noise_std else found.x
    return seconds, float(f(chosen) - np.nan_to_num(f.minimum))  # the digits' is not known


def run(kind: str, *which: int) -> tuple[float, float]:
    if kind == "bbob":
        return bbob.run(which[0], which[1], which[2], which[3], "gpcore")
    if kind == "mixed":
        seconds, best = mixed.measure(which[0], which[1], 0)
        return seconds, best - MIXED_MINIMA[which[0]] + mixed.TIE
    return on_study(kind, which[0])


def main(checkout: str, only: str = "") -> None:
    groups: dict[str, list[Any]] = {
        **{
            f"BBOB, {d} inputs": [*product(["bbob"], [d], [n], instances, bbob.FUNCTIONS)]
            for d, (n, instances) in BBOB.items()
        },
        "Mixed": [*product(["mixed"], range(len(mixed.PROBLEMS)), MIXED_SEEDS)],
        "Chapter 12's problems": [*product(STUDY, STUDY_SEEDS)],
    }
    groups = {name: group for name, group in groups.items() if name.startswith(only)}
    jobs = [job for group in groups.values() for job in group]
    ours, theirs = (np.array(run_jobs(run, jobs, at)) for at in (None, Path(checkout)))
    groups |= {name: [*product([name], STUDY_SEEDS)] for name in STUDY if (name, 0) in jobs}
    print_header("Problems", "Runs", "Regret ÷ the other's", "Time ÷ the other's")
    for name, group in groups.items():
        rows = [jobs.index(job) for job in group]
        logs = np.log(ours[rows, 1].clip(bbob.SOLVED) / theirs[rows, 1].clip(bbob.SOLVED))
        time = ours[rows, 0].sum() / theirs[rows, 0].sum()
        print_row(name, len(rows), mean_ratio(logs), f"{time:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
