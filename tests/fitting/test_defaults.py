"""`fit` with no options, on data as they come."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from gpcore import Real, fit, read_experiments, recipes

pytestmark = pytest.mark.filterwarnings("error")


def error(fitted, X, truth):
    return np.sqrt(np.mean((fitted.predict(X).mean - truth) ** 2))


def coverage(p, y):
    low, high = p.interval()
    return np.mean((low <= y) & (y <= high))


def surface(n, noise=0.2):
    rng = np.random.default_rng(0)
    X = rng.random((n, 2))
    return X, 40 + 8 * np.sin(4 * X[:, 0]) + 5 * X[:, 1] + rng.normal(0, noise, n)


def rates(n):
    rng = np.random.default_rng(0)
    X = rng.random((n, 2))
    truth = 10 ** (5 * X[:, 0] + np.cos(3 * X[:, 1]) - 4)
    return X, truth * rng.lognormal(0, 0.05, n), truth


def test_bands_on_small_noisy_tables_hold_what_they_say():
    held = []
    for rng in map(np.random.default_rng, range(10)):
        X = rng.random((220, 3))
        y = np.cos(5 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.3, 220)
        held.append(coverage(fit(X[:20], y[:20]).predict(X[20:], noisy=True), y[20:]))
    assert 0.90 <= np.mean(held) <= 0.98


@pytest.mark.parametrize("other_inputs", [0, 1, 5])
def test_readings_in_bursts_are_learnt(other_inputs):
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 50, 150) + 1.7e9 + rng.choice([0, 1e5, 4e5], 150)
    X, y = np.column_stack([t, rng.random((150, other_inputs))]), np.sin(t / 5)
    assert error(fit(X[:90], y[:90] + rng.normal(0, 0.03, 90)), X[90:], y[90:]) < 0.1


@pytest.mark.parametrize(("extra", "bounds"), [([1e7], None), ([], [(-1e5, 1e5)])])
def test_a_distant_input_or_generous_bounds_hide_nothing(extra, bounds):
    x, grid = np.append(np.linspace(0, 10, 20), extra), np.linspace(0, 10, 50)
    fitted = fit(x, np.sin(x) + np.random.default_rng(0).normal(0, 0.05, len(x)), bounds=bounds)
    assert error(fitted, grid, np.sin(grid)) < 0.1
    assert 1 < fitted.lengthscales[0] < 3


@pytest.mark.parametrize("trend", [0, 10])
@pytest.mark.slow
def test_forty_cycles_are_learnt(trend):
    x = np.random.default_rng(0).random(400)
    y = np.sin(80 * np.pi * x) + trend * x
    assert error(fit(x[:300], y[:300]), x[300:], y[300:]) < 0.1


@pytest.mark.parametrize("seed", range(8))
def test_one_wavy_input_is_found_among_idle_ones(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((160, 3))
    y = np.sin(25 * X[:, 0])
    assert error(fit(X[:60], y[:60] + rng.normal(0, 0.05, 60)), X[60:], y[60:]) < 0.2


@pytest.mark.parametrize("has_zero", [False, True])
def test_a_rate_over_decades_is_positive_and_close_everywhere(has_zero):
    X, y, truth = rates(160)
    y[truth[:60].argmin()] *= not has_zero
    fitted = fit(X[:60], y[:60])
    p, far = fitted.predict(X[60:]), fitted.predict([[50, 50]], noisy=True)
    assert "logarithm" in str(fitted)
    assert np.median(np.abs(p.mean / truth[60:] - 1)) < 0.1
    assert p.interval()[0].min() >= 0 < p.mean.min()
    assert 0 < far.mean[0] < 100 * y.max()
    assert np.isfinite([far.std, *far.interval()]).all()


def test_on_a_logarithmic_scale_everything_stays_in_the_datas_units():
    X, y, _ = rates(260)
    fitted = fit(X[:60], y[:60])
    typical = fitted.scaling.values(np.zeros(1))[0]
    assert np.quantile(y, 0.35) < typical < np.quantile(y, 0.65)
    assert fitted.noise_variance == pytest.approx((0.05 * typical) ** 2, rel=0.5)
    known = fit(X[:60], y[:60], y_variance=(0.05 * y[:60]) ** 2)
    for model in (fitted, known):
        assert 0.88 < coverage(model.predict(X[60:], noisy=True), y[60:]) <= 0.995
    at = [[0.5, 0.5], [1.1, 0.2]]
    p, paths = fitted.predict(at), fitted.sample(at, 4000, rng=0)
    assert_allclose(paths.mean(axis=0), p.mean, rtol=0.01)
    assert_allclose(paths.std(axis=0), p.std, rtol=0.1)
    assert_allclose(np.quantile(paths, [0.25, 0.75], axis=0), p.interval(0.5), rtol=0.02)
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(at).mean, p.mean)


def test_additive_noise_keeps_the_scale_as_it_is():
    X, y = surface(40, noise=1.0)
    assert "as it is" in str(fit(X, y - 25))


def test_ties_between_rounded_results_are_kept():
    X, truth = (np.repeat(a, 2, axis=0) for a in surface(40, noise=0))
    y = np.round(truth + np.random.default_rng(1).normal(0, 0.4, 80))
    assert np.sum(y[::2] == y[1::2]) > 10
    fitted = fit(X, y)
    assert fitted.noise_variance == pytest.approx(0.4**2 + 1 / 12, rel=0.3)


def test_a_surprise_that_is_borne_out_is_kept():
    X, y = surface(40)
    X, y = np.vstack([X, [[0.5, 0.5]] * 2]), np.append(y, [90, 91])
    with pytest.warns(RuntimeWarning, match="row 40 .* row 41 "):
        assert fit(X, y, average=False).predict([0.5, 0.5]).mean[0] > 80


def test_a_new_run_has_the_known_error_of_the_old_ones():
    rng = np.random.default_rng(0)
    x = rng.random(540)
    y = np.sin(5 * x) + rng.normal(0, 0.3, 540)
    fitted = fit(x[:40], y[:40], y_variance=0.09)
    assert 0.9 < coverage(fitted.predict(x[40:], noisy=True), y[40:]) < 0.99
    usual, own = (fitted.predict([0.5], True, y_variance=v).variance for v in (None, 0.2))
    assert own - usual == pytest.approx(0.2 - 0.09, rel=0.1)  # to first order, on a curved scale
    named = fit(x[:40], y[:40], recipes.flexible, y_variance=0.09)
    usual, own = (named.predict([0.5], True, y_variance=v).variance for v in (None, 1.0))
    assert own - usual == pytest.approx(1)


@pytest.mark.parametrize("labels", [("DMF", "THF", "water"), (1, 2, 3)])
def test_a_tables_categories_reach_the_model_and_are_printed_by_name(tmp_path, labels):
    effect = dict(zip(labels, (0, 20, -5), strict=True))
    rows = [(t, k, t / 2 + effect[k]) for k in labels for t in (20, 35, 50, 65, 80)]
    pd.DataFrame(rows, columns=["heat", "kind", "yield"]).to_csv(tmp_path / "t.csv", index=False)
    table = read_experiments(tmp_path / "t.csv", "yield", categories=["kind"])
    fitted = fit(table.runs, table.y)
    assert fitted.predict({"kind": labels[1], "heat": 42}).mean[0] == pytest.approx(41, abs=1)
    assert "lengthscale of heat " in str(fitted)
    assert f"lengthscale of kind = {labels[2]} " in str(fitted)
    with pytest.raises(ValueError, match="not one of"):
        fitted.predict({"kind": 1.5, "heat": 42})


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["1.5"] * 11 + ["n/a"], "'a' in X, which is not a Category"),
        ([f"run {k}" for k in range(12)], "'a' in X has a different word for every run"),
    ],
)
def test_other_text_is_not_taken_for_a_category(column, message):
    with pytest.raises(ValueError, match=message):
        fit({"a": column}, np.arange(12))


def test_a_named_recipe_keeps_every_row_and_the_scale_as_it_is():
    X, y, _ = rates(30)
    rows = [{"a": a, "b": b + 1} for a, b in np.vstack([X, X])]
    fitted = fit(
        rows, np.tile(y, 2), recipes.gamma_matern, {"a": (0, 1), "b": Real(1, 2, log=True)}
    )
    assert_allclose(fitted.posterior.y, stats.zscore(np.tile(y, 2), ddof=1))
    assert not fitted.draws
    assert "b, in decades" in str(fitted)
