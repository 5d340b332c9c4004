"""Graphs that a program holds in memory: networkx's, SciPy's and PyTorch Geometric's."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import issparse

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.matrices import graph_of_matrix
from gcnviz.sources.files.formats.records import graph_of_records, records_of_networkx
from gcnviz.sources.files.roles.choices import NONE, Roles
from gcnviz.sources.files.roles.node_columns import with_roles
from gcnviz.sources.files.roles.split_columns import UnclearSplitError
from gcnviz.sources.geometric import read_geometric


def graph_of_object(source: Any) -> Dataset:
    """The nodes keep their order, so that row i of a model's output is node i."""
    try:
        return _read(source, Roles())
    except UnclearSplitError as error:  # A program's own graph has no roles to set.
        data = _read(source, Roles(split=NONE))
        graph = whole_graph(data)
        graph = replace(graph, notes=(*graph.notes, f"{error.cause}, so it is not followed."))
        return replace(data, union=graph) if isinstance(data, GraphSet) else graph


def _read(source: Any, roles: Roles) -> Dataset:
    if isinstance(source, nx.Graph):
        records = records_of_networkx(File("The networkx graph", b""), source)
        graph = graph_of_records(records, roles, keeps_ids=True)
        return with_roles(graph, roles, records.file.name)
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
        return read_geometric(source, roles)
    raise UserError(
        f"A {type(source).__name__} is not a graph; give a name, a path, a networkx graph, "
        "a SciPy matrix or a PyTorch Geometric graph with an edge_index."
    )
