"""What a table is made of, whatever it came from: typed cells, rows and columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gpcore._checks import MAX_POINTS

MAX_BYTES, MAX_COLUMNS, MAX_CELLS = 10_000_000, 2_000, 2_000_000
HEADER_WITHIN = 100  # rows
_DIGITS = re.compile(r"\s*[-+−.,]*\d[-+\d.,eE]* ?[%％]?\s*")


class Percent(float):
    """A number that a workbook shows with a per cent sign: 45 for 45%."""

    def __str__(self) -> str:
        return f"{self:.15g}%"


class Flaw(str):
    """A cell with no value of its own. Its text completes "row 2, column 'x' is …"."""


Cell = str | float | int
UNMEASURED = Flaw("not measured")  # stands for the result of a failed or a pending run


@dataclass
class Row:
    """The filled cells by position, under the row's number or a DataFrame's index label."""

    label: Any
    cells: dict[int, Cell]
    width: int = 0  # of a line of text, with its empty cells
    merged: dict[int, Cell] = field(default_factory=dict)  # what covers the empty ones

    @property
    def n_numbers(self) -> int:
        return sum(map(looks_numeric, self.cells.values()))

    def __str__(self) -> str:
        text = ", ".join(" ".join(str(cell).split()) for cell in self.cells.values())
        return f"row {self.label} ({text if len(text) <= 60 else text[:59] + '…'})"


@dataclass(eq=False)
class Column:
    """What the header says of a column, what the caller asked of it, and what it held."""

    position: int
    name: str
    unit: str = ""
    input_name: str = ""  # as the caller's space spells it
    choices: Sequence[Any] | None = None  # None for amounts, and empty if none were declared
    notation: str = ""  # how its numbers are written: "%", a truth as an example, or plainly
    values: Any = None
    limits: tuple[float, ...] = ()  # (low, high), if the caller's space gave them

    def cell(self, row: Row) -> Cell:
        return row.cells.get(self.position, "")

    def quote(self, row: Row) -> str:
        cell = self.cell(row)
        shown = cell if isinstance(cell, Flaw) else repr(str(cell).strip()[:40])
        return f"row {row.label}, column {self.name!r} is {'empty' if cell == '' else shown}"


def looks_numeric(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(_DIGITS.fullmatch(cell))


def filled(cells: Iterable[Any]) -> dict[int, Cell]:
    """The cells that hold something, by position. A date, like any other object, is text."""
    typed = (cell if isinstance(cell, Cell) else str(cell) for cell in cells)
    return {j: cell for j, cell in enumerate(typed) if not isinstance(cell, str) or cell.strip()}


def collect(rows: Iterable[Row]) -> list[Row]:
    """The rows that hold something. It stops as soon as there is too much."""
    kept, widest = [], 0
    for row in rows:
        if row.cells:
            kept.append(row)
            widest = max(widest, len(row.cells))
            check_limits(len(kept), widest)
    return kept


def check_limits(n_rows: int, n_columns: int) -> None:
    for what, over, limit in [
        ("columns", n_columns > MAX_COLUMNS, MAX_COLUMNS),
        ("runs", n_rows > MAX_POINTS + HEADER_WITHIN + 1, MAX_POINTS),
        ("cells", (n_rows - 2) * n_columns > MAX_CELLS, MAX_CELLS),  # less header and units
    ]:
        if over:
            raise ValueError(f"the table has too many {what}: the limit is {limit:,}")
