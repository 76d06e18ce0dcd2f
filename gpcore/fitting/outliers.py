"""A slip and a discovery look alike, so a result that stands out is kept, and named."""

import warnings
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.components import Component
from gpcore.fitting.ladder import Objective, ladder
from gpcore.gp.gaussian import Prediction

_MOST_SUSPECTS = 5  # each costs a factorisation


def standing_out(component: Component, y: Array) -> tuple[int, ...]:
    """The suspects that are unusual too on the scale that suits the other runs.

    A slip can bend a scale until it fits in. But where effects multiply, a large result is no slip.
    """
    if not (rows := _suspects(component, y)).any():
        return ()
    data, kernel = replace(component.data, y=y), component.result.model.kernel
    rest = replace(data.select(~rows), whole=None)
    start = Objective(component.default, rest, 0, kernel).mode_near(component)
    best = max(ladder(start, rest), key=lambda each: each.log_weight)
    U, z, known = replace(data, scaling=best.data.scaling).scaled
    p = best.posteriors[0].predict(U, noisy=True)
    is_unusual = (z - p.mean) ** 2 > best.default.stands_out**2 * (
        p.variance + known + best.data.pure_error
    )
    return tuple(np.flatnonzero(rows & is_unusual).tolist())


def _suspects(component: Component, y: Array) -> np.ndarray:
    """Rows that miss what the others predict by far more than those do, and by twice their spread.

    One can mask another, so the worst are first set aside in turn, as in Rosner's test.
    """
    default, data, rest = component.default, replace(component.data, y=y), np.ones(len(y), bool)
    (U, z, _), known = data.scaled, component.designs.own_variance

    def misses(rows: np.ndarray, p: Prediction) -> Array:
        low, high = np.minimum(y[rest].min(), y[rows]), np.maximum(y[rest].max(), y[rows])
        return np.abs(y[rows] - data.scaling.values(p.mean).clip(low, high))

    for still_to_find in range(min(len(y) // default.rows_for_a_suspect, _MOST_SUSPECTS), -1, -1):
        posterior = component.result.model.condition(U[rest], z[rest], known[rest], warn=False)
        scores = misses(rest, p := posterior.leave_one_out()) / p.std
        rest[np.flatnonzero(rest)[scores.argmax()]] = not still_to_find
    miss = misses(~rest, p := posterior.predict(U[~rest], noisy=True))
    stated = 0 if data.y_variance is None else data.y_variance[~rest]
    is_large = miss > default.large_miss * np.sqrt(y[rest].var() + stated)
    is_unusual = miss > default.stands_out * np.sqrt(
        np.mean(scores**2) * (p.variance + known[~rest])
    )
    return np.isin(np.arange(len(y)), np.flatnonzero(~rest)[is_large & is_unusual])


def name_outliers(y: Array, rows: Iterable[int]) -> None:
    if named := ", ".join(f"row {row} (y = {y[row]:g})" for row in rows):
        warnings.warn(
            f"{named}, counting from 0: far from anything that the other runs predict. The model "
            "keeps every row. Correct it if it is a slip: if it is real, it may be a discovery.",
            RuntimeWarning,
            stacklevel=3,
        )
