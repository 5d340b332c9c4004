"""A table with a row for each node, and which node each row is about."""

from dataclasses import replace

import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import AMOUNT_WORDS
from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_lines
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, chosen_or_none
from gcnviz.sources.files.roles.end_titles import kind_of
from gcnviz.sources.files.roles.names import NAME_COLUMNS, as_whole_numbers, is_numbered
from gcnviz.sources.files.roles.node_columns import CLASS_COLUMNS
from gcnviz.sources.files.tables.cells import column_named, is_total, key
from gcnviz.sources.files.tables.numbers import as_numbers, is_numeric
from gcnviz.sources.files.tables.rows import Rows, Table, read_rows
from gcnviz.wording import counted

# Ids are seldom further to the right than this, and an embedding can be very wide.
_SEARCHED_COLUMNS = 30


class OtherNodesError(UserError):
    """A table is not about this graph's nodes."""


def is_node_header(row: list[str]) -> bool:
    return len(row) > 1 and column_named(row[:200], NAME_COLUMNS + CLASS_COLUMNS[:4]) is not None


def read_node_table(file: File, draft: Draft) -> Table:
    check_lines(file, 2 * MAX_NODES)
    keys = _keys(draft)

    def is_node(cell: str) -> bool:
        return any(cell in each for each in keys)

    rows = read_rows(file, lambda row: is_node_header(row) and not is_node(row[0]))
    if _starts_with_sizes(rows):
        return replace(rows, cells=rows.cells.iloc[1:]).table(has_header=False)
    is_named = is_node(rows.cells.iloc[0, 0])
    table = rows.table(rows.has_titles or _is_header_of_its_own(rows, draft, is_named))
    width_with_a_class = 2 if is_named else 1
    if table.has_header or table.cells.shape[1] > width_with_a_class:
        return table
    return replace(table, cells=table.cells.rename(columns={table.cells.columns[-1]: "class"}))


def id_column(table: Table, draft: Draft, choice: str = "") -> str:
    """Return the column that says which node a row is about, or "" if the row's place does."""
    cells, titles = table.cells, list(table.cells)
    if choice:
        return chosen_or_none(table.file.name, titles, choice)
    searched = {*titles[:_SEARCHED_COLUMNS], *titles[-2:]}
    matches: dict[str, int] = {
        title: len(set(_places(cells[title], draft)) - {-1})
        for title in titles
        if key(title) in NAME_COLUMNS or (title in searched and _may_be_ids(cells[title], draft))
    }
    most = max(matches.values(), default=0)
    # A titled column of ids wins over a row number that happens to match as well.
    fair = [title for title, count in matches.items() if count and 2 * count >= most]
    if title := column_named(fair, NAME_COLUMNS):
        return title
    if most and 2 * most >= min(len(cells), draft.graph.node_count):
        return max(matches, key=matches.__getitem__)

    if _first_number(draft, len(cells)) is None:
        raise other_nodes(table.file, draft)
    ids = [title for title in matches if key(title) in NAME_COLUMNS and is_numeric(cells[title])]
    if ids or len(cells) > 2 * draft.graph.node_count:
        doubt = f"{table.file.name} names few or none of the graph's nodes"
        raise Question(doubt, "id", {NONE: "its rows are the nodes in the order of their numbers"})
    return ""


def rows_by_name(table: Table, draft: Draft, choice: str = "") -> tuple[pd.DataFrame, list[str]]:
    """Return a table's cells, indexed by the names of the graph's nodes, with notes."""
    file, cells = table.file, table.cells
    if not (title := id_column(table, draft, choice)):
        names, note = names_by_row(file, draft, len(cells))
        return cells.set_axis(names), [*table.notes, note]

    notes = [*table.notes, f"Matched {file.name} to the nodes by {title!r}."]
    is_known = _places(cells[title], draft) >= 0
    if len(cells) and is_total(last := cells[title].iloc[-1]) and not is_known[-1]:
        notes.append(f"Left out the last row of {file.name}, {last!r}.")
        cells, is_known = cells.iloc[:-1], is_known[:-1]
    # Files that were joined end to end repeat their header.
    cells = cells[is_known | (cells[title] != title)]
    if not cells[title].is_unique:
        cells = cells[~pd.Series(map(tuple, cells.to_numpy().tolist())).duplicated().to_numpy()]
    if (blank := cells[title] == "").any():
        raise file.error("has no node name; name the node or delete the row", blank.idxmax())
    names = names_in_graph(cells[title], file, draft)
    if (repeated := names.duplicated()).any():
        line = cells.index[repeated.argmax()]
        raise file.error(f"describes {cells[title][line]!r} a second time; keep one row", line)
    unused = {title}
    if table.has_header and "column 1" in cells and cells["column 1"].str.isdecimal().all():
        unused.add("column 1")  # pandas and R number the rows under no title.
    return cells.drop(columns=list(unused)).set_axis(names), notes


