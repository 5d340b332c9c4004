"""An adjacency matrix written as a table, with or without the nodes' names along its sides."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import block_array, coo_array

from gcnviz.graphs.graph import Floats, Graph
from gcnviz.sources.files.formats.arrays.matrices import graph_of_matrix
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.roles.end_titles import named_ends
from gcnviz.sources.files.tables.cells import flattened, is_missing, key, listed
from gcnviz.sources.files.tables.numbers import as_numbers, is_numeric, without_doubt
from gcnviz.sources.files.tables.rows import Rows

# So few rows and columns are as likely a short edge list.
_DOUBTFUL_SIZE = 4


@dataclass(frozen=True, eq=False)
class MatrixTable:
    """The entries, and the names above and beside them where there are any."""

    rows: Rows
    body: pd.DataFrame
    above: list[str] | None = None
    beside: list[str] | None = None


def matrix_in(rows: Rows, *, is_certain: bool = False) -> MatrixTable | None:
    """Return the matrix that the rows are, or None if they are more likely a list of edges."""
    cells = rows.cells
    if len(cells) > 1000 and cells.shape[1] <= _DOUBTFUL_SIZE:
        return None
    cells = cells.loc[:, (cells != "").any()]
    if len(cells) > 2 and cells.shape[1] > 2:
        rows, cells = _names_first(rows, cells)
    top, side = list(cells.iloc[0]), list(cells.iloc[:, 0]) if cells.shape[1] > 1 else []
    if len(cells) < 2 or not side or (named_ends(top) and not set(top[1:]) <= set(side)):
        return None
    # R leaves out the corner.
    above = top[:-1] if rows.first_width == len(top) - 1 else top[1:]
    named = MatrixTable(rows, cells.iloc[1:, 1:], above, side[1:])
    is_cornerless = "" in (top[0], top[-1]) and all(above)
    is_distinct = len(set(side[1:])) == len(side) - 1
    if is_distinct and _is_numbers(named.body):
        is_same = sorted(map(_plain, above)) == sorted(map(_plain, side[1:]))
        if is_same and len(above) > 1 and (is_cornerless or not _is_numbers(cells.iloc[:1, :1])):
            return named
        if is_cornerless and len(above) > 2 and not _is_numbers(cells.iloc[1:, :1]):
            return named

    extra_rows = len(cells) - len(top)
    found = {
        0: MatrixTable(rows, cells),
        1: MatrixTable(rows, cells.iloc[1:], above=top),
        -1: MatrixTable(rows, cells.iloc[:, 1:], beside=side),
    }.get(extra_rows)
    if found and extra_rows == 0 and not _is_numbers(cells.iloc[:1]):
        found = named if is_certain else None
    names = (found.above or found.beside or []) if found else []
    if found and len(set(names)) == len(names) and (is_certain or _looks_square(found)):
        return found
    if len(top) > _DOUBTFUL_SIZE + 1 and cells.iloc[:, :2].isin(["0", "1"]).all(axis=None):
        doubt = f"{rows.file.name} has {len(cells):,} rows of {len(top):,} numbers"
        raise Question(
            f"{doubt}, and a matrix must be square", "format", {"edges": "it lists edges"}
        )
    return None


def graph_of_matrix_table(table: MatrixTable, roles: Roles) -> Graph:
    file, above, beside = table.rows.file, table.above, table.beside
    column = flattened(table.body).to_frame()
    entries = without_doubt(file, column, roles.decimal, separator=table.rows.separator)[0]
    values = as_numbers(entries)
    doubtful = entries[~np.isfinite(values)]
    if len(wrong := doubtful[~is_missing(doubtful)]):
        line = table.body.index[wrong.index[0] % len(table.body)]
        raise file.error(f"has the entry {wrong.iloc[0][:40]!r}; give a finite number", line)
    notes = [*table.rows.notes, "Read the table as an adjacency matrix."]
    if len(doubtful):
        notes.append("A blank or missing entry of the matrix is no edge.")
    matrix, names = _shaped(values.fillna(0), table.body), beside or above
    if above and beside:
        if sorted(above) == sorted(beside):
            matrix = matrix[:, pd.Index(above).get_indexer_for(beside)]
        elif not set(above) & set(beside) and not _is_one_mode(matrix, above, beside):
            names, block = [*beside, *above], coo_array(matrix)
            matrix = block_array([[None, block], [block.T, None]])
            notes.append("Rows and columns have different names, and are two kinds of node.")
        elif len(above) != len(beside) or not _is_one_mode(matrix, above, beside):
            odd = sorted(set(above) ^ set(beside) or above)[0]
            raise file.error(f"does not name {odd!r} once as a row and once as a column; mend that")
    if names and (len(set(names)) < len(names) or "" in names):
        raise file.error("has a blank or repeated name in the matrix; give each node its own")
    return graph_of_matrix(file, matrix, names, notes)


def _names_first(rows: Rows, cells: pd.DataFrame) -> tuple[Rows, pd.DataFrame]:
    """Find the column that repeats the titles, and leave out any remarks beside the matrix."""
    top, below = cells.iloc[0], cells.iloc[1:]
    for column in dict.fromkeys([*cells.columns[:2], cells.columns[-1]]):
        is_node = top.isin(below[column]) & (top.index != column)
        if is_node.sum() == len(below) and not is_numeric(top[[column]]):
            remarks = [c for c in top.index[~is_node] if c != column and not is_numeric(below[c])]
            notes = [f"Left out {listed(list(top[remarks]))} beside the matrix."] if remarks else []
            kept = [column, *(c for c in cells if c != column and c not in remarks)]
            return replace(rows, first_width=len(kept), notes=(*rows.notes, *notes)), cells[kept]
    return rows, cells


def _plain(name: str) -> str:
    """R writes the titles 1 and "Ann Lee" as X1 or V1 and Ann.Lee."""
    return re.sub(r"^[xv](?=\d)", "", key(name)) or name


def _is_one_mode(matrix: Floats, above: list[str], beside: list[str]) -> bool:
    if list(map(_plain, above)) == list(map(_plain, beside)):
        return True
    return len(above) == len(beside) and np.array_equal(matrix, matrix.T)


def _looks_square(table: MatrixTable) -> bool:
    if not _is_numbers(table.body):
        return False
    if len(table.body) > _DOUBTFUL_SIZE:
        return True
    if table.beside and is_numeric(pd.Series(table.beside)):
        return False
    matrix = _shaped(as_numbers(flattened(table.body)).fillna(0), table.body)
    is_binary, is_symmetric = np.isin(matrix, (0, 1)).all(), np.array_equal(matrix, matrix.T)
    if len(matrix) < 3:
        return False
    if table.above and is_numeric(pd.Series(table.above)):
        return table.above == list(map(str, range(len(matrix)))) and is_symmetric
    return bool(not matrix.diagonal().any() or (is_binary and (is_symmetric or len(matrix) > 3)))


def _is_numbers(cells: pd.DataFrame) -> bool:
    """Nearly all must be, so that one mistyped entry is reported as such."""
    entries = flattened(cells.iloc[:50, :50])
    numbers = as_numbers(entries[~is_missing(entries)])
    return bool(len(numbers) and numbers.notna().mean() > 0.85)


def _shaped(values: pd.Series, cells: pd.DataFrame) -> Floats:
    return np.asarray(values).reshape(cells.shape, order="F")
