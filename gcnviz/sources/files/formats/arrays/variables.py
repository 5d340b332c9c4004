"""Named arrays, from a .npz or .mat file: an adjacency matrix, and what is known of its nodes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.containers.archives import refused_pickle, unzipped
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.matlab import as_npz
from gcnviz.sources.files.formats.arrays.matrices import graph_of_matrix, sparse
from gcnviz.sources.files.formats.arrays.npy import NPY_MAGIC, holds_objects, read_array
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.roles.choices import Roles, chosen
from gcnviz.sources.files.roles.node_columns import CLASS_COLUMNS, with_attributes, with_positions
from gcnviz.sources.files.tables.cells import as_cells, column_named, key, listed
from gcnviz.sources.files.tables.vectors import VECTOR_NAMES, with_features

_ADJACENCY = ("a", "adj", "adjacency", "adjmatrix", "network", "net", "w", "graph", "g", "matrix")
_EDGES = ("edgeindex", "edges", "edgelist")
_FEATURES = (*VECTOR_NAMES, "attr", "attrmatrix", "attributes", "fea", "nodefeatures")
_NAMES = ("names", "nodenames", "nodename", "name")
_POSITIONS = ("xy", "pos", "coord", "coords", "coordinates")
_SPARSE_PARTS = (
    *("data", "indices", "indptr", "row", "col", "coords", "offsets"),
    *("shape", "format", "_is_array"),
)


@dataclass(frozen=True, eq=False)
class Variables:
    """`first` is the number of the first node: MATLAB counts from 1."""

    file: File
    arrays: dict[str, Any]
    first: int = 0
    pickled: tuple[str, ...] = ()

    @property
    def candidates(self) -> list[str]:
        """The variables that could be the graph."""
        return [
            name
            for name, array in self.arrays.items()
            if array.ndim == 2
            and array.dtype.kind in "biuf"
            and (array.shape[0] == array.shape[1] > 1 or _is_edges(name, array))
        ]

    def adjacency(self, roles: Roles) -> str:
        names = list(self.arrays)
        if roles.variable:
            return chosen(self.file.name, names, roles.variable, "variable")
        found = self.candidates or names
        if name := found[0] if len(found) == 1 else _named(found, _ADJACENCY + _EDGES):
            return name
        if self.candidates:
            raise self.file.error(f"has several square matrices, {listed(found)}; set variable")
        if self.pickled:
            raise refused_pickle(self.file)
        raise self.file.error("has no square matrix; save the graph's adjacency matrix in it")


def read_npz(file: File) -> Variables:
    with file.parsed_as("NumPy data"):
        is_one = file.content.startswith(NPY_MAGIC)
        members = {
            "matrix" if is_one else each.name.removesuffix(".npy"): File(file.name, each.content)
            for each in ([file] if is_one else unzipped(file))
        }
        pickled = tuple(name for name, member in members.items() if holds_objects(member))
        arrays = {name: read_array(each) for name, each in members.items() if name not in pickled}
        for prefix in [name.removesuffix("shape") for name in arrays if name.endswith("shape")]:
            if f"{prefix}data" in arrays:
                parts = {p: arrays.pop(prefix + p) for p in _SPARSE_PARTS if prefix + p in arrays}
                arrays[prefix.rstrip("_.") or "matrix"] = _assembled(file, parts)
    return Variables(file, arrays, pickled=pickled)


def read_mat(file: File) -> Variables:
    return replace(read_npz(as_npz(file)), first=1)


def graph_of_variables(variables: Variables, roles: Roles) -> Graph:
    file, others, first = variables.file, dict(variables.arrays), variables.first
    matrix = others.pop(name := variables.adjacency(roles))
    notes = [f"Read {name!r} as the graph."] * bool(others)
    features = _named(list(others), _FEATURES)
    if _is_edges(name, matrix):
        matrix = _of_edges(variables, matrix, others[features].shape[:1] if features else ())
    count = matrix.shape[0] if matrix.ndim else 0
    per_node = {n: rows for n, each in others.items() if (rows := _rows(each, count)) is not None}
    names: Any = range(first, first + count)
    named = _named([name for name, rows in per_node.items() if rows.dtype.kind == "U"], _NAMES)
    if named and len(set(words := np.char.strip(per_node[named][:, 0]).tolist())) == count:
        names = words
        del per_node[named], others[named]
    graph = graph_of_matrix(file, matrix, names, notes)

    columns: dict[str, Any] = {}
    for name, rows in per_node.items():
        is_numbers = rows.dtype.kind != "U"
        if name == features and is_numbers:
            graph = with_features(graph, sparse(rows), repr(name))
        elif is_numbers and rows.shape[1] == 2 and _named([name], _POSITIONS):
            graph = with_positions(graph, sparse(rows).toarray(), repr(name))
        elif rows.shape[1] == 1:
            columns[name] = sparse(rows).toarray()[:, 0] if is_numbers else rows[:, 0]
        elif is_numbers and _named([name], CLASS_COLUMNS) and _is_one_hot(rows):
            entries, columns[name] = sparse(rows).tocoo(), np.full(count, np.nan)
            columns[name][entries.row] = entries.col + first
        else:
            continue
        del others[name]
    if unused := [*others, *variables.pickled]:
        graph = replace(graph, notes=(*graph.notes, f"Variables not used: {listed(unused)}."))
    return with_attributes(graph, as_cells(pd.DataFrame(columns, index=graph.nodes.index)), roles)


def _assembled(file: File, parts: dict[str, Any]) -> Any:
    """Build a sparse matrix and check its indices, which SciPy's routines take on trust."""
    shape = tuple(map(int, parts["shape"]))
    check_declared(file, max(shape))
    kind = parts["format"].item() if "format" in parts else "csr" if "indptr" in parts else "coo"
    kind = kind.decode() if isinstance(kind, bytes) else kind
    if kind == "coo":
        places = parts["coords"] if "coords" in parts else (parts["row"], parts["col"])
        return scipy.sparse.coo_array((parts["data"], tuple(places)), shape=shape)
    if kind == "dia":
        return scipy.sparse.dia_array((parts["data"], parts["offsets"]), shape=shape).tocoo()
    build = {name: getattr(scipy.sparse, f"{name}_array") for name in ("csr", "csc", "bsr")}[kind]
    matrix = build((parts["data"], parts["indices"], parts["indptr"]), shape=shape, copy=True)
    matrix.check_format(full_check=True)
    if (np.diff(matrix.indptr) < 0).any():
        raise ValueError("its rows are out of order")
    return matrix


