"""The time of `make html`, from nothing and then with nothing changed.

It leaves the site in _build/html, for the benchmarks that need one.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.timing import print_header, print_row

ROOT = Path(__file__).parents[1]
KEPT_BETWEEN_BUILDS = ("html", ".doctrees", "outputs")


def time_build(title: str) -> None:
    start, before = time.perf_counter(), os.times()
    build = subprocess.run(["make", "html"], cwd=ROOT, capture_output=True, text=True)
    if build.returncode:
        sys.exit(f"The build failed.\n{build.stdout}{build.stderr}")
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print_row(title, f"{time.perf_counter() - start:.1f}", f"{cpu:.1f}")


def main() -> None:
    os.environ.pop("BOOK_CACHE", None)  # outputs that are kept elsewhere would be reused
    for name in KEPT_BETWEEN_BUILDS:
        shutil.rmtree(ROOT / "_build" / name, ignore_errors=True)
    print_header("Build", "Elapsed (s)", "CPU (s)")
    time_build("From nothing")
    time_build("With nothing changed")


if __name__ == "__main__":
    main()
