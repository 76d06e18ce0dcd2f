"""What a pickled `Fit` or `Optimizer` holds, and how those of earlier versions are opened.

A pickle is a call of `gpcore.restore` with a version and plain data, so modules are free to move.
In those data, an object of ours is a dict of its fields, with its kind under the key "gpcore". A
kernel, prior or mean function of the user's own is left for pickle to store by its name.

To change what is stored, raise VERSION and upgrade the older data in `upgrades`.
"""

import dataclasses
from functools import cached_property
from typing import Any

import numpy as np

from gpcore._stored import upgrades
from gpcore._stored.version_3 import Fit3, Logarithm, Scaling3, Surrogate3
from gpcore.fitting import Fit
from gpcore.fitting.averaged import AveragedFit
from gpcore.fitting.components import Component
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import DefaultModel
from gpcore.fitting.map import MAPResult
from gpcore.fitting.scaling import Scaling
from gpcore.fitting.transforms import PiecewiseLinear, ShiftedLogarithm, Transform
from gpcore.gp import GP
from gpcore.kernels import RBF, Linear, Matern, Periodic, RationalQuadratic
from gpcore.kernels.base import Product, Sum
from gpcore.optimizer import Optimizer
from gpcore.optimizer.batches import Suggester
from gpcore.optimizer.history import History
from gpcore.optimizer.sobol import Sobol
from gpcore.optimizer.surrogate import DefaultSurrogate, Surrogate
from gpcore.priors import Gamma, LogNormal
from gpcore.recipes import Recipe
from gpcore.space import Category, Integer, Mixture, Real, Space
from gpcore.space.times import Time
from gpcore.space.variables import Label, Ranges, Variable, as_label

VERSION = 4

_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kinds in [
        (Optimizer, Suggester, Sobol, History, Surrogate, DefaultSurrogate),
        (Fit, AveragedFit, Component, Data, DefaultModel, MAPResult),
        (Scaling, Transform, ShiftedLogarithm, PiecewiseLinear),
        (GP, Recipe, Gamma, LogNormal),
        (RBF, Matern, RationalQuadratic, Periodic, Linear, Sum, Product),
        (Space, Variable, Ranges, Real, Integer, Category, Mixture, Time),
        (Fit3, Scaling3, Surrogate3, Logarithm),
    ]
    for kind in kinds
}


def _generator(name: str, seed: dict[str, Any], state: dict[str, Any]) -> np.random.Generator:
    bits = getattr(np.random, name)(np.random.SeedSequence(**seed))
    bits.state = state
    return np.random.Generator(bits)


_BUILDERS: dict[str, Any] = _KINDS | {
    "dict": lambda items: dict(items),
    "Label": as_label,
    "Generator": _generator,
}


def _plain(value: Any) -> Any:
    kind = type(value)
    if kind in (list, tuple):
        return kind(map(_plain, value))
    if kind is dict:
        return {"gpcore": "dict", "items": _plain(list(value.items()))}
    if isinstance(value, Label):
        return {"gpcore": "Label", "choice": kind.__bases__[-1](value)}
    if kind is np.random.Generator and (bits := value.bit_generator).seed_seq:
        states = {"seed": _plain(bits.seed_seq.state), "state": _plain(bits.state)}
        return {"gpcore": "Generator", "name": type(bits).__name__, **states}
    if kind in (Variable, Ranges):
        return {"gpcore": kind.__name__, "limits": np.column_stack([value.lows, value.highs])}
    if _KINDS.get(kind.__name__) is kind:
        fields = {f.name: _plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return {"gpcore": kind.__name__, **fields}
    return value


def _built(data: Any) -> Any:
    if type(data) in (list, tuple):
        return type(data)(map(_built, data))
    if type(data) is not dict:
        return data
    fields = {name: _built(value) for name, value in data.items() if name != "gpcore"}
    return _BUILDERS[data["gpcore"]](**fields)


def restore(kind: str) -> Any:
    """An empty `Fit` or `Optimizer`, for pickle to fill."""
    return object.__new__(_KINDS[kind])


def _reduce(self: Fit | Optimizer) -> tuple[Any, ...]:
    state = {"version": VERSION, "data": _data(self, vars(self))}
    if type(self) in _KINDS.values():
        return restore, (type(self).__name__,), state
    return object.__new__, (type(self),), state


def _data(self: Fit | Optimizer, attributes: dict[str, Any]) -> dict[str, Any]:
    """Plain data, without what is computed on demand or is out of date."""
    data = {
        name: _plain(value)
        for name, value in attributes.items()
        if not isinstance(getattr(type(self), name, None), cached_property)
        and name not in ("_fitted", "_completed")
    }
    if isinstance(self, Optimizer):
        history, fitted = attributes["_fitted"] or (None, None)
        data["_fitted"] = _plain(fitted) if history is attributes["_history"] else None
    return data


def _set_state(self: Fit | Optimizer, state: dict[str, Any]) -> None:
    if state.keys() != {"version", "data"}:  # versions 1 and 2 are the attributes themselves
        is_fit = isinstance(self, Fit)
        upgrade = (
            upgrades.fit_from_versions_1_and_2 if is_fit else upgrades.optimizer_from_version_1
        )
        state = {"version": 3, "data": _data(self, upgrade(state))}
    if state["version"] > VERSION:
        raise ValueError(
            f"this {type(self).__name__} was pickled by a later gpcore, in version "
            f"{state['version']} of the format, and this one reads up to version {VERSION}: "
            "upgrade gpcore to open it"
        )
    data = upgrades.from_version_3(state["data"]) if state["version"] == 3 else dict(state["data"])
    if kind := data.pop("gpcore", None):
        object.__setattr__(self, "__class__", _KINDS[kind])
    attributes = {name: _built(value) for name, value in data.items()}
    if attributes.get("_fitted"):
        attributes["_fitted"] = attributes["_history"], attributes["_fitted"]
    vars(self).update(attributes)


restore.__module__ = "gpcore"
for _kind in (Fit, Optimizer):
    for _name, _method in {"__reduce__": _reduce, "__setstate__": _set_state}.items():
        setattr(_kind, _name, _method)
