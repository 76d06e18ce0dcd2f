"""The examples that a new user meets first run on the plain install."""

from pathlib import Path

import pytest
from book_notebooks.package import WHEEL
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "book/reference/install.md"])
def test_the_examples_run_in_order_on_the_plain_install(from_wheel, page):
    tokens = MarkdownIt().parse((ROOT / page).read_text("utf-8"))
    examples = [token.content for token in tokens if token.info == "python"]
    assert examples
    from_wheel.run("\n".join(examples))


def test_a_csv_file_needs_no_more_than_the_plain_install(from_wheel):
    (from_wheel.folder / "runs.csv").write_text("heat,yield\n20,1.5\n35,4\n80,2.5\n")
    code = "import gpcore; print(*gpcore.read_experiments('runs.csv', 'yield').y)"
    assert from_wheel.run(code) == "1.5 4.0 2.5\n"


def test_the_site_gives_the_wheel_that_its_command_names(start):
    page = start("book/reference/install")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download gpcore").click()
    assert download.value.suggested_filename == WHEEL
    assert page.locator("pre", has_text=f"pip install {WHEEL}").count() == 1
