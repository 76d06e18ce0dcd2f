"""Try the advice of "Two other surprises", in "At work", on real tables in each library.

python -m benchmarks.surprises
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import gpytorch
import numpy as np
import torch
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from gpytorch.kernels import LinearKernel
from gpytorch.likelihoods import FixedNoiseGaussianLikelihood
from gpytorch.utils.warnings import NumericalWarning
from sklearn.datasets import load_diabetes
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel
from statsmodels import datasets

import gpcore
from benchmarks.listings import run_listing
from benchmarks.timing import print_header, print_row
from gpcore._checks import Array

listing = run_listing("gpytorch_start.py")
# The mean and variance of the function at the new inputs, and the fitted noise variance.
Prediction = tuple[Array, Array, float]
Library = Callable[..., Prediction]


def in_sklearn(
    x: Array, y: Array, new: Array, trend: bool = False, known: Array | None = None
) -> Prediction:
    kernel = ConstantKernel() * RBF()
    if trend:
        kernel += ConstantKernel() * DotProduct()
    kernel += WhiteKernel(0.1)
    alpha = 1e-10 if known is None else known / y.var()
    gp = GaussianProcessRegressor(kernel, alpha=alpha, normalize_y=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mean, std = gp.fit(x, y).predict(new, return_std=True)
    noise = gp.kernel_.k2.noise_level * y.var()
    return mean, std**2 - noise, noise


def in_gpytorch(
    x: Array, y: Array, new: Array, trend: bool = False, known: Array | None = None
) -> Prediction:
    model = listing["Model"](torch.tensor(x), torch.tensor(y), ard=False)
    if trend:
        model.covar_module += LinearKernel()
    if known is not None:
        model.likelihood = with_known(known)
    # The new inputs may be the old ones, and a linear kernel has a low rank.
    with (
        gpytorch.settings.debug(False),
        warnings.catch_warnings(action="ignore", category=NumericalWarning),
    ):
        return from_torch(listing["train"](model)(torch.tensor(new)), model)


def in_botorch(x: Array, y: Array, new: Array, known: Array | None = None) -> Prediction:
    likelihood = None if known is None else with_known(known)  # y is already standardised
    model = SingleTaskGP(torch.tensor(x), torch.tensor(y)[:, None], likelihood=likelihood)
    fit_gpytorch_mll(gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model))
    return from_torch(model.posterior(torch.tensor(new)), model)


def with_known(variances: Array) -> FixedNoiseGaussianLikelihood:
    return FixedNoiseGaussianLikelihood(torch.tensor(variances), learn_additional_noise=True)


def from_torch(p: Any, model: Any) -> Prediction:
    mean, variance = p.mean.detach().numpy().ravel(), p.variance.detach().numpy().ravel()
    noise = getattr(model.likelihood, "second_noise", model.likelihood.noise)
    return mean, variance, noise.item()


def in_gpcore(
    x: Array, y: Array, new: Array, trend: bool = False, known: Array | None = None
) -> Prediction:
    kernel = gpcore.RBF() + gpcore.Linear() if trend else gpcore.RBF()
    recipe = gpcore.Recipe(gpcore.GP(kernel, 0.1), bounds={"noise_variance": (1e-5, 10)})
    model = gpcore.fit(x, y, recipe, y_variance=known)
    p = model.predict(new)
    return p.mean, p.variance, model.noise_variance


def rising_series() -> Iterator[tuple[str, Array]]:
    """Yearly means."""
    co2 = datasets.co2.load_pandas().data["co2"]
    yield "CO₂", co2.groupby(co2.index.year).mean().to_numpy()
    economy = datasets.macrodata.load_pandas().data.groupby("year").mean()
    yield "US output", economy["realgdp"].to_numpy()
    yield "US population", economy["pop"].to_numpy()


def check_trend(libraries: dict[str, Library]) -> Iterator[bool]:
    """Fit the first half. The last year's error is given as a share of the rise since."""
    print_header("The last year's error", "Library", "RBF", "RBF + linear")
    for table, values in rising_series():
        n = len(values) // 2
        x, y = np.arange(len(values))[:, None] / n, (values - values[:n].mean()) / values[:n].std()
        for name, library in libraries.items():
            ends = [library(x[:n], y[:n], x[-1:], trend=trend)[0][0] for trend in (False, True)]
            without, with_it = np.abs(ends - y[-1]) / (y[-1] - y[n - 1])
            print_row(table, name, f"{without:.2f}", f"{with_it:.2f}")
            yield with_it < min(0.5, without + 0.1)


def replicated_tables() -> Iterator[tuple[str, Array, Array]]:
    """An input whose values recur, some far more often than others, and a target."""
    X, progress = load_diabetes(return_X_y=True, scaled=False)
    yield "Diabetes", X[:, 0], progress
    voters = datasets.anes96.load_pandas().data
    yield "Voters", voters["age"].to_numpy(), voters["TVnews"].to_numpy()
    insured = datasets.randhie.load_pandas().data
    yield "Doctors' visits", insured["disea"].to_numpy(), insured["mdvis"].to_numpy()


def check_variances(libraries: dict[str, Library]) -> Iterator[bool]:
    """Fit the means of half of each input's replicates, and predict those of the other half."""
    print_header("The log score of new means", "Library", "One variance", "Each its own")
    for table, inputs, target in replicated_tables():
        rng = np.random.default_rng(0)
        groups = {at: rng.permutation(target[inputs == at]) for at in np.unique(inputs)}
        halves = {at: g[: len(g) // 2 * 2].reshape(2, -1) for at, g in groups.items() if len(g) > 1}
        y, y_new = np.transpose([half.mean(axis=1) for half in halves.values()])
        scatter = np.hstack([half[0] for half in halves.values()]).var()
        known = scatter / np.array([half.shape[1] for half in halves.values()]) / y.var(ddof=1)
        y, y_new = (np.array([y, y_new]) - y.mean()) / y.std(ddof=1)
        x = np.array(list(halves))[:, None]
        x = (x - x.min()) / np.ptp(x)
        for name, library in libraries.items():
            scores = []
            for given in (None, known):
                mean, variance, noise = library(x, y, x, known=given)
                variance = variance + noise + (0 if given is None else given)
                scores.append(-np.mean((y_new - mean) ** 2 / variance + np.log(variance)) / 2)
            print_row(table, name, *(f"{score:.2f}" for score in scores))
            yield scores[1] > scores[0]


def main() -> None:
    torch.set_default_dtype(torch.float64)
    libraries: dict[str, Library] = {
        "scikit-learn": in_sklearn,
        "GPyTorch": in_gpytorch,
        "gpcore": in_gpcore,
    }
    helped = [*check_trend(libraries), *check_variances(libraries | {"BoTorch": in_botorch})]
    if not all(helped):
        sys.exit("The page's advice did not help every time")


if __name__ == "__main__":
    main()
