"""What every figure that gpcore.live exports must do."""

import functools
import itertools
import json
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from gpcore import live
from tests.browser.conftest import CLEAR_OF_GRIPS, MISPLACED_TABLE

FIGURES = [value for value in vars(live).values() if isinstance(value, type)]
INPUTS = ":is(input:not(.gp-value), select)"
# These open a box, or take time to change the drawing. See test_play.py and test_playground.py.
TESTED_APART = ("Play", "Paste…", "Fit", "Swap", "Copy as code")
SMALL_PHONE = {"width": 360, "height": 640}
TOP_BAR = 56  # pixels that the site keeps for itself
# Before a swipe: Playwright takes what has scrolled under the sticky controls to be in view.
TO_THE_TOP = "scrollTo(0, 0)"

# The traits whose controls show something other than the state.
DISAGREEING = """root => [...root.querySelectorAll(".gp-controls [data-trait]")].filter(control => {
  const spec = root.figure.specs[control.dataset.trait];
  const value = root.figure.state[spec.name];
  const [input, ...others] = control.querySelectorAll("input, select");
  if (spec.kind === "switch") return input.checked !== value;
  if (spec.kind === "choice") {
    const index = input.selectedIndex ?? [input, ...others].findIndex(radio => radio.checked);
    return spec.options[index][0] !== value;
  }
  const thumb = gpLive.scales.makeScale({ ...spec, domain: [spec.low, spec.high] }, 0, input.max);
  const typed = Number(others[0].value.replace("−", "-"));
  return Math.abs(thumb(value) - input.value) > 1 || typed !== Number(value.toPrecision(6));
}).map(control => control.dataset.trait)"""
# Each panel's tables as a pointer crosses it, and whether they hold a mark's value or a place.
SWEEP = """root => root.figure.panels.map(({ title, plot, area, probe }) => {
  const { left, top } = plot.getBoundingClientRect();
  const tables = gpLive.arrays.linspace(0, 1, 21).map(share => {
    const clientX = left + area.left + share * area.width;
    const clientY = top + area.top + share * area.height;
    plot.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
    const table = plot.querySelector(".gp-rows");
    return [table.children.length > 1, table.textContent];
  });
  probe.hide();
  return [title, tables];
})"""

LOW_IN_A_HALF_HIDDEN_PLOT = """plot => {
  const root = plot.closest(".gp-figure");
  const { left, width, height } = root.figure.panels.find(panel => panel.plot === plot).area;
  const covered = root.querySelector(".gp-sticky")?.offsetHeight ?? 0;
  scrollBy(0, plot.getBoundingClientRect().top + height / 2 - covered);
  const box = plot.getBoundingClientRect();
  return [box.left + left + 0.6 * width, box.top + 0.8 * height];
}"""


@pytest.fixture(scope="module", params=FIGURES, ids=lambda kind: kind.__name__)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def shared_page(open_figures, kind):
    figure = open_figures(kind(), has_touch=True)
    yield figure, figure.state
    figure.page.close()


@pytest.fixture
def figure(shared_page):
    """A figure at its start. Its tests share a page, because opening one is most of the cost."""
    figure, start = shared_page
    figure.set(**start)
    yield figure
    errors, figure.errors = figure.errors, []
    assert not errors


@pytest.fixture
def phone(figure):
    def resize(size):
        figure.page.set_viewport_size(size)
        figure.page.wait_for_function(
            """[...document.querySelectorAll(".gp-plot svg")].every(svg =>
              Math.abs(svg.viewBox.baseVal.width - Math.max(svg.clientWidth, 120)) <= 1)"""
        )

    resize(SMALL_PHONE)
    yield figure
    resize({"width": 800, "height": 900})


@functools.cache
def specs(kind):
    return kind()._config["specs"]


