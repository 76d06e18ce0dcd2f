"""Are the importances of `fit`'s default model right, and are their intervals honest?"""

import warnings
from collections.abc import Callable

import numpy as np

import gpcore
from benchmarks.emulation import ishigami
from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore._checks import Array

G_WEIGHTS = np.array([0, 1, 4.5, 9, 99])
SEEDS, NOISE_SEEDS, RUNS = 3, 8, 100


def ishigami_totals() -> Array:
    first, second = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 7**2 / 8
    both = 0.1**2 * np.pi**8 * (1 / 18 - 1 / 50)
    return np.array([first + both, second, both]) / (first + second + both)


def sobol_g(U: Array) -> Array:
    return np.asarray(np.prod((np.abs(4 * U - 2) + G_WEIGHTS) / (1 + G_WEIGHTS), axis=1))


def sobol_g_totals() -> Array:
    parts = 1 / (3 * (1 + G_WEIGHTS) ** 2)
    return np.asarray(parts / (1 + parts) * np.prod(1 + parts) / (np.prod(1 + parts) - 1))


def against_closed_form(f: Callable[[Array], Array], totals: Array) -> list[object]:
    warnings.simplefilter("ignore", RuntimeWarning)
    errors, held, seconds = [], [], []
    for seed in range(SEEDS):
        X = np.random.default_rng(seed).random((RUNS, len(totals)))
        model = gpcore.fit(X, f(X))
        (checking, _), (explaining, found) = cpu_seconds(model.check), cpu_seconds(model.effects)
        seconds.append([checking, explaining])
        for j, total in enumerate(totals):
            low, high = found.interval[f"input {j}"]
            errors.append(abs(found.importance[f"input {j}"] - total))
            held.append(round(low, 2) <= round(total, 2) <= round(high, 2))
    times = (f"{each:.1f} s" for each in np.median(seconds, axis=0))
    error = f"{np.mean(errors):.3f} ({max(errors):.2f})"
    return [f.__name__, len(totals), error, f"{sum(held)} of {len(held)}", *times]


def on_noise(n: int, d: int, used: int) -> list[object]:
    """The result is noise plus the sum of the first `used` inputs. The others do nothing."""
    warnings.simplefilter("ignore", RuntimeWarning)
    trusted, lows = 0, []
    for seed in range(NOISE_SEEDS):
        rng = np.random.default_rng(seed)
        X = rng.random((n, d))
        model = gpcore.fit(X, 6 * X[:, :used].sum(axis=1) + rng.normal(size=n))
        trusted += model.check().beats["mean"]
        interval = model.effects().interval
        lows += [interval[f"input {j}"][0] for j in range(used, d)]
    claimed = f"{np.sum(np.round(lows, 2) > 0)} of {len(lows)}"
    return [n, d, used, f"{trusted} of {NOISE_SEEDS}", claimed, f"{max(lows):.2f}"]


def main() -> None:
    titles = ["Mean error (largest)", "Intervals that hold it", "`check`", "`effects`"]
    print_header("Function", "Inputs", *titles)
    functions = [(ishigami, ishigami_totals()), (sobol_g, sobol_g_totals())]
    for row in in_parallel(against_closed_form, functions):
        print_row(*row)
    titles = ["Said to beat the mean", "Idle inputs whose interval excludes 0", "Highest lower end"]
    print_header("Runs", "Inputs", "Of which matter", *titles)
    for row in in_parallel(on_noise, [(20, 4, 0), (20, 4, 1)]):
        print_row(*row)


if __name__ == "__main__":
    main()
