"""Which column of the edges is their weight, and what becomes of the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import class_columns, words_of
from gcnviz.graphs.conventions import HEAVIEST
from gcnviz.graphs.graph import Floats
from gcnviz.sources.files.file import File
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, chosen_or_none
from gcnviz.sources.files.roles.typed_columns import typed_table
from gcnviz.sources.files.tables.cells import column_named, is_missing, listed
from gcnviz.sources.files.tables.numbers import as_numbers, is_numeric

WEIGHT_NAMES = ("weight", "weights", "edgeweight", "edgeweights", "가중치")
STRENGTH_NAMES = (
    *("value", "strength", "score", "combinedscore", "count", "w"),
    *("rating", "similarity", "correlation", "corr", "frequency"),
)
"""Titles of numbers that grow with the tie, unlike a distance or a p-value."""
_EARLIEST_TIME = 1e8


@dataclass(frozen=True, eq=False)
class EdgeColumns:
    """All that a file says of its edges but their ends, as text.

    Attributes:
        cells: a row for each edge, indexed by its line if `by_line`, or else from 1.
        unnamed: the column right after the ends, if it has no title.
    """

    file: File
    cells: pd.DataFrame
    by_line: bool = True
    unnamed: str = ""

    def weight_column(self, choice: str) -> str:
        """Return "" for a graph without weights."""
        titles = list(self.cells)
        if choice:
            return chosen_or_none(self.file.name, titles, choice, "edge column")
        if title := "weight" if "weight" in titles else column_named(titles, WEIGHT_NAMES):
            return title
        named = [column_named(titles, [name]) for name in STRENGTH_NAMES]
        named += [title for title in titles if "weight" in words_of(title)]
        if title := next((t for t in named if t and _are_numbers(self.cells[t])), None):
            return self._unless_it_has_zeros(title)
        if (title := column_named(titles, ["sign"])) and _are_signs(self.cells[title]):
            return title
        if self.unnamed and _look_like_weights(self.cells[self.unnamed]):
            return self._unless_it_has_zeros(self.unnamed)
        return ""

    def _unless_it_has_zeros(self, title: str) -> str:
        if (as_numbers(self.cells[title]) == 0).any():
            raise Question(
                f"{self.file.name} has zeros in {title!r}, and an edge of weight 0 is no edge",
                "weight",
                {title: "it is the weight, so leave those out", NONE: "keep all, without weights"},
            )
        return title

    def weights(self, title: str) -> Floats:
        """NaN is a blank."""
        cells = self.cells[title].str.strip()
        numbers = as_numbers(cells)
        doubtful = cells[~(numbers.abs() <= HEAVIEST).to_numpy()]
        if len(wrong := doubtful[~is_missing(doubtful).to_numpy()]):
            cause = f"has the weight {wrong.iloc[0][:40]!r}; give a finite number"
            if np.isfinite(as_numbers(wrong[:1])).all():
                cause = f"has the weight {wrong.iloc[0][:40]!r}, too large to compute with"
                cause += "; scale it down"
            if self.by_line:
                raise self.file.error(cause, wrong.index[0])
            raise self.file.error(f"at edge {wrong.index[0]} {cause}")
        return np.asarray(numbers)

    def notes(self, weight: str) -> list[str]:
        notes = []
        if weight and not column_named([weight], WEIGHT_NAMES):
            notes.append(f"Read {weight!r} as the edge weight.")
        if unused := [title for title in self.cells if title != weight]:
            notes.append(f"Edge columns kept as attributes, not as weights: {listed(unused)}.")
        return notes

    def as_arguments(self, weight: str) -> dict[str, Any]:
        """The arguments of `build_graph` that give the edges their weights and other columns."""
        weights = self.weights(weight) if weight else None
        kept = [title for title in self.cells if (title, weight) != ("weight", "weight")]
        columns = typed_table(self.cells[kept], [])
        classes = column_named(
            class_columns(columns), ("sign", "class", "label", "type", "relation")
        )
        return {
            "weights": weights,
            "columns": columns,
            "edge_target": classes or "",
            "weight_column": weight,
        }


def _are_numbers(cells: pd.Series) -> bool:
    """Whether `weights` would take every cell. A guess must not get the file refused."""
    if not is_numeric(cells):
        return False
    is_fine = (as_numbers(cells).abs() <= HEAVIEST).to_numpy()
    return bool(is_missing(cells[~is_fine]).all())


def _are_signs(cells: pd.Series) -> bool:
    return set(as_numbers(cells).unique()) == {-1, 1}


def _look_like_weights(cells: pd.Series) -> bool:
    """Unix times do not, and nor do flags and other codes that count from 0."""
    if not _are_numbers(cells):
        return False
    numbers = as_numbers(cells).dropna()
    is_codes = numbers.min() == 0 and not (numbers % 1).any()
    return bool(numbers.abs().min() < _EARLIEST_TIME and not is_codes)
