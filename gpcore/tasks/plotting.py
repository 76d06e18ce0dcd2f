"""`plot` and its kin, which draw the same chart with matplotlib in a notebook, and without it in
the page.
"""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gpcore.tasks.chart import Axis, Chart, HeatMap, Panel, Series
from gpcore.tasks.isolation import is_silenced
from gpcore.tasks.task import Array, rows

STYLES = ("line", "dashed", "points")
LINE_COLOURS = ("posterior", "prior", "accent", "truth", "gamma", "scaled", "muted")
COLOURS = (*LINE_COLOURS, "data")
MOST_VALUES = 100_000  # in one chart, since the page draws each of them
MOST_PANELS = 24
# matplotlib's formats, such as "o" and "k--", but not those that are also likely labels, as "x" is.
_FORMAT = re.compile(
    r"[bgrcmykw]?(?:[o.]|[o.x+*s^]?(?:--?|-\.|:)[o.x+*s^]?)[bgrcmykw]?|[bgrk]?[+*^]|[bgrk][xs]"
)
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, however many there are

Limits = tuple[float, float] | None
_recorded: Chart | None = None


class PlotWarning(RuntimeWarning):
    """Values that a plot was given, and cannot show."""


def plot(
    x: ArrayLike,
    y: ArrayLike,
    label: str = "",
    *,
    style: Literal["line", "dashed", "points"] = "line",
    band: ArrayLike | None = None,
    interval: tuple[ArrayLike, ArrayLike] | None = None,
    colour: str | None = None,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    logx: bool = False,
    logy: bool = False,
    xlim: Limits = None,
    ylim: Limits = None,
) -> None:
    """Draws `y` against `x`. All the calls in one cell draw on the same axes, until `panel`.

    Args:
        x: Numbers, dates or names.
        y: A number, one value for each x, or a matrix with one curve in each row.
        label: Its name in the legend. Like the other labels, it is plain text.
        style: A line, a dashed line, or points.
        band: Shades this far above and below a single curve.
        interval: The (low, high) of each value, as `Prediction.interval` gives them: shading for a
            line, and a bar for each point.
        colour: One of the book's: posterior, prior, accent, truth, gamma, scaled, muted or data.
        ylim: The (low, high) of the axis, which holds it still under a slider. So does `xlim`.
    """
    if style not in STYLES:
        raise ValueError(f"style must be one of {', '.join(STYLES)}, not {style!r}")
    if not isinstance(label, str):
        raise TypeError("the third argument of plot is a label. Draw each curve with its own call")
    if _FORMAT.fullmatch(label):
        raise ValueError(
            f"the third argument of plot is a label, not a format such as {label!r}. "
            'Write style="points" or style="dashed", and for a colour, colour="accent"'
        )
    with _drawing(title, _axis(xlabel, logx, xlim), _axis(ylabel, logy, ylim)) as axes:
        xs, curves = _curves(_positions("x", x, axes.x), y)
        edges = _edges(curves, band, interval)
        if not (np.isfinite(xs) & np.isfinite(curves)).any():
            warnings.warn("every point is NaN or infinite, so none is drawn", PlotWarning, 2)
        lines = sum(each.style in ("line", "dashed") for each in axes.series)
        usual = "data" if style == "points" else LINE_COLOURS[lines % len(LINE_COLOURS)]
        if style == "points" and interval is not None:
            _add(axes, _bars(xs, xs), _bars(*edges), "bars", colour or "posterior")
            edges = []
        _add(axes, xs, curves, style, colour or usual, label, edges)


def panel(title: str = "", *, xlim: Limits = None, ylim: Limits = None) -> None:
    """Begins another pair of axes, on which the cell's later calls draw."""
    with _drawing(title, _axis(limits=xlim), _axis(limits=ylim), is_new=True):
        pass


