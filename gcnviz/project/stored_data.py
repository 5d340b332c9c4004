"""A graph, or a set of graphs, into and out of a project file."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.graphs.conventions import check_size, node_table
from gcnviz.graphs.encodings import Encoding
from gcnviz.graphs.encodings.dates import Dates
from gcnviz.graphs.encodings.numbers import Numbers
from gcnviz.graphs.encodings.text import Text
from gcnviz.graphs.features import encoding_of
from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.project.manifest import Sparse, StoredEncoding, StoredGraph, StoredSet, StoredText
from gcnviz.project.members import Members, require
from gcnviz.sources.files.roles.choices import ROLES

_AS_THEY_ARE = (
    *("feature_columns", "target", "numeric_target", "edge_target", "weight_column"),
    *("splits", "notes", "self_loops", "picture_side", "follows_papers"),
    *("column_kinds", "roles"),
)


def store_graph(graph: Graph, members: Members, *, has_weights: bool = True) -> StoredGraph:
    """Weights fit only the features that they were trained on, so those must not be fitted anew."""
    encodings = {name: encoding_of(graph, name) for name in graph.feature_columns if has_weights}
    features = None
    if (matrix := graph.features) is not None:
        parts = {name: members.put(getattr(matrix, name)) for name in ("data", "indices", "indptr")}
        features = Sparse(columns=matrix.shape[1], **parts)
    return StoredGraph(
        names=graph.names,
        nodes=members.put_table(graph.nodes),
        edges=members.put_table(graph.edges),
        features=features,
        positions=None if graph.positions is None else members.put(graph.positions),
        painted=sorted(graph.painted),
        encodings={name: _store_encoding(each, members) for name, each in encodings.items()},
        **{name: getattr(graph, name) for name in _AS_THEY_ARE},
    )


def restore_graph(stored: StoredGraph, members: Members) -> Graph:
    count, edges = len(stored.names), members.table(stored.edges)
    check_size(count, len(edges))
    features = None
    if matrix := stored.features:
        check_size(matrix.columns)
        parts = (
            members.get(*each)
            for each in ((matrix.data, "fiu"), (matrix.indices, "i"), (matrix.indptr, "i"))
        )
        features = csr_array(tuple(parts), shape=(count, matrix.columns))
        features.check_format()
    graph = Graph(
        members.table(stored.nodes, node_table(stored.names).index),
        edges,
        features,
        painted=frozenset(stored.painted),
        encodings={name: _restore_encoding(e, members) for name, e in stored.encodings.items()},
        positions=members.get(stored.positions, "f", count, 2) if stored.positions else None,
        **{name: getattr(stored, name) for name in _AS_THEY_ARE},
    )
    source, target = graph.pairs.T
    require(graph.nodes.index.is_unique, "names")
    require(((source >= 0) & (source < target) & (target < count)).all(), "edges")
    require((np.isfinite(graph.weights) & (graph.weights != 0)).all(), "weights")
    require(graph.positions is None or np.isfinite(graph.positions).all(), "positions")
    require({*graph.feature_columns, *graph.splits, graph.target} <= {*graph.nodes, ""}, "columns")
    require(graph.roles.keys() <= ROLES.keys(), "the roles")
    return graph


def _store_encoding(encoding: Encoding, members: Members) -> StoredEncoding:
    if not isinstance(encoding, Text):
        return encoding
    arrays = {name: members.put(getattr(encoding, name)) for name in ("idf", "directions", "means")}
    return StoredText(kind="text", grams=encoding.grams, **arrays)


def _restore_encoding(stored: StoredEncoding, members: Members) -> Encoding:
    if isinstance(stored, StoredText):
        count, means = len(set(stored.grams)), members.get(stored.means, "f", None)
        require(count == len(stored.grams), "the vocabulary")
        directions = members.get(stored.directions, "f", count, len(means))
        return Text(stored.grams, members.get(stored.idf, "f", count), directions, means)
    if isinstance(numbers := stored.days if isinstance(stored, Dates) else stored, Numbers):
        is_finite = np.isfinite([numbers.mean, numbers.spread, numbers.unit]).all()
        require(is_finite and numbers.spread > 0 and numbers.unit >= 0, "the scale")
    return stored


def store_set(graphs: Dataset, members: Members) -> StoredSet | None:
    if not isinstance(graphs, GraphSet):
        return None
    return StoredSet(
        offsets=members.put(graphs.offsets),
        table=members.put_table(graphs.table),
        target=graphs.target,
        numeric_target=graphs.numeric_target,
    )


def restore_data(graph: StoredGraph, graphs: StoredSet | None, members: Members) -> Dataset:
    union = restore_graph(graph, members)
    return _restore_set(graphs, union, members) if graphs else union


def _restore_set(stored: StoredSet, union: Graph, members: Members) -> GraphSet:
    offsets = members.get(stored.offsets, "i", None)
    require(
        (offsets[0], offsets[-1]) == (0, union.node_count) and np.diff(offsets).min() > 0, "offsets"
    )
    table = members.table(stored.table, pd.RangeIndex(len(offsets) - 1))
    return GraphSet(union, offsets, table, stored.target, stored.numeric_target)
