"""What the reader understood of a file, for a dialog in which the user can correct it.

Every field that names a choice holds a value for `Source.choices`, under the role given here.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import pandas as pd

from gcnviz.errors import UserError, counted
from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, whole_graph
from gcnviz.sources.files.containers import linqs
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.containers.folders import opened
from gcnviz.sources.files.formats.arrays.variables import Variables
from gcnviz.sources.files.formats.known import FORMAT_NAMES
from gcnviz.sources.files.formats.records import Records, weight_attribute
from gcnviz.sources.files.reading import Reading
from gcnviz.sources.files.roles.choices import NONE, Roles, joined
from gcnviz.sources.files.roles.node_columns import NAME_COLUMNS, with_attributes, with_roles
from gcnviz.sources.files.tables.cells import as_cells, column_named
from gcnviz.sources.files.tables.edge_list import end_columns, weight_column
from gcnviz.sources.files.tables.node_tables import name_column, node_rows
from gcnviz.sources.files.tables.rows import Table
from gcnviz.sources.source import Source

__all__ = ["NONE", "Choice", "EdgePreview", "NodePreview", "Preview", "joined", "preview"]

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class EdgePreview:
    """The first edges as text, under their column titles.

    Attributes:
        start, end: the roles `from` and `to`.
        weight: the role `weight`: one of `columns`, or `NONE`.
        header: the role `header`. It is None for a graph file, whose ends cannot be changed.
        columns: the titles that a role can be given to.
    """

    rows: pd.DataFrame
    columns: tuple[str, ...]
    start: str
    end: str
    weight: str
    header: bool | None


@dataclass(frozen=True, eq=False)
class NodePreview:
    """The attributes of the first nodes as text, indexed by their names.

    Attributes:
        label, split: those roles: a column of `rows`, or `NONE`.
        features: columns of `rows`. The role `features` is `joined(features)`.
    """

    rows: pd.DataFrame
    label: str
    split: str
    features: tuple[str, ...]


@dataclass(frozen=True)
class Choice:
    """Any other role that the file leaves open. `taken` is blank where no guess could be made."""

    role: str
    options: tuple[str, ...]
    taken: str


@dataclass(frozen=True, eq=False)
class Preview:
    """`problem` is why loading would fail. Without one, the data has `notes` and a `size`."""

    edges: EdgePreview | None = None
    nodes: NodePreview | None = None
    others: tuple[Choice, ...] = ()
    notes: tuple[str, ...] = ()
    problem: str = ""
    size: str = ""


def preview(source: Source, rows: int = 8) -> Preview:
    """Show as much as can be read. Where a role cannot be followed, the guess is shown instead."""
    if isinstance(source.origin, str):
        return Preview()
    reading = Reading(source.origin, source.nodes, source.roles)
    notes: tuple[str, ...] = ()
    problem = size = ""
    try:
        data = reading.data()
        notes = whole_graph(data).notes
        size = _size(data)
    except UserError as error:
        problem = str(error)
    # A wrong weight must not hide the nodes.
    lenient = reading
    if _tried(lambda: reading.parsed) is not None and _tried(lambda: reading.bare) is None:
        lenient = replace(reading, roles=replace(reading.roles, weight=NONE))
    graph = _tried(lambda: lenient.bare)
    table = _tried(lambda: _node_table(reading, graph if isinstance(graph, Graph) else None))
    return Preview(
        _tried(lambda: _edges(reading, rows)),
        _nodes(lenient, table, rows),
        tuple(_others(reading, table, graph if isinstance(graph, Graph) else None)),
        notes,
        problem,
        size,
    )


def _size(data: Dataset) -> str:
    if isinstance(data, GraphSet):
        return counted(len(data), "graph")
    classes = data.nodes[data.target].nunique() if data.target else 0
    size = f"{counted(data.node_count, 'node')}, {counted(data.edge_count, 'edge')}"
    return f"{size}, {classes or 'no'} class{'es' * (classes != 1)}"


def _tried(step: Callable[[], T]) -> T | None:
    try:
        return step()
    except (UserError, MemoryError):
        return None


def _edges(reading: Reading, count: int) -> EdgePreview | None:
    parsed, roles = reading.parsed[1], reading.roles
    if isinstance(parsed, Table):
        cells, titles = parsed.cells.head(count), tuple(parsed.cells)
        if len(titles) < 2:
            return EdgePreview(cells, titles, titles[0], titles[0], NONE, parsed.has_header)
        ends = _tried(lambda: end_columns(parsed, roles)) or end_columns(parsed, Roles())
        weight = _tried(lambda: weight_column(parsed, roles, ends) or NONE)
        weight = weight or weight_column(parsed, Roles(), ends) or NONE
        return EdgePreview(cells, titles, *ends, weight, parsed.has_header)
    if isinstance(parsed, Records):
        weight = _tried(lambda: weight_attribute(parsed, roles) or NONE)
        weight = weight or weight_attribute(parsed, Roles()) or NONE
        cells, titles = parsed.edges.head(count), tuple(parsed.edges)
        start, end = (f"{name} node" if name in titles else name for name in ("source", "target"))
        named = {t: parsed.nodes.index[parsed.arcs[:count, k]] for k, t in enumerate((start, end))}
        shown = cells.assign(**named)[list(dict.fromkeys([start, end, *titles]))]
        return EdgePreview(shown, titles, start, end, weight, None)
    return None


def _node_table(reading: Reading, graph: Graph | None) -> Table | None:
    file = reading.node_file
    return node_rows(file, graph) if file and file.suffix != linqs.SUFFIX else None


def _nodes(reading: Reading, table: Table | None, count: int) -> NodePreview | None:
    is_split_open = False
    graph = _tried(lambda: reading.described)
    if graph is None:  # A split that cannot be read must not hide the columns.
        graph = _tried(lambda: replace(reading, roles=replace(reading.roles, split=NONE)).described)
        is_split_open = graph is not None
    if graph is None and table:
        graph = _alone(table)
    if not isinstance(graph, Graph) or not graph.nodes.shape[1]:
        return None
    described, roles = graph, reading.roles
    for followed in (roles, Roles(label=roles.label), Roles(features=roles.features), Roles()):
        if found := _tried(partial(with_roles, described, followed, "")):
            graph = found
            break
    label = graph.target or (graph.numeric_target if graph.numeric_target in graph.nodes else NONE)
    split = "" if is_split_open else next(iter(graph.splits), NONE)
    return NodePreview(as_cells(graph.nodes.head(count)), label, split, graph.feature_columns)


def _alone(table: Table) -> Graph:
    """A node table that cannot be joined to the edges, as a graph without any."""
    cells = table.cells
    name = column_named(list(cells), NAME_COLUMNS) or cells.columns[0]
    cells = cells.drop_duplicates(name).set_index(name).rename_axis(None)
    return with_attributes(build_graph(node_table(cells.index), []), cells, Roles(split=NONE))


def _others(reading: Reading, table: Table | None, graph: Graph | None) -> list[Choice]:
    choices = []
    if (parts := _tried(lambda: reading.parts)) and len(titles := _titles(parts)) > 1:
        edges, nodes = _tried(lambda: reading.edge_part), _tried(lambda: reading.node_part)
        choices.append(Choice("sheet", titles, edges.title if edges else ""))
        if not reading.nodes:
            choices.append(Choice("node_sheet", (NONE, *titles), nodes.title if nodes else NONE))
    book = _tried(lambda: reading.nodes and opened(reading.nodes))
    if isinstance(book, Folder) and len(book.files) > 1:
        sheet = _tried(lambda: reading.node_file)
        choices.append(Choice("node_sheet", _titles(book), sheet.title if sheet else ""))

    kind, parsed = _tried(lambda: reading.parsed) or (reading.roles.format, None)
    if kind or parsed is None:
        choices.append(Choice("format", FORMAT_NAMES, kind))
    if isinstance(parsed, Variables) and len(parsed.candidates) > 1:
        taken = _tried(lambda: parsed.adjacency(reading.roles))
        choices.append(Choice("variable", tuple(parsed.candidates), taken or ""))
    if table:
        found = _tried(lambda: name_column(table, graph, reading.roles.id)) if graph else None
        choices.append(Choice("id", tuple(table.cells), found[0] if found else ""))
    return choices


def _titles(folder: Folder) -> tuple[str, ...]:
    return tuple(file.title for file in folder.files)
