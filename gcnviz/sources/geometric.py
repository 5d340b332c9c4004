"""PyTorch Geometric's graphs. It is no dependency, so they are read by attribute."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES, is_quantity, numbered_classes
from gcnviz.graphs.conventions import check_size
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, Integers
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.formats.arrays.matrices import graph_of_arcs
from gcnviz.sources.files.roles.choices import NONE, Roles
from gcnviz.sources.files.roles.node_columns import with_roles
from gcnviz.sources.files.roles.split_columns import with_masks
from gcnviz.sources.files.tables.cells import as_cells, listed

Arrays = dict[str, NDArray[Any]]

_MASKS = {"train": "train_mask", "validation": "val_mask", "test": "test_mask"}
_WEIGHTS = ("edge_weight", "weight", "edge_attr")
_EDGES = ("edge_index", "adj_t", "adj")
_MATRICES = ("x", "y", "pos", *_MASKS.values())
_BOOKKEEPING = ("batch", "n_id", "e_id", "input_id", "num_nodes")


class _Labels(NamedTuple):
    """y as a table, with its column of classes, or its columns of numbers to predict."""

    table: pd.DataFrame
    target: str = ""
    numeric_target: str = ""


def is_geometric(data: Any) -> bool:
    return hasattr(data, "to_dict") and any(
        getattr(data, name, None) is not None for name in _EDGES
    )


def edge_index_of(data: Any) -> Integers:
    """The 2 × m senders and receivers of a graph or a batch, however it holds them."""
    if getattr(data, "edge_index", None) is None:
        return arcs_of_matrix(data)[0]
    arcs = as_array(data.edge_index).astype(np.int64, copy=False)
    if arcs.ndim == 2 and len(arcs) == 2:
        return arcs
    if not arcs.size:
        return arcs.reshape(2, 0)
    way_out = "give edge_index.t()" if arcs.shape[1:] == (2,) else "mend it"
    raise UserError(
        f"edge_index has the shape {arcs.shape}, and needs 2 rows with a column for each edge; "
        f"{way_out}."
    )


def arcs_of_matrix(data: Any) -> tuple[Integers, NDArray[Any] | None]:
    """The entries of `adj_t`, whose rows are the receivers, or of a dense `adj`."""
    if getattr(data, "adj_t", None) is not None:
        (receivers, senders), weights = entries_of(data.adj_t)
        return np.array([senders, receivers]), weights
    return entries_of(data.adj)


def entries_of(matrix: Any) -> tuple[Integers, NDArray[Any] | None]:
    """The rows and columns of a torch matrix's entries, and their values if they are numbers."""
    if hasattr(matrix, "coo"):  # torch-sparse's SparseTensor
        rows, columns, values = matrix.coo()
        places = np.array([as_array(rows), as_array(columns)])
    else:
        entries = (matrix.to_sparse(2) if matrix.ndim > 2 else matrix.to_sparse_coo()).coalesce()
        places, values = as_array(entries.indices()), entries.values()
    return places, as_array(values) if values is not None and values.ndim == 1 else None


def as_array(value: Any) -> NDArray[Any]:
    """Of a tensor, a list or a number. It may share the tensor's memory."""
    if hasattr(value, "detach"):
        value = value.detach().cpu().to_dense()
        # NumPy has no bfloat16.
        is_half = value.is_floating_point() and value.element_size() < 4
        value = (value.float() if is_half else value).numpy()
    return np.atleast_1d(value)


def read_geometric(data: Any, roles: Roles) -> Dataset:
    return _dataset(*_arrays(data), roles)


