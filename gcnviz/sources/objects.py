"""Graphs that a program holds in memory: networkx's, SciPy's and PyTorch Geometric's."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import issparse

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, GraphSet, whole_graph
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.matrices import graph_of_matrix
from gcnviz.sources.files.formats.records import draft_of_records, records_of_networkx
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, Roles
from gcnviz.sources.files.roles.node_columns import with_roles
from gcnviz.sources.geometric import read_geometric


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
        return replace(data, union=graph) if isinstance(data, GraphSet) else graph


def _read(source: Any, roles: Roles) -> Dataset:
    if isinstance(source, nx.Graph):
        records = records_of_networkx(File("The networkx graph", b""), source, usual=1)
        draft = draft_of_records(records, roles)
        assert isinstance(draft, Draft)
        return with_roles(replace(draft, keeps_order=True), replace(roles, name=roles.name or NONE))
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
