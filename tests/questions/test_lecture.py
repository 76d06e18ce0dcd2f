"""Every question of the book on a projector, and on a phone."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.visit import TWO_FRAMES
from tests.pages import CHAPTERS

PAGES = [*CHAPTERS, "book/reference/refresher"]
PROJECTORS = [{"width": 1280, "height": 720}, {"width": 1024, "height": 768}]
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
# Chapter 9's figure has two questions, of which the second has a start of its own.
every_chapter = pytest.mark.parametrize(
    "chapter",
    [pytest.param(c, marks=() if "09" in c else pytest.mark.exhaustive) for c in PAGES],
)
every_projector = pytest.mark.parametrize(
    "size",
    [pytest.param(PROJECTORS[0], marks=pytest.mark.exhaustive), PROJECTORS[1]],
    ids=["1280", "1024"],
)
# The parts of the open view that are not wholly on the screen, or are hidden by scrolling.
CUT_OFF = """() => [...document.querySelectorAll(
  "dialog :is(.gp-heading button, .gp-figure, form:not(.gp-waiting), .question-reply:not(:empty))"
)].filter(part => {
  const box = part.getBoundingClientRect();
  const frame = part.closest(".gp-pane, .gp-questions, .gp-screen").getBoundingClientRect();
  return box.height && (box.top < frame.top - 1 || box.right > frame.right + 1
    || box.bottom > Math.min(frame.bottom, innerHeight) + 1);
}).map(part => part.className)"""
SIZES = """root => {
  const zoom = root.getBoundingClientRect().width / root.offsetWidth;
  return { zoom, heights: root.figure.panels.map(({ area }) => area.height * zoom) };
}"""


def questions_by_figure(page):
    """Each live figure of a page, with the forms of its questions."""
    for frame in page.locator("figure:has(.gp-figure)").all():
        name = frame.get_attribute("id")
        labels = page.locator(f"[data-question-figure={name}]").evaluate_all(
            "all => all.map(form => form.dataset.question)"
        )
        forms = [page.locator(f"[data-question={label}]") for label in labels]
        yield page.locator(f"#{name} .gp-figure"), forms


def choose(root, action):
    for name in ("More", action):
        root.get_by_role("button", name=name, exact=True).click()
    root.page.evaluate(TWO_FRAMES)


def assert_shows(root, form, which):
    """The figure is at its start, but for the question's "start" or "state"."""
    state, start = root.evaluate("({ figure }) => [figure.state, figure.start]")
    assert state == start | json.loads(form.get_attribute(f"data-{which}") or "{}")


def answer(form, radio):
    radio.check()
    form.get_by_role("button", name="Check").click()


def next_question(page):
    page.get_by_role("button", name="Next question").click()


@every_projector
@every_chapter
def test_a_figure_grows_and_every_reply_is_on_the_screen(start, chapter, size):
    page = start(chapter, viewport=size)
    for root, forms in questions_by_figure(page):
        name, small = root.get_attribute("data-figure"), root.evaluate(SIZES)
        choose(root, "Lecture view")
        large = root.evaluate(SIZES)
        assert large["zoom"] >= 1.2, name
        assert min(np.subtract(large["heights"], small["heights"])) >= -1, name
        assert page.evaluate(CUT_OFF) == [], name
        for form in forms:
            assert_shows(root, form, "start")
            assert form.evaluate("form => parseFloat(getComputedStyle(form).fontSize)") >= 16, name
            for radio in form.get_by_role("radio").all():
                answer(form, radio)
                expect(form.locator(".question-reply")).not_to_be_empty()
                assert page.evaluate(CUT_OFF) == [], name
                assert_shows(root, form, "state")
            if len(forms) > 1:
                next_question(page)
        if len(forms) == 1:
            page.keyboard.press("Escape")
            choose(root, "Lecture view")
        if forms:  # the first is put afresh
            assert_shows(root, forms[0], "start")
            expect(forms[0].locator(".question-reply")).to_be_empty()
            expect(forms[0].get_by_role("radio", checked=True)).to_have_count(0)
        page.go_back()
        expect(page.get_by_role("dialog")).to_have_count(0)


