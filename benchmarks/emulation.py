"""`fit` as an emulator beside scikit-learn, and what replicates cost.

python -m benchmarks.emulation

The functions and their ranges are those of Surjanovic and Bingham's Virtual Library of Simulation
Experiments. An error is the root mean square on 1,000 new points, over the function's deviation.
"""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

import gpcore
from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import Prediction, fit, recipes
from gpcore._checks import Array
from gpcore.recipes import RecipeLike

SEEDS, NOISES = range(3), (0.0, 0.05)
PRIOR_SEEDS, PRIOR_SIZES = range(20), [(2, 20), (5, 40), (10, 80)]  # inputs and runs


def columns(U: Array, *ranges: tuple[float, float]) -> Array:
    low, high = np.transpose(ranges)
    return (low + U * (high - low)).T


def borehole(U: Array) -> Array:
    well, heads = [(0.05, 0.15), (100, 50_000), (1120, 1680)], [(990, 1110), (700, 820)]
    rw, r, L, Hu, Hl, Tu, Tl, Kw = columns(
        U, *well, *heads, (63_070, 115_600), (63.1, 116), (9855, 12_045)
    )
    log = np.log(r / rw)
    return 2 * np.pi * Tu * (Hu - Hl) / (log * (1 + 2 * L * Tu / (log * rw**2 * Kw) + Tu / Tl))


def otl_circuit(U: Array) -> Array:
    Rb1, Rb2, Rf, Rc1, Rc2, beta = columns(
        U, (50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300)
    )
    base, gain = 12 * Rb2 / (Rb1 + Rb2), beta * (Rc2 + 9)
    return ((base + 0.74) * gain + 11.35 * Rf + 0.74 * Rf * gain / Rc1) / (gain + Rf)


def piston(U: Array) -> Array:
    M, S, V0, k, P0, Ta, T0 = columns(
        U, (30, 60), (0.005, 0.02), (0.002, 0.01), (1e3, 5e3), (9e4, 11e4), (290, 296), (340, 360)
    )
    A, gas = P0 * S + 19.62 * M - k * V0 / S, P0 * V0 * Ta / T0
    V = S / (2 * k) * (np.sqrt(A**2 + 4 * k * gas) - A)
    return 2 * np.pi * np.sqrt(M / (k + S**2 * gas / V**2))


def wing_weight(U: Array) -> Array:
    wing = (150, 200), (220, 300), (6, 10), (-10, 10), (16, 45), (0.5, 1), (0.08, 0.18)
    S, fuel, A, sweep, q, taper, tc, N, W, paint = columns(
        U, *wing, (2.5, 6), (1700, 2500), (0.025, 0.08)
    )
    cos = np.cos(np.radians(sweep))
    shape = (A / cos**2) ** 0.6 * taper**0.04 * (100 * tc / cos) ** -0.3
    return 0.036 * S**0.758 * fuel**0.0035 * q**0.006 * shape * (N * W) ** 0.49 + S * paint


def robot_arm(U: Array) -> Array:
    return np.abs((U[:, :4] * np.exp(2j * np.pi * U[:, 4:].cumsum(axis=1))).sum(axis=1))


def friedman(U: Array) -> Array:
    a, b, c, d, e = U.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def ishigami(U: Array) -> Array:
    a, b, c = np.pi * (2 * U.T[:3] - 1)
    return np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a)


PROBLEMS = [  # the function, its inputs, and the runs
    (borehole, 8, 80),
    (otl_circuit, 6, 60),
    (piston, 7, 70),
    (wing_weight, 10, 100),
    (robot_arm, 8, 80),
    (friedman, 5, 50),
    (ishigami, 3, 100),
]


def with_gpcore(recipe: RecipeLike, X: Array, y: Array, X_new: Array) -> Prediction:
    return fit(X, y, recipe).predict(X_new, noisy=True)


def with_scikit_learn(floor: float, X: Array, y: Array, X_new: Array) -> Prediction:
    # It gets our start: from its own, a lengthscale of 1, it takes the Ishigami function for noise.
    start = recipes.flexible(X.shape[1]).model.kernel.hyperparameters["lengthscale"]
    kernel = ConstantKernel() * RBF(start.copy()) + WhiteKernel(0.01, (floor, 1e5))
    model = GaussianProcessRegressor(kernel, normalize_y=True, n_restarts_optimizer=3)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mean, std = model.set_params(random_state=0).fit(X, y).predict(X_new, return_std=True)
    return Prediction(mean, std**2)


