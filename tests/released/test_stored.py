import copy
import io
import json
import pickle
import pickletools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas import DataFrame
from pandas.testing import assert_frame_equal

import gpcore
from gpcore import _stored
from gpcore.studies import Settings, storage

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
EXPECTED_2 = json.loads((HERE / "expected-2.json").read_text())
EXPECTED_3 = json.loads((HERE / "expected-3.json").read_text())
PICKLES = sorted(path.name for path in HERE.glob("*.pickle"))


def opened(name):
    return pickle.loads((HERE / name).read_bytes())


def stored_again(value):
    return pickle.loads(pickle.dumps(value))


def test_a_pickled_optimizer_has_all_its_runs_and_goes_on():
    optimizer = pickle.loads((HERE / "optimizer.pickle").read_bytes())
    assert_array_equal(optimizer.X, EXPECTED["X"])
    assert_array_equal(optimizer.y, np.array(EXPECTED["y"], dtype=float))
    assert optimizer.searches == EXPECTED["searches"]
    before = optimizer.best.fun
    assert before == np.nanmax(optimizer.y)

    found = optimizer.run(lambda x: -((x[0] - 0.3) ** 2) - (x[1] - 7) ** 2 / 100, 12)
    assert len(np.unique(found.X, axis=0)) == 21
    assert found.fun > before
    assert found.x == pytest.approx([0.3, 7], rel=0.1)
    assert_array_equal(pickle.loads(pickle.dumps(optimizer)).X, found.X)


@pytest.mark.parametrize("which", range(3))
def test_a_pickled_fit_predicts_what_it_did(which):
    fitted = pickle.loads((HERE / "fits.pickle").read_bytes())[which]
    expected, prediction = EXPECTED["fits"][which], fitted.predict([[12, 0.5], [33, -1]])
    assert_allclose([prediction.mean, prediction.std], [expected["mean"], expected["std"]], 1e-4)
    assert fitted.noise_variance == pytest.approx(expected["noise_variance"])
    assert fitted.log_posterior == expected["log_posterior"]
    assert fitted.X.shape == (12, 2)
    assert fitted.leave_one_out().mean.shape == fitted.y.shape
    assert repr(fitted).startswith("Fit(n=12, d=2")


@pytest.mark.parametrize("convert", [lambda value: value, stored_again, copy.deepcopy])
@pytest.mark.parametrize("which", range(3))
def test_an_optimizer_of_version_2_suggests_what_it_would_have(which, convert):
    optimizer = convert(opened("optimizers-2.pickle")[which])
    expected = EXPECTED_2["optimizers"][which]
    assert_array_equal(optimizer.X, expected["X"])
    assert_array_equal(optimizer.y, np.array(expected["y"], dtype=float))
    assert optimizer.searches == expected["searches"]
    assert_frame_equal(DataFrame(optimizer.ask(2)), DataFrame(expected["next"]), rtol=1e-3)


@pytest.mark.parametrize("convert", [lambda value: value, stored_again])
@pytest.mark.parametrize("which", range(3))
def test_a_fit_of_version_2_predicts_what_it_did(which, convert):
    fitted, expected = convert(opened("fits-2.pickle")[which]), EXPECTED_2["fits"][which]
    prediction = fitted.predict(expected["at"], noisy=True)
    assert_allclose([prediction.mean, prediction.std], [expected["mean"], expected["std"]], 1e-6)
    assert_array_equal(fitted.y, expected["y"])
    assert (len(fitted.draws), fitted.r_hat) == (expected["draws"], expected["r_hat"])
    assert fitted.noise_variance == pytest.approx(expected["noise_variance"])
    assert fitted.log_posterior == expected["log_posterior"]


def assert_says(model, at, said):
    for name, p in {"latent": model.predict(at), "noisy": model.predict(at, noisy=True)}.items():
        assert_allclose([p.mean, p.std, *p.interval()], said[name], rtol=1e-4, atol=1e-7)
    assert_allclose(model.lengthscales, said["lengthscales"], rtol=1e-4)
    assert_allclose(model.sample(at, 3, 0), said["paths"], rtol=1e-4, atol=1e-7)
    assert model.noise_variance == pytest.approx(said["noise_variance"], rel=1e-4)


@pytest.mark.parametrize("convert", [lambda value: value, stored_again])
@pytest.mark.parametrize("which", range(5))
def test_a_fit_of_version_3_predicts_what_it_did_rows_left_out_included(which, convert):
    fitted, expected = convert(opened("fits-3.pickle")[which]), EXPECTED_3["fits"][which]
    assert_says(fitted, expected["at"], expected["said"])
    assert_array_equal(fitted.y, expected["y"])
    assert list(fitted.outliers) == expected["outliers"]


