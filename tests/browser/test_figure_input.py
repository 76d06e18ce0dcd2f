"""A finger, the focus and the lecture view. test_engines.py tries them in Firefox and WebKit."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from gpcore import live

PHONE = {"width": 390, "height": 700, "has_touch": True, "is_mobile": True}
QUESTIONS = """root => {
  const holder = Object.assign(document.createElement("figure"), { id: "fig" });
  root.replaceWith(holder);
  holder.append(root);
  for (const [name, figure] of [["First", "fig"], ["Other", "another"], ["Second", "fig"]]) {
    const question = Object.assign(document.createElement("form"), { textContent: name });
    question.dataset.questionFigure = figure;
    holder.before(question);
  }
}"""


def test_a_tap_reads_and_offers_a_button_for_what_a_click_does(mount):
    figure = mount(live.Conditioning(points=[(4, 1)]), **PHONE)
    figure.page.touchscreen.tap(*figure.pixel(4, 1))
    expect(figure.root.locator(".gp-selected")).to_have_count(1)
    for place, mean in [((4.5, 1), "0.882"), ((5, 0.6), "0.607")]:  # the first is within the grip
        figure.page.touchscreen.tap(*figure.pixel(*place))
        assert figure.probe()["mean"] == mean
        assert figure.state["points"] == [[4, 1]]
    figure.root.get_by_role("button", name="Add point here").tap()
    assert figure.state["points"] == [[4, 1], [5, 0.6]]
    assert figure.probe() == {}


def test_where_grips_overlap_the_nearest_point_wins(mount):
    figure = mount(live.InducingPoints(), **PHONE)
    start, (x, y) = figure.state["points"], figure.pixel(0.05, -2.6)
    figure.page.touchscreen.tap(x + 5, y)
    expect(figure.root.locator(".gp-grip").first).to_be_focused()
    figure.swipe_from(x + 5, y, -12, 0)
    first, *others = figure.state["points"]
    assert first < start[0] and others == start[1:]


def test_the_point_that_looks_selected_takes_the_keys(mount):
    figure = mount(live.Conditioning(points=[(4, 1)]))
    keyboard, selected = figure.page.keyboard, figure.root.locator(".gp-selected")
    figure.page.mouse.click(*figure.pixel(7, -2))
    keyboard.press("Delete")
    assert figure.state["points"] == [[4, 1]]

    figure.page.mouse.click(*figure.pixel(7, -2))
    keyboard.press("Enter")
    for text, key in [("5.05", "Tab"), ("0,25", "Enter")]:
        keyboard.type(text)
        keyboard.press(key)
    assert figure.state["points"] == [[4, 1], [5.05, 0.25]]
    expect(selected).to_have_count(1)
    figure.root.get_by_role("slider").focus()
    expect(selected).to_have_count(0)


def test_a_coordinate_goes_to_the_point_for_which_it_was_typed(mount):
    figure = mount(live.Conditioning(points=[(2, 0), (4, 1)]))
    for leave_for in (figure.pixel(4, 1), (5, 5)):
        figure.page.mouse.click(*figure.pixel(2, 0))
        figure.root.get_by_label("f(x), typed").fill("-0.25")
        figure.page.mouse.click(*leave_for)
        assert figure.state["points"] == [[2, -0.25], [4, 1]]
        figure.press("Reset")


def test_the_focus_outlasts_a_button_or_a_point_that_undo_takes_away(mount):
    figure = mount(live.Conditioning())
    start, undo = figure.state, figure.root.get_by_role("button", name="Undo")
    figure.press("Add point")
    figure.page.keyboard.press("ControlOrMeta+z")
    expect(figure.root.locator(".gp-plot")).to_be_focused()
    figure.press("New draws")
    figure.press("More")
    for _ in range(2):
        undo.press("Enter")
    expect(undo).to_be_disabled()
    expect(undo).to_be_focused()
    assert figure.state == start


@pytest.mark.parametrize("leave", ["Escape", "Close"])
def test_the_lecture_view_holds_the_figure_and_its_questions_and_gives_them_back(mount, leave):
    figure = mount(live.Conditioning(points=[(4, 1)]), width=1280, height=720)
    page, drawing = figure.page, figure.drawing()
    figure.evaluate(QUESTIONS)
    small = figure.root.locator(".gp-title").bounding_box()["height"]
    figure.press("Lecture view")
    view = page.get_by_role("dialog")
    page.wait_for_function("document.querySelector('.gp-stage').style.scale")
    assert figure.root.locator(".gp-title").bounding_box()["height"] > 1.3 * small
    expect(figure.root).to_be_in_viewport(ratio=0.99)
    expect(view.locator("form:visible")).to_have_text("First")
    view.get_by_role("button", name="Next question").click()
    expect(view.locator("form:visible")).to_have_text("Second")
    faults = Axe().run(page, context="dialog", options={"preload": False}).response["violations"]
    assert not [fault["id"] for fault in faults]

    page.mouse.click(*figure.pixel(7, -2))
    assert figure.state["points"] == [[4, 1], [7, -2]]
    page.keyboard.press("Delete")
    if leave == "Escape":
        page.keyboard.press("Escape")
    else:
        view.get_by_role("button", name="Close").click()
    expect(figure.root.get_by_role("button", name="More")).to_be_focused()
    assert page.locator("form:visible").all_text_contents() == ["First", "Other", "Second"]
    page.wait_for_function("!location.search.includes('lecture')")
    page.evaluate("document.querySelector('figure').style.margin = 0")
    page.wait_for_function("document.querySelector('.gp-plot svg').viewBox.baseVal.width === 880")
    assert figure.drawing() == drawing


def test_a_link_opens_the_lecture_view_on_a_phone_that_has_no_full_screen(mount):
    figure = mount(live.Lengthscale(), live.Conditioning(), **PHONE)
    page = figure.page
    page.add_init_script("delete Element.prototype.requestFullscreen")
    figure.visit(page.url + '?Conditioning={"lengthscale":2}&lecture=Conditioning')
    view = page.get_by_role("dialog")
    assert view.bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 700}
    expect(view.get_by_label("Lengthscale ℓ, typed")).to_have_value("2")
    view.get_by_role("button", name="Close").tap()
    expect(page.locator("[data-figure=Conditioning] .gp-plot")).to_be_in_viewport()
    page.reload()
    expect(view).to_have_count(0)
