"""Read a table of experiments: its finished, failed and pending runs."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gpcore._checks import Array, as_array, check_size
from gpcore.space import Category, Mixture, Space
from gpcore.tables import header, lookalikes, names, values
from gpcore.tables.cells import UNMEASURED, Column, Flaw, check_limits, looks_numeric
from gpcore.tables.saving import Layout
from gpcore.tables.sources import Sheet, read_sheet

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Experiments:
    """A table as `read_experiments` returns it.

    Attributes:
        X: The settings of the runs that were made, of shape (n, d). With categories it holds
            objects, and `runs` is the form to pass on.
        y: Their n results. NaN marks a failed run.
        input_names: The names of X's columns.
        target_name: The name of y's column.
        pending: The runs that have no result yet, each a dict by name.
        y_variance: The squares of the `y_std` column, or None.
        skipped: What was passed over unasked: a title, a row of units, another sheet.
        row_numbers: Where each of the n runs stands: the row's number as a spreadsheet shows it,
            or a DataFrame's index label.
    """

    X: np.ndarray
    y: Array
    input_names: list[str]
    target_name: str
    pending: list[dict[str, Any]]
    y_variance: Array | None
    _layout: Layout
    skipped: tuple[str, ...] = ()
    row_numbers: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        counts = {"failed": np.isnan(self.y).sum(), "pending": len(self.pending)}
        others = "".join(f", {name}={count}" for name, count in counts.items() if count)
        skipped = f", skipped={list(self.skipped)}" if self.skipped else ""
        return (
            f"Experiments(n={len(self.y)}{others}, inputs={self.input_names}, "
            f"target={self.target_name!r}{skipped})"
        )

    @property
    def runs(self) -> list[dict[str, Any]]:
        """The rows of X, each a dict by name. `fit` and `tell` take them, categories and all."""
        return _by_name(self.X, self.input_names)

    def save_suggestions(
        self, path: str | os.PathLike[str], X: ArrayLike | Sequence[Mapping] | Mapping
    ) -> Path:
        """Write runs, as dicts by name or rows of numbers, and return where they went.

        The file is a workbook if `path` ends in .xlsx, and otherwise CSV. It is written in the
        table's own format with the target left empty, so its rows can be pasted below the old
        ones. Text that a spreadsheet would take for a formula gets an apostrophe in front, which
        `read_experiments` removes. A number of over ten digits, as from a `Real` with no step, is
        rounded to a thousandth of its range, or finer.

        Nothing is ever overwritten. If next.csv already holds something else, the runs go to
        next-2.csv, then next-3.csv, and so on.
        """
        return self._layout.save(Path(path).expanduser(), X)


def read_experiments(
    source: str | os.PathLike[str] | pd.DataFrame,
    target: str,
    inputs: Iterable[str] | None = None,
    *,
    categories: Iterable[str] = (),
    blank: str = "error",
    failed: str = "failed",
    y_std: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | int = 0,
) -> Experiments:
    """Settings and results from a table with one row for each run.

    A title above the header and a row of units below it are listed in `skipped`, and names match
    whatever their spacing and letter case. 45% is read as 45, and True and False as 1 and 0. A
    cell that is missing or is not a number raises a `ValueError` that names its column and its
    row: the number that a spreadsheet shows, or a DataFrame's index label. So does a row or
    a column that seems to be no run or no setting; naming the inputs or the choices settles it.

    Args:
        source: A DataFrame, or the path of an .xlsx workbook or of a text file separated by
            commas, semicolons or tabs. One that is too large is refused with the limit.
        target: The column of results.
        inputs: The columns of settings. The default is all the others. A named space, as given
            to `Optimizer`, also declares its categories and mixtures, and its spelling is kept.
        categories: The inputs that hold choices, such as solvents, and not amounts.
        blank: What an empty result is: an "error", or a run that is "pending", for which
            that word may also stand.
        failed: The word that stands in place of the result of a failed run.
        y_std: A column with the known standard deviation of each result.
        decimal: "." or ",". It is needed only if the numbers have thousands separators, or if
            no cell shows whether 1,234 is above or below 2.
        encoding: A text file's encoding, such as "cp932" or "cp1252". It is never guessed.
        sheet: A workbook's sheet, by name or by position from 0 among the visible ones.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"Gas": ["Ar", "He"], "pH": ["6,5", "7"], "Yield ": [61, None]})
    >>> table = read_experiments(frame, target="yield", categories=["gas"], blank="pending")
    >>> table
    Experiments(n=1, pending=1, inputs=['Gas', 'pH'], target='Yield')
    >>> table.runs, table.pending
    ([{'Gas': 'Ar', 'pH': 6.5}], [{'Gas': 'He', 'pH': 7.0}])
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", got {decimal!r}')
    if blank not in ("error", "pending"):
        raise ValueError(f'blank must be "error" or "pending", got {blank!r}')
    page = read_sheet(source, target, encoding, sheet)
    rows, failed = page.below, names.key(failed)
    width = max(page.header.width, *(max(r.cells, default=0) + 1 for r in [page.header, *rows]))
    columns = [Column(j, names.tidy(page.header.cells.get(j, ""))) for j in range(width)]
    space = dict(Space.of(inputs).by_column()) if isinstance(inputs, Mapping) else {}
    try:
        found = names.Columns(columns)
        results = found.find_all([target] if y_std is None else [target, y_std])
        others = [column.name for column in columns if column.name and column not in results]
        chosen = found.find_all(others if inputs is None else space or inputs)
        _declare(chosen, results, found.find_all(categories), space)
        unnamed = _unnamed(page, [*chosen, *results], all_are_used=inputs is None)
    except ValueError as error:
        hint = header.diagnose(page.above, page.header, rows, target)
        raise ValueError(f"{hint}{error}") from None
    if not rows and blank == "error":
        raise ValueError('the table has no rows below its header: to start one, blank="pending"')

    skipped = [*map(str, page.above)]
    if rows and header.is_units(rows, chosen, results, failed):
        units, *rows = rows
        skipped.append(str(units))
        for column in columns:
            column.unit = names.tidy(column.cell(units))
    check_size(len(rows), "the table")
    check_limits(len(rows), len(chosen))
    waiting = np.zeros(len(rows), bool)
    for i, row in enumerate(rows):
        row.cells |= row.merged  # runs may share a merged setting, but each has its own result
        outcome = names.key(results[0].cell(row))
        if results[0].position in row.merged:
            row.cells[results[0].position] = Flaw("merged with another: give each run one row")
        elif outcome == failed or (blank == "pending" and outcome in ("", blank)):
            waiting[i] = outcome != failed
            row.cells |= {column.position: UNMEASURED for column in results}

    amounts = [column for column in chosen if column.choices is None]
    mark = values.read_numbers(rows, [*amounts, *results], decimal, page.separator)
    lookalikes.check_summaries(rows, columns, chosen, [*amounts, results[0]])
    values.check_numbers(rows, [*amounts, *results], results[0], mark, failed)
    if y_std is not None and len(negative := np.flatnonzero(results[1].values < 0)):
        raise ValueError(f"{results[1].quote(rows[negative[0]])}, which is below zero")
    keys = [names.key(column.name) for column in chosen] if inputs is None else []
    for column in chosen:
        if column.choices is not None:
            column.values = values.read_choices(rows, column, mark)
        elif column.limits and rows:
            lookalikes.check_scale(column)
        elif len(keys) > 1 and (why := lookalikes.why_no_setting(column, keys, results[0])):
            raise ValueError(f"{column.name!r} {why}: name the settings with inputs=[...]")
    free = [column for column in amounts if not isinstance(space.get(column.input_name), Mixture)]
    for group in lookalikes.constant_sums(numbers := np.array([c.values for c in free]).T):
        parts, total = [free[j].input_name for j in group], numbers[:, group].sum(axis=1).mean()
        fault = (
            f"{parts} always add up to about {total:.3g}, and suggestions will not, unless your "
            "space has them in a Mixture. Pass that space as inputs="
        )
        if space or inputs is None:
            raise ValueError(f"{fault}, or if they need not, a list of the inputs' names")
        warnings.warn(fault, stacklevel=2)

    X = np.array([c.values for c in chosen], float if len(amounts) == len(chosen) else object).T
    made = X[~waiting]
    made.flags.writeable = False
    input_names = [column.input_name for column in chosen]
    mixtures = {tuple(v.parts) for v in space.values() if isinstance(v, Mixture) and not v.step}
    return Experiments(
        made,
        as_array(results[0].values[~waiting], "y", finite=False),
        input_names,
        results[0].name,
        _by_name(X[waiting], input_names),
        # A failed run has no error to report.
        None if y_std is None else np.nan_to_num(results[1].values[~waiting]) ** 2,
        Layout(columns, chosen, page.separator, mark, encoding, tuple(mixtures)),
        (*skipped, *unnamed, *page.skipped),
        tuple(row.label for row, waits in zip(rows, waiting, strict=True) if not waits),
    )


