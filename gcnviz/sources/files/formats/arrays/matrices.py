"""An adjacency matrix, or its entries as pairs of node numbers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse

from gcnviz.graphs.conventions import HEAVIEST, MAX_EDGES, build_graph, node_table
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_declared


def graph_of_matrix(
    file: File, matrix: Any, names: Iterable[object] | None = None, notes: Iterable[str] = ()
) -> Graph:
    """Read a square matrix, dense or sparse. One that is not symmetric is a directed graph."""
    count = check_square(file, matrix.shape)
    if matrix.dtype.kind not in "biuf":
        raise file.error("is not a matrix of real numbers; give the weights of the edges")
    check_entries(file, count, matrix.nnz if issparse(matrix) else int(np.count_nonzero(matrix)))
    entries = coo_array(sparse(matrix))
    entries.sum_duplicates()
    if (is_missing := np.isnan(entries.data)).any():
        entries.data[is_missing] = 0
        notes = [*notes, "A missing entry of the matrix is no edge."]
    entries.eliminate_zeros()
    check_finite(file, entries)
    whole = entries.tocsr()
    # A matrix of correlations or similarities is symmetric only up to rounding.
    is_directed = bool((abs(whole - whole.T) > 1e-6 * abs(whole)).nnz)
    kept = (entries.row <= entries.col) | is_directed
    return build_graph(
        node_table(count if names is None else names),
        np.c_[entries.row, entries.col][kept],
        entries.data[kept],
        directed=is_directed,
        notes=notes,
    )


def graph_of_arcs(count: int, arcs: Integers, weights: Any, notes: Iterable[str]) -> Graph:
    """Read pairs of node numbers, which PyTorch Geometric lists in both directions."""
    is_directed = bool(len(np.setxor1d(arcs @ [count, 1], arcs @ [1, count])))
    if weights is None and not is_directed:  # Each edge is there twice, which is no news.
        arcs = arcs[arcs[:, 0] <= arcs[:, 1]]
    return build_graph(node_table(count), arcs, weights, directed=is_directed, notes=notes)


def sparse(matrix: Any) -> Any:
    """Return a sparse copy in floats, without first making a dense one."""
    if issparse(matrix):
        return matrix.astype(float)
    places = np.nonzero(matrix := np.asarray(matrix))
    return coo_array((matrix[places].astype(float), places), shape=matrix.shape)


def check_square(file: File, shape: tuple[int, ...]) -> int:
    """Return the number of nodes."""
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 1:
        size = " × ".join(f"{each:,}" for each in shape)
        raise file.error(
            f"is {size or 'one number'}; an adjacency matrix has a row and a column for each node"
        )
    check_declared(file, shape[0])
    return int(shape[0])


def check_entries(file: File, nodes: int, entries: int) -> None:
    """A symmetric matrix has two entries for an edge, and may have a diagonal."""
    if entries > 2 * MAX_EDGES + nodes:
        check_declared(file, nodes, (entries - nodes + 1) // 2)


def check_finite(file: File, entries: coo_array) -> None:
    if (wrong := np.abs(entries.data) > HEAVIEST).any():
        kind = "an infinite" if np.isinf(entries.data[wrong][0]) else "too large a"
        row = entries.row[wrong][0] + 1
        raise file.error(f"has {kind} weight in row {row}; give a finite number")
