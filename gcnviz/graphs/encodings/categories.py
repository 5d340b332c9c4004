"""Columns whose values are a choice among some, or between yes and no."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.graphs.columns import written
from gcnviz.graphs.encodings.numbers import GAP
from gcnviz.graphs.graph import Floats, Integers
from gcnviz.wording import counted

_FEW, _MOST, _RARE_BELOW = 100, 200, 3
_YES = (
    *("yes", "y", "true", "t", "1", "on", "✓"),
    *("ja", "wahr", "oui", "vrai", "sí", "si", "sim", "예"),
)
_NO = (
    *("no", "n", "false", "f", "0", "off"),
    *("nein", "falsch", "non", "faux", "não", "아니요", "아니오"),
)
_TRUTH = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)


@dataclass(frozen=True)
class Categories:
    """A 1 for the node's own among `values`. With `pools_others`, all the rest share one more."""

    values: tuple[str, ...]
    pools_others: bool = False
    kind: Literal["categories"] = "categories"

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        every = cls.of_all(column)
        if len(every.values) <= _FEW:
            return every
        from sklearn.preprocessing import OneHotEncoder

        encoder = OneHotEncoder(min_frequency=_RARE_BELOW, max_categories=_MOST)
        (rare,) = encoder.fit(written(column.dropna()).to_numpy()[:, None]).infrequent_categories_
        pooled = set(() if rare is None else rare)
        return cls(tuple(each for each in every.values if each not in pooled), bool(pooled))

    @classmethod
    def of_all(cls, column: pd.Series) -> Self:
        _, values = pd.factorize(column, sort=True)
        return cls(tuple(dict.fromkeys(written(pd.Series(values)))))

    @property
    def names(self) -> list[str]:
        return [*self.values, *(["other"] if self.pools_others else [])]

    @property
    def description(self) -> str:
        if self.pools_others:
            return f"a mark for each of {len(self.values)} common values, and one for the rest"
        return f"a mark for each of {counted(len(self.values), 'value')}"

    def encode(self, column: pd.Series) -> csr_array:
        places = self._places(column)
        if self.pools_others:
            places[(places < 0) & column.notna().to_numpy()] = len(self.values)
        rows = np.flatnonzero(places >= 0)
        return csr_array((np.ones(len(rows)), (rows, places[rows])), (len(column), len(self.names)))

    def unknown(self, column: pd.Series) -> pd.Series:
        return column[self._places(column) < 0].dropna()

    def _places(self, column: pd.Series) -> Integers:
        """Among `values`, or −1. Another letter case counts where the value itself is not there."""
        codes, distinct = pd.factorize(column)
        exact = {value: place for place, value in enumerate(self.values)}
        folded = {value.casefold(): place for value, place in exact.items()}
        words = written(pd.Series(distinct))
        places = [exact.get(word, folded.get(word.casefold(), -1)) for word in words]
        return np.asarray(np.array([*places, -1])[codes])


@dataclass(frozen=True)
class YesOrNo:
    """1 for yes and −1 for no, in any usual spelling. A gap is 0."""

    marks_gaps: bool = False
    kind: Literal["yes-no"] = "yes-no"

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        return cls(bool(truth_of(column).isna().any()))

    @property
    def names(self) -> list[str]:
        return ["", *([GAP] if self.marks_gaps else [])]

    @property
    def description(self) -> str:
        return "1 or −1; gaps marked" if self.marks_gaps else "1 or −1"

    def encode(self, column: pd.Series) -> Floats:
        truth = truth_of(column)
        signs = np.asarray((2 * truth - 1).fillna(0))
        return np.c_[signs, truth.isna()] if self.marks_gaps else signs[:, None]


def is_yes_or_no(column: pd.Series) -> bool:
    """Both must occur, as F and T alone, or N and S, could be anything."""
    truth = truth_of(column.dropna().drop_duplicates())
    return bool(truth.notna().all() and truth.nunique() == 2)


def truth_of(column: pd.Series) -> pd.Series:
    """1 for yes, 0 for no, and NaN for anything else."""
    return written(column).str.lower().map(_TRUTH).astype(float)
