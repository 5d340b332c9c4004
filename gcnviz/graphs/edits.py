"""What a user can do to a graph by hand. Each edit returns a new graph and moves no other node."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.graphs.layout import positions_of


def blank() -> Graph:
    return build_graph(node_table(0), [], positions=np.zeros((0, 2)))


def add_node(graph: Graph, name: str, x: float, y: float) -> Graph:
    """Add a node with no class, whose features are all zero."""
    if name in graph.nodes.index:
        raise UserError(f"There is already a node {name!r}; choose another name.")
    features = graph.features
    if features is not None:
        features = vstack([features, csr_array((1, features.shape[1]))], format="csr")
    return replace(
        graph,
        nodes=graph.nodes.reindex([*graph.names, name]),
        features=features,
        positions=np.vstack([positions_of(graph), [x, y]]),
    )


def move_node(graph: Graph, name: str, x: float, y: float) -> Graph:
    positions = positions_of(graph).copy()
    positions[_number(graph, name)] = x, y
    return replace(graph, positions=positions)


def delete_node(graph: Graph, name: str) -> Graph:
    return graph.subgraph(np.delete(np.arange(graph.node_count), _number(graph, name)))


def connect(graph: Graph, one: str, other: str) -> Graph:
    """Add an edge of weight 1. A loop, or an edge that is there already, changes nothing."""
    source, target = sorted((_number(graph, one), _number(graph, other)))
    if source == target or (graph.pairs == (source, target)).all(axis=1).any():
        return graph
    edge = pd.DataFrame({"source": [source], "target": [target], "weight": [1.0]})
    return replace(graph, edges=pd.concat([graph.edges, edge], ignore_index=True))


def disconnect(graph: Graph, one: str, other: str) -> Graph:
    pair = sorted((_number(graph, one), _number(graph, other)))
    return replace(graph, edges=graph.edges[(graph.pairs != pair).any(axis=1)])


def paint(
    graph: Graph, name: str, label: str | None, column: str = "", offered: Sequence[str] = ()
) -> Graph:
    """Give a node a class and make it a training node, or with None take its class away.

    A new class goes after the others, and an emptied one stays, so that none changes colour.
    For the same reason, any that were `offered` before the new one are added too.
    """
    column = column or graph.target or _unused_column(graph)
    classes = classes_of(graph.nodes, column if column in graph.nodes else "")
    names = list(classes.names)
    if label is not None and label not in names:
        before = offered[: offered.index(label)] if label in offered else ()
        names = list(dict.fromkeys([*names, *before, label]))
    codes = classes.codes.copy()
    codes[_number(graph, name)] = -1 if label is None else names.index(label)
    return replace(
        graph,
        nodes=graph.nodes.assign(**{column: pd.Categorical.from_codes(codes, names)}),
        target=graph.target or column,
        painted=graph.painted - {(column, name)}
        if label is None
        else graph.painted | {(column, name)},
    )


def _unused_column(graph: Graph) -> str:
    name = "class"
    while name in graph.nodes:
        name = f"painted {name}"
    return name


def _number(graph: Graph, name: str) -> int:
    if name not in graph.nodes.index:
        raise UserError(f"There is no node {name!r} any more; try the edit again.")
    return int(graph.nodes.index.get_loc(name))
