"""The CPU time of each public call, beside scikit-learn or pandas where they do the same job.

python -m benchmarks.calls [GROUP ...]
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from benchmarks.timing import in_parallel, milliseconds, print_header, print_row
from benchmarks.workload import GROUPS, Call, timed
from gpcore import GP
from gpcore._checks import Array

Job = Callable[[], object]
IMPORT = "import time; start = time.process_time(); import {}; print(time.process_time() - start)"


def in_scikit_learn(name: str, gp: GP, X: Array, y: Array, X_new: Array) -> Job | None:
    kernel = ConstantKernel() * Matern(gp.hyperparameters["lengthscale"], nu=2.5)
    model = GaussianProcessRegressor(kernel, alpha=gp.noise_variance, optimizer=None).fit(X, y)
    likelihood = partial(model.log_marginal_likelihood, kernel.theta)
    return {
        "`GP.condition`": partial(model.fit, X, y),
        "`Posterior.predict`, at as many points": partial(model.predict, X_new, return_std=True),
        "`Posterior.sample`, 10 paths": partial(model.sample_y, X_new, 10),
        "`log_marginal_likelihood`": likelihood,
        "`log_marginal_likelihood_gradient`": partial(likelihood, eval_gradient=True),
    }.get(name)


def fit_in_scikit_learn(X: Array, y: Array) -> None:
    """One kernel from one start, where `fit` averages over many."""
    kernel = ConstantKernel() * Matern([1.0] * X.shape[1], nu=2.5) + WhiteKernel(0.1)
    GaussianProcessRegressor(kernel, normalize_y=True).fit(X, y)


def peer(call: Call) -> tuple[str, Job | None]:
    match call.given:
        case GP(), *_:
            return "scikit-learn", in_scikit_learn(call.name, *call.given)
        case [Path() as path]:
            return "pandas", partial(pd.read_csv if path.suffix == ".csv" else pd.read_excel, path)
        case X, Path() as path:
            save = pd.DataFrame(X).to_csv if path.suffix == ".csv" else pd.DataFrame(X).to_excel
            return "pandas", partial(save, path.with_stem("peer"), index=False)
        case X, y:
            return "scikit-learn", partial(fit_in_scikit_learn, X, y)
    return "", None


def measure(group: str) -> list[list[str]]:
    calls, small, large, _ = GROUPS[group]
    found: dict[str, list[Any]] = {}
    for size in (small, small, large):  # the first pass pays for imports on first use
        for call in calls(*size):
            seconds, (library, job) = timed(call.job, process_time), peer(call)
            ratio = f"{timed(job, process_time) / seconds:.2g}" if job else ""
            cells = found.setdefault(call.name, [library if job else ""])
            cells += [call.size, milliseconds(seconds), ratio]
    return [[name, *cells[4:], cells[0]] for name, cells in found.items()]


def import_seconds(module: str) -> float:
    command = [sys.executable, "-c", IMPORT.format(module)]
    return min(float(subprocess.check_output(command)) for _ in range(2))


def main() -> None:
    ours, theirs = in_parallel(import_seconds, [["gpcore"], ["sklearn.gaussian_process"]])
    columns = "ms", "Peer ÷ gpcore"
    print_header("Call", "Small input", *columns, "Large input", *columns, "Peer")
    ratio = f"{theirs / ours:.2g}"
    print_row("`import gpcore`", "", milliseconds(ours), ratio, "", "", "", "scikit-learn")
    for rows in in_parallel(measure, [[group] for group in sys.argv[1:] or GROUPS]):
        for row in rows:
            print_row(*row)


if __name__ == "__main__":
    main()
