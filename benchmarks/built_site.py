"""The built site, served on loopback to Chromium, for the benchmarks that run its Python."""

import threading
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.chromium import chromium

# From a page's path within the site to that page, opened with an empty cache.
Visit = Callable[[str | Path], Page]


def site_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--site", type=Path, default=Path("_build/html"), help="a built site")
    return parser


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def browsing(site: Path) -> Iterator[Visit]:
    handler = partial(_QuietHandler, directory=str(site.resolve(strict=True)))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, chromium() as browser:

        def visit(path: str | Path) -> Page:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/{Path(path).as_posix()}")
            return page

        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield visit
        finally:
            server.shutdown()
