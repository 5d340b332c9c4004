"""A table with a row for each node, joined to a graph by name."""

from dataclasses import replace

import pandas as pd

from gcnviz.errors import counted
from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_declared, check_lines
from gcnviz.sources.files.roles.choices import Roles, chosen
from gcnviz.sources.files.roles.node_columns import CLASS_COLUMNS, NAME_COLUMNS, with_attributes
from gcnviz.sources.files.tables.cells import column_named, is_total, key, listed
from gcnviz.sources.files.tables.rows import Table, read_rows

# Names are seldom further to the right than this, and an embedding can be very wide.
_SEARCHED_COLUMNS = 30


def is_node_header(row: list[str]) -> bool:
    return len(row) > 1 and column_named(row, NAME_COLUMNS + CLASS_COLUMNS[:4]) is not None


def node_rows(file: File, graph: Graph | None) -> Table:
    """The first row is a header unless it starts with a node's name."""
    check_lines(file, 2 * MAX_NODES)
    keys = _keys(graph) if graph else []

    def is_node(cell: str) -> bool:
        return any(cell in each for each in keys)

    rows = read_rows(file, lambda row: is_node_header(row) and not is_node(row[0]))
    table = rows.table()
    if not table.has_header and not is_node(table.cells.iloc[0, 0]):
        table = rows.table(header=True)
    if not table.has_header and table.cells.shape[1] == 2:
        return replace(table, cells=table.cells.set_axis(["name", "class"], axis=1))
    return table


def name_column(table: Table, graph: Graph, choice: str = "") -> tuple[str, pd.Index]:
    """Return the column that identifies the nodes, and the graph's names or ids that it uses."""
    cells, titles = table.cells, list(table.cells)
    searched = [chosen(table.file.name, titles, choice)] if choice else _searched(titles)
    found = [
        (int((keys.get_indexer(cells[title].unique()) >= 0).sum()), title, keys)
        for title in searched
        for keys in _keys(graph)
    ]
    # The sort is stable, so the names win a tie with the ids.
    found.sort(key=lambda each: -each[0])
    most = found[0][0] if found else 0
    # A titled column of names wins over a row number or an age that happens to match as well.
    fair = [title for count, title, _ in found if count and 2 * count >= most]
    name = column_named(fair, NAME_COLUMNS)
    if name is None and fair and (choice or 2 * most >= min(len(cells), graph.node_count)):
        name = fair[0]
    if name is None:
        raise table.file.error(
            f"names few or none of the graph's nodes, such as {graph.names[0]!r}; "
            "remove it, or give it a column of the names that the edges use"
        )
    return next((title, keys) for _, title, keys in found if title == name)


def rows_by_name(table: Table, graph: Graph, choice: str = "") -> tuple[pd.DataFrame, list[str]]:
    """Return a table's cells, indexed by the names of the graph's nodes, with notes."""
    file, cells = table.file, table.cells
    name, keys = name_column(table, graph, choice)
    cells = cells[(cells[name] != name) | (not table.has_header) | (name in keys)]
    notes = [*table.notes, f"Matched {file.name} to the nodes by {name!r}."]
    if len(cells) and is_total(last := cells[name].iloc[-1]) and last not in keys:
        notes.append(f"Left out the last row of {file.name}, {last!r}.")
        cells = cells.iloc[:-1]
    if not cells[name].is_unique:
        cells = cells.drop_duplicates()
    if (blank := cells[name] == "").any():
        raise file.error("has no node name; name the node or delete the row", blank.idxmax())
    places = keys.get_indexer(cells[name])
    names = cells[name].where(places < 0, graph.nodes.index[places].array)
    if (repeated := names.duplicated()).any():
        line = repeated.idxmax()
        raise file.error(f"describes {cells[name][line]!r} a second time; keep one row", line)
    return cells.drop(columns=name).set_axis(pd.Index(names).rename(None)), notes


def with_node_table(graph: Graph, table: Table, roles: Roles) -> Graph:
    described, notes = rows_by_name(table, graph, roles.id)
    graph = replace(graph, notes=(*graph.notes, *notes))
    graph = with_attributes(with_names(graph, described.index, table.file), described, roles)
    return _named_by_label(graph, key(roles.label))


def _named_by_label(graph: Graph, class_key: str) -> Graph:
    """Gephi's edges use serial numbers, and its node table has the real names."""
    nodes = graph.nodes
    title = column_named(
        [t for t in nodes if t != graph.target and key(t) != class_key], ("name", "label")
    )
    if not title or graph.painted or "id" in nodes or not nodes.index.str.isdecimal().all():
        return graph
    if nodes[title].dtype != "str" or nodes[title].nunique() < len(nodes):
        return graph
    renamed = nodes.assign(id=nodes.index).set_index(title).rename_axis(None)
    return replace(
        graph, nodes=renamed, notes=(*graph.notes, f"Named the nodes by their {title!r}.")
    )


def with_names(graph: Graph, names: pd.Index, file: File) -> Graph:
    """A node that only the table has is a lone node."""
    lone, notes = names.difference(graph.nodes.index, sort=False), []
    check_declared(file, graph.node_count + len(lone))
    if len(lone):
        added = counted(len(lone), "node")
        notes.append(f"{file.name} adds {added} with no edges: {listed(lone.tolist(), 3)}.")
    if absent := len(graph.nodes.index.difference(names)):
        notes.append(f"{file.name} has no row for {counted(absent, 'node')}.")
    if len(lone):
        features = graph.features
        if features is not None:
            features = features.copy()
            features.resize(graph.node_count + len(lone), features.shape[1])
        nodes = graph.nodes.reindex(graph.nodes.index.append(lone))
        graph = replace(graph, nodes=nodes, features=features, positions=None)
    return replace(graph, notes=(*graph.notes, *notes))


def _searched(titles: list[str]) -> list[str]:
    ends = {*titles[:_SEARCHED_COLUMNS], *titles[-2:]}
    return [title for title in titles if title in ends or key(title) in NAME_COLUMNS]


def _keys(graph: Graph) -> list[pd.Index]:
    """The nodes' names, and the ids or names that they have besides in a graph file."""
    titles = [t for t in graph.nodes if key(t) in (*NAME_COLUMNS, "fileid", "label")]
    others = (pd.Index(graph.nodes[title]) for title in titles if graph.nodes[title].dtype == "str")
    return [graph.nodes.index, *(each for each in others if each.is_unique)]
