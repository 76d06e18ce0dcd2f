"""Gather a figure's JavaScript modules and styles into text that needs no server or bundler."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gpcore.plots.palette import DARK, LIGHT

ROOT = Path(__file__).resolve().parent
SHARED = ROOT / "shared"
IMPORT = re.compile(
    r'^import (?:(?P<default>\w+),? )?(?:\{(?P<names>[^}]*)\} )?from "(?P<path>\.[^"]+)";', re.M
)
EXPORT = re.compile(r"^export (?:(default) )?((?:async )?function\*?|class|const) (\w+)", re.M)
# Comments and strings, which are passed over, and the punctuation that shapes a statement.
TOKEN = re.compile(r"""//.*|/\*[\s\S]*?\*/|(["'`])(?:\\.|(?!\1)[^\\])*\1|[][(){},;]""")
# What only a reader of the source needs: lines of comment, a statement's comment, and indentation.
# Strings are matched too, so that nothing within one is taken for these.
LAYOUT = re.compile(
    r"""^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)?\n|(?<=[;,{]) // .*|^ +"""
    r"""|(?P<string>`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""",
    re.M,
)
UNSUPPORTED = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.M)
LINK = """const link_module = (make, ...imports) =>
({ ...make(...imports), [Symbol.for("origin")]: [make, ...imports] });"""
THEMED = ":is(.gp-figure, .gp-lecture)"
DARK_PAGES = 'html[data-theme="dark"], body[data-jp-theme-light="false"], body.vscode-dark'


def to_json(value: Any) -> str:
    """JSON, with arrays as lists, that is safe inside a script element."""
    text = json.dumps(
        value, default=lambda array: array.tolist(), allow_nan=False, separators=(",", ":")
    )
    return text.replace("<", "\\u003c")


def without_layout(source: str) -> str:
    """JavaScript or CSS, less its comments and indentation."""
    return LAYOUT.sub(r"\g<string>", source)


def import_modules(loaded: Mapping[Path, str] | None = None, /, **entries: Path) -> str:
    """One script that binds each keyword to its module's exports, with only what these import.

    Neither a widget nor a page opened from a file can import by relative path, so each module
    becomes a function from its imports to its exports. It keeps that function, so that a worker can
    build it again. `loaded` gives an expression for each module that the page has already.
    """
    scripts: list[str] = []
    variables = dict(loaded or {})

    def add(path: Path, importers: tuple[Path, ...] = ()) -> str:
        path = path.resolve()
        if path in variables:
            return variables[path]
        if path in importers:
            cycle = " imports ".join(each.name for each in (*importers, path))
            raise _refusal(importers[-1], f"a cycle: {cycle}")

        parameters, arguments = [], []

        def bind(match: re.Match[str]) -> str:
            target, names = path.parent / match["path"], _imported(match)
            if not target.is_file():
                raise _refusal(path, f"an import of {match['path']}, which does not exist")
            if missing := {name for name, _ in names} - _exports(target).keys():
                raise _refusal(path, f"{min(missing)!r}, which {target.name} does not export")
            parameters.append(_braces(names))
            arguments.append(add(target, (*importers, path)))
            return ""

        source = IMPORT.sub(bind, path.read_text(encoding="utf-8"))
        source = EXPORT.sub(r"\2 \3", source)
        if unsupported := UNSUPPORTED.search(source):
            raise _refusal(path, repr(unsupported[0]))
        body = without_layout(source) + f"\nreturn {_braces(_exports(path).items())};"
        # The brackets round it have browsers compile it at first sight.
        make = f"(function ({','.join(parameters)}) {{\n{body}}})"
        variable = variables[path] = f"module_{len(scripts)}"
        scripts.append(f"const {variable} = link_module({','.join([make, *arguments])});")
        return variable

    bindings = [f"const {name} = {add(path)};" for name, path in entries.items()]
    return "\n".join([LINK, *scripts, *bindings, ""])


def _braces(names: Iterable[tuple[str, str]]) -> str:
    return "{" + ",".join(a if a == b else f"{a}:{b}" for a, b in names) + "}"


def _imported(match: re.Match[str]) -> list[tuple[str, str]]:
    """Each name that an import asks for, with its name in the importing module."""
    names = re.findall(r"(\w+)(?:\s+as\s+(\w+))?", match["names"] or "")
    default = [("default", match["default"])] if match["default"] else []
    return default + [(name, alias or name) for name, alias in names]


def _exports(path: Path) -> dict[str, str]:
    """Each name that a module exports, with its name inside the module."""
    source, exports = path.read_text(encoding="utf-8"), {}
    for match in EXPORT.finditer(source):
        default, keyword, name = match.groups()
        if keyword == "const" and _declares_several(source[match.end() :]):
            raise _refusal(path, f"several names in 'export const {name}'. Export each by itself")
        exports[default or name] = name
    return exports


def _declares_several(source: str) -> bool:
    """Whether the first statement has a comma outside all brackets."""
    depth = 0
    for token in (match[0] for match in TOKEN.finditer(source)):
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        elif token in (",", ";") and depth == 0:
            return token == ","
    return False


def _refusal(path: Path, what: str) -> ValueError:
    return ValueError(f"{path.name}: cannot bundle {what}.")


def stylesheet() -> str:
    """The figures' styles, after the palette as custom properties. Print is always light."""

    def properties(palette: dict[str, str]) -> str:
        return " ".join(f"--gp-{name}: {colour};" for name, colour in palette.items())

    return (
        f"{THEMED} {{ {properties(LIGHT)} }}\n"
        f"@media screen {{ :is({DARK_PAGES}) {THEMED} {{ {properties(DARK)} }} }}\n"
        + without_layout((SHARED / "figure.css").read_text(encoding="utf-8"))
    )
