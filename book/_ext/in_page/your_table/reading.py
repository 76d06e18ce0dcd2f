"""A file and the reader's choices, to a table and a space, or to a refusal."""

import tempfile
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gpcore import Experiments, Mixture, read_experiments
from gpcore.space import Space
from gpcore.tables import header, names, values
from gpcore.tables.cells import Column, Row, looks_numeric
from gpcore.tables.sources import Sheet, read_sheet
from gpcore.tables.workbooks import import_openpyxl
from in_page.your_table import columns, wording
from in_page.your_table.columns import AMOUNTS, Setting

# benchmarks/your_table.py times the first. An axis is an input, or one choice of an input.
MOST_DESIGNS, MOST_AXES, MOST_ROWS, MOST_COLUMNS = 300, 40, 5_000, 100
_ROWS_SHOWN, _CHOICES_SHOWN = 100, 8


class TooLargeError(ValueError):
    pass


@dataclass(frozen=True)
class Choices:
    """The page's controls. `edits` holds what the reader changed of each column's `Setting`."""

    target: str = ""
    edits: list[dict[str, Any]] = field(default_factory=list)
    sheet: str = ""
    encoding: str = "utf-8"
    decimal: str = ""
    failed: str = ""
    keep: bool = False


@dataclass
class Reading:
    """What the page shows of a file. After a refusal, it holds what was found until then."""

    sheets: list[str] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    controls: list[str] = field(default_factory=list)
    is_too_large: bool = False


@dataclass(frozen=True)
class Study:
    """A table, with the space and the options that it was read with."""

    table: Experiments
    space: dict[str, Any]
    options: dict[str, Any]


def read(name: str, data: bytes, choices: dict[str, Any]) -> Reading:
    return Reader(name, data, Choices(**choices)).shown()


@cache
def folder() -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory()


class Reader:
    def __init__(self, name: str, data: bytes, choices: Choices) -> None:
        self._path, self._data = Path(folder().name, Path(name).name), data
        self._choices, self._reading = choices, Reading()
        self._sheet: Sheet | None = None
        self._columns: list[Column] = []
        self._amounts: list[Column] = []

    def shown(self) -> Reading:
        reading, skipped, message = self._reading, tuple[str, ...](), ""
        try:
            study = self.study()
            reading.notes, skipped = describe(study) + reading.notes, study.table.skipped
        except ValueError as error:
            reading.problem, reading.controls = wording.reword(message := str(error))
            reading.is_too_large = isinstance(error, TooLargeError)
        named = wording.rows_named(message)
        for setting in reading.settings:
            setting.fault = reading.problem if repr(setting.name) in message and not named else ""
        for i, row in enumerate(self._sheet.below if self._sheet else []):
            if (i < _ROWS_SHOWN or row.label in named) and str(row) not in skipped:
                cells = [self._as_read(column, i) for column in self._columns]
                faults = [column.quote(row) in message for column in self._columns]
                faults = faults if any(faults) else [row.label in named] * len(cells)
                reading.rows.append({"number": row.label, "cells": cells, "faults": faults})
        if self._sheet and len(self._sheet.below) > _ROWS_SHOWN:
            reading.notes += [f"Only the first {_ROWS_SHOWN} rows are shown here."]
        return reading

    def study(self) -> Study:
        self._path.write_bytes(self._data)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of a mixture, which is then declared
                return self._study(self._open())
        finally:
            self._path.unlink()

    def _open(self) -> Sheet:
        if self._path.suffix.lower() in (".xlsx", ".xlsm"):
            self._reading.sheets = _visible_sheets(self._path)
        if self._choices.sheet not in self._reading.sheets:  # it was chosen for another file
            self._choices = replace(self._choices, sheet="")
        choices = self._choices
        sheet = read_sheet(self._path, "", choices.encoding, choices.sheet or 0)
        _check(len(sheet.below), MOST_ROWS, "rows")
        _check(len(sheet.header.cells), MOST_COLUMNS, "columns")
        self._columns = [Column(j, names.tidy(cell)) for j, cell in sheet.header.cells.items()]
        return sheet

    def _study(self, sheet: Sheet) -> Study:
        choices, rows = self._choices, sheet.below
        numbers = columns.numeric(rows, self._columns)
        chosen = [column for column in self._columns if column.name == choices.target]
        target = chosen[-1] if chosen else columns.likely_target(self._columns, numbers)
        if all(looks_numeric(column.name) for column in [target, *numbers]):
            raise ValueError(
                f"the table seems to have no header, since {sheet.header} holds numbers: "
                "add a first row that names each column"
            )
        self._reading.settings, self._sheet = (
            columns.offer(rows, self._columns, numbers, target),
            sheet,
        )
        if rows and not chosen and (others := columns.rivals(rows, self._columns, target)):
            doubt = f"The result is taken to be {target.name!r}, and not {others[0].name!r}"
            self._reading.notes += [f"{doubt}. If that is wrong, choose it below."]
        inputs, errors = self._edited(sheet, target)
        _check(len(inputs), MOST_AXES, "inputs")
        if not inputs:
            raise ValueError("no column is an input: make one a number or a choice, below")
        given = {
            "y_std": errors[0] if errors else "",
            "failed": choices.failed.strip(),
            "decimal": choices.decimal,
            "encoding": "" if choices.encoding == "utf-8" else choices.encoding,
            "sheet": choices.sheet,
        }
        options: dict[str, Any] = {"blank": "pending"} | {k: v for k, v in given.items() if v}

        def table(inputs: Any, **more: Any) -> Experiments:
            return read_experiments(self._path, target.name, inputs, **options, **more)

        # A first reading finds the choices, and refuses those that seem to be slips.
        categories = {c.name: c for c, setting in inputs.items() if setting.role == "choice"}
        stepped = {edit["name"] for edit in choices.edits if "step" in edit}
        if choices.keep:
            written = _as_written(rows, [*inputs], [*categories.values()], target)
            first = table(columns.variables(inputs, written, stepped))
        else:
            first = table([column.name for column in inputs], categories=list(categories))
        runs = first.runs + first.pending
        found = {name: list(dict.fromkeys(run[name] for run in runs)) for name in categories}
        for name, column in categories.items():
            if not found[name]:
                raise ValueError(f"{name!r} has no choices yet: add a row for each, with no result")
            inputs[column].note = _listing(found[name])
        space = columns.variables(inputs, found, stepped)
        _check(len({tuple(run.values()) for run in first.runs}), MOST_DESIGNS, "different runs")
        _check(Space.of(space).d, MOST_AXES, "inputs, counting each choice as one")
        return Study(table(space), space, options)

    def _edited(self, sheet: Sheet, target: Column) -> tuple[dict[Column, Setting], list[str]]:
        """The inputs, with the reader's edits in place of the offers; and any column of errors."""
        edits = {edit["name"]: edit for edit in self._choices.edits}
        settings = dict(zip(self._columns, self._reading.settings, strict=True))
        for column, setting in settings.items():
            if column is not target and "role" in edits.get(column.name, {}):
                setting.role, setting.note = edits[column.name]["role"], ""
        amounts = [c for c, s in settings.items() if s.role in (*AMOUNTS, "target", "error")]
        values.read_numbers(sheet.below, amounts, self._choices.decimal or None, sheet.separator)
        self._amounts = amounts
        for column, setting in settings.items():
            if setting.role in AMOUNTS:
                columns.offer_range(setting, column)
                vars(setting).update(edits.get(column.name, {}))
        if len(errors := [s.name for s in settings.values() if s.role == "error"]) > 1:
            raise ValueError("only one column can hold the result's standard deviation")
        return {c: s for c, s in settings.items() if s.role in (*AMOUNTS, "choice")}, errors

    def _as_read(self, column: Column, i: int) -> str:
        if column in self._amounts and np.isfinite(column.values[i]):
            return f"{column.values[i]:.15g}"
        return names.tidy(column.cell(self._sheet.below[i])) if self._sheet else ""


