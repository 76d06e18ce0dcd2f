"""Dates and durations as inputs. The model counts both in days."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np

from gpcore._checks import Array
from gpcore.space.variables import Real

# A date with no time zone names no one instant, so it is never mixed with those that do.
_ZERO: dict[str, Any] = {
    "dates": datetime(1970, 1, 1),
    "dates with a time zone": datetime(1970, 1, 1, tzinfo=UTC),
    "durations": timedelta(0),
}
HOW_TO_CONVERT = "convert text with pandas.to_datetime(column, format=...), or to_timedelta"


@dataclass(frozen=True)
class Time(Real):
    """Times of one `kind`, from `low` to `high` days. Dates count from 1970."""

    kind: str = "dates"

    def numbers(self, values: Iterable[Any], name: str) -> Array:
        days, zero = [], _ZERO[self.kind]
        for i, value in enumerate(values):
            if kind_of(value) != self.kind:
                advice = f": {HOW_TO_CONVERT}" if isinstance(value, str) else ""
                advice += f", and belongs with {kind}" if (kind := kind_of(value)) else ""
                raise ValueError(f"{name} holds {self.kind}, but row {i} is {value!r}{advice}")
            if self.kind == "dates":
                value = np.datetime64(getattr(value, "start_time", value), "us")
            days.append((value - zero) / np.timedelta64(1, "D"))
        return np.array(days, dtype=float)

    def value(self, number: float) -> Any:
        return _ZERO[self.kind] + timedelta(days=number)


def kind_of(value: Any) -> str | None:
    """Which kind of time a value is, if any. A pandas Period stands for its start."""
    value = getattr(value, "start_time", value)
    if not isinstance(value, date | np.datetime64 | timedelta | np.timedelta64) or value != value:
        return None
    if isinstance(value, timedelta | np.timedelta64):
        return "durations"
    return "dates with a time zone" if getattr(value, "tzinfo", None) else "dates"
