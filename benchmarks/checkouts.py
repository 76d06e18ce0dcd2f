"""Running a benchmark's jobs on this gpcore, or on that of another checkout, to judge a change."""

import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.timing import in_parallel


def run_jobs(
    job: Callable[..., Any], arguments: Iterable[tuple[Any, ...]], checkout: Path | None = None
) -> list[Any]:
    """`job` for each tuple of arguments, in two new processes."""
    with tempfile.TemporaryDirectory() as folder:
        if checkout:  # its gpcore alone, so that the benchmark itself stays the same
            Path(folder, "gpcore").symlink_to((checkout / "gpcore").resolve(strict=True))
        with patch.object(sys, "path", [folder, *sys.path]):
            return in_parallel(job, arguments)
