"""From cells to numbers or choices and back, without guessing what a point or a comma means."""

import re
from collections import Counter
from typing import Any

import numpy as np

from gpcore.space.variables import as_label
from gpcore.tables import names
from gpcore.tables.cells import UNMEASURED, Cell, Column, Flaw, Percent, Row

_NUMBER = re.compile(r"[-+]?(?=[.,]?\d)\d*+(?P<mark>[.,]?)\d*([eE][-+]?\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_GROUPED = {  # by decimal mark
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d*)?", re.ASCII),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d*)?", re.ASCII),
}
_ERROR = re.compile(r"#(N/[ADB]|NV|I/T|Н/Д|SAKNAS|[¡¿]?[^\W\d][\w/]*[!?]|#+)|Err:\d+")
_LIMIT = re.compile(r"[<>≤≥≦≧＜＞]|(below|above|under|over)\b|(b?lo[dq]|bdl|n\.?d\.?|trace)$", re.I)
_NO_CHOICE = re.compile(r"n/a|nan|<na>|null|\?+|tbd|[\"”〃]|''|ditto|同上")
WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*+(?![eE][-+]?\d) ?((?:[^\W\d]|[°℃])[^\s\d]*\d?)")
_LISTED = 5  # bad cells named in one message
_TRUTHS = {"true": True, "false": False}
# Full-width digits and signs. Unicode's own normalisation would also turn 10² into 102.
_TO_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}


def read_numbers(
    rows: list[Row], columns: list[Column], decimal: str | None, separator: str
) -> str:
    """Give each column its notation and its values, NaN for a bad cell. Return the decimal mark.

    Thousands separators are read only if `decimal` is given.
    """
    for column in columns:
        parts = [_split(column.cell(row)) for row in rows]
        notations = Counter(notation for notation, bare in parts if bare != "")
        if notations["%"] > notations.total() / 2:
            column.notation = "%"
        elif notations[""] + notations["%"] < notations.total() / 2:
            column.notation = next(notation for notation in notations if notation.isalpha())
        # Among percentages a plain 0.5 is ambiguous. Among truths, 0 and 1 are not.
        fitting = notations.keys() - {"%"} if column.notation.isalpha() else {column.notation}
        column.values = [bare if notation in fitting else "" for notation, bare in parts]
    mark = decimal or _decimal_mark(rows, columns, separator)
    for column in columns:
        column.values = np.array([_to_number(bare, mark, bool(decimal)) for bare in column.values])
    return mark


def check_numbers(
    rows: list[Row], columns: list[Column], target: Column, mark: str, failed: str
) -> None:
    """Name the cells that gave no number, each with the way on that fits it."""
    gaps = np.argwhere(~np.isfinite([column.values for column in columns]).T).tolist()
    bad = [(rows[i], columns[j]) for i, j in gaps if columns[j].cell(rows[i]) is not UNMEASURED]
    lines, advice = [f"{len(bad):,} cell(s) cannot be read as numbers:"], []
    for row, column in bad[:_LISTED]:
        cause = _cause(column.cell(row), column.notation, mark)
        lines.append(f"  {column.quote(row)}{cause}")
        if cause or isinstance(column.cell(row), Flaw):
            continue
        if WITH_UNIT.fullmatch(names.tidy(column.cell(row))):
            advice.append("A unit goes in the header, and only the number in the cell.")
        if column.input_name and np.isfinite(column.values).mean() < 0.5:
            advice.append(
                f"Leave {column.name!r} out with inputs=[...], or if it holds choices, pass "
                f"categories=[{column.name!r}]. Give dates or times as a number of days or hours."
            )
        elif column is target:
            advice.append(
                "An empty result, or a formula of empty cells, may be a run that is still to come "
                f'(blank="pending"). If it went too badly to measure, write {failed} there.'
            )
        elif row is rows[0] and not row.n_numbers:
            advice.append(
                f"If row {row.label} is a run, write its numbers. If it holds units or the "
                "header's second row, put them in brackets, as (min), or delete it."
            )
        else:
            advice.append("Write one number in each cell, or delete the row.")
    if len(bad) > _LISTED:
        lines.append(f"  and {len(bad) - _LISTED:,} more")
    if bad:
        raise ValueError("\n".join([*lines, *dict.fromkeys(advice)]))


