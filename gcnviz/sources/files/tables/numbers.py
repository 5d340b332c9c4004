"""Numbers as people write them, with a point or a comma as the decimal mark."""

import re

import pandas as pd

from gcnviz.sources.files.file import File
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import chosen
from gcnviz.sources.files.tables.cells import cell_by_cell, flattened, is_missing

POINT, COMMA = "point", "comma"
_FIRST_CELLS = 1000

_NUMBER = r"(?i)[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"
_GROUPED = r"[-+]?[1-9]\d{0,2}"
# 1,250 and 1.250 are either a little over one, or over a thousand.
_DOUBTFUL = rf"{_GROUPED}[.,]\d{{3}}"
_WITH_POINT = rf"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?|{_GROUPED}(?:,\d{{3}})+(?:\.\d+)?"
_WITH_COMMA = rf"[-+]?\d*,\d+(?:[eE][-+]?\d+)?|{_GROUPED}(?:\.\d{{3}})+(?:,\d+)?"
_CURRENCY = "[$€£¥₩₹원円元]|USD|EUR|GBP|CHF|JPY|KRW"
_AMOUNT = (
    rf"^(?P<sign>-?)(?P<before>{_CURRENCY})? ?(?P<number>-?\d(?:[\d.,' ]*\d)?) ?"
    rf"(?P<after>{_CURRENCY}|%|°?[^\W\d]{{1,7}})?$"
)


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


def as_amounts(cells: pd.Series) -> pd.Series:
    """As `as_numbers`, but without the currency or the unit that the cells share. 41% is 0.41."""
    parts = cells.str.extract(_AMOUNT).fillna("")
    units = (parts["before"] + parts["after"])[parts["number"] != ""]
    if units.empty or not (unit := units.mode()[0]):
        return as_numbers(cells)
    has_unit = parts["before"] + parts["after"] == unit
    text = (parts["sign"] + parts["number"]).where(has_unit, cells)
    # Money has no third decimal place, so there a mark before three digits groups the thousands.
    is_doubtful = text.str.fullmatch(_DOUBTFUL)
    if re.fullmatch(_CURRENCY, unit):
        text = text.mask(is_doubtful, text.str.replace(r"[.,]", "", regex=True))
    elif _marks_shown(text) == {COMMA}:
        text = text.mask(is_doubtful, _comma_to_point(text))
    numbers = as_numbers(text)
    return numbers.mask(has_unit, numbers / 100) if unit == "%" else numbers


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
    """Rewrite numbers such as 1,250 by the decimal mark that is chosen, or that the others show.

    `separator` is blank for a format that has no separators, such as GraphML.
    """
    chosen_mark = choice and chosen("gcnviz", (POINT, COMMA), choice, "decimal mark")

    def settled(column: pd.Series) -> pd.Series:
        is_doubtful = column.str.fullmatch(_DOUBTFUL)
        if not is_doubtful.any() or not is_numeric(column):
            return column
        mark = chosen_mark or _decimal_mark(column, cells, separator)
        if not mark:
            raise _which_mark(file, column[is_doubtful].iloc[0], column.name)
        return column.mask(is_doubtful, _comma_to_point(column)) if mark == COMMA else column

    return cell_by_cell(cells, settled) if cells.size else cells


def _decimal_mark(column: pd.Series, table: pd.DataFrame, separator: str) -> str:
    """Return the mark of a column's doubtful numbers, or "" if nothing shows it."""
    has_commas = column.str.contains(",", regex=False).any()
    if not has_commas and separator in (",", ""):
        return POINT
    if own := _marks_shown(column.head(_FIRST_CELLS)) or _marks_shown(column):
        return own.pop() if len(own) == 1 else ""
    others = _marks_shown(flattened(table.head(_FIRST_CELLS)))
    # Semicolons come from programs that are set to a decimal comma.
    if has_commas or separator == ";":
        return others.pop() if len(others) == 1 else ""
    # A program that writes 1.250 with a decimal point would not write 950 beside it.
    is_uneven = column.str.fullmatch(r"-?\d+\.\d\d0").any() and column.str.isdecimal().any()
    return "" if is_uneven or COMMA in others else POINT


def _marks_shown(cells: pd.Series) -> set[str]:
    """The decimal marks of the numbers that have only one reading."""
    text = _without_spacing(cells)
    clear = text[~text.str.fullmatch(_DOUBTFUL)]
    patterns = {POINT: _WITH_POINT, COMMA: _WITH_COMMA}
    return {mark for mark, pattern in patterns.items() if clear.str.fullmatch(pattern).any()}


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
