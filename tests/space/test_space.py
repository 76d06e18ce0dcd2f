"""Named spaces: every suggestion can be run as written, and runs are matched by name."""

from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest

from gpcore import (
    Category,
    Integer,
    Mixture,
    Optimizer,
    Real,
    fit,
    log_expected_improvement,
    minimize,
)
from gpcore.fitting.default_model import NEARLY_EXACT
from gpcore.space import Space

pytestmark = pytest.mark.filterwarnings("error")

BLEND = Mixture({"resin": (40, 70), "filler": (0, 60), "additive": (0.1, 0.9)}, 100, step=0.1)
LABORATORY = {
    "temperature": Real(20, 80, step=5),
    "dose": Real(1e-6, 1, log=True),
    "layers": Integer(1, 6),
    "solvent": Category(["DMF", "DMSO", "GBL"]),
    "blend": BLEND,
}
RUN = {"temperature": 25, "dose": 0.01, "layers": 2, "solvent": "GBL"}
RUN |= {"resin": 50, "filler": 49.5, "additive": 0.5}


def written(number):
    return Decimal(repr(number))


def assert_can_be_run(run, space):
    """Checked on the decimal digits that the reader would see, with none of the package's code."""
    left = dict(run)
    for name, variable in space.items():
        if isinstance(variable, Category):
            assert left.pop(name) in variable.choices
        elif isinstance(variable, Mixture):
            parts = {part: left.pop(part) for part in variable.parts}
            assert all(low <= parts[p] <= high for p, (low, high) in variable.parts.items())
            if variable.step:
                assert sum(map(written, parts.values())) == written(variable.total)
                assert all(written(x) % written(variable.step) == 0 for x in parts.values())
            assert sum(parts.values()) == pytest.approx(variable.total, rel=1e-10)
        else:
            x = left.pop(name)
            assert type(x) is (int if isinstance(variable, Integer) else float)
            assert variable.low <= x <= variable.high
            if variable.step:
                assert (written(x) - written(variable.low)) % written(variable.step) == 0
    assert not left


def random_variable(rng, name):
    low = round(float(rng.uniform(-50, 50)), 2)
    step = float(rng.choice([0.001, 0.1, 0.25, 0.3, 7]))
    match rng.integers(7):
        case 0:
            return Real(low, low + float(rng.choice([0, 1e-3, 40])))
        case 1:
            return Real(low, low + step * rng.uniform(1, 30), step=step)
        case 2:
            return Real(step, step * 10 ** rng.uniform(1, 6), log=True, step=[None, step][low > 0])
        case 3:
            return Integer(int(low), int(low) + int(rng.integers(3, 99)), step=rng.integers(1, 4))
        case 4:
            return Category(["a", 2, None, "d", 0.5][: rng.integers(1, 6)])
    # Limits around a blend that is known to be possible, some of them tight against it.
    counts = rng.integers(0, 40, rng.integers(2, 13)) + 1
    parts = {
        f"{name}.{i}": (
            round(max(0, k - rng.choice([0, 0.5, 3, 99])) * step, 6),
            round((k + rng.choice([0, 0.5, 3, 99])) * step, 6),
        )
        for i, k in enumerate(counts)
    }
    return Mixture(parts, round(float(counts.sum()) * step, 6), step=[None, step][low > -20])


def random_space(seed):
    rng = np.random.default_rng(seed)
    return {f"v{i}": random_variable(rng, f"v{i}") for i in range(rng.integers(1, 6))}, rng


@pytest.mark.parametrize("seed", range(60))
def test_every_point_of_a_random_space_can_be_run(seed):
    variables, rng = random_space(seed)
    space = Space.of(variables)
    even = space.spread(rng.random((20, space.n_columns)))
    corners, wild = rng.integers(0, 2, (5, space.d)), rng.normal(0.5, 2, (10, space.d))
    rows = space.from_unit(
        np.vstack([even, corners, wild, space.neighbours(even[0], even[1])[::7]])
    )
    runs = space.present(rows)
    for run in runs:
        assert_can_be_run(run, variables)
    assert space.contains(space.to_unit(rows)).all()
    np.testing.assert_allclose(space.snap(even), even, atol=1e-8)
    np.testing.assert_array_equal(space.rows(runs), rows)
    np.testing.assert_allclose(space.runnable(runs, "runs"), rows, atol=1e-9)


