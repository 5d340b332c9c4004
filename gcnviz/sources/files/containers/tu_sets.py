"""A set of graphs in the format of TUDataset (Morris et al. 2020): NAME_A.txt and its kin."""

import re

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.conventions import MAX_EDGES, MAX_NODES, node_table
from gcnviz.graphs.graph import GraphSet, Integers
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.containers.graph_sets import (
    as_labels,
    numbers_in,
    titled,
    union_of,
    whole_numbers_in,
    wrong_row,
)
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_declared, check_lines

_PART = re.compile(
    r"(.*)_(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.(?:txt|csv)",
    re.IGNORECASE,
)


def is_tu_set(folder: Folder) -> bool:
    """A lone NAME_A.txt is an ordinary edge list, so it is the other parts that tell."""
    parts = (_PART.fullmatch(file.name) for file in folder.files)
    return any(part and part[2].lower().startswith("graph_") for part in parts)


def read_tu_set(folder: Folder) -> GraphSet:
    found = [(part, file) for file in folder.files if (part := _PART.fullmatch(file.name))]
    parts = {part[2].lower(): file for part, file in found}
    if len(parts) < len(found):
        raise UserError(f"{folder.name} holds several sets of graphs; give one at a time.")
    for needed in ("A", "graph_indicator"):
        if needed.lower() not in parts:
            raise UserError(f"{folder.name} lacks {found[0][0][1]}_{needed}.txt; add that file.")

    for kind, file in parts.items():
        check_lines(file, 2 * MAX_EDGES if kind == "a" or "edge" in kind else MAX_NODES)
    indicator = whole_numbers_in(parts["graph_indicator"], 1).ravel()
    check_declared(parts["graph_indicator"], len(indicator))
    numbers, owners = np.unique(indicator, return_inverse=True)
    arcs = _arcs(parts["a"], owners)
    # Each graph's nodes must be one block.
    order = np.argsort(owners, kind="stable")
    nodes = _described(parts, "node", len(owners), "label").iloc[order]
    union = union_of(
        nodes.set_axis(node_table(len(owners)).index),
        np.argsort(order)[arcs],
        [file for part, file in parts.items() if "edge" in part],
        feature_columns=tuple(nodes),
        target=_first_of_classes(nodes),
    )
    table = _described(parts, "graph", len(numbers), "class")
    values = ",".join(table.select_dtypes("number"))
    offsets = np.r_[0, np.cumsum(np.bincount(owners))]
    return GraphSet(union, offsets, table, _first_of_classes(table), values)


def _arcs(file: File, owners: Integers) -> Integers:
    arcs = whole_numbers_in(file, 2)
    if arcs.min() > 0:  # The format counts from 1, but some programs write it from 0.
        arcs = arcs - 1
    if (outside := ((arcs < 0) | (arcs >= len(owners))).any(axis=1)).any():
        cause = f"names a node beyond the {len(owners):,} of the graph indicator"
        raise wrong_row(file, outside, cause)
    if (crossing := owners[arcs[:, 0]] != owners[arcs[:, 1]]).any():
        way_out = "number the nodes from 1 through the whole set"
        raise wrong_row(file, crossing, "joins nodes of two different graphs", way_out)
    return np.asarray(arcs)


def _described(parts: dict[str, File], noun: str, rows: int, label_title: str) -> pd.DataFrame:
    """The labels and attributes of the nodes or of the graphs."""
    tables = [pd.DataFrame(index=range(rows))]
    if file := parts.get(f"{noun}_labels"):
        tables.append(as_labels(titled(numbers_in(file, rows, noun), label_title)))
    if file := parts.get(f"{noun}_attributes"):
        tables.append(titled(numbers_in(file, rows, noun), "attribute"))
    return pd.concat(tables, axis=1)


def _first_of_classes(table: pd.DataFrame) -> str:
    return next(iter(table.select_dtypes("category")), "")
