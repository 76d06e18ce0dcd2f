"""A slip and a discovery look alike, so a result that stands out is kept, and named."""

import warnings
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gpcore._checks import Array
from gpcore.fitting.components import Component
from gpcore.fitting.data import Data
from gpcore.fitting.ladder import Objective, ladder

_ROUNDS = 5  # each costs a factorisation


def standing_out(component: Component, y: Array) -> tuple[int, ...]:
    """The suspects that are unusual too on the scale that suits the other runs.

    A slip can bend a scale until it fits in. But where effects multiply, a large result is no slip.
    """
    default, data = component.default, replace(component.data, y=y)
    if not (rows := _suspects(component, data)).any():
        return ()
    rest = replace(data.select(~rows), whole=None)
    start = Objective(default, rest, 0, component.result.model.kernel).mode_near(component)
    best = max(ladder(start, rest), key=lambda each: each.log_weight)
    p = best.posteriors[0].predict(data.scaled[0], noisy=True)
    variance = p.variance + best.data.pure_error + best.data.new_errors(p.mean, data.y_variance)
    is_unusual = np.abs(best.data.scaling.targets(y) - p.mean) > default.stands_out * variance**0.5
    misses = _misses(y, best.data.scaling.values(p.mean), rest.y)
    is_large = misses > default.large_miss * rest.y.std()
    return tuple(np.flatnonzero(rows & is_unusual & is_large).tolist())


def _misses(y: Array, predicted: Array, others: Array) -> Array:
    """A prediction that overshoots all the results is no fault of this one."""
    return np.abs(y - predicted.clip(np.minimum(others.min(), y), np.maximum(others.max(), y)))


def _suspects(component: Component, data: Data) -> np.ndarray:
    """Rows that the others miss by twice their spread, and by far more than they miss each other.

    One can mask another, so the worst are first set aside in turn, as in Rosner's test.
    """
    (U, z, _), y, known = data.scaled, data.y, component.designs.own_variance
    default, rest = component.default, np.ones(len(y), dtype=bool)
    rounds = np.array_split(np.arange(len(y) // default.rows_for_a_suspect), _ROUNDS)
    for size in (*filter(None, map(len, rounds)), 0):
        posterior = component.result.model.condition(U[rest], z[rest], known[rest], warn=False)
        p = posterior.leave_one_out()
        scores = _misses(y[rest], data.scaling.values(p.mean), y[rest]) / p.std
        rest[np.flatnonzero(rest)[np.argsort(-scores)[:size]]] = False
    p = posterior.predict(U[~rest], noisy=True)
    miss = _misses(y[~rest], data.scaling.values(p.mean), y[rest])
    spread = np.sqrt(y[rest].var() + (0 if data.y_variance is None else data.y_variance[~rest]))
    is_large, std = miss > default.large_miss * spread, np.sqrt(p.variance + known[~rest])
    usual = std * np.sqrt(np.mean(np.append(scores, (miss / std)[~is_large]) ** 2))
    is_unusual = miss > default.stands_out * np.minimum(usual, spread)
    return np.isin(np.arange(len(y)), np.flatnonzero(~rest)[is_large & is_unusual])


def name_outliers(y: Array, rows: Iterable[int]) -> None:
    if named := ", ".join(f"row {row} (y = {y[row]:g})" for row in rows):
        warnings.warn(
            f"{named}, counting from 0: far from anything that the other runs predict. The model "
            "keeps every row. Correct it if it is a slip: if it is real, it may be a discovery.",
            RuntimeWarning,
            stacklevel=3,
        )
