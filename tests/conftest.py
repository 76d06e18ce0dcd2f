"""Fixtures shared by all the tests: a real browser, the built book, and a server for it."""

import functools
import http.server
import io
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from benchmarks.chromium import chromium
from tests.browser.visit import LAPTOP, Visit

ROOT = Path(__file__).parents[1]
MATHEMATICS = {"kernels", "gp", "fitting", "optimizer", "space"}  # folders
# The pages and figures on which `make test` runs a `sampled` test. `make test-all` takes them all.
SAMPLE = ("index", "04-priors", "11-expected", "progress", "Conditioning", "Kriging", "StoredRuns")
SUB_PATH = "/some/sub-path"
# WebKit's driver cannot read the console. A page asked for with this ending keeps a list instead.
RECORD_ERRORS = ".record-errors"  # not a query, which would change how the page is laid out
RECORDER = b"""<head><script>
  window.errors = [];
  console.error = (...parts) => errors.push(parts.join(" "));
  addEventListener("error", (e) => errors.push(e.message ?? e.target.outerHTML), true);
  addEventListener("unhandledrejection", (e) => errors.push(String(e.reason)));
</script>"""

expect.set_options(timeout=30_000)  # a busy machine is slow, but no test is about speed


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks what lies outside the sample, and keeps a costly fixture's tests on one worker."""
    for item in items:
        if item.get_closest_marker("sampled") and not any(name in item.name for name in SAMPLE):
            item.add_marker(pytest.mark.exhaustive)
        # Two builds of the wheel at once would collide in the checkout.
        group = "package" if item.path.parent.name == "package" else item.parent.nodeid
        item.add_marker(pytest.mark.xdist_group(group))
    need_site = {item.path for item in items if "site" in item.fixturenames}

    def turn(item):
        if item.path.parent.name == "package":
            return 0  # its worker builds the site, while the other takes the tests that need none
        if item.path.parent.name in MATHEMATICS:
            return 3  # the mathematics: short files, so that the workers end together
        return 2 if item.path in need_site else 1

    items.sort(key=turn)


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the built book: a new build, or the existing one that BOOK_SITE names."""
    if existing := os.environ.get("BOOK_SITE"):
        return Path(existing).resolve(strict=True)
    folder = tmp_path_factory.getbasetemp()
    output = (folder if worker_id == "master" else folder.parent) / "book"  # shared by the workers
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ROOT]
    flags = ["--all", "--warningiserror", "--nitpick", "--keep-going", "--path-output", output]
    built = output / "built"
    with FileLock(output.with_suffix(".lock")):
        if not built.exists():
            build = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
            if build.returncode:
                pytest.fail(f"The book did not build.\n{build.stderr}", pytrace=False)
            built.touch()
    return output / "_build" / "html"


class SubPathHandler(http.server.SimpleHTTPRequestHandler):
    """Serves only below SUB_PATH, so that a link from the server's root is a broken link."""

    def send_head(self):
        if not self.path.startswith(f"{SUB_PATH}/"):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH)
        if not self.path.endswith(RECORD_ERRORS):
            return super().send_head()
        page = Path(self.translate_path(self.path.removesuffix(RECORD_ERRORS))).read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        return io.BytesIO(page.replace(b"<head>", RECORDER, 1))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_url(site):
    """The book's address on loopback, with no slash at its end."""
    handler = functools.partial(SubPathHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


@pytest.fixture
def start(browser, site_url):
    """Opens a page of the site. The test fails on any error in the console."""
    visits = []

    def open_page(name, root=site_url, query="", **options):
        visits.append(Visit(browser, root, **{"viewport": LAPTOP, **options}))
        return visits[-1].open(name, query).page

    yield open_page
    for visit in visits:
        with visit:
            assert visit.errors == visit.outside == []