def read_choices(rows: list[Row], column: Column, mark: str) -> list[Any]:
    """A cell is the declared choice that it spells in any case, or else stands for itself.

    Undeclared choices are refused if they stand for none, or differ only in letter case or width.
    """
    advice = "Correct it, or list the choices in a Category, in a space given as inputs="
    declared = column.choices or ()
    known = {names.key(choice): choice for choice in declared}
    known |= {names.tidy(choice): choice for choice in declared}
    read, spellings = [], dict[str, Any]()
    for row in rows:
        cell = column.cell(row)
        text = names.tidy(cell)
        choice = known.get(text, known.get(names.key(text), _to_choice(cell, mark)))
        if not text or isinstance(cell, Flaw) or _ERROR.fullmatch(text):
            raise ValueError(f"{column.quote(row)}{_cause(cell, '', mark)}: write the choice there")
        if declared:
            if choice not in declared:
                raise ValueError(f"{column.quote(row)}, and its choices are {list(declared)}")
        elif (first := spellings.setdefault(names.key(choice), choice)) != choice:
            raise ValueError(f"{column.quote(row)}, and an earlier row has {first!r}. {advice}")
        elif _NO_CHOICE.fullmatch(names.key(choice)):
            raise ValueError(f"{column.quote(row)}, which seems to name no choice. {advice}")
        read.append(as_label(choice))
    return read


def to_text(value: str | bool | float, notation: str, mark: str) -> str:
    """A cell that reads back as exactly this value."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", mark) + notation
    return str(value).upper() if notation.isupper() else str(value)


def _split(cell: Cell) -> tuple[str, str | float]:
    """A cell's notation, and its number without that: still text, if it came as text."""
    if not isinstance(cell, str | bool):
        return "%" if isinstance(cell, Percent) else "", cell
    text = "" if isinstance(cell, Flaw) else str(cell)
    text = (text if text.isascii() else text.translate(_TO_ASCII)).strip()
    if text.endswith("%"):
        return "%", text[:-1].strip()
    return (text, _TRUTHS[text.lower()]) if text.lower() in _TRUTHS else ("", text)


def _mark_in(text: str) -> str | None:
    """A number's decimal mark, which is empty if it has none. None, if the text is no number."""
    return number["mark"] if (number := _NUMBER.fullmatch(text)) else None


def _to_number(bare: str | float, mark: str, may_be_grouped: bool = False) -> float:
    if not isinstance(bare, str):
        return float(bare)
    if may_be_grouped and _GROUPED[mark].fullmatch(bare):
        bare = re.sub(f"[^-0-9{mark}]", "", bare)
    return float(bare.replace(",", ".")) if _mark_in(bare) in ("", mark) else np.nan


def _to_choice(cell: Cell, mark: str) -> Any:
    """A number or a truth if it is one, and otherwise text, like 007."""
    text = names.tidy(cell)
    number = _to_number(text, mark if isinstance(cell, str) else ".")
    if np.isnan(number) or re.match(r"0\d", text):
        return _TRUTHS.get(text.lower(), text)
    return int(number) if number.is_integer() else number


def _decimal_mark(rows: list[Row], columns: list[Column], separator: str) -> str:
    """1.234 is taken at face value only if another cell settles it, or commas separate cells."""
    certain, unsure = dict.fromkeys(".,", 0), {}
    for column in columns:
        for row, text in zip(rows, column.values, strict=True):
            if isinstance(text, str) and (mark := _mark_in(text)):
                if not _EITHER_WAY.fullmatch(text):
                    certain[mark] += 1
                elif mark not in unsure:
                    unsure[mark] = column.quote(row)
    if any(certain.values()):
        return max(certain, key=certain.__getitem__)
    if unsure and not (separator == "," and "." in unsure):
        raise ValueError(
            f"{next(iter(unsure.values()))}, whose mark could separate decimals or thousands. "
            'Say which mark is the decimal one, with decimal="." or decimal=","'
        )
    return "," if separator == ";" else "."


def _cause(cell: Cell, notation: str, mark: str) -> str:
    text = "" if isinstance(cell, Flaw) else str(cell).strip()
    if _ERROR.fullmatch(text):
        return " (a spreadsheet's error, not a value)"
    if _LIMIT.match(text):
        return (
            " (a limit, not a value: write your best estimate, such as half of a detection "
            "limit, since deleting these runs would bias the model)"
        )
    if re.search(r"\d%?$", text) and text.endswith("%") != (notation == "%"):
        return " (a column needs % in every cell or in none)"
    if _GROUPED[mark].fullmatch(text):
        return f' (if that has a thousands separator, pass decimal="{mark}")'
    if _mark_in(text) not in (None, "", mark):
        return f" (the table's decimal mark is {mark!r})"
    return ""
