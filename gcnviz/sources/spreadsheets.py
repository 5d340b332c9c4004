"""Tables for spreadsheets, in which a name such as =1+1 must stay text."""

import csv
from collections.abc import Collection, Iterable

import pandas as pd

# A plain negative number is no formula. An apostrophe before a formula gets one more, so that
# reading can always take one off.
_FORMULA = r"'*(?:[=+@\t\r]|-[\d.]*[^\d.])"


def as_text(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before what a spreadsheet would run."""
    words = cells.astype("str")
    return words.mask(words.str.match(_FORMULA, na=False), "'" + words)


def from_text(cells: pd.Series) -> pd.Series:
    """Undo `as_text`."""
    is_marked = cells.str.startswith("'")
    return cells.mask(cells.str.match(f"'{_FORMULA}"), cells.str[1:]) if is_marked.any() else cells


def table_bytes(table: pd.DataFrame, *, encoding: str = "utf-8-sig") -> bytes:
    """By default with the byte order mark that Excel needs in order to read UTF-8."""
    safe = table.apply(
        lambda column: column if pd.api.types.is_numeric_dtype(column) else as_text(column)
    )
    titles = list(as_text(table.columns.to_series()))
    return str(safe.to_csv(index=False, header=titles, lineterminator="\n")).encode(encoding)


def csv_encoding(texts: Iterable[str]) -> str:
    """Excel needs a byte order mark only for more than ASCII, and some programs trip over one."""
    return "utf-8" if all(text.isascii() for text in texts) else "utf-8-sig"


def quoted_bytes(cells: pd.DataFrame, numbers: Collection[str]) -> bytes:
    """Write cells of text as CSV, quoted so that no name can pass for a comment or a separator."""
    safe = cells.assign(**{name: as_text(cells[name]) for name in cells if name not in numbers})
    titles = list(as_text(cells.columns.to_series()))
    text = safe.to_csv(index=False, header=titles, lineterminator="\n", quoting=csv.QUOTE_ALL)
    return str(text).encode("utf-8-sig")
