"""Graphs that a program holds in memory: networkx's, SciPy's and PyTorch Geometric's."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES
from gcnviz.graphs.conventions import build_graph, check_size, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.attributes import with_roles
from gcnviz.sources.readers.matrices import graph_of_matrix
from gcnviz.sources.readers.records import graph_of_records, records_of_networkx
from gcnviz.sources.readers.roles import Roles
from gcnviz.sources.readers.text import File

_MASKS = {"train": "train_mask", "validation": "val_mask", "test": "test_mask"}


def graph_of_object(source: Any) -> Graph:
    """The nodes keep their order, so that row i of a model's output is node i."""
    if isinstance(source, nx.Graph):
        records = records_of_networkx(File("The networkx graph", b""), source)
        graph = graph_of_records(records, Roles(), keeps_ids=True)
        return with_roles(graph, Roles(), records.file.name)
    if issparse(source) or isinstance(source, np.ndarray):
        return graph_of_matrix(File("The matrix", b""), source)
    # PyTorch Geometric is not a dependency, so its classes are known by what they have.
    if (
        hasattr(source, "num_node_features")
        and hasattr(source, "get")
        and hasattr(source, "indices")
    ):
        if len(source) != 1:
            raise UserError(
                f"This data set has {len(source):,} graphs; give one, or its TU folder."
            )
        source = source[0]
    if getattr(source, "edge_index", None) is not None:
        return _from_geometric(source)
    raise UserError(
        f"A {type(source).__name__} is not a graph; give a name, a path, a networkx graph, "
        "a SciPy matrix or a PyTorch Geometric graph with an edge_index."
    )


def _from_geometric(data: Any) -> Graph:
    def array(name: str) -> Any:
        tensor = getattr(data, name, None)
        return None if tensor is None else tensor.detach().cpu().to_dense().numpy()

    count, arcs, weights = int(data.num_nodes), array("edge_index").T, array("edge_weight")
    check_size(count)
    if arcs.size and not 0 <= arcs.min() <= arcs.max() < count:
        raise UserError(f"edge_index names a node beyond the graph's {count:,}; mend it.")
    is_directed = bool(len(np.setxor1d(arcs @ [count, 1], arcs @ [1, count])))
    if weights is None and not is_directed:  # Each edge is there twice, which is no news.
        arcs = arcs[arcs[:, 0] <= arcs[:, 1]]
    graph = build_graph(node_table(count), arcs, weights, directed=is_directed)

    features, positions = array("x"), array("pos")
    if features is not None:
        features = csr_array(np.nan_to_num(features.reshape(count, -1).astype(np.float32)))
    is_placed = (
        positions is not None and positions.shape == (count, 2) and np.isfinite(positions).all()
    )
    graph = replace(
        graph, features=features, positions=positions.astype(float) if is_placed else None
    )
    masks = {part: mask for part, name in _MASKS.items() if (mask := array(name)) is not None}
    return _with_masks(_with_targets(graph, array("y")), masks)


def _with_targets(graph: Graph, y: Any) -> Graph:
    """Whole numbers are classes, numbered as the model's outputs are. Below 0 is no class."""
    if y is None or not y.ndim or len(y) != graph.node_count:
        return graph
    y = y.reshape(len(y), -1)
    if y.shape[1] == 1 and y.dtype.kind in "biu" and y.max() < MAX_CLASSES:
        codes = y[:, 0].astype(int).clip(-1)
        classes = pd.Categorical.from_codes(codes, [f"class {k}" for k in range(codes.max() + 1)])
        return replace(graph, nodes=graph.nodes.assign(y=classes), target="y")
    columns = {
        f"y {k}" if y.shape[1] > 1 else "y": each.astype(float) for k, each in enumerate(y.T)
    }
    return replace(graph, nodes=graph.nodes.assign(**columns), numeric_target=",".join(columns))


def _with_masks(graph: Graph, masks: dict[str, Any]) -> Graph:
    """A mask with several columns is several splits."""
    if not masks:
        return graph
    if wrong := [_MASKS[part] for part, mask in masks.items() if len(mask) != graph.node_count]:
        raise UserError(f"{wrong[0]} does not have one entry for each node; give a Boolean mask.")
    within = np.broadcast_arrays(*(mask.reshape(len(mask), -1) > 0 for mask in masks.values()))
    parts = np.select(within, list(masks), "").T
    columns = {f"split {k}" if len(parts) > 1 else "split": each for k, each in enumerate(parts)}
    return replace(graph, nodes=graph.nodes.assign(**columns), splits=tuple(columns))
