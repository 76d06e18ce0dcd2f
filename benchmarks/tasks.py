"""The time from pressing Run to a task's result, and to mark a class, on the built site."""

import json
import statistics
import time

from playwright.sync_api import FilePayload, Page

from benchmarks.built_site import Visit, browsing, site_parser
from benchmarks.timing import print_header, print_row
from gpcore.tasks.definitions import TASKS
from gpcore.tasks.task import Task

REPEATS = 3
STUDENTS = 12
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


def time_chapter(page: Page, tasks: list[Task]) -> None:
    first = f"{seconds(page, tasks[0], tasks[0].starter, 'fail'):.1f}"
    for task in tasks:
        # An answer that matches no named mistake is the slowest to judge.
        wrong = f"{task.head}    return 0.123"
        later = [
            statistics.median(seconds(page, task, *run) for _ in range(REPEATS))
            for run in [(task.solution, "pass"), (wrong, "fail")]
        ]
        print_row(task.name, first, *(f"{each:.2f}" for each in later))
        first = ""


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("--students", type=int, default=STUDENTS, help="whose files are marked")
    parser.add_argument("chapters", nargs="*", type=int, help="by default, all")
    options = parser.parse_args()
    with browsing(options.site) as visit:
        print_header("Task", "First result (s)", "Later, right (s)", "Later, wrong (s)")
        for chapter in options.chapters or sorted({task.chapter for task in TASKS.values()}):
            file = next(options.site.glob(f"book/{chapter:02}-*.html"))
            with visit(file.relative_to(options.site)) as page:
                time_chapter(page, [task for task in TASKS.values() if task.chapter == chapter])
        time_class(visit, options.students)


if __name__ == "__main__":
    main()
