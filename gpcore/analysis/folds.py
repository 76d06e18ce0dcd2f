"""Cross-validation, in which the runs of one design are held out together."""

from collections.abc import Callable
from copy import copy
from functools import partial

import numpy as np

from gpcore._progress import with_progress
from gpcore.gp.gaussian import Prediction, joined

_FOLDS, _FEWEST_FOLDS, _SMALL_TABLE = 10, 5, 200  # each fold costs a fit


def cross_validate(design: np.ndarray, predict: Callable[[np.ndarray], Prediction]) -> Prediction:
    """Each row, from `predict(held)`, which learns its hyperparameters without those rows."""
    if (n_designs := design.max() + 1) < 2:
        raise ValueError("leave_one_out needs runs at two or more different inputs")
    folds = min(_FOLDS if n_designs <= _SMALL_TABLE else _FEWEST_FOLDS, n_designs)
    # Shuffled, since a table often cycles through the levels of an input.
    fold = np.random.default_rng(0).permutation(n_designs)[design] % folds
    pieces = [partial(copy, predict(fold == k)) for k in with_progress(range(folds), unit="fold")]
    return joined(pieces, np.argsort(np.argsort(fold, kind="stable")))