def extremes(spec):
    """The values at the limits of a trait."""
    match spec["kind"]:
        case "text":
            return ["", "x" * spec["limit"]]
        case "series":
            first, *_, last = extremes(spec["item"])
            return [[first] * spec["fewest"], [last] * spec["most"]]
        case "record":
            fields = spec["fields"].items()
            return [{name: extremes(field)[end] for name, field in fields} for end in (0, -1)]
        case "choice":
            return [value for value, _ in spec["options"]]
        case "switch":
            return [False, True]
        case "points":
            low, high = np.transpose([spec["x"], spec["y"]]) if spec["y"] else spec["x"]
            spread = np.linspace(low, high, spec["limit"]).tolist()
            ends = [spread[0], spread[-1]]
            stacked = (
                [[spread[0][0], y] for _, y in spread] if spec["y"] else ends[1:] * len(spread)
            )
            return [[], ends[:1], ends[:1] * len(spread), stacked, spread]
    return [spec["low"], spec["high"]]


def away_from_the_start(kind):
    start = kind()._config["start"]
    others = {s["name"]: [v for v in extremes(s) if v != start[s["name"]]] for s in specs(kind)}
    return {name: values[-1] for name, values in others.items()}


def enable(figure, kind, control):
    """Finds a state in which a control is not greyed out."""
    start = figure.state
    changes = [{}] + [{spec["name"]: value} for spec in specs(kind) for value in extremes(spec)]
    for change in changes:
        figure.set(**start | change)
        if control.is_enabled():
            return
    pytest.fail(f"Never enabled: {control.evaluate('control => control.outerHTML')}")


def keys_through(spec):
    """The keys that take a control through its extremes."""
    if spec["kind"] != "choice":
        return ["Space", "Space"] if spec["kind"] == "switch" else ["Home", "End"]
    return ["Home" if spec["menu"] else "ArrowDown"] + ["ArrowDown"] * (len(spec["options"]) - 1)


@pytest.mark.sampled
def test_each_control_changes_the_drawing_by_keyboard_and_reset_undoes_it(figure, kind):
    start, first = figure.state, figure.drawing()
    for spec in specs(kind):
        inputs = figure.root.locator(f'.gp-controls [data-trait="{spec["name"]}"] {INPUTS}')
        if not inputs.count():
            continue
        enable(figure, kind, inputs.first)
        drawings, values = [], []
        for key in keys_through(spec):
            (inputs.locator(":scope:checked") if inputs.count() > 1 else inputs).press(key)
            drawings.append(figure.drawing())
            values.append(figure.state[spec["name"]])
        assert set(values) == set(extremes(spec)), spec["name"]
        assert len(set(drawings)) == len(drawings), f"{spec['name']} leaves the drawing as it was"
        figure.set(**start)

    for button in figure.root.locator(".gp-button:visible").all():
        if button.text_content() in ("Reset", "More", *TESTED_APART):
            continue
        for change in [{}] + [{s["name"]: value} for s in specs(kind) for value in extremes(s)]:
            figure.set(**start | change)
            before = figure.drawing()
            if button.is_enabled():
                button.press("Enter")
                if figure.drawing() != before:
                    break
        else:
            pytest.fail(f"{button.text_content()!r} never changes the drawing")
    figure.set(**away_from_the_start(kind))
    if kind is live.BeatImprovement:
        figure.set(seed=start["seed"])  # its Reset keeps the hidden function
    last = figure.state, figure.drawing()
    assert last[0] != start
    figure.press("Reset")
    assert (figure.state, figure.drawing()) == (start, first)
    figure.press("Undo")
    figure.page.keyboard.press("Escape")
    assert (figure.state, figure.drawing()) == last


