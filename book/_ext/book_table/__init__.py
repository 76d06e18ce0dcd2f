"""The script and the styles of the page Your table. Its Python is `in_page.your_table`."""

from pathlib import Path
from typing import Any

from book_site.assets import write_static
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from book_table.example import example
from gpcore.live.bundle import import_modules, to_json
from gpcore.plots.palette import LIGHT
from gpcore.tables.cells import MAX_BYTES

STATIC = Path(__file__).parent / "static"
MARK = 'id="table-page"'


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", ask_for_python)
    app.connect("builder-inited", write_assets)
    app.connect("html-page-context", link_assets)
    return {"parallel_read_safe": True}


def ask_for_python(app: Sphinx, page: str, source: list[str]) -> None:
    """The site gets Python only if a page asks, and in a preview this may be the only page."""
    if MARK in source[0]:
        app.env.metadata[page]["runs_python"] = True


def write_assets(app: Sphinx) -> None:
    report = {"palette": LIGHT, "styles": (STATIC / "report.css").read_text(encoding="utf-8")}
    config = {"example": example(), "mostBytes": MAX_BYTES, "report": report}
    script = f"{import_modules(page=STATIC / 'page.js')}page.start({to_json(config)});"
    write_static(app, "your-table.js", f'(() => {{\n"use strict";\n{script}\n}})();\n')
    write_static(app, "your-table.css", (STATIC / "page.css").read_text(encoding="utf-8"))


def link_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if MARK in context.get("body", ""):
        app.add_css_file("live.css", priority=850)
        app.add_css_file("your-table.css", priority=860)
        app.add_js_file("live.js", priority=100, loading_method="defer")
        app.add_js_file("your-table.js", priority=600, loading_method="defer")
