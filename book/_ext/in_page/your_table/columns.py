"""What the page offers for each column. The reader sees every offer, and can change it."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from gpcore import Category, Mixture, Real
from gpcore._checks import Array
from gpcore.space.frames import DATE_AS_TEXT
from gpcore.tables import lookalikes, names, values
from gpcore.tables.cells import Column, Row, looks_numeric

AMOUNTS = ("number", "log")
_USUALLY = 0.8  # of the rows: a column that is filled less often holds notes, not a setting
_FEWEST_STEPS, _MOST_STEPS = 10, 1_000  # of a range, roughly: more digits than anyone would set
_DECADES = 100  # a range this wide, with its runs crowded at the low end, is offered on a log scale
_DEVIATION = re.compile(r"(?<![^\W_])(sd|std|stdev|sem|standard (deviation|error))(?![^\W_])")


@dataclass
class Setting:
    """One column. Its `role` is one of AMOUNTS, "choice", "error", "unused" or "target"."""

    name: str
    role: str = "unused"
    note: str = ""  # why it was left out, or what its choices are
    low: Any = None
    high: Any = None
    step: Any = None
    fault: str = ""  # a refusal that its own controls can mend


def numeric(rows: list[Row], columns: list[Column]) -> list[Column]:
    """Those in which most cells are numbers, with either decimal mark, which is settled later."""
    found = []
    for column in columns:
        results = [names.key(column.cell(row)) for row in rows]
        filled = sum(result not in ("", "failed", "pending") for result in results)
        for mark in ".,":
            values.read_numbers(rows, [column], mark, ",")
            if 2 * np.isfinite(column.values).sum() >= max(filled, bool(rows)):
                found.append(column)
                break
        else:
            found += [column] * _share_a_unit(results)  # to be refused, and not taken for choices
    return found


def _share_a_unit(texts: list[str]) -> bool:
    units = {found and found[1] for found in map(values.WITH_UNIT.fullmatch, filter(None, texts))}
    return len(units) == 1 and None not in units


def likely_target(columns: list[Column], numbers: list[Column]) -> Column:
    """The last column of numbers, but for the result's own deviation."""
    results = [column for column in numbers if not _DEVIATION.search(names.key(column.name))]
    return (results or numbers or columns)[-1]


def rivals(rows: list[Row], columns: list[Column], target: Column) -> list[Column]:
    """Later columns that could be the result instead: empty as yet, or numbers among words."""
    later = {
        c: [c.cell(row) for row in rows if c.cell(row) != ""]
        for c in columns[columns.index(target) + 1 :]
    }
    return [c for c, cells in later.items() if not cells or any(map(looks_numeric, cells))]


def offer(
    rows: list[Row], columns: list[Column], numbers: list[Column], target: Column
) -> list[Setting]:
    """A role for each column. Settings usually stand before the results, and results together."""
    keys = [names.key(column.name) for column in numbers if column is not target]
    settings = [_offer(rows, column, column in numbers, keys, target) for column in columns]
    at = columns.index(target)
    settings[at] = Setting(target.name, "target")
    if any(setting.role != "unused" for setting in settings[:at]):
        for setting in (settings[columns.index(c)] for c in rivals(rows, columns, target)):
            if setting.role != "unused":
                setting.role, setting.note = "unused", "It follows the result, so may be another."
    return settings


def _offer(
    rows: list[Row], column: Column, is_numeric: bool, keys: list[str], target: Column
) -> Setting:
    texts = [text for row in rows if (text := names.tidy(column.cell(row)))]
    if not rows:
        return Setting(column.name, "number")
    if len(texts) < _USUALLY * len(rows):
        return Setting(column.name, note="Many of its cells are empty.")
    if len(set(texts)) == 1 < len(rows):
        return Setting(column.name, note="It never changes.")
    if is_numeric and not column.notation.isalpha():
        if not len(x := column.values[np.isfinite(column.values)]):
            return Setting(column.name, "number")
        if why := lookalikes.why_no_setting(Column(0, column.name, values=x), keys, target):
            return Setting(column.name, note=f"It {why}.")
        is_crowded = 0 < _DECADES * x.min() <= x.max() and np.median(x) < x.max() / 10
        return Setting(column.name, "log" if is_crowded else "number")
    if all(map(DATE_AS_TEXT.match, texts)):
        return Setting(column.name, note="It holds dates.")
    if len(set(texts)) > _USUALLY * len(texts):
        return Setting(column.name, note="Nearly every run has a different word.")
    return Setting(column.name, "choice")