@pytest.mark.sampled
def test_each_sliders_value_can_be_typed(figure, kind):
    for spec in specs(kind):
        field = figure.root.locator(f'[data-trait="{spec["name"]}"] .gp-value')
        if field.count():
            enable(figure, kind, field)
            value = round(0.63 * spec["low"] + 0.37 * spec["high"], None if spec["integer"] else 3)
            figure.type(spec["name"], str(value))
            drawn = getattr(kind(**{spec["name"]: value}), spec["name"])
            assert abs(drawn - value) <= (spec["integer"] and (spec["step"] or 1) // 2)
            assert figure.state[spec["name"]] == drawn
            assert float(field.input_value().replace("−", "-")) == drawn


@pytest.mark.sampled
def test_the_probe_reads_every_plot_by_keys_and_pointer(figure):
    start = figure.state
    for plot in figure.root.locator(".gp-plot").all():
        plot.press("ArrowLeft")
        by_keys = figure.probe()
        plot.press("Shift+ArrowRight")
        assert by_keys and figure.probe() not in ({}, by_keys)
        plot.blur()
    for title, tables in figure.evaluate(SWEEP):
        assert any(has_value for has_value, _ in tables), f"{title}: no mark can be read"
        assert not [text for _, text in tables if re.search("NaN|undefined|null", text)]
    assert figure.state == start


@pytest.mark.sampled
def test_the_saved_picture_has_every_mark_and_word_and_needs_nothing_from_the_page(figure):
    text = figure.save("SVG").decode()
    assert not re.search(r"var\(|class=|NaN|undefined", re.sub('base64,[^"]*', "", text))
    picture = ElementTree.fromstring(text)
    saved = {path.get("d") for path in picture.findall(".//{*}path")}
    marks = figure.root.locator(".gp-plot g path").evaluate_all(
        "all => all.map(path => path.getAttribute('d'))"
    )
    assert set(marks) <= saved
    assert len(picture.findall(".//{*}image")) == figure.root.locator("canvas").count()
    words = "".join("".join(each.itertext()) for each in picture.findall(".//{*}text"))
    shown = figure.root.locator(".gp-title, .gp-key, .gp-readouts div, .gp-note, text")
    for each in shown.all_text_contents():
        assert "".join(each.split()) in "".join(words.split())


def test_at_the_limits_the_drawing_is_finite_the_controls_agree_and_python_accepts(figure, kind):
    widget = kind()
    limits = {spec["name"]: extremes(spec) for spec in specs(kind)}
    corners = [dict(zip(limits, c, strict=True)) for c in itertools.product(*limits.values())]
    states = [figure.state | {name: value} for name in limits for value in limits[name]]
    states += [corners[i] for i in np.random.default_rng(0).permutation(len(corners))[:24]]
    results = figure.evaluate(
        f"""(root, states) => states.map(state => {{
          root.figure.set(state);
          const notFinite = /NaN|Infinity|undefined/.exec(root.innerHTML)?.[0];
          return [root.figure.state, notFinite ?? ({DISAGREEING})(root)[0]];
        }})""",
        states,
    )
    for state, fault in results:
        assert not fault, state
        widget.set_state(state)
        assert json.loads(json.dumps(widget._state())) == state


@pytest.mark.sampled
def test_tab_reaches_every_control_with_visible_focus(figure):
    figure.evaluate("root => { root.tabIndex = -1; root.focus(); }")
    stops = ':is(button, select, input:not([type=radio]), input:checked):enabled, [tabindex="0"]'
    stops = f":is({stops}):not([hidden] *)"
    for place in range(figure.root.locator(stops).count()):
        figure.page.keyboard.press("Tab")
        assert figure.evaluate(
            """(root, [stops, place]) => {
              const stop = root.querySelectorAll(stops)[place];
              const ring = getComputedStyle(stop.type === "radio" ? stop.nextSibling : stop);
              return stop === document.activeElement && ring.outline.includes("solid 2px");
            }""",
            [stops, place],
        )


@pytest.mark.sampled
def test_points_move_by_keyboard_and_mouse(figure):
    start = figure.state
    has_points = any(isinstance(value, list) and value for value in start.values())
    assert figure.root.locator(".gp-grip, .gp-clickable").count() or not has_points
    for grip in grips(figure):
        before = figure.drawing()
        for key in ("Shift+ArrowLeft", "Shift+ArrowDown", "Shift+ArrowRight", "Shift+ArrowUp"):
            grip.press(key)
            if figure.drawing() != before:
                break
        assert figure.drawing() != before
        figure.set(**start)

        figure.drag(grip, *towards_the_middle(grip))
        assert figure.drawing() != before
        figure.set(**start)


def grips(figure):
    """One draggable point for each trait that has any."""
    every = figure.root.locator(".gp-grip").all()
    return list({grip.get_attribute("data-trait"): grip for grip in every}.values())


def towards_the_middle(grip):
    """A drag that stays within the panel, wherever the grip starts."""
    own, plot = grip.bounding_box(), grip.locator("..").bounding_box()
    left = (own["x"] + own["width"] / 2 - plot["x"]) / plot["width"]
    top = (own["y"] + own["height"] / 2 - plot["y"]) / plot["height"]
    return (-45 if left > 0.55 else 45), (-30 if top > 0.45 else 30)


# Before the swipes of the next test: a tap on a page that still glides only stops it.
@pytest.mark.sampled
def test_on_a_phone_a_tap_changes_nothing_and_its_table_shows_over_no_control_or_reading(phone):
    figure, start = phone, phone.state
    figure.page.evaluate("document.body.style.paddingBottom = '1000px'")
    for plot in figure.root.locator(".gp-plot").all():
        # With little of the plot on the screen, as when the reader has scrolled.
        x, y = plot.evaluate(LOW_IN_A_HALF_HIDDEN_PLOT)
        figure.page.touchscreen.tap(*plot.evaluate(CLEAR_OF_GRIPS, [x, y]))
        figure.page.wait_for_function(f"!({MISPLACED_TABLE})()", timeout=5000)
    assert figure.state == start


@pytest.mark.sampled
def test_on_a_phone_it_fits_points_drag_by_touch_and_the_page_scrolls(phone):
    figure, page, start = phone, phone.page, phone.state
    outside = figure.evaluate(
        """root => [...root.querySelectorAll("text, label, button, .gp-key, dd")].filter(part => {
          const { left, right } = part.getBoundingClientRect();
          return left < 0 || right > 360;
        }).map(part => part.textContent)"""
    )
    assert not outside
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    reach = page.locator(".gp-plot").first.evaluate("plot => plot.offsetTop + plot.offsetHeight")
    assert reach <= SMALL_PHONE["height"] - TOP_BAR, "The controls and first plot need one screen"

    page.evaluate("document.body.style.paddingBottom = '1000px'")
    for grip in grips(figure):
        page.evaluate(TO_THE_TOP)
        grip.scroll_into_view_if_needed()
        scroll = page.evaluate("scrollY")
        figure.swipe(grip, *towards_the_middle(grip))
        assert figure.state != start
        assert page.evaluate("scrollY") == scroll
        figure.set(**start)

    plot = page.locator(".gp-plot").first
    page.evaluate(TO_THE_TOP)
    figure.swipe(plot, -50, 0)
    assert figure.probe()
    for part in [plot, *page.locator(".gp-rail").all()[:1]]:
        page.evaluate(TO_THE_TOP)
        figure.swipe(part, 0, -40)
        page.wait_for_function("scrollY > 0")
    assert figure.state == start


@pytest.mark.sampled
def test_on_a_phone_no_field_is_clipped(phone):
    assert not phone.evaluate(
        """root => [...root.querySelectorAll("[type=range]")].flatMap(range =>
          [1, 2, 3, range.max - 1].flatMap(position => {
            range.value = position;
            range.dispatchEvent(new Event("input"));
            const fields = [...root.querySelectorAll(".gp-value")];
            return fields.filter(f => f.scrollWidth > f.clientWidth).map(f => f.value);
          }))"""
    )


@pytest.fixture
def all_figures():
    return [kind() for kind in FIGURES]


def states(page):
    return page.evaluate("[...document.querySelectorAll('.gp-figure')].map(r => r.figure.state)")


def link(values_for):
    return "?" + urlencode({kind.__name__: json.dumps(values_for(kind)) for kind in FIGURES})


@pytest.mark.exhaustive
def test_the_state_survives_back_and_reload_and_the_controls_agree(mount, all_figures):
    figure = mount(*all_figures)
    page, roots = figure.page, figure.page.locator(".gp-figure")
    changes = [away_from_the_start(kind) for kind in FIGURES]
    roots.evaluate_all("(all, changes) => all.map((r, i) => r.figure.set(changes[i]))", changes)
    left = states(page)
    in_address = "new URLSearchParams(`${location.search}&${location.hash.slice(1)}`).size"
    page.wait_for_function(f"{in_address} === {len(FIGURES)}")
    figure.visit("about:blank")
    for come_back in (page.go_back, page.reload):
        come_back()
        assert states(page) == left
        assert roots.evaluate_all(f"all => all.flatMap({DISAGREEING})") == []


def test_a_link_of_markup_gives_the_start(mount, all_figures):
    markup = "<img src=x onerror=alert(1)>"
    query = link(lambda kind: {spec["name"]: markup for spec in specs(kind)})
    page = mount(*all_figures, query=query).page
    assert states(page) == [figure._config["start"] for figure in all_figures]
    assert not page.locator("img").count()


def test_a_link_of_huge_values_is_held_to_the_limits(mount, all_figures):
    def values(kind, number):
        """Too many points and this number everywhere, or with no number, the upper limits."""
        for spec in specs(kind):
            if spec["kind"] == "points":
                x = number or spec["x"][1]
                point = [x, number or spec["y"][1]] if spec["y"] else x
                yield spec["name"], [point] * (spec["limit"] * (5 if number else 1))
            elif "high" in spec:
                yield spec["name"], number or spec["high"]

    # The playground's limits follow its axes.
    all_figures = [each for each in all_figures if not isinstance(each, live.Playground)]
    page = mount(*all_figures, query=link(lambda kind: dict(values(kind, 1e300)))).page
    assert states(page) == [
        figure._config["start"] | dict(values(type(figure), None)) for figure in all_figures
    ]


def test_without_javascript_a_sentence_describes_each(mount, all_figures):
    page = mount(*all_figures, java_script_enabled=False).page
    shown = page.locator(".gp-figure").all_inner_texts()
    assert shown == [kind.description for kind in FIGURES]
    assert len(set(shown)) == len(FIGURES)
    assert all(len(text.split()) >= 12 for text in shown)


def test_print_keeps_the_drawings_in_light_colours_and_hides_the_controls(mount, all_figures):
    page = mount(*all_figures).page
    colours = """() => [...document.querySelectorAll(".gp-figure")].map(root =>
      getComputedStyle(root).color + [...root.querySelectorAll("canvas")].map(c => c.toDataURL())
    )"""
    light = page.evaluate(colours)
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert all(a != b for a, b in zip(light, page.evaluate(colours), strict=True))

    page.emulate_media(media="print")
    page.wait_for_function(f"light => String(({colours})()) === String(light)", arg=light)
    expect(page.locator(":is(input, button):visible")).to_have_count(0)
    expect(page.locator(".gp-plot svg:visible")).to_have_count(page.locator(".gp-panel").count())


def test_nothing_moves_by_itself_when_motion_is_reduced(mount, all_figures):
    page = mount(*all_figures, reduced_motion="reduce").page
    assert not page.evaluate(
        """[...document.querySelectorAll(".gp-figure *")].filter(part => {
          const style = getComputedStyle(part);
          return style.transitionDuration !== "0s" || style.animationName !== "none";
        }).map(part => part.outerHTML)"""
    )


@pytest.mark.parametrize("theme", ["light", pytest.param("dark", marks=pytest.mark.exhaustive)])
def test_axe_finds_no_fault(mount, all_figures, theme):
    page = mount(*all_figures, theme=theme).page
    # axe's own requests for style sheets fail on file://
    options = {"preload": False, "resultTypes": ["violations"]}
    faults = Axe().run(page, context=".gp-figure", options=options).response["violations"]
    assert not [(fault["id"], node["html"]) for fault in faults for node in fault["nodes"]]
