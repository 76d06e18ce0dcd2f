"""Every link, anchor, image and script that stays within the site leads somewhere."""

import functools
import json
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from tests.pages import PAGES


def test_no_internal_link_is_broken(site, read):
    @functools.cache
    def anchors(file):
        return {element["id"] for element in read(file.relative_to(site)).select("[id]")}

    site, broken, checked = site.resolve(), [], 0
    for file in site.rglob("*.html"):
        for element in read(file.relative_to(site)).select("[href], [src], [srcset]"):
            link = element.get("href") or element.get("src") or element.get("srcset") or ""
            url = urlsplit(link)
            if url.scheme or url.netloc:
                continue
            checked += 1
            target = (file.parent / unquote(url.path)).resolve() if url.path else file
            found = target.is_relative_to(site) and target.is_file()
            if not found or (url.fragment and unquote(url.fragment) not in anchors(target)):
                broken.append(f"{file.relative_to(site)}: {link}")
    assert checked
    assert not broken


def test_every_script_and_style_sheet_has_a_version_in_its_address(read):
    """Or a cache could keep the old one after the book is published again."""
    for page in [*PAGES, "search"]:
        files = read(f"{page}.html").select("script[src], link[rel=stylesheet]")
        assert files
        assert [file for file in files if "?v=" not in (file.get("src") or file["href"])] == []


def test_every_released_address_of_a_section_still_leads_somewhere(read):
    """To rename a heading, keep its old anchor as a label: see docs/writing-chapters.md."""
    released = Path(__file__).parents[1] / "browser/released_anchors.txt"
    addresses = [line.split("#") for line in released.read_text("utf-8").split()]
    assert [f"{page}#{id_}" for page, id_ in addresses if not read(page).find(id=id_)] == []


def test_every_term_equation_and_citation_has_its_preview(site, read):
    script = (site / "_static/preview-texts.js").read_text("utf-8")
    previews = json.loads(script[script.index("{") : -1])
    kinds = ".term, [href*='#equation-'], [href*='bibliography.html#id']"
    links = {
        urljoin(f"{page}.html", link["href"])
        for page in PAGES
        for link in read(f"{page}.html").select(f"article a.reference:is({kinds})")
    }
    assert {link.partition("#")[2][:2] for link in links} == {"te", "eq", "id"}
    assert [link for link in links if not previews.get(link)] == []
