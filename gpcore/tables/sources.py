"""From a text file, a workbook or a DataFrame to a header and the rows around it."""

import csv
import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from gpcore._checks import check_limit
from gpcore.tables.cells import HEADER_WITHIN, MAX_BYTES, Row, check_limits, collect, filled
from gpcore.tables.header import find_header, likeness
from gpcore.tables.workbooks import HOW_TO_SAVE, read_workbook


@dataclass
class Sheet:
    above: list[Row]
    header: Row
    below: list[Row]
    skipped: list[str]
    separator: str = ","


def read_sheet(source: Any, target: str, encoding: str, sheet: str | int) -> Sheet:
    if not isinstance(source, str | os.PathLike):
        return _read_frame(source)
    path = Path(source).expanduser()
    check_limit(path.stat().st_size, MAX_BYTES, f"bytes in {path.name}")
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return _read_text(path, target, encoding)
    rows, others = read_workbook(path, target, sheet)
    return Sheet(*find_header(rows, target), [f"sheet {title!r}" for title in others])


def _read_frame(frame: Any) -> Sheet:
    if not hasattr(frame, "itertuples"):
        raise TypeError(f"source must be a path or a DataFrame, got {type(frame).__name__}")
    check_limits(frame.notna().any(axis=1).sum(), frame.shape[1])
    header = [re.sub(r"^Unnamed: \d+$", "", str(name)) for name in frame.columns]  # by pandas
    rows = collect(
        Row(label, filled(cell.item() if isinstance(cell, np.generic) else cell for cell in cells))
        for label, *cells in frame.astype(object).where(frame.notna().to_numpy(), "").itertuples()
    )
    skipped = [f"the index {name!r}" for name in frame.index.names if name is not None]
    return Sheet([], Row("of names", filled(header), len(header)), rows, skipped)


def _read_text(path: Path, target: str, encoding: str) -> Sheet:
    remedy = f'Name its encoding, such as encoding="cp932", "cp1252" or "utf-16", or {HOW_TO_SAVE}'
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(f"{path.name} is not {encoding} text. {remedy}") from None
    if "\0" in text:
        raise ValueError(f"{path.name} is not plain text. {remedy}")

    def fitness(separator: str) -> tuple:
        top: list[Row] = []
        with suppress(csv.Error):  # the wrong separator may well leave a quotation mark open
            top.extend(row for row in islice(_split(text, separator), HEADER_WITHIN) if row.cells)
        return max(likeness(top, target).values(), default=())

    check_limits(0, max(map(text.lstrip().partition("\n")[0].strip(",;\t").count, ",;\t")))
    separator = max(",;\t", key=fitness)
    try:
        above, header, below = find_header(collect(_split(text, separator)), target)
    except csv.Error as error:
        raise ValueError(f"{error}: look for an unclosed quotation mark") from None
    for row in below:
        if max(row.cells) >= header.width:
            raise ValueError(
                f"row {row.label} has more cells than the header on row {header.label}. "
                f"Name every column, and put quotes around any value that contains {separator!r}"
            )
        # Two ditto marks make one quoted cell, with a whole row's separators and numbers in it.
        for cell in map(str, row.cells.values()):
            spans_a_row = "\n" in cell and cell.count(separator) >= len(header.cells) - 1
            if spans_a_row and Row(0, filled(re.split(f"[{separator}\n]", cell))).n_numbers:
                raise ValueError(f"row {row.label} has a quotation mark that swallows a row")
    return Sheet(above, header, below, [], separator)


def _split(text: str, separator: str) -> Iterator[Row]:
    # The NUL marks the end: it is alone on the last row, unless a quotation has swallowed it.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True)
    for number, cells in enumerate(reader, start=1):
        if cells and cells[-1].endswith("\n\0"):
            raise csv.Error(f"row {number} never ends")
        if cells != ["\0"]:
            yield Row(number, filled(cells) if any(cells) else {}, len(cells))