def dot_plot(
    values: Mapping[Any, float],
    label: str = "",
    *,
    interval: Mapping[Any, tuple[float, float]] | None = None,
    points: Mapping[Any, ArrayLike] | None = None,
    reference: float | None = None,
    colour: str | Mapping[Any, str] = "posterior",
    title: str = "",
    xlabel: str = "",
    logx: bool = False,
) -> None:
    """Draws a row for each name, from the top down, with a dot at its value.

    Args:
        values: A number for each name.
        label: The dots' name in the legend.
        interval: A (low, high) for some or all of the names, drawn as a bar.
        points: The values behind a name's dot, such as one for each seed, drawn faintly.
        reference: Where to draw a dashed rule.
        colour: As in `plot`, or one for each name.
    """
    interval, points = interval or {}, points or {}
    if not isinstance(values, Mapping) or not values:
        raise TypeError(f"dot_plot needs a dict with a number for each name, got {values!r}")
    if unknown := [name for name in (*interval, *points) if name not in values]:
        raise ValueError(f"{unknown[0]!r} has an interval or points, but no value")
    with _drawing(title, _axis(xlabel, logx), Axis()) as axes:
        if reference is not None:
            _add(axes, [reference], [np.nan], "rule", "muted")
        heights = _positions("names", [str(name) for name in values], axes.y)
        for name, row in zip(values, heights, strict=True):
            own = colour if isinstance(colour, str) else colour.get(name, "posterior")
            if name in points:
                xs = _numbers("points", points[name]).ravel()
                _add(
                    axes,
                    xs,
                    row + (np.arange(1, len(xs) + 1) * _GOLDEN % 1 - 0.5) / 2,
                    "faint",
                    own,
                )
            if name in interval:
                _add(axes, _bars(*interval[name]), _bars(row, row), "bars", own)
            _add(axes, _numbers("values", values[name]), row, "points", own, label)


def heat_map(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    label: str = "",
    *,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    logx: bool = False,
    logy: bool = False,
) -> None:
    """Draws `z[i, j]` as a depth of colour at (`x[j]`, `y[i]`), and leaves a NaN blank.

    `x` and `y` are each two or more rising numbers or dates, or names. `label` names the colours.
    """
    with _drawing(title, _axis(xlabel, logx), _axis(ylabel, logy)) as axes:
        xs, ys = _cell_edges("x", x, axes.x), _cell_edges("y", y, axes.y)
        values, shape = _numbers("z", z), (len(ys) - 1, len(xs) - 1)
        if values.shape != shape:
            raise ValueError(
                f"z needs a row for each y and a column for each x, {shape}, not {values.shape}"
            )
        if axes.map or not np.isfinite(values).any():
            raise ValueError("a panel holds one heat map, with at least one finite value")
        _check_room(values.size)
        axes.map = HeatMap(xs, ys, rows(values), str(label))


@contextmanager
def recording() -> Iterator[Chart]:
    """Within this, `plot` and its kin fill in a chart and draw nothing."""
    global _recorded
    outer, _recorded = _recorded, Chart()
    try:
        yield _recorded
    finally:
        _recorded = outer


def _chart() -> Chart:
    if is_silenced():
        return Chart()
    if _recorded is not None:
        return _recorded
    from gpcore.tasks import drawing  # which needs matplotlib

    return drawing.chart_of_this_cell()


@contextmanager
def _drawing(title: str, x: Axis, y: Axis, is_new: bool = False) -> Iterator[Panel]:
    """A copy of the last panel, with these settings. It takes that one's place if all goes well."""
    chart = _chart()
    is_new = not chart.panels or (is_new and chart.panels[-1].size > 0)
    if is_new and len(chart.panels) == MOST_PANELS:
        raise ValueError(f"a cell draws at most {MOST_PANELS} panels")
    old = Panel() if is_new else chart.panels[-1]
    new = Panel(
        str(title or old.title), _merged(old.x, x), _merged(old.y, y), [*old.series], old.map
    )
    yield new
    _check_room(sum(each.size for each in chart.panels) + new.size - old.size)
    became_log = (new.x.log, new.y.log) != (old.x.log, old.y.log)
    _warn_of_hidden_values(new, new.series[0 if became_log else len(old.series) :])
    chart.panels[len(chart.panels) - (not is_new) :] = [new]
    count, is_crowded = len(chart.panels), any(each.y.names or each.map for each in chart.panels)
    chart.columns = min(count, 2 if count == 4 or is_crowded else 3)
    if _recorded is None and not is_silenced():
        from gpcore.tasks import drawing

        drawing.draw_last_panel(chart, old)


def _axis(label: str = "", log: bool = False, limits: Limits = None) -> Axis:
    ends = None if limits is None else _numbers("an axis's limits", limits)
    if ends is not None and not (ends.shape == (2,) and -np.inf < ends[0] < ends[1] < np.inf):
        raise ValueError(f"an axis's limits are (low, high), finite and rising, not {limits!r}")
    return Axis(str(label), bool(log), limits=None if ends is None else ends.tolist())


def _merged(old: Axis, new: Axis) -> Axis:
    log, limits = new.log or old.log, new.limits or old.limits
    if log and limits and limits[0] <= 0:
        raise ValueError(f"the limits of a logarithmic axis must be positive, not {tuple(limits)}")
    return Axis(new.label or old.label, log, old.dates, [*old.names], limits)


