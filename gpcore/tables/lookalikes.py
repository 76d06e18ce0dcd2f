"""Rows that only look like runs, and columns that only look like free inputs, stop the reading."""

import re
from collections.abc import Iterator

import numpy as np

from gpcore._checks import Array
from gpcore.space.variables import check_units
from gpcore.tables import names
from gpcore.tables.cells import Column, Row

_SUMMARY = re.compile(
    r"((\w+ ){0,2}(averages?|avg|means?|median|(sub)?totals?|sum|variance|st(an)?d(ard)?\.? ?"
    r"(dev(iation)?|err(or)?)|mittelwert|durchschnitt|summe|moyenne|promedio|média)\b( ?\W.*)?"
    r"|(r?s\.?d|std|min(imum)?|max(imum)?)[.:]?( ?\(.*\))?|\w{0,3}(平均|合計|標準偏差|中央値).*)"
)
_FEWEST_RUNS = 4  # below this, any pattern may be chance
_BY_CHANCE = 1e-5  # roughly, that one group of free inputs passes for a mixture
_SUMMARY_ROWS = 6  # the most that are likely to close a table


def check_summaries(
    rows: list[Row], columns: list[Column], inputs: list[Column], numeric: list[Column]
) -> None:
    """Refuse rows labelled Average or SD, and a last row that the arithmetic gives away."""
    numbers = np.column_stack([column.values for column in numeric])
    first_input = min(column.position for column in inputs)
    for j in sorted({j for row in rows for j in row.cells} - {c.position for c in numeric}):
        column, labels = columns[j], [names.key(row.cells.get(j, "")) for row in rows]
        declared = map(names.key, column.choices or ())
        words = set(filter(_SUMMARY.fullmatch, {*labels}.difference(declared)))
        found = [i for i, label in enumerate(labels) if label in words]
        places = ", ".join(f"row {rows[i].label} ({column.cell(rows[i])!r})" for i in found[:5])
        message = f"a summary of the runs is not a run: delete or relabel {places}"
        closing = {word for word in words & {*labels[-_SUMMARY_ROWS:]} if labels.count(word) == 1}
        if column.choices is None:
            is_sure = j < first_input and bool(words - {"min", "max"})  # Max may be a person
        else:  # among choices such as mean and max, a summary's word comes only at the end
            is_sure = bool(closing - {"min", "max"}) and found[0] > 1
            message += ". If it is a choice, list it in a Category, in a space given as inputs="
        blocks = zip([-1, *found], found, strict=False)
        adds_up = any(_sums_up(numbers[i], numbers[start + 1 : i]) for start, i in blocks)
        if is_sure or adds_up or closing & {*labels[-1:]}:
            raise ValueError(message)
    if len(rows) >= _FEWEST_RUNS and _sums_up(numbers[-1], numbers[:-1]):
        raise ValueError(
            f"{rows[-1]} is the mean or the sum of the rows above: delete it, or if it is a run, "
            "move it higher up"
        )


def _sums_up(row: np.ndarray, above: np.ndarray) -> bool:
    """Whether a row is the mean or the sum of others, to its digits, with a result that varies."""
    if len(set(above[np.isfinite(above[:, -1]), -1])) < 2 or not np.isfinite(row).all():
        return False
    digits = np.array([len(f"{x:.10f}".rstrip("0").partition(".")[2]) for x in row])
    total, count = np.nansum(above, axis=0), np.isfinite(above).sum(axis=0).clip(1)
    slack = np.minimum(0.501 * 10.0**-digits, 0.02 * np.abs(row)) + 1e-12 * np.abs(row)
    return any((np.abs(summary - row) <= slack).all() for summary in (total / count, total))


def why_no_setting(column: Column, input_keys: list[str], target: Column) -> str:
    """Whether a column seems to count the rows, or to be one more result, such as yield 2.

    If every input is named like the target, as in V1 to V6, the names show nothing.
    """
    n = len(values := column.values)
    counts = n >= _FEWEST_RUNS and len(set(values)) == n and (values % 1 == 0).all()
    if counts and np.ptp(values) < 1.25 * n:
        return "seems to number the runs"
    stem = re.escape(re.sub(r"[\W_]*\d+\W*$", "", names.key(target.name)))
    alike = re.compile(rf"{stem}[\W_]*(\d+|sd|std)\W*").fullmatch
    is_result = stem and alike(names.key(column.name)) and not all(map(alike, input_keys))
    return "seems to be a result (give replicates a row each)" if is_result else ""


def check_scale(column: Column) -> None:
    """Refuse amounts that seem to be in other units than their limits."""
    low, high = column.limits
    if column.notation == "%" and high <= 1 and np.median(column.values) > 2 * high:
        raise ValueError(
            f"{column.name!r} is in per cent, and 45% is read as 45, but its limits are {low:g} to "
            f"{high:g}. If those are fractions, give them as {100 * low:g} to {100 * high:g}"
        )
    check_units(column.name, column.values, low, high)


def constant_sums(X: Array) -> Iterator[np.ndarray]:
    """The positions of each group of columns that add up to one total, to within rounding."""
    if len(X) < _FEWEST_RUNS:
        return
    varied = np.flatnonzero((X.min(axis=0) >= 0) & (np.ptp(X, axis=0) > 0))
    if len(varied) < 2:
        return
    X = X[:, varied]
    spreads = X.std(axis=0)
    # Row j of the precision regresses column j on the others. Its fellow parts have slope -1.
    precision = np.linalg.inv(np.corrcoef(X.T) + 1e-9 * np.eye(len(varied)))
    precision /= np.outer(spreads, spreads)
    groups = np.abs(precision / precision.diagonal()[:, None] - 1) < 0.5
    groups = np.vstack([groups[(X @ groups.T).std(axis=0).argsort()], np.ones(len(varied), bool)])
    unlikely = _BY_CHANCE ** (1 / (len(X) - 1))  # so the sums of a few runs must agree closely
    named = np.zeros(len(varied), bool)
    for parts, total in zip(groups, groups @ X.T, strict=True):
        wobble = min(0.02 * total.mean(), min(0.2, unlikely) * spreads[parts].max())
        if total.std() < wobble and not named[parts].any():
            named |= parts
            yield varied[parts]