def read_geometric_graphs(graphs: Iterable[Any], roles: Roles) -> Dataset:
    """Join them as a `Batch` would. What only some of them have is not used."""
    counts, members, unread = zip(*map(_arrays, graphs), strict=True)
    offsets = np.cumsum([0, *counts])
    is_on_nodes = all(len(each.get("y", ())) == n for each, n in zip(members, counts, strict=True))
    for arrays, offset in zip(members, offsets, strict=False):
        arrays["edge_index"] = (arrays["edge_index"] + offset).T
        if "y" in arrays and arrays["y"].ndim == 1 and not is_on_nodes:
            arrays["y"] = arrays["y"][None]
    joined, left_out = {"ptr": offsets}, list(unread[0])
    for name in dict.fromkeys(name for arrays in members for name in arrays):
        parts = [arrays[name] for arrays in members if name in arrays]
        if len(parts) == len(members) and len({part.shape[1:] for part in parts}) == 1:
            joined[name] = np.concatenate(parts)
        else:
            left_out.append(name)
    joined["edge_index"] = joined["edge_index"].T
    return _dataset(int(offsets[-1]), joined, left_out, roles)


def _dataset(count: int, arrays: Arrays, unread: list[str], roles: Roles) -> Dataset:
    """Each step takes the arrays that it reads, and a note lists those that are left."""
    arc_count = arrays["edge_index"].shape[1]
    check_size(count)
    offsets, y = arrays.pop("ptr", np.zeros(0)), arrays.pop("y", None)
    graph = _with_masks(_with_features(_structure(arrays, count), arrays), arrays)
    graph = _with_other_attributes(graph, arrays, roles)

    graphs = max(len(offsets) - 1, 1)
    of_graphs = _Labels(pd.DataFrame(index=range(graphs)))
    if y is not None and len(y) == count:
        table, target, numeric_target = labels_of(y)
        nodes = graph.nodes.assign(**table.set_axis(graph.nodes.index))
        graph = replace(graph, nodes=nodes, target=target, numeric_target=numeric_target)
    elif y is not None and len(y) == graphs > 1:
        of_graphs = labels_of(y)
    elif y is not None and len(y) in (graphs, arc_count):
        arrays["y"] = y  # Then y labels the whole graph or its edges, and not the nodes.
    elif y is not None:
        raise UserError(
            f"y has {len(y):,} entries for {count:,} nodes; give one for each node, with −1 "
            "where a node has no class."
        )
    if unused := [*arrays, *unread]:
        graph = replace(graph, notes=(*graph.notes, f"Attributes not used: {listed(unused)}."))
    return GraphSet(graph, offsets, *of_graphs) if graphs > 1 else graph


def labels_of(y: NDArray[Any]) -> _Labels:
    """Classes keep their numbers, which are those of a model's outputs."""
    y = y.reshape(len(y), -1)
    if y.dtype.kind not in "biuf":
        return _Labels(pd.DataFrame({"y": y[:, 0]}, dtype="str"), "y")
    is_binary = bool(np.isin(y[~np.isnan(y)], (-1, 0, 1)).all())
    if y.shape[1] > 1:
        table = pd.DataFrame(y.astype(float)).add_prefix("y ")
        if not is_binary:
            return _Labels(table, numeric_target=",".join(table))
        ones = (y == 1).sum(axis=1)
        if ones.max() > 1:  # Several labels on one row are neither classes nor amounts.
            return _Labels(table)
        return _classes(np.where(ones, (y == 1).argmax(axis=1), -1), y.shape[1])

    column = pd.Series(y[:, 0], dtype=float, name="y")
    if set(column.dropna()) == {-1, 1}:
        return _classes(column.clip(lower=0), 2)
    is_numbering = y.dtype.kind != "f" and column.max() < MAX_CLASSES and not is_quantity(column)
    if is_binary or is_numbering:
        return _classes(column, int(column.fillna(-1).max()) + 1)
    return _Labels(column.to_frame(), numeric_target="y")


def _classes(numbers: ArrayLike, count: int) -> _Labels:
    return _Labels(pd.DataFrame({"y": numbered_classes(numbers, count)}), "y")


