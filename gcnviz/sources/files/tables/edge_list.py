"""From a table with one edge on each row to a graph."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Integers
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.roles.choices import NONE, Roles, chosen_or_none
from gcnviz.sources.files.roles.end_titles import kind_of, named_ends
from gcnviz.sources.files.roles.ends import are_two_sides, end_columns
from gcnviz.sources.files.roles.names import as_whole_numbers, number_order
from gcnviz.sources.files.roles.weights import EdgeColumns
from gcnviz.sources.files.tables.cells import case_twins, column_named, is_total, is_untitled
from gcnviz.sources.files.tables.numbers import without_doubt
from gcnviz.sources.files.tables.rows import Table

# What SNAP, KONECT and Network Repository say in a comment at the top.
_SAYS_DIRECTED = re.compile(r"^[#%] ?(asym|directed)\b", re.IGNORECASE | re.MULTILINE)
_SAYS_UNWEIGHTED = re.compile(r"\s*% ?\w+ unweighted\b")
_SAYS_TWO_SIDES = re.compile(r"\s*% ?bip\b")


def draft_of_edges(table: Table, roles: Roles) -> Draft:
    file = table.file
    start, end = end_columns(table, roles)
    table = _edges_only(table, start, end)
    names, arcs = _numbered(table.cells[start], table.cells[end])
    notes = list(table.notes)
    if table.cells.shape[1] > 2 and not (named_ends([start, end]) or roles.start):
        notes.append(f"Read {start!r} and {end!r} as the ends.")

    sides: tuple[str, ...] = ()
    if _is_bipartite(table, roles, (start, end), names, arcs):
        sides = (kind_of(start), kind_of(end))
        if not all(sides) or sides[0] == sides[1]:
            sides = ("left", "right")
        names, arcs = _told_apart(names, arcs, sides)
        notes.append(f"The ends are two kinds of node, so names begin with {' or '.join(sides)}.")
    check_declared(file, len(names), len(arcs))
    if len(twins := case_twins(pd.Series(names))):
        notes.append(
            f"Some names, such as {twins.iloc[0]!r}, occur in two letter cases and are two nodes."
        )

    columns = edge_columns(table, (start, end))
    weight = weight_column(table, roles, (start, end))
    cells = without_doubt(file, columns.cells, roles.decimal, separator=table.separator)
    graph = build_graph(
        node_table(names),
        arcs,
        directed=_is_directed(table),
        notes=[*notes, *columns.notes(weight)],
        **replace(columns, cells=cells).as_arguments(weight),
    )
    return replace(Draft.of(graph, file.name), sides=sides)


def edge_columns(table: Table, ends: tuple[str, str]) -> EdgeColumns:
    titles = list(table.cells)
    after = titles[max(map(titles.index, ends)) + 1 :]
    unnamed = after[0] if after and is_untitled(after[0]) else ""
    return EdgeColumns(table.file, table.cells.drop(columns=list(ends)), unnamed=unnamed)


def weight_column(table: Table, roles: Roles, ends: tuple[str, str]) -> str:
    """Return "" for a graph without weights. A chosen number counts the ends' columns too."""
    if not roles.weight:
        choice = NONE if _SAYS_UNWEIGHTED.match(table.file.opening) else ""
        return edge_columns(table, ends).weight_column(choice)
    weight = chosen_or_none(table.file.name, list(table.cells), roles.weight)
    if weight in ends:
        raise table.file.error(f"would have {weight!r} as an end and as the weight; change one")
    return weight


def _edges_only(table: Table, start: str, end: str) -> Table:
    """Leave out a repeated header and a row of totals, and refuse any other row without ends."""
    file, cells, notes = table.file, table.cells, table.notes
    # Files that were joined end to end repeat their header.
    if table.has_header and (is_header := (cells[start] == start) & (cells[end] == end)).any():
        cells = cells[~is_header]
    if len(cells) > 1 and is_total(cells.iloc[-1, 0]) and "" in cells[[start, end]].iloc[-1].array:
        notes += (f"Left out the last row, {cells.iloc[-1, 0]!r}.",)
        cells = cells.iloc[:-1]
    if cells.empty:
        raise file.error("has a header and no edges; add a row for each edge")
    if (incomplete := (cells[start] == "") | (cells[end] == "")).any():
        raise file.error("lacks a node name; give each edge two", incomplete.idxmax())
    return replace(table, cells=cells, notes=notes)


def _numbered(starts: pd.Series, ends: pd.Series) -> tuple[pd.Index, Integers]:
    """Return the names, by number or else as they first appear, and each edge's places in them."""
    places, as_written = pd.factorize(pd.concat([starts, ends], ignore_index=True).astype(str))
    merged, names = pd.factorize(as_whole_numbers(as_written))
    arcs = merged[places].reshape(2, -1).T
    order = pd.unique(arcs.ravel())
    order = order[number_order(names[order])]
    return names[order], np.argsort(order)[arcs]


def _is_bipartite(
    table: Table, roles: Roles, ends: tuple[str, str], names: pd.Index, arcs: Integers
) -> bool:
    """Two kinds of node need telling apart only where some name is in both columns."""
    is_start, is_end = (np.bincount(each, minlength=len(names)) > 0 for each in arcs.T)
    shared = names[is_start & is_end]
    if roles.bipartite is not None:
        return roles.bipartite and not shared.empty
    return bool(_SAYS_TWO_SIDES.match(table.file.opening)) or are_two_sides(table, *ends, shared)


def _told_apart(
    names: pd.Index, arcs: Integers, sides: tuple[str, ...]
) -> tuple[pd.Index, Integers]:
    lefts, starts = np.unique(arcs[:, 0], return_inverse=True)
    rights, ends = np.unique(arcs[:, 1], return_inverse=True)
    apart = (f"{sides[0]} " + names[lefts]).append(f"{sides[1]} " + names[rights])
    return apart, np.column_stack([starts, len(lefts) + ends])


def _is_directed(table: Table) -> bool:
    """Gephi says so for each edge."""
    kind = column_named(list(table.cells), ["type"])
    is_typed = kind is not None and (table.cells[kind].str.lower() == "directed").any()
    return bool(is_typed or _SAYS_DIRECTED.search(table.file.opening))
