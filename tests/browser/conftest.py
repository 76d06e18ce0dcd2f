"""Fixtures for the live figures: their modules in Chromium, and a figure on a bare page."""

import hashlib
import re
from uuid import uuid4

import pytest
from book_site.live import figure_html, shared_files

from gpcore.live.bundle import ROOT, import_modules, to_json
from gpcore.plots.palette import DARK, LIGHT

BARE_PAGE = """<!doctype html><html lang="en" data-theme="{theme}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Figure</title>
<link rel="stylesheet" href="live.css"><script defer src="live.js"></script>
<body style="margin: 16px; background: {paper}"><main>{figures}</main></body></html>"""
CLEAR_OF_GRIPS = """(element, [x, y]) => {
  const grips = [...element.querySelectorAll(".gp-grip")].map(g => g.getBoundingClientRect());
  const steps = [0, 15, -15, 30, -30, 45, -45, 60, -60];
  const places = steps.flatMap(dx => steps.map(dy => [x + dx, y + dy]));
  return places.find(([x, y]) => grips.every(g => Math.hypot(g.x + 18 - x, g.y + 18 - y) >= 40));
}"""
PIXEL = """(root, [x, y, index]) => {
  const panel = root.figure.panels[index];
  const { left, top, width } = panel.plot.getBoundingClientRect();
  const zoom = width / panel.size.width;
  return [left + zoom * panel.x(x), top + zoom * panel.y(y)];
}"""
PROBE = """root => [...root.querySelectorAll(".gp-rows div")].map(row =>
  [...row.children].map(part => part.textContent)
)"""
# What is wrong with the place of the probe's table, if anything.
MISPLACED_TABLE = """() => {
  const table = document.querySelector(".gp-reading:not([hidden])");
  if (!table) return "missing";
  const { left, right, top, bottom } = table.getBoundingClientRect();
  if (left < 0 || right > innerWidth || top < -1 || bottom > innerHeight + 1) return "out of view";
  const kept = document.querySelectorAll("input, select, button, .gp-spot, .gp-hair:first-child");
  return [...kept].find(control => {
    const box = control.getBoundingClientRect();
    const apart = box.right <= left || box.left >= right || box.bottom <= top || box.top >= bottom;
    return !apart && !table.contains(control);
  })?.outerHTML;
}"""
DRAWING = """root => [...root.querySelectorAll(".gp-plot :is(svg *, canvas)")].map(mark =>
  mark.toDataURL?.() ?? [...mark.attributes].map(a => a.name + a.value).sort() + mark.textContent
)"""


@pytest.fixture(scope="session")
def js(browser):
    """Evaluates an expression in Chromium, with the exports of the shared modules in scope.

    Further arguments are more modules, as paths below gpcore/live. Keywords become variables.
    """
    page = browser.new_page()
    shared = [f"shared/{path.name}" for path in sorted((ROOT / "shared").glob("*.js"))]

    def evaluate(expression, *modules, **variables):
        entries = {f"module{i}": ROOT / path for i, path in enumerate([*shared, *modules])}
        scope = ", ".join([*(f"...{name}" for name in entries), f"...{to_json(variables)}"])
        imports = import_modules(**entries)
        return page.evaluate(f"() => {{ {imports} with ({{{scope}}}) return ({expression}) }}")

    yield evaluate
    page.close()


class MountedFigure:
    """A figure on a page, used as a reader would use it."""

    def __init__(self, page):
        self.page = page
        self.root = page.locator(".gp-figure").first
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda entry: entry.type == "error" and self.errors.append(entry.text))

    def evaluate(self, function, argument=None):
        """Calls function(root, argument), several times faster than a locator can."""
        script = f"argument => ({function})(document.querySelector('.gp-figure'), argument)"
        return self.page.evaluate(script, argument)

    @property
    def state(self):
        return self.evaluate("root => root.figure.state")

    def set(self, **changes):
        self.evaluate("(root, changes) => root.figure.set(changes)", changes)

    def press(self, name):
        """Presses a button, and opens the menu first if it is there."""
        in_menu = self.root.locator(".gp-actions[hidden]").get_by_text(name, exact=True)
        if in_menu.count():
            self.press("More")
        self.root.get_by_role("button", name=name, exact=True).click()

    def save(self, kind):
        """The bytes of the figure's "SVG" or "PNG" file."""
        with self.page.expect_download() as download:
            self.press(f"Save as {kind}")
        return download.value.path().read_bytes()

    def visit(self, url):
        self.page.goto(url)  # figures mount before the page has loaded
        assert not self.errors

    def drag(self, element, dx, dy):
        x, y = self._centre(element)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=2)
        self.page.mouse.up()

    def pixel(self, x, y, panel=0):
        """Where a point of a panel lies on the page."""
        return self.evaluate(PIXEL, [x, y, panel])

    def probe(self):
        """The probe's table, by name."""
        return dict(self.evaluate(PROBE))

    def type(self, trait, text):
        field = self.root.locator(f'[data-trait="{trait}"] .gp-value')
        field.fill(text)
        field.press("Enter")

    def swipe(self, element, dx, dy):
        """Drags a finger from a grip, or from a part of any other element that has no grip."""
        x, y = self._centre(element)
        self.swipe_from(*element.evaluate(CLEAR_OF_GRIPS, [x, y]), dx, dy)

    def swipe_from(self, x, y, dx, dy):
        session = self.page.context.new_cdp_session(self.page)
        for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
            point = {"x": x + share * dx, "y": y + share * dy}
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def _centre(self, element):
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def readouts(self):
        labels, values = (self.root.locator(tag).all_text_contents() for tag in ("dt", "dd"))
        return dict(zip(labels, values, strict=True))

    def drawing(self):
        """A digest of every panel's marks, which must all be finite."""
        marks = re.sub(r"gp-\w+-\d+", "", "".join(self.evaluate(DRAWING)))
        shown = re.sub(r"base64,[\w+/=]+", "", marks) + self.evaluate("root => root.textContent")
        assert not re.search("NaN|Infinity|undefined", shown), f"Not finite at {self.state}"
        return hashlib.sha256(marks.encode()).hexdigest()


@pytest.fixture(scope="session")
def bare_page(tmp_path_factory):
    """Writes a page that holds only some figures, and returns its address."""
    folder = tmp_path_factory.mktemp("figures")
    for name, text in shared_files().items():
        (folder / name).write_text(text, encoding="utf-8")

    def write(*figures, theme="light"):
        path = folder / f"{uuid4().hex}.html"
        html = "".join(map(figure_html, figures))
        paper = (DARK if theme == "dark" else LIGHT)["paper"]
        path.write_text(BARE_PAGE.format(theme=theme, paper=paper, figures=html), encoding="utf-8")
        return path.as_uri()

    return write


@pytest.fixture(scope="session")
def open_figures(browser, bare_page):
    """Opens figures on a bare page from a file. Other keywords go to Playwright's `new_page`."""

    def open_page(*figures, width=800, height=900, theme="light", query="", **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        mounted = MountedFigure(page)
        mounted.visit(bare_page(*figures, theme=theme) + query)
        return mounted

    return open_page


@pytest.fixture
def mount(open_figures):
    """`open_figures` for one test, which fails on any error in the console."""
    opened = []

    def open_page(*figures, **options):
        opened.append(open_figures(*figures, **options))
        return opened[-1]

    yield open_page
    for figure in opened:
        figure.page.close()
    assert not [error for figure in opened for error in figure.errors]
