"""The runs that are to be fitted: checked, scaled, and paired with a recipe."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gpcore._checks import Array, aligned, as_column, as_variances, has_index
from gpcore.fitting.designs import Designs, originals
from gpcore.fitting.log_posterior import LogPosterior
from gpcore.fitting.scaling import Scaling
from gpcore.fitting.transforms import Transform
from gpcore.gp.replicates import group_rows
from gpcore.recipes import RecipeLike, in_unit_cube, resolve_recipe
from gpcore.space import Space


@dataclass(frozen=True, eq=False)
class Data:
    """Checked runs, and their scaling."""

    X: Array
    y: Array
    y_variance: Array | None
    scaling: Scaling
    whole: "Data | None" = None  # if these are only some of its runs
    labels: np.ndarray | None = None  # of each row's design, if its inputs do not say it all

    @classmethod
    def of(cls, X: Any, y: Any, bounds: Any, y_variance: Any) -> "Data":
        space = Space.around(X) if bounds is None else Space.of(bounds).named_after(X)
        rows = space.rows(X, "X")
        if y_variance is not None:
            y_variance = as_variances(
                aligned(y_variance, X if has_index(X) else y, "y_variance"), len(rows)
            )
        y = as_column(aligned(y, X, "y"), "y", len(rows), finite=False)
        if not np.isfinite(y).all():
            raise ValueError(
                f"y contains NaN or infinity, first in row {np.isfinite(y).argmin()}: `fit` takes "
                "only measured runs, though `Optimizer.tell` also takes failed ones"
            )
        if not len(y):
            raise ValueError("X and y are empty: at least one observation is needed")
        return cls(rows, y, y_variance, Scaling.of(space, y))

    @cached_property
    def scaled(self) -> tuple[Array, Array, Array]:
        """X, y and y_variance as the model sees them."""
        scaling = self.scaling
        known = scaling.variances(as_variances(self.y_variance, len(self.y)), self.y)
        return scaling.inputs(self.X), scaling.targets(self.y), known

    @cached_property
    def design(self) -> np.ndarray:
        """A number for each row, shared by those with the same inputs."""
        return group_rows(self.X if self.labels is None else self.labels[:, None])

    @property
    def n_designs(self) -> int:
        return int(self.design.max()) + 1

    @cached_property
    def n_repeats(self) -> int:
        """Further results at a design. One that equals an earlier result may be only a copy."""
        return len(set(zip(self.design, self.y, strict=True))) - self.n_designs

    @cached_property
    def pure_error(self) -> float:
        """The mode of the replicates' variance under Jeffreys's prior, less any known errors."""
        (_, z, known), of_row, count = self.scaled, self.design, np.bincount(self.design)
        scatter = np.sum((z - (np.bincount(of_row, z) / count)[of_row]) ** 2)
        return max(scatter - known @ (1 - 1 / count[of_row]), 0.0) / (len(z) - len(count) + 2)

    def designs(self, noise_variance: float) -> Designs:
        """For runs with this much noise of their own, beyond any that is known."""
        U, z, known = self.scaled
        return Designs.of(self.design, U, z, known + noise_variance)

    @property
    def extremes(self) -> Array:
        """The range that a scale must cover."""
        return self.whole.extremes if self.whole else np.array([self.y.min(), self.y.max()])

    def new_errors(self, mean: Array, y_variance: Any) -> Any:
        """The scaled known variance of new runs with this scaled mean: by default, as the old."""
        if y_variance is None:
            if self.y_variance is None or np.ptp(self.y_variance):
                return np.median(self.scaled[2])
            y_variance = self.y_variance[0]
        expected = self.scaling.values(mean).clip(*self.extremes)
        return self.scaling.variances(as_variances(y_variance, mean.shape[-1]), expected)

    def objective(self, recipe: RecipeLike) -> LogPosterior:
        (X, y, known), widths = self.scaled, self.scaling.space.widths
        return LogPosterior(X, y, in_unit_cube(resolve_recipe(recipe, len(widths)), widths), known)

    def select(self, rows: np.ndarray | slice) -> "Data":
        known = None if self.y_variance is None else self.y_variance[rows]
        return Data(self.X[rows], self.y[rows], known, self.scaling, self, self.design[rows])

    def with_copies_found(self) -> "Data":
        return replace(self, labels=originals(self.design, self.scaled[0], self.y))

    def on_scale(self, transform: Transform) -> "Data":
        return replace(self, scaling=Scaling.of(self.scaling.space, self.y, transform))
