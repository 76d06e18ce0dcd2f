"""The scripts and style sheets that a page loads."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from book_site.live import shared_files
from gpcore.live.bundle import without_layout
from gpcore.plots.palette import DARK, LIGHT

SOURCES = Path(__file__).parents[2] / "_static"
STYLE_SHEETS = ["page", "text", "formulas", "code", "controls", "front-page", "previews", "print"]
NEED_LIVE_CODE = ("gp-figure", "data-task=", "runs-here", "data-question=", "data-answer=")
# The site's own files do the work of these.
REPLACED = (
    "basic.",
    "pygments.",
    "copybutton.css",
    "exercise.",
    "mystnb.",
    "doctools.",
    "language_data.",
    "searchtools.",
    "sphinx_highlight.",
)


def setup(app: Sphinx) -> None:
    app.add_css_file("site.css", priority=800)
    app.add_js_file("site.js", loading_method="defer")
    app.add_js_file("place.js", loading_method="defer")
    app.connect("builder-inited", write_style_sheet)
    app.connect("builder-inited", write_live_code)
    app.connect("html-page-context", link_live_code)
    app.connect("html-page-context", trim, priority=900)
    app.connect("build-finished", remove_replaced)


def write_static(app: Sphinx, name: str, text: str) -> None:
    file = Path(app.outdir) / "_static" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(without_layout(text) if file.suffix == ".css" else text, encoding="utf-8")


def write_style_sheet(app: Sphinx) -> None:
    """One for all, since a browser works out the styles again as each sheet arrives."""
    sheets = [(SOURCES / f"{name}.css").read_text(encoding="utf-8") for name in STYLE_SHEETS]
    write_static(app, "site.css", "\n".join([_palette(), *sheets]))


def _palette() -> str:
    def rules(scheme: str, palette: dict[str, str]) -> str:
        variables = "".join(f" --gp-{role}: {colour};" for role, colour in palette.items())
        return f"{{ color-scheme: {scheme};{variables} }}"

    light, dark = rules("light", LIGHT), rules("dark", DARK)
    return (
        f"html {light}\n"
        f'@media screen {{ html[data-theme="dark"] {dark} }}\n'
        f"@media screen and (prefers-color-scheme: dark) {{ html:not([data-theme]) {dark} }}\n"
    )


def write_live_code(app: Sphinx) -> None:
    for name, text in shared_files().items():
        write_static(app, name, text)


def link_live_code(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if any(mark in context.get("body", "") for mark in NEED_LIVE_CODE):
        app.add_css_file("live.css", priority=850)
        app.add_js_file("live.js", priority=100, loading_method="defer")


def remove_replaced(app: Sphinx, error: Exception | None) -> None:
    """The site then holds no work but those on its page of licences."""
    for file in Path(app.outdir).glob("_static/*"):
        if file.name.startswith(REPLACED) or file.name in ("file.png", "minus.png", "plus.png"):
            file.unlink()


def trim(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for kind in ("css_files", "script_files"):
        files = context[kind]
        files[:] = [
            each for each in files if not Path(each.filename or "").name.startswith(REPLACED)
        ]
    for script in context["script_files"]:
        if script.filename:
            script.attributes["defer"] = "defer"
