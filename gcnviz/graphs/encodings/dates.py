"""A column of dates: when, and where in the year, the week and the day."""

import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from gcnviz.graphs.columns import sample_of, written
from gcnviz.graphs.encodings.numbers import GAP, Numbers
from gcnviz.graphs.graph import Floats

Cycle = Literal["season", "weekday", "hour"]
Order = Literal["day", "month", ""]
"""Which comes first in a date such as 03/04/2026. Blank is for any other form."""

_DAYS_IN: dict[Cycle, float] = {"season": 365.2425, "weekday": 7, "hour": 1}
_SAMPLED, _GUESSED_FROM, _LEAST_SHARE = 1000, 8, 0.9
# pandas guesses nothing from a year of two digits.
_SHORT_YEARS = [
    date + time
    for date in ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y")
    for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p")
]
# What databases and spreadsheets write for "never" and for "not yet".
_NO_DATE = ("0001-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01")
_NO_END = "2099-12-31"


@dataclass(frozen=True)
class Dates:
    """The `days` since 1970 as a number, and a sine and a cosine for each of the `cycles`.

    Another table may be written otherwise, but where its dates have two readings, `order` holds.
    """

    order: Order
    days: Numbers
    cycles: tuple[Cycle, ...]
    kind: Literal["dates"] = "dates"

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        format = _format(column, "")
        days = _days(column, format)
        known = days.dropna()
        is_seen: dict[Cycle, bool] = {
            "season": known.max() - known.min() > 365,
            "weekday": pd.to_datetime(known.head(_SAMPLED) // 1, unit="D").dt.day.nunique() > 1,
            "hour": (known % 1).round(4).nunique() > 1,
        }
        cycles = tuple(name for name in is_seen if is_seen[name])
        return cls(_order_of(format), Numbers.fit(days), cycles)

    @property
    def names(self) -> list[str]:
        waves = [f"{cycle} {wave}" for cycle in self.cycles for wave in ("sin", "cos")]
        return ["time", *([GAP] if self.days.marks_gaps else []), *waves]

    @property
    def description(self) -> str:
        said = ", ".join(["time", *self.cycles])
        return f"{said}; {self.order} first" if self.order else said

    def encode(self, column: pd.Series) -> Floats:
        days = _days(column, _format(column, self.order))
        angles = days.to_numpy()[:, None] * [2 * np.pi / _DAYS_IN[each] for each in self.cycles]
        waves = np.dstack([np.sin(angles), np.cos(angles)]).reshape(len(days), 2 * len(self.cycles))
        return np.hstack([self.days.encode(days), np.nan_to_num(waves)])


def are_dates(column: pd.Series) -> bool:
    sample = sample_of(column)
    # A year alone, and a code such as 3-12, are no dates.
    if not len(sample) or sample.str.contains(r"\d.*\D.*\d\d").mean() < _LEAST_SHARE:
        return False
    return bool(len(not_dates(sample)) <= (1 - _LEAST_SHARE) * len(sample))


def not_dates(column: pd.Series) -> pd.Series:
    return column[_times(column, _format(column, "")).isna()].dropna()


def has_two_readings(column: pd.Series) -> bool:
    """Whether nothing in the column shows if its day or its month comes first."""
    sample = sample_of(column)
    one, other = (_times(sample, _format(column, order)) for order in ("day", "month"))
    return not one.equals(other)


def _format(column: pd.Series, order: Order) -> str:
    """The one that reads the most cells. Of two readings, the `order` has the last word."""
    return _format_of_sample(tuple(sample_of(column)), order)


@lru_cache(maxsize=32)
def _format_of_sample(cells: tuple[str, ...], order: Order) -> str:
    sample, formats = pd.Series(cells, dtype=str), ["ISO8601"]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for cell in sample[:: len(sample) // _GUESSED_FROM + 1]:
            guesses = (guess_datetime_format(cell, dayfirst) for dayfirst in (True, False))
            # Nobody writes the day between the year and the month.
            formats += [each for each in guesses if each and not re.match(r"%Y\W*%d", each)]
    read = {format: _times(sample, format) for format in dict.fromkeys(formats + _SHORT_YEARS)}

    def merit(format: str) -> tuple[int, bool, bool, bool]:
        times, own = read[format].dropna(), _order_of(format)
        are_months = times.dt.month.nunique() > 2 and (times.dt.day == 1).all()
        return len(times), bool(are_months), format.startswith("%d."), own == (order or "day")

    return max(read, key=merit)


def _order_of(format: str) -> Order:
    if re.match(r"%d\W*%m", format):
        return "day"
    return "month" if re.match(r"%m\W*%d", format) else ""


def _times(column: pd.Series, format: str) -> pd.Series:
    # Four digits would pass for a year, but are more likely a number.
    cells = written(column).str.replace(r"^\d{1,7}$", "", regex=True)
    return pd.to_datetime(cells, format=format, errors="coerce", utc=True)


def _days(column: pd.Series, format: str) -> pd.Series:
    """Since 1970. A placeholder is a gap, or it would squeeze all real dates into one point."""
    days = (_times(column, format) - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1)
    *no_date, no_end = np.array([*_NO_DATE, _NO_END], "datetime64[D]").astype(float)
    return days.mask((days // 1).isin(no_date) | (days >= no_end))
