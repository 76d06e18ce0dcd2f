"""BoTorch's model, by `fit` and `fit_map`, beside BoTorch and scikit-learn."""

import json
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import fit, fit_map, recipes

PROBLEMS = Path(__file__).parents[1] / "tests" / "reference" / "map_fit.json"
REPEATS = 3


def measure(case: dict[str, Any]) -> tuple[list[float], list[float]]:
    """The seconds of `fit`, `fit_map`, BoTorch and scikit-learn, and the first three's optima."""
    X, y, d = np.array(case["X"]), np.array(case["y"]), case["D"]
    whole, fitted = cpu_seconds(partial(fit, X, y, recipes.dim_scaled_rbf, [(0, 1)] * d), REPEATS)
    one, result = cpu_seconds(partial(fit_map, X, y, recipes.dim_scaled_rbf(d)), REPEATS)
    botorch, mll = cpu_seconds(partial(peers.botorch_fit, X, y), REPEATS)
    sklearn, _ = cpu_seconds(partial(peers.sklearn_fit, X, y), REPEATS)
    optima = [fitted.log_posterior, result.log_posterior, peers.botorch_log_posterior(mll)]
    return [whole, one, botorch, sklearn], optima


def main() -> None:
    print_header(
        "Problem",
        "`fit`, ms",
        "`fit_map`, ms",
        "BoTorch ÷ `fit`",
        "BoTorch ÷ `fit_map`",
        "scikit-learn ÷ `fit`",
        "scikit-learn ÷ `fit_map`",
        "Log posterior: `fit`, `fit_map`, BoTorch",
    )
    cases, ratios = json.loads(PROBLEMS.read_text())["cases"], []
    for case, (times, optima) in zip(cases, in_parallel(measure, zip(cases)), strict=True):
        whole, one, botorch, sklearn = times
        ratios.append((botorch / whole, botorch / one, sklearn / whole, sklearn / one))
        print_row(
            case["id"],
            *(f"{1000 * seconds:.1f}" for seconds in (whole, one)),
            *(f"{ratio:.1f}" for ratio in ratios[-1]),
            ", ".join(f"{optimum:.2f}" for optimum in optima),
        )
    means = (f"**{geometric_mean(column):.1f}**" for column in zip(*ratios, strict=True))
    print_row("Geometric mean", "", "", *means, "")


if __name__ == "__main__":
    main()
