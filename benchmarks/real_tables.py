"""`fit`, with no options, on small subsets of real tables, by the weighted interval score.

python -m benchmarks.real_tables [--data FOLDER] [--tuning] [--against CHECKOUT]

Random subsets of 20 and 50 rows each predict up to 300 of the other rows. The score is proper, and
lower is better: it adds the median's error to the widths of the 50, 80 and 95% bands and the
distances by which they miss (Bracher et al., 2021).
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from benchmarks.checkouts import run_jobs
from benchmarks.datasets import real_tables
from benchmarks.ratios import mean_ratio
from benchmarks.timing import cpu_seconds, print_header, print_row
from gpcore import Prediction, fit, recipes
from gpcore._checks import Array

SIZES, BANDS, MOST_HELD_BACK = (20, 50), (0.5, 0.8, 0.95), 300


def interval_score(p: Prediction, y: Array) -> float:
    total = np.abs(p.interval(1e-6)[0] - y) / 2
    for probability in BANDS:
        low, high = p.interval(probability)
        total += (1 - probability) / 2 * (high - low) + np.abs(y - y.clip(low, high))
    return float(total.mean()) / (len(BANDS) + 0.5)


def scikit_learn(X: Array, y: Array, X_new: Array) -> Prediction:
    """An RBF kernel with a lengthscale for each input and white noise, on the unit cube."""
    low, width = X.min(axis=0), np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1.0)
    kernel = ConstantKernel() * RBF(np.ones(X.shape[1])) + WhiteKernel(0.1)
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit((X - low) / width, y)
    mean, std = model.predict((X_new - low) / width, return_std=True)
    return Prediction(mean, std**2)


def predict(method: str, X: Array, y: Array, X_new: Array) -> Prediction:
    if method == "scikit-learn":
        return scikit_learn(X, y, X_new)
    recipe = recipes.dim_scaled_rbf if method == "BoTorch's model" else None
    return fit(X, y, recipe).predict(X_new, noisy=True)


def split(n_rows: int, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.random.default_rng([n, seed]).permutation(n_rows)
    return order[:n], order[n : n + MOST_HELD_BACK]


def judge(method: str, X: Array, y: Array, n: int, subsets: int) -> Array:
    """The score, the fraction in the 95% band, the squared error and the seconds, on average."""
    warnings.simplefilter("ignore")
    rows = []
    for seed in range(subsets):
        known, held = split(len(y), n, seed)
        seconds, p = cpu_seconds(partial(predict, method, X[known], y[known], X[held]))
        (low, high), truth = p.interval(), y[held]
        inside, square = (low <= truth) & (truth <= high), (p.mean - truth) ** 2
        rows.append((interval_score(p, truth), inside.mean(), square.mean(), seconds))
    return np.mean(rows, axis=0)


def report(names: list[str], results: dict[str, Array]) -> None:
    """Each result has a row for each name. The intervals come from resampling the tables."""
    ours, tables = results["`fit`"], np.unique(names, return_inverse=True)[1]

    def by_table(values: Array) -> Array:
        return np.bincount(tables, values) / np.bincount(tables)

    print_header("Table", "`fit`'s band holds", *(f"{method} ÷ `fit`" for method in results))
    ratios = np.array([by_table(np.log(r[:, 0] / ours[:, 0])) for r in results.values()])
    for name, inside, row in zip(np.unique(names), by_table(ours[:, 1]), ratios.T, strict=True):
        print_row(name, f"{inside:.1%}", *(f"{ratio:.2f}" for ratio in np.exp(row)))
    print_header(
        "Method", "Score ÷ `fit`'s", "In the 95% band", "Error ÷ `fit`'s", "Time ÷ `fit`'s"
    )
    for (method, r), logs in zip(results.items(), ratios, strict=True):
        print_row(
            method,
            mean_ratio(logs, 3),
            f"{r[:, 1].mean():.1%}",
            f"{np.exp(np.log(r[:, 2] / ours[:, 2]).mean() / 2):.3f}",
            f"{r[:, 3].sum() / ours[:, 3].sum():.2f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of the laboratories' files")
    parser.add_argument("--tuning", action="store_true", help="take the half that is for tuning")
    parser.add_argument("--against", type=Path, help="another checkout, whose `fit` is scored too")
    parser.add_argument("--subsets", type=int, default=8, help="of each size")
    options = parser.parse_args()
    half = list(real_tables(options.data).items())[0 if options.tuning else 1 :: 2]
    jobs = [(name, X, y, n) for name, (X, y) in half for n in SIZES if len(y) >= n + 15]
    methods = dict.fromkeys(["`fit`", "BoTorch's model", "scikit-learn"])
    methods |= {"The other checkout": options.against} if options.against else {}
    results = {
        method: np.array(run_jobs(judge, [(method, *job[1:], options.subsets) for job in jobs], at))
        for method, at in methods.items()
    }
    report([job[0] for job in jobs], results)


if __name__ == "__main__":
    main()
