"""Puts the notebooks on the site, with the links to them and to the repository."""

import json
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.util import logging

from .addresses import read_addresses
from .book import CHAPTERS, Book, notebook_name
from .notebook import notebook_text
from .package import ARCHIVE, WHEEL, write_package
from .source import SourceError, UnknownLabelError

logger = logging.getLogger(__name__)

# On a page opened from disk, a browser may show a linked file instead of saving it, and will not
# fetch it. It will run a script, though, so a second copy of each notebook travels in one.
_LOAD_COPY = """<script>if (location.protocol === "file:") document.head.append(
  Object.assign(document.createElement("script"), {{ src: "{download}.js" }}))</script>"""
_COPY = """document.querySelector(".notebook-links [download$=ipynb]").href =
  URL.createObjectURL(new Blob([{}]));"""


def configure(app: Sphinx, config: Config) -> None:
    try:
        addresses = read_addresses(Path(app.srcdir))
    except ValueError as error:
        raise ConfigError(str(error)) from None
    config.html_theme_options.update(
        repository_url=addresses.repository,
        repository_branch=addresses.branch,
        use_repository_button=bool(addresses.repository),
    )
    config.html_baseurl = addresses.site
    config.html_static_path = [*config.html_static_path, str(Path(__file__).parent / "static")]


def name_wheel(app: Sphinx, page: str, source: list[str]) -> None:
    """MyST's own substitutions do not reach into code blocks."""
    source[0] = source[0].replace("GPCORE_WHEEL", WHEEL)


def write_downloads(app: Sphinx) -> list[Any]:
    folder = Path(app.outdir) / "notebooks"
    folder.mkdir(exist_ok=True)
    try:
        book = Book(Path(app.srcdir))
    except SourceError as error:
        logger.warning(str(error))
        return []
    for chapter in book.chapters:
        if app.env.path2doc(str(chapter)) in app.env.found_docs:
            try:
                name, text = notebook_name(chapter), notebook_text(book, chapter)
                (folder / name).write_bytes(text.encode())
                (folder / f"{name}.js").write_text(_COPY.format(json.dumps(text)), "ascii")
            except UnknownLabelError as error:
                # Sphinx itself reports a label that it does not know either.
                if error.label in app.env.domaindata["std"]["anonlabels"]:
                    logger.warning(str(error))
            except SourceError as error:
                logger.warning(str(error))
    if any(folder.iterdir()):
        write_package(folder, book.addresses)
    return []


def add_links(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    source = Path(f"{page}.md")
    if not source.match(CHAPTERS):
        return
    name = notebook_name(source)
    download = context["pathto"](f"notebooks/{name}", resource=True)

    def link(file: str, words: str) -> str:
        address = context["pathto"](f"notebooks/{file}", resource=True)
        return f'<a href="{address}" download="{file}">{words}</a>'

    addresses = read_addresses(Path(app.srcdir))
    if addresses.site:
        links = link(name, "Download this chapter as a notebook")
    else:  # a notebook alone then has nowhere to fetch gpcore from
        links = link(ARCHIVE, "Download the notebooks, with the package they need")
        links += " " + link(name, "This chapter’s notebook alone")
    if addresses.repository:
        links += f' <a href="{escape(addresses.binder(name))}">Run it on Binder</a>'
    row = f'<p class="notebook-links">{links}</p>{_LOAD_COPY.format(download=download)}'
    context["body"] = context["body"].replace("</h1>", f"</h1>\n{row}", 1)
