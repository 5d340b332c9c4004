"""A set of graphs in the format of TUDataset (Morris et al. 2020): NAME_A.txt and its kin."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.conventions import MAX_EDGES, MAX_NODES, build_graph, node_table
from gcnviz.graphs.graph import Floats, GraphSet, Integers
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_declared, check_lines

_PART = re.compile(
    r"(.*)_(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.(?:txt|csv)",
    re.IGNORECASE,
)


def is_tu_part(file: File) -> bool:
    """A lone NAME_A.txt is an ordinary edge list, so it is the other parts that tell."""
    found = _PART.fullmatch(file.name)
    return bool(found and found[2].lower().startswith("graph_"))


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
    numbers, owners = np.unique(_whole(parts["graph_indicator"], 1), return_inverse=True)
    check_declared(parts["graph_indicator"], len(owners))
    owners, arcs = owners.ravel(), _arcs(parts["a"], owners.ravel())
    nodes, table = (_described(parts, *each) for each in (("node", owners), ("graph", numbers)))
    # Each graph's nodes must be one block.
    order = np.argsort(owners, kind="stable")
    place = np.argsort(order)
    union = build_graph(
        node_table(len(owners), **{name: nodes[name].array[order] for name in nodes}),
        place[arcs],
        feature_columns=tuple(nodes),
        target="label" if "label" in nodes else "",
    )
    # The format lists every edge in both directions, so merging them is no news.
    notes = [note for note in union.notes if not note.startswith("Merged")]
    notes += [f"{file.name} is not used." for part, file in parts.items() if "edge" in part]
    values = [name for name in table if name != "label"]
    return GraphSet(
        replace(union, notes=tuple(notes)),
        np.r_[0, np.cumsum(np.bincount(owners))],
        table.rename(columns={"label": "class"}),
        "class" if "label" in table else "",
        ",".join(values),
    )


def _arcs(file: File, owners: Integers) -> Integers:
    arcs = _whole(file, 2)
    arcs = arcs - (arcs.min() > 0)
    if (outside := ((arcs < 0) | (arcs >= len(owners))).any(axis=1)).any():
        cause = f"names a node beyond the {len(owners):,} of the graph indicator; mend that row"
        raise file.error(cause, _line_of(file, int(outside.argmax())))
    if (crossing := owners[arcs[:, 0]] != owners[arcs[:, 1]]).any():
        cause = "joins nodes of two different graphs; number the nodes from 1 through the whole set"
        raise file.error(cause, _line_of(file, int(crossing.argmax())))
    return np.asarray(arcs)


def _described(parts: dict[str, File], noun: str, rows: Integers) -> pd.DataFrame:
    """The labels and attributes of the nodes or of the graphs."""
    columns: dict[str, object] = {}
    for kind in ("label", "attribute"):
        if (file := parts.get(f"{noun}_{kind}s")) is None:
            continue
        values = _whole(file, 1) if kind == "label" else _numbers(file)
        if len(values) != len(rows):
            cause = f"has {len(values):,} rows for {len(rows):,} {noun}s; give one row for each"
            raise file.error(cause)
        for k, column in enumerate(values.T, start=1):
            name = f"{kind} {k}" if values.shape[1] > 1 else kind
            columns[name] = pd.Categorical(column) if kind == "label" else column
    return pd.DataFrame(columns, index=range(len(rows)))


def _whole(file: File, width: int) -> Integers:
    values = _numbers(file)
    if values.shape[1] != width:
        raise file.error(f"has {values.shape[1]} numbers on a row; the format has {width}")
    if (wrong := ~((values == values.round()) & (abs(values) < 2**53)).all(axis=1)).any():
        raise file.error("lacks a whole number; mend that row", _line_of(file, int(wrong.argmax())))
    return values.astype(np.int64)


def _numbers(file: File) -> Floats:
    text = file.text.translate(str.maketrans(",;\t", "   "))
    try:
        values = pd.read_csv(io.StringIO(text), sep=r"\s+", header=None, dtype=float).to_numpy()
    except ValueError:
        cause = "is not rows of equally many numbers; the format has no titles or names"
        raise file.error(cause) from None
    if np.isinf(values).any():
        row = int(np.isinf(values).any(axis=1).argmax())
        raise file.error("has an infinite value; give a finite number", _line_of(file, row))
    return np.asarray(values)


def _line_of(file: File, row: int) -> int:
    return [n for n, line in enumerate(file.unix_text().split("\n"), 1) if line.strip(" ,;\t")][row]
