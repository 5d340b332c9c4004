"""Cells of text: how titles are matched, and how a missing value is written."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

import pandas as pd

from gcnviz.graphs.columns import written

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "none", "-", "?"})
"""How a missing number is written, in lower case. A node's name is never missing."""
WIDE = 100


def key(name: str) -> str:
    """Reduce a column name to what matters when looking for it: "Node_ID " becomes "nodeid"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def column_named(columns: Sequence[str], names: Collection[str]) -> str | None:
    """Return the column with the earliest of `names`."""
    by_key = {key(column): column for column in reversed(columns)}
    return next((by_key[name] for name in names if name in by_key), None)


def is_untitled(title: str) -> bool:
    """Whether it is only the column's number, as we, pandas and R make one up."""
    return re.fullmatch(r"(column|unnamed|v|x)?\d+", key(title)) is not None


def listed(titles: Sequence[str], most: int = 8) -> str:
    more = f" and {len(titles) - most:,} more" if len(titles) > most else ""
    return ", ".join(repr(title[:60]) for title in titles[:most]) + more


def tidied(text: str) -> str:
    """Give one spelling to what looks the same: a no-break space, and an accent stored apart."""
    return unicodedata.normalize("NFC", text.replace("\N{NO-BREAK SPACE}", " "))


def is_total(cell: str) -> bool:
    return key(cell) in ("total", "totals", "sum", "grandtotal")


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def case_twins(words: pd.Series) -> pd.Series:
    """Return the distinct words that differ from another only in letter case."""
    distinct = words.dropna().drop_duplicates()
    return distinct[distinct.str.lower().duplicated(keep=False)]


def flattened(cells: pd.DataFrame) -> pd.Series:
    """All the cells, one column after another."""
    if cells.shape[1] > WIDE or cells.empty:
        return pd.Series(cells.to_numpy().ravel(order="F"), dtype=str)
    return pd.concat([cells[title] for title in cells], ignore_index=True).astype(str)


def cell_by_cell(cells: pd.DataFrame, change: Callable[[pd.Series], pd.Series]) -> pd.DataFrame:
    """A wide table is kept as one block of objects, on which pandas works all at once."""
    if cells.shape[1] <= WIDE:
        return cells.apply(change)
    changed = change(flattened(cells)).to_numpy().reshape(cells.shape, order="F")
    return pd.DataFrame(changed, cells.index, cells.columns, dtype=object)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table as text: whole numbers without a point, and a blank for what is missing."""
    return pd.DataFrame({name: written(table[name]) for name in table}, index=table.index)
