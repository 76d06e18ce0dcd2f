"""New environments, outside the checkout, for the package to be installed in."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pip
import pytest
from book_notebooks.addresses import Addresses
from book_notebooks.package import install_cell, write_package

ROOT = Path(__file__).parents[2]


class Environment:
    def __init__(self, folder):
        venv.create(folder)
        self.folder = folder
        self.python = folder / "bin/python"

    def install(self, *requirements, pinned=True):
        command = [sys.executable, "-m", "pip", "--python", self.python, "install"]
        pins = ["--constraint", ROOT / "requirements.txt"] if pinned else []
        subprocess.run([*command, "--quiet", "--no-compile", *pins, *requirements], check=True)
        return self

    def with_pip(self):
        """Copied, in a fraction of the time that ensurepip takes."""
        (packages,) = self.folder.glob("lib/*/site-packages")
        shutil.copytree(Path(pip.__file__).parent, packages / "pip")
        return self

    def versions(self):
        records = self.folder.glob("lib/*/site-packages/*.dist-info")
        return dict(record.stem.split("-") for record in records)

    def run(self, code, **settings):
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(
            [self.python, "-c", code],
            cwd=self.folder,
            env=variables | settings,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the source distribution, which is thereby tested too."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("wheel")).install(wheel)


@pytest.fixture(scope="session")
def from_git(tmp_path_factory):
    """Installed from a scratch repository, so that uncommitted work is tested too."""
    repository = tmp_path_factory.mktemp("repository")
    git = ["git", f"--git-dir={repository / '.git'}", f"--work-tree={ROOT}"]
    identity = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "init", "--quiet", repository], check=True)
    subprocess.run([*git, "add", "."], cwd=ROOT, check=True)
    subprocess.run([*git, *identity, "commit", "--quiet", "-m", "Snapshot"], cwd=ROOT, check=True)
    environment = Environment(tmp_path_factory.mktemp("git"))
    return environment.install(f"git+{repository.as_uri()}")


@pytest.fixture(scope="session")
def with_book_extra(tmp_path_factory):
    """Installed by a notebook's first cell, from the wheel beside it."""
    environment = Environment(tmp_path_factory.mktemp("extra")).with_pip()
    write_package(environment.folder, Addresses())
    pins = str(ROOT / "requirements.txt")
    environment.run(install_cell(Addresses()), PIP_CONSTRAINT=pins, PIP_COMPILE="0")
    return environment


@pytest.fixture
def empty(tmp_path):
    return Environment(tmp_path / "empty").with_pip()
