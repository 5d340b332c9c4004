"""Graphs that a program holds in memory: networkx's, SciPy's and PyTorch Geometric's."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import issparse

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph, with_whole_graph
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.matrices import graph_of_matrix
from gcnviz.sources.files.formats.records import draft_of_records, records_of_networkx
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, Roles
from gcnviz.sources.files.roles.node_columns import with_roles
from gcnviz.sources.geometric import is_geometric, labels_of, read_geometric, read_geometric_graphs


def graph_of_object(source: Any, roles: Roles) -> Dataset:
    """The nodes keep their order, so that row i of a model's output is node i."""
    try:
        return _read(source, roles)
    except Question as question:
        # A program has its own split, so no node attribute is taken for one by its name.
        if question.role != "split":
            raise
        data = _read(source, replace(roles, split=NONE))
        graph = whole_graph(data).noting(f"{question.doubt}, so it is not followed.")
        return with_whole_graph(data, graph)


def _read(source: Any, roles: Roles) -> Dataset:
    if isinstance(source, nx.Graph):
        records = records_of_networkx(File("The networkx graph", b""), source, usual=1)
        draft = draft_of_records(records, roles)
        assert isinstance(draft, Draft)
        return with_roles(replace(draft, keeps_order=True), replace(roles, name=roles.name or NONE))
    if issparse(source) or isinstance(source, np.ndarray):
        return graph_of_matrix(File("The matrix", b""), source)
    if is_geometric(source):
        return read_geometric(source, roles)
    if graphs := graphs_in(source):
        if len(graphs) == 1:
            return _read(graphs[0], roles)
        if all(map(is_geometric, graphs)):
            return read_geometric_graphs(graphs, roles)
        if all(isinstance(graph, nx.Graph) for graph in graphs):
            return _read_networkx_graphs(graphs, roles)
        raise UserError("A list needs graphs of one kind, PyTorch Geometric's or networkx's.")
    raise UserError(
        f"A {type(source).__name__} is not a graph; give a name, a path, a networkx graph, "
        "a SciPy matrix, or a PyTorch Geometric data set or graph with an edge_index."
    )


def graphs_in(source: Any) -> list[Any]:
    """Those of a list or of one of torch's data sets, and none of anything else."""
    is_data_set = any(kind.__name__ == "Dataset" for kind in type(source).__mro__)
    if (is_data_set and hasattr(source, "__len__")) or isinstance(source, list | tuple):
        return [source[k] for k in range(len(source))]
    return []


def _read_networkx_graphs(graphs: list[nx.Graph], roles: Roles) -> GraphSet:
    """Each one's label is its attribute y, as PyTorch Geometric would have it."""
    union = whole_graph(_read(nx.disjoint_union_all(graphs), roles))
    offsets = np.cumsum([0, *map(len, graphs)])
    if all("y" in graph.graph for graph in graphs):
        return GraphSet(union, offsets, *labels_of(np.array([each.graph["y"] for each in graphs])))
    return GraphSet(union, offsets, pd.DataFrame(index=range(len(graphs))), "")
