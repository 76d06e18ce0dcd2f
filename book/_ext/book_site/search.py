"""The search page and its index: each section's prose, and the terms that it introduces.

Sphinx's own index knows pages, not sections, and its excerpts need a server.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import Any

import yaml
from docutils import nodes
from math_core import LatexError
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from book_site import glossary, numbering
from book_site.assets import write_static
from book_site.folds import Summary
from book_site.formulas import to_mathml

FIRST_FORMULA = 0xE000  # in the index, each formula is one character of Unicode's private use area
LONGEST_FORMULA = 300  # characters of MathML. An excerpt leaves out a longer one.
PASSAGES = (nodes.paragraph, nodes.caption, nodes.row, nodes.title, nodes.term, Summary)
UNSEARCHED_CLASSES = {"no-search", "task-notebook", "toctree-wrapper"}
KEYWORDS = "book/search-words.yml"

logger = logging.getLogger(__name__)


@dataclass
class Place:
    """A section, an entry of the API, or a row of the glossary."""

    page: str
    anchor: str
    title: str
    page_title: str
    is_entry: bool = False
    passages: list[str] = field(default_factory=list)
    stressed: list[str] = field(default_factory=list)
    code: str = ""
    japanese: str = ""
    keywords: list[str] = field(default_factory=list)
    # A name such as "Figure 12.2", its anchor, and which of the passages tells of it.
    numbered: list[tuple[str, str, int]] = field(default_factory=list)


class Index:
    def __init__(self) -> None:
        self.places: dict[str, list[Place]] = {}
        self.glossary: list[dict[str, str]] = []
        self.formulas: dict[str, str] = {}
        self.numbers: dict[str, str] = {}  # of the page in hand

    def add_page(self, app: Sphinx, doctree: nodes.document, page: str) -> None:
        title = app.env.titles[page]
        number = "".join(f"{each}. " for each in app.env.toc_secnumbers.get(page, {}).get("", ()))
        self.places[page] = []
        self.numbers = numbering.names(app.env, page)
        self._walk(doctree, Place(page, "", "", number + self._text(title)))
        if number:
            first = self.places[page][0]
            first.numbered.append((f"Chapter {number.rstrip('. ')}", first.anchor, 0))

    def _walk(self, parent: nodes.Element, place: Place) -> None:
        for node in parent.children:
            if not isinstance(node, nodes.Element) or UNSEARCHED_CLASSES & set(node["classes"]):
                continue
            for anchor in self.numbers.keys() & node["ids"]:
                # A figure's caption and an exercise's title follow. An equation's lead-in is past.
                passage = len(place.passages) - isinstance(node, nodes.math_block)
                place.numbered.append((self.numbers[anchor], anchor, passage))
            if "task" in node and (name := re.search(r"Task \d+", node.astext())):
                place.numbered.append((name[0], node["ids"][0], len(place.passages)))
            if isinstance(node, nodes.section):
                self._walk(node, self._open(place, node["ids"][0], self._text(node[0])))
            elif isinstance(node, addnodes.desc) and (ids := node[0]["ids"]):
                self._walk(node[-1], self._open(place, ids[0], ids[0], is_entry=True))
            elif isinstance(node, nodes.literal_block):
                names = {*place.code.split(), *re.findall(r"[A-Za-z]\w{3,}", node.astext())}
                place.code = " ".join(sorted(names))
            elif place.page == glossary.PAGE and isinstance(node, nodes.row) and node["ids"]:
                self._add_term(node, place)
            elif not isinstance(node, PASSAGES):
                self._walk(node, place)
            elif not (isinstance(node, nodes.title) and isinstance(parent, nodes.section)):
                self._add_passage(node, place)

    def _open(self, outer: Place, anchor: str, title: str, is_entry: bool = False) -> Place:
        place = Place(outer.page, anchor, title, outer.page_title, is_entry)
        self.places[place.page].append(place)
        return place

    def _add_passage(self, node: nodes.Element, place: Place) -> None:
        place.passages.append(self._text(node).strip(" ·"))
        for phrase in node.findall(lambda each: isinstance(each, nodes.strong | nodes.emphasis)):
            place.stressed.append(self._text(phrase))

    def _add_term(self, row: nodes.row, section: Place) -> None:
        term, japanese, meaning = (self._text(cell).strip(" ·") for cell in row.children)
        place = self._open(section, row["ids"][0], term)
        place.japanese = japanese.partition(" (")[0]
        place.passages.append(f"{japanese} · {meaning}")
        for link in row[0].findall(nodes.reference):
            file, _, anchor = link.get("refuri", "").partition("#")
            page = normpath(join(dirname(place.page), file)).removesuffix(".html")
            self.glossary.append({"names": term, "page": page, "anchor": anchor})

    def _text(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Text):
            return re.sub(r"\s+", " ", node.astext())
        if isinstance(node, nodes.math):
            return self.formulas.setdefault(node.astext(), chr(FIRST_FORMULA + len(self.formulas)))
        if isinstance(node, nodes.raw | nodes.math_block):
            return ""
        text = "".join(map(self._text, node.children))
        return f"{text} · " if isinstance(node, nodes.entry) else text

    def _add_keywords(self, file: Path) -> None:
        listed = yaml.safe_load(file.read_text("utf-8")) if file.exists() else {}
        for page in listed.keys() & self.places.keys():  # a preview has only some pages
            sections = {place.anchor: place for place in self.places[page]}
            for anchor, words in listed[page].items():
                if anchor in sections:
                    sections[anchor].keywords = words
                else:
                    logger.warning(f"{KEYWORDS}: {page} has no section {anchor}")

    def write(self, app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
        # If Sphinx wrote only some pages, none has changed, and the last index still holds.
        if self.places.keys() >= app.env.found_docs:
            self._add_keywords(Path(app.srcdir) / KEYWORDS)
            index = {
                "pages": [_page(places) for _, places in sorted(self.places.items()) if places],
                "glossary": self.glossary,
                "formulas": {mark: _mathml(tex) for tex, mark in self.formulas.items()},
            }
            # A script, since a page opened from a file may fetch nothing else.
            text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
            write_static(app, "search-index.js", f"window.bookIndex = {text};")
        yield "search", {}, "search.html"


def _page(places: list[Place]) -> dict[str, Any]:
    """What a page's places share stands once, and empty fields not at all."""
    shared = {"page": places[0].page, "page_title": places[0].page_title}
    own = [{k: v for k, v in asdict(place).items() if v and k not in shared} for place in places]
    return shared | {"places": own}


def _mathml(tex: str) -> str:
    try:
        formula = to_mathml(tex, displayed=False)
    except LatexError:
        return "…"  # the formula's own page reports it
    return formula if len(formula) <= LONGEST_FORMULA else "…"


def link_scripts(app: Sphinx, page: str, *_: Any) -> None:
    """Here, and not in the template, Sphinx puts each file's checksum in its address."""
    if page == "search":
        for name in ("search-index.js", "spelling.js", "search.js"):
            app.add_js_file(name, loading_method="defer")


def setup(app: Sphinx) -> None:
    index = Index()
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("doctree-resolved", index.add_page, priority=900)
    app.connect("html-collect-pages", index.write)
    app.connect("html-page-context", link_scripts)
