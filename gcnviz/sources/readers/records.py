"""A graph from a record of attributes for each node and each edge, as most formats give them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gcnviz.errors import counted
from gcnviz.graphs.conventions import build_graph, check_size, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.attributes import edge_attributes, with_attributes
from gcnviz.sources.readers.edge_list import read_weights
from gcnviz.sources.readers.roles import NO_WEIGHT, Roles
from gcnviz.sources.readers.tables import column_named, is_numeric, key
from gcnviz.sources.readers.text import File

Record = Mapping[Any, Any]
_VECTORS = ("x", "features", "feature", "feat")


@dataclass(frozen=True)
class Records:
    nodes: Mapping[Hashable, Record]
    edges: Sequence[tuple[Hashable, Hashable, Record]]
    is_directed: bool = False

    @classmethod
    def of_networkx(cls, graph: Any) -> Self:
        node, edge = (
            found if isinstance(found := graph.graph.get(f"{noun}_default"), dict) else {}
            for noun in ("node", "edge")
        )
        return cls(
            {name: node | data for name, data in graph.nodes(data=True)},
            [(start, end, edge | data) for start, end, data in graph.edges(data=True)],
            graph.is_directed(),
        )


def graph_of_records(
    file: File, records: Records, roles: Roles, *, keeps_ids: bool = False
) -> Graph:
    """An end of an edge that is not among the nodes becomes one."""
    nodes = dict(records.nodes)
    undeclared = {end: None for edge in records.edges for end in edge[:2] if end not in nodes}
    nodes |= {name: {} for name in undeclared}
    if not nodes:
        raise file.error("has no nodes; choose a file with a graph in it")
    check_size(len(nodes))
    notes = [f"Added {counted(len(undeclared), 'node')} that only edges name."] * bool(
        undeclared and records.nodes
    )

    attributes, ids = (
        _as_text(list(nodes.values()), notes),
        pd.Series([str(node) for node in nodes]),
    )
    names = ids if keeps_ids else _real_names(attributes, ids)
    if not names.is_unique:
        raise file.error(f"has two nodes called {names[names.duplicated()].iloc[0]!r}; rename one")
    if names is not ids:
        attributes = attributes.drop(columns=names.name).assign(id=attributes.get("id", ids))

    columns = _as_text([data for *_, data in records.edges], notes)
    columns.index += 1
    weight = _weight_attribute(file, columns, roles)
    if unused := [repr(column) for column in columns if column not in (weight, "id")]:
        notes.append(f"Edge attributes kept, not as weights: {', '.join(unused[:8])}.")
    number = {node: place for place, node in enumerate(nodes)}
    graph = build_graph(
        node_table(names),
        [(number[start], number[end]) for start, end, _ in records.edges],
        read_weights(file, columns[weight], by_line=False) if weight else None,
        directed=records.is_directed,
        notes=notes,
        **edge_attributes(columns.drop(columns="id", errors="ignore"), weight),
    )
    graph = _with_vectors(graph, list(nodes.values()))
    return with_attributes(graph, attributes.set_axis(graph.nodes.index))


def _real_names(attributes: pd.DataFrame, ids: pd.Series) -> pd.Series:
    """Ids are often only serial numbers, with the real names in an attribute."""
    for column in filter(None, (column_named(list(attributes), [n]) for n in ("name", "label"))):
        if attributes[column].is_unique and (attributes[column] != "").all():
            return attributes[column]
    return ids


def _weight_attribute(file: File, columns: pd.DataFrame, roles: Roles) -> str | None:
    if key(roles.weight) == NO_WEIGHT:
        return None
    weight = column_named(
        list(columns), [key(roles.weight)] if roles.weight else ["weight", "value"]
    )
    if roles.weight and not weight:
        raise file.error(f"has no edge attribute {roles.weight!r}; set weight to one that it has")
    is_text = (
        weight and key(weight) == "value" and not (roles.weight or is_numeric(columns[weight]))
    )
    return None if is_text else weight


def _with_vectors(graph: Graph, records: list[Record]) -> Graph:
    """A list of numbers under one of the usual names is the node's row of the feature matrix."""
    for name in _VECTORS:
        try:
            rows = np.array([record[name] for record in records], dtype=np.float32)
        except (KeyError, TypeError, ValueError, OverflowError):
            continue
        if rows.ndim == 2 and rows.size and np.isfinite(rows).all():
            notes = (*graph.notes, f"Read the lists in {name!r} as features.")
            return replace(graph, features=csr_array(rows), notes=notes)
    return graph


def _as_text(records: list[Record], notes: list[str]) -> pd.DataFrame:
    """Flatten attributes to text, so that they are typed by the same rules as a table's cells."""
    nested: dict[str, None] = {}

    def flat(record: Record) -> dict[str, str]:
        cells = {}
        for name, value in ({**_place(record), **record}).items():
            if isinstance(value, str | int | float | np.generic):
                cells[str(name)] = str(value).strip()
            elif value is not None and name not in (*_VECTORS, "graphics", "position", "pos"):
                nested[repr(name)] = None
        return cells

    table = pd.DataFrame([flat(record) for record in records], range(len(records)), dtype=str)
    if nested:
        notes.append(
            f"Attributes that hold more than one value are not columns: {', '.join([*nested][:8])}."
        )
    return table.fillna("")


def _place(record: Record) -> Record:
    """GML has coordinates under `graphics`, Cytoscape under `position`, networkx under `pos`."""
    place = record.get("graphics", record.get("position", record.get("pos")))
    if isinstance(place, dict):
        return {axis: place[axis] for axis in "xy" if axis in place}
    return (
        dict(zip("xy", place, strict=False)) if isinstance(place, list | tuple | np.ndarray) else {}
    )
