"""Each input's total effect and average effect: eq-experiments-total, eq-experiments-average.

One input is swept through its levels, from each of many runs.

Symbols and shapes:
    anchors (a,)   the runs that are swept from
    W (a, g)       how probable each level is, given an anchor's other inputs; 0 if it is impossible
    F (a, g)       the prediction there, or (paths, a, g) for sample paths
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from gpcore._checks import Array
from gpcore._progress import with_progress
from gpcore._scipy import squared_distances
from gpcore.analysis.inputs import TINY, Inputs, linear_held_out
from gpcore.analysis.slices import Curve
from gpcore.space import Category

_LEVELS, _MOST_LEVELS_ON_A_MAP = 16, 40
# These set the cost: points predicted for all the inputs and for the map, and points of a path.
_POINTS, _MAP_POINTS, _PATH_POINTS = 16_384, 1_536, 160
_FEWEST_ANCHORS, _MOST_ANCHORS, _PATHS = 32, 256, 400
_MATCH = 0.3  # of the spread that the other inputs leave: a wider match would add to that spread
_IMPOSSIBLE = 0.01  # of a level's overall frequency
_CONFOUNDED = 0.05  # of an input's variance, left once the others are known
_INTERACTS = 0.02  # of the results' variance
_SHARED = 0.25  # likewise: less may only be the error of the averages
_LISTED = 10  # inputs that are printed, and searched for a pair


@dataclass(frozen=True, eq=False, repr=False)
class Effects:
    """Which inputs matter, and how, as `Fit.effects` returns it.

    Attributes:
        importance: Each input's total effect by name, largest first: the variance that it adds
            when the others are known, as a fraction of the results' variance.
        interval: The 95% interval (low, high) of each.
        curves: A `Curve` of each input's average effect, drawn about the results' mean. Its band
            is for the shape, not the level.
        pair: The two inputs that interact most or, if none do, that matter most; or None.
        map: Their average effect, with a column for each x of the first one's curve and a row for
            each of the second's. It is NaN where the runs have no such combination.
        confounded: The inputs that the runs never change on their own.
        notes: Sentences that qualify the importances.
    """

    importance: dict[str, float]
    interval: dict[str, tuple[float, float]]
    curves: dict[str, Curve]
    pair: tuple[str, ...] | None
    map: Array | None
    confounded: tuple[str, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        listed = list(self.importance)[:_LISTED]
        lines, width = ["Total effect, as a fraction of the variance:"], max(map(len, listed))
        for name in listed:
            low, high = self.interval[name]
            lines += [f"  {name:{width}}  {self.importance[name]:.2f}  ({low:.2f} to {high:.2f})"]
        more = len(self.importance) - len(listed)
        return "\n".join([*lines, *[f"  and {more} smaller"] * (more > 0), *self.notes])

    def plot(self, target: str = "y", most: int = 6) -> None:
        """Draws the importances, the map, and the curves of the `most` important inputs."""
        from gpcore.tasks.analysis_plots import plot_effects

        plot_effects(self, target, most)


def effects(
    inputs: Inputs, y: Array, predict: Callable[..., Any], sample: Callable[..., Array], beats: bool
) -> Effects:
    """`beats` says whether cross-validation prefers the model to the mean."""
    rng, (n, columns), labels = np.random.default_rng(0), inputs.X.shape, inputs.space.labels
    count = np.clip(_POINTS // (columns * _LEVELS), _FEWEST_ANCHORS, _MOST_ANCHORS)
    anchors = rng.permutation(n)[:count]
    resamples = rng.dirichlet(np.ones(n), _PATHS)  # other runs would have given other averages
    variances = resamples @ (y - y.mean()) ** 2 - (resamples @ (y - y.mean())) ** 2
    variance, variances = (y.var(), variances) if np.ptp(y) else (np.inf, np.inf)
    means, paths = lambda runs: predict(runs).mean, partial(sample, n_samples=_PATHS, rng=rng)

    sweeps = [_Sweep(inputs, j, anchors) for j in range(columns)]
    importance, interval, curves, residuals = {}, {}, {}, {}
    for j in with_progress(range(columns), unit="input"):
        sweep, name = sweeps[j], labels[j]
        F, W = _evaluate(inputs, means, anchors, {j: sweep.levels}, sweep.W)
        total = min(float(_spread(F, W).mean() / variance), 1.0)
        curve, residuals[j] = _average(F, W)
        # Joint samples are costly, so the paths' departures from the mean come from few anchors.
        few = _covering(W, _PATH_POINTS, rng)
        drawn = _evaluate(inputs, paths, anchors[few], {j: sweep.levels}, W[few])[0]
        shift = _spread(drawn, W[few]).mean(axis=1) ** 0.5 - _spread(F[few], W[few]).mean() ** 0.5
        spreads = _spread(F, W * (resamples @ sweep.members / sweep.members.mean(axis=0))[:, None])
        roots = np.average(spreads, axis=1, weights=resamples[:, anchors]) ** 0.5
        low, high = np.quantile((roots + shift).clip(0) ** 2 / variances, [0.025, 0.975]).tolist()
        importance[name] = total
        interval[name] = min(low, total) if beats else 0.0, min(max(high, total), 1.0)
        if len(sweep.levels) > 1:
            band = np.quantile(_average(drawn - F[few], W[few])[0], [0.025, 0.975], axis=0)
            curve += y.mean()
            curves[name] = Curve.along(inputs.variables[j], sweep.levels, curve, *(curve + band))

    order = sorted(range(columns), key=lambda j: -importance[labels[j]])
    mapped = [j for j in order[:_LISTED] if 1 < len(sweeps[j].levels) <= _MOST_LEVELS_ON_A_MAP]
    wholes = [set(parts) for parts in inputs.mixtures]  # two parts alone cannot both be set
    scores = {
        (j, k): min(sweeps[k].explains(residuals[j]), sweeps[j].explains(residuals[k])) / variance
        for j, k in combinations(mapped, 2)
        if {j, k} not in wholes
    }
    # As one part rises the others give way, so any two of them would seem to interact.
    scores |= {pair: 0.0 for pair in scores if any({*pair} <= parts for parts in wholes)}
    pair, heights, notes = None, None, []
    if scores:
        j, k = max(scores, key=lambda each: max(scores[each], _INTERACTS))  # the first, in a tie
        pair = labels[j], labels[k]
        heights = y.mean() + _map(inputs, means, anchors, {j: sweeps[j], k: sweeps[k]}, rng)
        notes += [f"{pair[0]} and {pair[1]} interact most."] * bool(scores[j, k] > _INTERACTS)
    for parts in inputs.mixtures:
        notes += [f"{', '.join(labels[j] for j in parts)}: as one rises, the others give way."]
    if confounded := tuple(labels[j] for j in order if sweeps[j].is_confounded):
        notes += [f"{', '.join(confounded)}: never changed alone, so the effect is unknown."]
    shared = means(inputs.space.columns(inputs.X)).var() / variance - sum(importance.values())
    if shared > _SHARED:
        notes += [f"Another {min(shared, 1):.1f} is shared by inputs that move together."]
    if not beats:
        notes = ["The model is not clearly better than the mean, so any of these may be 0."]
    ranked = {labels[j]: importance[labels[j]] for j in order}
    return Effects(ranked, interval, curves, pair, heights, confounded, tuple(notes))


class _Sweep:
    """An input's `levels`, the level of each run (`members`, one-hot), and W.

    An anchor takes its levels from the runs whose other inputs predict much the same value for
    this one: predictive mean matching. If they predict nothing, that is all the runs.
    """

    def __init__(self, inputs: Inputs, j: int, anchors: np.ndarray) -> None:
        x, variable = inputs.X[:, j], inputs.variables[j]
        self.levels, is_category = np.unique(x), isinstance(variable, Category)
        if not is_category:
            evenly = np.quantile(self.levels, np.linspace(0, 1, _LEVELS), method="nearest")
            self.levels = np.unique(evenly)
        self.members = np.eye(len(self.levels))[np.abs(x[:, None] - self.levels).argmin(axis=1)]
        own = self.members if is_category else (np.log(x) if variable.log else x)[:, None]
        own = (own - own.mean(axis=0)) / (own.std(axis=0) + TINY) * (len(self.levels) > 1)
        others = inputs.space.to_unit(inputs.change(inputs.X, {j: x.min()}))
        guess = linear_held_out(others, own, inputs.design)
        guess *= (guess * own).sum(axis=0).clip(0) / ((guess**2).sum(axis=0) + TINY)  # 0 if no help
        left = np.mean((own - guess) ** 2, axis=0)
        guess /= _MATCH * np.sqrt(left + 1e-9)
        W = _normalised(np.exp(-squared_distances(guess[anchors], guess) / 2) @ self.members)
        self.W = W * (W / self.members.mean(axis=0) > _IMPOSSIBLE)
        self.is_confounded, self._groups = left.mean() < _CONFOUNDED, self.members[anchors]

    def explains(self, residual: Array) -> float:
        """The variance in another sweep's residual that goes with the anchors' levels of this."""
        sums, counts = self._groups.T @ residual, self._groups.sum(axis=0)
        return float((sums**2).sum(axis=1) @ (1 / counts.clip(1)) / len(residual))


def _evaluate(
    inputs: Inputs, f: Callable[[Any], Array], anchors: Any, levels: dict[int, Array], W: Array
) -> tuple[Array, Array]:
    """F, and W without the runs that prove impossible. No such run is shown to f."""
    a, g = np.nonzero(W)
    rows = inputs.change(inputs.X[anchors[a]], {j: values[g] for j, values in levels.items()})
    keep = inputs.is_within(rows) & ~inputs.is_far(rows)
    values = f(inputs.space.columns(rows[keep]))
    F, possible = np.zeros((*values.shape[:-1], *W.shape)), np.zeros(W.shape)
    F[..., a[keep], g[keep]], possible[a[keep], g[keep]] = values, 1
    return F, _normalised(W * possible)


def _normalised(W: Array) -> Array:
    return W / (W.sum(axis=-1, keepdims=True) + TINY)


def _spread(F: Array, W: Array) -> Array:
    """The variance along each anchor's sweep."""
    W = _normalised(W)
    return np.asarray((W * (F - (W * F).sum(axis=-1, keepdims=True)) ** 2).sum(axis=-1))


