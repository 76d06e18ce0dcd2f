"""Runs a page's cells in any order, each as it would run in a notebook after those above it."""

import ast
import contextlib
import copy
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from gpcore.tasks import errors, sliders
from gpcore.tasks.chart import Chart
from gpcore.tasks.isolation import Write, fresh_namespace, printing_to, private, settings_restored
from gpcore.tasks.plotting import recording
from in_page.controls import Control, Controlled
from in_page.plan import Cell, Plan, Step
from in_page.statements import is_file, statements


@dataclass
class Report:
    """`error` is empty if the code ran to its end, and `chart` is None if it drew nothing."""

    error: str = ""
    cell: int | None = None  # the one in which the error arose, and its line there
    line: int | None = None
    chart: Chart | None = None
    controls: list[list[Control]] = field(default_factory=list)  # of each call of `interact`
    uses: list[list[int]] = field(default_factory=list)  # for every cell, as `Plan.uses`


@dataclass(eq=False)
class Result:
    """What some code left, when it was given the results of other code."""

    code: str
    given: dict[str, "Result"]
    values: dict[str, Any]


class Chapter:
    """Keeps each cell's results for as long as its code, and all that it was given, are the same.

    `on_cell` hears each cell start, with the name for which it is run, or "" if it was asked for.
    """

    def __init__(self, on_cell: Callable[[int, str], Any] = lambda *_: None) -> None:
        self._on_cell = on_cell
        self._namespace = fresh_namespace()  # the globals of every function, refilled for each cell
        self._bare = dict(self._namespace)
        self._folder = TemporaryDirectory()
        self._results: dict[tuple[int, str], Result] = {}
        self._controlled: dict[int, tuple[dict[str, Any], list[Controlled]]] = {}
        self._plan = Plan([])
        self._checked: dict[Step | int, Result] = {}  # known to be current under this plan
        self._current = 0  # the cell whose statements are running

    def run(self, cells: Sequence[Cell], number: int, write: Write) -> Report:
        """As in a notebook, `write` gets what the cell prints, and the value of its last line."""
        plan = self._plan = Plan(cells)
        self._checked.clear()
        report = Report(uses=[plan.uses(each) for each in range(len(cells))])
        controlled: list[Controlled] = []
        with self._reporting(report, number):
            self._check_syntax(number)
            given = self._gather(plan.steps[number])
            self._on_cell(number, "")
            with _showing(write, report, controlled):
                last = self._run_cell(number, plan.steps[number], given)
                is_silent = last is None or any(last is each.function for each in controlled)
                if not (is_silent or cells[number].code.rstrip().endswith(";")):
                    print(repr(last))
            self._controlled[number] = (dict(self._namespace), controlled)
            report.controls = [each.controls for each in controlled]
        return report

    def move(self, number: int, call: int, settings: Mapping[str, Any], write: Write) -> Report:
        """Calls a function that a cell gave to `interact`, among the names that the cell left."""
        names, controlled = self._controlled[number]
        self._enter(names)
        with self._reporting(report := Report(), number), _showing(write, report, []):
            controlled[call].show(settings)
        names |= self._namespace
        return report

    def _gather(self, steps: list[Step]) -> dict[str, Result]:
        """The results that these steps need from others, from the top of the page down."""
        wanted = [
            (name, source)
            for step in steps
            for name, source in step.sources.items()
            if not source.lack and source not in steps
        ]
        wanted.sort(key=lambda each: each[1].cell)
        return {name: self._result(source, name) for name, source in wanted}

    def _result(self, step: Step, name: str = "") -> Result:
        part = step if step.is_alone else step.cell
        if part not in self._checked:
            result = self._define(step) if step.is_alone else self._values(step.cell, name)
            self._checked[part] = result
        return self._checked[part]

    def _define(self, step: Step) -> Result:
        """Each function and class is made once, so that a class's instances stay its own."""
        statement, given = step.statement, self._gather([step])
        if not statement.is_import:
            self._check_syntax(step.cell)
        # An import that has only moved is the same. A function's errors name its lines.
        code = ast.dump(statement.node, include_attributes=not statement.is_import)
        key = (step.cell, code if statement.is_import else min(statement.sets))
        if not self._is_current(key, code, given):
            names, cell = dict(self._namespace), self._current
            self._enter(self._bare | _values_of(given))
            self._execute(step)
            self._results[key] = Result(code, given, self._leave(statement.sets))
            self._enter(names)
            self._current = cell
        return self._results[key]

    def _values(self, cell: int, name: str) -> Result:
        self._check_syntax(cell)
        steps = self._plan.runnable(cell)
        given = self._gather(steps)
        if not self._is_current((cell, ""), self._plan.cells[cell].code, given):
            self._on_cell(cell, name)
            with _showing(None, Report(), []):
                self._run_cell(cell, steps, given)
        return self._results[cell, ""]

    def _is_current(self, key: tuple[int, str], code: str, given: dict[str, Result]) -> bool:
        kept = self._results.get(key)
        return kept is not None and (kept.code, kept.given) == (code, given)

    def _run_cell(self, cell: int, steps: list[Step], given: dict[str, Result]) -> Any:
        """Returns the value of its last statement."""
        self._results.pop((cell, ""), None)
        self._current, last, values = cell, None, _values_of(given)
        changed = set[str]().union(*(step.changes for step in steps))
        # It changes copies, so that running it again gives the same, as do the cells above it.
        values |= _copied({name: values[name] for name in changed & values.keys()})
        for name in filter(is_file, changed):
            Path(name).unlink(missing_ok=True)
            if name in values:
                Path(name).write_bytes(values.pop(name))
        self._enter(self._bare | values)
        for step in steps:
            if step.is_alone and not step.lack:
                self._namespace.update(_own_views(self._result(step).values))
                last = None
            else:
                last = self._execute(step)
        made = changed.union(*(step.statement.sets for step in steps))
        self._results[cell, ""] = Result(self._plan.cells[cell].code, given, self._leave(made))
        return last

    def _execute(self, step: Step) -> Any:
        self._current = step.cell
        node, file = step.statement.node, _file(step.cell)
        if isinstance(node, ast.Expr):
            return eval(compile(ast.Expression(node.value), file, "eval"), self._namespace)
        exec(compile(ast.Module([node], []), file, "exec"), self._namespace)
        return None

    def _check_syntax(self, cell: int) -> None:
        if cell in self._plan.unreadable:
            self._current = cell
            compile(self._plan.cells[cell].code, _file(cell), "exec")

    def _enter(self, names: dict[str, Any]) -> None:
        self._namespace.clear()
        self._namespace |= names

    def _leave(self, names: set[str] | frozenset[str]) -> dict[str, Any]:
        files = [Path(name) for name in names if is_file(name)]
        values = {name: self._namespace[name] for name in names & self._namespace.keys()}
        return values | {file.name: file.read_bytes() for file in files if file.is_file()}

    @contextlib.contextmanager
    def _reporting(self, report: Report, number: int) -> Iterator[None]:
        self._current = number
        try:
            with contextlib.chdir(self._folder.name):
                yield
        except errors.FAULTS as error:
            cell = report.cell = self._current
            line = report.line = errors.last_line(error, _file(cell))
            place = f" on line {line}" if line else ""
            source = errors.source_line(self._plan.cells[cell].code, line)
            report.error = errors.describe(error, place, source)
            if isinstance(error, NameError) and error.name:
                report.error += self._why_undefined(error.name, cell)

    def _why_undefined(self, name: str, cell: int) -> str:
        for number in reversed(range(cell)):
            for step in self._plan.steps[number]:
                if step.lack and name in step.statement.sets | step.changes:
                    other = " Here, draw with `plot`." if step.lack == "matplotlib" else ""
                    return f" The code above that makes `{name}` needs {step.lack}.{other}"
            original = statements(self._plan.cells[number].original or "")
            if any(name in each.sets for each in original):
                return f" The book's version of a cell above sets `{name}`, but your edit does not."
        if any(
            name in step.statement.sets for each in self._plan.steps[cell + 1 :] for step in each
        ):
            return f" `{name}` is set further down, and a cell sees only the cells above it."
        return ""


