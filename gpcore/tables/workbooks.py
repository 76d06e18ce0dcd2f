"""A workbook's sheet as the reader sees it: per cents, merged cells and formulas."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

from gpcore._checks import check_limit
from gpcore.tables import names
from gpcore.tables.cells import HEADER_WITHIN, MAX_BYTES, Flaw, Percent, Row, collect, filled

HOW_TO_SAVE = 'save it from your spreadsheet as "Excel Workbook (.xlsx)" or "CSV UTF-8"'
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')  # in a number format, shown as they stand
_OWN_COLUMN = r"\b(AVERAGE|MEDIAN|SUM|SUBTOTAL|STDEV|VAR|MIN|MAX)[.A-Z]*\((\d+,)?{0}\d+:{0}\d+\)"
_SPAN = re.compile(r"(?<![\w!:])([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})\2)?(?![\w(:])")  # in one row
_NAMED_CELL = re.compile(r"\w+\[\[#This Row],\[([^]]*)]]")  # in one of Excel's tables


def import_openpyxl() -> Any:
    try:
        import openpyxl
    except ModuleNotFoundError as error:
        error.msg = "a workbook needs openpyxl: pip install openpyxl, or use a .csv file"
        raise
    return openpyxl


def read_workbook(path: Path, target: str, sheet: str | int) -> tuple[list[Row], list[str]]:
    """The rows of one sheet, and the titles of the others."""
    try:
        return _read(path, target, sheet)
    except (zipfile.BadZipFile, KeyError, SyntaxError):  # the last two: a part is lost or cut short
        raise ValueError(
            f"{path.name} is not a workbook, is damaged, or has a password: {HOW_TO_SAVE}"
        ) from None


def _read(path: Path, target: str, sheet: str | int) -> tuple[list[Row], list[str]]:
    # Read-only: otherwise one stray cell makes openpyxl create the millions that lie before it.
    openpyxl, content = import_openpyxl(), path.read_bytes()
    reader = openpyxl.reader.excel.ExcelReader(io.BytesIO(content), read_only=True)
    size = sum(part.file_size for part in reader.archive.infolist())
    check_limit(size, MAX_BYTES, f"bytes in {path.name}, once unpacked")
    reader.read()
    titles = [page.title for page in reader.wb.worksheets]
    if not titles:  # openpyxl knows none of that format's names
        raise ValueError(f"{path.name} seems to be in the Strict Open XML format: {HOW_TO_SAVE}")
    visible = [title for title in titles if reader.wb[title].sheet_state == "visible"]
    if sheet not in (*titles, *range(-len(visible), len(visible))):
        raise ValueError(f"there is no sheet {sheet!r}. There are {titles}")
    title = sheet if isinstance(sheet, str) else visible[sheet]
    parts = {page.name: link.target for page, link in reader.parser.find_sheets()}
    xml = reader.archive.read(parts[title]).decode(errors="replace")
    pages = [reader.wb[title]]
    if re.search(r"[<:]f[ >]", xml):  # it has formulas, whose values take a second reading
        stored = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        pages.append(stored[title])
    for page in pages:
        page.reset_dimensions()
    # Scripts store 0 for each formula, and leave this request to calculate them.
    is_stale = b'fullCalcOnLoad="1"' in reader.archive.read(reader.parser.workbook_part_name)
    places: dict[str, str] = {}
    rows = collect(
        Row(i, _cells(line[0], line[-1], is_stale, places))
        for i, line in enumerate(zip(*pages, strict=True), start=1)
        if line[0]
    )
    _merge(rows, re.findall(r'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml))
    words = {names.key(cell) for row in rows[:HEADER_WITHIN] for cell in row.cells.values()}
    if len(titles) > 1 and target and names.key(target) not in words:
        raise ValueError(f"sheet={sheet!r} has no {target!r}. There are {titles}")
    return rows, [other for other in titles if other != title]


def _cells(line: tuple, results: tuple, is_stale: bool, places: dict[str, str]) -> dict[int, Any]:
    """One row. `places` gathers the column where each word first stood, as formulas may name it.

    A formula that is filled down ahead of the work shows 0 or an error, and counts as empty.
    """
    cells = filled(_typed(*pair, is_stale) for pair in zip(line, results, strict=True))
    places |= {
        c.value: c.column_letter for c in line if c.data_type == "s" and c.value not in places
    }
    sound = {j for j, cell in cells.items() if not isinstance(cell, Flaw)}
    formulas = [j for j in sorted(sound) if line[j].data_type == "f"]
    for j in formulas + formulas[::-1]:  # one may use another, on either side of it
        if j in sound and any(map(sound.isdisjoint, _used(line[j], places))):
            if results[j].value == 0 or results[j].data_type == "e":
                del cells[j]
            elif results[j].data_type == "n" and "IF" not in (text := _formula(line[j])):
                cells[j] = Flaw(f"{text}, which uses an empty cell: fill that, or clear this one")
            else:  # it expects the gap
                continue
            sound.remove(j)
    return cells


def _used(cell: Any, places: dict[str, str]) -> list[range]:
    """The positions of each cell or span that a formula takes from its own row."""
    text = _NAMED_CELL.sub(lambda name: f"{places.get(name[1])}{cell.row}", _formula(cell))
    number = import_openpyxl().utils.column_index_from_string
    spans = _SPAN.findall(text)
    return [range(number(a) - 1, number(b or a)) for a, i, b in spans if int(i) == cell.row]


def _formula(cell: Any) -> str:
    return getattr(cell.value, "text", str(cell.value)).replace("$", "")  # an array's is an object


def _typed(cell: Any, result: Any, is_stale: bool) -> Any:
    """A workbook's cell. `result` is the same cell with a formula's stored value in its place."""
    value = result.value
    if cell.data_type == "f":
        if re.search(_OWN_COLUMN.format(cell.column_letter), formula := _formula(cell)):
            return Flaw(f"{formula}, a summary of the runs: delete its row")
        if result.data_type == "n" and (value is None or (is_stale and value == 0)):
            return Flaw(f"{formula}, never calculated: open the workbook, recalculate and save it")
    if type(value) in (int, float) and "%" in _LITERALS.sub("", cell.number_format):
        return Percent(float(f"{100 * value:.15g}"))  # 45% is stored as 0.45
    return "" if value is None else value


def _merge(rows: list[Row], spans: list[str]) -> None:
    """A merged value holds for the rows below it. Across columns it has no one meaning."""
    by_number = {row.label: row for row in rows}
    for span in spans:
        left, top, right, bottom = import_openpyxl().utils.range_boundaries(span)
        if top in by_number and left - 1 in by_number[top].cells:
            for i in by_number.keys() & range(top, bottom + 1):
                by_number[i].merged |= dict.fromkeys(range(left, right), Flaw(f"merged in {span}"))
                if i > top:
                    by_number[i].merged[left - 1] = by_number[top].cells[left - 1]