def _by_name(X: np.ndarray, input_names: list[str]) -> list[dict[str, Any]]:
    return [dict(zip(input_names, row, strict=True)) for row in X.tolist()]


def _declare(
    inputs: list[Column], results: list[Column], categories: list[Column], space: dict[str, Any]
) -> None:
    """Give each input the caller's spelling, and choices or limits."""
    if not inputs:
        raise ValueError(f"at least one input column is needed besides {results[0].name!r}")
    for column, role in zip(results, ["the target", "y_std"], strict=False):
        if column in inputs:
            raise ValueError(f"{column.name!r} is {role}, so it cannot also be an input")
    for column, name in zip(inputs, space or [c.name for c in inputs], strict=True):
        column.input_name = name
        if isinstance(space.get(name), Category):
            column.choices = space[name].choices
        elif column in categories:
            column.choices = ()
        elif isinstance(variable := space.get(name), Mixture):
            column.limits = variable.parts[name]
        elif variable:
            column.limits = variable.low, variable.high


def _unnamed(page: Sheet, used: list[Column], all_are_used: bool) -> list[str]:
    """The columns with values and no name. Numbers just after a used column may belong to it."""
    before = {column.position + 1: column for column in used}
    unnamed = {}
    for row in page.below:
        for j in row.cells.keys() - page.header.cells.keys():
            fault = f"column {j + 1} has values but no name, as in row {row.label}"
            if j in before and looks_numeric(row.cells[j]):
                raise ValueError(
                    f"{fault}. If they are more values of {before[j].name!r}, side by side, give "
                    "each its own row, with the settings repeated. If not, name the column"
                )
            if all_are_used:
                raise ValueError(f"{fault}: name it, or choose the other columns with inputs=[...]")
            unnamed[j] = f"column {j + 1} (no name)"
    return list(unnamed.values())
