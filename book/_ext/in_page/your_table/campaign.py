"""One optimiser for the table. The model that is checked and explained is the one that chooses."""

import copy
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gpcore import Category, Optimizer
from gpcore.gp.replicates import group_rows
from gpcore.space import Space
from gpcore.tasks.chart import Chart
from gpcore.tasks.plotting import plot, recording
from in_page.your_table.reading import Choices, Reader, describe, folder
from in_page.your_table.script import script

GOALS: dict[str, dict[str, Any]] = {
    "highest": {"maximize": True},
    "lowest": {},
    "learn": {"acquisition": "variance"},
}
FEWEST_DESIGNS = 5  # with fewer, cross-validation has next to nothing to fit
_ROWS_NAMED, _MOST_SLICES = 6, 12

_campaign: "Campaign"


def start(name: str, data: bytes, choices: dict[str, Any], goal: str) -> dict[str, Any]:
    global _campaign
    _campaign = Campaign(name, data, Choices(**choices), goal)
    return _campaign.outline()


def step(name: str, **arguments: Any) -> Any:
    """Calls a method of the campaign that was started last."""
    return getattr(_campaign, name)(**arguments)


@dataclass
class Part:
    """One part of the results."""

    lead: str = ""
    notes: tuple[str, ...] = ()
    chart: Chart | None = None
    table: list[list[str]] | None = None  # its first row is the header
    more: Any = None


