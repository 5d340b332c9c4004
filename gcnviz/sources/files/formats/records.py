"""A graph from a record of attributes for each node and each edge, as most formats give them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Floats, GraphSet, Integers
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import MAX_BYTES, File
from gcnviz.sources.files.formats.legend import Legend
from gcnviz.sources.files.limits import check_cells, check_declared
from gcnviz.sources.files.roles.choices import NONE, Roles
from gcnviz.sources.files.roles.names import as_whole_numbers
from gcnviz.sources.files.roles.node_columns import with_positions
from gcnviz.sources.files.roles.weights import EdgeColumns
from gcnviz.sources.files.tables.cells import listed, tidied
from gcnviz.sources.files.tables.numbers import as_numbers, without_doubt
from gcnviz.sources.files.tables.vectors import VECTOR_NAMES, with_features
from gcnviz.wording import counted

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
    usual: float | None = None,
) -> Records:
    """An end of an edge that is not among the nodes becomes one.

    `defaults` may have a record for "node" and one for "edge". `usual` is the weight that the
    format gives to an edge without one.
    """
    said, defaults = list(notes), defaults or {}
    by_id: dict[Hashable, Record] = {}
    repeats = 0
    for name, record in nodes:
        if name in by_id:
            repeats += 1
            by_id[name] = {**by_id[name], **record}
        else:
            by_id[name] = record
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
    node_cells = as_text(file, described, defaults.get("node", {}), said, vectors and vectors[0])
    edge_cells = as_text(file, [edge[2] for edge in edges], defaults.get("edge", {}), said)
    if usual is not None and "weight" in edge_cells:
        edge_cells["weight"] = edge_cells["weight"].replace("", f"{usual:g}")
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


def records_of_networkx(file: File, graph: Any, usual: float | None = None) -> Records:
    defaults = {noun: graph.graph.get(f"{noun}_default") for noun in ("node", "edge")}
    return records_of(
        file,
        graph.nodes(data=True),
        list(graph.edges(data=True)),
        is_directed=graph.is_directed(),
        defaults={noun: each for noun, each in defaults.items() if isinstance(each, dict)},
        usual=usual,
    )


def draft_of_records(records: Records, roles: Roles) -> Draft | GraphSet:
    file, ids = records.file, records.nodes.index
    if not ids.is_unique:
        raise file.error(f"has two nodes called {ids[ids.duplicated()][0]!r}; rename one")
    weight = weight_attribute(records, roles)
    if records.legend:
        return _as_exported(records, records.legend, weight)

    if (tidy := as_whole_numbers(_tidy(ids))).is_unique:
        ids = tidy
    cells = without_doubt(file, _stripped(records.edges), roles.decimal)
    columns = EdgeColumns(
        file, cells.drop(columns={"id"} - {weight}, errors="ignore"), records.by_line
    )
    graph = build_graph(
        node_table(ids),
        records.arcs,
        directed=records.is_directed,
        notes=[*records.notes, *columns.notes(weight)],
        **columns.as_arguments(weight),
    )
    if records.positions is not None:
        graph = with_positions(graph, records.positions, "the drawing's coordinates")
    if records.vectors:
        graph = with_features(graph, records.vectors[1], f"the lists in {records.vectors[0]!r}")
    nodes = without_doubt(file, _stripped(records.nodes), roles.decimal)
    return Draft(graph, file.name, nodes.set_axis(ids))


def weight_attribute(records: Records, roles: Roles) -> str:
    """Return "" for a graph without weights."""
    choice = roles.weight
    if records.legend and not choice:
        choice = "weight" if "weight" in records.edges else NONE
    return EdgeColumns(records.file, records.edges).weight_column(choice)


def _as_exported(records: Records, legend: Legend, weight: str) -> Draft | GraphSet:
    file = records.file
    columns = legend.edges.restored(file, records.edges).drop(columns="weight", errors="ignore")
    graph = build_graph(
        node_table(records.nodes.index),
        records.arcs,
        EdgeColumns(file, records.edges, records.by_line).weights(weight) if weight else None,
        directed=records.is_directed,
        notes=records.notes,
        positions=records.positions,
        **legend.edge_attributes(columns),
    )
    graph = legend.described(graph, legend.nodes.restored(file, records.nodes))
    if legend.graphs:
        return legend.graphs.restored(file, graph)
    return Draft.of(graph, file.name, keeps_order=True)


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


def as_text(
    file: File,
    records: Sequence[Record],
    defaults: Record,
    notes: list[str],
    taken: str | None = None,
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
