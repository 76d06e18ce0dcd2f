"""A method is a model, a search and limits on the step. Here is the loop that runs one."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

import numpy as np

from gpcore._checks import Array, as_positive
from gpcore.optimizer import Optimizer
from gpcore.recipes import RecipeLike
from gpcore.studies.models import MODELS
from gpcore.studies.searchers import SEARCHERS, RandomSearch

Measure: TypeAlias = Callable[[Array], Array]  # the values observed at the rows of X
Searcher: TypeAlias = Optimizer | RandomSearch


@dataclass(frozen=True)
class Method:
    """A way to optimise, for `compare`.

    A step runs from the best point so far to the next, and its length is measured in the unit
    cube. One that breaks a limit keeps its direction, and is then clipped to the box.

    Attributes:
        model: A recipe, as in `Optimizer`, or a name: "random", "local_search" (steps of length 1
            in random directions), "cma_es", "linear" or "linear_on_sphere".
        max_step: Longer steps are shortened to this.
        min_step: Shorter steps are stretched to this.
        acquisition: As in `Optimizer`. Only recipes use it.
        near_best: As in `Optimizer`, but off unless asked for. Only recipes use it.
        climb: As in `Optimizer`. Only recipes use it.
    """

    model: RecipeLike | str
    _: KW_ONLY
    max_step: float | None = None
    min_step: float = 0.0
    acquisition: str = "log_ei"
    near_best: bool = False
    climb: str = "scale_free"

    def __post_init__(self) -> None:
        if isinstance(self.model, str) and self.model not in SEARCHERS:
            raise ValueError(
                f"a method is a recipe, such as recipes.dim_scaled_rbf, or one of "
                f"{', '.join(SEARCHERS)}; got {self.model!r}"
            )
        shortest = as_positive(self.min_step, "min_step", or_zero=True)
        if self.max_step is not None and as_positive(self.max_step, "max_step") < shortest:
            raise ValueError(f"min_step, {shortest:g}, is above max_step, {self.max_step:g}")
        if self.model == "cma_es" and (self.min_step or self.max_step):
            raise ValueError("cma_es adapts its own steps, so it takes no min_step or max_step")

    def searcher(self, box: Array, rng: np.random.Generator) -> Searcher:
        """What chooses the points."""
        if isinstance(self.model, str):
            return SEARCHERS[self.model](box, rng)
        return Optimizer(
            box,
            recipe=self.model,
            acquisition=self.acquisition,
            climb=self.climb,
            near_best=self.near_best,
            n_initial=0,  # they are given
            polish=False,  # every step is the acquisition's own choice
            seed=rng,
        )

    def spend(
        self, measure: Measure, box: Array, X: Array, n_evaluations: int, rng: np.random.Generator
    ) -> Iterator[Searcher]:
        """The searcher after the first points X, and again after each further evaluation."""
        searcher = self.searcher(box, rng)
        searcher.tell(X, measure(X))
        yield searcher
        for _ in range(n_evaluations - len(X)):
            x = self._within_limits(searcher.ask(), searcher.X[searcher.y.argmin()], box)[None]
            searcher.tell(x, measure(x))
            yield searcher

    def _within_limits(self, x: Array, best: Array, box: Array) -> Array:
        low, high = box.T
        length = np.linalg.norm((x - best) / (high - low))
        allowed = np.clip(length, self.min_step, self.max_step)
        if length and allowed != length:
            x = best + (x - best) * (allowed / length)
        return x.clip(low, high)


# The study's methods, by the names that its runs store.
METHODS = {
    **{name: Method(name) for name in SEARCHERS},
    **{name: Method(model) for name, model in MODELS.items()},
    **{f"local_search_{step}": Method("local_search", max_step=step) for step in (0.1, 0.3, 0.6)},
    **{
        f"new_capped_{step}": Method(MODELS["dim_scaled_rbf"], max_step=step) for step in (0.1, 0.3)
    },
    "old_stretched_0.6": Method(MODELS["botorch_legacy"], min_step=0.6),
    "linear_capped_0.3": Method("linear", max_step=0.3),
}