def _named(names: list[str], wanted: tuple[str, ...]) -> str | None:
    """Look at a field's own name, without its struct's."""
    fields = {name.rpartition(".")[2]: name for name in reversed(names)}
    return fields.get(column_named(list(fields), wanted) or "")


def _is_edges(name: str, array: Any) -> bool:
    is_pairs = isinstance(array, np.ndarray) and array.ndim == 2 and 2 in array.shape
    return is_pairs and array.size > 0 and array.dtype.kind in "iuf" and key(name) in _EDGES


def _of_edges(variables: Variables, array: Any, fewest: tuple[int, ...]) -> Any:
    ends = array if len(array) == 2 else array.T
    if not (np.isfinite(ends).all() and (ends >= 0).all() and (ends % 1 == 0).all()):
        raise UserError(f"{variables.file.name} has edges that are not pairs of node numbers.")
    ends = ends - min(variables.first, int(ends.min()))
    count = max(int(ends.max()) + 1, *fewest, 0)
    check_declared(variables.file, count, ends.shape[1] // 2)
    entries = np.ones(ends.shape[1], dtype=bool), tuple(ends.astype(np.int64))
    return scipy.sparse.csr_array(entries, shape=(count, count))


def _rows(array: Any, count: int) -> Any:
    """Return the array with a row for each node, or None if it is of another size or kind."""
    if array.dtype.kind not in "biufU" or array.ndim not in (1, 2) or 0 in array.shape:
        return None
    rows = array.reshape((array.shape[0], 1)) if array.ndim == 1 else array
    return rows if rows.shape[0] == count else rows.T if rows.shape[1] == count else None


def _is_one_hot(rows: Any) -> bool:
    entries = sparse(rows).tocoo()
    is_single = len(np.unique(entries.row)) == entries.nnz
    return bool(rows.shape[1] <= MAX_CLASSES and is_single and (entries.data == 1).all())
