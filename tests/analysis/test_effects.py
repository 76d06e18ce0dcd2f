"""Importances against closed forms, and effects where not every combination of inputs can exist."""

from datetime import datetime, timedelta
from itertools import product

import numpy as np
import pytest

from benchmarks.effects import ishigami, ishigami_totals, sobol_g, sobol_g_totals
from gpcore import Category, Mixture, Prediction, Real, fit, recipes
from gpcore.analysis.effects import effects
from gpcore.analysis.inputs import Inputs
from gpcore.space import Space
from gpcore.tasks.plotting import recording


def exact(f, X, bounds=None):
    """The effects of f itself, and every row at which it was evaluated."""
    space = Space.around(X) if bounds is None else Space.of(bounds)
    X, seen = space.rows(X), []

    def predict(runs):
        seen.append(rows := space.rows(runs))
        return Prediction(f(rows), np.zeros(len(rows)))

    def sample(runs, n_samples, rng):
        return np.tile(predict(runs).mean, (n_samples, 1))

    return effects(Inputs(space, X), f(X), predict, sample, beats=True), np.vstack(seen)


def in_order(by_name):
    return np.array([by_name[name] for name in sorted(by_name)])


@pytest.mark.parametrize(
    ("f", "totals"),
    [(ishigami, ishigami_totals()), (sobol_g, sobol_g_totals())],
)
def test_importances_are_sobols_total_indices_and_their_intervals_hold_them(f, totals):
    found, held = [], []
    for seed in range(10):
        result, _ = exact(f, np.random.default_rng(seed).random((200, len(totals))))
        low, high = in_order(result.interval).T
        found.append(in_order(result.importance))
        assert "shared" not in str(result)
        held.append((low <= totals) & (totals <= high))
    np.testing.assert_allclose(np.mean(found, axis=0), totals, atol=0.04)
    assert np.mean(held) >= 0.85


@pytest.mark.slow
def test_a_fitted_model_finds_them_too_and_the_pair_that_interacts():
    X = np.random.default_rng(0).random((150, 4))
    found = fit(X, ishigami(X), recipes.dim_scaled_rbf).effects()
    np.testing.assert_allclose(in_order(found.importance), [*ishigami_totals(), 0], atol=0.1)
    assert set(found.pair) == {"input 0", "input 2"}
    curve = found.curves["input 1"]
    truth = 7 * np.sin(2 * np.pi * np.array(curve.x)) ** 2
    assert np.std(curve.mean - truth) < 0.3 and (curve.low <= curve.high).all()


def test_a_full_factorial_gives_the_analysis_of_variance():
    grid = [dict(zip("abc", run, strict=True)) for run in product("xyz", [0, 1], [1, 10, 100])]
    space = {"a": Category(["x", "y", "z", "unused"]), "b": (0, 1), "c": Real(1, 100, log=True)}

    def f(rows):
        return np.array([5, 0, 1])[rows[:, 0].astype(int)] * rows[:, 1] + np.log10(rows[:, 2])

    found, _ = exact(f, grid, space)
    cube = f(Space.of(space).rows(grid)).reshape(3, 2, 3)
    totals = [cube.var(axis=axis).mean() / cube.var() for axis in range(3)]
    np.testing.assert_allclose(in_order(found.importance), totals, atol=1e-6)
    assert found.curves["a"].x == ["x", "y", "z"] and found.curves["c"].log
    np.testing.assert_allclose(found.curves["a"].mean, cube.mean(axis=(1, 2)), atol=1e-6)
    assert found.pair == ("a", "b")
    np.testing.assert_allclose(found.map.T, cube.mean(axis=2), atol=1e-6)


@pytest.mark.parametrize("rho", [0.5, 0.9])
def test_a_correlated_input_is_credited_with_what_the_others_leave(rho):
    covariance = [[1, rho, 0], [rho, 1, 0], [0, 0, 1]]
    X = np.random.default_rng(0).multivariate_normal(np.zeros(3), covariance, 600)
    found, _ = exact(lambda rows: rows[:, 0] + rows[:, 2], X)
    np.testing.assert_allclose(in_order(found.importance), [(1 - rho**2) / 2, 0, 0.5], atol=0.06)
    assert ("0.4 is shared" in str(found)) == (rho == 0.9)  # ρ² / 2
    # The second input rises with the result, but only because the first does.
    assert np.ptp(found.curves["input 1"].mean) < 1e-6
    assert np.ptp(found.curves["input 0"].mean - found.curves["input 0"].x) < 1e-6


