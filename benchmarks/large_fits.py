"""Fits at n = 1,000 and 3,000, where the factorisation dominates, with their peak memory."""

import resource
import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import fit, fit_map, recipes
from gpcore._checks import Array

# A peer is left out where one of its fits takes several minutes.
SIZES = [
    (1000, 6, ("BoTorch", "scikit-learn", "`fit`")),
    (1000, 40, ("BoTorch",)),
    (3000, 6, ("scikit-learn",)),
]


def peak_megabytes() -> float:
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6


def fitter(library: str) -> Callable[[Array, Array], float]:
    """From X and y to the optimum reached."""
    if library == "`fit`":
        return lambda X, y: fit(X, y).log_posterior
    if library == "`fit_map`":
        return lambda X, y: fit_map(X, y, recipes.dim_scaled_rbf(X.shape[1])).log_posterior
    from benchmarks import peers  # slow to import, and a new process inherits its parent's peak

    if library == "BoTorch":
        return lambda X, y: peers.botorch_log_posterior(peers.botorch_fit(X, y))
    return peers.sklearn_fit


def measure(library: str, n: int, d: int) -> tuple[float, float, float]:
    """Seconds, megabytes above what the imports took, and the optimum reached."""
    rng = np.random.default_rng(0)
    X = rng.random((n, d))
    y = np.sin(6 * X[:, :6] / np.arange(1, 7)).sum(axis=1) + 0.1 * rng.standard_normal(n)
    y = (y - y.mean()) / y.std(ddof=1)
    fit_to = fitter(library)
    fit_to(X[:10], y[:10])  # imports on first use are not the fit's cost
    before = peak_megabytes()
    seconds, optimum = cpu_seconds(partial(fit_to, X, y))
    return seconds, peak_megabytes() - before, optimum


def main() -> None:
    print_header("n", "d", "Library", "Seconds", "÷ `fit_map`", "Peak memory, MB", "Optimum")
    jobs = [(library, n, d) for n, d, others in SIZES for library in ("`fit_map`", *others)]
    # A process's peak memory never falls, so each fit gets a new one. The longest go first.
    results = dict(zip(jobs, in_parallel(measure, jobs[::-1], reuse=False)[::-1], strict=True))
    for (library, n, d), (seconds, megabytes, optimum) in results.items():
        ratio = seconds / results["`fit_map`", n, d][0]
        figures = f"{seconds:.1f}", f"{ratio:.1f}", f"{megabytes:,.0f}", f"{optimum:.2f}"
        print_row(f"{n:,}", d, library, *figures)


if __name__ == "__main__":
    main()
