"""The scripts and style sheets of questions and of the reader's work, where they are needed."""

from pathlib import Path
from typing import Any

from book_site.assets import write_static
from book_site.live import LOADED
from sphinx.application import Sphinx

from gpcore.live.bundle import import_modules

STATIC = Path(__file__).parent / "static"
# Each script and style sheet, with the marks of a page that needs them.
BUNDLES = {"questions": ("data-question=", "data-answer="), "progress": ("progress-report",)}
PROGRESS_PAGE = "ref-progress"  # its label


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_assets)
    app.connect("html-page-context", link_assets)


def write_assets(app: Sphinx) -> None:
    for name in [*BUNDLES, "notices"]:
        loaded = LOADED if name == "questions" else {}  # its pages have the figures' modules
        script = f"{import_modules(loaded, page=STATIC / f'{name}.js')}page.start();"
        write_static(app, f"{name}.js", f'(() => {{\n"use strict";\n{script}\n}})();\n')
        write_static(app, f"{name}.css", (STATIC / f"{name}.css").read_text(encoding="utf-8"))


def link_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for name, marks in BUNDLES.items():
        if any(mark in context.get("body", "") for mark in marks):
            app.add_js_file(f"{name}.js", loading_method="defer")
            app.add_css_file(f"{name}.css", priority=850)
    if progress := app.env.domaindata["std"]["anonlabels"].get(PROGRESS_PAGE):
        address: dict[str, Any] = {"data-progress": app.builder.get_relative_uri(page, progress[0])}
        app.add_js_file("notices.js", loading_method="defer", **address)
        app.add_css_file("notices.css", priority=850)