@every_projector
@every_chapter
def test_each_question_has_a_link_and_outlasts_a_reload(start, chapter, size):
    page = start(chapter, viewport=size, permissions=["clipboard-read", "clipboard-write"])
    links = []
    for root, forms in questions_by_figure(page):
        for i, form in enumerate(forms):
            root.get_by_role("button", name="More").scroll_into_view_if_needed()
            root.get_by_role("button", name="More").click()
            top = root.bounding_box()["y"]
            root.get_by_role("button", name="Lecture view").click()
            for _ in range(i):
                next_question(page)
            choose(root, "Copy link")
            links.append((page.evaluate("navigator.clipboard.readText()"), root, form))
            page.reload()
            expect(page.get_by_role("dialog").locator("form:visible")).to_have_id(
                form.get_attribute("id")
            )
            assert_shows(root, form, "start")
            page.keyboard.press("Escape")
            expect(page).not_to_have_url(re.compile("lecture=|question="))
            page.evaluate(TWO_FRAMES)
            assert root.bounding_box()["y"] == pytest.approx(top, abs=2)
    for link, root, form in links:
        page.goto("about:blank")
        page.goto(link)
        expect(page.get_by_role("dialog").locator("form:visible")).to_have_id(
            form.get_attribute("id")
        )
        assert_shows(root, form, "start")
        page.keyboard.press("Escape")
        expect(root.locator(".gp-plot").first).to_be_in_viewport()
        expect(page).not_to_have_url(re.compile("lecture=|question="))


def test_a_released_lecture_link_opens_its_state_at_the_first_question(start):
    page = start("book/09-dimension", query='?Dimension={"dimension":100}&lecture=Dimension')
    view = page.get_by_role("dialog")
    expect(view.locator("form:visible")).to_have_id("question-dimension-closest")
    assert view.locator(".gp-figure").evaluate("root => root.figure.state.dimension") == 100


@every_chapter
def test_on_a_phone_a_figures_numbers_are_in_view_as_it_moves(start, chapter):
    page = start(chapter, **PHONE)
    for root, forms in questions_by_figure(page):
        for form in forms:
            answer(form, form.get_by_role("radio").first)
            form.get_by_role("link", name="See it in the figure").click()
            assert_shows(root, form, "start")
            page.wait_for_timeout(1100)
            assert_shows(root, form, "state")
            for part in root.locator(".gp-readouts div, .gp-note:not(:empty)").all():
                expect(part).to_be_in_viewport(ratio=0.99)
            expect(root.locator(".gp-plot").first).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_the_lecture_view_leads_to_the_figure_and_back(start):
    page = start("book/09-dimension", query="?lecture=Dimension", **PHONE)
    view, entries = page.get_by_role("dialog"), page.evaluate("history.length")
    form = view.locator("form:visible")
    answer(form, form.get_by_role("radio").first)
    form.get_by_role("link", name="See it in the figure").click()
    expect(view.locator(".gp-results")).to_be_in_viewport(ratio=0.99)
    view.get_by_role("link", name="Back to the question").click()
    expect(form.locator(".question-prompt")).to_be_in_viewport()
    next_question(page)
    expect(form).to_be_in_viewport()
    assert page.evaluate("history.length") == entries


def test_a_question_leaves_the_readers_points_until_asked_and_can_give_them_back(start):
    page = start("book/08-information-gain", query='?BeatGreedy={"points":[0.1,0.9]}')
    root = page.locator("[data-figure=BeatGreedy]")
    form = page.locator("#question-information-greedy")
    points = "document.querySelector('[data-figure=BeatGreedy]').figure.state.points"
    answer(form, form.get_by_role("radio").first)
    assert page.evaluate(points) == [0.1, 0.9]
    form.get_by_role("link", name="See it in the figure").click()
    expect(root.locator(".gp-note")).to_contain_text("These points beat the greedy rule")
    page.get_by_role("button", name="Bring back my points").click()
    assert page.evaluate(points) == [0.1, 0.9]
