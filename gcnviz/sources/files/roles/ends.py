"""Which two columns of an edge table are its ends, and whether they are one kind of node."""

from itertools import combinations

import pandas as pd

from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import Roles, chosen
from gcnviz.sources.files.roles.end_titles import (
    are_one_kind,
    are_two_kinds,
    named_ends,
    numbered_ends,
)
from gcnviz.sources.files.roles.weights import STRENGTH_NAMES, WEIGHT_NAMES
from gcnviz.sources.files.tables.cells import key
from gcnviz.sources.files.tables.numbers import is_numeric
from gcnviz.sources.files.tables.rows import Table

_SEARCHED_COLUMNS, _SEARCHED_ROWS = 12, 10_000


def end_columns(table: Table, roles: Roles) -> tuple[str, str]:
    file, titles = table.file, list(table.cells)
    if len(titles) < 2:
        raise file.error("has one column; an edge list needs two node names on each row")
    start, end = (each and chosen(file.name, titles, each) for each in (roles.start, roles.end))
    if not (start or end):
        start, end = _guessed_ends(table)
    start, end = start or _partner(table, end), end or _partner(table, start)
    if start == end:
        raise file.error(f"would have {start!r} at both ends of an edge; choose two columns")
    if "weight" in (key(start), key(end)) and not (roles.start and roles.end):
        raise file.error("has 'weight' where a node should be; add the other column of nodes")
    return start, end


def are_two_sides(table: Table, start: str, end: str, shared: pd.Index) -> bool:
    """Whether a name in both columns, one of `shared`, means two nodes: user 1 and item 1."""
    if shared.empty or not table.has_header or are_one_kind(start, end):
        return False
    if are_two_kinds(start, end):
        return True
    # Words tell nodes apart by themselves, but each table of a database counts from 1.
    if not shared.str.isdecimal().all():
        return False
    raise Question(
        f"{table.file.name} has {shared[0]!r} under both {start!r} and {end!r}, which may be one "
        "node or two",
        "bipartite",
        {"no": "it is one node", "yes": "they are two kinds of node"},
    )


def _guessed_ends(table: Table) -> tuple[str, str]:
    """By their titles, or else by the names that two columns have in common."""
    columns = list(table.cells)
    # An untitled first column is the row number that R and pandas write.
    if table.has_header and len(columns) > 2 and columns[0] == "column 1":
        columns = columns[1:]
    if ends := named_ends(columns) or numbered_ends(columns):
        return ends
    if len(columns) > 2 and _numbers_the_edges(table, columns):
        columns = columns[1:]
    if len(columns) == 2 or _share_names(table, *columns[:2]):
        return columns[0], columns[1]
    if table.cells[columns[1]].head(100).str.fullmatch(r"[-=<>→]+").all():
        return columns[0], columns[2]

    # Columns of numbers have values in common by chance, so only those of words can tell.
    worded = [each for each in columns[:_SEARCHED_COLUMNS] if not is_numeric(table.cells[each])]
    sharing = [pair for pair in combinations(worded, 2) if _share_names(table, *pair)]
    if len(sharing) == 1:
        return sharing[0]
    is_alike = (columns[0] in worded) == (columns[1] in worded)
    if not sharing and (is_alike or len(worded) < 2):
        return columns[0], columns[1]
    raise Question(
        f"{table.file.name} does not show in which column its edges start",
        "from",
        {title: title for title in columns[:_SEARCHED_COLUMNS]},
    )


def _partner(table: Table, one: str) -> str:
    """The other end: by its title, by the names in common, or else the next column."""
    titles: list[str] = list(table.cells)
    if (ends := named_ends(titles) or numbered_ends(titles)) and one in ends:
        return ends[1] if one == ends[0] else ends[0]
    place = titles.index(one)
    others = [*titles[place + 1 :], *reversed(titles[:place])][:_SEARCHED_COLUMNS]
    return next((other for other in others if _share_names(table, one, other)), others[0])


def _share_names(table: Table, one: str, other: str) -> bool:
    cells = table.cells.head(_SEARCHED_ROWS)
    return bool((cells[one].isin(cells[other]) & (cells[one] != "")).any())


def _numbers_the_edges(table: Table, columns: list[str]) -> bool:
    """The first column of "id, person, friend" does, and that of "id, parent, weight" does not."""
    first, second, third = map(key, columns[:3])
    if first not in ("id", "edgeid", "index", "suid") or third in WEIGHT_NAMES + STRENGTH_NAMES:
        return False
    is_paired = (second, third) == ("u", "v") or not _share_names(table, *columns[:2])
    return is_paired and bool(table.cells[columns[0]].is_unique)
