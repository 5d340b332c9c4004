"""A column of amounts, which may have gaps and a long tail."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

from gcnviz.graphs.graph import Floats

GAP = "is blank"
_FEWEST_TO_SHOW_A_TAIL, _MOST_SKEW = 20, 2


@dataclass(frozen=True)
class Numbers:
    """(x − mean) / spread. A gap is at the mean, and with `marks_gaps` has a feature of its own.

    With a `unit`, x is first replaced by ± log(1 + |x| / unit), which takes zeros and debts too.
    """

    mean: float
    spread: float
    unit: float = 0
    marks_gaps: bool = False
    kind: Literal["numbers"] = "numbers"

    @classmethod
    def fit(cls, column: pd.Series, *, takes_logarithm: bool = False) -> Self:
        values = _as_numbers(column)
        sizes = np.abs(values[np.isfinite(values) & (values != 0)])
        unit = float(np.quantile(sizes, 0.05)) if takes_logarithm and len(sizes) else 0
        unscaled = cls(0, 1, unit, marks_gaps=bool(np.isnan(values).any()))
        known = unscaled.compressed(values[~np.isnan(values)])
        if not len(known):
            return unscaled
        spread = float(known.std()) if np.ptp(known) else 1
        return replace(unscaled, mean=float(known.mean()), spread=spread)

    @property
    def names(self) -> list[str]:
        return ["log" if self.unit else "", *([GAP] if self.marks_gaps else [])]

    @property
    def description(self) -> str:
        said = "log, standardised" if self.unit else "standardised"
        return f"{said}; gaps marked" if self.marks_gaps else said

    def compressed(self, values: Floats) -> Floats:
        return np.sign(values) * np.log1p(np.abs(values) / self.unit) if self.unit else values

    def encode(self, column: pd.Series) -> Floats:
        values = _as_numbers(column)
        scores = np.nan_to_num((self.compressed(values) - self.mean) / self.spread)
        return np.c_[scores, np.isnan(values)] if self.marks_gaps else scores[:, None]


def has_long_tail(column: pd.Series) -> bool:
    """Whether a few values dwarf the rest, and a logarithm would mend that."""
    values = column.dropna()
    if values.nunique() < _FEWEST_TO_SHOW_A_TAIL:
        return False
    skew = abs((values / values.abs().max()).skew())
    if skew < _MOST_SKEW:
        return False
    logarithms = Numbers.fit(values, takes_logarithm=True).encode(values)[:, 0]
    return bool(abs(pd.Series(logarithms).skew()) < skew)


def _as_numbers(column: pd.Series) -> Floats:
    if not pd.api.types.is_numeric_dtype(column):
        column = pd.to_numeric(column.astype("str"), errors="coerce")
    values = column.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)
