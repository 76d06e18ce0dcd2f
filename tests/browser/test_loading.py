"""What a reader on a phone sees while a page loads."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.site import OBSERVE
from tests.browser.visit import ENDLESS_PATIENCE, PHONE, Visit

OPACITY = "getComputedStyle(document.body).opacity"
# Other browsers hold the reader's place when something above it grows.
AS_IN_SAFARI = "document.documentElement.style.overflowAnchor = 'none'"


@pytest.fixture
def held_fonts(browser, site_url):
    """A visit whose fonts arrive only when the test lets them, and their requests."""
    with Visit(browser, site_url, viewport=PHONE, is_mobile=True) as visit:
        requests = []
        visit.page.add_init_script(OBSERVE)
        visit.page.route("**/*.woff2", lambda route: requests.append(route))
        yield visit, requests


@contextmanager
def before_the_fonts(held_fonts, name):
    """Opens a page, which waits. On leaving, the fonts come and the page gets ready."""
    visit, requests = held_fonts
    page = visit.page
    page.add_init_script(ENDLESS_PATIENCE)
    page.goto(f"{visit.root}{name}.html", wait_until="domcontentloaded")
    page.wait_for_timeout(300)
    assert page.locator(".gp-undrawn").count()
    yield page
    assert requests
    for request in requests:
        request.continue_()
    page.route("**/*.woff2", lambda route: route.continue_())
    page.wait_for_selector("html[data-ready]", state="attached")


@pytest.mark.parametrize("name", ["book/02-linear-regression", "book/04-priors", "book/06-noise"])
def test_the_layout_stays_still_when_the_fonts_are_late(held_fonts, name):
    with before_the_fonts(held_fonts, name) as page:
        pass
    assert page.evaluate(OPACITY) == "1"
    assert page.evaluate("totals.shift") < 0.1


def test_a_section_chosen_before_the_page_is_ready_stays_in_view(held_fonts):
    with before_the_fonts(held_fonts, "book/07-marginal-likelihood") as page:
        page.evaluate(AS_IN_SAFARI)
        page.locator("#contents .toctree-l2 > a[href^='#']").nth(4).dispatch_event("click")
    assert 0 <= page.locator(":target").bounding_box()["y"] < PHONE["height"] / 3
    assert page.locator(".gp-undrawn").count() == 0


def test_a_reader_who_scrolls_on_at_once_finds_every_figure_drawn(held_fonts):
    with before_the_fonts(held_fonts, "book/07-marginal-likelihood") as page:
        page.locator(".gp-undrawn").last.evaluate("figure => figure.scrollIntoView()")
    assert page.locator(".gp-undrawn").count() == 0
    expect(page.locator(".gp-figure").last).to_be_in_viewport()


def test_a_page_shows_even_if_its_fonts_never_come(held_fonts):
    visit, _ = held_fonts
    visit.page.goto(f"{visit.root}book/04-priors.html", wait_until="domcontentloaded")
    visit.page.wait_for_function(f"{OPACITY} === '1'")
    assert visit.page.evaluate("document.fonts.status") == "loading"
