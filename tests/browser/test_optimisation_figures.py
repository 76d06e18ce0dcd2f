import numpy as np
import pytest
from scipy.stats import norm

from gpcore import GP, RBF, live, log_expected_improvement, mc_expected_improvement

GAME = "figures/beat_improvement.js"
GRID = np.linspace(0, 1, 201)


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def test_log_ei_agrees_with_gpcore_from_the_far_tail_to_a_sure_gain(js):
    best = np.concatenate([-np.geomspace(1e-3, 1e6, 200), np.linspace(-3, 3, 121), [8, 50]])
    found = js("best.map((b) => logExpectedImprovement(0.3, 0.7, b))", best=best)
    np.testing.assert_allclose(found, log_expected_improvement(0.3, 0.7, best), 1e-11, 1e-11)


def test_the_normal_distribution_is_scipys(js):
    z = np.linspace(-37, 9, 461)
    np.testing.assert_allclose(js("z.map(normalCdf)", z=z), norm.cdf(z), rtol=1e-12)
    np.testing.assert_allclose(js("z.map(normalDensity)", z=z), norm.pdf(z), rtol=1e-12)


def test_the_hidden_functions_have_the_covariance_that_the_model_starts_with(js):
    x = [0.0, 0.04, 0.08, 0.2]
    values = js("range(4000).map((seed) => x.map(hiddenFunction(seed)))", GAME, x=x)
    kernel = RBF(live.BeatImprovement().lengthscale)
    np.testing.assert_allclose(np.cov(values, rowvar=False), kernel(x), atol=0.07)


def test_each_step_goes_where_gpcore_finds_the_greatest_ei(js, mount):
    figure = mount(live.BeatImprovement())
    for _ in range(5):
        X = figure.state["points"]
        y = js("X.map(hiddenFunction(seed))", GAME, X=X, seed=figure.state["seed"])
        p = GP(RBF(0.08), 1e-8).condition(X, y).predict(GRID)
        worth = log_expected_improvement(p.mean, p.std, min(y))
        figure.press("Let EI choose")
        assert worth[round(200 * figure.state["points"][-1])] == pytest.approx(worth.max())
    assert "level with EI" in figure.root.get_by_role("status").first.text_content()


def verdict(figure):
    return figure.root.locator(".gp-note").text_content()


def play_out(figure):
    while len(figure.state["points"]) < 15:
        figure.press("Let EI choose")


@pytest.fixture
def truth(js):
    """The starting function, on the grid."""
    return np.array(
        js("x.map(hiddenFunction(seed))", GAME, x=GRID, seed=live.BeatImprovement().seed)
    )


def test_a_wrong_lengthscale_costs_the_minimum_and_a_new_function_is_a_new_game(mount, truth):
    figure = mount(live.BeatImprovement())
    start = figure.state
    play_out(figure)
    assert number(figure.readouts()["Best so far"]) == pytest.approx(truth.min(), abs=0.02)
    figure.set(lengthscale=0.3)
    assert "level with EI" in verdict(figure)

    figure.press("Reset")
    figure.type("lengthscale", "0.3")
    play_out(figure)
    assert number(figure.readouts()["Best so far"]) > truth.min() + 1
    assert "would lead by" in verdict(figure)
    assert "off the chart" not in verdict(figure)

    figure.set(reveal=True, lengthscale=0.08)
    figure.press("New function")
    assert figure.state == start | {"seed": start["seed"] + 1}
    figure.press("Let EI choose")
    figure.press("Reset")
    assert figure.state == start | {"seed": start["seed"] + 1}
    figure.press("New function")
    assert figure.state["seed"] == start["seed"] + 2


def test_a_game_can_be_played_again_with_its_function_and_lengthscale(mount):
    figure = mount(live.BeatImprovement())
    figure.press("New function")
    figure.set(lengthscale=0.3)
    start = figure.state
    figure.press("Let EI choose")
    figure.press("Play again")
    assert figure.state == start


def test_a_phone_offers_no_evaluation_once_the_game_is_over(mount):
    figure = mount(live.BeatImprovement(), width=360, has_touch=True)
    offer = figure.root.get_by_role("button", name="Evaluate here")
    for count, offers in [(14, 1), (15, 0)]:
        figure.set(points=(np.arange(count) / 20).tolist())
        figure.page.touchscreen.tap(*figure.pixel(count / 16, 0))
        assert offer.count() == offers


@pytest.mark.parametrize(
    ("peek", "reload"),
    [(None, True), ("Undo", False), ("Reset", True), ("reveal", False), ("reveal", True)],
)
def test_a_lead_counts_only_if_it_is_earned(mount, truth, peek, reload):
    figure = mount(live.BeatImprovement())
    if peek == "reveal":
        figure.root.get_by_role("switch").dblclick()
    elif peek:
        figure.page.mouse.click(*figure.pixel(0.9, 0))
        figure.press(peek)
    if reload:
        figure.page.wait_for_function("!location.search")
        figure.page.reload()
    figure.page.mouse.click(*figure.pixel(GRID[truth.argmin()], 0))
    assert ("practice" if peek else "You lead EI") in verdict(figure)


def test_an_evaluation_stays_where_it_was_made(mount, truth):
    figure = mount(live.BeatImprovement())
    start, mouse = figure.state, figure.page.mouse
    mouse.click(*figure.pixel(0.25, truth[50]))
    figure.page.keyboard.press("Delete")
    mouse.down()
    mouse.move(*figure.pixel(0.4, 0))
    mouse.up()
    assert figure.state == start


def test_the_tails_slider_can_pass_the_last_draw_slowly(mount):
    figure = mount(live.ImprovementTail(), width=360, has_touch=True)
    rail, reached = figure.root.locator(".gp-rail"), []
    for x in range(190, 240, 2):
        rail.tap(position={"x": x, "y": 15})
        reached.append(figure.state["z"])
    assert reached[0] < -2.5 < -2.3 < reached[-1]
    assert np.diff(reached).max() <= 0.2 + 1e-9


def test_the_tail_shows_each_form_of_ei_reaching_zero_where_gpcore_does(mount):
    figure = mount(live.ImprovementTail())
    shown = number(figure.readouts()["From the draws"])
    assert shown == pytest.approx(mc_expected_improvement(0, 1, -1), rel=0.005)
    for z, zeros in [(-2.4, 0), (-2.5, 1), (-38, 1), (-39, 2)]:
        figure.set(z=z)
        readouts = figure.readouts()
        assert list(readouts.values()).count("0") == zeros
        expected = log_expected_improvement(0, 1, z)
        assert number(readouts["LogEI"]) == pytest.approx(expected, rel=0.005)
