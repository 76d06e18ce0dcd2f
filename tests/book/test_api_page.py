import importlib
import re

import pytest

import gpcore
from tests.pages import CHAPTERS, PAGES

API = "book/reference/api.html"


def public_names():
    """What gpcore exports, with each exported module replaced by what it exports in turn."""
    names = []
    for name in [*gpcore.__all__, "plots"]:
        value = getattr(gpcore, name, None) or importlib.import_module(f"gpcore.{name}")
        inner = getattr(value, "__all__", None)
        names += [f"{name}.{each}" for each in set(inner) - {*gpcore.__all__}] if inner else [name]
    return sorted(names)


@pytest.mark.parametrize("name", public_names())
def test_every_public_name_is_described_and_linked_to_its_source(read, name):
    signature = read(API).find(id=f"gpcore.{name}")
    assert signature, f"Add {name} to book/reference/api.md"
    assert signature.find_next_sibling("dd").text.strip()
    if "data" not in signature.parent["class"]:
        assert signature.select_one('a[href*="_modules/gpcore/"]')


def test_every_section_links_to_a_chapter(read):
    sections = read(API).select("article section > section")
    assert sections
    for section in sections:
        assert section.select(':scope > p a[href^="../0"], :scope > p a[href^="../1"]'), section.h2


def test_no_signature_shows_a_private_name(read):
    names = [parameter.text for parameter in read(API).select(".sig-param")]
    assert names
    assert not [name for name in names if name.startswith("_")]


def test_every_default_is_a_value(read):
    defaults = [default.text for default in read(API).select(".default_value")]
    assert defaults
    assert not [text for text in defaults if re.search(r"^_?[A-Z_]{4,}$|<", text)]


def test_every_live_figure_is_listed(read):
    shown = {
        figure["data-figure"]
        for page in PAGES
        for figure in read(f"{page}.html").select(".gp-figure")
    }
    assert shown
    assert not [name for name in shown if not read(API).find(id=f"gpcore.live.{name}")]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_tab_reaches_every_entry_that_a_chapter_links_to(read, chapter):
    page = read(f"{chapter}.html")
    for links in ('a[href*="api.html#"]', 'a[href*="api.html#"]:not(details *)'):
        stops = {link["href"] for link in page.select(f"{links}:not([tabindex])")}
        assert stops == {link["href"] for link in page.select(links)} != set()


@pytest.mark.parametrize("place", ["p", "pre"])
def test_a_chapter_links_a_name_to_its_entry(read, place):
    links = read("book/10-map.html").select(f'{place} a[href$="api.html#gpcore.fit_map"]')
    assert {link.text for link in links} == {"fit_map"}
