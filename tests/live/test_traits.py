"""The Python side of a live figure: its traits, and the output that it gives."""

import re

import numpy as np
import pytest
from traitlets import TraitError

from gpcore import live
from gpcore.live.figure import LiveFigure
from gpcore.live.traits import Choice, Points, Seed, Slider, Switch

FIGURES = [value for value in vars(live).values() if isinstance(value, type)]


class Everything(LiveFigure):
    script = "lengthscale.js"
    description = "a < b </script>"

    width = Slider(1.0, 0.1, 10.0, label="Width", log=True)
    count = Slider(3, 1, 8, label="Count", integer=True)
    nu = Choice(0.5, {0.5: "rough", 1: "one", "rbf": "smooth"}, label="Kind")
    noisy = Switch(False, label="Noisy")
    points = Points([(1, 0)], x=(0, 10), y=(-1, 1), limit=3)
    inputs = Points([], x=(0, 1), limit=2)
    seed = Seed()


@pytest.mark.parametrize(
    ("name", "given", "kept"),
    [
        ("width", np.float32(0.5), 0.5),
        ("width", 10, 10.0),
        ("count", np.int64(8), 8),
        ("count", 2.0, 2),
        ("nu", np.float64(0.5), 0.5),
        ("nu", "rbf", "rbf"),
        ("noisy", np.True_, True),
        ("points", np.array([[0, -1], [10, 1]]), ((0.0, -1.0), (10.0, 1.0))),
        ("points", [], ()),
        ("inputs", [0, 1], (0.0, 1.0)),
    ],
)
def test_values_become_plain_python(name, given, kept):
    figure = Everything()
    setattr(figure, name, given)
    assert repr(getattr(figure, name)) == repr(kept)
    assert repr(getattr(Everything(**{name: given}), name)) == repr(kept)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("width", [0, 10.1, np.nan, np.inf, "1", None, True, [1]], "a number from 0.1 to 10"),
        ("count", [2.5, 9], "a whole number from 1 to 8"),
        ("seed", [-1, 10**6, 10**400], "a whole number from 0 to 999999"),
        ("nu", ["RBF", 2, True, None, np.ones(2)], "one of 0.5, 1, 'rbf'"),
        ("noisy", [1, "yes"], "True or False"),
        ("points", [[(0, 2)], [(0, np.nan)], [(0, 0)] * 4, [1, 0], [(0, 0), (0,)]], "at most 3"),
        ("points", [None, 3, "", {}, [("1", "0")]], r"at most 3 \(x, y\) pairs"),
        ("inputs", [[2], [(0, 0)], [0, 0, 0]], "at most 2 numbers from 0 to 1"),
    ],
)
def test_bad_values_are_refused_by_name(name, values, message):
    figure = Everything()
    before = getattr(figure, name)
    for value in values:
        with pytest.raises(TraitError, match=f"Everything.{name} must be {message}"):
            setattr(figure, name, value)
        with pytest.raises(TraitError, match=f"Everything.{name} must be {message}"):
            Everything(**{name: value})
    assert getattr(figure, name) == before


def test_an_unknown_setting_lists_those_there_are():
    with pytest.raises(TypeError, match=r"no setting 'length'\. It has: lengthscale, seed"):
        live.Lengthscale(length=1)


@pytest.mark.parametrize(("low", "high", "log"), [(1, 1, False), (2, 1, False), (0, 1, True)])
def test_a_slider_needs_a_range(low, high, log):
    with pytest.raises(ValueError, match="Width: a slider needs low < high"):
        Slider(1, low, high, label="Width", log=log)


def test_changes_in_the_browser_reach_observers_and_are_checked():
    figure, seen = Everything(), []
    figure.observe(lambda change: seen.append(change.new), "points")
    figure.set_state({"points": [[2, 1]]})
    assert seen == [((2.0, 1.0),)]
    with pytest.raises(TraitError):
        figure.set_state({"width": 99})


def test_output_has_a_widget_and_html_of_the_present_state_with_text_kept_as_text():
    figure = Everything()
    figure.width = 7.25
    output, _ = figure._repr_mimebundle_()
    assert output["application/vnd.jupyter.widget-view+json"]["model_id"] == figure.model_id
    assert '"width":7.25' in output["text/html"]
    assert output["text/html"].count("</script>") == 1
    assert "a &lt; b" in output["text/html"]


def test_display_adds_a_hidden_sentence_for_a_notebook_that_is_reopened(monkeypatch):
    outputs = []
    monkeypatch.setattr("gpcore.live.figure.display", lambda data, **_: outputs.append(data))
    Everything()._ipython_display_()
    widget, stand_in = outputs
    assert "application/vnd.jupyter.widget-view+json" in widget
    assert "hidden>Choose Run All Cells" in stand_in["text/html"]


@pytest.mark.parametrize("kind", FIGURES)
def test_every_figure_is_light_and_self_contained(kind):
    html = kind()._repr_mimebundle_()[0]["text/html"]
    # One figure carries the study's runs, so its allowance goes by their number.
    runs = sum(len(arm["runs"]) for arm in kind().data().get("arms", []))
    assert len(html.encode()) < max(250_000, 100_000 + 190 * runs)
    namespaces = {"http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"}
    assert set(re.findall(r"https?://[^\s\"]+", html)) == namespaces


@pytest.mark.parametrize("kind", FIGURES)
def test_no_trait_hides_a_part_of_the_widget(kind):
    assert not kind._state_traits().keys() & set(dir(LiveFigure))
