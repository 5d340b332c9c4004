"""Cells of text: how titles are matched, and how numbers and missing values are written."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import pandas as pd

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"})
"""How a missing attribute or weight is written. A node's name is never missing."""

_NUMBER = r"(?i)[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"
# Numbers in which a comma cannot be separating thousands, or a point cannot be the decimal mark.
_DECIMAL_COMMA = (
    r"^[-+]?(?:[\d.]*,(?:\d{1,2}|\d{4,})(?:[eE].*)?|0,\d+|\d{4,},\d+|\d+\.\d{3}[.,][\d.,]+)$"
)


def key(name: str) -> str:
    """Reduce a column name to what matters when looking for it: "Node_ID " becomes "nodeid"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def column_named(columns: Sequence[str], names: Collection[str]) -> str | None:
    """Return the column with the earliest of `names`."""
    by_key = {key(column): column for column in reversed(columns)}
    return next((by_key[name] for name in names if name in by_key), None)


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


def plain_numbers(cells: pd.Series) -> pd.Series | None:
    """Read a column that has only numbers as a program writes them, and blanks."""
    try:
        # Arrow rounds correctly, so an exported number comes back with every bit.
        return cells.mask(cells == "").astype("float64[pyarrow]").astype(float)
    except ValueError:
        return None


def as_numbers(cells: pd.Series) -> pd.Series:
    """Read a column as numbers, with NaN for anything else. One decimal mark holds throughout."""
    if (numbers := plain_numbers(cells)) is not None:
        return numbers
    text = cells.str.normalize("NFKC").str.replace("−", "-")
    text = text.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True)
    if text.str.contains(_DECIMAL_COMMA).any():
        text = text.str.replace(r"\.(\d{3})\b", r"\1", regex=True).str.replace(",", ".")
    else:
        text = text.str.replace(r",(\d{3})\b", r"\1", regex=True)
    return plain_numbers(text.where(text.str.fullmatch(_NUMBER), ""))


def decimal_mark_notes(cells: pd.Series) -> list[str]:
    """Say so where nothing in the column shows whether 1,250 or 1.250 is over a thousand."""
    points = cells.head(1000)[lambda top: top.str.fullmatch(r"[1-9]\d{0,2}\.\d\d0")]
    if (
        len(points)
        and cells.str.fullmatch(r"\d{0,3}|[1-9]\d{0,2}\.\d{3}").all()
        and cells.str.isdecimal().any()
    ):
        return [
            f"Read the point in {points.iloc[0]!r} ({cells.name}) as a decimal mark; "
            "if it separates thousands, remove it."
        ]
    commas = cells[cells.str.fullmatch(r"-?\d{1,3},\d{3}")]
    if commas.empty or cells.str.contains(rf"{_DECIMAL_COMMA}|\.|,\d{{3}},").any():
        return []
    return [
        f"Read the comma in {commas.iloc[0]!r} ({cells.name}) as separating thousands; "
        "if it is a decimal mark, write a point."
    ]


def case_twins(words: pd.Series) -> pd.Series:
    """Return the distinct words that differ from another only in letter case."""
    distinct = words.dropna().drop_duplicates()
    return distinct[distinct.str.lower().duplicated(keep=False)]


def is_numeric(cells: pd.Series) -> bool:
    """Whether most of what is written in a column is numbers."""
    written = cells[cells != ""].head(20_000)
    written = written[~is_missing(written)].head(1000)
    return bool(len(written) and as_numbers(written).notna().mean() > 0.5)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table as text: whole numbers without a point, and a blank for what is missing."""

    def written(column: pd.Series) -> pd.Series:
        if not pd.api.types.is_numeric_dtype(column):
            return column.astype(str).fillna("")
        return column.astype(float).astype(str).str.removesuffix(".0").fillna("")

    return pd.DataFrame({name: written(table[name]) for name in table}, index=table.index)
