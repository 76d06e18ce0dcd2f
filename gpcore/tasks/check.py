"""Runs the reader's code for one task, and reports. The page and the notebook both call `check`."""

import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy

import numpy as np

from gpcore.tasks import errors
from gpcore.tasks.compare import compare
from gpcore.tasks.definitions import TASKS
from gpcore.tasks.earlier import Earlier
from gpcore.tasks.isolation import Write, printing_to, settings_restored
from gpcore.tasks.plotting import PlotWarning
from gpcore.tasks.program import define, filename
from gpcore.tasks.script import as_script, on_numpy_alone
from gpcore.tasks.task import Drawing, Function, Picture, Report, Task, rows


def check(
    name: str, code: str, passed: Mapping[str, str], write: Write | None, draw: bool = True
) -> Report:
    """`passed` has the code of the tasks already done. `write` gets whatever `code` prints."""
    earlier = Earlier(passed)
    with _judging(write):
        report = _attempt(TASKS[name], code, earlier, draw)
    if report.error:
        _explain_error(report, name, code, earlier)
    elif report.result == "pass":
        report.message += earlier.credit()
    return report


def working_file(passed: Mapping[str, str]) -> str:
    """One file with every task's function: the reader's if it passes on NumPy, or the book's."""
    usable: dict[str, str] = {}
    needs: dict[str, list[str]] = {}
    for name in filter(passed.__contains__, TASKS):
        with suppress(SyntaxError):
            code, needs[name] = on_numpy_alone(passed[name])
            if not needs[name] or check(name, code, usable, None, draw=False).result == "pass":
                usable[name] = code
    earlier = Earlier(usable)
    with _judging(None):
        for name in TASKS:
            earlier.function(name)
    return as_script(earlier.own, needs)


@contextmanager
def _judging(write: Write | None) -> Iterator[None]:
    # Right code may divide by zero in a branch that `np.where` then drops.
    with printing_to(write), settings_restored(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        warnings.simplefilter("default", PlotWarning)
        yield


def _attempt(task: Task, code: str, earlier: Earlier, draw: bool) -> Report:
    try:
        function = define(task.name, code, earlier.called_by(task.name, code))
        if not callable(function):
            return Report("fail", f"The code must define a function called `{task.name}`.")
        report = task.judge(function) if task.judge else compare(task, function)
    except errors.FAULTS as error:
        return Report("error", "", error=error)
    if draw and task.picture:
        with printing_to(None), suppress(*errors.FAULTS):  # wrong code may give nothing to draw
            report.drawing = _draw(task.picture, function, task.function)
    return report


def _explain_error(report: Report, name: str, code: str, earlier: Earlier) -> None:
    """Names the last of the reader's own lines that led to the error, here and in earlier tasks."""
    error, report.error = report.error, None
    assert error is not None
    report.line = errors.last_line(error, filename(name))
    source = errors.source_line(code, report.line)
    place = f" on line {report.line}" if report.line else ""
    quoted = [f"{report.line} | {source}"] if report.line else []
    tasks = {filename(other): other for other in TASKS if other != name}
    entered = [tasks[file] for file, _ in errors.frames(error) if file in tasks]
    if own := [other for other in entered if other in earlier.own]:
        line = errors.last_line(error, filename(own[-1]))
        place += f", inside your `{own[-1]}` of chapter {TASKS[own[-1]].chapter}"
        # The book may have added lines below the reader's, which are not theirs to look for.
        if source := errors.source_line(earlier.passed[own[-1]], line):
            place += f", at its line {line}"
            quoted.append(f"{own[-1]}, {line} | {source}")
    elif entered:
        place += f", in this call of the book's `{entered[0]}`"
    if _is_outside_the_function(error, TASKS[name]):
        report.message = "Only the function knows that name. Its lines start with four spaces."
    report.message = f"{errors.describe(error, place, source)} {report.message}".strip()
    report.details = "\n".join([*quoted, "", report.details]).strip()


def _is_outside_the_function(error: BaseException, task: Task) -> bool:
    """Whether a line at the top level asked for one of the function's parameters."""
    if not (isinstance(error, NameError) and error.name in task.parameters):
        return False
    return traceback.extract_tb(error.__traceback__)[-1].name == "<module>"


def _draw(picture: Picture, function: Function, solution: Function) -> Drawing | None:
    def curves(each: Function) -> list[list[float | None]]:
        return rows(picture.curves(lambda *given: each(*deepcopy(given)), picture.x))

    yours, book = curves(function), curves(solution)
    if list(map(len, yours)) != list(map(len, book)) or set(yours[0]) == {None}:
        return None
    data = [values.tolist() for values in picture.data]
    x = picture.x.tolist()
    return Drawing(picture.title, picture.x_label, x, yours, book, data, picture.log_x)
