"""What the framework does for a figure, tried on the example in docs/live-figures.md."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

from gpcore import GP, RBF, live
from gpcore.live.bundle import ROOT

GUIDE = (Path(__file__).parents[2] / "docs" / "live-figures.md").read_text(encoding="utf-8")
TAGS = """root => [...root.querySelectorAll(".gp-grip")].map(grip =>
  getComputedStyle(grip, "::after").content
)"""
STAND_IN_MODEL = """async ([esm, css, values]) => {
  const url = URL.createObjectURL(new Blob([esm], { type: "text/javascript" }));
  const listeners = {};
  window.saved = [];
  window.model = {
    get: (name) => values[name],
    set(name, value) { values[name] = value; listeners[`change:${name}`]?.(); },
    on: (event, listener) => (listeners[event] = listener),
    save_changes: () => saved.push({ ...values }),
  };
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  (await import(url)).default.render({ model, el: document.querySelector("main") });
}"""


@pytest.fixture(scope="module")
def Example(tmp_path_factory):
    script = tmp_path_factory.mktemp("example") / "example.js"
    shared = Path(os.path.relpath(ROOT / "shared", script.parent)).as_posix()
    source = re.search(r"```js\n(.*?)```", GUIDE, re.S)[1]
    script.write_text(source.replace("../shared", shared), encoding="utf-8")
    namespace = {"__name__": "example"}
    exec(re.findall(r"```python\n(.*?)```", GUIDE, re.S)[1], namespace)
    namespace["Example"].script = str(script)
    return namespace["Example"]


def test_the_mouse_adds_and_drags_points_to_round_places_and_a_click_only_selects(mount, Example):
    figure = mount(Example())
    mouse = figure.page.mouse
    mouse.click(*figure.pixel(7.02, -1.98))
    assert figure.state["points"] == [[4, 1], [7, -2]]

    mouse.down()
    mouse.move(*figure.pixel(8.03, 9))
    mouse.up()
    assert figure.state["points"] == [[4, 1], [8, 3]]
    X, y = zip(*figure.state["points"], strict=True)
    expected = GP(RBF(), noise_variance=0.01).log_marginal_likelihood(X, y)
    assert figure.readouts() == {"log p(y)": f"−{-expected:.3g}"}

    mouse.dblclick(*figure.pixel(4, 1))
    assert figure.state["points"] == [[4, 1], [8, 3]]
    assert figure.evaluate(TAGS) == ['"(4, 1)"', "none"]
    figure.press("Remove point")
    assert figure.state["points"] == [[8, 3]]


@pytest.mark.parametrize("key", ["Space", "ArrowDown"])
def test_after_a_click_or_a_removal_the_keys_scroll_the_page(mount, Example, key):
    figure = mount(Example(points=[(2, 0), (4, 1)]))
    page = figure.page
    page.evaluate("document.body.style.paddingBottom = '3000px'")
    page.mouse.click(*figure.pixel(7, -2))
    page.mouse.click(*figure.pixel(4, 1))
    page.keyboard.press("Delete")
    page.keyboard.press("Delete")
    page.keyboard.press(key)
    page.wait_for_function("scrollY > 0")
    assert figure.state["points"] == [[2, 0], [7, -2]]


def test_the_keyboard_adds_moves_and_removes_points_in_round_steps(mount, Example):
    figure = mount(Example(points=[(3.99, 0.96)]))
    keyboard = figure.page.keyboard
    for key in ("ArrowRight", "ArrowUp"):
        figure.root.locator(".gp-grip").press(key)
    figure.root.get_by_role("button", name="Add point").press("Enter")
    for key in ("ArrowRight", "Shift+ArrowUp"):
        keyboard.press(key)
    assert figure.state["points"] == [[4, 1], [7.1, 1]]
    for key in ("Delete", "Shift+ArrowLeft", "ArrowDown", "Enter"):  # then from the probe
        keyboard.press(key)
    assert figure.state["points"] == [[4, 1], [4, -0.1]]


def test_undo_takes_back_a_whole_drag_a_removal_and_a_reset(mount, Example):
    figure = mount(Example())
    states = [figure.state]
    for edit in [
        lambda: figure.drag(figure.root.locator(".gp-grip"), 60, 40),
        lambda: figure.drag(figure.root.get_by_role("slider"), 90, 0),
        lambda: figure.press("Remove point"),
        lambda: figure.press("Reset"),
    ]:
        edit()
        assert figure.state != states[-1]
        states.append(figure.state)
    for state in reversed(states[:-1]):
        figure.page.keyboard.press("ControlOrMeta+z")
        assert figure.state == state
    figure.press("More")
    expect(figure.root.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_probe_checks_the_worked_example_of_chapter_5(mount):
    figure = mount(live.Conditioning(points=[(4, 1)]), has_touch=True)
    p = GP(RBF()).condition([4], [1]).predict([5])
    low, high = p.mean[0] + np.array([-1.96, 1.96]) * p.std[0]
    expected = {
        "input x": "5",
        "mean": f"{p.mean[0]:.3g}",
        "95% band": f"−{-low:.3g} to {high:.3g}",
        "standard deviation": f"{p.std[0]:.3g}",
        "variance": f"{p.variance[0]:.3g}",
    }
    plot = figure.root.locator(".gp-plot")
    plot.focus()
    assert figure.probe().items() >= expected.items()
    plot.press("Escape")
    assert figure.probe() == {}
    figure.page.mouse.move(*figure.pixel(5.02, -2))
    assert figure.probe().items() >= expected.items()

    figure.page.mouse.move(*figure.pixel(4.3, -2))
    figure.set(lengthscale=0.3)
    assert figure.probe()["mean"] == expected["mean"]


@pytest.mark.parametrize("lengthscale", [1, 0.15])
def test_between_the_corners_of_a_line_the_probe_shows_only_right_digits(
    mount, Example, lengthscale
):
    figure = mount(Example(lengthscale=lengthscale))
    for x in (3.8, 4.1, 4.2):
        figure.page.mouse.move(*figure.pixel(x, -2))
        expected = GP(RBF(lengthscale), 0.01).condition([4], [1]).predict([x]).mean[0]
        shown = figure.probe()["mean"]
        decimals = len(shown.partition(".")[2])
        assert float(shown) == approx(expected, abs=10**-decimals)
        assert decimals >= 2 or lengthscale < 1


def test_on_an_axis_of_steps_the_probe_reads_one_step_to_its_stored_digits(mount, Example):
    figure = mount(Example())
    figure.evaluate(
        """root => new gpLive.figure.Figure(root, (figure) => {
          const x = { label: "step", domain: [0, 120], integer: true };
          const panel = figure.panel({ x, y: { domain: [0, 20000] } });
          return () => {
            panel.line([59, 60, 61], [17500, 16922, 15000], { label: "median", digits: 2 });
            panel.points([60, 62], [16922, 2000], { label: "run", digits: 2 });
          };
        }, { name: "Steps", description: "", specs: [], start: {} }) && null"""
    )
    figure.page.mouse.move(*figure.pixel(60, 2000))
    assert figure.probe() == {"step": "60", "median": "17,000", "run": "(60, 17,000)"}


def test_the_probe_reads_a_heat_map_cell_by_cell(mount):
    figure = mount(live.Lengthscale())
    figure.page.mouse.move(*figure.pixel(2.1, 3.1, panel=2))
    assert figure.probe() == {"x′": "2.1", "x": "3.1", "k": "0.607"}
    for key in ("ArrowRight", "ArrowUp"):
        figure.root.locator(".gp-plot").last.press(key)
    assert figure.probe() == {"x′": "2.3", "x": "2.9", "k": f"{RBF()([0], [0.6]).item():.3g}"}


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ({"domain": [-3, 3]}, [-0.1, 0, 0.1]),
        ({"domain": [0.5, 6.5], "integer": True}, [4, 5, 6, 6]),
        ({"domain": [0.1, 20], "log": True}, [0.9, 0.95, 1, 1.05]),
        ({"domain": [-45, 2], "compress": 3}, [-2.5, -2.4, -2.3]),
    ],
)
def test_steps_along_an_axis_are_round(js, axis, values):
    steps = "values.map((_, i) => makeScale(axis, 0, 300).step(values[0], i))"
    assert js(steps, axis=axis, values=values) == values


def test_a_typed_value_is_taken_or_its_limits_are_named(mount, Example):
    figure = mount(Example())
    field, message = (
        figure.root.locator(".gp-controls .gp-value"),
        figure.root.locator(".gp-message"),
    )
    for text, value, refused in [
        ("0.3333", 0.3333, False),
        (" 2,5 ", 2.5, False),
        ("１．５", 1.5, False),
        ("long", 1.5, True),
        ("", 1.5, True),
        ("1e3", 10, True),
        ("99", 10, True),
    ]:
        figure.type("lengthscale", text)
        assert (figure.state["lengthscale"], field.input_value()) == (value, str(value))
        assert ("a number from 0.1 to 10" in message.text_content()) == refused, text
    figure.type("lengthscale", "1,000")
    assert figure.state["lengthscale"] == 10
    expect(message).to_have_text("Do you mean 1.0 or 1000? Type it that way.")


def test_a_value_between_stored_steps_becomes_the_one_that_is_drawn(js):
    spec = {"kind": "slider", "low": 10, "high": 120, "integer": True, "step": 10}
    assert js("[12, 25, 26, 119.6].map(n => constrain(spec, n))", spec=spec) == [10, 20, 30, 120]


def test_a_control_that_moves_another_says_so_and_puts_it_back(mount):
    figure = mount(live.Dimension())
    figure.evaluate("root => root.figure.adjust(({ scaled }) => scaled ? { dimension: 9 } : {})")
    start, switch = figure.state, figure.root.get_by_role("switch")
    switch.click()
    expect(figure.root.locator(".gp-message")).to_have_text("Dimension D is now 9.")
    switch.click()
    assert figure.state == start


def test_a_logarithmic_slider_stops_at_round_values(mount):
    reached = mount(live.Dimension()).evaluate(
        """root => Array.from({ length: 201 }, (_, position) => {
          const input = root.querySelector("[data-trait=lengthscale] [type=range]");
          input.value = position;
          input.dispatchEvent(new Event("input"));
          return root.figure.state.lengthscale;
        })"""
    )
    assert {0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 5} <= set(reached)
    assert np.all(np.diff(reached) > 0)


def test_a_finger_slides_or_taps_a_slider(mount, Example):
    figure = mount(Example(), width=360, has_touch=True, is_mobile=True)
    rail = figure.root.locator(".gp-rail")
    figure.swipe(rail, (rail.bounding_box()["width"] - 20) / 4, 5)
    assert figure.state["lengthscale"] == approx(10**0.5, rel=0.03)
    rail.tap(position={"x": 3, "y": 15})
    expect(figure.root.locator(".gp-controls .gp-value")).to_have_value("0.1")


def test_the_thumb_and_a_grip_keep_up_with_a_drag_and_their_text_follows(mount, Example):
    figure = mount(Example())
    thumb, grip, rail = figure.evaluate(
        """root => {
          root.dispatchEvent(new PointerEvent("pointerdown"));
          root.figure.set({ lengthscale: 10 ** 0.5, points: [[7, -2]] });
          const box = (part) => root.querySelector(part).getBoundingClientRect().toJSON();
          return [".gp-thumb", ".gp-grip", ".gp-rail"].map(box);
        }"""
    )
    assert thumb["right"] == approx(rail["x"] + 10 + 0.75 * (rail["width"] - 20), abs=0.5)
    centre = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    assert centre == approx(tuple(figure.pixel(7, -2)), abs=0.5)
    expect(figure.root.get_by_role("slider")).to_have_value("150")
    expect(figure.root.locator(".gp-grip")).to_have_attribute("data-at", "(7, −2)")


def test_marks_and_legend_entries_are_in_the_order_drawn_whatever_came_before(js):
    rng = np.random.default_rng(0)
    colours = ["ink", "prior", "data", "accent"]
    drawings = [
        [[str(rng.choice(colours)), bool(rng.integers(2))] for _ in range(rng.integers(7))]
        for _ in range(200)
    ]
    shown = js(
        """(panel => drawings.map(marks => {
          panel.begin();
          marks.forEach(([color, clip], i) => {
            panel.mark("path", { style: color, id: i }, { clip });
            panel.legend(color, clip ? "line" : "dot", { color });
          });
          panel.end();
          const all = (selector, read) => [...panel.element.querySelectorAll(selector)].map(read);
          const isClipped = (path) => path.parentNode.getAttribute("clip-path") !== "none";
          return [
            all("path[id]", path => [+path.id, path.getAttribute("style"), isClipped(path)]),
            all(".gp-key", key => [key.textContent, key.firstChild.matches(".gp-line")]),
          ];
        }))((p => (p.update({}), p))(new Panel({ x: axis, y: axis })))""",
        drawings=drawings,
        axis={"domain": [0, 1]},
    )
    for drawing, (marks, legend) in zip(drawings, shown, strict=True):
        assert marks == [[i, *mark] for i, mark in enumerate(drawing)]
        first = {}
        for colour, clip in drawing:
            first.setdefault(colour, [colour, clip])
        assert legend == list(first.values())


def test_a_full_figure_says_so(mount, Example):
    figure = mount(Example(points=[(1, 0)] * 12))
    figure.page.mouse.click(*figure.pixel(7, -2))
    assert figure.state["points"] == [[1, 0]] * 12
    expect(figure.root).to_contain_text("holds 12 points")


def test_a_handle_follows_a_click_or_a_sweep_of_the_mouse(mount):
    figure = mount(live.ArdSample())
    mouse = figure.page.mouse
    mouse.click(*figure.pixel(0.2, 0.9))
    assert [figure.state["x1"], figure.state["x2"]] == approx([0.2, 0.9], abs=0.01)
    mouse.move(*figure.pixel(0.8, 0.2))
    mouse.down()
    mouse.move(*figure.pixel(1.3, 0.4))
    assert [figure.state["x1"], figure.state["x2"]] == approx([1, 0.4], abs=0.01)


def test_a_logarithmic_slider_follows_the_mouse_and_says_its_value(mount):
    figure = mount(live.Lengthscale())
    slider = figure.root.get_by_role("slider", name="Lengthscale ℓ")
    figure.drag(slider, (slider.bounding_box()["width"] - 20) / 4, 0)
    assert figure.state["lengthscale"] == approx(10**0.5, rel=0.03)
    expect(slider).to_have_attribute("aria-valuetext", str(figure.state["lengthscale"]))


def test_the_numbers_catch_up_with_a_drag_that_pauses(mount, Example):
    figure = mount(Example())
    mouse, box = figure.page.mouse, figure.root.get_by_role("slider").bounding_box()
    before = figure.readouts()
    mouse.move(box["x"] + box["width"] / 2, box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + box["width"], box["y"] + 10, steps=3)
    expect(figure.root.locator(".gp-controls .gp-value")).to_have_value("10")
    mouse.up()
    mouse.move(*figure.pixel(4, 1))
    mouse.down()
    mouse.move(*figure.pixel(4, 2), steps=3)
    expect(figure.root.get_by_label("f(x), typed")).to_have_value("2")
    assert figure.readouts() != before


def test_labels_stay_text(mount, Example):
    markup = "</script><img src=x> $& <!--"
    figure = mount(type("Marked", (Example,), {"description": markup})())
    figure.evaluate(
        "({ figure }, text) => figure.overlay(() => figure.readout(text, text))", markup
    )
    figure.set(lengthscale=2)
    assert figure.root.locator(".gp-description").text_content() == markup
    assert figure.readouts()[markup] == markup


def test_a_notebooks_html_needs_nothing_from_the_page(mount, Example):
    figure = mount(Example())
    on_the_site = figure.drawing()
    figure.visit("about:blank")
    figure.page.set_content(
        f'<!doctype html><body style="margin: 16px">{Example()._repr_mimebundle_()[0]["text/html"]}'
    )
    assert figure.drawing() == on_the_site


def test_as_a_widget_the_drawing_and_the_model_follow_each_other(mount, Example):
    widget, figure = Example(), mount()
    values = widget._config["start"] | {"_config": widget._config}
    figure.page.evaluate(STAND_IN_MODEL, [widget._esm, widget._css, values])
    before = figure.drawing()
    figure.page.evaluate("model.set('lengthscale', 3)")
    assert figure.drawing() != before
    assert figure.page.evaluate("saved") == []

    figure.press("Add point")
    (saved,) = figure.page.evaluate("saved")
    assert (saved["lengthscale"], saved["points"]) == (3, [[4, 1], [7, 0]])
