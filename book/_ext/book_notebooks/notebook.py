"""Lays a chapter out in cells."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode, v4

from gpcore.tasks.definitions import TASKS

from .book import Book, cell_id
from .citations import authors, reference, year
from .fingerprint import stamp
from .inline import Inline, citation_anchor
from .markdown import caption, cell_tags, link_target, markdown
from .package import install_cell
from .source import Block

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
OWN_CELL = {"{exercise}", "{question}", "{solution-start}", "{task}"}


def notebook_text(book: Book, chapter: Path) -> str:
    """The chapter as an .ipynb file: the same text whenever the sources are the same."""
    inline = Inline(book, chapter)
    install = v4.new_code_cell(install_cell(book.addresses))
    install.metadata.jupyter = {"source_hidden": True}
    cells = [install, *_cells(book.pages[chapter], inline)]
    if inline.cited:
        cells.append(v4.new_markdown_cell(_reference_list(inline)))
    named = set(map(cell_id, book.pages[chapter]))
    for position, cell in enumerate(cells, start=1):
        if cell.id not in named:
            cell.id = f"cell-{position}"
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return v4.writes(stamp(v4.new_notebook(cells=cells, metadata=metadata))) + "\n"


def _cells(blocks: list[Block], inline: Inline) -> Iterator[NotebookNode]:
    text: list[str] = []
    fields: dict[str, str] = {}

    def flush() -> Iterator[NotebookNode]:
        if any(text):
            yield v4.new_markdown_cell("\n\n".join(filter(None, text)), **fields)
        text.clear()
        fields.clear()

    first_task = next((block for block in blocks if block.kind == "{task}"), None)
    for block in blocks:
        if block is first_task:
            yield from flush()
            yield v4.new_code_cell("%load_ext gpcore.tasks")
        if block.kind == "{code-cell}":
            if "remove-cell" not in cell_tags(block):
                text.append(link_target(block).strip())  # above the figure, so that a link shows it
                yield from flush()
                yield _code_cell(block)
                text.append(caption(block, inline))
                yield from flush()
            continue
        name = cell_id(block)
        if name or block.kind == "heading" or block.kind in OWN_CELL:
            yield from flush()
        if name:
            fields["id"] = name
        text.append(markdown(block, inline))
        if block.kind == "heading" and block.number:
            text.append(_preface(inline.book, inline.chapter))
        if block.kind in OWN_CELL:
            yield from flush()
        if block.kind == "{exercise}":
            yield v4.new_code_cell(f"# Your work on Exercise {block.number}\n")
        if block.kind == "{task}":
            yield v4.new_code_cell(f"%%task {block.argument}\n{TASKS[block.argument].starter}")
            text.extend(markdown(fold, inline) for fold in block.children[1:])
            yield from flush()
    yield from flush()


def _code_cell(block: Block) -> NotebookNode:
    cell = v4.new_code_cell(block.text.strip("\n"))
    cell.id = cell_id(block) or cell.id
    tags = cell_tags(block)
    if "hide-input" in tags:
        cell.metadata.jupyter = {"source_hidden": True}
    if "raises-exception" in tags:
        cell.metadata.tags = ["raises-exception"]
    return cell


def _preface(book: Book, chapter: Path) -> str:
    site = book.addresses.site
    page = f" This is the notebook of [a web page]({book.site_link(chapter)})." if site else ""
    return (
        "<blockquote>\n\n"
        "Choose *Run All Cells* to draw the figures. Plotting code is collapsed: click it to open "
        "it. To run a solution, copy its code into the exercise's cell. The first cell installs "
        f"or updates `gpcore`, and replaces none of your other packages.{page}\n\n</blockquote>"
    )


def _reference_list(inline: Inline) -> str:
    entries = sorted(inline.cited.items(), key=lambda item: (authors(item[1]), year(item[1])))
    items = [f'<li id="{citation_anchor(key)}">{reference(entry)}</li>' for key, entry in entries]
    return "\n".join(["## References\n", "<ul>", *items, "</ul>"])
