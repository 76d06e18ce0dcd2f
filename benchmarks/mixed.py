"""Named spaces beside Optuna's `GPSampler`: CPU time, and the best value found.

python -m benchmarks.mixed [FIRST_SEED [SEEDS]]
"""

import sys
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import Category, Integer, Optimizer, Real, objectives

Run = dict[str, Any]
SOLVENTS = {"a": (0.3, 40), "b": (0.0, 65), "c": (0.6, 30), "d": (0.15, 50)}  # cost, best heat
TIE = 0.0005
BRANIN, HARTMANN = objectives.branin(), objectives.hartmann6()


def process(run: Run) -> float:
    cost, best_heat = SOLVENTS[run["solvent"]]
    misses = (run["heat"] - best_heat) / 30, (np.log10(run["dose"]) + 4) / 2, run["layers"] / 3 - 1
    return cost + float(np.log1p(np.sum(np.square(misses))))


def branin(run: Run) -> float:
    shift, cost = {"p": (0, 5), "q": (1, 0), "r": (-2, 15)}[run["kind"]]
    return float(BRANIN([run["x"] + shift, run["n"]])) + cost


def twelve(run: Run) -> float:
    numbers = [(run[f"x{j}"] - 0.3) ** 2 + (run[f"n{j}"] / 9 - 0.7) ** 2 for j in range(4)]
    return sum(numbers) + sum(0.1 * ((run[f"c{j}"] + j) % 3) for j in range(4))


PROBLEMS: list[tuple[str, Callable[[Run], float], dict[str, Any], int]] = [
    (
        "A process: steps, a logarithm, an integer, a category",
        process,
        {
            "heat": Real(20, 80, step=5),
            "dose": Real(1e-6, 1, log=True),
            "layers": Integer(1, 6),
            "solvent": Category(list(SOLVENTS)),
        },
        40,
    ),
    (
        "Branin with an integer and a category",
        branin,
        {"x": Real(-5, 10), "n": Integer(0, 15), "kind": Category(list("pqr"))},
        40,
    ),
    (
        "Hartmann-6 with three inputs in steps",
        lambda run: float(HARTMANN(list(run.values()))),
        {f"x{j}": Real(0, 1, step=0.05 if j % 2 else None) for j in range(6)},
        50,
    ),
    (
        "A bowl of four reals, integers and categories each",
        twelve,
        {
            f"{kind}{j}": variable
            for kind, variable in (
                ("x", Real(0, 1)),
                ("n", Integer(0, 9)),
                ("c", Category(range(3))),
            )
            for j in range(4)
        },
        50,
    ),
]


def gpcore_loop(
    f: Callable[[Run], float], space: Run, first: list[Run], n: int, seed: int
) -> float:
    optimizer = Optimizer(space, seed=seed)
    optimizer.tell(first, [f(run) for run in first])
    return optimizer.run(f, n - len(first), progress=False).fun


LOOPS = [gpcore_loop, peers.optuna_named_loop]


def measure(problem: int, seed: int, library: int) -> tuple[float, float]:
    (_, f, space, n), loop = PROBLEMS[problem], LOOPS[library]
    first = Optimizer(space, seed=999 + seed).ask(10)
    loop(f, space, first, 11, seed)  # imports on first use are not the loop's cost
    return cpu_seconds(partial(loop, f, space, first, n, seed))


def main(first_seed: int = 0, n_seeds: int = 3) -> None:
    print_header(
        "Problem", "gpcore, s", "Optuna ÷ gpcore", "Median best: gpcore, Optuna", "Won, tied, lost"
    )
    seeds = range(first_seed, first_seed + n_seeds)
    runs = in_parallel(measure, product(range(len(PROBLEMS)), seeds, range(len(LOOPS))))
    by_problem = np.reshape(runs, (len(PROBLEMS), n_seeds, len(LOOPS), 2))
    for (name, _, _, n), results in zip(PROBLEMS, by_problem, strict=True):
        seconds, (ours, theirs) = results.T
        lead = np.sign(theirs - ours) * (np.abs(theirs - ours) > TIE)
        print_row(
            f"{name}; {n} evaluations",
            f"{seconds[0].mean():.2f}",
            f"{seconds[1].mean() / seconds[0].mean():.1f}",
            f"{np.median(ours):.4f}, {np.median(theirs):.4f}",
            ", ".join(str(np.sum(lead == sign)) for sign in (1, 0, -1)),
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
