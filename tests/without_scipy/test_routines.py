"""Each routine of the page's stand-in for gpcore/_scipy.py, against SciPy's."""

import ast
from pathlib import Path

import numpy as np
import pytest
from in_page import without_scipy as ours
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen, rosen_der

from gpcore import RBF, Matern
from gpcore import _scipy as scipys

EDGES = [0.0, -0.0, np.inf, -np.inf, np.nan]
RULES = {"pgtol": 0.0, "factr": 0.0, "maxiter": 12, "maxls": 20}


def test_it_offers_just_what_the_package_imports():
    trees = (ast.parse(path.read_bytes()) for path in Path(scipys.__file__).parent.rglob("*.py"))
    imported = {
        alias.name
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module == "gpcore._scipy"
        for alias in node.names
    }
    assert imported == set(ours.__all__)


@pytest.mark.parametrize("name", ["erfcx", "expit", "log_ndtr", "ndtr"])
def test_a_function_of_the_real_line_agrees_into_both_tails(name):
    rng = np.random.default_rng(0)
    sizes = 10 ** rng.uniform(-300, 300, 500)
    x = np.concatenate([rng.uniform(-40, 40, 4000), rng.normal(size=995), sizes, -sizes, EDGES])
    with np.errstate(invalid="ignore"):
        found = getattr(ours, name)(x.reshape(2, -1))
    assert_allclose(found, getattr(scipys, name)(x.reshape(2, -1)), rtol=5e-13, atol=1e-300)
    assert isinstance(getattr(ours, name)(1), float)
    assert getattr(ours, name)(np.empty((0, 2))).shape == (0, 2)


def test_erfcx_keeps_the_digits_that_log_ei_cancels():
    x = np.random.default_rng(0).uniform(0, 30, 2000)
    assert_allclose(ours.erfcx(x), scipys.erfcx(x), rtol=3e-15)


def test_the_normal_quantile_agrees_up_to_and_beyond_its_bounds():
    rng = np.random.default_rng(0)
    tails = 10 ** rng.uniform(-300, 0, 500), 1 - 10 ** rng.uniform(-16, 0, 500)
    p = np.concatenate([rng.random(500), *tails, EDGES, [0.5, 1.0, -0.1, 1.1]])
    assert_allclose(ours.ndtri(p), scipys.ndtri(p), rtol=1e-14)


def test_the_gamma_quantile_agrees():
    rng = np.random.default_rng(0)
    shape = np.append(10 ** rng.uniform(-1, 4, 20), [1e6, 1e8, 1e15])[:, None]
    p = [1e-4, 0.5, 0.999]
    assert_allclose(ours.gammaincinv(shape, p), scipys.gammaincinv(shape, p), rtol=1e-8)
    assert_allclose(ours.gammaincinv([1e-3, 1e-5], 0.5), scipys.gammaincinv([1e-3, 1e-5], 0.5))


def test_students_quantile_agrees():
    df, p = np.array([0, 1, 2, 2.5, 9, 19, 300, 1e6])[:, None], [1e-12, 0.3, 0.5, 0.975, 1 - 1e-9]
    assert_allclose(ours.stdtrit(df, p), scipys.stdtrit(df, p), rtol=1e-9, atol=1e-15)


def covariance(seed, noise):
    rng = np.random.default_rng(seed)
    X = rng.random((rng.choice([1, 2, 35, 36, 37, 72, 130]), rng.integers(1, 4)))
    return (RBF, Matern)[seed % 2](10 ** rng.uniform(-1, 0.5))(X) + noise * np.eye(len(X)), rng


@pytest.mark.parametrize("noise", [1.0, 1e-4, 1e-8, 1e-11])
def test_solves_and_inverses_are_as_accurate_as_the_matrix_allows(noise):
    for seed in range(25):
        A, rng = covariance(seed, noise)
        L, error = scipys.factor(A.copy()), 2e-15 * np.linalg.cond(A)
        B = rng.normal(size=(len(A), rng.integers(1, 40)))
        for name, arguments in [
            ("factor", [A]),
            ("invert_factored", [L]),
            ("solve_lower", [L, B]),
            ("solve_factored", [L, B]),
            ("solve_factored", [L, B[:, 0]]),
        ]:
            expected = getattr(scipys, name)(*(each.copy() for each in arguments))
            found = getattr(ours, name)(*arguments)
            assert found.shape == expected.shape
            assert np.abs(found - expected).max() <= error * np.abs(expected).max(), (name, seed)
        # Backward stability, which multiplying by an inverse would lose.
        X = ours.solve_factored(L, A @ B)
        assert np.abs(A @ X - A @ B).max() <= 1e-14 * (np.abs(A) @ np.abs(X)).max()


