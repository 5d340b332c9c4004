"""An edge list: one edge on each row, with or without a header."""

import re

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.sources.readers.attributes import edge_attributes
from gcnviz.sources.readers.roles import NO_WEIGHT, Roles
from gcnviz.sources.readers.tables import (
    Table,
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

_NOUN = r"(node|vertex)?(id|name|label)?"
_END_NAMES = [
    (re.compile(f"{_NOUN}({start}){_NOUN}"), re.compile(f"{_NOUN}({end}){_NOUN}"))
    for start, end in [
        ("source|src|from|origin|start|sender", "target|dst|dest|destination|to|end|receiver"),
        ("parent", "child"),
        ("head", "tail"),
        ("citing", "cited"),
    ]
]
_NUMBERED_ENDS = re.compile(r"(node|vertex|id|gene|protein|person|user|character|name|item)[12ab]")
# networkx ends each row with the edge's data: 0 1 {'weight': 4}
_NETWORKX_DATA = re.compile(
    r"([ ,\t])\{(?:.*'weight': (?:np\.\w+\()?([^,})]+))?.*\}(?=\r?$)", re.MULTILINE
)
WEIGHT_NAMES = ("weight", "weights", "edgeweight", "value", "strength", "score", "count", "w")


def read_edge_list(file: File, roles: Roles) -> Graph:
    def names_columns(row: list[str]) -> bool:
        asked = {key(name) for name in (roles.start, roles.end) if name and not name.isdigit()}
        numbered = [key(title)[-1] for title in row if _NUMBERED_ENDS.fullmatch(key(title))]
        # node1,node2 is a header, unless it is the first edge among nodes with such names.
        is_numbered = (
            numbered in (["1", "2"], ["a", "b"])
            and file.text.count(row[0]) + file.text.count(row[1]) == 2
        )
        is_pandas = row[:3] == ["", "0", "1"]
        return bool(_named_ends(row) or is_numbered or is_pandas or asked & set(map(key, row)))

    if _NETWORKX_DATA.search(file.text):
        plain = _NETWORKX_DATA.sub(lambda data: f"{data[1]}{data[2] or 1}", file.text)
        file = File(file.name, plain.encode())

    table = read_table(file, names_columns, roles.header)
    cells, notes = table.cells, list(table.notes)
    if cells.shape[1] < 2:
        raise file.error("has one column; an edge list needs two node names on each row")
    if cells.empty:
        raise file.error("has a header and no edges; add a row for each edge")
    start, end = _ends(table, roles)
    # Files that were joined end to end repeat their header.
    cells = cells[(cells[start] != start) | (cells[end] != end) | (not table.has_header)]
    if (incomplete := (cells[start] == "") | (cells[end] == "")).any():
        raise file.error("lacks a node name; give each edge two", incomplete.idxmax())

    numbers, names = pd.factorize(pd.concat([cells[start], cells[end]]), sort=False)
    arcs = numbers.reshape(2, -1).T
    # Number the nodes as they first appear, row by row.
    order = pd.unique(arcs.ravel())
    arcs, names = np.argsort(order)[arcs], names[order]
    if (
        not table.has_header
        and roles.header is None
        and not (arcs[1:] <= 1).any()
        and len(arcs) > 1
    ):
        notes.append(
            f"The first row ({names[0]}, {names[1]}) was read as an edge; "
            "if it names the columns, set header to yes."
        )

    weight = _weight_column(table, roles, [c for c in cells if c not in (start, end)])
    if weight and key(weight) not in WEIGHT_NAMES[:3] and not roles.weight:
        notes.append(
            f"Read {weight!r} as the edge weight; if it is not, set weight to {NO_WEIGHT}."
        )
    if unused := [repr(column) for column in cells if column not in (start, end, weight)]:
        notes.append(f"Edge columns kept as attributes, not as weights: {', '.join(unused)}.")
    if len(twins := case_twins(pd.Series(names))):
        notes.append(
            f"Some names, such as {twins.iloc[0]!r}, occur in two letter cases and are two nodes."
        )
    if len(floats := names[names.str.fullmatch(r"\d+\.0") & names.str[:-2].isin(names)]):
        notes.append(f"Names are text, so {floats[0]!r} and {floats[0][:-2]!r} are two nodes.")
    notes += comma_notes(cells[weight]) if weight else []
    weights = read_weights(file, cells[weight]) if weight else None
    return build_graph(
        node_table(names),
        arcs,
        weights,
        notes=notes,
        **edge_attributes(cells.drop(columns=[start, end]), weight),
    )


def read_weights(file: File, cells: pd.Series, *, by_line: bool = True) -> Floats:
    """Read weights from text, with NaN for a blank. The index says where each came from."""
    numbers = as_numbers(cells)
    if (wrong := np.isinf(numbers) | (numbers.isna() & ~is_missing(cells))).any():
        place = wrong.idxmax()
        cause = f"has the weight {cells[place]!r}; give a finite number"
        raise file.error(cause, place) if by_line else file.error(f"at edge {place} {cause}")
    return np.asarray(numbers)


def _named_ends(titles: list[str]) -> tuple[str, str] | None:
    for patterns in _END_NAMES:
        start, end = (next((t for t in titles if p.fullmatch(key(t))), None) for p in patterns)
        if start and end:
            return start, end
    return None


def _ends(table: Table, roles: Roles) -> tuple[str, str]:
    columns = list(table.cells)
    # An untitled first column is the row number that R and pandas write.
    if table.has_header and len(columns) > 2 and columns[0] == "column 1":
        columns = columns[1:]
    numbered = [column for column in columns if _NUMBERED_ENDS.fullmatch(key(column))]
    guessed = _named_ends(columns) or (numbered if len(numbered) == 2 else columns)
    start = _chosen(table, roles.start) if roles.start else guessed[0]
    end = _chosen(table, roles.end) if roles.end else guessed[1]
    if start == end:
        raise table.file.error(f"would have {start!r} at both ends of an edge; set from and to")
    return start, end


def _weight_column(table: Table, roles: Roles, others: list[str]) -> str | None:
    if roles.weight:
        return None if key(roles.weight) == NO_WEIGHT else _chosen(table, roles.weight)
    if table.has_header:
        named = column_named(others, WEIGHT_NAMES)
        if named and (key(named) in WEIGHT_NAMES[:3] or is_numeric(table.cells[named])):
            return named
        return None
    return others[0] if others and is_numeric(table.cells[others[0]]) else None


def _chosen(table: Table, name: str) -> str:
    columns = list(table.cells)
    if column := column_named(columns, [key(name)]):
        return column
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return str(columns[int(name) - 1])
    raise table.file.error(f"has no column {name!r}; its columns are {', '.join(columns[:20])}")
