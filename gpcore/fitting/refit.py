"""Fitting again after each new run, from the previous optimum: a warm start."""

import numpy as np

from gpcore.fitting.data import Data
from gpcore.fitting.map import maximise
from gpcore.fitting.model import Fit
from gpcore.fitting.starts import best_mode, highest
from gpcore.recipes import RecipeLike

_FRESH_START_GROWTH = 1.25  # so that fresh starts cost a fixed share of a long run
_REFIT_TOLERANCE = 1e-2  # nats gained by a step; the next refit carries on from there


def refit(
    previous: Fit | None, data: Data, recipe: RecipeLike, tolerance: float = _REFIT_TOLERANCE
) -> Fit:
    """`fit` for a loop: it starts from the previous optimum, if there is one, and is silent.

    That takes few steps, but could cling to an optimum that the data have outgrown. So whenever
    their number passes a power of 1.25, the recipe's own start competes with it. With no priors,
    that is the only start: a lengthscale that has run off to infinity has no gradient to return on.
    """
    objective = data.objective(recipe)
    if previous is None:
        return Fit.of(data, best_mode(objective, 1, np.random.default_rng(0)), objective.recipe)
    starts = [objective.position_of(previous.result.model)]
    if not objective.recipe.priors:
        starts = [objective.start]
    elif has_outgrown(previous, data):
        starts.append(objective.start)
    best = highest(maximise(objective, u, tolerance=tolerance) for u in starts)
    return Fit.of(data, best, objective.recipe)


def has_outgrown(previous: Fit, data: Data) -> bool:
    before, after = np.log([len(previous.y), len(data.y)]) // np.log(_FRESH_START_GROWTH)
    return bool(after > before)
