"""Numbers as people write them, with a point or a comma as the decimal mark."""

import numpy as np
import pandas as pd

from gcnviz.sources.files.file import File
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import chosen
from gcnviz.sources.files.tables.cells import flattened, is_missing

POINT, COMMA = "point", "comma"

_NUMBER = r"(?i)[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"
_GROUPED = r"[-+]?[1-9]\d{0,2}"
# 1,250 and 1.250 are either a little over one, or over a thousand.
_DOUBTFUL = rf"{_GROUPED}[.,]\d{{3}}"
_WITH_POINT = rf"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?|{_GROUPED}(?:,\d{{3}})+(?:\.\d+)?"
_WITH_COMMA = rf"[-+]?\d*,\d+(?:[eE][-+]?\d+)?|{_GROUPED}(?:\.\d{{3}})+(?:,\d+)?"


def plain_numbers(cells: pd.Series) -> pd.Series | None:
    """Read a column that has only numbers as a program writes them, and blanks."""
    try:
        # Arrow rounds correctly, so an exported number comes back with every bit.
        return cells.astype(str).mask(cells == "").astype("float64[pyarrow]").astype(float)
    except ValueError:
        return None


def as_numbers(cells: pd.Series) -> pd.Series:
    """Read each cell by its own marks, with NaN for what is no number.

    A doubtful one is read with a decimal point, so pass a table through `without_doubt` first.
    """
    if (numbers := plain_numbers(cells)) is not None:
        return numbers
    text = _without_spacing(cells)
    has_point = text.str.fullmatch(_WITH_POINT)
    has_comma = text.str.fullmatch(_WITH_COMMA) & ~has_point
    text = text.mask(has_point, text.str.replace(",", ""))
    text = text.mask(has_comma, _comma_to_point(text))
    return plain_numbers(text.where(text.str.fullmatch(_NUMBER), ""))


def is_numeric(cells: pd.Series) -> bool:
    """Whether most of what is written in a column is numbers."""
    filled = cells[cells != ""].head(20_000)
    filled = filled[~is_missing(filled)].head(1000)
    return bool(len(filled) and as_numbers(filled).notna().mean() > 0.5)


def has_doubtful_numbers(cells: pd.DataFrame) -> bool:
    return bool(flattened(cells).str.fullmatch(_DOUBTFUL).any())


def without_doubt(
    file: File, cells: pd.DataFrame, choice: str, *, separator: str = ""
) -> pd.DataFrame:
    """Rewrite numbers such as 1,250 by the decimal mark that is chosen, or that the others show."""
    mark = choice and chosen("gcnviz", (POINT, COMMA), choice, "decimal mark")
    text = flattened(cells)
    is_doubtful = text.str.fullmatch(rf"\s*{_DOUBTFUL}\s*").to_numpy()
    if not is_doubtful.any() or mark == POINT or (not mark and _is_as_programs_write(text)):
        return cells
    text = _without_spacing(text).str.strip()
    is_clear = ~is_doubtful & text.str.fullmatch(f"{_WITH_POINT}|{_WITH_COMMA}").to_numpy()
    # A list such as "1,250" in a column of words is no number, and says nothing of the others.
    by_column = (cells.shape[1], len(cells))
    is_number = is_doubtful | is_clear | text.str.fullmatch(_NUMBER) | is_missing(text)
    is_among_numbers = np.repeat(np.reshape(is_number, by_column).mean(axis=1) > 0.5, len(cells))
    is_doubtful = is_doubtful & is_among_numbers
    if not is_doubtful.any():
        return cells

    if not mark:
        points = text[is_clear & is_among_numbers].str.fullmatch(_WITH_POINT)
        if len(points) and points.nunique() == 1:
            mark = POINT if points.iloc[0] else COMMA
        elif len(points) or separator == ";" or _may_be_thousands(text, is_doubtful, by_column):
            place = int(is_doubtful.argmax())
            raise _which_mark(file, text[place], cells.columns[place // len(cells)])
    if mark != COMMA:
        return cells
    mended = flattened(cells).mask(is_doubtful, _comma_to_point(text)).to_numpy()
    return pd.DataFrame(mended.reshape(by_column).T, cells.index, cells.columns)


def _is_as_programs_write(text: pd.Series) -> bool:
    """A quick way out for the usual large table: only plain numbers, some such as 0.25."""
    first = text.head(1000)
    shows_point = first.str.fullmatch(_WITH_POINT) & ~first.str.fullmatch(_DOUBTFUL)
    return bool(shows_point.any()) and plain_numbers(text) is not None


def _may_be_thousands(text: pd.Series, is_doubtful: np.ndarray, by_column: tuple[int, int]) -> bool:
    """A program writes 1.250 with a point, but would not write 950 in the same column."""
    if text[is_doubtful].str.contains(",").any():
        return True
    is_padded = np.reshape(is_doubtful & text.str.endswith("0"), by_column).any(axis=1)
    is_whole = np.reshape(text.str.fullmatch(r"-?[1-9]\d*"), by_column).any(axis=1)
    return bool((is_padded & is_whole).any())


def _which_mark(file: File, cell: str, title: object) -> Question:
    as_point = float(cell.replace(",", ""))
    as_comma = float(cell.replace(".", "").replace(",", "."))
    where = f" in {title!r}" if isinstance(title, str) else ""
    return Question(
        f"{file.name} has {cell!r}{where}, and does not show which decimal mark it uses",
        "decimal",
        {POINT: f"it is {as_point:g}", COMMA: f"it is {as_comma:g}"},
    )


def _without_spacing(cells: pd.Series) -> pd.Series:
    text = cells.astype(str)
    if not text.str.isascii().all():
        text = text.str.normalize("NFKC").str.replace("−", "-")
    return text.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True)


def _comma_to_point(text: pd.Series) -> pd.Series:
    return text.str.replace(".", "").str.replace(",", ".")
