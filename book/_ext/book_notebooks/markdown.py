"""Writes blocks as the Markdown that Jupyter understands."""

import re
from textwrap import dedent

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.config import Config
from sphinx.directives.code import LiteralIncludeReader

from .book import anchor
from .inline import Inline
from .source import Block

TAGS = {
    "hide-input",
    "remove-cell",
    "remove-input",
    "raises-exception",
    "needs-kernel",
    "wide",
}
ENVIRONMENT = re.compile(r"\\begin\{(.+?)\}.*?\\end\{\1\}", re.DOTALL)

# Jupyter reads mathematics inside <summary>, but no Markdown.
TITLE_HTML = MarkdownIt().use(dollarmath_plugin)
TITLE_HTML.add_render_rule("math_inline", lambda _, tokens, i, *rest: f"${tokens[i].content}$")


def cell_tags(block: Block) -> set[str]:
    tags = set(block.options.get("tags", []))
    if tags - TAGS:
        raise block.error(f"notebooks do not support the tag {min(tags - TAGS)!r}")
    return tags


def caption(block: Block, inline: Inline) -> str:
    if "caption" not in block.figure:
        return ""
    text = inline.convert(block.figure["caption"].strip(), block)
    return f"**Figure {block.number}.** {text}"


def markdown(block: Block, inline: Inline) -> str:
    text = link_target(block) + _content(block, inline)
    return block.prefix + text.replace("\n", "\n" + re.sub(r"[^>\s]", " ", block.prefix))


def _content(block: Block, inline: Inline) -> str:
    match block.kind:
        case "heading" if block.number:
            return f"# {block.number}. {inline.convert(block.argument, block)}"
        case "prose" | "heading":
            return inline.convert(block.text, block)
        case "fence" | "code_block" | "html_block":
            return block.text
        case "math":
            return _equation(block)
        case "{note}" | "{warning}":
            return _box(block.kind.strip("{}").capitalize(), block, inline)
        case "{admonition}":
            return _box(block.argument, block, inline)
        case "{exercise}":
            subtitle = f" ({block.argument})" if block.argument else ""
            return _box(f"Exercise {block.number}{subtitle}", block, inline)
        case "{task}":
            return markdown(block.children[0], inline)
        case "{question}" | "{answer}":
            return "\n\n".join(markdown(child, inline) for child in block.children)
        case "{solution-start}":
            return _solution(block, inline)
        case "{code-cell}":
            # Only in a solution. As text, its code is neither run nor shown by Run All.
            if "remove-cell" in cell_tags(block):
                return ""
            return f"{_fence(block.text, 'python')}\n\n{caption(block, inline)}".rstrip()
        case "{literalinclude}":
            return _include(block, inline)
    raise block.error(f"notebooks do not support {block.kind}")


def link_target(block: Block) -> str:
    return f'<div id="{anchor(block)}"></div>\n\n' if block.label else ""


def _equation(block: Block) -> str:
    tex = "\n".join(line.strip() for line in block.text.splitlines() if line.strip())
    if r"\\" in ENVIRONMENT.sub("", tex):  # Sphinx does the same for the site.
        tex = f"\\begin{{split}}\n{tex}\n\\end{{split}}"
    return f"$$\n{tex}\n\\tag{{{block.number}}}\n$$" if block.number else f"$$\n{tex}\n$$"


def _box(title: str, block: Block, inline: Inline, folded: bool = False) -> str:
    # HTML rather than "> ", which Jupyter would take for part of a displayed equation.
    heading = f"<b>{TITLE_HTML.renderInline(inline.convert(title, block))}</b>"
    body = "\n\n".join(filter(None, (markdown(child, inline) for child in block.children)))
    if folded or "dropdown" in block.options.get("class", ""):
        return f"<details>\n<summary>{heading}</summary>\n\n{body}\n\n</details>"
    return f"<blockquote>\n<p>{heading}</p>\n\n{body}\n\n</blockquote>"


def _solution(block: Block, inline: Inline) -> str:
    exercise = inline.target(block.argument, block.place())
    return _box(f"Solution to Exercise {exercise.block.number}", block, inline, folded=True)


def _include(block: Block, inline: Inline) -> str:
    name = block.argument
    path = inline.book.root / name[1:] if name.startswith("/") else block.path.parent / name
    options = {key: value for key, value in block.options.items() if key != "dedent"}
    try:
        code, _ = LiteralIncludeReader(str(path), options, Config()).read()
    except (OSError, ValueError) as error:
        raise block.error(str(error)) from None
    return _fence(dedent(code).strip("\n"), options.get("language", "python"))


def _fence(code: str, language: str) -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}{language}\n{code}\n{ticks}"