def describe(study: Study) -> list[str]:
    """What was read, in sentences."""
    table = study.table
    measured = [run for run, y in zip(table.runs, table.y, strict=True) if np.isfinite(y)]
    designs = len({tuple(run.values()) for run in measured})
    counts = [f"{len(measured):,} {'run has' if len(measured) == 1 else 'runs have'} a result"]
    counts[0] += f", at {designs:,} different settings" * (designs < len(measured))
    counts += [f"{n:,} failed" for n in [len(table.y) - len(measured)] if n]
    counts += [f"{n:,} {'is' if n == 1 else 'are'} to come" for n in [len(table.pending)] if n]
    notes = ["; ".join(counts) + "."]
    notes += [f"Passed over: {'; '.join(table.skipped)}."] * bool(table.skipped)
    for name, variable in study.space.items():
        if isinstance(variable, Mixture):
            notes += [f"{name} is always {variable.total:g}, and the next runs will keep it so."]
            notes[-1] += " Its parts share one step."
    return notes


def _as_written(
    rows: list[Row], inputs: list[Column], categories: list[Column], target: Column
) -> dict[str, list[Any]]:
    """Each different text of these columns, but for a row of units."""
    for column in categories:
        column.choices = ()
    runs = rows[1:] if rows and header.is_units(rows, inputs, [target], "failed") else rows
    return {c.name: list(dict.fromkeys(names.tidy(c.cell(r)) for r in runs)) for c in categories}


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLargeError(f"This table has {count:,} {what}, and the page takes {limit:,}")


def _listing(choices: list[Any]) -> str:
    more = len(choices) - _CHOICES_SHOWN
    return ", ".join(map(str, choices[:_CHOICES_SHOWN])) + f" and {more} more" * (more > 0)


def _visible_sheets(path: Path) -> list[str]:
    """None, if the file is no workbook: `read_sheet` then says why."""
    excel = import_openpyxl().reader.excel
    with suppress(Exception), path.open("rb") as file:
        reader = excel.ExcelReader(file, read_only=True)
        reader.read_manifest()
        reader.read_workbook()
        return [sheet.name for sheet in reader.parser.sheets if sheet.state == "visible"]
    return []