def names_in_graph(ids: pd.Series, file: File, draft: Draft) -> pd.Index:
    """Return the name of the node that each id means. An id that the graph lacks is a new node."""
    places = _places(ids, draft)
    if (places < 0).all():
        raise other_nodes(file, draft)
    return _as_names(ids, draft).where(places < 0, draft.graph.nodes.index[places])


def names_by_row(file: File, draft: Draft, rows: int) -> tuple[pd.Index, str]:
    """Return the nodes that rows without ids are about, and a note that says so."""
    if (first := _first_number(draft, rows)) is None:
        raise OtherNodesError(
            f"{file.name} has {counted(rows, 'row')} without ids, which fit only a graph whose "
            "nodes are numbered up to that; give a table with the names that the edges use."
        )
    ids = pd.Series(range(first, first + rows)).astype(str)
    note = f"The rows of {file.name} are the nodes {first}, {first + 1} and so on."
    return names_in_graph(ids, file, draft), note


def other_nodes(file: File, draft: Draft) -> OtherNodesError:
    way_out = "give it a column of the names that the edges use"
    if draft.sides:
        way_out = f"call its column of ids {' or '.join(draft.sides)}"
    return OtherNodesError(
        f"{file.name} names few or none of the graph's nodes, such as {draft.graph.names[0]!r}; "
        f"remove it, or {way_out}."
    )


def _starts_with_sizes(rows: Rows) -> bool:
    """node2vec and word2vec put the numbers of rows and of dimensions first."""
    count, width = rows.cells.shape
    sizes = [cell for cell in rows.cells.iloc[0] if cell]
    return sizes == [str(count - 1), str(width - 1)] and (width > 2 or rows.file.suffix == ".emb")


def _is_header_of_its_own(rows: Rows, draft: Draft, is_named: bool) -> bool:
    """Whether a first row with no familiar title is unlike those below it all the same."""
    top, count = rows.cells.iloc[0], len(rows.cells)
    # pandas numbers the columns that have no titles.
    numbers = [str(k) for k in range(len(top))]
    if list(top) == ["", *numbers[:-1]]:
        return True
    if list(top) == numbers and count == draft.graph.node_count + 1:
        return True
    is_bare_list = len(top) == 1 and count == draft.graph.node_count
    if is_named or is_bare_list or as_numbers(top).notna().all():
        return False
    return not (rows.cells.iloc[1:, 0] == top.iloc[0]).any()


def _may_be_ids(cells: pd.Series, draft: Draft) -> bool:
    """A class or an age matches numbered nodes too, but many rows share it."""
    if not is_numbered(draft.graph.nodes.index):
        return True
    is_measured = key(str(cells.name)) in ("class", "y", *AMOUNT_WORDS)
    return not is_measured and cells.nunique() > 0.8 * len(cells)


def _first_number(draft: Draft, rows: int) -> int | None:
    """The number of the node that the first row is about, if the rows can be numbered nodes."""
    for ids in _keys(draft):
        if is_numbered(ids) and ids.str.fullmatch(r"0|[1-9]\d{0,8}").all():
            numbers = ids.astype(int)
            if numbers.max() < rows:
                return 0
            if numbers.max() == rows and numbers.min() > 0:
                return 1
    return None


def _places(ids: pd.Series, draft: Draft) -> pd.Index:
    """Each id's place among the nodes, or −1, by whichever of their keys fits the most."""
    names = _as_names(ids, draft)
    found = [keys.get_indexer(names) for keys in _keys(draft)]
    best = max(found, key=lambda places: (places >= 0).sum())
    # A spreadsheet drops the zeros of 007, and may have done so in one file only.
    if (best < 0).any() and is_numbered(own := draft.graph.nodes.index):
        numbers, wanted = (each.str.replace(r"^0+(\d)", r"\1", regex=True) for each in (own, names))
        if numbers.is_unique and wanted.nunique() == names.nunique():
            found.append(numbers.get_indexer(wanted))
    return max(found, key=lambda places: (places >= 0).sum())


def _as_names(ids: pd.Series, draft: Draft) -> pd.Index:
    """Write ids as the edges' reader has written them."""
    names = pd.Index(ids, dtype=str).rename(None)
    kind = kind_of(str(ids.name)).casefold()
    if side := next((side for side in draft.sides if side.casefold() == kind), None):
        return f"{side} " + as_whole_numbers(names)
    return as_whole_numbers(names) if is_numbered(draft.graph.nodes.index[:100]) else names


def _keys(draft: Draft) -> list[pd.Index]:
    """The nodes' names, and the ids or labels that they have besides."""
    keys = [draft.graph.nodes.index]
    for table in (draft.cells, draft.graph.nodes):
        for title in table:
            is_key = key(title) in (*NAME_COLUMNS, "fileid", "label")
            if is_key and table[title].dtype == "str" and table[title].is_unique:
                keys.append(pd.Index(table[title]))
    return keys
