"""How a reader gets gpcore: the wheel, and the notebooks' cell that installs it."""

import json
import tomllib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from hatchling.builders.wheel import WheelBuilder

from .addresses import Addresses

PROJECT = Path(__file__).resolve().parents[3]
_METADATA = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = _METADATA["version"]
WHEEL = f"gpcore-{VERSION}-py3-none-any.whl"
ARCHIVE = "gp-book-notebooks.zip"
# A notebook names this file, whose address outlasts the version in the wheel's name.
REQUIREMENTS = "requirements.txt"
# The least version of all that a notebook needs.
NEEDS = dict(
    need.split(">=")
    for need in [
        f"Python{_METADATA['requires-python']}",
        f"gpcore>={VERSION}",
        *_METADATA["dependencies"],
        *_METADATA["optional-dependencies"]["book"],
    ]
)


def install_cell(addresses: Addresses) -> str:
    """It names a file or an address, since the name gpcore on a package index is not ours."""
    arguments: dict[str, object] = {"needs": NEEDS}
    if addresses.site:
        arguments |= {"source": ["-r", f"{addresses.site}/notebooks/{REQUIREMENTS}"]}
    else:
        arguments |= {"source": [f"./{WHEEL}[book]"], "archive": ARCHIVE}
    lines = "".join(f"    {name}={json.dumps(value)},\n" for name, value in arguments.items())
    function = Path(__file__).with_name("first_cell.py").read_text("utf-8")
    return f"{function}\n\n_install_gpcore(\n{lines})"


def write_package(folder: Path, addresses: Addresses) -> None:
    """Puts the wheel beside the notebooks, with whatever leads their first cell to it."""
    list(WheelBuilder(str(PROJECT)).build(directory=str(folder), versions=["standard"]))
    if addresses.site:
        requirement = f"gpcore[book] @ {addresses.site}/notebooks/{WHEEL}\n"
        (folder / REQUIREMENTS).write_text(requirement, "utf-8")
        return
    with ZipFile(folder / ARCHIVE, "w", ZIP_DEFLATED) as archive:
        for file in [*sorted(folder.glob("*.ipynb")), folder / WHEEL]:
            archive.write(file, f"{Path(ARCHIVE).stem}/{file.name}")