def _file(cell: int) -> str:
    return f"<cell {cell}>"


def _values_of(given: dict[str, Result]) -> dict[str, Any]:
    made = (name for name, result in given.items() if name in result.values)
    return _own_views({name: given[name].values[name] for name in made})


def _own_views(values: dict[str, Any]) -> dict[str, Any]:
    """So that `np.pi = 3` ends with its cell."""
    return {
        name: private(value) if isinstance(value, ModuleType) else value
        for name, value in values.items()
    }


def _copied(values: dict[str, Any]) -> dict[str, Any]:
    try:
        return copy.deepcopy(values)
    except TypeError:  # such as a generator, which is then used up, as it is in a notebook
        return values


@contextlib.contextmanager
def _showing(write: Write | None, report: Report, controlled: list[Controlled]) -> Iterator[None]:
    """Sends printing to `write`, drawing to `report`, and calls of `interact` to `controlled`."""
    with (
        printing_to(write),
        showing_warnings(),
        recording() as chart,
        sliders.handled_by(lambda *arguments: controlled.append(Controlled(*arguments))),
    ):
        try:
            yield
        finally:
            report.chart = chart if chart.panels else None


@contextlib.contextmanager
def showing_warnings() -> Iterator[None]:
    """Prints each with the reader's line, and no file. Afterwards, settings are as they were."""
    with settings_restored():
        warnings.simplefilter("default")
        # As in a notebook: garbage collection raises these in whichever cell happens to be running.
        warnings.simplefilter("ignore", ResourceWarning)
        warnings.showwarning = _show_warning
        yield


def _show_warning(
    message: Any, category: type, filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    place = f" on line {lineno}" if filename.startswith(("<cell", "<task")) else ""
    print(f"{category.__name__}{place}: {message}")
