"""A graph as a reader hands it over, before its node columns have their roles."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from gcnviz.graphs.columns import written
from gcnviz.graphs.graph import Graph


@dataclass(frozen=True, eq=False)
class Draft:
    """A graph, and beside it what a file says of each node, still as text.

    Attributes:
        owner: the name of the file that messages about the cells speak of.
        cells: a row for each node of `graph`, indexed by its name.
        from_table: the columns of `cells` that a node table gave, and not the graph's own file.
        sides: what the two kinds of node are called, if their names had to be told apart.
        keeps_order: whether the nodes stay in their order even if they are numbered.
    """

    graph: Graph
    owner: str
    cells: pd.DataFrame
    from_table: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    keeps_order: bool = False

    @classmethod
    def of(cls, graph: Graph, owner: str, *, keeps_order: bool = False) -> Self:
        return cls(graph, owner, graph.nodes[[]], keeps_order=keeps_order)

    @property
    def titles(self) -> list[str]:
        """All the node columns, those that the graph came with included."""
        return list(dict.fromkeys([*self.graph.nodes, *self.cells]))

    def as_text(self, title: str) -> pd.Series:
        """A node column as the file wrote it, or else the graph's own column written out."""
        return self.cells[title] if title in self.cells else written(self.graph.nodes[title])

    def noting(self, *notes: str) -> Self:
        return replace(self, graph=self.graph.noting(*notes))
