"""Recipes: a starting model, its priors and its bounds.

The named recipes expect inputs in the unit cube and standardised targets, which `fit` and
`Optimizer` arrange. All have a lengthscale for each input, and fit a constant mean.
"""

import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from gpcore._checks import Array, as_array, as_count, set_fields
from gpcore.gp import GP
from gpcore.kernels import RBF, Kernel, Matern
from gpcore.kernels.hyperparameters import check_names
from gpcore.priors import Gamma, LogNormal, Prior, dim_scaled_log_normal

__all__ = [
    "Recipe",
    "botorch_legacy",
    "dim_scaled_matern",
    "dim_scaled_rbf",
    "flexible",
    "gamma_matern",
    "maximum_likelihood",
]

NOISE_FLOOR = 1e-4
_NOISE_BOUNDS = {"noise_variance": (NOISE_FLOOR, np.inf)}
_SCALED_BOUNDS = {"lengthscale": (0.025, np.inf), **_NOISE_BOUNDS}
_SMALL_NOISE = LogNormal(-4.0, 1.0)
_SHORT_LENGTHSCALE = Gamma(3.0, 6.0)
_SIGNAL_VARIANCE = Gamma(2.0, 0.15)


@dataclass(frozen=True, eq=False)
class Recipe:
    """What to maximise: log p(y | X, θ) + Σ log p(θᵢ). With no priors, the likelihood alone.

    Args:
        model: Where the search starts. Its `hyperparameters` are the names to use below.
        priors: A prior for any hyperparameter. ARD lengthscales each get it independently.
        bounds: (low, high) for any hyperparameter. Where a bound is missing, 0 or infinite,
            the search stays within a factor of 1e8 of the start.
        fixed: Names that keep their starting values. A constant mean is fitted unless "mean"
            is among them. A value of 0 that has no prior and no bounds also stays as it is.
        in_data_units: Periods or lengthscales whose values and bounds are in the inputs' own
            units, and which have no prior. `fit` reads all others as fractions of the range.

    >>> from gpcore import Periodic
    >>> model = GP(RBF() + Periodic(), noise_variance=0.1)
    >>> recipe = Recipe(model, priors={"0.lengthscale": Gamma(3, 6)}, fixed=["1.period"])
    >>> list(recipe.model.hyperparameters)[:3]
    ['0.lengthscale', '0.variance', '1.lengthscale']
    """

    model: GP
    priors: Mapping[str, Prior] = field(default_factory=dict)
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    fixed: Collection[str] = ()
    in_data_units: Collection[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.model, GP):
            raise TypeError(f"model must be a GP, such as GP(RBF(), 0.1), got {self.model!r}")
        fixed, in_data_units = _as_names(self.fixed), _as_names(self.in_data_units)
        check_names([*self.priors, *self.bounds], self.model.hyperparameters)
        check_names(in_data_units, self.model.kernel.hyperparameters)
        may_be_fitted = [name for name in fixed if not _is_setting(self.model.kernel, name)]
        check_names(may_be_fitted, {**self.model.hyperparameters, "mean": None})
        for name, prior in self.priors.items():
            if not isinstance(prior, Prior):
                raise TypeError(f"the prior of {name} must be Gamma or LogNormal, got {prior!r}")
            if name in in_data_units:
                raise ValueError(f"{name} has a prior, so it cannot be in_data_units: use bounds")
        for name, pair in self.bounds.items():
            limits = as_array(pair, f"bounds of {name}", finite=False)
            if limits.shape != (2,) or not 0 <= limits[0] < limits[1]:
                raise ValueError(
                    f"bounds of {name} must be (low, high) with 0 <= low < high, got {pair!r}"
                )
        bounds = {name: (float(low), float(high)) for name, (low, high) in self.bounds.items()}
        set_fields(self, priors=dict(self.priors), bounds=bounds, fixed=fixed)
        set_fields(self, in_data_units=in_data_units)


RecipeLike: TypeAlias = Recipe | Callable[[int], Recipe] | None


def resolve_recipe(recipe: RecipeLike, d: int) -> Recipe:
    """A recipe that suits d inputs."""
    if isinstance(recipe, Kernel | GP):
        model = "GP(kernel, noise_variance=0.1)" if isinstance(recipe, Kernel) else "gp"
        raise TypeError(f"recipe must be a Recipe, not {recipe!r}: pass Recipe({model})")
    recipe = recipe(d) if callable(recipe) else recipe
    if not isinstance(recipe, Recipe):
        raise TypeError(f"recipe must be a Recipe, such as dim_scaled_rbf(d), got {recipe!r}")
    if (count := recipe.model.kernel.n_inputs) not in (None, d):
        raise ValueError(f"recipe has {count} lengthscale(s), but there are {d} input(s)")
    return recipe


