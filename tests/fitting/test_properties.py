"""What the default model promises on any table."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from gpcore import GP, RBF, Prediction, _progress, fit
from gpcore.fitting import estimate
from gpcore.fitting.data import Data
from gpcore.fitting.default_model import DEFAULT_MODEL
from gpcore.fitting.ladder import Objective
from gpcore.fitting.mixtures import Warped, mixture_of
from gpcore.fitting.transforms import AS_IT_IS, ShiftedLogarithm

pytestmark = pytest.mark.filterwarnings("ignore:row .* counting from 0", "ignore:the fit calls")

DOSES = np.linspace(0, 1, 6).repeat(8)
REPLICATED = {
    "pass or fail": lambda rng: 1.0 * (rng.random(48) < 0.1 + 0.8 * DOSES),
    "rare passes": lambda rng: 1.0 * (rng.random(48) < 0.05 + 0.15 * DOSES),
    "scores": lambda rng: np.clip(np.round(3 + 2.5 * DOSES + rng.normal(size=48)), 1, 5),
    "counts": lambda rng: rng.poisson(0.3 + 3 * DOSES**2),
    "at a limit": lambda rng: np.minimum(100, 85 + 30 * DOSES + rng.normal(0, 10, 48)),
    "mostly zeros": lambda rng: (rng.random(48) < 0.25) * rng.gamma(0.8, 5, 48),
    "skewed": lambda rng: np.exp(2 * DOSES + rng.normal(0, 1.2, 48)),
}


def table(seed, n=30, skew=0.0, noise=0.1):
    rng = np.random.default_rng(seed)
    X = rng.random((n, 2))
    z = np.sin(4 * X[:, 0]) + X[:, 1] + rng.normal(0, noise, n)
    return X, np.exp(skew * z) if skew else z, rng.random((8, 2))


@pytest.mark.parametrize("kind", REPLICATED)
def test_on_a_balanced_design_the_predictions_average_to_the_mean(kind):
    y = REPLICATED[kind](np.random.default_rng(7))
    fitted = fit(DOSES, y)
    for noisy in (False, True):
        assert abs(fitted.predict(DOSES, noisy).mean.mean() - y.mean()) < 0.02 * y.std()


def test_every_row_counts():
    y = 1.0 * (np.arange(8) < np.array([1, 1, 3, 5, 7, 7])[:, None]).ravel()
    rates = fit(DOSES, y).predict(DOSES).mean
    assert_allclose(rates, y.reshape(6, 8).mean(axis=1).repeat(8), atol=0.13)
    for row in (1, 20, 39):  # failures that tie with others
        assert not y[row]
        with_pass = np.where(np.arange(48) == row, 1, y)
        assert fit(DOSES, with_pass).predict(DOSES).mean[row] > rates[row] + 0.01


def test_many_replicates_fix_each_designs_mean_however_rough_the_response():
    rng = np.random.default_rng(0)
    X, truth = rng.random((10, 3)), rng.normal(0, 5, 10)
    p = fit(X.repeat(12, axis=0), truth.repeat(12) + rng.normal(0, 0.3, 120)).predict(X, True)
    assert_allclose(p.mean, truth, atol=0.35)
    assert_allclose(p.std, 0.3, rtol=0.35)


@pytest.mark.parametrize("slips", [{17: 100}, {3: 10}, {0: -1}, {5: 10, 20: 1000}, {1: 9, 2: 9}])
def test_a_result_that_stands_out_is_kept_and_named(slips):
    X, y, _ = table(0)
    typed = (40 + 5 * y) * [slips.get(row, 1) for row in range(30)]
    with pytest.warns(RuntimeWarning, match=".*".join(f"row {row} " for row in slips)) as caught:
        fitted = fit(X, typed)
    assert caught[0].filename == __file__
    assert fitted.outliers == tuple(slips)
    pull = fitted.predict(X).mean.mean() - (40 + 5 * y).mean()
    assert pull == pytest.approx(typed.mean() - (40 + 5 * y).mean(), rel=0.3)


def test_a_block_of_rows_in_another_unit_is_named_whole():
    X, y, _ = table(0, 100)
    typed = (40 + 5 * y) * np.where(np.arange(100) < 8, 10, 1)
    assert fit(X, typed, average=False).outliers == tuple(range(8))


@pytest.mark.parametrize("factor", [10, -1])
def test_a_known_error_hides_no_slip(factor):
    for X, y, _ in (table(seed, 20, noise=0.3) for seed in range(8)):
        typed = (40 + 5 * y) * np.where(np.arange(20) == 1, factor, 1)
        assert fit(X, typed, y_variance=2.25, average=False).outliers == (1,)


def test_ordinary_tables_have_nothing_that_stands_out():
    cases = [table(seed, 16, seed % 3, 0.2 * (seed % 2)) for seed in range(6)]
    assert [fit(X, y, average=False).outliers for X, y, _ in cases] == [()] * 6


@pytest.mark.parametrize("skew", [0, 3])
def test_minus_y_gives_the_mirror_image(skew):
    X, y, new = table(1, skew=skew)
    p, q = fit(X, y).predict(new, True), fit(X, -y).predict(new, True)
    assert_allclose([p.mean, p.std], [-q.mean, q.std], rtol=1e-6)
    assert_allclose(p.interval(), -np.array(q.interval())[::-1], rtol=1e-6)


@pytest.mark.parametrize(("n", "skew"), [(10, 0), (25, 2)])
@pytest.mark.slow
def test_a_small_change_in_a_result_makes_a_small_change_in_the_prediction(n, skew):
    X, y, new = table(2, n, skew)
    lowest = np.arange(n) == y.argmin()
    steps = np.arange(-8, 8) * 0.02 * y.std()  # for the skewed table, these pass through zero
    means = np.array([fit(X, y + step * lowest).predict(new).mean for step in steps])
    assert np.abs(np.diff(means, axis=0)).max() < 0.06 * y.std()


@pytest.mark.parametrize("pasted", [30, 12, 1])
def test_a_pasted_block_does_not_make_the_noise_vanish(pasted):
    X, y, new = table(3, noise=0.25)
    once, twice = fit(X, y), fit(np.vstack([X, X[:pasted]]), np.append(y, y[:pasted]))
    assert len(twice.y) == 30 + pasted
    assert twice.noise_variance == pytest.approx(once.noise_variance, rel=0.1)
    for at in (X, new):
        assert_allclose(twice.predict(at).interval(), once.predict(at).interval(), atol=0.03)


@pytest.mark.parametrize("skew", [0, 2])
@pytest.mark.parametrize("other_points", [0, 700])
def test_the_summaries_describe_one_distribution_that_does_not_explode(skew, other_points):
    X, y, _ = table(4, 20, skew)
    fitted, at = fit(X, y), [[0.5, 0.5], [1.3, 0.9], [30, -30]]
    p = fitted.predict(at)
    paths = fitted.sample(
        np.vstack([at, np.random.default_rng(0).random((other_points, 2))]), 8000, 0
    )
    assert_allclose((paths[:, :3].mean(axis=0) - p.mean) / p.std, 0, atol=0.05)
    assert_allclose(paths[:, :3].std(axis=0), p.std, rtol=0.1)
    for probability in (0.5, 0.95):
        low, high = p.interval(probability)
        inside = (low < paths[:, :3]) & (paths[:, :3] < high)
        assert_allclose(inside.mean(axis=0), probability, atol=0.02)
    assert np.abs(np.array(p.interval()) - y.mean()).max() < 15 * np.ptp(y)


@pytest.mark.parametrize("pasted", [24, 4])
def test_nor_does_one_whose_inputs_were_rounded(pasted):
    X, y, _ = table(3, 24, noise=0.3)
    twice = fit(np.vstack([X, X[:pasted].round(4)]), np.append(y, y[:pasted]))
    assert twice.noise_variance == pytest.approx(fit(X, y).noise_variance, rel=0.1)
    assert_allclose(twice.X[24:], X[:pasted].round(4), rtol=0)


def test_equal_results_at_neighbouring_settings_are_no_copies():
    x = np.arange(10.0)
    assert len(fit(x, (x - 4.5) ** 2).posterior.X) == 10
    X = np.c_[x.repeat(2), np.tile([1, 3], 10)]
    assert len(fit(X, X[:, 0] ** 2, bounds=[(0, 9), (0, 1000)]).posterior.X) == 20


@pytest.mark.slow
def test_growth_is_given_no_ceiling_and_its_largest_result_is_seldom_named():
    named = 0
    for rng in map(np.random.default_rng, range(40)):
        X = rng.random((15, 2))
        y = np.exp(5 * X[:, 0] + rng.normal(0, 0.3, 15))
        fitted = fit(X, y)
        low, high = fitted.predict([1.1, 0.5]).interval()
        assert high - low > 0.2 * y.max()
        named += bool(fitted.outliers)
    assert named <= 2


def test_a_large_constant_changes_nothing_even_far_down_a_steep_decay():
    x = np.linspace(0, 1, 25)
    y = np.exp(-8 * x + np.random.default_rng(0).normal(0, 0.3, 25))
    p, q = (fit(x, offset + y).predict([0.5, 1.1, 1.5, 2]) for offset in (0, 1e9))
    assert_allclose(np.array([q.mean, *q.interval()]) - 1e9, [p.mean, *p.interval()], 0.02, 1e-5)


def test_a_yield_that_saturates_stays_near_its_range():
    x = np.linspace(0, 1, 14)
    y = 100 / (1 + np.exp(20 * (0.5 - x))) * np.random.default_rng(0).normal(1, 0.015, 14)
    fitted = fit(x, y)
    low, high = fitted.predict(np.linspace(0, 1, 50)).interval()
    assert -20 < low.min() < high.max() < 125
    assert np.abs(np.array(fitted.predict([-0.3, 1.3, 5]).interval()) - 50).max() < 200


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rate", [1, 2, 3])
def test_clear_growth_is_followed_beyond_the_data(rate, sign):
    x, beyond = np.linspace(0, 1, 20), np.array([1.1, 1.3])
    p = fit(x, sign * np.exp(rate * x)).predict(beyond)
    assert_allclose(p.mean, sign * np.exp(rate * beyond), rtol=0.02)


@pytest.mark.parametrize("strength", [1, 7, -13])
def test_beyond_the_data_a_logarithm_rises_as_it_does_across_them(strength):
    pure, y = ShiftedLogarithm.over(np.array([2.0, 5.0]), strength), np.linspace(2, 5, 7)
    scale = replace(pure, knee=1.05 * abs(strength))
    far = 3.5 + np.sign(strength) * np.array([6.0, 9.0])  # one range apart, as the ends are
    assert np.ptp(scale.forward(far)) == pytest.approx(np.ptp(scale.forward(y)))
    at = np.append(y[1:-1], far)
    assert_allclose(scale.inverse(scale.forward(at)), at)
    slopes = (pure.forward(at + 1e-6) - pure.forward(at - 1e-6)) / 2e-6
    assert_allclose(pure.derivative(at), slopes, rtol=1e-6)
    doubled = replace(pure, ratio=2.0).inverse(pure.forward(y))
    assert_allclose(pure.argument(doubled), 2 * pure.argument(y))


@pytest.mark.slow
def test_the_band_holds_the_function_with_ten_inputs():
    held = []
    for rng in map(np.random.default_rng, range(6)):
        X = rng.random((140, 10))
        f = GP(RBF(0.8 * rng.lognormal(0, 0.4, 10))).sample(X, 1, rng)[0]
        low, high = fit(X[:80], f[:80] + rng.normal(0, 0.15, 80)).predict(X[80:]).interval()
        held.append(np.mean((low < f[80:]) & (f[80:] < high)))
    assert np.mean(held) >= 0.88


@pytest.mark.parametrize("table_seed", range(3))
def test_eight_runs_converge_and_their_band_hardly_depends_on_the_seed(table_seed):
    X, y, new = table(table_seed, 8)
    fits = [fit(X, y, seed=seed) for seed in range(3)]
    widths = np.array([np.subtract(*f.predict(new).interval()[::-1]) for f in fits])
    assert all(f.converged for f in fits)
    assert (widths.max(axis=0) < 1.3 * widths.min(axis=0)).all()


@pytest.mark.parametrize(("n", "d"), [(12, 2), (40, 1), (80, 4)])
def test_an_exact_plane_is_fitted_closely_and_called_converged(n, d):
    X = np.random.default_rng(n).random((n + 20, d))
    fitted = fit(X[:n], X[:n].sum(axis=1))
    assert fitted.converged
    assert_allclose(fitted.predict(X[n:]).mean, X[n:].sum(axis=1), atol=1e-3)


def test_a_mixtures_moments_and_quantiles_are_those_of_its_parts():
    log = ShiftedLogarithm.over(np.array([1.0, np.exp(8)]), 8)  # which is log y itself
    parts = [stats.norm(5, 2), stats.lognorm(0.5, scale=np.e), stats.lognorm(0.1, scale=np.e**3)]
    each = [(0.2, AS_IT_IS, 5.0, 2.0), (0.4, log, 1.0, 0.5), (0.4, log, 3.0, 0.1)]
    p = mixture_of([(w, Warped(g, Prediction(np.c_[m], np.c_[s] ** 2))) for w, g, m, s in each])
    weights = np.array([0.2, 0.4, 0.4])
    mean, square = (weights @ [part.moment(k) for part in parts] for k in (1, 2))
    assert_allclose([p.mean[0], p.variance[0]], [mean, square - mean**2], rtol=1e-6)

    def quantile(q):
        return optimize.brentq(lambda y: weights @ [part.cdf(y) for part in parts] - q, -50, 50)

    assert_allclose(np.ravel(p.interval(0.9)), [quantile(0.05), quantile(0.95)], rtol=1e-6)
    with pytest.raises(ValueError, match="between 0 and 1"):
        p.interval(95)


def test_the_gradient_of_the_defaults_posterior():
    X, y, _ = table(5, 12, 2)
    data = Data.of(np.vstack([X, X[:4]]), np.append(y, 1.1 * y[:4]), None, None)
    objective, u = Objective(DEFAULT_MODEL, data, 2.5, RBF()), np.log([0.3, 2.0, 1.5, 0.1])
    differences = [(objective(u + h)[0] - objective(u - h)[0]) / 2e-5 for h in 1e-5 * np.eye(4)]
    assert_allclose(objective(u)[1], differences, rtol=1e-5)


def test_long_work_reports_its_progress_and_only_the_outermost_job_does(monkeypatch):
    X, y, new = table(6, 6)
    heard = []
    monkeypatch.setattr(_progress, "listener", lambda *progress: heard.append(progress))
    monkeypatch.setattr(_progress, "_SECONDS_BETWEEN_REPORTS", 0)
    fitted = fit(X, y)
    for work in (lambda: fit(X, y), lambda: fitted.sample(new, 3)):
        heard.clear()
        work()
        assert heard[:2] == [(1, 0, "step"), (2, 0, "step")]
    heard.clear()
    fitted.leave_one_out()
    assert sorted(set(heard)) == [(k, 6, "fold") for k in range(6)]


def test_many_points_get_the_predictions_that_few_do_and_these_can_be_pickled():
    X, y, new = table(7, 10, 1)
    fitted, errors = fit(X, y), np.linspace(0, 0.1, 8)
    few = fitted.predict(new, True, y_variance=errors)
    many = fitted.predict(np.tile(new, (3000, 1)), True, y_variance=np.tile(errors, 3000))
    p = pickle.loads(pickle.dumps(many))
    expected = np.tile([few.mean, few.std, *few.interval()], 3000)
    assert_allclose([p.mean, p.std, *p.interval()], expected, 1e-6)


def test_a_large_table_that_is_searched_from_a_pilot_gets_the_same_model(monkeypatch):
    X, y, new = table(8, 60, 1)
    direct = fit(X, y, average=False).predict(new)
    monkeypatch.setattr(estimate, "DEFAULT_MODEL", replace(DEFAULT_MODEL, large_table=25))
    assert_allclose(
        (fit(X, y, average=False).predict(new).mean - direct.mean) / direct.std, 0, atol=0.1
    )


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_map_of_mostly_zeros_keeps_its_mean_between_the_runs(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((440, 2))
    y = (rng.random(440) < 0.22) * np.maximum(rng.gamma(0.8, 5, 440).round(1), 0.1)
    assert 0.5 < fit(X[:40], y[:40]).predict(X[40:]).mean.mean() / y[:40].mean() < 2
