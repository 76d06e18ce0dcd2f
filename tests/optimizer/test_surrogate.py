"""The default model: its choice of scale, and its answers in the user's units."""

import pickle
import sys

import numpy as np
import pytest

from gpcore import Integer, Optimizer, fit, objectives, recipes
from gpcore.fitting.transforms import ShiftedLogarithm, worse_half_ranked

pytestmark = pytest.mark.filterwarnings("error", "ignore:row .* counting from 0")

CUBE = [(0, 1)] * 3
POINTS = np.random.default_rng(0).random((40, 3))


def bowl(x):
    return ((np.asarray(x) - 0.25) ** 2).sum(axis=-1)


def penalised(penalty, edge=1.2):
    return lambda x: np.where(x[..., 0] + x[..., 1] > edge, penalty, bowl(x))


def told(y, y_variance=None, **options):
    optimizer = Optimizer(CUBE, seed=0, **options)
    optimizer.tell(POINTS, y, y_variance)
    return optimizer


@pytest.mark.parametrize(
    "f",
    [
        penalised(1e6),
        penalised(30),
        penalised(sys.float_info.max),
        penalised(1e9, edge=0.8),
        lambda x: bowl(x) + 1e5 * max(x[0] + x[1] - 1, 0),
        lambda x: 1e6 + x.sum() if x[0] + x[1] > 0.8 else bowl(x),
        lambda x: np.expm1(15 * bowl(x)),
    ],
    ids=["penalty", "small", "largest float", "most of the box", "graded", "sloping", "decades"],
)
@pytest.mark.slow
def test_bad_values_do_not_hide_the_minimum(f):
    # Random search would need some 7,000 runs to come this close.
    assert bowl(Optimizer(CUBE, seed=0).run(f, 35).x) < 1e-3


def test_batches_from_candidates_see_past_a_penalty():
    f, candidates = penalised(1e6), np.random.default_rng(1).random((2000, 3))
    optimizer = Optimizer(CUBE, seed=0)
    for _ in range(8):
        X = optimizer.ask(4, candidates)
        optimizer.tell(X, f(X))
    assert optimizer.best.fun <= np.sort(f(candidates))[2]


@pytest.mark.parametrize("f", [penalised(1e6), lambda x: np.exp(15 * bowl(x))])
def test_neither_the_sign_nor_the_units_of_y_matter(f):
    down, up = told(f(POINTS)), told(-500 - 20 * f(POINTS), maximize=True)
    assert up.model.predict(POINTS).mean == pytest.approx(
        -500 - 20 * down.model.predict(POINTS).mean, 1e-3
    )
    assert up.ask() == pytest.approx(down.ask(), abs=1e-3)


def test_the_model_answers_in_the_users_units_and_survives_a_pickle():
    optimizer = told(penalised(1e6)(POINTS) - 7)
    near = 0.25 + np.random.default_rng(1).uniform(-0.1, 0.1, (20, 3))
    p = optimizer.model.predict(near)
    assert (np.abs(p.mean - (bowl(near) - 7)) < 3 * p.std).all()
    assert p.std.max() < bowl(POINTS).std()
    assert optimizer.recommend().mean == pytest.approx(optimizer.best.fun, abs=0.02)
    copy = pickle.loads(pickle.dumps(optimizer))
    assert list(copy.model.predict(near).mean) == list(p.mean)
    assert list(copy.ask()) == list(optimizer.ask())


def test_values_too_small_to_square_do_no_harm():
    optimizer = told(np.exp(700 * (bowl(POINTS) / bowl(POINTS).max() - 1)))
    assert np.isfinite(optimizer.model.predict(POINTS / 2).std).all()
    assert list(optimizer.recommend().x) == list(optimizer.best.x)


def test_the_first_penalty_counts_as_a_failed_run_at_once_and_is_named():
    X = np.random.default_rng(0).random((30, 20))
    optimizer, failed = (Optimizer([(0, 1)] * 20, seed=0) for _ in range(2))
    for each, value in ((optimizer, 1e8), (failed, np.nan)):
        each.tell(X, bowl(X))
        each.ask()
        each.tell(np.ones(20), value)
    assert optimizer.model.predict(X / 2).mean == pytest.approx(
        failed.model.predict(X / 2).mean, 0.01
    )
    assert (optimizer.model.outliers, failed.model.outliers) == ((30,), ())


def test_a_named_recipe_has_no_transform():
    y = penalised(1e6)(POINTS)
    targets = told(y, recipe=recipes.dim_scaled_rbf).model.posterior.y
    assert targets == pytest.approx((y - y.mean()) / y.std(ddof=1))


