"""Delimited text as a table of text cells, whatever surrounds the data."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from gcnviz.sources.files.file import File, TitledSheet
from gcnviz.sources.files.limits import check_cells, check_lines
from gcnviz.sources.files.tables.cells import WIDE, cell_by_cell, is_missing, tidied
from gcnviz.sources.files.tables.numbers import as_numbers, is_numeric
from gcnviz.sources.spreadsheets import from_text
from gcnviz.wording import counted

IsHeader = Callable[[list[str]], bool]

# "#python" and "#N/A" are cells, but "# Nodes: 34" and "%% sym" are comments. So is the fence
# that comes along with text copied from Markdown, and the rule under a table's header there.
_COMMENT = re.compile(r"^[ \t]*(?:[#%](?![\w,;]).*|```\w*|(?=.*---)[-|: ]++)$", re.MULTILINE)
_QUOTED_OR_COMMENT = re.compile(
    rf'(?<![^,;\t|\n])("(?:[^"]++|"")*+")|{_COMMENT.pattern}', re.MULTILINE
)
# Above rows of numbers, "%bip" is a comment too.
_OPENING_COMMENTS = re.compile(r"(?:(?:[#%].*)?\n)++(?=\d+[ \t,;]+\d+\b)")
_TRAILING_COMMENT = re.compile(r"[ \t]#[ \t].*")
_ROW_WITHOUT_TAB = re.compile(r"^[^\t\n ]+ +[^\t\n]+$", re.MULTILINE)
_SAMPLE_ROWS = 40


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` is indexed by line number. `has_header` is False where the names are made up."""

    file: File
    cells: pd.DataFrame
    has_header: bool
    notes: tuple[str, ...]
    separator: str = ""


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows from the first full one on, indexed by line number, before any is taken as titles.

    Attributes:
        is_titled: the first row was recognised as a header.
        first_width: how many cells that row has, before it was filled up with blanks.
        known_titles: what the format says that the columns are, if it has no header.
    """

    file: File
    cells: pd.DataFrame
    is_titled: bool
    first_width: int
    notes: tuple[str, ...]
    separator: str
    known_titles: tuple[str, ...] = ()

    @property
    def has_titles(self) -> bool:
        """Whether the first row is a header by its words, or as words above numbers."""
        return self.is_titled or _words_above_numbers(self.cells)

    def table(self, has_header: bool) -> Table:
        cells, width = self.cells, self.cells.shape[1]
        titles = list(cells.iloc[0]) if has_header else [*self.known_titles, *[""] * width][:width]
        # R leaves out the title of its column of row numbers.
        if has_header and self.first_width == len(titles) - 1 and _counts_rows(cells.iloc[1:, 0]):
            titles = ["", *titles[:-1]]
        cells = cells.iloc[int(has_header) :]
        # An empty column is only spacing, unless it has a title.
        is_used = ((cells != "").any() | np.array(titles, dtype=bool)).to_numpy()
        names = pd.Index([title or f"column {place + 1}" for place, title in enumerate(titles)])
        while (is_again := names.duplicated()).any():
            names = names.where(~is_again, [f"{n} ({p + 1})" for p, n in enumerate(names)])
        cells = cells.set_axis(names, axis=1).loc[:, is_used]
        return Table(self.file, cells, has_header, self.notes, self.separator)


def read_rows(file: File, is_header: IsHeader) -> Rows:
    """Skip comments, empty rows and any title above the header or the first full row."""
    lines = check_lines(file)
    text, separator, rows = _sampled(file, file.text, is_header)
    named = next((n for n in list(rows)[:10] if is_header(rows[n])), None)
    if isinstance(file, TitledSheet):
        named = next(iter(rows))
    first = _first_full_row(rows, separator) if named is None else named
    width = max(len(row) for number, row in rows.items() if number >= first)
    check_cells(file, lines, width, len(text))
    cells = _parse(file, text, separator, first, width)
    if cells.empty:
        raise file.error("has only empty cells; choose a file with data in it")
    skipped = sum(number < first for number in rows)
    notes = _comments_among(file, cells)
    if skipped:
        notes.insert(0, f"Skipped {counted(skipped, 'line')} above the table in {file.name}.")
    if not file.is_unicode:
        notes.append(f"Read {file.name} as {file.encoding}.")
    return Rows(file, cells, named is not None, len(rows[first]), tuple(notes), separator)


def _comments_among(file: File, cells: pd.DataFrame) -> list[str]:
    """Below the first row, what looks like a comment may be a name such as "# of visits"."""
    if "#" not in file.text and "%" not in file.text:
        return []
    below = file.unix_text().split("\n", cells.index[0])[-1]
    found = (each[0].strip() for each in _QUOTED_OR_COMMENT.finditer(below))
    if not (comments := [each for each in found if each.startswith(("#", "%"))]):
        return []
    return [
        f"Skipped {counted(len(comments), 'comment')} among the rows of {file.name}, such as "
        f"{comments[0][:40]!r}; a name that starts so needs quotation marks."
    ]


def first_rows(file: File) -> list[list[str]]:
    return list(_sampled(file, file.opening, lambda _: False)[2].values())


def _sampled(file: File, text: str, is_header: IsHeader) -> tuple[str, str, dict[int, list[str]]]:
    """Return the text without comments, its separator, and its first rows by line from 0."""
    import clevercsv  # Slow to import, and the app starts without a table.

    text = tidied(text.replace("\r\n", "\n").replace("\r", "\n"))
    if any(sign in text for sign in ("#", "%", "`", "---")):
        text = _without_comments(_uncomment_header(text, is_header), is_header)
    if not file.separator and _mixes_tabs_and_spaces(text):
        text = text.replace("\t", " ")
    if not (sample := _sample(text)):
        raise file.error("has only comments and empty rows; choose a file with data in it")
    try:
        if not (separator := file.separator):
            opening = "\n".join(line[:2000] for line in sample.values())
            dialect = clevercsv.Sniffer().sniff(opening, delimiters=list(",;\t| "))
            separator = (dialect and dialect.delimiter) or ","
        if separator == " " and "#" in text:
            text = _TRAILING_COMMENT.sub("", text)
            sample = {number: _TRAILING_COMMENT.sub("", line) for number, line in sample.items()}
        return text, separator, {n: _split(line, separator) for n, line in sample.items()}
    except (csv.Error, clevercsv.Error) as error:
        raise file.error(f"is not a table ({error}); save it as CSV") from None


def _sample(text: str) -> dict[int, str]:
    head = text[: 2**22].split("\n", 50 * _SAMPLE_ROWS)[: 50 * _SAMPLE_ROWS]
    lines = ((number, line) for number, line in enumerate(head) if line.strip(' \t,;|"'))
    return dict(islice(lines, _SAMPLE_ROWS))


def _mixes_tabs_and_spaces(text: str) -> bool:
    """Whether spaces separate cells as tabs do, and are not just part of some names."""
    if "\t" not in text or " " not in text:
        return False
    lines = list(_sample(text).values())
    # A title or a header may have words of its own.
    lines = lines[len(lines) // 4 :]
    if later := _ROW_WITHOUT_TAB.search(text, text.index("\t")):
        lines.append(later[0])
    by_blanks = Counter(len(line.split()) for line in lines)
    by_tabs = Counter(len(line.strip().split("\t")) for line in lines)
    is_numbers = all(re.fullmatch(r"[-+.\deE \t]+", line) for line in lines)
    is_even = len(by_blanks) == 1 < len(by_tabs)
    return by_blanks != by_tabs and (is_numbers or is_even)


def _without_comments(text: str, is_header: IsHeader) -> str:
    if _COMMENT.search(text):  # A line within a quoted cell is no comment.
        text = _QUOTED_OR_COMMENT.sub(r"\1", text)
    if above := _OPENING_COMMENTS.match(text):
        lines = above[0].split("\n")
        kept = (line if is_header(re.split(r"[\s,;|]+", line)) else "" for line in lines)
        return "\n".join(kept) + text[above.end() :]
    return text


def _uncomment_header(text: str, is_header: IsHeader) -> str:
    """NumPy and SNAP write the header as the last comment above the data."""
    above = re.match(r"(?:[ \t]*(?:[#%].*)?\n)*?([#%][ \t]++)(.*)\n\s*+([^#%\s].*)", text[: 2**16])
    if above is None:
        return text
    titles, cells = (re.split(r"[\s,;|]+", above[k].strip()) for k in (2, 3))
    is_titles = len(titles) == len(cells) and is_header(titles) and not is_header(cells)
    return text[: above.start(1)] + text[above.end(1) :] if is_titles else text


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
            and not is_numeric(pd.Series(rows[number][2:], dtype=str))
        )

    return next((number for number in rows if not is_title(number)), next(iter(rows)))


def _parse(file: File, text: str, separator: str, first: int, width: int) -> pd.DataFrame:
    try:
        cells = pd.read_csv(
            io.BytesIO(text.split("\n", first)[-1].encode(errors="replace")),
            sep=r"\s+" if separator == " " else separator,
            names=range(max(width, 1)),
            # Arrow's text is several times faster for each cell, but costs more for each column.
            dtype=object if width > WIDE else "large_string[pyarrow]",
            low_memory=width <= WIDE,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if "out of memory" in str(error):
            raise MemoryError from None
        if longer := re.search(r"in line (\d+), saw (\d+)", str(error)):
            cause = f"has {longer[2]} cells where the rows above have {width}; mend that row"
            raise file.error(cause, first + int(longer[1])) from None
        opened = re.search(r"starting at row (\d+)", str(error))
        cause = "has a quotation mark that is never closed; close or remove it"
        raise file.error(cause, first + int(opened[1]) + 1 if opened else None) from None
    if not isinstance(cells.index, pd.RangeIndex):
        cause = "has a quotation mark that runs into the next row; close or remove it"
        raise file.error(cause, first + 1)
    cells = cell_by_cell(cells, lambda each: from_text(each.astype(str).fillna("").str.strip()))
    cells.index += first + 1
    is_filled = (cells != "").any(axis=1)
    return cells if is_filled.all() else cells[is_filled]


def _words_above_numbers(cells: pd.DataFrame) -> bool:
    top = cells.iloc[0]
    words = as_numbers(top).isna() & ~is_missing(top)
    below = cells.iloc[1:1000]
    return len(below) > 0 and any(
        is_numeric(below[column])
        and (as_numbers(below[column]).notna() | is_missing(below[column])).all()
        for column in cells.columns[words][:20]
    )
