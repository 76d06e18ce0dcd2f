"""Buttons that leave the site appear when there is an address for them, and only then."""

import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from book_notebooks.addresses import read_addresses

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
REPOSITORY = "https://github.com/OWNER/NAME"


def build(root, **settings):
    environment = os.environ | settings
    command = [BIN / "jupyter-book", "build", root, "--warningiserror", "--keep-going"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def outside_links(root, **settings):
    result = build(root, **settings)
    assert result.returncode == 0, result.stderr
    page = (root / "_build/html/book/01-lines.html").read_text("utf-8")
    return set(re.findall(r'href="(https?://[^"]+)"', page))


def configure(root, text):
    with (root / "_config.yml").open("a") as config:
        config.write(text)


@pytest.mark.exhaustive
def test_with_no_address_nothing_points_to_a_repository(small_book):
    assert not [link for link in outside_links(small_book) if re.search("github|binder", link)]


def test_the_workflows_settings_bring_the_buttons(small_book):
    workflow = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_text("utf-8"))
    (step,) = [s for s in workflow["jobs"]["publish"]["steps"] if s.get("run") == "make html"]
    values = [REPOSITORY, "main", "https://example.org/gp"]
    links = outside_links(small_book, **dict(zip(step["env"], values, strict=True)))
    assert links >= {
        REPOSITORY,
        "https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/notebooks/01-lines.ipynb",
        "https://example.org/gp/book/01-lines.html",
    }
    (report,) = [unescape(link) for link in links if link.startswith(f"{REPOSITORY}/issues/new?")]
    assert (
        "https://example.org/gp/book/01-lines.html" in parse_qs(urlsplit(report).query)["body"][0]
    )
    page = (small_book / "_build/html/book/01-lines.html").read_text("utf-8")
    assert '<p class="notebook-links"><a href="../notebooks/01-lines.ipynb"' in page
    downloads = small_book / "_build/html/notebooks"
    address = (downloads / "requirements.txt").read_text().split()[-1]
    assert (downloads / address.removeprefix("https://example.org/gp/notebooks/")).is_file()


@pytest.mark.exhaustive
def test_an_address_in_the_configuration_brings_the_buttons(small_book):
    configure(small_book, f"repository:\n  url: {REPOSITORY}\n")
    assert outside_links(small_book) >= {
        REPOSITORY,
        "https://mybinder.org/v2/gh/OWNER/NAME/HEAD?urlpath=lab/tree/notebooks/01-lines.ipynb",
    }


def test_a_fork_publishes_its_own_address(small_book, monkeypatch):
    configure(small_book, f"repository:\n  url: {REPOSITORY}\n")
    monkeypatch.setenv("BOOK_REPOSITORY", "https://github.com/OTHER/NAME")
    assert read_addresses(small_book).repository == "https://github.com/OTHER/NAME"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("BOOK_REPOSITORY", "OWNER/NAME"),
        ("BOOK_REPOSITORY", "https://github.com/OWNER"),
        ("BOOK_REPOSITORY", f'{REPOSITORY}"><b>'),
        ("BOOK_URL", "example.org/gp"),
    ],
)
def test_a_malformed_address_is_refused(small_book, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ValueError, match=variable):
        read_addresses(small_book)


@pytest.mark.exhaustive
def test_the_build_fails_on_a_chapter_that_has_no_notebook_form(small_book):
    with (small_book / "book/02-planes.md").open("a") as chapter:
        chapter.write("\n```{tip}\nSphinx knows this directive.\n```\n")
    result = build(small_book)
    assert result.returncode != 0
    assert re.search(r"02-planes\.md:\d+: notebooks do not support \{tip\}", result.stderr)


def test_binder_writes_the_notebooks_where_its_links_lead(tmp_path):
    for name in ("book", "gpcore", "benchmarks", "_config.yml"):
        (tmp_path / name).symlink_to(ROOT / name)
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([ROOT / ".binder/postBuild"], cwd=tmp_path, env=environment, check=True)
    chapters = {path.stem for path in ROOT.glob("book/[0-9]*.md")}
    assert {path.stem for path in tmp_path.glob("notebooks/*.ipynb")} == chapters != set()