@pytest.mark.parametrize("seed", range(100, 116))
def test_every_suggestion_in_a_random_space_can_be_run(seed):
    variables, rng = random_space(seed)
    variables["free"] = Real(0, 1)
    acquisition = ["log_ei", "ucb", "pi", "thompson"][seed % 4]
    optimizer = Optimizer(variables, acquisition=acquisition, n_initial=6, seed=seed)
    for size in (7, 1, 2):
        batch = optimizer.ask(size)
        for run in batch:
            assert_can_be_run(run, variables)
        assert (
            len({tuple(run.values()) for run in batch}) == size
        )  # under noise, batches may repeat
        optimizer.tell(batch, [run["free"] + 0.1 * rng.standard_normal() for run in batch])


def test_every_step_and_choice_gets_an_equal_share_of_the_first_runs():
    space = Space.of({"n": Integer(1, 4), "c": Category(list("abcd"))})
    rows = space.from_unit(space.spread(np.tile(np.arange(0.5, 40)[:, None] / 40, 2)))
    for column in rows.T:
        assert list(np.unique(column, return_counts=True)[1]) == [10] * 4


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_best_of_all_the_points_that_can_be_run(seed):
    blend = Mixture({"a": (0, 1), "b": (0, 1), "c": (0, 1)}, step=0.1)
    space = {"t": Real(0, 100, step=10), "s": Category(list("xyz")), "blend": blend}
    everything = [
        {"t": 10.0 * t, "s": s, "a": a / 10, "b": b / 10, "c": (10 - a - b) / 10}
        for t, s, a, b in product(range(11), "xyz", range(11), range(11))
        if a + b <= 10
    ]
    optimizer = Optimizer(space, seed=seed)
    runs = optimizer.ask(14)
    y = [(r["t"] / 100 - 0.43) ** 2 + (r["a"] - 0.36) ** 2 + 0.2 * (r["s"] != "y") for r in runs]
    optimizer.tell(runs, y)
    posterior, space = optimizer.model.posterior, optimizer.model.scaling.space
    p = posterior.predict(space.to_unit(space.rows(everything)))
    is_noisy = posterior.noise.max() > NEARLY_EXACT
    best = min(posterior.mean_at_data if is_noisy else posterior.y)
    worth = log_expected_improvement(p.mean, p.std, best)
    assert worth[everything.index(optimizer.ask())] > worth.max() - 0.02


def test_a_logarithmic_variable_finds_a_small_dose():
    space = {"x": Real(1e-6, 1, log=True)}
    for seed in range(3):
        found = minimize(lambda run: (np.log10(run["x"]) + 4) ** 2, space, 20, seed=seed)
        assert found.fun < 1e-3


@pytest.mark.slow
def test_a_twelve_part_mixture_is_optimised_far_better_than_by_chance():
    space = {"blend": Mixture({f"p{i}": (0, 100) for i in range(12)}, total=100, step=0.5)}
    target = np.array([30, 20, 15, 10, 10, 5, 5, 5, 0, 0, 0, 0])
    found = minimize(lambda run: ((list(run.values()) - target) ** 2).sum(), space, 50, seed=0)
    chance = 100 * np.random.default_rng(0).dirichlet(np.ones(12), 5000)
    assert found.fun < ((chance - target) ** 2).sum(axis=1).min()
    for run in found.X:
        assert_can_be_run(run, space)


@pytest.mark.slow
def test_forty_variables_of_every_kind_are_optimised():
    kinds = [Real(0, 1), Real(0, 1, step=0.25), Integer(0, 3), Category([0, 1, 2])]
    space = {f"v{i}": kinds[i % 4] for i in range(40)}
    found = minimize(lambda run: sum(run.values()), space, 35, seed=0, progress=False)
    chance = [sum(run.values()) for run in Optimizer(space, seed=1).ask(256)]
    assert found.fun < min(chance)
    for run in found.X:
        assert_can_be_run(run, space)


def test_runs_are_matched_by_name_and_index_in_every_form():
    frame = pd.DataFrame([RUN, RUN | {"layers": 3}], index=[7, 4])[list(RUN)[::-1]]
    optimizer = Optimizer(LABORATORY)
    optimizer.tell(RUN, 1.0)
    optimizer.tell(frame, pd.Series({4: 3.0, 7: 2.0}))
    optimizer.tell(frame.iloc[0], 4.0)
    optimizer.tell([], [])
    assert [run["layers"] for run in optimizer.X] == [2, 2, 3, 2]
    assert list(optimizer.y) == [1, 2, 3, 4]
    assert optimizer.best.x == RUN


