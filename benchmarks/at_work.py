"""Measure the tables of the page "At work" with the page's own code, and fail if a claim is false.

python -m benchmarks.at_work [scikit-learn] [botorch] [gpytorch] [optuna] [gpcore]
"""

import contextlib
import io
import math
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import optuna
import torch
from botorch.exceptions import InputDataWarning
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.models.transforms import Normalize
from botorch.models.utils import gpytorch_modules
from gpytorch.kernels import RBFKernel
from gpytorch.mlls import ExactMarginalLogLikelihood
from sklearn.datasets import load_wine
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.datasets import star98

import gpcore
from benchmarks.listings import run_listing, run_page
from benchmarks.timing import in_parallel, print_header, print_row
from gpcore._checks import Array

PAGE = "reference/libraries.md"
SPLITS, INPUTS = 3, 50
THRESHOLD = 0.05  # the nearest correlation below which the page expects a useless model
REAL, FRIEDMAN = slice(3), 3  # places among the tables

page = run_page(PAGE, "def pad_and_split") | run_page(PAGE, "def make_gp")
torch_correlation = run_listing("torch_diagnosis.py")["nearest_correlation"]
optuna_correlation = run_listing("optuna_diagnosis.py")["nearest_correlation"]

# From X, y and new inputs to the mean and standard deviation there, and the nearest correlation.
Prediction = tuple[Array, Array | float, float]
Model = Callable[[Array, Array, Array], Prediction]


class Scores(NamedTuple):
    """Each has a row for each table, and a column for each split."""

    r2: Array
    coverage: Array
    nearest: Array
    first_half: Array  # R² on each half of the held-out rows
    second_half: Array

    @property
    def mean(self) -> Array:
        return self.r2.mean(axis=1)

    @property
    def held(self) -> Array:
        return self.coverage.mean(axis=1)


@cache
def tables() -> dict[str, tuple[Array, Array]]:
    wine = load_wine().data
    schools = star98.load_pandas()
    above = schools.endog["NABOVE"] / schools.endog.sum(axis=1)
    return {
        "Diabetes": page["diabetes"],
        "Wine": (wine[:, 1:], wine[:, 0]),  # the alcohol, from the other measurements
        "Schools": (schools.exog.to_numpy(), above.to_numpy()),
        "Friedman": page["friedman"],
    }


def measure(label: str, model: Model, d: int | None = INPUTS) -> Scores:
    """Print a row of the page's tables. With d of None, the tables are not padded."""

    def score(X: Array, y: Array, seed: int) -> list[float]:
        torch.manual_seed(seed)
        X, y, X_test, y_test = page["pad_and_split"](X, y, seed, d or X.shape[1])
        mean, std, nearest = model(X, y, X_test)
        halves = [r2_score(y_test[i::2], mean[i::2]) for i in (0, 1)]
        return [r2_score(y_test, mean), np.mean(abs(y_test - mean) < 1.96 * std), nearest, *halves]

    every = [[score(*table, seed) for seed in range(SPLITS)] for table in tables().values()]
    scores = Scores(*np.moveaxis(np.array(every), 2, 0))
    cells = [f"{r2:z.2f} ({held:.0%})" for r2, held in zip(scores.mean, scores.held, strict=True)]
    low, high = scores.nearest.min(), scores.nearest.max()
    print_row(label, *cells, "" if np.isnan(low) else f"{low:.2f} to {high:.2f}")
    return scores


# Of the library that is being checked. Notes are printed below its table.
failures: list[str] = []
notes: list[str] = []


def claim(words: str, holds: Any) -> None:
    if not np.all(holds):
        failures.append(words)


def claim_flat(label: str, scores: Scores) -> None:
    claim(f"{label} predicts no better than the mean", scores.mean < 0.05)
    claim(f"the diagnosis catches {label}", np.median(scores.nearest, axis=1) < THRESHOLD)


