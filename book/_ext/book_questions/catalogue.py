"""A list of the book's tasks, questions and answer boxes, for the progress and class pages."""

import json
from html import escape
from typing import Any

from book_site.assets import write_static
from book_site.formulas import to_mathml
from docutils import nodes
from math_core import LatexError
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders import Builder

from gpcore.live.bundle import to_json

# A reference has no number yet when its page is read. The start of its label says what it is.
NOUNS = {"fig": "the figure", "eq": "the equation", "ex": "the exercise"}


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", note_items)
    app.connect("write-started", write_catalogue)
    app.connect("html-page-context", link_catalogue)


def note_items(app: Sphinx, doctree: nodes.document) -> None:
    items = [item for node in doctree.findall(nodes.Element) if (item := _item(node))]
    if items:
        app.env.metadata[app.env.docname]["catalogue"] = items


def _item(node: nodes.Element) -> dict[str, Any] | None:
    data = node.get("html", {})
    if "task" in node.attributes:
        item = {"kind": "tasks", "name": node["task"], **_words(node[0])}
    elif "data-question" in data:
        choices = [{"key": each["key"], **_words(each)} for each in _parts(node, "question-choice")]
        item = {"kind": "questions", "name": data["data-question"], "right": data["data-right"]}
        item |= {"choices": choices, **_words(*_parts(node, "question-prompt"))}
    elif "data-answer" in data:
        item = {"kind": "answers", "name": data["data-answer"], **json.loads(data["data-wanted"])}
        item |= _words(*_exercise_title(node), *_parts(node, "question-prompt"))
    else:
        return None
    return item | {"anchor": node["ids"][0]}


def _parts(node: nodes.Element, name: str) -> list[nodes.Element]:
    return [each for each in node.findall(nodes.Element) if name in each["classes"]]


def _exercise_title(node: nodes.Element) -> list[nodes.Node]:
    while node := node.parent:
        if "exercise" in node["classes"] and (title := node[0].next_node(nodes.subtitle)):
            return [title, nodes.Text(": ")]
    return []


def _words(*parts: nodes.Node) -> dict[str, str]:
    text, html = ("".join(_write(part, as_html) for part in parts) for as_html in (False, True))
    return {"text": " ".join(text.split()), "html": html.strip()}


def _write(node: nodes.Node, as_html: bool) -> str:
    """On one line, with formulas but no other markup."""
    if isinstance(node, nodes.raw):
        return ""
    if isinstance(node, addnodes.pending_xref) and not node.get("refexplicit"):
        return NOUNS.get(node["reftarget"].split("-")[0], escape(node.astext()))
    if as_html and isinstance(node, nodes.math | nodes.math_block):
        try:
            return f'<span class="math">{to_mathml(node.astext(), displayed=False)}</span>'
        except LatexError:
            return "…"  # the formula's own page reports it
    if isinstance(node, nodes.Text):
        return escape(node.astext()) if as_html else node.astext()
    text = "".join(_write(child, as_html) for child in node.children)
    return f" {text} " if isinstance(node, nodes.paragraph | nodes.literal_block) else text


def write_catalogue(app: Sphinx, builder: Builder) -> None:
    env, chapters = app.env, []
    for page in env.collect_relations():  # in the order of the contents
        if items := env.metadata[page].get("catalogue"):
            number = "".join(f"{each}. " for each in env.toc_secnumbers.get(page, {}).get("", ()))
            title = number + env.titles[page].astext()
            chapters.append({"page": builder.get_target_uri(page), "title": title, "items": items})
    # A script, since a page opened from a file may fetch nothing else.
    write_static(app, "catalogue.js", f"window.bookCatalogue = {to_json({'chapters': chapters})};")


def link_catalogue(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "data-catalogue" in context.get("body", ""):
        app.add_js_file("catalogue.js", priority=100, loading_method="defer")
