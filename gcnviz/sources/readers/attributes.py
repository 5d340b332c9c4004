"""Node attributes, from a table or a graph file: which is the class, and which are features."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.errors import counted
from gcnviz.graphs.columns import MAX_CLASSES, class_columns
from gcnviz.graphs.conventions import check_size
from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.tables import (
    as_numbers,
    case_twins,
    column_named,
    comma_notes,
    is_missing,
    is_numeric,
    key,
    read_table,
)
from gcnviz.sources.readers.text import File

_NAME_COLUMNS = ("id", "nodeid", "node", "name", "nodename", "vertex", "key")
_CLASS_COLUMNS = (
    *("class", "label", "target", "community", "category", "group", "club", "cluster"),
    *("modularityclass", "gt", "type", "y", "value"),
)
_DRAWING_COLUMNS = ("color", "colour", "shape", "shapetype", "fill", "graphics")
_SPLIT_PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def rows_by_name(file: File, graph: Graph) -> tuple[pd.DataFrame, list[str]]:
    """Read a table's cells, indexed by the column that names the graph's nodes, with notes."""
    known = set(graph.names)

    def names_columns(row: list[str]) -> bool:
        titles = column_named(row, _NAME_COLUMNS + _CLASS_COLUMNS[:4])
        return titles is not None and len(row) > 1 and row[0] not in known

    table = read_table(file, names_columns)
    if not table.has_header and len(table.cells) and table.cells.iloc[0, 0] not in known:
        table = read_table(file, names_columns, header=True)
    cells = table.cells
    if not table.has_header and cells.shape[1] == 2:
        cells = cells.set_axis(["name", "class"], axis=1)

    matches = cells.apply(lambda column: column.drop_duplicates().isin(known).sum())
    # A titled column of names wins over a row number or an age that happens to match as well.
    fair = list(matches.index[(matches > 0) & (2 * matches >= matches.max())]) if len(cells) else []
    name = column_named(fair, _NAME_COLUMNS)
    if name is None and fair and 2 * matches.max() >= min(len(cells), len(known)):
        name = matches.idxmax()
    if name is None:
        raise file.error(
            f"names few or none of the graph's nodes, such as {graph.names[0]!r}; "
            "remove it, or give it a column of the names that the edges use"
        )
    cells = cells[(cells != cells.columns).any(axis=1)].drop_duplicates()
    if (blank := cells[name] == "").any():
        raise file.error("has no node name; name the node or delete the row", blank.idxmax())
    if (repeated := cells[name].duplicated()).any():
        line = repeated.idxmax()
        raise file.error(f"describes {cells[name][line]!r} a second time; keep one row", line)

    notes = [*table.notes, f"Matched {file.name} to the nodes by {name!r}."]
    return cells.set_index(name).rename_axis(None), notes


def with_node_table(graph: Graph, file: File) -> Graph:
    """Join a node table to the graph by name. A node that only the table has is a lone node."""
    described, notes = rows_by_name(file, graph)
    lone = described.index.difference(graph.nodes.index, sort=False)
    check_size(graph.node_count + len(lone))
    if len(lone):
        notes.append(f"{file.name} adds {counted(len(lone), 'node')} with no edges.")
    if absent := len(graph.nodes.index.difference(described.index)):
        notes.append(f"{file.name} has no row for {counted(absent, 'node')}.")
    if len(lone):
        features = graph.features
        if features is not None:
            features = features.copy()
            features.resize(graph.node_count + len(lone), features.shape[1])
        nodes = graph.nodes.reindex(graph.nodes.index.append(lone))
        graph = replace(graph, nodes=nodes, features=features, positions=None)
    return with_attributes(replace(graph, notes=(*graph.notes, *notes)), described)


def with_attributes(graph: Graph, cells: pd.DataFrame) -> Graph:
    """Add columns of text, indexed by node name, and give each its role."""
    cells = cells.reindex(graph.nodes.index).fillna("")
    notes: list[str] = []
    columns = pd.DataFrame({name: _typed(cells[name], notes) for name in cells}, index=cells.index)
    free = list(columns)

    def take(column: str | None, role: str) -> str:
        if column is not None:
            free.remove(column)
            notes.append(f"Read {column!r} as {role}.")
        return column or ""

    positions = graph.positions
    for names in (("x", "y"), ("longitude", "latitude"), ("lon", "lat")):
        axes = [column_named(free, [name]) for name in names]
        if all(axis and _is_complete_number(columns[axis]) for axis in axes):
            free = [column for column in free if column not in axes]
            if not columns[axes].duplicated().mean() > 0.5:
                positions = columns[axes].to_numpy(dtype=float)
                notes.append(f"Read {axes[0]!r} and {axes[1]!r} as positions.")
            break

    masks = {
        c: _SPLIT_PARTS[part] for c in free if (part := key(c).removesuffix("mask")) in _SPLIT_PARTS
    }
    if len(masks) > 1 and "train" in masks.values() and "split" not in columns:
        is_set = [cells[column].str.lower().isin(["1", "1.0", "true", "yes"]) for column in masks]
        columns["split"] = np.select(is_set, list(masks.values()), "")
        free = [*(column for column in free if column not in masks), "split"]
    split = take(next((c for c in free if _is_split(columns[c])), None), "the split")
    if split:
        columns[split] = columns[split].str.lower().map(_SPLIT_PARTS)

    possible = [column for column in free if _could_be_classes(columns[column], column)]
    textual = [column for column in possible if columns[column].dtype != float]
    guess = column_named(possible, _CLASS_COLUMNS) or (textual[0] if len(textual) == 1 else None)
    target = take(guess, "the class")
    if (
        target
        and columns[target].dtype == float
        and {-1, 0} <= set(columns[target])
        and columns[target].min() == -1
    ):
        columns[target] = columns[target].mask(columns[target] == -1)
        notes.append(f"Read −1 in {target!r} as no class.")
    if all(channel in map(key, free) for channel in "rgb"):
        free = [column for column in free if key(column) not in ("r", "g", "b")]
        notes.append("Left out the colour in 'r', 'g' and 'b'.")

    features = [column for column in free if _is_feature(columns[column], column)]
    if features:
        notes.append(f"Node features: {_listed(features)}.")
    if unused := [column for column in free if column not in features]:
        notes.append(f"Node columns not used as features: {_listed(unused)}.")
    kept = graph.nodes.drop(columns=list(columns), errors="ignore")
    return replace(
        graph,
        nodes=pd.concat([kept, columns], axis=1),
        feature_columns=(*(c for c in graph.feature_columns if c in kept), *features),
        target=target or graph.target,
        splits=(split,) if split else tuple(each for each in graph.splits if each in kept),
        positions=positions,
        notes=(*graph.notes, *notes),
    )


def edge_attributes(cells: pd.DataFrame, weight: str | None) -> dict[str, Any]:
    """Return the arguments of `build_graph` that keep an edge table's other columns."""
    kept = cells.drop(columns=["weight"] if weight == "weight" else [])
    columns = pd.DataFrame({name: _typed(kept[name], []) for name in kept}, index=kept.index)
    classes = column_named(class_columns(columns), ("sign", "class", "label", "type", "relation"))
    return {"columns": columns, "edge_target": classes or "", "weight_column": weight or ""}


