"""What an export says of its own columns, so that reading it back needs no guess."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.graphs.encodings import Kind
from gcnviz.graphs.graph import Graph, GraphSet
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_cells
from gcnviz.sources.files.tables.numbers import as_numbers
from gcnviz.sources.files.tables.vectors import matrix_of_cells, with_features

KEY = "gcnviz"
"""The name of the graph attribute, or of the JSON file, that holds the legend."""


class Columns(BaseModel):
    """All the columns, those of numbers, and those of classes in their order. Others are text."""

    titles: list[str] = []
    numbers: list[str] = []
    classes: dict[str, list[str]] = {}

    def restored(self, file: File, cells: pd.DataFrame) -> pd.DataFrame:
        """XML has no trace of a column that is blank throughout, nor of the columns' order."""
        titles = list(dict.fromkeys([*self.titles, *cells]))
        check_cells(file, len(cells), len(titles), cells.size)
        return cells.reindex(columns=titles, fill_value="").astype(str)

    def typed(self, cells: pd.DataFrame) -> pd.DataFrame:
        def read(name: str) -> pd.Series:
            words = cells[name].mask(cells[name] == "")
            if name in self.numbers:
                numbers = as_numbers(cells[name])
                return numbers if numbers.count() == words.count() else words
            if name in self.classes:
                order = list(dict.fromkeys([*self.classes[name], *words.dropna().unique()]))
                return words.astype(pd.CategoricalDtype(order))
            return words

        return pd.DataFrame({name: read(name) for name in cells}, index=cells.index)


class GraphColumns(BaseModel):
    """A set is exported as one graph, whose nodes say which member they are in and its labels.

    Attributes:
        member: the node column with the number of the graph.
        titles: for each node column that is about the graph, its title in the set's own table.
    """

    member: str
    titles: dict[str, str]
    target: str = ""
    numeric_target: str = ""

    def restored(self, file: File, union: Graph) -> GraphSet:
        columns = [self.member, *self.titles]
        changed = file.error("no longer keeps the graphs of its set apart; export it again")
        if not set(columns) <= set(union.nodes):
            raise changed
        owners = pd.factorize(union.nodes[self.member])[0]
        if owners[0] or (np.diff(owners) < 0).any() or np.ptp(owners[union.pairs], axis=1).any():
            raise changed
        offsets = np.r_[0, np.cumsum(np.bincount(owners))]
        table = union.nodes.iloc[offsets[:-1]][list(self.titles)].rename(columns=self.titles)
        return GraphSet(
            replace(union, nodes=union.nodes.drop(columns=columns)),
            offsets,
            table.reset_index(drop=True),
            self.target if self.target in table else "",
            self.numeric_target,
        )


class Legend(BaseModel):
    """The roles are those of `Graph`. `vectors` and `axes` name columns made for the export."""

    nodes: Columns
    edges: Columns
    vectors: str = ""
    width: int = Field(0, ge=0, le=MAX_NODES)
    axes: list[str] = []
    feature_columns: list[str] = []
    column_kinds: dict[str, Kind] = {}
    target: str = ""
    numeric_target: str = ""
    edge_target: str = ""
    weight_column: str = ""
    splits: list[str] = []
    painted: list[tuple[str, str]] = []
    picture_side: int = Field(0, ge=0)
    graphs: GraphColumns | None = None

    @classmethod
    def read(cls, file: File, text: str | bytes) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValueError:
            cause = f"has a damaged {KEY!r} entry, which says what the columns are; delete that"
            raise file.error(cause) from None

    def edge_attributes(self, cells: pd.DataFrame) -> Mapping[str, object]:
        """Return the arguments of `build_graph` that keep the edges' other columns."""
        roles = {"edge_target": self.edge_target, "weight_column": self.weight_column}
        kept = {role: name for role, name in roles.items() if name in (*cells, "weight")}
        return {"columns": self.edges.typed(cells), **kept}

    def described(self, graph: Graph, cells: pd.DataFrame) -> Graph:
        """Give the nodes their columns, and each role whose column is there."""
        if self.width:
            rows = cells.get(self.vectors, pd.Series("", cells.index, dtype=str))
            if (matrix := matrix_of_cells(rows, self.width)) is not None:
                graph = with_features(graph, matrix, repr(self.vectors))
                cells = cells.drop(columns=self.vectors, errors="ignore")
        if len(self.axes) == 2 and set(self.axes) <= set(cells):
            positions = np.column_stack([as_numbers(cells[axis]) for axis in self.axes])
            graph = replace(graph, positions=positions) if np.isfinite(positions).all() else graph
            cells = cells.drop(columns=[a for a in self.axes if a not in self.nodes.numbers])
        is_pictures = graph.features is not None and self.picture_side**2 == self.width
        is_there = self.numeric_target in cells or {*self.numeric_target.split(",")} <= {*cells}
        return replace(
            graph,
            nodes=self.nodes.typed(cells),
            feature_columns=tuple(name for name in self.feature_columns if name in cells),
            column_kinds={name: kind for name, kind in self.column_kinds.items() if name in cells},
            target=self.target if self.target in cells else "",
            numeric_target=self.numeric_target if is_there else "",
            splits=tuple(name for name in self.splits if name in cells),
            painted=frozenset(p for p in self.painted if p[0] in cells and p[1] in cells.index),
            picture_side=self.picture_side if is_pictures else 0,
        )
