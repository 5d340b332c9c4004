"""The raw folder of the Open Graph Benchmark (Hu et al. 2020): one graph, or a set of them."""

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import is_quantity
from gcnviz.graphs.conventions import MAX_EDGES, node_table
from gcnviz.graphs.graph import Dataset, GraphSet, Integers
from gcnviz.sources.files.containers.archives import Folder, unpacked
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
from gcnviz.sources.files.tables.vectors import with_features

_NEEDED = ("edge", "num-node-list", "num-edge-list")
_OPTIONAL = ("node-feat", "node-label", "graph-label")


def is_ogb(folder: Folder) -> bool:
    return any(_part(file) in _NEEDED[1:] for file in folder.files)


def read_ogb(folder: Folder) -> Dataset:
    parts = _parts(folder)
    sizes = whole_numbers_in(parts["num-node-list"], 1).ravel()
    if (sizes < 1).any():
        raise wrong_row(parts["num-node-list"], sizes < 1, "has a graph without nodes")
    count = sum(sizes.tolist())
    check_declared(parts["num-node-list"], count)
    offsets = np.r_[0, np.cumsum(sizes)]

    labels, target, numeric_target = _labels(parts.get("node-label"), count, "node")
    unused = [file for file in folder.files if _part(file) not in parts]
    union = union_of(
        labels.set_axis(node_table(count).index),
        _arcs(parts, sizes, offsets),
        unused,
        target=target,
        numeric_target=numeric_target,
    )
    if file := parts.get("node-feat"):
        union = with_features(union, numbers_in(file, count, "node"), file.name)
    if len(sizes) == 1:
        return union
    return GraphSet(union, offsets, *_labels(parts.get("graph-label"), len(sizes), "graph"))


def _part(file: File) -> str:
    return file.name.lower().removesuffix(".gz").removesuffix(".csv")


def _parts(folder: Folder) -> dict[str, File]:
    parts = {}
    for file in folder.files:
        if _part(file) in _NEEDED + _OPTIONAL and isinstance(plain := unpacked(file), File):
            if _part(file) in parts:
                raise UserError(f"{folder.name} has {file.name} twice; give one graph or set.")
            check_lines(plain, 2 * MAX_EDGES)
            parts[_part(file)] = plain
    if lacking := [name for name in _NEEDED if name not in parts]:
        raise UserError(f"{folder.name} lacks {lacking[0]}.csv; add that file.")
    return parts


def _arcs(parts: dict[str, File], sizes: Integers, offsets: Integers) -> Integers:
    """Each graph numbers its own nodes from 0."""
    arcs = whole_numbers_in(parts["edge"], 2)
    counts = whole_numbers_in(parts["num-edge-list"], 1).ravel()
    if len(counts) != len(sizes) or (counts < 0).any() or sum(counts.tolist()) != len(arcs):
        raise parts["num-edge-list"].error(
            f"does not share the {len(arcs):,} edges among the {len(sizes):,} graphs; mend it"
        )
    owners = np.repeat(np.arange(len(sizes)), counts)
    if (outside := ((arcs < 0) | (arcs >= sizes[owners, None])).any(axis=1)).any():
        raise wrong_row(parts["edge"], outside, "names a node that its graph does not have")
    return np.asarray(arcs + offsets[owners, None])


def _labels(file: File | None, rows: int, noun: str) -> tuple[pd.DataFrame, str, str]:
    """Return the labels, the column of classes to predict, and else those of numbers."""
    if file is None:
        return pd.DataFrame(index=range(rows)), "", ""
    # An empty line is a missing label.
    lines = (line or "nan" for line in file.text.splitlines()[:rows])
    is_short = file.text.strip().count("\n") < rows
    values = numbers_in(File.of_text(file.name, "\n".join(lines)) if is_short else file, rows, noun)
    table = titled(values, "label")
    if table.empty:
        return pd.DataFrame(index=range(rows)), "", ""
    if any(is_quantity(table[title]) for title in table):
        return table, "", ",".join(table)
    return as_labels(table), table.columns[0], ""