class Campaign:
    def __init__(self, file: str, data: bytes, choices: Choices, goal: str) -> None:
        self._file, self._goal = file, goal
        self._study = study = Reader(file, data, choices).study()
        table, self._target, self._space = (
            study.table,
            study.table.target_name,
            Space.of(study.space),
        )
        runs, measured = table.runs, np.isfinite(table.y)
        designs = {tuple(runs[i].values()) for i in np.flatnonzero(measured)}
        self._has_model = len(designs) >= FEWEST_DESIGNS and bool(np.ptp(table.y[measured]))
        # With nothing to optimise there is no worst value, so a failed run is only avoided.
        is_told = measured | (goal != "learn")
        self._rows = np.array(table.row_numbers, int)[is_told]
        self._told: dict[str, Any] = {
            "runs": [runs[i] for i in np.flatnonzero(is_told)],
            "y": table.y[is_told],
            "y_variance": None if table.y_variance is None else table.y_variance[is_told],
            "pending": table.pending + [runs[i] for i in np.flatnonzero(~is_told)],
        }
        n_initial = 0 if self._has_model else len(runs) + 1
        self._options: dict[str, Any] = GOALS[goal] | {"n_initial": n_initial, "seed": 0}
        self._optimizer = Optimizer(study.space, **self._options)
        self._optimizer.tell(self._told["runs"], self._told["y"], self._told["y_variance"])
        self._batch: list[dict[str, Any]] = []
        self._sliced: list[str] | None = None
        self._scale = np.inf, -np.inf

    def outline(self) -> dict[str, Any]:
        table = self._study.table
        rows = zip(table.row_numbers, table.runs, table.y, strict=True)
        runs = [[str(i), *map(_text, run.values()), _text(y)] for i, run, y in rows]
        return {
            "target": self._target,
            "has_model": self._has_model,
            "notes": describe(self._study)[:1],  # the rest may quote cells that are not used
            "runs": [["Row", *table.input_names, self._target], *runs],
        }

    def fit(self) -> Part:
        model, failed = self._optimizer.model, ~np.isfinite(self._told["y"])
        odd = [i for i in model.outliers if not failed[i]]
        design = group_rows(self._space.rows(runs := self._told["runs"]))
        p = model.predict([runs[i] for i in np.unique(design, return_index=True)[1]], noisy=True)
        with recording() as chart:
            labels: dict[str, Any] = {"xlabel": "row of the table", "ylabel": self._target}
            plot(
                self._rows,
                p.mean[design],
                "fitted",
                style="points",
                interval=tuple(end[design] for end in p.interval()),
                colour="posterior",
            )
            plot(self._rows, self._told["y"], "measured", style="points", **labels)
            if odd:
                plot(self._rows[odd], model.y[odd], "stands out", style="points", colour="accent")
        notes = []
        if odd:
            notes += [
                f"Far from what the other runs predict: {self._named(odd)}. The model keeps every "
                "run. If one is a slip, correct it; if it is real, repeat it."
            ]
        if failed.any():
            notes += [f"A failed run counts as the worst result so far, {model.y[failed][0]:g}."]
        noise = _rounded(np.sqrt(model.noise_variance), 2)
        lead = f"The model puts the noise in {self._target} at about ±{noise}."
        return Part(lead, tuple(notes), chart)

    def check(self) -> Part:
        check = self._optimizer.model.check()
        rivals = {"model": "This model", "linear": "Linear regression", "mean": "The mean"}
        table = [[label, _rounded(check.rmse[key])] for key, label in rivals.items()]
        n, missed = len(check.y), list(check.outside)
        held = f"The 95% intervals hold {n - len(missed):,} of {n:,} runs ({check.coverage:.0%})."
        notes = (held + f" They miss {self._named(missed)}." * bool(missed),)
        chart = _drawn(check.plot, self._target)
        header = ["Predicted by", "Typical error (RMSE)"]
        return Part(check.verdict, notes, chart, [header, *table], check.beats["mean"])

    def effects(self) -> Part:
        effects = self._optimizer.model.effects()
        clear = [name for name, (low, _) in effects.interval.items() if low >= 0.01]
        ranked = [name for name in effects.importance if name in clear]
        lead = "No input clearly matters yet."
        if ranked:
            lead = (
                f"{ranked[0]} matters most"
                + f", then {', then '.join(ranked[1:3])}" * (len(ranked) > 1)
                + "."
            )
        rows = [
            [name, f"{value:.0%}", "{:.0%} to {:.0%}".format(*effects.interval[name])]
            for name, value in effects.importance.items()
        ]
        table = [["Input", "Total effect", "95% interval"], *rows]
        return Part(lead, effects.notes, _drawn(effects.plot, self._target), table)

    def slices(self, at: list[float] | None = None, change: Any = ()) -> Part:
        """`at` is a row of the space, and `change` holds pairs of a column and its new number."""
        space, columns = self._space, self._space.by_column()
        run = None if at is None else space.columns(np.array([at], float))
        changes = {columns[j][0]: columns[j][1].value(float(x)) for j, x in change}
        slices = self._optimizer.model.slices(run, changes)
        if at is None:  # the most central run may lie outside the ranges
            inside = space.columns(space.rows(slices.at).clip(*space.limits.T))
            moved = {name: x for name, (x,) in inside.items() if x != slices.at[name]}
            slices = self._optimizer.model.slices(slices.at, moved) if moved else slices
        if self._sliced is None:  # the same panels throughout a drag
            moving = sorted(slices.curves, key=lambda name: -np.ptp(slices.curves[name].mean))
            self._sliced = [name for name in slices.curves if name in moving[:_MOST_SLICES]]
        names = [name for name in self._sliced if name in slices.curves]
        chart = _drawn(slices.plot, self._target, names)
        for panel in chart.panels:  # and a scale that only ever grows
            if (axis := panel.x if panel.y.names else panel.y).limits:
                self._scale = (
                    min(self._scale[0], axis.limits[0]),
                    max(self._scale[1], axis.limits[1]),
                )
                axis.limits = list(self._scale)
        mean, low, high = _to_interval(slices.mean, slices.low, slices.high)
        is_far = self._optimizer.model.is_far(slices.at)[0]
        lead = f"{self._target} is about {mean}, and between {low} and {high}."
        more = {
            "at": space.rows(slices.at)[0],
            "words": ", ".join(f"{name} = {_text(value)}" for name, value in slices.at.items()),
            "controls": self._controls() if at is None else None,
        }
        return Part(lead + " No run was made near here." * bool(is_far), (), chart, more=more)

    def suggest(self, size: int) -> Part:
        names, batch = self._study.table.input_names, self._ask(size)
        self._batch, short = batch, ("The ranges and steps leave no more.",) * (len(batch) < size)
        table = [names, *([_text(run[name]) for name in names] for run in batch)]
        code = script(self._file, self._study, self._told, self._options, len(batch))
        if not batch:
            return Part("Every run within these ranges has failed.", table=table, more=code)
        if not self._has_model:
            lead = (
                f"A model needs {FEWEST_DESIGNS} different runs, with results that differ. "
                "Until then, these runs just spread over the ranges."
            )
            return Part(lead, short, table=table, more=code)
        model = self._optimizer.model
        p, far = model.predict(batch, noisy=True), model.is_far(batch)
        table[0] = [*names, "Predicted", "95% interval"]
        for row, is_far, *numbers in zip(table[1:], far, p.mean, *p.interval(), strict=True):
            mean, low, high = _to_interval(*numbers)
            row += [mean + " †" * bool(is_far), f"{low} to {high}"]
        notes = ["† Far from every run so far, so the prediction is a guess."] * bool(far.any())
        notes += short
        if self._goal == "learn":
            return Part(
                "These runs would teach the model most.", tuple(notes), table=table, more=code
            )
        lead = f"These runs look for the {self._goal} {self._target}."
        return Part(lead, (*notes, *self._best()), table=table, more=code)

    def save(self, suffix: str) -> bytes:
        path = self._study.table.save_suggestions(Path(folder().name, f"next{suffix}"), self._batch)
        content = path.read_bytes()
        path.unlink()
        return content

    def _ask(self, size: int) -> list[dict[str, Any]]:
        """Asks a copy, so that a batch does not depend on those before it."""
        try:
            optimizer = copy.deepcopy(self._optimizer)
            return optimizer.ask(size, pending=self._told["pending"]) if size else []
        except ValueError as error:
            if left := re.search(r"leave only (\d+) distinct", str(error)):
                return self._ask(int(left[1]))
            raise

    def _best(self) -> list[str]:
        try:
            best = self._optimizer.recommend()
        except ValueError:  # no run lies within the ranges
            return []
        run = ", ".join(f"{name} = {_text(value)}" for name, value in best.x.items())
        mean = _to_interval(best.mean, best.mean - 2 * best.std, best.mean + 2 * best.std)[0]
        return [f"Of the runs so far, the model rates this one best, at about {mean}: {run}."]

    def _controls(self) -> list[dict[str, Any]]:
        pairs = zip(self._space.by_column(), self._space.limits.tolist(), strict=True)
        return [
            {"name": name, "low": low, "high": high, "log": variable.log, "step": variable.step}
            | (
                {"choices": list(map(str, variable.choices))}
                if isinstance(variable, Category)
                else {}
            )
            for (name, variable), (low, high) in pairs
        ]

    def _named(self, runs: list[int]) -> str:
        named = [f"row {self._rows[i]} ({_text(self._told['y'][i])})" for i in runs[:_ROWS_NAMED]]
        return ", ".join(named) + f" and {len(runs) - len(named):,} more" * (len(runs) > len(named))


def _drawn(draw: Callable[..., None], *arguments: Any) -> Chart:
    with recording() as chart:
        draw(*arguments)
    if len(chart.panels) > 4:  # this page is wider than a cell
        chart.columns = 3
    return chart


def _text(value: Any) -> str:
    if isinstance(value, float):
        return "failed" if np.isnan(value) else f"{value:.15g}"
    return str(value)


def _rounded(value: float, digits: int = 3) -> str:
    return f"{float(f'{value:.{digits}g}'):,.10g}"


def _to_interval(*numbers: float) -> list[str]:
    """A prediction and the ends of its interval, to two digits of the interval's width."""
    decimals = 1 - int(np.floor(np.log10(np.ptp(numbers) or 1)))
    form = f",.{max(decimals, 0)}f" if abs(decimals) <= 8 else ".3g"
    return [format(round(number, decimals) + 0.0, form).replace("-", "−") for number in numbers]
