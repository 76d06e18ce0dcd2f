"""The figures' shared JavaScript, held to gpcore, NumPy and SciPy on the same inputs and draws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gpcore import GP, RBF, Linear, Matern, Periodic, RationalQuadratic, information_gain

JITTER = 1e-8
GRID = np.linspace(0, 10, 61)
X = np.array([1.0, 2.5, 4.2, 4.6, 8.0])
Y = np.array([0.3, -1.0, 0.8, 1.1, -0.4])
KERNELS = {
    "rbf({lengthscale: 0.7, variance: 2})": RBF(0.7, 2),
    **{
        f"matern({{lengthscale: 1.3, variance: 2, nu: {nu}}})": Matern(1.3, 2, nu=nu)
        for nu in (0.5, 1.5, 2.5)
    },
    "rationalQuadratic({lengthscale: 1.2, alpha: 0.78})": RationalQuadratic(1.2, alpha=0.78),
    "periodic({lengthscale: 1.3, period: 2.2})": Periodic(1.3, period=2.2),
    "linear({variance: 0.1, offset: 0.5})": Linear(0.1, offset=0.5),
    "add(rbf(), linear())": RBF() + Linear(),
    "multiply(rbf(), periodic({period: 3}))": RBF() * Periodic(period=3),
}
every_kernel = pytest.mark.parametrize(("script", "kernel"), KERNELS.items(), ids=list(KERNELS))


@every_kernel
def test_kernel_matrices(js, script, kernel):
    K, cross = js(f"[gram({script}, X), gram({script}, X, xs)]", X=X, xs=GRID)
    assert_allclose(K, kernel(X), atol=1e-12)
    assert_allclose(cross, kernel(X, GRID), atol=1e-12)


def test_a_lengthscale_for_each_input(js):
    points = np.random.default_rng(0).random((6, 3))
    K = js("gram(matern({lengthscale: [0.2, 1, 5]}), X)", X=points)
    assert_allclose(K, Matern([0.2, 1, 5])(points), atol=1e-12)


@every_kernel
def test_posterior_likelihood_and_gain(js, script, kernel):
    posterior = f"condition({script}, X, y, {{noiseVariance: 0.1, mean: x => x / 5}})"
    latent, noisy, likelihood, gain = js(
        f"(p => [p.predict(xs), p.predict(xs, {{noisy: true}}), p.logMarginalLikelihood,"
        f" informationGain({script}, X, 0.1)])({posterior})",
        X=X,
        y=Y,
        xs=GRID,
    )
    model = GP(kernel, noise_variance=0.1, mean=lambda X: X[:, 0] / 5)
    for found, is_noisy in [(latent, False), (noisy, True)]:
        expected = model.condition(X, Y).predict(GRID, noisy=is_noisy)
        assert_allclose(found["mean"], expected.mean, atol=1e-9)
        assert_allclose(found["variance"], expected.variance, atol=1e-9)
        assert_allclose(found["upper"], expected.mean + 1.96 * expected.std, atol=1e-9)
    assert likelihood == pytest.approx(model.log_marginal_likelihood(X, Y), abs=1e-9)
    assert_allclose(gain, information_gain(kernel, X, 0.1), atol=1e-9)


@pytest.mark.parametrize("lengthscale", [0.05, 0.7, 30])
@pytest.mark.parametrize("noise", [1e-3, 0.1, 3])
def test_a_sweep_gives_the_model_at_each_noise(js, lengthscale, noise):
    likelihood, found = js(
        "(m => [m.logMarginalLikelihood, m.predict()])"
        "(noiseSweep(rbf({lengthscale}), X, xs)(y, noise))",
        X=X,
        y=Y,
        xs=GRID,
        lengthscale=lengthscale,
        noise=noise,
    )
    model = GP(RBF(lengthscale), noise_variance=noise)
    expected = model.condition(X, Y).predict(GRID)
    assert likelihood == pytest.approx(model.log_marginal_likelihood(X, Y), rel=1e-8)
    assert_allclose(found["mean"], expected.mean, atol=1e-7)
    assert_allclose(found["variance"], expected.variance, atol=1e-7)


@pytest.mark.parametrize(
    ("options", "kernel_at"),
    [
        ("{}", RBF),
        ("{rough: true}", lambda ell: Matern(ell, nu=0.5)),
        ("{times: gram(linear(), X)}", lambda ell: RBF(ell) * Linear()),
        ("{plus: gram(linear(), X)}", lambda ell: RBF(ell) + Linear()),
    ],
)
def test_a_sweep_gives_the_likelihood_at_each_lengthscale(js, options, kernel_at):
    models = [(0.05, 0.1), (30, 1e-3), (0.7, 3), (0.05, 0.1)]
    found = js(
        "(sweep => models.map(model => sweep(...model)))"
        f"(lengthscaleSweep(distancesBetween(X), y, {options}))",
        X=X,
        y=Y,
        models=models,
    )
    expected = [GP(kernel_at(ell), noise).log_marginal_likelihood(X, Y) for ell, noise in models]
    assert_allclose(found, expected, rtol=1e-9)


def test_the_worked_example_without_noise(js):
    at_five = js("condition(rbf(), [4], [1]).predict([5])")
    assert_allclose([at_five["mean"], at_five["variance"]], [[0.606531], [0.632121]], atol=1e-6)


@every_kernel
def test_prior_paths_on_the_same_draws(js, script, kernel):
    order, z, (path,) = js(
        f"[coarseToFine(61), normals(61, 7), priorPaths({script}, xs, {{count: 1, seed: 7}})]",
        xs=GRID,
    )
    assert sorted(order) == list(range(61))
    L = np.linalg.cholesky(kernel(GRID[order]) + JITTER * np.eye(61))
    assert_allclose(np.array(path)[order], L @ z, atol=1e-6)


@pytest.mark.parametrize("noise", [0.0, 0.3])
def test_posterior_paths_have_the_posteriors_moments(js, noise):
    xs, count = GRID[::6], 4000
    paths = js(
        "condition(rbf(), X, y, {noiseVariance: noise, mean: 1}).paths(xs, {count}).join(';')",
        X=X,
        y=Y,
        xs=xs,
        noise=noise,
        count=count,
    )
    paths = np.loadtxt(paths.split(";"), delimiter=",")
    posterior = GP(RBF(), noise_variance=noise, mean=1).condition(X, Y)
    expected, covariance = posterior.predict(xs), posterior.covariance(xs)
    error = 4.5 / np.sqrt(count)  # standard errors
    assert np.all(abs(paths.mean(axis=0) - expected.mean) < error * expected.std + 1e-4)
    spread = np.sqrt(2) * np.outer(expected.std, expected.std)
    assert np.all(abs(np.cov(paths.T) - covariance) < error * spread + 1e-4)


def test_paths_morph_as_the_lengthscale_moves(js):
    paths = js(
        "geomspace(0.1, 10, 201).map(lengthscale => priorPaths(rbf({lengthscale}), xs)[0])", xs=GRID
    )
    assert abs(np.diff(paths, axis=0)).max() < 0.25  # a fresh draw would differ by about 3


def test_draws_are_normal_and_independent_between_seeds_and_streams(js):
    draws = np.array(js("range(9).map(i => normals(2000, i % 3, Math.floor(i / 3)))"))
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.001
    with_neighbours = np.vstack([draws, np.roll(draws, 1, axis=1)])
    assert abs(np.corrcoef(with_neighbours) - np.eye(18)).max() < 4.5 / np.sqrt(2000)
    assert js("normals(5, 0)") == draws[0, :5].tolist()


def test_histogram(js):
    values = np.r_[np.random.default_rng(0).normal(size=300), -2, 2]
    counts, edges = np.histogram(values, 16, (-2, 2))
    found = js("histogram(values, -2, 2, 16)", values=values)
    assert found["counts"] == counts.tolist()
    assert_allclose(found["centres"], (edges[:-1] + edges[1:]) / 2)


def test_the_gallery_holds_the_kernels_that_it_names(js):
    found = js(
        "Object.values(gallery(0.8, 3)).map(([kernel]) => gram(kernel, X))",
        "figures/kernel_gallery.js",
        X=X,
    )
    expected = [
        RBF(0.8),
        *(Matern(0.8, nu=nu) for nu in (2.5, 1.5, 0.5)),
        RationalQuadratic(0.8, alpha=0.5),
        Periodic(0.8, period=3),
        Linear(0.04, offset=0.2),
        RBF(3.2, 0.8) + Periodic(0.8, period=3, variance=0.2),
        RBF(3.2) * Periodic(0.8, period=3),
    ]
    assert_allclose(found, [kernel(X) for kernel in expected], atol=1e-12)


def test_the_ard_sample_has_the_ard_kernels_covariance(js):
    xs = np.linspace(0, 1, 4)
    one_draw_at_a_time = np.eye(16).reshape(16, 4, 4)
    root = js(
        "Zs.map(Z => gridSample([0.2, 0.9], xs, Z).flat())",
        "figures/ard_sample.js",
        Zs=one_draw_at_a_time,
        xs=xs,
    )
    points = [(x1, x2) for x2 in xs for x1 in xs]
    assert_allclose(np.transpose(root) @ root, RBF([0.2, 0.9])(points), atol=3 * JITTER)


def test_numbers_and_ticks_are_written_for_people(js):
    numbers = js("[0, -0.5, 0.12345, 12345.6, 1e-4, 2.5e7].map(value => formatNumber(value))")
    assert numbers == ["0", "−0.5", "0.123", "12,346", "10⁻⁴", "2.5×10⁷"]
    ticks = js("[[1990, 50000, 100000], [1e-4, 0.01, 1]].map(formatTicks)")
    assert ticks == [["1990", "50,000", "100,000"], ["10⁻⁴", "10⁻²", "1"]]
    assert js("[-0.004, -0.5].map(value => formatFixed(value, 2))") == ["0.00", "−0.50"]
    assert js("ticksOf({domain: [-0.25, 0.65]}, 5)") == [-0.2, 0, 0.2, 0.4, 0.6]
    assert js("ticksOf({domain: [0.01, 100], log: true}, 5)") == [0.01, 0.1, 1, 10, 100]


def test_a_curve_drawn_with_fewer_corners_misses_none_by_a_quarter_of_a_pixel(js):
    x = np.linspace(0, 600, 301)
    y = 80 * np.sin(x / 60) + 30 * (x > 400) * np.random.default_rng(0).normal(size=len(x))
    path = js("linePath({ x: Number, y: Number }, x, y)", x=x, y=y)
    corners = np.array([corner.split(",") for corner in path[1:].split("L")], dtype=float)
    assert len(corners) < 200
    np.testing.assert_allclose(np.interp(x, *corners.T), y, atol=0.25)
    turning = js("linePath({ x: Number, y: Number }, [0, 2, 1, 1, 1, 5], [0, 0, 0, 3, null, 1])")
    assert turning == "M0,0L2,0L1,0L1,3M5,1"
