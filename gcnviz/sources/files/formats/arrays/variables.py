"""Named arrays, from a .npz or .mat file: an adjacency matrix, and what is known of its nodes."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from gcnviz.graphs.columns import MAX_CLASSES
from gcnviz.graphs.conventions import node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.containers.archives import refused_pickle, unzipped
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.matlab import as_npz
from gcnviz.sources.files.formats.arrays.matrices import graph_of_arcs, graph_of_matrix, sparse
from gcnviz.sources.files.formats.arrays.npy import NPY_MAGIC, holds_objects, read_array
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import Roles, chosen, chosen_or_none
from gcnviz.sources.files.roles.node_columns import CLASS_COLUMNS, with_positions
from gcnviz.sources.files.roles.split_columns import with_masks
from gcnviz.sources.files.tables.cells import as_cells, column_named, key, listed
from gcnviz.sources.files.tables.vectors import VECTOR_NAMES, with_features

_ADJACENCY = ("a", "adj", "adjacency", "adjmatrix", "network", "net", "w", "graph", "g", "matrix")
_EDGES = ("edgeindex", "edges", "edgelist")
_WEIGHTS = ("edgeweight", "edgeweights", "weight", "weights")
_FEATURES = (
    *(*VECTOR_NAMES, "attr", "attrmatrix", "attributes", "fea", "feats"),
    *("nodefeat", "nodefeats", "nodefeature", "nodefeatures", "nodeattr"),
)
_PART = "(train|val|valid|validation|test)"
_MASK, _NODE_NUMBERS = re.compile(f"{_PART}masks?"), re.compile(f"idx{_PART}|{_PART}(?:idx|index)")
_UNNAMED = "matrix"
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
            doubt = f"{self.file.name} has several matrices that could be the graph"
            raise Question(doubt, "variable", {name: name for name in found})
        if self.pickled:
            raise refused_pickle(self.file)
        raise self.file.error("has no square matrix; save the graph's adjacency matrix in it")


def read_npz(file: File) -> Variables:
    with file.parsed_as("NumPy data"):
        is_one = file.content.startswith(NPY_MAGIC)
        members = {
            _name_of_lone(file) if is_one else each.name.removesuffix(".npy"): File(
                file.name, each.content
            )
            for each in ([file] if is_one else unzipped(file))
        }
        pickled = tuple(name for name, member in members.items() if holds_objects(member))
        arrays = {name: read_array(each) for name, each in members.items() if name not in pickled}
        for prefix in [name.removesuffix("shape") for name in arrays if name.endswith("shape")]:
            if f"{prefix}data" in arrays:
                parts = {p: arrays.pop(prefix + p) for p in _SPARSE_PARTS if prefix + p in arrays}
                arrays[prefix.rstrip("_.") or _UNNAMED] = _assembled(file, parts)
    return Variables(file, arrays, pickled=pickled)


def _name_of_lone(file: File) -> str:
    """A bare array goes by its file's name, if that says what it is."""
    stem = PurePath(file.name).stem
    return stem if key(stem) in _EDGES else _UNNAMED


def read_mat(file: File) -> Variables:
    return replace(read_npz(as_npz(file)), first=1)


def draft_of_variables(variables: Variables, roles: Roles) -> Draft:
    """Each step takes the arrays that it reads out of `others`, and a note lists those left."""
    others = dict(variables.arrays)
    name = variables.adjacency(roles)
    matrix, notes = others.pop(name), [f"Read {name!r} as the graph."] if others else []
    if _is_edges(name, matrix):
        graph = _of_edges(variables, matrix, others, roles)
    else:
        graph = graph_of_matrix(variables.file, matrix)
    graph = _with_names(replace(graph, notes=(*notes, *graph.notes)), others, variables.first)
    if masks := _masks(others, graph.node_count, variables.first):
        graph = with_masks(graph, masks).noting("Read the masks as the split.")

    features, columns = _named(list(others), _FEATURES), {}
    for name, array in list(others.items()):
        if (rows := _rows(array, graph.node_count)) is None:
            continue
        is_numbers = rows.dtype.kind != "U"
        if name == features and is_numbers:
            graph = with_features(graph, sparse(rows), repr(name))
        elif is_numbers and rows.shape[1] == 2 and _named([name], _POSITIONS):
            graph = with_positions(graph, sparse(rows).toarray(), repr(name))
        elif rows.shape[1] == 1:
            columns[name] = sparse(rows).toarray()[:, 0] if is_numbers else rows[:, 0]
        elif is_numbers and _named([name], CLASS_COLUMNS) and _is_one_hot(rows):
            entries, columns[name] = sparse(rows).tocoo(), np.full(graph.node_count, np.nan)
            columns[name][entries.row] = entries.col + variables.first
        else:
            continue
        del others[name]
    if unused := [*others, *variables.pickled]:
        graph = graph.noting(f"Variables not used: {listed(unused)}.")
    cells = as_cells(pd.DataFrame(columns, index=graph.nodes.index))
    return Draft(graph, variables.file.name, cells)


