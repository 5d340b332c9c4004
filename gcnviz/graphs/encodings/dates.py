"""A column of dates: when, and where in the year, the week and the day."""

import warnings
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from gcnviz.graphs.columns import written
from gcnviz.graphs.encodings.numbers import GAP, Numbers
from gcnviz.graphs.graph import Floats

Cycle = Literal["season", "weekday", "hour"]
_DAYS_IN: dict[Cycle, float] = {"season": 365.2425, "weekday": 7, "hour": 1}
_ISO, _SAMPLED, _GUESSED_FROM = "ISO8601", 1000, 8
_LEAST_SHARE = 0.9


@dataclass(frozen=True)
class Dates:
    """The `days` since 1970 as a number, and a sine and a cosine for each of the `cycles`.

    `format` is how the column was written, in the codes of `strptime`. Another table may be
    written otherwise, but a date such as 03/04/2026 that has two readings keeps this one.
    """

    format: str
    days: Numbers
    cycles: tuple[Cycle, ...]
    kind: Literal["dates"] = "dates"

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        format = _best_format(column, _ISO)
        days = _days(column, format)
        known = days.dropna()
        is_seen: dict[Cycle, bool] = {
            "season": known.max() - known.min() > 365,
            "weekday": (known // 1 % 7).nunique() > 1 and _has_days_of_the_month(known),
            "hour": (known % 1).round(4).nunique() > 1,
        }
        return cls(format, Numbers.fit(days), tuple(name for name in is_seen if is_seen[name]))

    @property
    def names(self) -> list[str]:
        waves = [f"{cycle} {wave}" for cycle in self.cycles for wave in ("sin", "cos")]
        return ["time", *([GAP] if self.days.marks_gaps else []), *waves]

    @property
    def description(self) -> str:
        said = ", ".join(["time", *self.cycles])
        if self.format.startswith(("%d", "%m")):
            said += "; the day is first" if self.format.startswith("%d") else "; the month is first"
        return said

    def encode(self, column: pd.Series) -> Floats:
        days = self._days(column)
        angles = days.to_numpy()[:, None] * [2 * np.pi / _DAYS_IN[each] for each in self.cycles]
        waves = np.dstack([np.sin(angles), np.cos(angles)]).reshape(len(days), 2 * len(self.cycles))
        return np.hstack([self.days.encode(days), np.nan_to_num(waves)])

    def unknown(self, column: pd.Series) -> pd.Series:
        return column[self._days(column).isna()].dropna()

    def _days(self, column: pd.Series) -> pd.Series:
        return _days(column, _best_format(column, self.format))


def are_dates(column: pd.Series) -> bool:
    sample = _sample(column)
    # A year alone, and a code such as 3-12, are no dates.
    if not len(sample) or sample.str.contains(r"\d\d.*\d\d").mean() < _LEAST_SHARE:
        return False
    if sample.str.isdecimal().any():
        return False
    return bool(_days(sample, _best_format(sample, _ISO)).notna().mean() >= _LEAST_SHARE)


def _best_format(column: pd.Series, preferred: str) -> str:
    """The one that reads the most cells. Of equals, the preferred, and then the day first."""
    sample, formats = _sample(column), [preferred, _ISO]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for cell in sample[:: len(sample) // _GUESSED_FROM + 1]:
            guesses = (guess_datetime_format(cell, dayfirst) for dayfirst in (True, False))
            formats += [each for each in guesses if each and not each.startswith("%Y-%d")]
    # pandas guesses nothing from a year of two digits.
    formats += ["%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y"]
    return max(dict.fromkeys(formats), key=lambda format: _days(sample, format).count())


def _sample(column: pd.Series) -> pd.Series:
    """It does not depend on the order of the rows."""
    distinct = written(column.dropna().drop_duplicates()).sort_values()
    return distinct[:: len(distinct) // _SAMPLED + 1]


def _days(column: pd.Series, format: str) -> pd.Series:
    times = pd.to_datetime(written(column), format=format, errors="coerce", utc=True)
    return (times - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1)


def _has_days_of_the_month(days: pd.Series) -> bool:
    return bool(pd.to_datetime(days.head(_SAMPLED) // 1, unit="D").dt.day.nunique() > 1)
