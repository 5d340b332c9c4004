"""Delimited text as a table of text cells, whatever surrounds the data."""

import csv
import io
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import clevercsv
import numpy as np
import pandas as pd

from gcnviz.errors import counted
from gcnviz.sources.readers.text import File
from gcnviz.sources.spreadsheets import from_text

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"})
"""How a missing attribute or weight is written. A node's name is never missing."""

# "#python" and "#N/A" are cells, but "# Nodes: 34" and "%% sym" are comments.
_COMMENT = re.compile(r"^[ \t]*[#%](?![\w,;]).*$", re.MULTILINE)
_TRAILING_COMMENT = re.compile(r"[ \t]+#[ \t].*")
_SAMPLE_ROWS = 40
# Numbers in which a comma cannot be separating thousands, or a point cannot be the decimal mark.
_DECIMAL_COMMA = (
    r"^[-+]?(?:[\d.]*,(?:\d{1,2}|\d{4,})(?:[eE].*)?|0,\d+|\d{4,},\d+|\d+\.\d{3}[.,][\d.,]+)$"
)


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` is indexed by line number. `has_header` is False where the names are made up."""

    file: File
    cells: pd.DataFrame
    has_header: bool
    notes: tuple[str, ...]


def key(name: str) -> str:
    """Reduce a column name to what matters when looking for it: "Node_ID " becomes "nodeid"."""
    return re.sub(r"[\W_]+", "", name.casefold())


def column_named(columns: Sequence[str], names: Collection[str]) -> str | None:
    """Return the column with the earliest of `names`."""
    return next((column for name in names for column in columns if key(column) == name), None)


def read_table(
    file: File, names_columns: Callable[[list[str]], bool], header: bool | None = None
) -> Table:
    """Read a table, skipping comments, empty rows and any title above it.

    The header is the first row for which `names_columns` holds. Without one it is the first full
    row, if `header` says so or that row has words above a column of numbers.
    """
    text = re.sub(r"\r\n?", "\n", file.text).replace("\N{NO-BREAK SPACE}", " ")
    text = _COMMENT.sub("", _uncomment_header(text, names_columns))
    head = text[: 2**20].split("\n")[: 50 * _SAMPLE_ROWS]
    lines = {n: line for n, line in enumerate(head) if line.strip(' \t,;|"')}
    sample = dict(list(lines.items())[:_SAMPLE_ROWS])
    if not sample:
        raise file.error("has only comments and empty rows; choose a file with data in it")
    try:
        dialect = clevercsv.Sniffer().sniff("\n".join(sample.values()), delimiters=list(",;\t| "))
        separator = (dialect and dialect.delimiter) or ","
        if separator == " ":
            text = _TRAILING_COMMENT.sub("", text)
            sample = {number: _TRAILING_COMMENT.sub("", line) for number, line in sample.items()}
        rows = {number: _split(line, separator) for number, line in sample.items()}
    except (csv.Error, clevercsv.Error) as error:
        raise file.error(f"is not a table ({error}); save it as CSV") from None

    named = next((n for n in list(rows)[:10] if names_columns(rows[n])), None)
    first = _first_full_row(rows, separator) if named is None else named
    width = max(len(row) for number, row in rows.items() if number >= first)
    cells = _parse(file, text, separator, first, width)

    has_header = header if header is not None else named is not None or _words_above_numbers(cells)
    titles = list(cells.iloc[0]) if has_header else [""] * cells.shape[1]
    # R leaves out the title of its column of row numbers.
    if has_header and len(rows[first]) == width - 1 and _counts_rows(cells.iloc[1:, 0]):
        titles = ["", *titles[:-1]]
    cells = cells.iloc[int(has_header) :]
    # An empty column is only spacing, unless it has a title.
    is_used = ((cells != "").any() | np.array(titles, dtype=bool)).to_numpy()
    names = [title or f"column {place + 1}" for place, title in enumerate(titles)]
    cells.columns = [f"{n} ({p + 1})" if n in names[:p] else n for p, n in enumerate(names)]
    cells = cells.loc[:, is_used]

    skipped = sum(number < first for number in rows)
    notes = [f"Skipped {counted(skipped, 'line')} above the table in {file.name}."] * (skipped > 0)
    return Table(file, cells, has_header, tuple(notes))


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Read a column as numbers, with NaN for anything else. One decimal mark holds throughout."""
    text = cells.str.normalize("NFKC").str.replace("−", "-")
    text = text.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True)
    if text.str.contains(_DECIMAL_COMMA).any():
        text = text.str.replace(r"\.(\d{3})\b", r"\1", regex=True).str.replace(",", ".")
    else:
        text = text.str.replace(r",(\d{3})\b", r"\1", regex=True)
    return pd.to_numeric(text, errors="coerce").astype(float)


def comma_notes(cells: pd.Series) -> list[str]:
    """Say so where nothing in the column shows whether 1,250 is over a thousand or near one."""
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
    written = cells[~is_missing(cells)].head(1000)
    return bool(len(written) and as_numbers(written).notna().mean() > 0.5)


def _uncomment_header(text: str, names_columns: Callable[[list[str]], bool]) -> str:
    """NumPy and SNAP write the header as the last comment above the data."""
    above = re.match(r"(?:[ \t]*(?:[#%].*)?\n)*?([#%][ \t]+)(.*)\n\s*([^#%\s].*)", text[: 2**16])
    if above is None:
        return text
    titles, cells = (re.split(r"[\s,;|]+", above[k].strip()) for k in (2, 3))
    is_header = len(titles) == len(cells) and names_columns(titles) and not names_columns(cells)
    return text[: above.start(1)] + text[above.end(1) :] if is_header else text


def _counts_rows(cells: pd.Series) -> bool:
    return bool(len(cells) > 1 and cells.tolist() == [str(k + 1) for k in range(len(cells))])


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]


def _first_full_row(rows: dict[int, list[str]], separator: str) -> int:
    """A title fills one cell. Between spaces it fills more than any row of the table does."""
    filled = {number: sum(map(bool, row)) for number, row in rows.items()}
    later = list(filled.values())[len(filled) // 2 :]

    def is_title(number: int) -> bool:
        if filled[number] < min(max(later), 2):
            return True
        return (
            separator == " "
            and filled[number] > max(later)
            and not is_numeric(pd.Series(rows[number][2:]))
        )

    return next(number for number in rows if not is_title(number))


def _parse(file: File, text: str, separator: str, first: int, width: int) -> pd.DataFrame:
    try:
        cells = pd.read_csv(
            io.StringIO(text.split("\n", first)[-1]),
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if longer := re.search(r"in line (\d+), saw (\d+)", str(error)):
            cause = f"has {longer[2]} cells where the rows above have {width}; mend that row"
            raise file.error(cause, first + int(longer[1])) from None
        raise file.error("has a quotation mark that is never closed; close or remove it") from None
    cells = cells.fillna("").apply(
        lambda column: from_text(column.str.strip().str.normalize("NFC"))
    )
    cells.index += first + 1
    return cells[(cells != "").any(axis=1)]


def _words_above_numbers(cells: pd.DataFrame) -> bool:
    top = cells.iloc[0]
    words = as_numbers(top).isna() & ~is_missing(top)
    below = cells.iloc[1:1000]
    return len(below) > 0 and any(
        is_numeric(below[column])
        and (as_numbers(below[column]).notna() | is_missing(below[column])).all()
        for column in cells.columns[words]
    )