def test_plain_bounds_remember_the_names_of_the_first_table():
    optimizer = Optimizer([(0, 10), (0, 10)])
    optimizer.tell(pd.DataFrame({"acid": [1], "salt": [2]}), [0])
    optimizer.tell(pd.DataFrame({"salt": [4], "acid": [3]}), [0])
    assert optimizer.X.tolist() == [[1, 2], [3, 4]]
    assert optimizer.ask().shape == (2,)


def test_real_runs_may_be_off_the_steps_the_limits_and_the_total():
    rough = [RUN | {"temperature": 23.7 + 9 * i, "filler": 49.46} for i in range(10)]
    optimizer = Optimizer(LABORATORY, maximize=True, seed=0)
    optimizer.tell(rough, np.arange(10))
    assert rough == optimizer.X
    assert optimizer.recommend().x == rough[6]  # the hottest within the limits
    for run in optimizer.ask(3):
        assert_can_be_run(run, LABORATORY)


def test_a_category_is_learnt_by_fit():
    space = {"x": (0, 1), "solvent": Category(["a", "b", "c"])}
    offsets = {"a": 0.0, "b": 5.0, "c": 1.0}
    runs = [{"x": x, "solvent": s} for x in np.linspace(0, 1, 6) for s in offsets]
    model = fit(runs, [run["x"] + offsets[run["solvent"]] for run in runs], bounds=space)
    assert model.predict({"solvent": "b", "x": 0.5}).mean[0] == pytest.approx(5.5, abs=0.05)


def mixture(*limits, **options):
    return Mixture(dict(zip("abc", limits, strict=False)), **options)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: mixture((0, 30), (0, 40), total=100), "a, b cannot reach its total.* 0 to 70"),
        (lambda: mixture((0.6, 1), (0.6, 1)), "cannot reach its total of 1: .* 1.2 to 2"),
        (lambda: mixture((0, 1), (0, 1), step=0.3), "cannot reach 1 in steps of 0.3"),
        (lambda: mixture((0.11, 0.19), (0, 1), step=0.1), "'a' has no multiple of 0.1"),
        (lambda: mixture((0, 0.55), (0, 0.45), step=0.1), "its limits allow 0 to 0.9"),
        (lambda: mixture((-1, 1), (0, 1)), "every low in the mixture of a, b"),
        (lambda: mixture((0, 1)), "two or more parts"),
        (lambda: Real(2, 1), "low <= high"),
        (lambda: Real(0, 1, log=True), "logarithmic, must be positive"),
        (lambda: Real(0, 1, step=2), "step that is longer"),
        (lambda: Real(0, 1, step=0), "step of Real.* must be positive"),
        (lambda: Integer(0, 2.5), "whole numbers"),
        (lambda: Category(["a", "a"]), "all different"),
        (lambda: Category([]), "one or more"),
        (lambda: Category("abc"), "a list of choices"),
        (lambda: Optimizer({}), "one or more names"),
        (lambda: Optimizer({"resin": (0, 1), "blend": BLEND}), "all different"),
        (lambda: Optimizer({"s": ["DMF", "GBL"]}), "'s' must be a pair .* Category"),
        (lambda: Optimizer([Real(0, 1)]), "give each variable a name"),
        (lambda: Optimizer(LABORATORY).tell(RUN | {"solvent": "dmf"}, 1), "'dmf', which is not"),
        (lambda: Optimizer(LABORATORY).tell(RUN | {"dose": 0}, 1), "'dose' in X is logarithmic"),
        (lambda: Optimizer(LABORATORY).tell(RUN | {"layers": "x"}, 1), "'layers' in X"),
        (lambda: Optimizer(LABORATORY).tell(RUN | {"ph": 7}, 1), "has the unknown 'ph'"),
        (lambda: Optimizer(LABORATORY).tell([RUN, {"dose": 1}], [1, 2]), "row 1 .* lacks"),
        (lambda: Optimizer(LABORATORY).tell(np.ones(7), 1), "must be dicts by name"),
        (lambda: Optimizer(LABORATORY).ask(candidates=[RUN | {"temperature": 26}]), "26.*steps"),
        (lambda: Optimizer(LABORATORY).ask(candidates=[RUN | {"resin": 60}]), "'resin'.*total"),
        (lambda: Optimizer({"n": Integer(1, 3)}).ask(4), "only 3 distinct"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()