def claim_sound(label: str, scores: Scores) -> None:
    claim(f"{label} predicts", scores.mean > 0.2)
    claim(f"the diagnosis passes {label}", scores.nearest > THRESHOLD)
    claim(f"the bands of {label} hold", scores.held > 0.88)


def claim_shared_first(library: str, shared: Scores, ard: Scores) -> None:
    """The page's order of work, and whether half of the held-out rows can make its choice."""
    wins = (ard.r2 > shared.r2).sum(axis=1)
    agree = (ard.first_half > shared.first_half) == (ard.second_half > shared.second_half)
    notes.append(f"ARD wins {wins} of {SPLITS} splits.")
    notes.append(f"The halves agree in {agree.sum()} of {agree.size}.")
    claim_sound(f"{library}'s shared lengthscale", shared)
    claim(f"in {library}, ARD loses on the diabetes table", ard.mean[0] < shared.mean[0])
    claim(f"in {library}, ARD's bands hold less often", (ard.held < shared.held)[REAL])
    claim(f"in {library}, ARD wins on Friedman's", (ard.mean - shared.mean)[FRIEDMAN] > 0.2)


def sklearn_gp(
    X: Array, y: Array, X_new: Array, start: float | None = None, ard: bool = False, **changes: Any
) -> Prediction:
    d = X.shape[1]
    start = start or math.sqrt(2 * d)
    model = page["make_gp"](np.full(d, start) if ard else start).set_params(**changes).fit(X, y)
    return *model.predict(X_new, return_std=True), page["nearest_correlation"](model, X_new)


def linear(regressor: Any, X: Array, y: Array, X_new: Array) -> Prediction:
    """These give no band, so their coverage is printed as 0%."""
    return make_pipeline(StandardScaler(), regressor).fit(X, y).predict(X_new), 0.0, np.nan


def check_sklearn() -> None:
    claim_flat("a start at 1", measure("Start at 1", partial(sklearn_gp, start=1.0)))
    shared, ard = measure("Shared", sklearn_gp), measure("ARD", partial(sklearn_gp, ard=True))
    claim_shared_first("scikit-learn", shared, ard)
    bare = measure("ARD, no padding", partial(sklearn_gp, ard=True), d=None)
    claim("without the padding, ARD predicts better", bare.mean > ard.mean)
    claim("without the padding, ARD's bands hold more often", bare.held > ard.held)

    ridge = measure("Ridge", partial(linear, RidgeCV(np.logspace(-2, 4, 25))))
    lasso = measure("Lasso", partial(linear, LassoCV()))
    claim("a shared lengthscale scores as ridge does", abs(shared.mean - ridge.mean) < 0.06)
    claim("the lasso beats both GPs", (lasso.mean > np.maximum(shared.mean, ard.mean))[REAL])
    check_choices(shared)


def check_choices(shared: Scores) -> None:
    short = measure("Start at 3", partial(sklearn_gp, start=3.0))
    claim("a start at 3 serves too", abs(short.mean - shared.mean) < 0.05)
    for start in (30.0, 100.0):
        scores = measure(f"Start at {start:g}", partial(sklearn_gp, start=start))
        failed = scores.r2 < shared.r2 - 0.1
        claim(f"a start at {start:g} usually works", failed.mean() < 0.5)
        claim("the diagnosis shows when it does not", scores.nearest[failed] < THRESHOLD)
    harmful: dict[str, dict[str, Any]] = {
        "No StandardScaler": {"standardscaler": "passthrough"},
        "No normalize_y": {"gaussianprocessregressor__normalize_y": False},
    }
    for label, changes in harmful.items():
        scores = measure(label, partial(sklearn_gp, **changes))
        claim(f"{label} does harm", (scores.mean < shared.mean - 0.1).any())


