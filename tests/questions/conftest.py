"""A tiny book with one lesson and the real progress page."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browser.visit import PHONE, Visit
from tests.site.conftest import ROOT, TinyBook

LESSON = (Path(__file__).parent / "lesson.md").read_text("utf-8")


@pytest.fixture(scope="session")
def lesson_site(tmp_path_factory):
    book = TinyBook(tmp_path_factory.mktemp("questions") / "tiny")
    book.write("one", LESSON, code="pass")
    (book.root / "book/two.md").write_bytes((ROOT / "book/reference/progress.md").read_bytes())
    with (book.root / "_toc.yml").open("a") as contents:
        contents.write("\noptions: {numbered: true}")  # only a chapter's figures have numbers
    # As in a preview, the tasks may refer to chapters that are not there.
    config = book.root / "_config.yml"
    config.write_text(
        config.read_text().replace("- myst_nb", "- myst_nb\n      - book_site.preview")
    )
    book.build()
    return book.root / "_build/html"


@pytest.fixture
def reader(browser, lesson_site):
    """Makes a visit with storage of its own. The lesson is book/one, and the progress book/two."""
    visits = []

    def serve(route):
        route.fulfill(path=lesson_site / urlsplit(route.request.url).path.removeprefix("/"))

    def arrive(**options):
        visits.append(Visit(browser, "http://localhost", viewport=PHONE, **options))
        visits[-1].page.route("http://localhost/**", serve)
        return visits[-1]

    yield arrive
    for visit in visits:
        with visit:
            assert visit.errors == visit.outside == []
