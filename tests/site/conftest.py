"""A tiny book, built by the real configuration, with a copy of gpcore that a test may edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

ROOT = Path(__file__).parents[2]
NOTEBOOK = "---\nfile_format: mystnb\nkernelspec: {name: python3, display_name: Python}\n---\n"


class TinyBook:
    def __init__(self, root):
        self.root = root
        variables = {name: value for name, value in os.environ.items() if "BOOK_" not in name}
        self.variables = variables | {"PYTHONPATH": str(root)}
        shutil.copytree(ROOT / "gpcore", root / "gpcore")
        shutil.copy(ROOT / "_config.yml", root)
        (root / "book").mkdir()
        for name in ("book/_ext", "book/_static"):
            (root / name).symlink_to(ROOT / name)
        (root / "book/references.bib").touch()
        (root / "_toc.yml").write_text(
            "format: jb-book\nroot: book/index\nchapters: [{file: book/one}, {file: book/two}]"
        )
        for name in ("index", "one", "two"):
            self.write(name)

    def write(self, name, text="", code=None):
        page = f"# Page {name}\n\n{text}\n"
        if code:
            page = f"{NOTEBOOK}{page}\n```{{code-cell}} ipython3\n{code}\n```\n"
        (self.root / f"book/{name}.md").write_text(page, "utf-8")

    def start(self):
        command = [Path(sys.executable).with_name("jupyter-book"), "build", self.root, "-W"]
        return subprocess.Popen(
            [*command, "--nitpick", "--keep-going"],
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def build(self, succeeds=True):
        """Returns the log."""
        process = self.start()
        log, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, log
        return log

    def is_current(self):
        """Whether `make html` would leave the site as it is."""
        with TemporaryDirectory() as tools:
            Path(tools, "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
            Path(tools, "jupyter-book").write_text("#!/bin/sh\necho Building")
            for tool in Path(tools).iterdir():
                tool.chmod(0o755)
            make = ["make", "-s", "-f", ROOT / "Makefile", "-o", ".venv/.book", f"BIN={tools}"]
            result = subprocess.run(
                [*make, "html"], cwd=self.root, env=self.variables, capture_output=True, text=True
            )
        assert "Traceback" not in result.stderr
        return {"_build/html is up to date.\n": True, "Building\n": False}[result.stdout]

    def page(self, name):
        return (self.root / f"_build/html/book/{name}.html").read_text("utf-8")


@pytest.fixture
def book(tmp_path):
    return TinyBook(tmp_path / "tiny")