def botorch_gp(fit: Callable[..., SingleTaskGP], X: Array, y: Array, X_new: Array) -> Prediction:
    model, new = fit(torch.tensor(X), torch.tensor(y)), torch.tensor(X_new)
    p = model.posterior(new, observation_noise=True)
    mean, variance = p.mean.detach().numpy().ravel(), p.variance.detach().numpy().ravel()
    return mean, np.sqrt(variance), torch_correlation(model, new)


def fit_botorch(X: torch.Tensor, y: torch.Tensor, **parts: Any) -> SingleTaskGP:
    model = SingleTaskGP(X, y[:, None], **parts)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def fit_old_default(X: torch.Tensor, y: torch.Tensor) -> SingleTaskGP:
    d = X.shape[1]
    kernel = gpytorch_modules.get_matern_kernel_with_gamma_prior(d)
    likelihood = gpytorch_modules.get_gaussian_likelihood_with_gamma_prior()
    parts = {"covar_module": kernel, "likelihood": likelihood, "input_transform": Normalize(d)}
    return fit_botorch(X, y, **parts)


def fit_unscaled(X: torch.Tensor, y: torch.Tensor) -> SingleTaskGP:
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = fit_botorch(X, y)
    kinds = [warning.category for warning in caught or []]
    claim("BoTorch warns of unscaled inputs", InputDataWarning in kinds)
    return model


def check_optimisers_model() -> None:
    """The old default, fitted to the points that it chooses on a bowl with 100 inputs."""
    bowl = gpcore.objectives.sum_squares(100, shifted=True)
    recipe = gpcore.recipes.botorch_legacy
    run = gpcore.minimize(bowl, bowl.bounds, 60, recipe=recipe, seed=0, progress=False)
    X_new = np.random.default_rng(0).uniform(bowl.bounds[:, 0], bowl.bounds[:, 1], (256, 100))
    model = fit_old_default(torch.tensor(run.X), torch.tensor(run.y))
    mean, _, nearest = botorch_gp(lambda *_: model, run.X, run.y, X_new)
    K = model.covar_module(*model.train_inputs).to_dense().detach()
    correlations = K / (K.diagonal() + model.likelihood.noise.item())
    among = correlations.sort().values[:, -2].median().item()
    notes.append(f"An optimiser's model: {nearest:.2g} from new points, {among:.2f} among its own.")
    claim("the optimiser's model predicts a constant", mean.std() < 0.01 * bowl(X_new).std())
    claim("only new points reveal that", nearest < THRESHOLD < 0.5 < among)


def check_botorch() -> None:
    fit_gp = run_listing("botorch_prior.py")["fit_gp"]
    for label, fit in {"The old default": fit_old_default, "Not scaled": fit_unscaled}.items():
        claim_flat(label, measure(label, partial(botorch_gp, fit)))
    shared = measure("Shared", partial(botorch_gp, fit_gp))
    ard = measure("The default", partial(botorch_gp, partial(fit_gp, ard=True)))
    claim_shared_first("BoTorch", shared, ard)
    check_optimisers_model()


def gpytorch_gp(
    X: Array, y: Array, X_new: Array, ard: bool, fix: bool = True, steps: int = 100
) -> Prediction:
    Z, Z_new = map(torch.tensor, map(StandardScaler().fit(X).transform, (X, X_new)))
    listing = run_listing("gpytorch_start.py")
    model = listing["Model"](Z, torch.tensor((y - y.mean()) / y.std()), ard)
    if not fix:
        model.covar_module.base_kernel.lengthscale = RBFKernel().lengthscale.item()
    listing["train"](model, steps)
    with torch.no_grad():
        p = model.likelihood(model(Z_new))
        mean, std = y.mean() + y.std() * p.mean.numpy(), y.std() * p.stddev.numpy()
    return mean, std, torch_correlation(model, Z_new)


