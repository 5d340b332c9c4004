"""The immutable graph that every page shares, and a set of such graphs."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

if TYPE_CHECKING:
    from gcnviz.graphs.encodings import Encoding, Kind

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

PLANTED = "planted"
"""In a set, the yes/no column that marks the nodes which are known to decide a graph's class."""


@dataclass(frozen=True, eq=False)
class Graph:
    """An undirected graph without self-loops. Build one with `graphs.conventions.build_graph`.

    Attributes:
        nodes: one row of attributes for each node, indexed by the nodes' names.
        edges: one row for each pair, with node numbers `source` < `target`, a `weight`
            and any attributes. One of negative weight is drawn, but is no part of `adjacency`.
        features: an n × f matrix that came with the graph, such as a bag of words.
        feature_columns: the columns of `nodes` that a model may read as well.
        column_kinds: what each of those is read as, if not as a plain number or category.
        encodings: those that came with a project. Any other is fitted to its column when needed.
        roles: what the user has said of the files' columns, which also holds for the next ones.
        target: the column of `nodes` with the classes to predict, unless the settings name another.
        numeric_target, edge_target: the same for node regression and for edge classification.
        weight_column: the column of `edges`, if any, that the weights were read from.
        splits: columns of `nodes` that say train, validation or test. The seed picks one.
        painted: the column and node name of each label that the user gave. Such nodes train.
        positions: n × 2, with y pointing up; None until the graph is laid out.
        notes: what was changed or assumed on reading.
        self_loops: how many nodes had a loop that was dropped.
        picture_side: if not 0, each row of `features` is a square picture this many pixels wide.
        follows_papers: whether it is trained as in the papers, on a few labels and for their
            metric. The catalogue and drawings are, and a user's own data is not.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame
    features: csr_array | None = None
    feature_columns: tuple[str, ...] = ()
    column_kinds: Mapping[str, "Kind"] = field(default_factory=dict)
    encodings: Mapping[str, "Encoding"] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    target: str = ""
    numeric_target: str = ""
    edge_target: str = ""
    weight_column: str = ""
    splits: tuple[str, ...] = ()
    painted: frozenset[tuple[str, str]] = frozenset()
    positions: Floats | None = None
    notes: tuple[str, ...] = ()
    self_loops: int = 0
    picture_side: int = 0
    follows_papers: bool = True

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def edge_count(self) -> int:
        return len(self.edges)

    @cached_property
    def names(self) -> list[str]:
        return list(self.nodes.index.tolist())

    @cached_property
    def pairs(self) -> Integers:
        """The two node numbers of each edge, m × 2."""
        return np.asarray(self.edges[["source", "target"]], dtype=np.int32)

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self.edges["weight"], dtype=np.float64)

    @property
    def edge_attributes(self) -> pd.DataFrame:
        """`edges` without their ends."""
        return self.edges.drop(columns=["source", "target"])

    @property
    def is_weighted(self) -> bool:
        return bool(self.edge_count and np.ptp(self.weights) > 0)

    @property
    def ties(self) -> Self:
        """The graph without its negative edges, which say that two nodes are unlike."""
        is_tie = self.weights > 0
        return self if is_tie.all() else replace(self, edges=self.edges[is_tie])

    @cached_property
    def adjacency(self) -> csr_array:
        ties = self.ties
        upper = csr_array((ties.weights, tuple(ties.pairs.T)), shape=(self.node_count,) * 2)
        return upper + upper.T

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.adjacency.sum(axis=1))

    @cached_property
    def components(self) -> list[Integers]:
        """The node numbers of each connected component, largest first."""
        if not self.node_count:
            return []
        _, membership = connected_components(self.adjacency, directed=False)
        ends = np.cumsum(np.bincount(membership))[:-1]
        return sorted(np.split(np.argsort(membership, kind="stable"), ends), key=len, reverse=True)

    def parts(self, seed: int) -> pd.Series:
        """The one of `splits` that the seed picks."""
        return self.nodes[self.splits[seed % len(self.splits)]]

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))

    def painted_in(self, column: str) -> list[str]:
        return sorted(
            name for within, name in self.painted if within.casefold() == column.casefold()
        )

    def subgraph(self, kept: Integers) -> Self:
        """Return the graph on the nodes `kept`, numbered in that order."""
        number = np.full(self.node_count, -1)
        number[kept] = np.arange(len(kept))
        pairs = np.sort(number[self.pairs], axis=1)
        edges = self.edges.assign(source=pairs[:, 0], target=pairs[:, 1])[pairs[:, 0] >= 0]
        nodes = self.nodes.iloc[kept]
        return replace(
            self,
            nodes=nodes,
            edges=edges.reset_index(drop=True),
            features=None if self.features is None else self.features[kept],
            painted=frozenset(label for label in self.painted if label[1] in nodes.index),
            positions=None if self.positions is None else self.positions[kept],
        )

    @cached_property
    def structure_key(self) -> str:
        """A hash of the adjacency alone, which is all that a spectrum depends on."""
        return digest(self.node_count, self.pairs, self.weights)

    @cached_property
    def content_key(self) -> str:
        """A hash of all that training depends on. Moving a node does not change it."""
        matrix = self.features
        return digest(
            self.structure_key,
            pd.util.hash_pandas_object(self.nodes).to_numpy(),
            pd.util.hash_pandas_object(self.edges, index=False).to_numpy(),
            (
                list(self.nodes),
                self.feature_columns,
                sorted(self.column_kinds.items()),
                self.target,
                self.splits,
                sorted(self.painted),
                self.follows_papers,
            ),
            *(() if matrix is None else (matrix.data, matrix.indices, matrix.indptr)),
        )


@dataclass(frozen=True, eq=False)
class GraphSet:
    """Many graphs with a label each, stored as their disjoint union.

    Attributes:
        union: all the graphs as one, each one's nodes and edges in a block of their own.
        offsets: graph i has the nodes from `offsets[i]` up to `offsets[i + 1]`.
        table: one row of attributes for each graph.
        target, numeric_target: the columns of `table` with the classes and the numbers to
            predict, unless the settings name another.
    """

    union: Graph
    offsets: Integers
    table: pd.DataFrame = field(repr=False)
    target: str
    numeric_target: str = ""

    def __len__(self) -> int:
        return len(self.table)

    def __eq__(self, other: object) -> bool:
        """A copy that was sent to a worker process again finds what is cached for it there."""
        return isinstance(other, GraphSet) and self.content_key == other.content_key

    def __hash__(self) -> int:
        return hash(self.content_key)

    @cached_property
    def names(self) -> list[str]:
        """What each graph is called where it is drawn as a point."""
        return [f"graph {k}" for k in range(len(self))]

    def nodes_of(self, index: int) -> Integers:
        return np.arange(self.offsets[index], self.offsets[index + 1])

    def member(self, index: int) -> Graph:
        """Return one graph of the set, its nodes named from 0."""
        union, (start, stop) = self.union, self.offsets[index : index + 2]
        first, last = np.searchsorted(union.edges["source"], [start, stop])
        edges = union.edges.iloc[first:last].reset_index(drop=True)
        return replace(
            union,
            nodes=union.nodes.iloc[start:stop].set_axis([str(k) for k in range(stop - start)]),
            edges=edges.assign(source=edges["source"] - start, target=edges["target"] - start),
            features=None if union.features is None else union.features[start:stop],
            positions=None if union.positions is None else union.positions[start:stop],
        )

    @cached_property
    def content_key(self) -> str:
        labels = pd.util.hash_pandas_object(self.table).to_numpy()
        return digest(
            self.union.content_key, self.offsets, labels, self.target, self.numeric_target
        )


Dataset = Graph | GraphSet


def whole_graph(data: Dataset) -> Graph:
    return data.union if isinstance(data, GraphSet) else data


def with_whole_graph(data: Dataset, graph: Graph) -> Dataset:
    return replace(data, union=graph) if isinstance(data, GraphSet) else graph


def row_table(data: Dataset) -> pd.DataFrame:
    """The attributes of a graph's nodes, or of a set's graphs."""
    return data.table if isinstance(data, GraphSet) else data.nodes


def row_count(data: Dataset) -> int:
    """How many things there are to embed: a graph's nodes, or a set's graphs."""
    return len(data) if isinstance(data, GraphSet) else data.node_count


def as_users_own(data: Dataset) -> Dataset:
    """Mark data that came from a user's file or program."""
    return with_whole_graph(data, replace(whole_graph(data), follows_papers=False))


def digest(*parts: object) -> str:
    """Hash arrays by their bytes and anything else by its repr."""
    hashed = hashlib.blake2b(digest_size=12)
    for part in parts:
        hashed.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return hashed.hexdigest()