METHODS = {
    "`fit`": partial(with_gpcore, None),
    "`dim_scaled_rbf`": partial(with_gpcore, recipes.dim_scaled_rbf),
    "scikit-learn, noise floor 1e-8": partial(with_scikit_learn, 1e-8),
    "scikit-learn, its own floor": partial(with_scikit_learn, 1e-5),
}


def scores(f: Callable[[Array], Array], d: int, n: int, noise: float, seed: int) -> Array:
    """Each method's error, and the fraction of new results that its 95% band holds."""
    rng = np.random.default_rng(seed)
    X = rng.random((n + 1000, d))
    truth = f(X)
    y = truth + noise * truth.std() * rng.standard_normal(len(X))
    rows = []
    for method in METHODS.values():
        p = method(X[:n], y[:n], X[n:])
        error = np.sqrt(np.mean((p.mean - truth[n:]) ** 2)) / truth.std()
        low, high = p.interval()
        rows.append((error, np.mean((low <= y[n:]) & (y[n:] <= high))))
    return np.array(rows)


def geometric_mean(values: Array) -> Array:
    return np.exp(np.log(values).mean(axis=0))


def report_errors(noise: float, by_problem: Array) -> None:
    print_header(f"Noise {noise:.0%}: error (in the band)", "Inputs", "Runs", *METHODS)
    errors = []
    for (f, d, n), results in zip(PROBLEMS, by_problem, strict=True):
        errors.append(geometric_mean(results[..., 0]))
        cells = map("{:.2g} ({:.0%})".format, errors[-1], results[..., 1].mean(axis=0))
        print_row(f.__name__, d, n, *cells)
    overall = geometric_mean(np.array(errors))
    print_row("Geometric mean, over the last", "", "", *(f"{e / overall[-1]:.2f}" for e in overall))


def report_replicates(n_runs: int = 3295, n_designs: int = 164) -> None:
    rng = np.random.default_rng(0)
    X, design = rng.random((n_designs, 5)), np.arange(n_runs) % n_designs
    y = friedman(X)[design] + rng.standard_normal(n_runs)
    means = np.bincount(design, y) / np.bincount(design)
    whole, _ = cpu_seconds(lambda: fit(X[design], y).predict(X), repeats=3)
    short, _ = cpu_seconds(lambda: fit(X, means).predict(X), repeats=3)
    print_header("Runs", "Designs", "All runs", "Their means", "Ratio")
    print_row(f"{n_runs:,}", n_designs, f"{whole:.2f} s", f"{short:.2f} s", f"{whole / short:.1f}")


def function_band(d: int, n: int, seed: int) -> float:
    """How often the 95% band for the function holds it, on a noisy draw from an RBF prior."""
    rng = np.random.default_rng(seed)
    X = rng.random((n + 100, d))
    kernel = gpcore.RBF(0.25 * np.sqrt(d) * rng.lognormal(0, 0.4, d))
    f = gpcore.GP(kernel).sample(X, 1, rng)[0]
    low, high = fit(X[:n], f[:n] + rng.normal(0, 0.15, n)).predict(X[n:]).interval()
    return float(np.mean((low <= f[n:]) & (f[n:] <= high)))


def main() -> None:
    jobs = [(*problem, noise, seed) for noise, problem, seed in product(NOISES, PROBLEMS, SEEDS)]
    shape = len(NOISES), len(PROBLEMS), len(SEEDS), len(METHODS), 2
    for noise, results in zip(NOISES, np.reshape(in_parallel(scores, jobs), shape), strict=True):
        report_errors(noise, results)
    report_replicates()
    print_header("Inputs", "Runs", "The function's band holds")
    held = in_parallel(function_band, [(*size, s) for size, s in product(PRIOR_SIZES, PRIOR_SEEDS)])
    for size, each in zip(PRIOR_SIZES, np.reshape(held, (len(PRIOR_SIZES), -1)), strict=True):
        print_row(*size, f"{each.mean():.1%}")


if __name__ == "__main__":
    main()
