"""A glossary term, an equation's number and a citation show their content where they stand."""

import re

from playwright.sync_api import expect

from tests.browser.visit import PHONE, Visit

PAGE = "book/07-marginal-likelihood"
TERM = "a.term[href$='#term-hyperparameter']"
OTHER_PAGES_EQUATION = "article a[href*='.html#equation-']"
CITATION = "article a[href*='bibliography.html#']"


def first(page, selector):
    return page.locator(f"{selector}:visible").first


def test_the_pointer_opens_a_term_and_can_cross_to_its_link(start):
    page = start(PAGE)
    fetched = "performance.getEntriesByType('resource').map(each => each.name).join()"
    assert "preview-texts" not in page.evaluate(fetched)
    first(page, TERM).hover()
    preview = page.get_by_role("tooltip")
    expect(preview).to_contain_text("A setting of the kernel")
    page.mouse.move(0, 0)
    expect(preview).to_be_hidden()
    first(page, TERM).hover()
    preview.get_by_role("link").click()
    expect(page).to_have_url(re.compile("/book/04-priors.html"))


def test_the_keyboard_opens_a_citation_from_a_file_and_escape_closes_it(start, site):
    page = start(PAGE, site.as_uri())
    link = first(page, f"{CITATION}:has-text('Keeling')")
    link.focus()
    expect(link).to_have_accessible_description(re.compile("Keeling.*Atmospheric CO₂"))
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    expect(link).to_be_focused()


def test_a_tap_shows_another_pages_equation_on_the_screen_and_a_second_goes_there(start):
    page = start("book/16-spectrum", viewport=PHONE, has_touch=True, is_mobile=True)
    preview = page.get_by_role("tooltip")
    for selector, edge in [("a.term", "end"), (CITATION, "start"), (OTHER_PAGES_EQUATION, "end")]:
        page.touchscreen.tap(3, 300)
        expect(preview).to_be_hidden()
        link = first(page, selector)
        link.evaluate("(link, block) => link.scrollIntoView({ block })", edge)
        link.tap()
        expect(preview).to_be_in_viewport(ratio=1)
    formula = preview.locator("math").text_content()
    link.tap()
    expect(page.locator(":target math")).to_have_text(formula)


def test_a_tap_follows_the_link_if_the_previews_cannot_be_fetched(browser, site_url):
    with Visit(browser, site_url, viewport=PHONE, has_touch=True) as visit:
        visit.page.route("**/preview-texts.js*", lambda route: route.abort())
        first(visit.open(PAGE).page, TERM).tap()
        expect(visit.page.locator(":target")).to_contain_text("A setting of the kernel")
