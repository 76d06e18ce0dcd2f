"""CPU time on one thread, which other programs on the machine disturb least, and its tables."""

import time
from collections.abc import Callable, Iterable
from multiprocessing import get_context
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


def cpu_seconds(task: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The median time of the repeats, and the last result."""
    seconds = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            result = task()
            seconds.append(time.process_time() - start)
    return float(np.median(seconds)), result


def in_parallel(
    job: Callable[..., Result], arguments: Iterable[Iterable[Any]], reuse: bool = True
) -> list[Result]:
    """`job(*each)`, in order, in two new processes of one thread each.

    They import from `sys.path` as it is now. Without `reuse`, every job gets a new one.
    """
    pool = {"max_nbytes": None, "maxtasksperchild": None if reuse else 1}
    parallel = Parallel(2, get_context("spawn"), batch_size=1, pre_dispatch="all", **pool)
    return parallel(delayed(_on_one_thread)(job, *each) for each in arguments)


def _on_one_thread(job: Callable[..., Result], *arguments: Any) -> Result:
    with threadpool_limits(1):
        return job(*arguments)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.01 else f"{1000 * seconds:.2f}"


def print_row(*cells: object) -> None:
    """A row of a Markdown table, ready for docs/benchmarks.md."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
