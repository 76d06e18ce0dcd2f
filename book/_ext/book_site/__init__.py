"""The Sphinx theme and extension that give the site its look, and keep it small and offline."""

from importlib import import_module
from pathlib import Path
from typing import Any

# Imported late, since each chapter's kernel imports this package, and has no need of Sphinx.
PARTS = [
    "api",
    "assets",
    "cells",
    "citations",
    "contents",
    "folds",
    "formulas",
    "freshness",
    "glossary",
    "names",
    "numbering",
    "outputs",
    "previews",
    "redirects",
    "search",
    "tables",
]


def setup(app: Any) -> None:
    app.add_html_theme("book_site", str(Path(__file__).parent / "theme"))
    for part in PARTS:
        import_module(f"book_site.{part}").setup(app)
