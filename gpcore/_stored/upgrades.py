"""From the pickles of earlier versions to the data of the next."""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from gpcore.fitting.map import MAPResult
from gpcore.fitting.scaling import Scaling
from gpcore.gp.replicates import Replicates
from gpcore.kernels.base import Product, Sum
from gpcore.optimizer.batches import Suggester
from gpcore.optimizer.history import History
from gpcore.optimizer.sobol import Sobol
from gpcore.recipes import Recipe, flexible
from gpcore.space import Category, Integer, Mixture, Real, Space
from gpcore.space.variables import Ranges, Variable


def from_version_3(data: dict[str, Any]) -> dict[str, Any]:
    """An optimiser's data or a fit's. Those with no recipe keep the model that they had."""
    data = dict(data)
    if "_suggester" in data:
        recipe = data.pop("_recipe")
        data["_surrogate"] = {"gpcore": "Surrogate" if recipe else "Surrogate3", "model": recipe}
        if old := data["_suggester"]["sobol"]:  # SciPy's own generator
            sobol = Sobol.scrambled_by(old.rng_seed, old.d, old.num_generated)
            data["_suggester"] = data["_suggester"] | {"sobol": sobol}
        return data | {n: from_version_3(data[n]) for n in ("_fitted", "_last_used") if data[n]}
    # The fit within an optimiser of version 2 has been opened already, and has the new name.
    data["scaling"] = scaling = dict(data.pop("_scaling", None) or data["scaling"])
    rows, extent = data.pop("_rows", None), scaling.pop("extent", 1.0)
    if data.pop("_typical_errors", False):
        scaling |= {"gpcore": "Scaling3", "extent": extent}
        if scaling["transform"]["gpcore"] == "Interpolated":
            scaling["transform"] = scaling["transform"] | {"gpcore": "PiecewiseLinear"}
        d = len(data["result"]["model"]["kernel"]["lengthscale"])
        data |= {"gpcore": "Fit3", "_rows": rows, "_recipe": data["_recipe"] or flexible(d)}
    return data


def fit_from_versions_1_and_2(old: dict[str, Any]) -> dict[str, Any]:
    """Neither kept its recipe, so its hyperparameters stay fixed. Version 1 has a plain box."""
    model, scaling = old["result"].model, old["_scaling"]
    if "low" in (box := vars(scaling)):
        space = Space.of(np.column_stack([box["low"], box["low"] + box["width"]]))
        scaling = Scaling(space, box["centre"], box["spread"])
    kept = {name: value for name, value in old.items() if name != "_posterior"}
    recipe = Recipe(model, fixed=[*model.hyperparameters, "mean"])
    return kept | {"_scaling": scaling, "_recipe": recipe}


def optimizer_from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has a plain box, and keeps everything in one object. Version 2 passes through."""
    if "_box" not in old:
        return old
    kept = {name: old[f"_{name}"] for name in ("sign", "near_best", "polish", "rng", "sobol")}
    return {name: old[name] for name in ("_recipe", "_n_initial", "_sign")} | {
        "_space": Space.of(old["_box"]),
        "_suggester": Suggester(
            old["_formula"], climb="scale_free", searches=old["searches"], **kept
        ),
        "_history": History(old["X"], old["y"], np.zeros(len(old["y"]))),
        "_fitted": None,
        "_last_used": old["_fit"],
    }


# Where versions 1 and 2 say that their classes are. Pickle imports each path before we see it.
_OLD_PATHS: dict[str, dict[str, Any]] = {
    "acquisition": {f"_{name}": name for name in ("log_ei", "ei", "mc_log_ei", "mc_ei")},
    "fitting": {"Scaling": Scaling},
    "history": {"History": History},
    "kernels.combinations": {"Sum": Sum, "Product": Product},
    "map": {"MAPResult": MAPResult},
    "replicates": {"Replicates": Replicates},
    "scaling": {"Scaling": Scaling},
    "space": {"_Ranges": Ranges},
    "suggest": {"Suggester": Suggester},
    "variables": {k.__name__: k for k in (Variable, Real, Integer, Category, Mixture)},
}

for _path, _names in _OLD_PATHS.items():
    vars(sys.modules.setdefault(f"gpcore.{_path}", ModuleType(f"gpcore.{_path}"))).update(_names)
