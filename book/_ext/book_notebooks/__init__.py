"""The chapters as Jupyter notebooks: a Sphinx extension, and `python -m book_notebooks DIR`."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from .pages import add_links, configure, name_wheel, write_downloads


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", configure)
    app.connect("source-read", name_wheel)
    app.connect("html-collect-pages", write_downloads)
    app.connect("html-page-context", add_links)
    app.add_css_file("notebook-links.css")
    return {"parallel_read_safe": True}
