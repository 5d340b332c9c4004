"""Node attributes, from a table or a graph file: which is the class, and which are features."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import MAX_CLASSES, class_columns, is_quantity
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.sources.files.roles.choices import Roles, chosen, is_none, parted
from gcnviz.sources.files.roles.identifiers import is_identifier
from gcnviz.sources.files.roles.split_columns import find_split, read_split
from gcnviz.sources.files.tables.cells import (
    as_cells,
    as_numbers,
    case_twins,
    column_named,
    decimal_mark_notes,
    is_missing,
    is_numeric,
    key,
    listed,
    plain_numbers,
)
from gcnviz.sources.files.tables.vectors import VECTOR_NAMES, matrix_of_cells, with_features

NAME_COLUMNS = ("id", "nodeid", "node", "name", "nodename", "vertex", "key", "sharedname")
CLASS_COLUMNS = (
    *("class", "label", "target", "community", "category", "group", "club", "cluster"),
    *("modularityclass", "gt", "gnd", "labels", "nodelabels", "type", "y", "value"),
)
_AXES = (("x", "y"), ("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"), ("long", "lat"))
_DRAWING_COLUMNS = ("color", "colour", "shape", "shapetype", "fill", "graphics", "selected")
_SERIAL_COLUMNS = ("column1", "index", "suid", "fileid")


def with_attributes(graph: Graph, cells: pd.DataFrame, roles: Roles) -> Graph:
    """Add columns of text, indexed by node name, and guess the role of each."""
    cells = cells.reindex(graph.nodes.index, fill_value="")
    vectors = column_named(list(cells), VECTOR_NAMES)
    if vectors and (matrix := matrix_of_cells(cells[vectors])) is not None:
        graph, cells = with_features(graph, matrix, repr(vectors)), cells.drop(columns=vectors)
    notes: list[str] = []
    columns = pd.DataFrame({name: _typed(cells[name], notes) for name in cells}, index=cells.index)
    free = list(columns)

    for names in _AXES:
        axes = [column_named(free, [name]) for name in names]
        if all(axis and _is_complete_number(columns[axis]) for axis in axes):
            free = [column for column in free if column not in axes]
            graph = with_positions(graph, columns[axes].to_numpy(), f"{axes[0]!r} and {axes[1]!r}")
            break

    # A column that the user has given a role is not open to guesses.
    free = [column for column in free if not roles.split or key(column) != key(roles.split)]
    named = {key(title) for title in (roles.label, *parted(roles.target), *parted(roles.features))}
    guessable = [column for column in free if key(column) not in named]
    if split := None if roles.split else find_split(columns[guessable]):
        columns[split.title] = split.parts
        free = [column for column in free if column not in (*split.columns, split.title)]
        read = split.columns if split.title not in split.columns else [split.title]
        notes.append(f"Read {listed(read)} as the split.")

    target, numeric_target = _guess_target(columns[free])
    if numeric_target:
        notes.append(f"Read {numeric_target!r} as a number to predict.")
    if set("rgb") <= set(map(key, free)):
        free = [column for column in free if key(column) not in ("r", "g", "b")]

    features = []
    for name in free:
        if name in (target, numeric_target):
            continue
        # As text an identifier is left out, or if many nodes share each value, is a category.
        column = columns[name]
        if is_identifier(column):
            column = as_cells(column.to_frame())[name].mask(column.isna())
        if _is_feature(column, name):
            columns[name] = column
            features.append(name)
    kept = graph.nodes.drop(columns=list(columns), errors="ignore")
    return replace(
        graph,
        nodes=pd.concat([kept, columns], axis=1),
        feature_columns=(*(c for c in graph.feature_columns if c in kept), *features),
        target=target or (graph.target if graph.target in kept else ""),
        numeric_target=numeric_target or graph.numeric_target,
        splits=(split.title,) if split else tuple(each for each in graph.splits if each in kept),
        notes=(*graph.notes, *notes),
    )


def with_positions(graph: Graph, positions: Floats, origin: str) -> Graph:
    """Programs write the same place for every node that has none, and that is no layout."""
    if not np.isfinite(positions).all() or pd.DataFrame(positions).duplicated().mean() > 0.5:
        return graph
    notes = (*graph.notes, f"Read {origin} as positions.")
    return replace(graph, positions=positions.astype(float), notes=notes)


def with_roles(graph: Graph, roles: Roles, owner: str) -> Graph:
    """Put the user's split, label and features in place of the guesses, and note them."""
    if roles.split:
        graph = _with_split(graph, roles.split, owner)
    if roles.label:
        graph = _with_label(graph, roles.label, owner)
    nodes, target, titles = graph.nodes, graph.target, list(graph.nodes)
    features = list(graph.feature_columns)
    if roles.features:
        named = (chosen(owner, titles, each, "node column") for each in parted(roles.features))
        features = [column for column in dict.fromkeys(named) if column != target]

    notes = [f"Read {target!r} as the class."] * bool(target)
    is_numbered = target and nodes[target].dtype == float and (nodes[target] == 0).any()
    if is_numbered and nodes[target].min() == -1:
        nodes = nodes.assign(**{target: nodes[target].mask(nodes[target] == -1)})
        notes.append(f"Read −1 in {target!r} as no class.")
    if features:
        notes.append(f"Node features: {listed(features)}.")
    used = {*features, target, graph.numeric_target, *graph.splits}
    spared = {
        "id",
        "fileid",
        *(axis for axes in _AXES for axis in axes if graph.positions is not None),
    }
    if unused := [title for title in titles if title not in used and key(title) not in spared]:
        notes.append(f"Node columns not used as features: {listed(unused)}.")
    said = tuple(dict.fromkeys([*graph.notes, *notes]))
    return replace(graph, nodes=nodes, feature_columns=tuple(features), notes=said)


