"""An edge list: one edge on each row, with or without a header."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import HEAVIEST, build_graph, node_table
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_declared, check_lines
from gcnviz.sources.files.roles.choices import NONE, Roles, chosen, is_none
from gcnviz.sources.files.roles.end_titles import named_ends, numbered_ends
from gcnviz.sources.files.roles.node_columns import edge_attributes
from gcnviz.sources.files.tables.cells import (
    as_numbers,
    case_twins,
    column_named,
    decimal_mark_notes,
    is_missing,
    is_numeric,
    is_total,
    key,
    listed,
)
from gcnviz.sources.files.tables.rows import Rows, Table, read_rows

# networkx ends each row with the edge's data: 0 1 {'weight': 4}
_NETWORKX_DATA = re.compile(r"^([^{\n]*[ ,\t])\{('.*|)\}(?=\r?$)", re.MULTILINE)
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,)]+)")
# By default it puts a space between the ends, even if they are "Ann Lee" or (0, 1).
_SPACED_NAMES = re.compile(
    r"^(?:(?:[^\s,;|\"#{]++ ){3,}\{(?:'.*)?\}|\([^()\n]+, [^()\n]+\) \([^()\n]+\)(?: \{.*\})?)\r?$",
    re.MULTILINE,
)
# Python prints a list of edges as [(0, 1), (1, 2)].
_PAIR = r"[(\[]([^()\[\],\n]++,[^()\[\]\n]++)[)\]]"
_PRINTED_PAIRS = re.compile(rf"\s*+\[??(?:[\s,]*+{_PAIR})++[\s,\]]*+")
# What SNAP, KONECT and Network Repository say in a comment at the top.
_SAYS_DIRECTED = re.compile(r"^[#%] ?(asym|directed)\b", re.IGNORECASE | re.MULTILINE)
_SAYS_UNWEIGHTED = re.compile(r"\s*% ?\w+ unweighted\b")
_SAYS_TWO_SIDES = re.compile(r"\s*% ?bip\b")
_NOT_A_WEIGHT = re.compile(
    r"(id|key|index|class|label|type|sign|group|layer|relation|year|month|week|day|book|season)$"
    r"|time|date|^(t|ts|x|y|lat|lon|start|end)$"
)
WEIGHT_NAMES = ("weight", "weights", "edgeweight", "value", "strength", "score", "count", "w")


def read_edge_rows(file: File, roles: Roles) -> Rows:
    def is_header(row: list[str]) -> bool:
        asked = {key(name) for name in (roles.start, roles.end) if not name.isdigit()} - {""}
        numbered = numbered_ends(row)
        # node1,node2 is a header, unless it is the first edge among nodes with such names.
        kin = numbered and re.findall(rf"\b{re.escape(numbered[0][:-1])}[\dab]+\b", file.opening)
        is_numbered = kin is not None and len(kin) <= 2
        is_pandas = row[:3] == ["", "0", "1"]
        return bool(named_ends(row) or is_numbered or is_pandas or asked & set(map(key, row)))

    if unclear := _SPACED_NAMES.search(file.opening):
        cause = "has spaces both in its names and between them; write it with delimiter='\\t'"
        raise file.error(cause, file.opening.count("\n", 0, unclear.start()) + 1)
    if _PRINTED_PAIRS.match(file.opening) and _PRINTED_PAIRS.fullmatch(file.text):
        pairs = (re.sub(r"(^|,) ?'|'(?=,|$)", r"\1", each) for each in re.findall(_PAIR, file.text))
        return read_rows(File(file.name, "\n".join(pairs).encode(errors="replace")), is_header)
    if not _NETWORKX_DATA.search(file.opening):
        return read_rows(file, is_header)
    check_lines(file)
    plain = _NETWORKX_DATA.sub(
        lambda data: data[1] + (found[1] if (found := _NETWORKX_WEIGHT.search(data[2])) else ""),
        file.text,
    )
    rows = read_rows(File(file.name, plain.encode(errors="replace")), is_header)
    return replace(rows, notes=(*rows.notes, "Of the edge data in braces, only 'weight' is read."))


def graph_of_edges(table: Table, roles: Roles) -> Graph:
    file, cells = table.file, table.cells
    if cells.shape[1] < 2:
        raise file.error("has one column; an edge list needs two node names on each row")
    start, end = end_columns(table, roles)
    if "weight" in (key(start), key(end)) and not (roles.start and roles.end):
        raise file.error("has 'weight' where a node should be; add the column, or set from and to")
    # Files that were joined end to end repeat their header.
    if table.has_header and (is_header := (cells[start] == start) & (cells[end] == end)).any():
        cells = cells[~is_header]
    notes = list(table.notes)
    if len(cells) > 1 and is_total(cells.iloc[-1, 0]) and "" in cells[[start, end]].iloc[-1].array:
        notes.append(f"Left out the last row, {cells.iloc[-1, 0]!r}.")
        cells = cells.iloc[:-1]
    if cells.empty:
        raise file.error("has a header and no edges; add a row for each edge")
    if (incomplete := (cells[start] == "") | (cells[end] == "")).any():
        raise file.error("lacks a node name; give each edge two", incomplete.idxmax())

    ends = [cells[start], cells[end]]
    if _SAYS_TWO_SIDES.match(file.opening):
        ends = ["left " + ends[0], "right " + ends[1]]
        notes.append("The file numbers its two sides apart, so names begin with left or right.")
    numbers, names = pd.factorize(pd.concat(ends, ignore_index=True), sort=False)
    check_declared(file, len(names), len(cells))
    arcs = numbers.reshape(2, -1).T
    # Number the nodes as they first appear, row by row.
    order = pd.unique(arcs.ravel())
    arcs, names = np.argsort(order)[arcs], names[order]
    if not table.has_header and roles.header is None and len(arcs) > 1 and arcs[1:].min() > 1:
        notes.append(
            f"The first row ({names[0]}, {names[1]}) was read as an edge; "
            "if it names the columns, set header to yes."
        )
    if (
        not table.has_header
        and cells.iloc[0, 0].isdecimal()
        and cells.iloc[0, 1] == str(len(cells) - 1)
    ):
        notes.append("The first row was read as an edge; if it gives the sizes, set header to yes.")
    is_doubtful = list(cells)[:2] != [start, end] or (table.has_header and cells.shape[1] > 2)
    if is_doubtful and not (named_ends([start, end]) or roles.start):
        notes.append(f"Read {start!r} and {end!r} as the ends; if they are not, set from and to.")

    weight = weight_column(table, roles, (start, end))
    if weight and key(weight) not in WEIGHT_NAMES[:3] and not roles.weight:
        notes.append(f"Read {weight!r} as the edge weight; if it is not, set weight to {NONE}.")
    if unused := [column for column in cells if column not in (start, end, weight)]:
        notes.append(f"Edge columns kept as attributes, not as weights: {listed(unused)}.")
    notes += _name_notes(names) + (decimal_mark_notes(cells[weight]) if weight else [])
    return build_graph(
        node_table(names),
        arcs,
        read_weights(file, cells[weight]) if weight else None,
        directed=_is_directed(table),
        notes=notes,
        **edge_attributes(cells.drop(columns=[start, end]), weight),
    )


def read_weights(file: File, cells: pd.Series, *, by_line: bool = True) -> Floats:
    """Read weights from text, with NaN for a blank. The index says where each came from."""
    numbers = as_numbers(cells)
    doubtful = cells[~(numbers.abs() <= HEAVIEST).to_numpy()]
    if len(wrong := doubtful[~is_missing(doubtful).to_numpy()]):
        place, is_large = wrong.index[0], np.isfinite(as_numbers(wrong[:1])).all()
        way_out = ", too large to compute with; scale it down" if is_large else ""
        cause = f"has the weight {wrong.iloc[0][:40]!r}{way_out or '; give a finite number'}"
        raise file.error(cause, place) if by_line else file.error(f"at edge {place} {cause}")
    return np.asarray(numbers)


def end_columns(table: Table, roles: Roles) -> tuple[str, str]:
    """The table has two columns at least."""
    titles = list(table.cells)
    guessed = _guessed_ends(table)
    start, end = (c and chosen(table.file.name, titles, c) for c in (roles.start, roles.end))
    start = start or next(title for title in guessed if title != end)
    end = end or next(title for title in reversed(guessed) if title != start)
    if start == end:
        raise table.file.error(f"would have {start!r} at both ends of an edge; set from and to")
    return start, end


def weight_column(table: Table, roles: Roles, ends: tuple[str, str]) -> str | None:
    titles = list(table.cells)
    if roles.weight:
        weight = None if is_none(roles.weight) else chosen(table.file.name, titles, roles.weight)
        if weight in ends:
            raise table.file.error(f"would have {weight!r} as an end and as the weight; change one")
        return weight
    if _SAYS_UNWEIGHTED.match(table.file.opening):
        return None
    others = [title for title in titles if title not in ends]
    named = column_named(others, WEIGHT_NAMES)
    if named and (key(named) in WEIGHT_NAMES[:3] or is_numeric(table.cells[named])):
        return named
    after = titles[max(map(titles.index, ends)) + 1 :]
    is_weight = after and not _NOT_A_WEIGHT.search(key(after[0]))
    return after[0] if is_weight and is_numeric(table.cells[after[0]]) else None


def _guessed_ends(table: Table) -> tuple[str, str]:
    columns = list(table.cells)
    # An untitled first column is the row number that R and pandas write.
    if table.has_header and len(columns) > 2 and columns[0] == "column 1":
        columns = columns[1:]
    if ends := named_ends(columns) or numbered_ends(columns):
        return ends
    if len(columns) > 2 and _numbers_the_edges(table, columns):
        columns = columns[1:]
    if len(columns) > 2 and table.cells[columns[1]].head(100).str.fullmatch(r"[-=<>→]+").all():
        return columns[0], columns[2]
    if len(columns) > 2 and not is_numeric(table.cells[columns[2]]):
        # In "Ann knows Bob", the middle word is never a node and the last one often is.
        first, middle, last = (set(table.cells[column].head(10_000)) for column in columns[:3])
        if first & last and not first & middle:
            return columns[0], columns[2]
    return columns[0], columns[1]


def _numbers_the_edges(table: Table, columns: list[str]) -> bool:
    """The first column of "id, person, friend" does, and that of "id, parent, weight" does not."""
    first, second, third = map(key, columns[:3])
    ids = pd.Index(table.cells[columns[0]])
    if first not in ("id", "edgeid", "index", "suid") or third in WEIGHT_NAMES or not ids.is_unique:
        return False
    return (second, third) == ("u", "v") or bool(ids.intersection(table.cells[columns[1]]).empty)


def _is_directed(table: Table) -> bool:
    """Gephi says so for each edge."""
    kind = column_named(list(table.cells), ["type"])
    is_typed = kind is not None and (table.cells[kind].str.lower() == "directed").any()
    return bool(is_typed or _SAYS_DIRECTED.search(table.file.opening))


def _name_notes(names: pd.Index) -> list[str]:
    notes = []
    if len(twins := case_twins(pd.Series(names))):
        notes.append(
            f"Some names, such as {twins.iloc[0]!r}, occur in two letter cases and are two nodes."
        )
    floats = names[names.str.fullmatch(r"\d+\.0")]
    if len(floats) and len(floats := floats[names.get_indexer(floats.str[:-2]) >= 0]):
        notes.append(f"Names are text, so {floats[0]!r} and {floats[0][:-2]!r} are two nodes.")
    return notes