@pytest.mark.parametrize("sign", [1, -1])
def test_each_transform_increases_and_can_be_undone(sign):
    y = sign * np.append(np.random.default_rng(0).lognormal(0, 3, 20), [1e6, 1e6])
    between = np.sort(np.concatenate([y, y / 3, y - sign, 2 * y]))
    for transform in worse_half_ranked(y, sign), ShiftedLogarithm.over(y, sign * 4.5):
        assert (np.diff(transform.forward(np.unique(between))) > 0).all()
        assert transform.inverse(transform.forward(between)) == pytest.approx(between)


@pytest.mark.parametrize("seed", range(3))
def test_on_exact_data_the_best_run_is_recommended(seed):
    optimizer = Optimizer([(-2, 2)] * 2, seed=seed)
    optimizer.run(lambda x: 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2, 25)
    assert list(optimizer.recommend().x) == list(optimizer.best.x)


@pytest.mark.parametrize("y_variance", [None, 0.01])
def test_a_lucky_run_is_not_recommended_even_beside_a_penalty(y_variance):
    rng = np.random.default_rng(0)
    x = np.linspace(0, 1, 61)
    y = np.where(x > 0.8, 1e6, 4 * (x - 0.3) ** 2 + rng.normal(0, 0.1, 61))
    y[33] = y.min() - 0.01
    optimizer = Optimizer([(0, 1)])
    optimizer.tell(x, y, y_variance)
    assert optimizer.recommend().x[0] == pytest.approx(0.3, abs=0.12)


def test_a_bowl_of_many_inputs_is_not_ranked():
    f = objectives.sum_squares(40, shifted=True)
    optimizer = Optimizer(f.bounds, seed=0)
    optimizer.run(f, 30, progress=False)
    assert "ranks" not in str(optimizer.model)


@pytest.mark.parametrize("maximize", [False, True])
def test_told_an_ordinary_table_its_model_is_that_of_fit(maximize):
    y = np.exp(2 * bowl(POINTS) + np.random.default_rng(1).normal(0, 0.2, 40))
    optimizer = told(y, maximize=maximize)
    optimizer.ask(2)
    ours, theirs = (m.predict(POINTS / 2) for m in (optimizer.model, fit(POINTS, y, bounds=CUBE)))
    assert np.array(ours.interval()) == pytest.approx(np.array(theirs.interval()))


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("call", [Optimizer.ask, Optimizer.recommend])
def test_a_slip_is_named_by_its_row_among_all_the_runs(call, maximize):
    y = 40 + 9 * bowl(POINTS) + np.random.default_rng(1).normal(0, 0.2, 40)
    y[2], y[23] = np.nan, 10 * y[23]
    optimizer = told(y, maximize=maximize)
    with pytest.warns(RuntimeWarning, match=r"^row 23 \(y = [\d.]+\), counting") as caught:
        call(optimizer)
    assert caught[0].filename == __file__
    assert optimizer.model.outliers == (23,)


@pytest.mark.parametrize("seed", range(2))
def test_runs_that_cluster_at_the_optimum_do_not_make_the_first_ones_stand_out(seed):
    optimizer = Optimizer({"a": Integer(0, 1000), "b": Integer(0, 5)}, seed=seed)
    optimizer.run(f := lambda x: abs(x["a"] - 300) + 10 * x["b"], 20)
    for _ in range(20):
        optimizer.tell(x := optimizer.ask(), f(x))
        assert optimizer.model.outliers == ()


@pytest.mark.parametrize("result", [(1.0, np.ones(3)), (1.0, 2.0)])
def test_an_objective_that_returns_a_pair_is_told_so(result):
    with pytest.raises(ValueError, match="f must return one number"):
        Optimizer(CUBE).run(lambda x: result, 1)


def test_a_rough_function_that_has_repeated_itself_exactly_is_not_repeated_again():
    values = np.random.default_rng(0).normal(0, 1, 30) + np.arange(30) / 5
    runs = [0, 0, *range(1, 30, 2)]
    for _ in range(4):  # a new optimiser each time, as in a campaign that lives in a file
        optimizer = Optimizer({"n": Integer(0, 29)}, seed=0)
        optimizer.tell([{"n": n} for n in runs], values[runs])
        assert optimizer.model.noise_variance > 0.1
        runs.append(optimizer.ask()["n"])
    assert len(set(runs)) == len(runs) - 1