def test_rows_that_a_fit_of_version_3_left_out_have_no_say_in_its_cross_validation():
    fitted = next(each for each in opened("fits-3.pickle") if each.outliers)
    slips = np.isin(np.arange(len(fitted.y)), fitted.outliers)
    p, q = (each.leave_one_out() for each in (fitted, replace(fitted, y=fitted.y + 1e3 * slips)))
    assert_allclose(p.interval(), q.interval())
    assert np.abs(p.mean - fitted.y)[~slips].mean() < 0.3 * fitted.y[~slips].std()


def test_a_fit_of_version_3_can_be_checked():
    assert opened("fits-3.pickle")[2].check().beats["mean"]


@pytest.mark.parametrize("convert", [lambda value: value, stored_again])
@pytest.mark.parametrize("which", range(4))
def test_an_optimizer_of_version_3_predicts_and_suggests_what_it_would_have(which, convert):
    optimizer = convert(opened("optimizers-3.pickle")[which])
    expected = EXPECTED_3["optimizers"][which]
    assert_array_equal(optimizer.y, expected["y"])
    assert_says(optimizer.model, expected["at"], expected["said"])
    assert optimizer.recommend()[1:] == pytest.approx(expected["recommended"], rel=1e-4)
    assert_frame_equal(DataFrame(optimizer.ask(2)), DataFrame(expected["next"]), atol=1e-3)


class OnlyArrays(pickle.Unpickler):
    def find_class(self, module, name):
        is_array = module.startswith("numpy") and "random" not in module
        assert is_array or (module, name) == ("gpcore", "restore"), f"{module}.{name}"
        return super().find_class(module, name)


@pytest.mark.parametrize("name", PICKLES)
def test_what_was_stored_is_stored_again_as_plain_data(name):
    assert OnlyArrays(io.BytesIO(pickle.dumps(opened(name)))).load()


def test_a_new_fit_and_optimizer_are_plain_data_and_go_on_as_they_would_have(tmp_path):
    rows = "".join(f"{t},{k},{t / 2 + 7 * k + t % 3}\n" for k in (1, 2) for t in range(20, 80, 10))
    (tmp_path / "t.csv").write_text(f"heat,kind,yield\n{rows}")
    table = gpcore.read_experiments(tmp_path / "t.csv", "yield", categories=["kind"])
    optimizer = gpcore.Optimizer({"heat": (20, 80), "kind": gpcore.Category([1, 2])}, seed=0)
    optimizer.tell(table.runs, table.y)
    optimizer.ask()
    both = gpcore.fit(table.runs, table.y), optimizer
    fitted, copied = OnlyArrays(io.BytesIO(pickle.dumps(both))).load()
    for ours, theirs in ((fitted, both[0]), (copied.model, optimizer.model)):
        assert_array_equal(
            ours.predict(table.runs).interval(), theirs.predict(table.runs).interval()
        )
    assert copied.ask(2) == optimizer.ask(2)


def test_they_open_in_a_program_that_has_not_imported_gpcore():
    code = "import pickle, sys; [pickle.load(open(name, 'rb')) for name in sys.argv[1:]]"
    subprocess.run([sys.executable, "-c", code, *PICKLES], cwd=HERE, check=True)


@pytest.mark.parametrize("name", PICKLES)
def test_a_new_pickle_names_no_module_inside_the_package(name):
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(opened(name)))]
    assert {word for word in words if str(word).startswith("gpcore")} == {"gpcore"}


@pytest.mark.parametrize("name", ["optimizer.pickle", "fits-2.pickle"])
def test_a_pickle_of_a_later_version_is_refused(name, monkeypatch):
    value = opened(name)
    with monkeypatch.context() as later:
        later.setattr(_stored, "VERSION", _stored.VERSION + 1)
        pickled = pickle.dumps(value)
    with pytest.raises(ValueError, match=r"a later gpcore.*upgrade"):
        pickle.loads(pickled)


class Labelled(gpcore.Optimizer):
    label = None


def test_a_subclass_and_the_users_own_attributes_survive():
    optimizer = Labelled([(0, 1)], seed=0)
    optimizer.label = {"gpcore": [1, 2]}
    restored = copy.deepcopy(optimizer)
    assert (type(restored), restored.label) == (Labelled, optimizer.label)
    assert_array_equal(restored.ask(), optimizer.ask())


def test_a_line_of_the_study_is_read_whole():
    (run,) = storage.read(HERE / "run.jsonl")
    assert isinstance(run.settings, Settings)
    line = json.loads((HERE / "run.jsonl").read_text())
    assert line["settings"].items() <= vars(run.settings).items()
    assert list(run.y) == line["y"]
    assert run.searches == ("climbed",) * 100
    assert (run.lengthscale, run.versions) == (line["lengthscale"], line["versions"])
