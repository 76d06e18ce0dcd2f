"""Figures for a site, whose pages load the shared code once instead of inside each figure."""

from gpcore.live.bundle import SHARED, import_modules, stylesheet
from gpcore.live.figure import LiveFigure

# Chrome then compiles the script as it arrives, off the main thread.
_COMPILE_AT_ONCE = "//# allFunctionsCalledOnLoad"
# Few pages need these, so each figure that does carries its own copy.
_RARE = {"basis", "information", "labels", "model_grid", "noise_sweep", "notebook", "pair"}
_RARE |= {"play"}
_MODULES = {path.stem: path for path in sorted(SHARED.glob("*.js")) if path.stem not in _RARE}
LOADED = {path: f"gpLive.{name}" for name, path in _MODULES.items()}


def shared_files() -> dict[str, str]:
    """The text of a style sheet and of a classic script, by file name, for the page's head.

    The script may be deferred. It defines `gpLive`, with each common module under its name.
    """
    script = f"{import_modules(**_MODULES)}return {{{', '.join(_MODULES)}}};"
    script = f'window.gpLive = (() => {{\n"use strict";\n{script}\n}})();\n'
    return {"live.css": stylesheet(), "live.js": f"{_COMPILE_AT_ONCE}\n{script}"}


def figure_html(figure: LiveFigure) -> str:
    """A figure with only its own code, for a page that loads `shared_files`."""
    return figure.markup(loaded=LOADED)