def _arrays(data: Any) -> tuple[int, Arrays, list[str]]:
    """Return the number of nodes, the attributes that may have a role, and the others' names.

    Those are not copied, as they may be large. `from_networkx` leaves words in lists.
    """
    arrays, unread = {"edge_index": edge_index_of(data)}, []
    for name, value in data.to_dict().items():
        is_list = isinstance(value, list | tuple) and (name == "y" or all(map(np.isscalar, value)))
        is_label = name == "y" and np.isscalar(value)
        if name in _BOOKKEEPING + _EDGES or not (is_list or is_label or hasattr(value, "shape")):
            continue
        if is_list or name in _MATRICES or tuple(value.shape[1:]) in ((), (1,)):
            arrays[name] = as_array(value)
        else:
            unread.append(name)
    if getattr(data, "edge_index", None) is not None:
        return int(data.num_nodes), arrays, unread
    if (weights := arcs_of_matrix(data)[1]) is not None and (weights != 1).any():
        arrays["edge_weight"] = weights
    count = int(data.num_nodes)
    if "adj" in data and "mask" in arrays:  # `ToDense` pads every graph to one size.
        mask = arrays.pop("mask")
        count = int(mask.sum())
        arrays |= {
            k: arrays[k][mask] for k in ("x", "y", "pos") if len(arrays.get(k, ())) == len(mask)
        }
    return count, arrays, unread


def _structure(arrays: Arrays, count: int) -> Graph:
    arcs = arrays.pop("edge_index").T
    if arcs.size and not 0 <= arcs.min() <= arcs.max() < count:
        raise UserError(f"edge_index names a node beyond the graph's {count:,}; mend it.")
    name = next(
        (name for name in _WEIGHTS if name in arrays and _are_weights(arrays, name, arcs)), ""
    )
    weights = arrays.pop(name).ravel() if name else None
    notes = [f"Read {name!r} as the weights."] if name else []
    return graph_of_arcs(count, arcs, weights, notes)


def _are_weights(arrays: Arrays, name: str, arcs: Integers) -> bool:
    """An `edge_attr` with zeros numbers kinds of edge. As a weight, a 0 would delete its edge."""
    array = arrays[name]
    if array.shape not in ((len(arcs),), (len(arcs), 1)) or array.dtype.kind not in "biuf":
        return False
    return name != "edge_attr" or bool(array.all())


def _with_features(graph: Graph, arrays: Arrays) -> Graph:
    count = graph.node_count
    if "x" in arrays:
        features = np.nan_to_num(arrays.pop("x").reshape(count, -1).astype(np.float32))
        graph = replace(graph, features=csr_array(features))
    if "pos" in arrays and arrays["pos"].shape == (count, 2) and np.isfinite(arrays["pos"]).all():
        graph = replace(graph, positions=arrays.pop("pos").astype(float))
    return graph


def _with_masks(graph: Graph, arrays: Arrays) -> Graph:
    masks = {part: arrays.pop(name) for part, name in _MASKS.items() if name in arrays}
    if not masks:
        return graph
    if wrong := [_MASKS[part] for part, mask in masks.items() if len(mask) != graph.node_count]:
        raise UserError(f"{wrong[0]} does not have one entry for each node; give a Boolean mask.")
    return with_masks(graph, masks)


def _with_other_attributes(graph: Graph, arrays: Arrays, roles: Roles) -> Graph:
    """Any other value for each node is a column, as in a node table. `x` stays the only input."""
    count = graph.node_count
    names = [
        name
        for name, array in arrays.items()
        if len(array) == array.size == count and not name.startswith("edge")
        if name not in graph.splits
    ]
    if not names:
        return graph
    table = pd.DataFrame({name: arrays.pop(name).ravel() for name in names}, graph.nodes.index)
    if graph.features is not None:
        roles = replace(roles, features=roles.features or NONE)
    draft = Draft(graph, "The graph", as_cells(table), keeps_order=True)
    return with_roles(draft, replace(roles, name=roles.name or NONE))
