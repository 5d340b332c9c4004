"""A graph from a record of attributes for each node and each edge, as most formats give them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.errors import counted
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.sources.files.file import MAX_BYTES, File
from gcnviz.sources.files.formats.legend import Legend
from gcnviz.sources.files.limits import check_cells, check_declared
from gcnviz.sources.files.roles.choices import Roles, chosen, is_none
from gcnviz.sources.files.roles.node_columns import edge_attributes, with_attributes, with_positions
from gcnviz.sources.files.tables.cells import (
    as_numbers,
    column_named,
    is_numeric,
    key,
    listed,
    tidied,
)
from gcnviz.sources.files.tables.edge_list import read_weights
from gcnviz.sources.files.tables.vectors import VECTOR_NAMES, with_features

Record = Mapping[Any, Any]
Node = tuple[Hashable, Record]
Edge = tuple[Hashable, Hashable, Record]
_PLAIN = (str, int, float, np.generic)
# Where GML and networkx keep a node's coordinates.
_PLACES = ("graphics", "position", "pos")


class Fact(Enum):
    """Keys of a record that no attribute can have."""

    PLACE = auto()
    """A node's x and y, with y pointing up."""
    PLACE_ON_SCREEN = auto()
    """The same with y pointing down."""
    LINE = auto()
    """Where an edge is in the file."""


@dataclass(frozen=True, eq=False)
class Records:
    """What a graph file holds, with its attributes as text that has no role yet.

    Attributes:
        nodes: a row for each node, indexed by its id.
        edges: a row for each of `arcs`, indexed by its line if `by_line`, or else from 1.
        vectors: the name of an attribute that is a list of numbers, and those lists.
    """

    file: File
    nodes: pd.DataFrame
    arcs: Integers
    edges: pd.DataFrame
    is_directed: bool = False
    by_line: bool = False
    positions: Floats | None = None
    vectors: tuple[str, Floats] | None = None
    notes: tuple[str, ...] = ()
    legend: Legend | None = None


def records_of(
    file: File,
    nodes: Iterable[Node],
    edges: Sequence[Edge],
    *,
    is_directed: bool = False,
    defaults: Mapping[str, Record] | None = None,
    notes: Iterable[str] = (),
    legend: Legend | None = None,
) -> Records:
    """An end of an edge that is not among the nodes becomes one.

    `defaults` may have a record for "node" and one for "edge".
    """
    said, defaults = list(notes), defaults or {}
    by_id: dict[Hashable, Record] = {}
    repeats = 0
    for name, record in nodes:
        repeats += name in by_id
        by_id[name] = {**by_id[name], **record} if name in by_id else record
    if repeats:
        said.append(f"Merged {counted(repeats, 'repeated declaration')} of a node.")
    undeclared: dict[Hashable, Record] = {
        e: {} for edge in edges for e in edge[:2] if e not in by_id
    }
    if undeclared and by_id:
        said.append(f"Added {counted(len(undeclared), 'node')} that only edges name.")
    if not (by_id := by_id | undeclared):
        raise file.error("has no nodes; choose a file with a graph in it")
    check_declared(file, len(by_id), len(edges))

    described, number = list(by_id.values()), {name: place for place, name in enumerate(by_id)}
    vectors = _vectors(described)
    node_cells = _as_text(file, described, defaults.get("node", {}), said, vectors and vectors[0])
    edge_cells = _as_text(file, [edge[2] for edge in edges], defaults.get("edge", {}), said)
    lines = [edge[2].get(Fact.LINE, place) for place, edge in enumerate(edges, start=1)]
    return Records(
        file,
        node_cells.set_axis(pd.Index([str(name) for name in by_id], dtype=str)),
        np.array([(number[start], number[end]) for start, end, _ in edges], int).reshape(-1, 2),
        edge_cells.set_axis(lines),
        is_directed,
        bool(edges) and Fact.LINE in edges[0][2],
        _positions(described),
        vectors,
        tuple(said),
        legend,
    )


def records_of_networkx(file: File, graph: Any) -> Records:
    defaults = {noun: graph.graph.get(f"{noun}_default") for noun in ("node", "edge")}
    return records_of(
        file,
        graph.nodes(data=True),
        list(graph.edges(data=True)),
        is_directed=graph.is_directed(),
        defaults={noun: each for noun, each in defaults.items() if isinstance(each, dict)},
    )


