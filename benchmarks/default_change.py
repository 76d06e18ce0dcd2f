"""Chapter 12's main comparison, in BoTorch itself: its default model against that before 0.12.

python -m benchmarks.default_change [SEEDS [EVALUATIONS]]
"""

import sys
import warnings
from functools import partial

import numpy as np
import torch
from botorch.acquisition import LogExpectedImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.models.utils.gpytorch_modules import (
    get_gaussian_likelihood_with_gamma_prior,
    get_matern_kernel_with_gamma_prior,
)
from botorch.optim import optimize_acqf
from gpytorch.mlls import ExactMarginalLogLikelihood
from scipy import stats

from benchmarks.timing import cpu_seconds, in_parallel, print_header, print_row
from gpcore import studies
from gpcore._checks import Array
from gpcore.studies import Settings
from gpcore.studies.settings import INITIAL_POINTS

OLD, NEW = "botorch_legacy", "dim_scaled_rbf"
SEEDS, EVALUATIONS = 1, 50  # with the study's 110, a seed takes about eight minutes of one core


def botorch_model(method: str, U: torch.Tensor, Y: torch.Tensor) -> SingleTaskGP:
    if method == NEW:
        return SingleTaskGP(U, Y)
    return SingleTaskGP(
        U,
        Y,
        covar_module=get_matern_kernel_with_gamma_prior(U.shape[1]),
        likelihood=get_gaussian_likelihood_with_gamma_prior(),
    )


def botorch_regret(settings: Settings) -> Array:
    """After each evaluation, from the study's first points, by LogEI with 10 restarts from 512.

    As in the study, a fit starts from the last one. Fitting afresh takes several times as long.
    """
    f = settings.objective
    fitted: dict[str, torch.nn.Parameter] = {}
    low, high = f.bounds.T
    cube = torch.tensor(np.outer([0.0, 1.0], np.ones(settings.d)))
    X = np.random.default_rng(settings.seed).uniform(low, high, (INITIAL_POINTS, settings.d))
    U, Y = torch.tensor((X - low) / (high - low)), torch.tensor(-f(X))[:, None]
    while len(Y) < settings.n_evaluations:
        torch.manual_seed(settings.seed * settings.n_evaluations + len(Y))
        model = botorch_model(settings.method, U, Y)
        model.load_state_dict(model.state_dict() | fitted)
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        fitted = dict(model.named_parameters())
        acquisition = LogExpectedImprovement(model, best_f=Y.max())
        u, _ = optimize_acqf(acquisition, cube, q=1, num_restarts=10, raw_samples=512)
        value = torch.tensor(-f(low + (high - low) * u.numpy()))[:, None]
        U, Y = torch.cat([U, u]), torch.cat([Y, value])
    return np.minimum.accumulate(-Y.numpy().ravel()) - f.minimum


def measure(settings: Settings) -> tuple[float, Array]:
    with warnings.catch_warnings(action="ignore"):  # BoTorch reports every retry
        return cpu_seconds(partial(botorch_regret, settings))


def print_comparison(library: str, regret: dict[str, Array], after: int) -> None:
    old, new = (regret[method][:, after - 1] for method in (OLD, NEW))
    by_seed = ("; ".join(f"{value:,.0f}" for value in each) for each in (old, new))
    print_row(library, after, *by_seed, f"{stats.gmean(new / old):.2f}")


def main(n_seeds: int = SEEDS, n_evaluations: int = EVALUATIONS) -> None:
    planned = [
        Settings("sum_squares", 40, method, seed=seed, n_evaluations=n_evaluations)
        for seed in range(n_seeds)
        for method in (NEW, OLD)
    ]
    seconds, regrets = zip(*in_parallel(measure, zip(planned)), strict=True)
    theirs = {NEW: np.array(regrets[::2]), OLD: np.array(regrets[1::2])}

    ours = {
        m: np.array([run.regret for run in studies.load(method=m, problem="sum_squares")])
        for m in theirs
    }
    np.testing.assert_allclose(theirs[OLD][:, 9], ours[OLD][:n_seeds, 9], rtol=1e-4)

    print_header("Library", "Evaluations", "Old default, by seed", "New default", "New ÷ old")
    print_comparison("BoTorch", theirs, n_evaluations)
    print_comparison("gpcore", {m: regret[:n_seeds] for m, regret in ours.items()}, n_evaluations)
    print(f"\nBoTorch took {sum(seconds):.0f} s of CPU.")
    if stats.gmean(theirs[NEW][:, -1] / theirs[OLD][:, -1]) >= 1:
        sys.exit("In BoTorch the new default is not ahead, though chapter 12 says that it is.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
