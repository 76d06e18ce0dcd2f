"""Chapter 8's live figures and their mathematics, held to gpcore."""

import numpy as np
import pytest
from playwright.sync_api import Error

from gpcore import Matern, greedy_information_gain, information_gain, information_gain_ceiling, live

CANDIDATES = np.linspace(0, 1, 1001)


@pytest.mark.parametrize("noise_variance", [0.01, 1, 4])
@pytest.mark.parametrize("d", [1, 3])
def test_greedy_selection(js, d, noise_variance):
    X = np.random.default_rng(d).random((80, d))
    found = js(
        "greedyInformationGain(matern({ lengthscale: 0.4, variance: 2 }), X, 25, noise)",
        X=X,
        noise=noise_variance,
    )
    expected = greedy_information_gain(Matern(0.4, variance=2), X, 25, noise_variance)
    assert found["indices"] == expected.indices.tolist()
    np.testing.assert_allclose(found["gain"], expected.gain, rtol=1e-10)


def test_greedy_selection_needs_enough_candidates(js):
    with pytest.raises(Error, match="only 2 candidates"):
        js("greedyInformationGain(rbf(), [0, 1], 3, 1)")


def test_a_symmetric_design_keeps_its_side_as_the_lengthscale_moves(js):
    fourth = js(
        """geomspace(0.01, 0.4, 60).map((lengthscale) =>
          X[greedyInformationGain(matern({ lengthscale }), X, 4, 0.1).indices[3]])""",
        X=CANDIDATES,
    )
    assert max(fourth) < 0.5


def test_ceiling(js):
    assert js("gainUpperBound(7, 0.3)") == pytest.approx(information_gain_ceiling(7, 0.3))


def test_the_gain_curve_shows_the_normalised_gain(mount):
    figure = mount(live.GainCurve(n=20))
    for lengthscale, noise_variance in [(0.5, 1), (0.1, 1), (0.03, 1), (0.3, 0.05)]:
        figure.set(lengthscale=lengthscale, noise_variance=noise_variance)
        gain = greedy_information_gain(Matern(lengthscale), CANDIDATES, 20, noise_variance).gain[-1]
        eta = gain / information_gain_ceiling(20, noise_variance)
        shown = figure.readouts()
        # Three figures are shown, and ties between candidates may fall differently.
        assert float(shown["Gain"]) == pytest.approx(gain, rel=5e-3)
        assert float(shown["Normalised gain η"]) == pytest.approx(eta, rel=5e-3)


def test_a_new_function_leaves_the_gain_alone(mount):
    figure = mount(live.GainCurve())
    drawing, readouts = figure.drawing(), figure.readouts()
    figure.press("New function")
    assert figure.drawing() != drawing
    assert figure.readouts() == readouts


@pytest.mark.parametrize(
    ("points", "verdict"),
    [
        ([0.2, 0.3, 0.4, 0.75], "The greedy rule leads"),
        ([0, 1 / 3, 2 / 3, 1], "These points beat the greedy rule"),
        ([0.5, 1, 0], "You are level"),
        ([0.4], "A first point gains the same"),
        ([0, 1], "No contest"),
    ],
)
def test_the_game_is_scored_fairly(mount, points, verdict):
    figure = mount(live.BeatGreedy(lengthscale=0.3, points=points))
    expected = {
        "You": information_gain(Matern(0.3), points, 0.1)[-1],
        "Greedy": greedy_information_gain(Matern(0.3), CANDIDATES, len(points), 0.1).gain[-1],
    }
    shown = {name: float(text) for name, text in figure.readouts().items()}
    assert shown == pytest.approx(expected, abs=0.006)
    assert verdict in figure.root.locator(".gp-note").text_content()
