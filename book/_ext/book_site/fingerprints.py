"""Hashes of what a build depends on. They cover contents, never dates or absolute paths."""

import hashlib
import json
import platform
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


def of_files(*paths: Path) -> str:
    """A hash of these files, and of the names and contents of all the files in these folders."""
    return digest(
        *(
            (file.relative_to(path).as_posix(), hashlib.sha256(file.read_bytes()).hexdigest())
            for path in paths
            for file in [path, *sorted(path.rglob("*"))]
            if file.is_file() and "__pycache__" not in file.parts
        )
    )


def of_package() -> str:
    spec = find_spec("gpcore")  # without the wait for its import
    assert spec and spec.origin, "gpcore is not installed"
    return of_files(Path(spec.origin).parent)


def of_environment() -> str:
    installed = sorted({f"{each.name} {each.version}" for each in distributions()})
    return digest(platform.python_version(), platform.system(), platform.machine(), installed)
