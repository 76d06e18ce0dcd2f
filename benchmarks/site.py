"""The time of a build, and each page's weight, layout shift and blocking time on a slow phone.

Each chapter is compared with the last release, which is built from git unless it is given.
"""

import argparse
import os
import re
import shlex
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser

from benchmarks.chromium import chromium
from benchmarks.release import RELEASE, ROOT, release_source, run
from benchmarks.timing import print_header, print_row

JUPYTER_BOOK = str(Path(sys.executable).with_name("jupyter-book"))
THROTTLE, REPEATS = 4, 3
# A task blocks input for as long as it lasts beyond 50 ms.
OBSERVE = """
  window.totals = { blocking: 0, shift: 0 };
  const observe = (type, add) =>
    new PerformanceObserver((list) => list.getEntries().forEach(add)).observe({ type });
  observe("longtask", (task) => (totals.blocking += task.duration - 50));
  observe("layout-shift", (shift) => (totals.shift += shift.value));
"""


def time_build(title: str, output: Path) -> str:
    """Build the book as `make html` does, print the time, and return the log."""
    command = [JUPYTER_BOOK, "build", str(ROOT)]
    flags = ["--warningiserror", "--nitpick", "--keep-going", "--path-output", str(output)]
    check = [sys.executable, "-m", "book_site.freshness", str(ROOT), str(output / "_build/html")]
    script = f"PYTHONPATH=book/_ext {shlex.join(check)} || {shlex.join([*command, *flags])}"
    start, before = time.perf_counter(), os.times()
    log = run("sh", "-c", script, BOOK_CACHE=str(output / "outputs"))
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print_row(title, round(time.perf_counter() - start), round(cpu))
    return log.decode()


def build_release() -> Path:
    """The site as it was released, built once by the release's own code."""
    folder = release_source()
    if not (folder / "built").exists():
        run(JUPYTER_BOOK, "build", ".", cwd=folder, PYTHONPATH=str(folder))
        (folder / "built").touch()
    return folder / "_build" / "html"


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


def print_pages(browser: Browser, site: Path, log: str) -> None:
    executing = dict(re.findall(r"([\w-]+)\.md: Executed notebook in ([\d.]+)", log))
    print_header("Page", "Cells (s)", "Laptop (kB)", "Phone (kB)", "Layout shift", "Blocking (ms)")
    for file in sorted((site / "book").rglob("*.html")):
        weights = [f"{kilobytes_loaded(browser, file, width):,}" for width in (1366, 360)]
        totals = load_slowly(browser, file)
        delays = f"{totals['shift']:.3f}", round(totals["blocking"])
        print_row(file.stem, executing.get(file.stem, ""), *weights, *delays)


def print_comparison(browser: Browser, site: Path, released: Path) -> None:
    print_header("Median blocking (ms)", RELEASE, "Now")
    for chapter in sorted(site.glob("book/[0-9]*.html")):
        files = released / "book" / chapter.name, chapter
        pairs = [[load_slowly(browser, file)["blocking"] for file in files] for _ in range(REPEATS)]
        then, now = map(median, zip(*pairs, strict=True))
        print_row(chapter.stem, round(then), round(now))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="a built site, to measure without building")
    parser.add_argument("--released", type=Path, help=f"the built site of {RELEASE}")
    arguments = parser.parse_args()
    released = (arguments.released or build_release()).resolve(strict=True)
    with tempfile.TemporaryDirectory() as output:
        site, log = arguments.site or Path(output, "_build", "html"), ""
        if not arguments.site:
            print_header("Build", "Elapsed (s)", "CPU (s)")
            log = time_build("Clean", Path(output))
            time_build("With nothing changed", Path(output))
        with chromium() as browser:
            print_comparison(browser, site.resolve(strict=True), released)
            print_pages(browser, site.resolve(), log)


if __name__ == "__main__":
    main()
