"""Links gpcore's names to their entries, in a page's text and in its code."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

# The first is the entries' own page. In the second, RBF and fit are often another library's.
UNLINKED_PAGES = ("book/reference/api", "book/reference/libraries")
IN_TEXT = re.compile(r"(?:gpcore\.)?([\w.]+)(?:\(.*\))?")
IMPORTED = re.compile(r"^from gpcore(\.[\w.]+)? import (\([^)]*\)|.*)", re.MULTILINE)
# As Pygments writes name and name.attribute, unless they follow a dot or are assigned to.
IN_CODE = re.compile(
    r'(?<!\.</span>)<span class="n">(\w+)</span>'
    r'(?:<span class="o">\.</span><span class="n">(\w+)</span>)?(?! ?<span class="o">=<)'
)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", link_text)
    app.connect("html-page-context", link_code)


def link_text(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if page in UNLINKED_PAGES:
        return
    entries = app.env.domaindata["py"]["objects"]
    for literal in list(doctree.findall(nodes.literal)):
        name = IN_TEXT.fullmatch(literal.astext())
        entry = name and entries.get(f"gpcore.{name[1]}")
        if entry and not isinstance(literal.parent, nodes.title) and not _stays_plain(literal):
            link = make_refnode(app.builder, page, entry.docname, entry.node_id, literal.deepcopy())
            literal.replace_self(link)


def _stays_plain(node: nodes.Element | None) -> bool:
    """Within a link, or within a task, where a name means the reader's own function."""
    if node is None:
        return False
    return isinstance(node, nodes.reference) or "task" in node or _stays_plain(node.parent)


def link_code(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Only names that the page imports from gpcore: it often writes its own version of others."""
    if doctree is None or page in UNLINKED_PAGES:
        return
    entries = app.env.domaindata["py"]["objects"]
    code = "\n".join(block.astext() for block in doctree.findall(nodes.literal_block))
    imported = {
        name: f"gpcore{module}.{name}"
        for module, names in IMPORTED.findall(code)
        for name in re.findall(r"\w+", names)
    }

    body = context["body"]
    seen: set[tuple[str, bool]] = set()

    def link(match: re.Match[str]) -> str:
        name = imported.get(match[1])
        if not (entry := entries.get(f"{name}.{match[2]}") or entries.get(name)):
            return match[0]
        address = f"{context['pathto'](entry.docname)}#{entry.node_id}"
        # Tab stops at a name's first use only, and a use in a fold does not stand for the others.
        before = body[: match.start()]
        is_folded = before.count("<details") > before.count("</details")
        skipped = ' tabindex="-1"' if (address, is_folded) in seen else ""
        seen.add((address, is_folded))
        return f'<a href="{address}"{skipped}>{match[0]}</a>'

    context["body"] = IN_CODE.sub(link, body)
