"""Whether the first row of an edge list names its columns, or is an edge like the others."""

import re
from collections.abc import Callable, Collection

import pandas as pd

from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.end_titles import is_end_title
from gcnviz.sources.files.roles.names import NAME_COLUMNS
from gcnviz.sources.files.roles.weights import WEIGHT_NAMES
from gcnviz.sources.files.tables.cells import flattened, key, listed
from gcnviz.sources.files.tables.numbers import as_numbers
from gcnviz.sources.files.tables.rows import Rows

_OTHER_TITLES = (*NAME_COLUMNS, *WEIGHT_NAMES, "type", "label", "relation")


def has_header(rows: Rows, listed_nodes: Callable[[], Collection[str]]) -> bool:
    """Weigh the evidence, or ask. `listed_nodes` gives all the cells of the node table, if any."""
    if rows.has_titles:
        return True
    top = [cell for cell in rows.cells.iloc[0] if cell]
    if len(top) < 2 or len(rows.cells) < 2:
        return False
    ends = flattened(rows.cells.iloc[1:1000, :2])
    if as_numbers(pd.Series(top, dtype=str)).notna().any():
        if _may_give_the_sizes(rows.cells):
            raise _edge_or_not(rows, top, "gives the numbers of nodes and edges")
        # pandas numbers the columns that have no titles.
        return top == [str(k) for k in range(len(top))] and as_numbers(ends).isna().all()

    below = rows.cells.iloc[1:]
    # Files that were joined end to end repeat their header.
    others = flattened(below[(below != rows.cells.iloc[0]).any(axis=1)])
    if others.empty or others.isin(top).any():
        return False
    shapes = set(map(_shape, ends))
    like_nodes = [_shape(cell) in shapes - {""} for cell in top[:2]]
    has_title = any(is_end_title(cell) or key(cell) in _OTHER_TITLES for cell in top)
    if has_title and not any(like_nodes):
        return True
    nodes = set(listed_nodes())
    if ends.isin(nodes).mean() > 0.5:
        return nodes.isdisjoint(top[:2])
    if all(like_nodes) and not has_title and top[:2] != ["u", "v"]:
        return False
    is_serial = len(shapes) <= 2 and ends.str.contains(r"\d").all()
    if is_serial and not re.search(r"\d", "".join(top)):
        return True
    raise _edge_or_not(rows, top, "names the columns")


def _shape(name: str) -> str:
    """What serial names have in common: P12 and P7 are both P9, and a and b are one letter."""
    if len(name) == 1:
        return "a"
    return re.sub(r"\d+", "9", name) if re.search(r"\d", name) else ""


def _may_give_the_sizes(cells: pd.DataFrame) -> bool:
    """Programming contests start a list with "n m"."""
    nodes, edges, *rest = cells.iloc[0]
    if any(rest) or not nodes.isdecimal() or edges != str(len(cells) - 1) or len(cells) < 3:
        return False
    ends = as_numbers(flattened(cells.iloc[1:, :2]))
    return bool(ends.between(0, float(nodes)).all() and 2 * ends.nunique() > float(nodes))


def _edge_or_not(rows: Rows, top: list[str], otherwise: str) -> Question:
    return Question(
        f"The first row of {rows.file.name}, {listed(top, 3)}, may or may not be an edge",
        "header",
        {"yes": f"it {otherwise}", "no": "it is an edge"},
    )