def _average(F: Array, W: Array) -> tuple[Array, Array]:
    """The curve in F ≈ anchor's offset + curve, by weighted least squares, and the residual."""
    share = _normalised(W.T).T
    F = F - (W * F).sum(axis=(-2, -1), keepdims=True) / W.sum()
    centred = F - (share * F).sum(axis=-2, keepdims=True)
    normal = np.diag(W.sum(axis=1) + 1e-9) - W @ share.T  # the equations, with the curve eliminated
    F = F - np.linalg.solve(normal, (W * centred).sum(axis=-1).T).T[..., None]
    curve = (share * F).sum(axis=-2)
    return np.where(W.any(axis=0), curve, np.nan), np.sqrt(W) * (F - curve[..., None, :])


def _covering(W: Array, points: int, rng: np.random.Generator) -> np.ndarray:
    """Anchors with about this many possible points, beginning with one for every level."""
    first = np.unique((W > 0).argmax(axis=0))
    order = np.concatenate([first, rng.permutation(np.setdiff1d(np.arange(len(W)), first))])
    return order[
        : max(len(first), np.searchsorted((W[order] > 0).sum(axis=1).cumsum(), points) + 1)
    ]


def _map(inputs: Inputs, f: Any, anchors: Any, pair: dict[int, _Sweep], rng: Any) -> Array:
    first, second = pair.values()
    W = (second.W[:, :, None] * first.W[:, None, :]).reshape(len(anchors), -1)
    grids, few = np.meshgrid(first.levels, second.levels), _covering(W, _MAP_POINTS, rng)
    levels = {j: grid.ravel() for j, grid in zip(pair, grids, strict=True)}
    return _average(*_evaluate(inputs, f, anchors[few], levels, W[few]))[0].reshape(grids[0].shape)
