"""Each page's weight, and its layout shift and blocking time on a slow phone."""

import os
import sys
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser

from benchmarks.built_site import site_parser
from benchmarks.chromium import chromium
from benchmarks.timing import print_header, print_row

THROTTLE, REPEATS = 4, 3
# A task blocks input for as long as it lasts beyond 50 ms.
OBSERVE = """
  window.totals = { blocking: 0, shift: 0 };
  const observe = (type, add) =>
    new PerformanceObserver((list) => list.getEntries().forEach(add)).observe({ type });
  observe("longtask", (task) => (totals.blocking += task.duration - 50));
  observe("layout-shift", (shift) => (totals.shift += shift.value));
"""


def load_slowly(browser: Browser, file: Path) -> dict[str, float]:
    """The blocking time and the sum of all layout shifts, until the page has settled."""
    with browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True) as page:
        page.add_init_script(OBSERVE)
        page.context.new_cdp_session(page).send(
            "Emulation.setCPUThrottlingRate", {"rate": THROTTLE}
        )
        page.goto(file.as_uri(), timeout=0)
        # Playwright's own waits inject a large script, which would count as the page's blocking.
        while not page.evaluate("'ready' in document.documentElement.dataset"):
            page.wait_for_timeout(250)
        page.wait_for_timeout(500)
        return page.evaluate("totals")


def kilobytes_loaded(browser: Browser, file: Path, width: int) -> int:
    urls = set()
    with browser.new_page(viewport={"width": width, "height": 768}) as page:
        page.on("request", lambda request: urls.add(urlsplit(request.url)))
        page.goto(file.as_uri())
        page.locator("details").evaluate_all("all => all.forEach(fold => fold.open = true)")
        page.wait_for_selector("html[data-ready]", state="attached")
    if outside := [url.geturl() for url in urls if url.scheme not in ("file", "blob", "data")]:
        sys.exit(f"{file.name} made external requests: {outside}")
    files = {url2pathname(url.path) for url in urls if url.scheme == "file"}
    return round(sum(map(os.path.getsize, files)) / 1000)


def measure(browser: Browser, file: Path) -> list[object]:
    weights = [f"{kilobytes_loaded(browser, file, width):,}" for width in (1366, 360)]
    is_chapter = file.name[0].isdigit()
    loads = [load_slowly(browser, file) for _ in range(REPEATS if is_chapter else 1)]
    shift, blocking = ([load[name] for load in loads] for name in ("shift", "blocking"))
    return [*weights, len(loads), f"{max(shift):.3f}", round(median(blocking))]


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("pages", nargs="*", help="such as 04-priors; by default, all")
    options = parser.parse_args()
    files = sorted((options.site / "book").resolve(strict=True).rglob("*.html"))
    titles = "Laptop (kB)", "Phone (kB)", "Loads", "Largest layout shift", "Median blocking (ms)"
    print_header("Page", *titles)
    with chromium() as browser:
        for file in files:
            if not options.pages or file.stem in options.pages:
                print_row(file.stem, *measure(browser, file))


if __name__ == "__main__":
    main()
