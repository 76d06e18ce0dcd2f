"""The real chapters' notebooks, as the built site offers them."""

import re
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from book_notebooks.book import Book
from book_notebooks.notebook import notebook_text
from book_notebooks.package import WHEEL

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(path.stem for path in ROOT.glob("book/[0-9]*.md"))
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS)


def prose(path):
    cells = nbformat.read(path, 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("origin", ["server", "file"])
def test_a_click_downloads_the_notebook_that_make_lab_writes(browser, site, site_url, origin):
    base = site_url if origin == "server" else site.as_uri()
    with browser.new_page() as page:
        page.goto(f"{base}/book/04-priors.html")
        with page.expect_download(timeout=10_000) as download:
            page.get_by_role("link", name="This chapter’s notebook alone").click()
        assert download.value.suggested_filename == "04-priors.ipynb"
        expected = notebook_text(Book(ROOT), ROOT / "book/04-priors.md")
        assert download.value.path().read_text("utf-8") == expected


def test_with_no_address_the_first_link_gives_the_notebooks_and_the_wheel(start, site):
    page = start("book/04-priors", site.as_uri())
    with page.expect_download() as download:
        page.locator(".notebook-links a").first.click()
    with ZipFile(download.value.path()) as archive:
        names = {Path(name).name for name in archive.namelist()}
    assert names == {WHEEL, *(f"{chapter}.ipynb" for chapter in CHAPTERS)}


@every_chapter
def test_the_page_offers_a_notebook_with_no_raw_myst(site, chapter):
    page = (site / f"book/{chapter}.html").read_text("utf-8")
    assert f'href="../notebooks/{chapter}.ipynb"' in page
    myst = r"\{[\w:]+\}`|```\{|^:::|^:\w+: |^\([\w-]+\)=$|\$\$ *\([\w-]+\)"
    assert re.findall(myst, prose(site / f"notebooks/{chapter}.ipynb"), re.MULTILINE) == []


@every_chapter
def test_a_notebook_never_tells_its_reader_to_run_code_in_the_page(site, chapter):
    text = " ".join(prose(site / f"notebooks/{chapter}.ipynb").split())
    assert re.findall(r"(?i)\b(?:run|edit)\b[^.]* in the page|press \*(?:Run|Edit)\*", text) == []


@every_chapter
def test_equations_figures_and_exercises_have_the_sites_numbers(site, chapter):
    page = (site / f"book/{chapter}.html").read_text("utf-8")
    notebook = prose(site / f"notebooks/{chapter}.ipynb")
    on_page = r'class="(?:eqno">\(|caption-number">(?:Figure|Exercise) )(\d+\.\d+)'
    in_notebook = r"(?:\\tag\{|\*\*Figure |<p><b>Exercise )(\d+\.\d+)"
    assert re.findall(in_notebook, notebook) == re.findall(on_page, page) != []


@every_chapter
def test_links_lead_to_something_in_the_notebooks(site, chapter):
    text = prose(site / f"notebooks/{chapter}.ipynb")
    anchors = re.findall(r"\]\(#([^)]+)\)", text)
    links = re.findall(r"\]\(([\w-]+\.ipynb)(#[^)]*)?\)", text)
    assert anchors
    assert links
    assert [anchor for anchor in anchors if f'id="{anchor}"' not in text] == []
    for name, fragment in links:
        cells = nbformat.read(site / "notebooks" / name, 4).cells
        assert fragment in ["", *(f"#cell-id={cell.id}" for cell in cells)]