def in_unit_cube(recipe: Recipe, widths: Array) -> Recipe:
    """The recipe with its `in_data_units` converted, for inputs with these ranges."""
    values = recipe.model.hyperparameters
    for name in {*values} - {*recipe.in_data_units}:
        # A free period of 1 is only the kernel's default start.
        largest = np.max(values[name])
        is_long = largest >= 1 if name in recipe.fixed else largest > 1
        if name.split(".")[-1] == "period" and is_long and any(widths != 1):
            warnings.warn(
                f"{name} is {values[name]} times the inputs' range, so nothing repeats. If it "
                f"is in the data's units, give the Recipe in_data_units=[{name!r}].",
                RuntimeWarning,
                stacklevel=4,
            )
    if not recipe.in_data_units:
        return recipe
    scaled, bounds = {}, dict(recipe.bounds)
    for name in recipe.in_data_units:
        is_shared = not np.ndim(values[name]) or name in bounds
        if is_shared and not np.allclose(widths, widths[0], rtol=1e-9, atol=0):
            raise ValueError(
                f"{name} in the data's units, or its bounds, would serve inputs of different "
                f"ranges, {widths}: pass bounds= that are equally wide"
            )
        scaled[name] = values[name] / (widths[0] if is_shared else widths)
        if name in bounds:
            bounds[name] = bounds[name][0] / widths[0], bounds[name][1] / widths[0]
    model = replace(recipe.model, kernel=recipe.model.kernel.with_hyperparameters(scaled))
    return replace(recipe, model=model, bounds=bounds, in_data_units=())


def _as_names(names: Collection[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _is_setting(kernel: Kernel, path: str) -> bool:
    """Whether a name such as "0.nu" leads to an argument that is never fitted."""
    name, _, inner = path.partition(".")
    if name not in kernel.arguments:
        return False
    part = kernel.arguments[name]
    if isinstance(part, Kernel):
        return _is_setting(part, inner)
    return not inner and name not in kernel.hyperparameters


def dim_scaled_rbf(d: int) -> Recipe:
    """RBF, lengthscales ~ LogNormal(√2 + log(d) / 2, √3), signal variance fixed at 1.

    The noise variance is LogNormal(-4, 1). This is BoTorch's default since 0.12.
    """
    lengthscale = dim_scaled_log_normal(d)
    model = GP(RBF(np.full(d, lengthscale.mode)), _SMALL_NOISE.mode)
    priors = {"lengthscale": lengthscale, "noise_variance": _SMALL_NOISE}
    return Recipe(model, priors, _SCALED_BOUNDS, fixed=["variance"])


def flexible(d: int) -> Recipe:
    """`dim_scaled_rbf` with looser priors.

    The signal variance is fitted, under LogNormal(1, 2), and the noise variance has the nearly flat
    prior Gamma(1.1, 2). Lengthscales may fall to 0.001 and the noise variance to 1e-8.
    """
    lengthscale = dim_scaled_log_normal(d)
    model = GP(RBF(np.full(d, lengthscale.mode)), _SMALL_NOISE.mode)
    priors = {
        "lengthscale": lengthscale,
        "variance": LogNormal(1, 2),
        "noise_variance": Gamma(1.1, 2),
    }
    return Recipe(model, priors, {"lengthscale": (1e-3, np.inf), "noise_variance": (1e-8, np.inf)})


def botorch_legacy(d: int) -> Recipe:
    """Matérn 5/2, lengthscales ~ Gamma(3, 6), noise variance ~ Gamma(1.1, 0.05).

    The signal variance is Gamma(2, 0.15). These were BoTorch's default priors before 0.12.
    """
    return _matern(d, _SHORT_LENGTHSCALE, Gamma(1.1, 0.05), _NOISE_BOUNDS)


def dim_scaled_matern(d: int) -> Recipe:
    """Matérn 5/2, lengthscales ~ LogNormal(√2 + log(d) / 2, √3); otherwise as `gamma_matern`."""
    return _matern(d, dim_scaled_log_normal(d), _SMALL_NOISE, _SCALED_BOUNDS)


def gamma_matern(d: int) -> Recipe:
    """Matérn 5/2, lengthscales ~ Gamma(3, 6), noise variance ~ LogNormal(-4, 1).

    The signal variance is Gamma(2, 0.15).
    """
    return _matern(d, _SHORT_LENGTHSCALE, _SMALL_NOISE, _NOISE_BOUNDS)


def maximum_likelihood(d: int) -> Recipe:
    """`dim_scaled_matern` without its priors: the same kernel, start and bounds."""
    return Recipe(dim_scaled_matern(d).model, bounds=_SCALED_BOUNDS)


def _matern(
    d: int,
    lengthscale: Gamma | LogNormal,
    noise: Gamma | LogNormal,
    bounds: Mapping[str, tuple[float, float]],
) -> Recipe:
    model = GP(Matern(np.full(as_count(d, "d"), lengthscale.mode)), noise.mode)
    priors = {"lengthscale": lengthscale, "variance": _SIGNAL_VARIANCE, "noise_variance": noise}
    return Recipe(model, priors, bounds)
