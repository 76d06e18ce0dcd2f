"""The 24 BBOB functions beside Optuna, CMA-ES and random search: regret, and CPU time.

python -m benchmarks.bbob [--instances 1 2 3] [--inputs 5 20] [--evaluations 100]
"""

import argparse
from functools import partial
from itertools import product

import cocoex
import numpy as np

from benchmarks import peers
from benchmarks.optimisation import Loop, gpcore_loop, measure
from benchmarks.ratios import mean_ratio
from benchmarks.timing import in_parallel, print_header, print_row
from gpcore import recipes
from gpcore._checks import Array
from gpcore.objectives import Objective

FUNCTIONS = range(1, 25)
INPUTS, EVALUATIONS = [5, 20], 60
INSTANCES = [1]  # the defaults were chosen on instances from 11 up
SOLVED = 1e-8  # COCO's final target: a smaller regret counts as this
LOOPS: dict[str, Loop] = {
    "gpcore": gpcore_loop,
    "gpcore, `dim_scaled_rbf`": partial(gpcore_loop, recipe=recipes.dim_scaled_rbf),
    "Optuna": peers.optuna_loop,
    "CMA-ES": peers.cma_es_loop,
    "Random search": peers.random_loop,
}


def objective(function: int, d: int, instance: int) -> Objective:
    problem = cocoex.BareProblem("bbob", function, d, instance)
    return Objective(
        lambda X: np.array([problem(x) for x in X]),
        np.tile([-5.0, 5.0], (d, 1)),
        problem.best_parameter(),
        problem.best_value(),
    )


def run(d: int, n: int, instance: int, function: int, method: str) -> tuple[float, float]:
    f, seed = objective(function, d, instance), 1000 * instance + function
    return measure(LOOPS[method], f, n, seed)


def report(d: int, n: int, results: Array) -> None:
    """A row for each method, from results in the order (instance, function, method)."""
    seconds, regret = np.reshape(results, (-1, len(FUNCTIONS), len(LOOPS), 2)).T
    log_ratio = np.log(regret.clip(SOLVED) / regret[0].clip(SOLVED))
    for method, time, logs in zip(LOOPS, seconds, log_ratio, strict=True):
        # A function's instances are alike, so it is the functions that are resampled.
        print_row(
            f"{d}, {n}",
            method,
            mean_ratio(logs.mean(axis=1)),
            f"{np.sum(logs > 0)} of {logs.size}",
            f"{time.mean():.2f}",
            f"{time.mean() / seconds[0].mean():.1f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, nargs="+", default=INPUTS)
    parser.add_argument("--evaluations", type=int, default=EVALUATIONS)
    parser.add_argument("--instances", type=int, nargs="+", default=INSTANCES)
    options = parser.parse_args()
    titles = "Regret ÷ gpcore's", "gpcore ahead", "Seconds a run", "÷ gpcore"
    print_header("Inputs, evaluations", "Method", *titles)
    jobs = product(options.inputs, [options.evaluations], options.instances, FUNCTIONS, LOOPS)
    by_inputs = np.split(np.array(in_parallel(run, jobs)), len(options.inputs))
    for d, each in zip(options.inputs, by_inputs, strict=True):
        report(d, options.evaluations, each)


if __name__ == "__main__":
    main()
