"""The check's baselines against scikit-learn, and its verdict on tables whose truth is known."""

import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from gpcore import Prediction, fit, recipes
from gpcore.analysis.check import check, designs_differ
from gpcore.analysis.inputs import Inputs
from gpcore.space import Space
from gpcore.tasks.plotting import recording


def judge(X, y, mean, std):
    return check(Inputs(Space.around(X), X), y, Prediction(mean, np.full(len(y), std**2)))


@pytest.mark.parametrize(("designs", "d"), [(15, 3), (6, 10)])
def test_the_baselines_leave_out_whole_designs(designs, d):
    rng = np.random.default_rng(0)
    groups = np.r_[np.arange(designs), rng.integers(designs, size=20)]
    X = rng.random((designs, d))[groups]
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)  # the units decide which solution is the shortest
    y = 1e6 + X[:, 0] + rng.normal(size=len(X))
    found = judge(X, y, y + 1, 1.0)
    for name, baseline in (("linear", LinearRegression()), ("mean", DummyRegressor())):
        guess = cross_val_predict(baseline, X, y, groups=groups, cv=LeaveOneGroupOut())
        assert found.rmse[name] == pytest.approx(np.sqrt(np.mean((y - guess) ** 2)), rel=1e-4)
    assert found.rmse["model"] == pytest.approx(1)


def test_the_verdict_says_what_was_beaten_and_whether_the_intervals_hold():
    rng = np.random.default_rng(0)
    X, noise = rng.random((60, 1)), rng.normal(0, 0.1, (2, 60))
    line, wave = 3 * X[:, 0], np.sin(9 * X[:, 0])
    curved = judge(X, wave + noise[0], wave, 0.1)
    assert curved.beats == {"linear": True, "mean": True} and "narrow" not in curved.verdict
    assert "too narrow" in judge(X, wave + noise[0], wave, 0.05).verdict
    assert "regression predicts better" in judge(X, line + noise[0], line + 2 * noise[1], 1).verdict
    useless = judge(X, noise[0], noise[1], 1.0)
    assert "not clearly better than the mean" in str(useless) and useless.r_squared < 0


def test_one_huge_result_does_not_hide_that_a_model_is_right():
    X = np.arange(10.0)[:, None]
    y = 10 ** X[:, 0]
    assert judge(X, y, 1.01 * y, 1e9).beats == {"linear": True, "mean": True}


def test_a_guess_that_is_as_good_as_the_mean_is_seldom_said_to_beat_it():
    rng, X = np.random.default_rng(0), np.arange(30.0)[:, None]
    wins = 0
    for _ in range(100):
        signal = rng.normal(size=30)
        wins += judge(X, signal + rng.normal(size=30), 2 * signal, 1.0).beats["mean"]
    assert wins <= 10


def test_a_fit_is_checked_once_by_its_own_held_out_predictions_and_drawn():
    X = np.linspace(0, 1, 25)
    y = np.sin(6 * X) + np.random.default_rng(0).normal(0, 0.05, 25) + (np.arange(25) == 7)
    model = fit(X, y, recipes.dim_scaled_rbf)
    size, found = len(pickle.dumps(model)), model.check()
    np.testing.assert_array_equal(found.predicted, model.leave_one_out().mean)
    assert found.outside[0] == 7 and found.coverage == 1 - len(found.outside) / 25
    assert model.check() is found and len(pickle.dumps(model)) == size
    with recording() as chart:
        found.plot("yield")
    assert [each.title for each in chart.panels] == ["Accuracy", "Calibration"]
    assert found.predicted[7] in chart.panels[1].series[-1].x


def test_designs_differ_when_an_analysis_of_variance_says_so():
    tables = np.random.default_rng(0).normal(size=(200, 5, 4)) + np.c_[[0, 0, 0, 0.5, 1.5]]
    p = np.array([stats.f_oneway(*groups).pvalue for groups in tables])
    said = np.array([designs_differ(np.arange(5).repeat(4), y.ravel()) for y in tables])
    assert {*said[p < 0.015]} == {True}
    assert {*said[p > 0.04]} == {False}
