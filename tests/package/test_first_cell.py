"""A notebook's first cell, in a new environment. `with_book_extra` is its install from a file."""

import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading

import nbformat
import pytest
from book_notebooks.addresses import Addresses
from book_notebooks.book import Book
from book_notebooks.notebook import notebook_text
from book_notebooks.package import NEEDS, PROJECT, VERSION, WHEEL, install_cell, write_package
from packaging.version import Version

ON_COLAB = {"ipykernel": "6.17.1", "ipywidgets": "7.7.1", "ipython": "7.34.0", "traitlets": "5.7.1"}
A_WIDGET = """
import ipywidgets
from gpcore import live
assert ipywidgets.__version__ == "7.7.1"
assert live.Lengthscale(lengthscale=2).get_state()["lengthscale"] == 2
"""
THEIR_DEPENDENCIES = ["backcall", "decorator", "ipython-genutils", "nest-asyncio", "pickleshare"]


def pretend(environment, versions):
    """Records packages as installed."""
    (packages,) = environment.folder.glob("lib/*/site-packages")
    for name, version in versions.items():
        record = packages / f"{name.replace('-', '_')}-{version}.dist-info"
        record.mkdir()
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        (record / "METADATA").write_text(metadata)
        (record / "RECORD").write_text(f"{record.name}/METADATA,,\n{record.name}/RECORD,,\n")


def all_but(*missing):
    return {name: least for name, least in NEEDS.items() if name not in ("Python", *missing)}


def refusal(environment):
    """What the cell says as it stops, having changed nothing."""
    write_package(environment.folder, Addresses())
    before = environment.versions()
    with pytest.raises(AssertionError, match="-m venv gp-book") as stopped:
        environment.run(install_cell(Addresses()))
    assert environment.versions() == before
    return str(stopped.value)


def test_it_does_not_replace_an_old_numpy(empty):
    empty.install("numpy==1.26.4", "h5py==3.10.0", pinned=False)
    assert "needs numpy 2.0 or later, not 1.26.4" in refusal(empty)
    assert empty.run("import h5py, numpy; print(numpy.__version__)") == "1.26.4\n"


def test_it_does_not_replace_what_only_another_package_needs(empty):
    """Every anywidget that is new enough needs a later psygnal."""
    pretend(empty, all_but("gpcore", "anywidget") | {"psygnal": "0.1.0"})
    assert "psygnal==0.1.0" in refusal(empty)


def test_with_no_pip_it_says_how_to_get_it(empty):
    shutil.rmtree(next(empty.folder.glob("lib/*/site-packages/pip")))
    assert f"{empty.python} -m ensurepip" in refusal(empty)


def test_it_adds_what_is_missing_and_keeps_a_later_gpcore(empty):
    pretend(empty, all_but("gpcore", "tqdm") | {"gpcore": "99.0"})
    before = empty.versions()
    assert "Installing tqdm," in empty.run(install_cell(Addresses()))
    after = empty.versions()
    assert after.pop("tqdm")
    assert after == before


@pytest.mark.exhaustive
def test_the_oldest_versions_allowed_are_kept_and_are_enough(empty):
    oldest = ["numpy", "scipy", "threadpoolctl", "matplotlib", "pandas", "scikit-learn"]
    empty.install(*(f"{name}=={NEEDS[name]}" for name in oldest), pinned=False)
    before = empty.versions()
    write_package(empty.folder, Addresses())
    empty.run(install_cell(Addresses()), PIP_COMPILE="0")
    assert empty.versions().items() > before.items()
    chapter = notebook_text(Book(PROJECT), PROJECT / "book/13-your-experiments.md")
    cells = nbformat.reads(chapter, 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code" and cell.source[0] != "%"]
    empty.run("\n".join(code), MPLBACKEND="agg")


def test_it_updates_an_old_gpcore_from_the_site_and_then_does_nothing(empty, tmp_path):
    pretend(empty, all_but("gpcore") | {"gpcore": "0.1.0"})
    before = empty.versions()
    served = tmp_path / "gp/notebooks"
    served.mkdir(parents=True)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        addresses = Addresses(site=f"http://127.0.0.1:{server.server_port}/gp")
        cell = install_cell(addresses)
        with pytest.raises(AssertionError, match=r"(?s)pip could not add gpcore.*404"):
            empty.run(cell)
        write_package(served, addresses)
        assert f"Updated gpcore from 0.1.0 to {VERSION}" in empty.run(cell)
        assert empty.versions() == before | {"gpcore": VERSION}
        server.shutdown()
    assert empty.run(cell) == ""


def test_with_no_site_and_no_wheel_it_says_where_to_get_one(empty):
    with pytest.raises(AssertionError, match=f"Put {WHEEL} in {empty.folder}.*notebooks.zip"):
        empty.run(install_cell(Addresses()))


def test_colabs_kernel_and_widgets_are_new_enough(tmp_path):
    assert all(Version(NEEDS[name]) <= Version(ON_COLAB[name]) for name in NEEDS.keys() & ON_COLAB)
    pins = [f"{name}=={version}" for name, version in ON_COLAB.items()]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path, *pins, *THEIR_DEPENDENCIES], check=True)
    variables = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", A_WIDGET], env=variables, check=True)


def test_the_citation_names_this_version():
    assert f"\nversion: {VERSION}\n" in (PROJECT / "CITATION.cff").read_text("utf-8")