def check_gpytorch() -> None:
    claim("GPyTorch starts at log 2", math.isclose(RBFKernel().lengthscale.item(), math.log(2)))
    label = "GPyTorch's own start"
    claim_flat(label, measure(label, partial(gpytorch_gp, ard=False, fix=False)))
    shared = measure("Shared", partial(gpytorch_gp, ard=False))
    ard = measure("ARD", partial(gpytorch_gp, ard=True))
    claim_shared_first("GPyTorch", shared, ard)
    longer = measure("ARD, 400 steps", partial(gpytorch_gp, ard=True, steps=400))
    claim("training for longer makes ARD's bands worse", (longer.held < ard.held)[REAL])


def optuna_gp(X: Array, y: Array, X_new: Array, stretched: bool) -> Prediction:
    """The model that the sampler fits to the rows as trials, when it is asked for one more."""
    study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=0))
    if stretched:
        study = run_listing("optuna_prior.py")["study"]
    low, width = np.vstack([X, X_new]).min(axis=0), np.ptp(np.vstack([X, X_new]), axis=0)
    # Optuna orders the inputs by name.
    space: dict[str, Any] = {
        f"x{j:03}": optuna.distributions.FloatDistribution(0, 1) for j in range(X.shape[1])
    }
    for x, value in zip(((X - low) / width).tolist(), y, strict=True):
        params = dict(zip(space, x, strict=True))
        study.add_trial(optuna.trial.create_trial(params=params, distributions=space, value=value))
    sampler: Any = study.sampler
    sampler._optimize_acqf = lambda *_: np.full(X.shape[1], 0.5)  # only the model is wanted
    study.ask(space)
    gp = sampler._gprs_cache_list[0]
    negated, variance = gp.posterior(torch.tensor((X_new - low) / width))  # Optuna maximises
    std = y.std() * (variance + gp.noise_var).sqrt().numpy()
    return y.mean() - y.std() * negated.numpy(), std, optuna_correlation(study)


def check_optuna() -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    own, stretched = {}, {}
    for d in (50, 100, 300):
        own[d] = measure(f"{d}, Optuna's", partial(optuna_gp, stretched=False), d)
        stretched[d] = measure(f"{d}, stretched", partial(optuna_gp, stretched=True), d)
    claim_sound("Optuna with 50 inputs", own[50])
    claim("with 50 inputs, stretching is no help", (stretched[50].mean < own[50].mean + 0.02)[REAL])
    claim(
        "with 100 inputs, there is little to choose",
        abs(stretched[100].mean - own[100].mean)[REAL] < 0.06,
    )
    claim_flat("Optuna with 300 inputs", own[300])
    claim("with 300 inputs, stretching helps", stretched[300].mean > own[300].mean + 0.1)


def gpcore_fit(X: Array, y: Array, X_new: Array) -> Prediction:
    p = gpcore.fit(X, y).predict(X_new, noisy=True)
    return p.mean, p.std, np.nan


def check_gpcore() -> None:
    ours, shared = measure("gpcore.fit", gpcore_fit), measure("Shared", sklearn_gp)
    claim("gpcore.fit beats the shared model on three tables", np.sum(ours.mean > shared.mean) >= 3)
    claim("the bands of gpcore.fit hold", ours.held > 0.88)


CHECKS = {
    "scikit-learn": check_sklearn,
    "botorch": check_botorch,
    "gpytorch": check_gpytorch,
    "optuna": check_optuna,
    "gpcore": check_gpcore,
}


def check(library: str) -> tuple[str, list[str]]:
    """What to print, and the claims that are false."""
    torch.set_default_dtype(torch.float64)
    failures.clear()
    notes.clear()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        print_header(f"{library}: R² (in the band)", *tables(), "Nearest correlation")
        CHECKS[library]()
        if notes:
            print("", *notes, sep="\n")
    return printed.getvalue(), failures.copy()


def main() -> None:
    printed, false = zip(*in_parallel(check, zip(sys.argv[1:] or CHECKS)), strict=True)
    print(*printed, sep="", end="")
    if any(false):
        sys.exit(f"The page is wrong to say: {'; '.join(chain(*false))}")


if __name__ == "__main__":
    main()
