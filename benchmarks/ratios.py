"""A geometric mean of ratios, with its bootstrap interval."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000


def mean_ratio(logs: NDArray[np.float64], decimals: int = 2) -> str:
    """From the logarithms of independent ratios: their mean and its 95% percentile interval."""
    means = np.random.default_rng(0).choice(logs, (RESAMPLES, len(logs))).mean(axis=1)
    mean, low, high = np.exp([logs.mean(), *np.quantile(means, [0.025, 0.975])])
    return f"{mean:.{decimals}f} ({low:.{decimals}f} to {high:.{decimals}f})"