@pytest.mark.parametrize("kernel", [RBF(0.1), RBF(0.5), Matern(0.5, nu=2.5)], ids=str)
@pytest.mark.parametrize("n", [100, 200])
def test_the_inverse_serves_a_fit_to_sorted_points_with_almost_no_noise(kernel, n):
    L = scipys.factor(kernel(np.linspace(0, 1, n)) + 1e-11 * np.eye(n))
    inverse = ours.invert_factored(L)
    assert_allclose(inverse.diagonal(), scipys.invert_factored(L).diagonal(), rtol=1e-9)
    # 1ᵀA⁻¹1, whose terms are 10¹⁰ times as large, against a sum of squares that cancels nothing.
    assert_allclose(inverse.sum(), (scipys.solve_lower(L, np.ones((n, 1))) ** 2).sum(), rtol=3e-3)


def test_a_matrix_that_is_not_positive_definite_has_no_factor():
    for module in (ours, scipys):
        assert module.factor(np.ones((2, 2))) is None
        assert module.solve_lower(module.factor(np.empty((0, 0))), np.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize(("n", "m", "d"), [(0, 3, 2), (3, 0, 2), (90, 70, 40), (400, 400, 2)])
def test_distances_keep_their_digits_far_from_the_origin(n, m, d):
    rng = np.random.default_rng(n)
    X1, X2 = 1e9 + rng.random((n, d)), 1e9 + rng.random((m, d))
    assert_allclose(ours.squared_distances(X1, X2), scipys.squared_distances(X1, X2), rtol=1e-14)
    with pytest.raises(ValueError, match="columns"):
        ours.squared_distances(X1[:, :1], np.ones((2, 3)))


@pytest.mark.parametrize("d", [1, 2, 40, 1111])
def test_sobol_points_are_the_same(d):
    engines = [each.sobol_engine(d, np.random.default_rng(d)) for each in (ours, scipys)]
    for n, skipped in [(1, 0), (0, 0), (37, 0), (512, 70_000), (3, 1)]:
        assert_array_equal(*(engine.random(n) for engine in engines))
        engines = [engine.fast_forward(skipped) for engine in engines]


def test_more_dimensions_than_the_table_holds_are_refused():
    with pytest.raises(ValueError, match=r"at most 1,111.*notebook"):
        ours.sobol_engine(1112, np.random.default_rng(0))


def problem(seed):
    """Bowls, valleys and waves, in boxes that cut them, from starts that may lie on a bound."""
    rng = np.random.default_rng(seed)
    n = rng.choice([2, 3, 10, 60])
    Q, centre, size = rng.normal(size=(n, n)), rng.normal(size=n), 10 ** rng.uniform(-2, 1)
    shape = [
        lambda x: (np.sum((Q @ (x - centre)) ** 2), 2 * (Q @ (x - centre)) @ Q),
        lambda x: (rosen(x), rosen_der(x)),
        lambda x: (np.sin(Q @ x).sum(), np.cos(Q @ x) @ Q),
        lambda x: (np.hypot(0.1, x - centre).sum(), (x - centre) / np.hypot(0.1, x - centre)),
    ][seed % 4]
    low, high = -rng.uniform(0, 3, n), rng.uniform(0, 3, n)
    high[0] = low[0] if seed % 7 == 0 else high[0]
    return lambda x: tuple(size * each for each in shape(x)), rng.normal(size=n), (low, high)


def path(module, seed, stop_after=np.inf, **rules):
    (loss, start, bounds), points, values = problem(seed), [], []

    def watched(x):
        assert (x == x.clip(*bounds)).all()
        points.append(x.copy())
        return loss(x)

    def should_stop(value):
        values.append(value)
        return len(values) >= stop_after

    return *module.lbfgsb(watched, start, bounds, should_stop, **RULES | rules), np.array(points)


@pytest.mark.parametrize("rules", [{}, {"stop_after": 2}, {"maxls": 1}, {"factr": 1e13}])
def test_lbfgsb_tries_the_points_that_scipys_tries(rules):
    for seed in range(60):
        found, expected = (path(module, seed, pgtol=1e-4, **rules) for module in (ours, scipys))
        # SciPy's updates its factors step by step, and misses one after aiming at a corner of the
        # box. Its next step is then a poorer one, and the two part.
        corners = (np.equal(expected[2][:, None], problem(seed)[2]).any(axis=1)).all(axis=1)
        if corners[2:].any():
            n = 3 + corners[2:].argmax()
            found, expected = ((0, 0, points[:n]) for *_, points in (found, expected))
        assert_allclose(found[2], expected[2], atol=1e-6, err_msg=f"seed {seed}")
        assert_allclose(found[0], expected[0], atol=1e-6)
        assert found[1] == expected[1]


def test_lbfgsb_ends_where_no_derivative_leads_downhill():
    for seed in range(24):
        loss, _, bounds = problem(seed)
        x, *_ = path(ours, seed, maxiter=3000)
        assert np.abs((x - loss(x)[1]).clip(*bounds) - x).max() < 1e-3


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_lbfgsb_stays_where_the_loss_is_finite(value):
    def loss(x):
        return (value, np.full(1, value)) if x[0] > 0.5 else (-x[0], -np.ones(1))

    x, _ = ours.lbfgsb(loss, np.zeros(1), (np.zeros(1), np.ones(1)), lambda _: False, **RULES)
    assert 0 <= x[0] <= 0.5
