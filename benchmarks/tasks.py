"""The time from pressing Run to a task's first result, and to mark a class, on the built site.

`benchmarks.cells` times the later results, since it starts Python on every page anyway.
"""

import json
import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import FilePayload, Page

from benchmarks.built_site import Visit, browsing, site_parser
from benchmarks.timing import print_header, print_row
from gpcore.tasks.definitions import TASKS
from gpcore.tasks.task import Task

REPEATS = 3
STUDENTS = 6
# Timed in the page, from the click to the frame that shows the result.
RUN = """(root, code) => new Promise((done) => {
  root.querySelector("textarea").value = code;
  const start = performance.now();
  root.querySelector(".task-run").click();
  const finish = () => done([root.dataset.result, (performance.now() - start) / 1000]);
  new MutationObserver(() => requestAnimationFrame(finish))
    .observe(root, { attributeFilter: ["data-result"] });
})"""


def seconds(page: Page, task: Task, code: str, expected: str) -> float:
    result, elapsed = page.locator(f'[data-task="{task.name}"]').evaluate(RUN, code)
    if result != expected:
        raise RuntimeError(f"{task.name} gave {result!r}, and not {expected!r}.")
    return elapsed


def exported(number: int) -> FilePayload:
    """A student's file with every task, of which one in six has a wrong answer."""
    wrong = list(TASKS)[number % 6 :: 6]
    tasks = {
        name: {"passed": f"{task.head}    return 0.123" if name in wrong else task.solution}
        for name, task in TASKS.items()
    }
    work = {"format": "gp-book-work", "version": 1, "name": f"Student {number}", "exported": number}
    text = json.dumps(work | {"tasks": tasks, "cells": {}, "questions": {}, "answers": {}})
    return {"name": f"{number}.json", "mimeType": "application/json", "buffer": text.encode()}


def time_class(visit: Visit, students: int) -> None:
    with visit("book/reference/class.html") as page:
        start = time.perf_counter()
        page.locator("[type=file]").set_input_files([exported(i) for i in range(students)])
        page.wait_for_function(
            "!document.querySelector('[name=csv]').disabled", polling=250, timeout=0
        )
        elapsed = time.perf_counter() - start
        marks = [page.locator(f"[data-verdict={each}]").count() for each in ("pass", "fail")]
        if marks[1] != sum(len(list(TASKS)[i % 6 :: 6]) for i in range(students)):
            raise RuntimeError(
                f"{marks[0]} passes and {marks[1]} failures are not the right marks."
            )
        print_header("Files", "Tasks checked", "Cores", "Seconds")
        cores = page.evaluate("navigator.hardwareConcurrency")
        print_row(str(students), str(sum(marks)), str(cores), f"{elapsed:.0f}")


def later_results(page: Page) -> Iterator[list[str]]:
    """For each task of a page whose Python has started, the seconds if right and if wrong."""
    for name in page.locator("[data-task]").evaluate_all("all => all.map(t => t.dataset.task)"):
        task = TASKS[name]
        # An answer that matches no named mistake is the slowest to judge.
        runs = [(task.solution, "pass"), (f"{task.head}    return 0.123", "fail")]
        times = ([seconds(page, task, *run) for _ in range(REPEATS)] for run in runs)
        yield [name, *(f"{statistics.median(each):.2f}" for each in times)]


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("--students", type=int, default=STUDENTS, help="whose files are marked")
    options, task = parser.parse_args(), next(iter(TASKS.values()))
    file = next(options.site.glob(f"book/{task.chapter:02}-*.html"))
    with browsing(options.site) as visit:
        print_header("Task", "First result (s)")
        with visit(file.relative_to(options.site)) as page:
            print_row(task.name, f"{seconds(page, task, task.starter, 'fail'):.1f}")
        time_class(visit, options.students)


if __name__ == "__main__":
    main()
