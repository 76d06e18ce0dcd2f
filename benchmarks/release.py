"""The last release, which the benchmarks of the site and its figures take as their peer."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "9845d9d"


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> bytes:
    result = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed.\n{result.stderr.decode()}")
    return result.stdout


def release_source() -> Path:
    """A folder with the release's files."""
    folder = ROOT / "_build" / RELEASE
    if not (folder / "unpacked").exists():
        with tarfile.open(fileobj=io.BytesIO(run("git", "archive", RELEASE))) as archive:
            archive.extractall(folder)
        (folder / "unpacked").touch()
    return folder