def _with_split(graph: Graph, choice: str, owner: str) -> Graph:
    if is_none(choice):
        return replace(graph, splits=())
    title = chosen(owner, list(graph.nodes), choice, "node column")
    return replace(
        graph,
        nodes=graph.nodes.assign(**{title: read_split(graph.nodes[title])}),
        feature_columns=tuple(column for column in graph.feature_columns if column != title),
        target="" if graph.target == title else graph.target,
        splits=(title,),
        notes=(*graph.notes, f"Read {title!r} as the split."),
    )


def _with_label(graph: Graph, choice: str, owner: str) -> Graph:
    """The column that was the class becomes an ordinary one. Measurements are for regression."""
    label = "" if is_none(choice) else chosen(owner, list(graph.nodes), choice, "node column")
    if label and label == graph.target:
        return graph
    features = [column for column in graph.feature_columns if column != label]
    if graph.target and _is_feature(graph.nodes[graph.target], graph.target):
        features.append(graph.target)
    splits = tuple(split for split in graph.splits if split != label)
    graph = replace(graph, target="", feature_columns=tuple(features), splits=splits)
    if not label:
        return replace(graph, numeric_target="")
    if _is_few_and_whole(graph.nodes[label]):
        return replace(graph, target=label)
    if graph.nodes[label].dtype != float or graph.nodes[label].isna().all():
        raise UserError(
            f"{owner} has {graph.nodes[label].nunique():,} different values in {label!r}; "
            f"choose a label with 1 to {MAX_CLASSES}."
        )
    notes = (*graph.notes, f"Read {label!r} as a number to predict.")
    return replace(graph, numeric_target=label, notes=notes)


def edge_attributes(cells: pd.DataFrame, weight: str | None) -> dict[str, Any]:
    """Return the arguments of `build_graph` that keep an edge table's other columns."""
    kept = cells.drop(columns=["weight"] if weight == "weight" else [])
    columns = pd.DataFrame({name: _typed(kept[name], []) for name in kept}, index=kept.index)
    classes = column_named(class_columns(columns), ("sign", "class", "label", "type", "relation"))
    return {"columns": columns, "edge_target": classes or "", "weight_column": weight or ""}


def _typed(cells: pd.Series, notes: list[str]) -> pd.Series:
    """A column is numbers if all that is written in it is, and otherwise text."""
    # A postal code such as 02134 is not a quantity.
    is_code = cells.str.fullmatch(r"0\d+").any()
    if (
        not is_code
        and (numbers := plain_numbers(cells)) is not None
        and not np.isinf(numbers).any()
    ):
        return numbers
    missing = is_missing(cells)
    if not is_code and is_numeric(cells):
        numbers = as_numbers(cells)
        if (odd := cells[~missing & ~np.isfinite(numbers)]).empty:
            notes += decimal_mark_notes(cells)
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


def _is_few_and_whole(column: pd.Series) -> bool:
    return not is_quantity(column) and 0 < column.nunique() <= MAX_CLASSES


def _guess_target(columns: pd.DataFrame) -> tuple[str, str]:
    """Return the column of classes, or else the column of numbers to predict, or neither."""
    named = [c for c in columns if key(c) in CLASS_COLUMNS or columns[c].dtype != float]
    possible = [column for column in named if _could_be_classes(columns[column], column)]
    if target := column_named(possible, CLASS_COLUMNS):
        return target, ""
    amounts = [column for column in named if is_quantity(columns[column])]
    has_x = column_named(list(columns), ["x"]) is not None
    if numeric_target := column_named(amounts, ["target"] if has_x else ["target", "y"]):
        return "", numeric_target
    textual = [column for column in possible if columns[column].dtype != float]
    return textual[0] if len(textual) == 1 else "", ""


def _could_be_classes(column: pd.Series, name: str) -> bool:
    # Values that hardly any two nodes share are names. A few lone labels are still classes.
    distinct = column.nunique()
    is_names = distinct == len(column) > 2 or distinct > max(20, 0.8 * column.count())
    is_names &= key(name) != "class"
    return _is_few_and_whole(column) and not is_names and key(name) not in _DRAWING_COLUMNS


def _is_feature(column: pd.Series, name: str) -> bool:
    if key(name) in (*NAME_COLUMNS, *_DRAWING_COLUMNS, *_SERIAL_COLUMNS, "label"):
        return False
    distinct = column.nunique()
    return bool(distinct > 1 and (column.dtype == float or distinct <= min(50, column.count() / 2)))
