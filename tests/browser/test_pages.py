"""Every page of the built site in Chromium: over HTTP on a laptop, and from a file on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from benchmarks.site import OBSERVE
from tests.browser.visit import ENDLESS_PATIENCE, LAPTOP, PHONE, Visit
from tests.pages import PAGES

EVERY_PAGE = [*PAGES, "search", "_modules/gpcore/gp/posterior"]
MOST_BYTES = 1_200_000
A4_TEXT_WIDTH = 642  # pixels, within the margins that print.css sets

UNTYPESET = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const faults = [
    ...all("article .math:not(:has(math))"),
    ...all("merror"),
  ];
  const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    const prose = !text.parentElement.closest("pre, code, script, style, .math");
    if (prose && /\$.*\$|\\[a-z]{3}|\{(ref|eq|numref|cite)/.test(text.data)) faults.push(text);
  }
  return faults.map((node) => node.textContent);
}"""
DEAD_SLIDERS = """(root) => {
  const drawing = () => [...root.querySelectorAll(".gp-plot")]
    .map((plot) => plot.querySelector("svg").innerHTML + plot.querySelector("canvas")?.toDataURL())
    .join();
  const start = root.figure.state;
  const dead = [...root.querySelectorAll("input[type=range]:enabled")].filter((slider) => {
    const ends = [slider.min, slider.max].map((position) => {
      slider.value = position;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      return drawing();
    });
    root.figure.set(start);
    return ends[0] === ends[1];
  });
  return dead.map((slider) => slider.labels[0].textContent);
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
CLIPPED = """(elements) => elements
  .filter((element) => element.scrollWidth > element.clientWidth + 2)
  .map((element) => element.textContent.slice(0, 80))"""
# One token of each kind, in each kind of box, stands for the thousands with the same colours.
SHOW_REPEATED_TOKENS = """(tokens, visibility) => {
  const seen = new Set();
  for (const token of tokens) {
    const box = token.closest("pre").parentElement.parentElement;
    const kind = `${token.className} in ${box.className} in ${box.parentElement.className}`;
    if (seen.has(kind)) token.style.visibility = visibility;
    seen.add(kind);
  }
}"""
FETCH_THE_LAZY = """(images) => Promise.allSettled(
  images.filter((image) => image.loading === "lazy").map((image) => {
    image.loading = "eager";
    return image.decode();
  }),
)"""
SHOWN = "(elements) => elements.filter((element) => element.checkVisibility()).length"


def load(visit, name):
    visit.page.add_init_script(OBSERVE + ENDLESS_PATIENCE)
    visit.shift = visit.open(name).page.evaluate("totals.shift")
    return visit.unfold()


class OnEveryScreen:
    def test_its_layout_stayed_still_as_it_loaded(self, visit):
        assert visit.shift < 0.02  # the budget is 0.1, but a taller phone can shift five times more

    def test_every_formula_is_typeset(self, visit):
        assert visit.page.evaluate(UNTYPESET) == []

    def test_every_live_figure_is_drawn_and_each_slider_changes_it(self, visit):
        for figure in visit.page.locator(".gp-figure").all():
            name = figure.get_attribute("data-figure")
            assert figure.locator(".gp-plot svg").count(), f"{name} did not mount"
            assert figure.evaluate(DEAD_SLIDERS) == [], name

    def test_it_does_not_scroll_sideways(self, visit):
        assert visit.page.evaluate(OVERFLOW) == 0

    def test_it_is_light_enough(self, visit, site):
        assert sum((site / path).stat().st_size for path in visit.loaded) <= MOST_BYTES

    # Before axe, whose own requests for style sheets fail on file://.
    def test_it_logs_no_error_and_asks_for_nothing_outside_the_site(self, visit):
        assert visit.errors == []
        assert visit.outside == []

    @pytest.mark.sampled
    def test_axe_finds_no_serious_fault(self, visit):
        context = {"exclude": [["math"], [".gp-plot > svg"]]}  # thousands of small parts
        tokens = visit.page.locator("pre span[class]:not(a *)")
        tokens.evaluate_all(SHOW_REPEATED_TOKENS, "hidden")
        violations = Axe().run(visit.page, context).response["violations"]
        tokens.evaluate_all(SHOW_REPEATED_TOKENS, "")
        faults = [
            (violation["id"], node["html"][:120], node["failureSummary"])
            for violation in violations
            for node in violation["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
        assert faults == []


@pytest.mark.sampled
class TestOverHttpOnALightLaptop(OnEveryScreen):
    @pytest.fixture(scope="class", params=EVERY_PAGE)
    @classmethod
    def visit(cls, request, browser, site_url):
        with Visit(browser, site_url, viewport=LAPTOP, color_scheme="light") as visit:
            yield load(visit, request.param)

    def test_the_code_of_each_cell_and_module_fits_its_box(self, visit):
        code = visit.page.locator(".cell > .cell_input pre, pre:has(.viewcode-block)")
        assert code.evaluate_all(CLIPPED) == []

    def test_print_keeps_the_drawings_and_solutions_and_wraps_the_code(self, visit):
        page = visit.page
        # These two are forms, of no use on paper.
        folded = ".dropdown > summary + *:not(#progress-picker *, #class-join *)"
        kept = page.locator(f"img.on-paper, .gp-plot > svg, {folded}")
        page.locator("details.dropdown").evaluate_all("all => all.forEach(d => d.open = false)")
        page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 970})
        page.emulate_media(media="print")
        try:
            assert kept.evaluate_all(SHOWN) == kept.count()
            assert page.locator("nav, header, picture, .gp-figure input").evaluate_all(SHOWN) == 0
            wide = page.locator("article :is(pre, table, .formula)")
            assert wide.evaluate_all(CLIPPED) == []
        finally:
            page.emulate_media(media="screen")
            page.set_viewport_size(LAPTOP)
            visit.unfold()


class TestFromAFileOnADarkPhone(OnEveryScreen):
    @pytest.fixture(scope="class", params=EVERY_PAGE)
    @classmethod
    def visit(cls, request, browser, site):
        with Visit(browser, site.as_uri(), viewport=PHONE, color_scheme="dark") as visit:
            yield load(visit, request.param)

    def test_it_shows_the_drawings_made_for_it(self, visit):
        images = visit.page.locator("picture.drawing img")
        images.evaluate_all(FETCH_THE_LAZY)
        shown = images.evaluate_all("all => all.map(i => i.naturalWidth ? i.currentSrc : 'broken')")
        assert [source for source in shown if not source.endswith("-narrow-dark.svg")] == []

    def test_the_texts_tables_and_their_formulas_are_whole(self, visit):
        tables = "article table:not(.cell_output *)"
        assert visit.page.locator(f"{tables}, {tables} .math").evaluate_all(CLIPPED) == []

    def test_whatever_is_cut_off_shows_that_it_scrolls(self, visit):
        boxes = visit.page.locator("article :is(pre, table, .formula):visible")
        no_shadow = "all.filter(box => getComputedStyle(box).backgroundImage === 'none')"
        assert boxes.evaluate_all(f"all => ({CLIPPED})({no_shadow})") == []