def _add(
    axes: Panel, x: Any, curves: Any, style: str, colour: str, label: str = "", edges: Any = ()
) -> None:
    if colour not in COLOURS:
        raise ValueError(f"colour must be one of {', '.join(COLOURS)}, not {colour!r}")
    _check_room(np.size(curves))
    band = rows(edges) if len(edges) else []
    axes.series.append(Series(rows(x)[0], rows(curves), band, str(label), style, colour))


def _check_room(values: int) -> None:
    if values > MOST_VALUES:
        raise ValueError(f"plot draws at most {MOST_VALUES:,} values in one cell")


def _warn_of_hidden_values(axes: Panel, series: list[Series]) -> None:
    """A band or a bar just runs off the edge, but a point or a line would vanish."""
    marks = [each for each in series if each.style != "bars"]
    for name, axis in (("x", axes.x), ("y", axes.y)):
        lists = [each.x if name == "x" else each.rows for each in marks] if axis.log else []
        if count := sum(int((np.array(values, float) <= 0).sum()) for values in lists):
            warnings.warn(
                f"log{name}=True cannot show zero or negative values, so {count:,} of them "
                f"{'is' if count == 1 else 'are'} left out",
                PlotWarning,
                stacklevel=5,  # past this, the context manager and the public function
            )


def _numbers(name: str, values: Any) -> Array:
    if values is None or np.iscomplexobj(values):
        raise TypeError(f"{name} must hold real numbers")
    return np.asarray(values, float)


def _positions(name: str, values: Any, axis: Axis) -> Array:
    """Where these numbers, dates, durations or names lie on the axis, which learns their kind."""
    array = np.asarray(values)
    first = array.flat[0] if array.size else None
    if isinstance(first, str):
        names = list(map(str, array.flat))
        axis.names = list(dict.fromkeys(axis.names + names))
        places = {each: float(i) for i, each in enumerate(axis.names)}
        return np.array([places[each] for each in names])
    if isinstance(first, datetime):
        array = np.array([each.replace(tzinfo=None) for each in array.flat])
    if isinstance(first, date | np.datetime64):
        axis.dates, array = True, array.astype("datetime64[ms]") - np.datetime64("1970-01-01")
    elif not isinstance(first, timedelta | np.timedelta64):
        return _numbers(name, values)
    return np.asarray(array.astype("timedelta64[ms]") / np.timedelta64(1, "D"), float)


def _curves(x: Array, y: ArrayLike) -> tuple[Array, Array]:
    xs, ys = np.atleast_1d(x.squeeze()), _numbers("y", y)
    if xs.ndim != 1 or not xs.size:
        raise ValueError(f"x must have the shape (n,), with n at least 1, not {x.shape}")
    if ys.ndim == 0 or ys.shape == (len(xs), 1):
        ys = np.broadcast_to(ys.ravel(), xs.shape)
    if ys.ndim > 2 or ys.shape[-1] != len(xs) or not ys.size:
        advice = " Each row is a curve: try y.T" if ys.ndim == 2 and len(ys) == len(xs) else ""
        raise ValueError(f"x has {len(xs)} values, but y has the shape {ys.shape}.{advice}")
    return xs, np.atleast_2d(ys)


def _edges(curves: Array, band: Any, interval: Any) -> list[Array]:
    def along_the_curve(name: str, values: Any) -> Array:
        array = _numbers(name, values).ravel()
        if len(curves) > 1 or len(array) not in (1, curves.size):
            raise ValueError(
                f"{name} goes with one curve, and is a number or has a value for each x"
            )
        return np.broadcast_to(array, curves.size)

    if interval is None:
        width = None if band is None else along_the_curve("band", band)
        return [] if width is None else [curves[0] - width, curves[0] + width]
    if band is not None or not np.iterable(interval) or len([*interval]) != 2:
        raise ValueError("interval is a pair (low, high), and takes the place of band")
    return [along_the_curve("each end of interval", end) for end in interval]


def _bars(starts: Any, ends: Any) -> Array:
    """One coordinate of a line that breaks after each pair of points."""
    return np.column_stack(np.broadcast_arrays(starts, ends, np.nan)).ravel()


def _cell_edges(name: str, values: Any, axis: Axis) -> list[float]:
    """Halfway between neighbours, and as far again at each end."""
    centres = _positions(name, values, axis)
    is_rising = centres.ndim == 1 and len(centres) > 1 and (np.diff(centres) > 0).all()
    if not is_rising or not np.isfinite(centres).all() or (axis.log and centres[0] <= 0):
        raise ValueError(f"{name} must be two or more rising values, positive if log{name}=True")
    padded = np.pad(np.log(centres) if axis.log else centres, 1, "reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return list(map(float, np.exp(edges) if axis.log else edges))
