"""Checks of a fit against its own runs: cross-validation, and results that stand out."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from gpcore._checks import Array
from gpcore._progress import with_progress
from gpcore.fitting.components import Component
from gpcore.fitting.data import Data
from gpcore.fitting.mixtures import joined
from gpcore.gp.gaussian import Prediction

_FOLDS, _FEWEST_FOLDS, _SMALL_TABLE = 10, 5, 200  # each fold costs a fit
_STANDS_OUT = 6.0  # times the others' errors, which Gaussian noise hardly ever reaches
_LARGE = 2.0  # times their spread, since on exact data any error is unusual
_ROWS_FOR_A_SUSPECT, _MOST_SUSPECTS = 8, 5  # more than a few do not stand out


def cross_validate(data: Data, predict: Callable[[np.ndarray], Prediction]) -> Prediction:
    """Each row, from `predict(held)`, which learns hyperparameters without a fold of designs."""
    if (n_designs := data.n_designs) < 2:
        raise ValueError("leave_one_out needs runs at two or more different inputs")
    folds = min(_FOLDS if n_designs <= _SMALL_TABLE else _FEWEST_FOLDS, n_designs)
    # Shuffled, since a table often cycles through the levels of an input.
    fold = np.random.default_rng(0).permutation(n_designs)[data.design] % folds
    pieces = [partial(copy, predict(fold == k)) for k in with_progress(range(folds), unit="fold")]
    return joined(pieces, np.argsort(np.argsort(fold, kind="stable")))


def standing_out(component: Component, data: Data) -> tuple[int, ...]:
    """Rows that miss what the others predict by far more than those do, and by twice their spread.

    One can mask another, so the worst are first set aside in turn, as in Rosner's test. And a
    curved scale can hide one, so misses are in y's own units.
    """
    U, z, known = replace(data, scaling=component.scaling).scaled
    y, known, rest = data.y, known + component.pure_error, np.ones(len(z), dtype=bool)

    def misses(rows: np.ndarray, p: Prediction) -> Array:
        low, high = np.minimum(y[rest].min(), y[rows]), np.maximum(y[rest].max(), y[rows])
        return np.abs(y[rows] - component.scaling.values(p.mean).clip(low, high))

    for still_to_find in range(min(len(y) // _ROWS_FOR_A_SUSPECT, _MOST_SUSPECTS), -1, -1):
        posterior = component.result.model.condition(U[rest], z[rest], known[rest], warn=False)
        scores = misses(rest, p := posterior.leave_one_out()) / p.std
        rest[np.flatnonzero(rest)[scores.argmax()]] = not still_to_find
    miss = misses(~rest, p := posterior.predict(U[~rest], noisy=True))
    stated = 0 if data.y_variance is None else data.y_variance[~rest]
    is_large = miss > _LARGE * np.sqrt(y[rest].var() + stated)
    is_unusual = miss / np.sqrt(p.variance + known[~rest]) > _STANDS_OUT * np.sqrt(
        np.mean(scores**2)
    )
    return tuple(np.flatnonzero(~rest)[is_large & is_unusual].tolist())