def graph_of_records(records: Records, roles: Roles, *, keeps_ids: bool = False) -> Graph:
    file, legend, notes = records.file, records.legend, list(records.notes)
    nodes, columns = records.nodes, records.edges
    if not nodes.index.is_unique:
        twin = nodes.index[nodes.index.duplicated()][0]
        raise file.error(f"has two nodes called {twin!r}; rename one")
    weight = weight_attribute(records, roles)
    weights = None
    if weight:
        weights = read_weights(file, columns[weight].str.strip(), by_line=records.by_line)
    if legend:
        columns = legend.edges.restored(file, columns).drop(columns="weight", errors="ignore")
        kept, nodes = legend.edge_attributes(columns), legend.nodes.restored(file, nodes)
        table = node_table(nodes.index)
    else:
        columns = _stripped(columns.drop(columns="id", errors="ignore"))
        if unused := [column for column in columns if column != weight]:
            notes.append(f"Edge attributes kept, not as weights: {listed(unused)}.")
        kept, nodes = edge_attributes(columns, weight), _stripped(nodes)
        if not keeps_ids and (ids := _tidy(nodes.index)).is_unique:
            nodes = nodes.set_axis(ids)
        table = node_table(nodes.index)
        if not keeps_ids and (title := _real_names(nodes, roles)):
            if not (names := pd.Index(nodes[title]).rename(None)).equals(nodes.index):
                # A node table may use either.
                table = node_table(
                    names, **{"file id" if "id" in nodes else "id": nodes.index.array}
                )
                notes.append(f"Named the nodes by their {title!r}.")
            nodes = nodes.drop(columns=title).set_axis(names)

    graph = build_graph(
        table, records.arcs, weights, directed=records.is_directed, notes=notes, **kept
    )
    if legend:
        return legend.described(replace(graph, positions=records.positions), nodes)
    if records.positions is not None:
        graph = with_positions(graph, records.positions, "the drawing's coordinates")
    if records.vectors:
        graph = with_features(graph, records.vectors[1], f"the lists in {records.vectors[0]!r}")
    return with_attributes(graph, nodes, roles)


def weight_attribute(records: Records, roles: Roles) -> str | None:
    titles = list(records.edges)
    if is_none(roles.weight):
        return None
    if roles.weight:
        return chosen(records.file.name, titles, roles.weight, "edge attribute")
    if "weight" in titles or records.legend:
        return "weight" if "weight" in titles else None
    weight = column_named(titles, ["weight", "value"])
    is_text = weight and key(weight) == "value" and not is_numeric(records.edges[weight])
    return None if is_text else weight


def _real_names(nodes: pd.DataFrame, roles: Roles) -> str | None:
    """Ids are often only serial numbers, with the real names in an attribute."""
    titles = (column_named(list(nodes), [n]) for n in ("name", "label") if n != key(roles.label))
    return next((t for t in titles if t and nodes[t].is_unique and (nodes[t] != "").all()), None)


def _stripped(cells: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: _tidy(cells[name]) for name in cells}, index=cells.index)


def _tidy(cells: Any) -> Any:
    """Names and values must compare equal to the same in a node table."""
    return (cells if cells.str.isascii().all() else cells.map(tidied)).str.strip()


def _vectors(records: list[Record]) -> tuple[str, Floats] | None:
    """A list of numbers under one of the usual names is the node's row of the feature matrix."""
    for name in VECTOR_NAMES:
        try:
            rows = np.array([record[name] for record in records], dtype=float)
        except (KeyError, TypeError, ValueError, OverflowError):
            continue
        if rows.ndim == 2 and rows.size:
            return name, rows
    return None


def _as_text(
    file: File, records: list[Record], defaults: Record, notes: list[str], taken: str | None = None
) -> pd.DataFrame:
    """Flatten attributes to text, so that they are typed by the same rules as a table's cells."""
    names = dict.fromkeys([*(name for record in records for name in record), *defaults])
    check_cells(file, len(records), len(names), sum(map(len, records)))
    columns, nested, size = {}, [], 0
    for name in (name for name in names if not isinstance(name, Fact) and name != taken):
        values = [record.get(name, defaults.get(name)) for record in records]
        cells = [str(v) if isinstance(v, _PLAIN) else "" for v in values]
        if (size := size + sum(map(len, cells))) > MAX_BYTES:
            raise file.error("has attributes past the limit of 1 GB; use fewer")
        is_nested = any(not (v is None or isinstance(v, _PLAIN)) for v in values)
        if is_nested and name not in _PLACES:
            nested.append(str(name))
        if any(cells) or not is_nested:
            columns[str(name)] = cells
    if nested:
        notes.append(f"Left out the lists and nested values in {listed(nested)}.")
    return pd.DataFrame(columns, range(len(records)), dtype=str)


def _positions(records: list[Record]) -> Floats | None:
    places = [_place(record) for record in records]
    if not all(len(place) >= 2 for place in places):
        return None
    x, y = (as_numbers(pd.Series([str(p[k]).strip() for p in places], dtype=str)) for k in (0, 1))
    positions = np.c_[x, -y if Fact.PLACE_ON_SCREEN in records[0] else y]
    return positions if np.isfinite(positions).all() else None


def _place(record: Record) -> Sequence[Any]:
    place = next(
        (record[name] for name in (Fact.PLACE, Fact.PLACE_ON_SCREEN, *_PLACES) if name in record),
        (),
    )
    if isinstance(place, dict):
        return [place[axis] for axis in "xy" if axis in place]
    is_listed = isinstance(place, list | tuple) or getattr(place, "ndim", 0) == 1
    return place if is_listed else ()