def _typed(cells: pd.Series, notes: list[str]) -> pd.Series:
    """A column is numbers if all that is written in it is, and otherwise text."""
    missing = is_missing(cells)
    if is_numeric(cells):
        numbers = as_numbers(cells)
        if (odd := cells[~missing & ~np.isfinite(numbers)]).empty:
            notes += comma_notes(cells)
            return numbers
        notes.append(f"Read {cells.name!r} as text, because {odd.index[0]!r} has {odd.iloc[0]!r}.")
    words = cells.mask(missing & (cells.str.lower() != "none"))
    if len(twins := case_twins(words)):
        notes.append(f"In {cells.name!r}, {twins.iloc[0]!r} is the same in any letter case.")
        spellings = words.value_counts().index.to_series()
        return words.str.lower().map(spellings.groupby(spellings.str.lower()).first())
    return words


def _is_complete_number(column: pd.Series) -> bool:
    return bool(column.dtype == float and column.notna().all())


def _is_split(column: pd.Series) -> bool:
    if column.dtype == float:
        return False
    parts = column.dropna().str.lower()
    known = set(parts.map(_SPLIT_PARTS).dropna())
    return bool(len(parts) and (parts.isin(_SPLIT_PARTS).all() or {"train"} < known))


def _could_be_classes(column: pd.Series, name: str) -> bool:
    values = column.dropna()
    is_whole = column.dtype != float or bool((values % 1 == 0).all())
    # A value for every node that no two share is a name. A few lone labels are still classes.
    is_names = values.is_unique and len(values) == len(column) > 2 and key(name) != "class"
    return (
        is_whole
        and not is_names
        and 0 < values.nunique() <= MAX_CLASSES
        and key(name) not in _DRAWING_COLUMNS
    )


def _is_feature(column: pd.Series, name: str) -> bool:
    if key(name) in (*_NAME_COLUMNS, *_DRAWING_COLUMNS, "label", "column1", "index"):
        return False
    distinct = column.nunique()
    return bool(distinct > 1 and (column.dtype == float or distinct <= min(50, column.count() / 2)))


def _listed(columns: list[str]) -> str:
    more = f" and {len(columns) - 8:,} more" if len(columns) > 8 else ""
    return ", ".join(map(repr, columns[:8])) + more
