"""`fit`: scale the data, find the mode of the hyperparameters' posterior, and average over it."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Seed, as_count, check_size
from gpcore._progress import reporting
from gpcore.fitting.averaged import AveragedFit
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import DEFAULT_MODEL
from gpcore.fitting.ladder import components
from gpcore.fitting.log_posterior import LogPosterior
from gpcore.fitting.model import Fit
from gpcore.fitting.outliers import name_outliers, standing_out
from gpcore.fitting.sampler import WELL_MIXED, draw_models
from gpcore.fitting.starts import best_mode, calls_all_noise, is_all_noise
from gpcore.gp.linalg import threads_for
from gpcore.recipes import RecipeLike


def fit(
    X: Any,
    y: ArrayLike,
    recipe: RecipeLike = None,
    bounds: Any = None,
    seed: Seed = 0,
    *,
    restarts: int = 1,
    y_variance: ArrayLike | None = None,
    average: bool | None = None,
) -> Fit:
    """A GP for data in any units, with its hyperparameters learnt from them.

    With no recipe, it is the default model of chapter 13, `DEFAULT_MODEL`: an average over scales
    for y, two kernels with a lengthscale for each input, and their hyperparameters. Every row
    counts, and a warning names any that stands out. With a recipe, it is exactly that model, at its
    MAP estimate.

    The search has several chosen starts, and `restarts` random ones. With five inputs or more, it
    then looks for inputs that were missed. It warns if the result calls nearly everything noise.
    The cost depends on the number n of distinct inputs: time grows as n³, and memory is about
    64 n² bytes, or 26 GB at the limit of 20,000 runs. After two seconds, it shows its progress.

    Args:
        X: Inputs in any units: an (n, d) array, a DataFrame or a list of dicts. Names are kept,
            and later inputs are matched to them. So are the pandas indexes of X and y. A named
            column of text is a category, and dates are counted in days.
        y: The n targets, in any units.
        recipe: A `Recipe` for the scaled data, or a function that makes one from d, such as
            `recipes.dim_scaled_rbf`, which is BoTorch's default.
        bounds: The (low, high) of each input that becomes 0 and 1, or a dict of variables as for
            `Optimizer`. The default is each input's range in X.
        seed: For the random starts, and the draws.
        restarts: How many random starts to try.
        y_variance: The known error variance of each target, or of all. Any further noise is fitted.
        average: Whether to average predictions over draws from the hyperparameters' posterior, or
            to use its mode alone. The default is to average if there is no recipe and n is at most
            500. The draws lie around the highest mode, and can miss a distant one.

    >>> X = np.arange(0, 1001, 100)
    >>> fit(X, np.sin(X / 200)).predict([250]).mean.round(2)
    array([0.95])
    """
    restarts, rng = as_count(restarts, "restarts", minimum=0), np.random.default_rng(seed)
    data = Data.of(X, y, bounds, y_variance)
    check_size(len(data.y))
    with threads_for(data.n_designs), reporting():
        if recipe is None:
            mode = AveragedFit.of_components(*components(DEFAULT_MODEL, data, rng, restarts))
            fitted: Fit = mode.averaged(seed, bool(average)) if average in (None, True) else mode
            fitted = replace(fitted, outliers=standing_out(mode.components[0], data.y))
            all_noise = is_all_noise(len(data.y), fitted.scaled_noise_variance)
        else:
            objective = data.objective(recipe)
            fitted = Fit.of(data, best_mode(objective, restarts, rng), objective.recipe)
            all_noise = calls_all_noise(objective, fitted.result)
            if average:
                U, z, known = data.scaled
                density = LogPosterior(U, z, objective.recipe, known, "integrated")
                draws, r_hat = draw_models(density, fitted.result.model, rng)
                fitted = replace(fitted, draws=draws, r_hat=r_hat)
    name_outliers(data.y, fitted.outliers)
    if all_noise and not fitted.outliers:
        _warn(
            "the fit calls nearly all of the variation in y noise, so it predicts little but the "
            "mean. Either the inputs do not explain y, or y changes over shorter distances than "
            f"{'the runs show' if recipe is None else 'this recipe allows'}"
        )
    if fitted.r_hat > WELL_MIXED:
        _warn(
            f"the sampler's chains disagree (R-hat {fitted.r_hat:.2f}), so the average is rough. "
            "The posterior may have several modes: try other seeds, and compare their predictions."
        )
    return fitted


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)
