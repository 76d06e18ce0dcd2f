"""The frame round the pages: the first screen, search, the theme switch and the keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visit import LAPTOP, PHONE, Visit
from tests.pages import CHAPTERS, FRONT

PRIORS = "book/04-priors"


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_first_screen_holds_the_slider_and_its_paths(start, screen):
    page = start(FRONT, viewport=screen)
    expect(page.get_by_role("slider", name="Lengthscale")).to_be_in_viewport(ratio=1)
    expect(page.locator(".gp-plot").first).to_be_in_viewport(ratio=1)


def test_the_site_root_leads_to_the_front_page_which_links_to_every_chapter(start):
    page = start("index")
    assert page.url.endswith(f"/{FRONT}.html")
    links = page.locator("article a").evaluate_all("all => all.map(a => a.pathname).join()")
    assert [chapter for chapter in CHAPTERS if f"{chapter}.html" not in links] == []


def test_the_theme_switch_changes_the_drawings_and_is_remembered(start):
    page = start(FRONT, color_scheme="light")
    page.get_by_role("button", name="Dark theme").click()
    for _ in range(2):
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        page.wait_for_function(
            "document.querySelector('.drawing img').currentSrc.endsWith('-wide-dark.svg')"
        )
        page.reload()


def test_a_dark_page_has_its_light_drawings_by_the_time_it_is_printed(start):
    page = start(PRIORS, color_scheme="dark")
    loaded = "all => all.filter(image => image.naturalWidth).map(image => image.currentSrc)"
    drawings = page.locator("img.on-paper")
    assert drawings.evaluate_all(loaded) == []
    page.pdf(page_ranges="1")
    printed = drawings.evaluate_all(loaded)
    assert len(printed) == drawings.count() > 0
    assert all(source.endswith("-wide.svg") for source in printed)


def test_a_phone_opens_the_contents_and_follows_a_link(start):
    page = start(FRONT, viewport=PHONE, has_touch=True)
    contents = page.get_by_role("navigation", name="Contents")
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents").tap()
    contents.get_by_role("link", name="Bibliography").tap()
    expect(page).to_have_url(re.compile("bibliography.html$"))


@pytest.mark.parametrize("name", [CHAPTERS[0], CHAPTERS[12], "book/reference/licences"])
def test_a_phone_opens_the_contents_at_the_current_page(start, name):
    page = start(name, viewport=PHONE, has_touch=True)
    page.get_by_role("button", name="Contents").tap()
    expect(page.locator("#contents .toctree-l1.current > a")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Close the contents")).to_be_in_viewport(ratio=1)


def test_a_tap_beside_the_contents_only_closes_them(start):
    page = start(FRONT, viewport=PHONE, has_touch=True)
    page.get_by_role("button", name="Contents").tap()
    beneath = page.get_by_role("button", name="Dark theme")
    box = beneath.bounding_box()
    page.touchscreen.tap(PHONE["width"] - 10, box["y"] + box["height"] / 2)
    expect(page.get_by_role("navigation", name="Contents")).to_be_hidden()
    expect(beneath).to_have_attribute("aria-pressed", "false")


def test_the_keyboard_skips_to_the_text_and_every_stop_shows_its_focus(start):
    page = start(PRIORS)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the text")).to_be_in_viewport()
    page.keyboard.press("Enter")
    # A figure's radio button is invisible, and its focus is drawn on the label beside it.
    # An editor's is drawn on its frame.
    focus = """() => {
      const element = document.activeElement;
      const drawn = element.matches(".gp-choice input") ? element.nextSibling : element;
      const style = getComputedStyle(element.closest(".task-editor") ?? drawn);
      const visible = style.outlineStyle !== "none" && style.opacity === "1";
      return [Boolean(element.closest("main")), element.localName, visible];
    }"""
    stops = []
    while page.keyboard.press("Tab") or (stop := page.evaluate(focus))[0]:
        stops.append(stop)
    assert {"a", "summary", "input", "button"} <= {tag for _, tag, _ in stops}
    assert [tag for _, tag, visible in stops if not visible] == []


def test_a_solution_unfolds_with_no_script(browser, site_url):
    with Visit(browser, site_url, java_script_enabled=False) as visit:
        visit.page.goto(f"{site_url}/{PRIORS}.html")
        solution = visit.page.locator("details.solution").first
        expect(solution.locator("p").first).to_be_hidden()
        solution.locator("summary").first.press("Enter")
        expect(solution.locator("p").first).to_be_visible()


@pytest.mark.parametrize(("preference", "moves"), [("no-preference", True), ("reduce", False)])
def test_reduced_motion_stops_the_folds_turning(start, preference, moves):
    summary = start(PRIORS, reduced_motion=preference).locator("summary").first
    duration = summary.evaluate("e => getComputedStyle(e, '::before').transitionDuration")
    assert (duration != "0s") == moves


def test_the_focus_stays_in_the_open_contents_and_then_returns(start):
    page = start(PRIORS, viewport=PHONE)
    opener = page.get_by_role("button", name="Contents", exact=True)
    opener.press("Enter")
    expect(page.get_by_role("button", name="Close the contents")).to_be_focused()
    page.locator("#contents a").last.focus()
    for key in ["Tab"] * 3 + ["Shift+Tab"] * 5:
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.matches('body, #contents, #contents *')")
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()


def test_back_and_reload_keep_the_unfolded_solutions_and_the_place(start):
    page = start(PRIORS, viewport=PHONE)
    solutions = page.locator("details.solution > summary")
    for index in (0, 2):
        solutions.nth(index).click()
    place = solutions.nth(2).bounding_box()["y"]
    page.locator("a[rel=next]").dispatch_event("click")
    page.wait_for_url("**/05-*")
    for come_back in (page.go_back, page.reload):
        come_back()
        page.wait_for_selector("html[data-ready]", state="attached")
        unfolded = solutions.evaluate_all("all => all.map(each => each.parentElement.open)")
        assert unfolded[:3] == [True, False, True]
        assert solutions.nth(2).bounding_box()["y"] == pytest.approx(place, abs=5)
