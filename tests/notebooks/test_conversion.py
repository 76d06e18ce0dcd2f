import re

import nbformat
import pytest
from book_notebooks.addresses import Addresses
from book_notebooks.book import Book
from book_notebooks.notebook import notebook_text
from book_notebooks.package import install_cell
from book_notebooks.source import SourceError


def convert(root, chapter=1):
    book = Book(root)
    return notebook_text(book, book.chapters[chapter - 1])


def sources(root, kind, chapter=1):
    cells = nbformat.reads(convert(root, chapter), 4).cells
    return [cell.source for cell in cells if cell.cell_type == kind]


def prose(root, chapter=1):
    return "\n\n".join(sources(root, "markdown", chapter))


def test_a_notebook_is_valid_and_the_same_every_time(small_book):
    text = convert(small_book)
    nbformat.validate(nbformat.reads(text, 4))
    assert text == convert(small_book)
    assert str(small_book) not in text


def test_run_all_meets_neither_assertions_nor_solutions(small_book):
    assert sources(small_book, "code") == [
        install_cell(Addresses()),
        "slope = 2",
        "slope / 0",
        "# Your work on Exercise 1.1\n",
    ]
    assert "assert" not in convert(small_book)


def test_plotting_code_is_collapsed_and_an_intended_error_does_not_stop_the_run(small_book):
    cells = nbformat.reads(convert(small_book), 4).cells
    metadata = {cell.source: cell.metadata for cell in cells}
    assert metadata["slope = 2"] == {"jupyter": {"source_hidden": True}}
    assert metadata["slope / 0"] == {"tags": ["raises-exception"]}


def test_a_link_to_a_figure_lands_above_it(small_book):
    cells = [cell.source for cell in nbformat.reads(convert(small_book), 4).cells]
    above, _, below = cells[cells.index("slope = 2") - 1 :][:3]
    assert above.endswith('<div id="fig-line"></div>')
    assert below.startswith("**Figure 1.1.**")


def test_an_exercise_is_followed_by_a_cell_to_work_in_and_a_folded_solution(small_book):
    cells = nbformat.reads(convert(small_book), 4).cells
    exercise, work, solution = cells[-4:-1]
    assert "Exercise 1.1 (Steeper)" in exercise.source
    assert work.cell_type == "code"
    assert re.fullmatch(r"<details>.*```python\nprint\(.*</details>", solution.source, re.DOTALL)


@pytest.mark.parametrize(
    ("chapter", "expected"),
    [
        (1, "# 1. Lines"),
        (1, "$$\ny = w x\n\\tag{1.1}\n$$"),
        (1, "   $$\n   w = y / x\n   \\tag{1.2}\n   $$\n\n2. Stop."),
        (1, "$$\n\\begin{split}\na &= 1 \\\\\nb &= 2\n\\end{split}\n$$"),
        (1, "<summary><b>Why $w_1$ is <em>not</em> $w_2$</b></summary>"),
        (1, "<b>Note</b></p>\n\nThe slope is [(1.2)](#equation-eq-slope)."),
        (1, "**Figure 1.1.** The line of [(1.1)](#equation-eq-line)."),
        (1, "[Köppen (2000)](#cite-koppen2000)"),
        (1, "([Rasmussen and Williams, 2006](#cite-rasmussen2006); [Hvarfner et al., 2024]("),
        (1, "<em>Gaussian Processes for Machine Learning</em>. MIT Press, 2006."),
        (1, "use `GP`\nand `gpcore.fit()`: see *The API*."),
        (1, "written ``{eq}`label` ``."),
        (1, "```python\nshown = 1\n```"),
        (2, "\\tag{2.1}"),
        (2, "| From [Lines](01-lines.ipynb) |"),
        (2, "[(1.2)](01-lines.ipynb#cell-id=equation-eq-slope)"),
        (2, "[Slopes](01-lines.ipynb#cell-id=sec-slopes)"),
        (2, "[by another name](01-lines.ipynb#cell-id=sec-slopes)"),
        (2, "[Chapter 1](01-lines.ipynb) has [Exercise 1.1](01-lines.ipynb#cell-id=ex-steeper)."),
    ],
)
def test_myst_becomes_markdown(small_book, chapter, expected):
    assert expected in prose(small_book, chapter)


def test_a_published_book_links_to_its_site_and_installs_from_it(small_book, monkeypatch):
    monkeypatch.setenv("BOOK_URL", "https://example.org/gp/")
    monkeypatch.setenv("BOOK_REPOSITORY", "https://github.com/OWNER/NAME.git")
    text = prose(small_book)
    assert "[The API](https://example.org/gp/book/reference/api.html)" in text
    assert "[`GP`](https://example.org/gp/book/reference/api.html#gpcore.GP)" in text
    assert '"https://example.org/gp/notebooks/requirements.txt"' in sources(small_book, "code")[0]
    assert "(https://example.org/gp/book/01-lines.html#equation-eq-slope)" in prose(small_book, 2)


@pytest.mark.parametrize(
    ("myst", "line", "cause"),
    [
        ("```{glue} x\n```", 1, "{glue}"),
        ("One line,\nthen {term}`kernel`.", 2, "{term}"),
        ("````{note}\nText.\n\n```{tip}\nNested.\n```\n````", 4, "{tip}"),
        ("```{admonition} Title\n:class: dropdown\n\nSee {eq}`nowhere`.\n```", 4, "'nowhere'"),
        ("{cite:p}`nobody`", 1, "'nobody'"),
        ("{eq}`fig-line`", 1, "'fig-line'"),
        ("{numref}`sec-slopes`", 1, "'sec-slopes'"),
        ("Read\n[this](01-lines.md).", 2, "'01-lines.md'"),
        ("[^a]: A footnote.", 1, "footnote"),
        ("\\begin{align}\na &= 1\n\\end{align}", 1, "amsmath"),
        ("```{code-cell} ipython3\n:tags: [hide-cell]\n\n1\n```", 1, "'hide-cell'"),
        ("```{code-cell} ipython3\n:tags: [\n\n1\n```", 1, "options"),
        ("```{literalinclude} missing.py\n```", 1, "missing.py"),
        ("```{solution-start} ex-steeper\n```", 1, "{solution-end}"),
        ("```{solution-end}\n```", 1, "{solution-end}"),
    ],
)
def test_what_a_notebook_cannot_show_is_named_with_its_file_and_line(small_book, myst, line, cause):
    (small_book / "book/03-odd.md").write_text(f"# Odd\n\n{myst}\n")
    with pytest.raises(SourceError, match=rf"03-odd\.md:{line + 2}: .*{re.escape(cause)}"):
        convert(small_book, 3)
