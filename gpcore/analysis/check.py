"""Cross-validation beside two baselines, and a verdict in words."""

from dataclasses import dataclass

import numpy as np

from gpcore._checks import Array
from gpcore.analysis.inputs import Inputs, linear_held_out
from gpcore.gp.gaussian import Prediction

_RESAMPLES, _BY_CHANCE = 2_000, 0.025
_GOOD_COVERAGE = 0.9  # in a large table, less than 95% can be significant and still not matter
_AGAINST_LINEAR = {
    1: "It also beats linear regression.",
    0: "It is not clearly better than linear regression.",
    -1: "Linear regression predicts better.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """How well a model predicts runs whose design it has not seen, as `Fit.check` returns it.

    Attributes:
        y: The result of each run.
        predicted: Its held-out prediction.
        low: The lower end of its 95% interval.
        high: The upper end.
        rmse: The root mean square error of the "model", of "linear" regression and of the "mean".
        r_squared: The fraction of the mean's squared error that the model removes.
        coverage: The fraction of the runs that lie within their intervals.
        outside: The rows of the others, counted from 0, the worst first.
        beats: For "linear" and "mean", whether the model's error is clearly smaller: in 97.5% of
            bootstrap resamples of the designs.
        verdict: What all that comes to, in words.
    """

    y: Array
    predicted: Array
    low: Array
    high: Array
    rmse: dict[str, float]
    r_squared: float
    coverage: float
    outside: tuple[int, ...]
    beats: dict[str, bool]
    verdict: str

    def __repr__(self) -> str:
        errors = "RMSE: model {model:.3g}, linear regression {linear:.3g}, the mean {mean:.3g}"
        inside = f"{len(self.y) - len(self.outside)} of {len(self.y)} runs ({self.coverage:.0%})"
        lines = [errors.format(**self.rmse), f"The 95% intervals hold {inside}."]
        return "\n".join([*lines, self.verdict.replace(". ", ".\n")])

    def plot(self, target: str = "y") -> None:
        """Draws the results against their predictions, and the errors within their intervals."""
        from gpcore.tasks.analysis_plots import plot_check

        plot_check(self, target)


def check(inputs: Inputs, y: Array, held_out: Prediction) -> Check:
    design, rng = inputs.design, np.random.default_rng(0)
    guesses = {"model": held_out.mean}
    for name, U in (("linear", inputs.U), ("mean", inputs.U[:, :0])):
        guesses[name] = linear_held_out(U, y[:, None], design)[:, 0]
    squares = {name: np.bincount(design, (y - guess) ** 2) for name, guess in guesses.items()}
    rmse = {name: float(np.sqrt(each.sum() / len(y))) for name, each in squares.items()}
    r_squared = 1 - (rmse["model"] / rmse["mean"]) ** 2 if np.ptp(y) else 0.0

    # Rubin's Bayesian bootstrap. Replicates share their design's weight, as they share its error.
    weights = rng.exponential(size=(_RESAMPLES, design.max() + 1))
    wins = {b: np.mean(weights @ (squares[b] - squares["model"]) > 0) for b in ("linear", "mean")}
    beats = {name: bool(np.ptp(y) and share > 1 - _BY_CHANCE) for name, share in wins.items()}
    verdict = "The model is not clearly better than the mean, so do not rely on it yet."
    if beats["mean"]:
        verdict = f"The model explains {min(r_squared, 0.99):.0%} of the variance of new runs"
        verdict += " or more. " if r_squared > 0.99 else ". "
        verdict += _AGAINST_LINEAR[beats["linear"] - int(wins["linear"] < _BY_CHANCE)]
    elif designs_differ(design, y):
        verdict = (
            "At new settings the model is not clearly better than the mean, so do not rely on it "
            "there. The replicates do show that the settings which were run differ."
        )

    low, high = held_out.interval()
    miss = np.maximum(low - y, y - high) / (high - low)
    outside = tuple(map(int, np.argsort(-miss)[: np.sum(miss > 0)]))
    coverage, n = 1 - len(outside) / len(y), design.max() + 1
    if coverage < min(
        _GOOD_COVERAGE, np.quantile(rng.binomial(n, 0.95, _RESAMPLES), _BY_CHANCE) / n
    ):
        verdict += " Its intervals are too narrow."
    return Check(y, held_out.mean, low, high, rmse, r_squared, coverage, outside, beats, verdict)


def designs_differ(design: np.ndarray, y: Array) -> bool:
    """Whether the designs' means vary clearly more than their replicates do: an F-test."""
    k, repeats = design.max() + 1, len({*zip(design, y, strict=True)}) - design.max() - 1
    means = (np.bincount(design, y) / np.bincount(design))[design]
    if k < 2 or not repeats:  # equal results may be copies
        return False
    by_chance = np.quantile(np.random.default_rng(0).f(k - 1, repeats, _RESAMPLES), 1 - _BY_CHANCE)
    return bool(means.var() / (k - 1) > by_chance * np.var(y - means) / repeats)
