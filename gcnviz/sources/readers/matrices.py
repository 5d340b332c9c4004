"""An adjacency matrix."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from gcnviz.graphs.conventions import MAX_EDGES, build_graph, check_size, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.text import File


def graph_of_matrix(file: File, matrix: Any, names: Iterable[object] | None = None) -> Graph:
    """Read a square matrix, dense or sparse. One that is not symmetric is a directed graph."""
    shape = matrix.shape
    if len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        size = " × ".join(f"{each:,}" for each in shape)
        raise file.error(
            f"is {size or 'one number'}; an adjacency matrix has a row and a column for each node"
        )
    if matrix.dtype.kind not in "biuf":
        raise file.error("is not a matrix of real numbers; give the weights of the edges")
    check_size(shape[0])
    entries = coo_array(matrix.astype(float))
    if entries.nnz > 2 * MAX_EDGES + shape[0]:
        check_size(shape[0], entries.nnz // 2)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if (wrong := np.isinf(entries.data)).any():
        raise file.error(
            f"has an infinite weight in row {entries.row[wrong][0] + 1}; give a finite number"
        )
    is_directed = bool((entries.tocsr() != entries.T.tocsr()).nnz)
    kept = (entries.row <= entries.col) | is_directed
    return build_graph(
        node_table(int(shape[0]) if names is None else names),
        np.c_[entries.row, entries.col][kept],
        entries.data[kept],
        directed=is_directed,
    )
