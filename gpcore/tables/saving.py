"""Write suggested runs in the format of the table that they continue."""

import codecs
import csv
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from gpcore._checks import as_inputs, as_number
from gpcore.tables import names
from gpcore.tables.cells import Column
from gpcore.tables.values import to_text
from gpcore.tables.workbooks import import_openpyxl

# A number that ten digits cannot write was neither typed nor on a step, and is saved with four.
_TYPED_DIGITS, _SAVED_DIGITS = 10, 4


@dataclass(frozen=True)
class Layout:
    """How a table was written. `inputs` are some of `columns`, in the order of X."""

    columns: list[Column]
    inputs: list[Column]
    separator: str
    decimal: str
    encoding: str
    mixtures: tuple[tuple[str, ...], ...] = ()  # the parts of each that has no step

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "header" in state:  # pickled before there was a record for each column
            pairs = zip_longest(state.pop("header"), state.pop("units"), fillvalue="")
            inputs, notations = state["inputs"], state.pop("manners")
            state["columns"] = [
                Column(j, name, unit, inputs.get(j, ""), notation=notations.get(j, ""))
                for j, (name, unit) in enumerate(pairs)
            ]
            state["inputs"] = [state["columns"][j] for j in inputs]
        for column in state["columns"]:  # the field's name until 0.3.0
            column.notation = vars(column).pop("manner", column.notation)
        vars(self).update(state)

    def save(self, path: Path, runs: Any) -> Path:
        columns = names.Columns(self.columns)
        rows = [self._row(run, columns) for run in self._as_dicts(runs)]
        lines = [c.name for c in self.columns], [c.unit for c in self.columns]
        top = [list(map(names.as_text, line)) for line in lines if any(line)]
        write = self._workbook if path.suffix.lower() == ".xlsx" else self._csv
        return _write_new(path, write(top, rows))

    def _as_dicts(self, runs: Any) -> list[Mapping]:
        wanted = {names.key(column.name) for column in self.inputs}
        if wanted <= set(map(names.key, getattr(runs, "columns", ()))):  # a DataFrame
            return runs[[name for name in runs if names.key(name) in wanted]].to_dict("records")
        runs = [runs] if isinstance(runs, Mapping) else runs
        if isinstance(runs, list | tuple) and all(isinstance(run, Mapping) for run in runs):
            return list(runs)
        return [  # rows of numbers often come from arithmetic, whose last digits are noise
            {c.name: float(f"{x:.15g}") for c, x in zip(self.inputs, row, strict=True)}
            for row in as_inputs(runs, "X", len(self.inputs))
        ]

    def _row(self, run: Mapping, columns: names.Columns) -> dict[int, Any]:
        row: dict[int, Any] = {}
        for name, value in run.items():
            column = columns.find(name)
            if isinstance(value, str):
                value = names.as_text(value)
            elif column.notation.isalpha():
                if value not in (0, 1):
                    raise ValueError(f"{column.name!r} is true or false, so it cannot be {value}")
                value = bool(value)
            elif not isinstance(value, bool):
                value = as_number(value, column.name)
            row[column.position] = value
        if missing := [c.input_name for c in self.inputs if c.position not in row]:
            raise ValueError(f"a run has no value for {missing}")
        long = {j for j, x in row.items() if isinstance(x, float) and _typed(x) != x}
        rounded = row | {j: _rounded(row[j], self.columns[j]) for j in long}
        for parts in map(columns.find_all, self.mixtures):
            rounded |= {c.position: _rounded(row[c.position], c) for c in parts}
            # The part with most room keeps the total.
            part = max(parts, key=lambda c: np.abs(np.subtract(c.limits, row[c.position])).min())
            total = sum(row[c.position] for c in parts)
            rest = total - sum(rounded[c.position] for c in parts if c is not part)
            rounded[part.position] = (
                round(rest, _TYPED_DIGITS - 1 - int(np.log10(total or 1))) + 0.0
            )
        return rounded

    def _csv(self, top: list[list[str]], rows: list[dict[int, Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, quoting=csv.QUOTE_ALL).writerows(top)
        csv.writer(text, delimiter=self.separator).writerows(
            [to_text(row.get(c.position, ""), c.notation, self.decimal) for c in self.columns]
            for row in rows
        )
        is_utf8 = codecs.lookup(self.encoding).name == "utf-8"  # Excel needs its byte-order mark
        return text.getvalue().encode("utf-8-sig" if is_utf8 else self.encoding)

    def _workbook(self, top: list[list[str]], rows: list[dict[int, Any]]) -> bytes:
        workbook, content = import_openpyxl().Workbook(), io.BytesIO()
        for line in top:
            workbook.active.append(line)
        for i, row in enumerate(rows, start=len(top) + 1):
            for j, value in row.items():
                cell = workbook.active.cell(i, j + 1, value)
                if self.columns[j].notation == "%":
                    cell.value, cell.number_format = value / 100, "0.0###########%"
        workbook.save(content)
        return content.getvalue()


def _typed(x: float) -> float:
    return float(f"{x:.{_TYPED_DIGITS}g}")


def _rounded(x: float, column: Column) -> float:
    """With the digits that the column's range can use. A limit or a repeat stays exact."""
    known = () if column.values is None else column.values
    if column.choices is not None or x in (0, *column.limits) or x in known:
        return x
    span = np.ptp(column.limits or np.append(known, x)) or np.inf
    return round(x, _SAVED_DIGITS - 1 - int(np.floor(np.log10(min(span, abs(x))))))


def _write_new(first_choice: Path, content: bytes) -> Path:
    path, number = first_choice, 1
    while True:
        try:
            with path.open("xb") as file:
                file.write(content)
            return path
        except FileExistsError:
            if path.is_file() and _undated(path.read_bytes()) == _undated(content):
                return path
        number += 1
        path = first_choice.with_stem(f"{first_choice.stem}-{number}")


def _undated(content: bytes) -> bytes | list[int]:
    """What to compare. A workbook is an archive that also records when it was made."""
    if not zipfile.is_zipfile(file := io.BytesIO(content)):
        return content
    return [part.CRC for part in zipfile.ZipFile(file).infolist() if part.filename[:3] == "xl/"]