def offer_range(setting: Setting, column: Column) -> None:
    """The runs' own range, in the largest round step that they keep to and that leaves room."""
    if not len(x := column.values[np.isfinite(column.values)]):
        return
    size = min(np.ptp(x), x.min()) if setting.role == "log" and x.min() > 0 else np.ptp(x)
    finest = int(np.floor(np.log10((size or abs(x[0]) or 1) / _MOST_STEPS)))
    powers = range(max(finest + 3, 0), min(finest, 0) - 1, -1)
    steps = [float(f"{digit}e{power}") for power in powers for digit in (5, 2, 1)]
    kept = [step for step in steps if np.allclose(x / step, (x / step).round(), 1e-14, 0)]
    # Whole numbers may be counts, and a last decimal place the finest that can be set.
    fit = (s for s in kept if s <= size / _FEWEST_STEPS or (s <= 1 and f"{s:e}"[0] == "1"))
    step = setting.step = next(fit, float(f"1e{finest}"))
    ends = np.floor(round(x.min() / step, 6)), np.ceil(round(x.max() / step, 6))
    setting.low, setting.high = (float(f"{end * step:.15g}") for end in ends)


def variables(
    settings: dict[Column, Setting], choices: dict[str, list[Any]], stepped: set[str]
) -> dict[str, Any]:
    """The space of the inputs, in the table's order. Those with a constant sum are one mixture.

    Its parts are given one step: that of any part which the reader has `stepped`.
    """
    amounts = [column for column, setting in settings.items() if setting.role in AMOUNTS]
    X = np.array([column.values for column in amounts]).T
    X = X[np.isfinite(X).all(axis=1)] if amounts else X
    space: dict[str, Any] = {
        s.name: Category(choices[s.name]) if s.role == "choice" else _real(s)
        for s in settings.values()
    }
    for group in lookalikes.constant_sums(X):
        parts = {amounts[j].name: space.pop(amounts[j].name) for j in group}
        limits = {name: (part.low, part.high) for name, part in parts.items()}
        wanted = {name: part.step for name, part in parts.items() if name in stepped}
        if len({*wanted.values()}) > 1:
            raise ValueError(
                f"{' and '.join(map(repr, wanted))} are parts of one total, so give them one step."
            )
        step = _common_step([*wanted.values()] or [part.step for part in parts.values()])
        for j in group:
            settings[amounts[j]].step = step
        space[" + ".join(parts)] = Mixture(limits, _total(X[:, group].sum(axis=1)), step=step)
    return space


def _total(sums: Array) -> float:
    """The roundest number among them."""
    slack = 1e-9 * sums.max()
    rounded = (float(f"{np.median(sums):.{digits}g}") for digits in range(1, 18))
    return next(total for total in rounded if sums.min() - slack <= total <= sums.max() + slack)


def _common_step(steps: list[float | None]) -> float | None:
    if not all(steps):
        return None
    exact = [Decimal(str(step)) for step in steps]
    unit = Decimal(10) ** min(int(step.as_tuple().exponent) for step in exact)
    return float(unit * math.gcd(*(int(step / unit) for step in exact)))


def _real(setting: Setting) -> Real:
    low, high, step, is_log = setting.low, setting.high, setting.step, setting.role == "log"
    if texts := [value for value in (low, high, step) if isinstance(value, str)]:
        fault = f"needs a number in place of {texts[0]!r}: write it plainly, as 1200 or 1.2"
    elif low is None or high is None:
        fault = "needs a number in From and in To"
    elif low > high:
        fault = f"goes from {low:g} to {high:g}: put the lower number first"
    elif is_log and low <= 0:
        fault = "is on a log scale, so it must start above 0"
    elif step is not None and (step <= 0 or 0 < high - low < step * (1 - 1e-9)):
        fault = "needs a step that is above 0, and no longer than its range"
    else:
        return Real(float(low), float(high), step=step, log=is_log)
    raise ValueError(f"{setting.name!r} {fault}.")