def _with_names(graph: Graph, others: dict[str, Any], first: int) -> Graph:
    count = graph.node_count
    names: Any = range(first, first + count)
    name = _named([name for name, array in others.items() if array.dtype.kind == "U"], _NAMES)
    rows = _rows(others[name], count) if name else None
    if name and rows is not None and len(set(words := np.char.strip(rows[:, 0]).tolist())) == count:
        names = words
        del others[name]
    return replace(graph, nodes=node_table(names))


def _masks(others: dict[str, Any], count: int, first: int) -> dict[str, Any]:
    """For each part, a row of flags for each node, with a column for each split."""
    masks: dict[str, Any] = {}
    for name, array in list(others.items()):
        found = _MASK.fullmatch(key(name)) or _NODE_NUMBERS.fullmatch(key(name))
        if not found or not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf":
            continue
        rows = _rows(array, count)
        if found.re is _NODE_NUMBERS and array.dtype.kind != "b":
            rows = np.isin(np.arange(count) + first, array)[:, None]
        if rows is not None and all(each.shape == rows.shape for each in masks.values()):
            part = found[found.lastindex or 0]
            masks["validation" if part.startswith("val") else part] = rows
            del others[name]
    return masks


def _assembled(file: File, parts: dict[str, Any]) -> Any:
    """Build a sparse matrix and check its indices, which SciPy's routines take on trust."""
    shape = tuple(map(int, parts["shape"]))
    check_declared(file, max(shape))
    kind = "csr" if "indptr" in parts else "coo"
    if "format" in parts:
        kind = parts["format"].item()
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
    """Pairs of node numbers, with or without a third number for the weight."""
    if not isinstance(array, np.ndarray) or array.ndim != 2 or array.dtype.kind not in "iuf":
        return False
    is_listed = array.size > 0 and (2 in array.shape or array.shape[1] == 3)
    if not is_listed or key(name) in _EDGES:
        return is_listed
    if name != _UNNAMED or array.shape[0] == array.shape[1]:
        return False
    # With no name to go by, rows that repeat themselves are more likely features or a matrix.
    ends = array.T if len(array) == 2 else array[:, :2]
    links = np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0)
    return 2 * len(links) > len(ends)


def _of_edges(variables: Variables, array: Any, others: dict[str, Any], roles: Roles) -> Graph:
    file = variables.file
    rows = array.T if len(array) == 2 else array
    arcs, weights = rows[:, :2], rows[:, 2] if rows.shape[1] == 3 else None
    if not (np.isfinite(arcs).all() and (arcs >= 0).all() and (arcs % 1 == 0).all()):
        raise file.error("is neither a square matrix nor pairs of node numbers; give the graph")
    arcs = arcs - min(variables.first, int(arcs.min()))
    # The last nodes may have no edges, so an array with a row for each node has a say.
    described = [_named(list(others), names) for names in (_FEATURES, CLASS_COLUMNS)]
    sizes = [others[name].shape[0] for name in described if name and others[name].ndim]
    count = max(int(arcs.max()) + 1, *sizes[:1], 0)
    check_declared(file, count, len(arcs) // 2)

    notes = []
    name = _named(list(others), _WEIGHTS)
    if roles.weight:
        name, weights = chosen_or_none(file.name, list(others), roles.weight, "variable"), None
    if name:
        weights = others.pop(name)
        is_numbers = isinstance(weights, np.ndarray) and weights.dtype.kind in "biuf"
        if not is_numbers or weights.size != len(arcs):
            raise file.error(f"does not have a number for each edge in {name!r}; mend it")
        notes.append(f"Read {name!r} as the edge weight.")
    if weights is not None and np.isinf(weights).any():
        raise file.error("has an infinite weight; give finite numbers")
    weights = None if weights is None else weights.ravel()
    return graph_of_arcs(count, arcs.astype(np.int64), weights, notes)


def _rows(array: Any, count: int) -> Any:
    """Return the array with a row for each node, or None if it is of another size or kind."""
    if array.dtype.kind not in "biufU" or array.ndim not in (1, 2) or 0 in array.shape:
        return None
    rows = array.reshape((array.shape[0], 1)) if array.ndim == 1 else array
    if rows.shape[0] == count:
        return rows
    return rows.T if rows.shape[1] == count else None


def _is_one_hot(rows: Any) -> bool:
    entries = sparse(rows).tocoo()
    is_single = len(np.unique(entries.row)) == entries.nnz
    return bool(rows.shape[1] <= MAX_CLASSES and is_single and (entries.data == 1).all())