def test_inputs_that_move_together_are_never_set_apart_however_many_others_there_are():
    X = np.random.default_rng(0).random((100, 10))
    X[:, 1] = X[:, 0] + 0.05 * X[:, 1]
    found, seen = exact(lambda rows: rows[:, 0] + 0.1 * rows[:, 2], X)
    assert np.abs(seen[:, 0] - seen[:, 1]).max() < 0.2
    assert set(found.confounded) == {"input 0", "input 1"} and "never changed alone" in str(found)


def test_a_curved_constraint_is_kept_too():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 200)
    _, seen = exact(lambda rows: rows[:, 0], np.column_stack([np.cos(angle), np.sin(angle)]))
    assert np.hypot(*seen.T).min() > 0.55


def test_a_choice_is_not_tried_where_it_was_never_used():
    rng = np.random.default_rng(0)
    runs = [
        {"heat": 20 + 60 * (i % 2) + 10 * rng.random(), "pot": "ABCD"[i % 4]} for i in range(60)
    ]
    _, seen = exact(lambda rows: rows[:, 0] + rows[:, 1], runs)
    assert ((seen[:, 0] > 50) == (seen[:, 1] % 2 == 1)).all()


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_mixture_keeps_its_total_and_limits_and_its_parts_are_ranked(is_declared):
    rng = np.random.default_rng(0)
    blend = [10, 0, 0] + 90 * rng.dirichlet([2, 2, 2], 200)
    runs = dict(zip("abct", [*blend.T, rng.random(200)], strict=True))
    parts = Mixture({"a": (10, 100), "b": (0, 90), "c": (0, 90)}, total=100)
    bounds = {"blend": parts, "t": (0, 1)} if is_declared else None
    found, seen = exact(lambda rows: rows[:, 0], runs, bounds)
    np.testing.assert_allclose(seen[:, :3].sum(axis=1), 100)
    assert seen[:, 0].min() >= 10 and seen.min() >= 0
    # b's rise takes from a a share with the second moment 0.3, and b varies as much as a does.
    np.testing.assert_allclose(in_order(found.importance), [1, 0.3, 0.3, 0], atol=0.12)
    assert found.confounded == () and "the others give way" in str(found)


def test_dates_a_constant_and_two_parts_are_explained_and_drawn():
    rng = np.random.default_rng(0)
    days, share = rng.permutation(30), rng.random(30)
    dates = [datetime(2024, 1, 1) + timedelta(days=int(day)) for day in days]
    runs = {"day": dates, "fixed": np.ones(30), "oil": share, "water": 1 - share}
    found = fit(runs, days / 10 + share, recipes.dim_scaled_rbf).effects()
    assert next(iter(found.importance)) == "day" == found.pair[0]
    assert (found.curves["day"].x[0], found.curves["day"].x[-1]) == (min(dates), max(dates))
    assert found.interval["fixed"] == (0, 0) and found.confounded == ("fixed",)
    with recording() as chart:
        found.plot("yield")
    assert [each.x.dates for each in chart.panels] == [False, True, True, False, False]


@pytest.mark.filterwarnings("ignore:the fit calls nearly all")
@pytest.mark.parametrize("recipe", [None, recipes.dim_scaled_rbf])
@pytest.mark.slow
def test_pure_noise_gives_no_input_an_interval_that_excludes_zero(recipe):
    for seed in range(1 if recipe is None else 6):
        rng = np.random.default_rng(seed)
        found = fit(rng.random((20, 3)), rng.normal(size=20), recipe).effects()
        assert max(low for low, _ in found.interval.values()) < 0.01
        assert "not clearly better than the mean" in str(found)


@pytest.mark.parametrize(
    ("X", "y"),
    [([0, 1], [0, 1]), ([0, 1, 2, 3], [5, 5, 5, 5]), (np.eye(4, 9), [1, 2, 3, 5])],
    ids=["two runs", "a constant result", "more inputs than runs"],
)
def test_the_smallest_tables_get_an_answer(X, y):
    model = fit(X, y, recipes.dim_scaled_rbf)
    found = model.effects()
    assert all(
        0 == low <= found.importance[n] <= high <= 1 for n, (low, high) in found.interval.items()
    )
    with recording() as chart:
        for result in (found, model.check(), model.slices()):
            result.plot()
            assert "nan" not in str(result)
    assert len(chart.panels) >= 5


def test_replicates_show_that_a_lone_category_matters():
    y = np.repeat([1, 5, 9, 2, 20], 8) + np.random.default_rng(0).normal(0, 0.3, 40)
    model = fit({"catalyst": np.repeat(list("abcde"), 8)}, y)
    assert model.effects().interval["catalyst"][0] > 0.9
    assert "replicates do show" in model.check().verdict


def test_the_idle_parts_of_a_mixture_are_not_said_to_interact():
    X = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    assert not any("interact" in note for note in exact(lambda X: 3 * X[:, 0], X)[0].notes)
