"""The playground: any kernel, on any points."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from gpcore.kernels import RBF, Kernel, Linear, Matern, Periodic, RationalQuadratic
from gpcore.kernels.base import Product, Sum
from gpcore.live.figure import LiveFigure
from gpcore.live.figures.kernel_gallery import KERNEL_NAMES
from gpcore.live.figures.kernel_workbench import KernelWorkbench
from gpcore.live.figures.likelihood_surface import observations
from gpcore.live.figures.mauna_loa import FORECASTS
from gpcore.live.traits import (
    Choice,
    Maybe,
    Phase,
    Points,
    Record,
    Seed,
    Series,
    Slider,
    State,
    Text,
)

_LARGEST = 1e40  # of a coordinate. The sliders' own limits follow the axes.
_START = [(0.8, -0.9), (1.6, 0.3), (2.3, 1.2), (3.1, 0.9), (4.4, -0.4), (5, -0.2), (7.4, 1.1)]
_KIND_OF = {
    RBF: "rbf",
    RationalQuadratic: "rational_quadratic",
    Periodic: "periodic",
    Linear: "linear",
}


def _positive(default: float) -> Slider:
    return Slider(default, 0, _LARGEST**5, label="", control=False)


def _coordinate() -> Slider:
    return Slider(0.0, -10 * _LARGEST, 10 * _LARGEST, label="", control=False)


class _KernelParts(Series):
    """Kernels, each joined to those before it. A kernel of gpcore's is multiplied out into them."""

    def __init__(self) -> None:
        joins = {"plus": "+ plus", "times": "× times", "times_all": "× times all above"}
        part = Record(
            kind=Choice("rbf", KERNEL_NAMES, label="Kernel", menu=True),
            join=Choice("plus", joins, label="Joined by", menu=True),
            **{name: _positive(1.0) for name in ("lengthscale", "variance", "offset", "alpha")},
            period=_positive(2.0),
        )
        super().__init__([{"kind": "matern52", "lengthscale": 1.5}], part, 1, 8)

    def validate(self, obj: object, value: Any) -> tuple[Any, ...]:
        if isinstance(value, Kernel):
            value = [
                self._part(obj, factor) | {"join": "times" if i else "plus"}
                for term in _terms(value)
                for i, factor in enumerate(term)
            ]
        return super().validate(obj, value)

    def _part(self, obj: object, kernel: Kernel) -> dict[str, Any]:
        kind = f"matern{2 * kernel.nu:g}2" if type(kernel) is Matern else _KIND_OF.get(type(kernel))
        values = {name: np.ravel(value) for name, value in kernel.hyperparameters.items()}
        if kind is None or any(value.size > 1 for value in values.values()):
            self.refuse(obj, "made of gpcore's own kernels, for one input", kernel)
        return {"kind": kind} | {name: value.item() for name, value in values.items()}


def _terms(kernel: Kernel) -> list[list[Kernel]]:
    """A kernel as a sum of products."""
    if isinstance(kernel, Sum):
        return [term for part in kernel.parts for term in _terms(part)]
    if not isinstance(kernel, Product):
        return [[kernel]]
    terms: list[list[Kernel]] = [[]]
    for part in kernel.parts:
        terms = [term + factors for term in terms for factors in _terms(part)]
    return terms


def _model() -> dict[str, State]:
    return {
        "kernel": _KernelParts(),
        "noise_variance": _positive(0.02),
        "mean": _coordinate(),
        "origin": _coordinate(),  # from which a linear kernel measures x
    }


class Playground(LiveFigure):
    """Any sum or product of kernels, as a prior or given up to 200 `points` in any units.

    The `kernel` may be one of gpcore's. Where `axes` is None they are chosen to hold the points,
    and where a part of the model is None it is chosen to suit the axes. With `points` and no
    `axes`, all that is not given starts as None.
    """

    script = "playground/main.js"
    description = (
        "A Gaussian process to build and try: a sum or product of kernels, with a slider for each "
        "hyperparameter, and points to place or paste. It shows the prior or the posterior with "
        "its band and sample paths, the kernel and its matrix, the marginal likelihood and the "
        "information gain."
    )
    is_private = True

    view = Choice("posterior", {"prior": "Prior", "posterior": "Posterior"}, label="Show")
    paths = Slider(3, 0, 8, label="Sample paths", integer=True)
    points = Points(_START, x=(-_LARGEST, _LARGEST), y=(-_LARGEST, _LARGEST), limit=200)
    axes = Maybe(
        Record(
            x=Series((0, 10), _coordinate(), 2, 2),
            y=Series((-3, 3), _coordinate(), 2, 2),
            x_label=Text("input x", limit=40),
            y_label=Text("f(x) and y", limit=40),
        )
    )
    kernel, noise_variance, mean, origin = map(Maybe, _model().values())
    pinned = Maybe(Record(**_model()), starts_empty=True)
    lengthscale_prior = Choice(
        "none",
        {
            "none": "by the likelihood",
            "gamma": "with Gamma(3, 6)",
            "scaled": "with the scaled prior",
        },
        label="How to fit",
        menu=True,
        control=False,
    )
    seed = Seed(resets=("phase",))
    phase = Phase()

    def __init__(self, **state: Any) -> None:
        if "points" in state and "axes" not in state:
            unknown = ["axes", "noise_variance", "mean"]
            unknown += [] if "kernel" in state else ["kernel", "origin"]
            state = dict.fromkeys(unknown) | state
        super().__init__(**state)

    def data(self) -> dict[str, Any]:
        return {
            "style": Path(__file__).with_name("style.css").read_text(encoding="utf-8"),
            "examples": _examples(),
        }


def _examples() -> list[dict[str, Any]]:
    """Points to try, most of them the chapters' own. Those with no labels fit the first axes."""
    waves, record = observations(), json.loads(FORECASTS.read_text(encoding="utf-8"))
    x = np.linspace(0.5, 9.5, 30).round(2)
    step = (np.sign(x - 5) + np.random.default_rng(0).normal(0, 0.05, len(x))).round(2)
    months = [(t, ppm) for t, ppm in zip(record["t"], record["ppm"], strict=True) if t >= 1994]
    return [
        {"name": "Seven points", "points": _START},
        {"name": "A rising wave", "points": KernelWorkbench.points.default_value},
        {"name": "Signal or noise?", "points": np.column_stack([waves["x"], waves["y"]])},
        {"name": "A step", "points": np.column_stack([x, step])},
        {"name": "Mauna Loa CO₂", "points": months, "labels": ["year", "CO₂ (ppm)"]},
    ]
