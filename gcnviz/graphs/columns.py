"""Reading a table's columns as classes or as numbers to predict."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Integers

MAX_CLASSES = 200
_OF_ATOMS = {"atom", "atoms", "element", "symbol"}
UNLABELLED = -1
_FEW_VALUES = 10
_MOST_GAPS = 0.2
_SAMPLED = 1000
_CLASS_WORDS = {
    *("class", "classes", "label", "labels", "community", "category", "group", "cluster"),
    *("type", "kind", "id", "code", "gt"),
}
AMOUNT_WORDS = {
    *("age", "year", "years", "months", "weeks", "days", "hours", "minutes", "tenure", "duration"),
    *("amount", "price", "cost", "revenue", "sales", "income", "salary", "population"),
    *("count", "num", "score", "size", "total", "degree", "distance", "rank", "percent"),
}


@dataclass(frozen=True, eq=False)
class Classes:
    """The class of each row as a number into `names`, or `UNLABELLED`."""

    codes: Integers
    names: tuple[str, ...]

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.codes[self.codes != UNLABELLED], minlength=len(self.names))

    @cached_property
    def is_unbalanced(self) -> bool:
        """Whether a class has 1.3 times an even share (of two, 65%), or less than half of one."""
        sizes = self.sizes[self.sizes > 0]
        if not len(sizes):
            return False
        return bool(sizes.max() >= 1.3 * sizes.mean() or sizes.min() < 0.5 * sizes.mean())

    def without(self, rows: Integers) -> "Classes":
        """The same, with these rows unlabelled."""
        codes = self.codes.copy()
        codes[rows] = UNLABELLED
        return Classes(codes, self.names)


NO_CLASSES = Classes(np.zeros(0, dtype=np.int64), ())


def find_column(table: pd.DataFrame, name: str) -> str:
    """Return the column called `name`, in whatever letter case."""
    matches = [column for column in table if column.casefold() == name.casefold()]
    if not matches:
        choices = f"the columns are {', '.join(table.columns[:20])}" if len(table.columns) else ""
        raise UserError(f"There is no column {name!r}; {choices or 'this data has no columns'}.")
    return name if name in matches else str(matches[0])


def classes_of(table: pd.DataFrame, column: str) -> Classes:
    """Read a column as classes. With no column named, every row is unlabelled."""
    if not column:
        return Classes(np.full(len(table), UNLABELLED), ())
    values = pd.Categorical(table[find_column(table, column)])
    if len(values.categories) > MAX_CLASSES:
        raise UserError(
            f"Column {column!r} has {len(values.categories):,} different values, too many to be "
            f"classes; choose a target with at most {MAX_CLASSES}."
        )
    names = (f"{name:.15g}" if isinstance(name, float) else str(name) for name in values.categories)
    return Classes(values.codes.astype(np.int64), tuple(names))


def numbered_classes(numbers: ArrayLike, count: int) -> pd.Categorical:
    """A column of the classes 0 to `count` − 1. NaN, or a number below 0, is no class."""
    codes = np.nan_to_num(np.asarray(numbers, dtype=float), nan=UNLABELLED).clip(UNLABELLED)
    return pd.Categorical.from_codes(codes.astype(int), [f"class {k}" for k in range(count)])


def numbers_of(table: pd.DataFrame, names: str) -> pd.DataFrame:
    """Read columns of numbers, whose names are separated by commas."""
    if not names:
        choices = ", ".join(numeric_columns(table)[:20])
        way_out = f"name one as the target: {choices}" if choices else "give data that has one"
        raise UserError(f"Regression needs a column of numbers; {way_out}.")
    columns = named_columns(table, names)
    if words := [column for column in columns if not pd.api.types.is_numeric_dtype(table[column])]:
        raise UserError(f"Column {words[0]!r} is not numbers; choose another, or classify it.")
    return table[columns].astype(float)


def named_columns(table: pd.DataFrame, names: str) -> list[str]:
    parts = [names] if names in table else [name.strip() for name in names.split(",")]
    return list(dict.fromkeys(find_column(table, name) for name in parts))


def numeric_columns(table: pd.DataFrame) -> list[str]:
    return list(table.select_dtypes("number"))


def class_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns with few enough values to be classes."""
    distinct = table.nunique()
    return list(distinct.index[distinct.between(2, min(MAX_CLASSES, len(table) - 1))])


def is_quantity(column: pd.Series) -> bool:
    """Whether a column holds amounts to predict by regression, and not numbered classes.

    Whole numbers can be either. With more than ten different ones the title decides, by its last
    telling word, as in "class size" and "size class". Else they are classes if they count from 0
    or 1 with few gaps. One negative value may stand for no class.
    """
    if column.ndim > 1 or not pd.api.types.is_numeric_dtype(column):
        return False
    values = column.dropna().unique().astype(float)
    if (values % 1).any() or len(values) > MAX_CLASSES:
        return True
    if len(values) <= _FEW_VALUES:
        return False
    telling = [word for word in words_of(str(column.name)) if word in _CLASS_WORDS | AMOUNT_WORDS]
    if telling:
        return telling[-1] in AMOUNT_WORDS
    numbers = values[values >= 0]
    if len(numbers) < len(values) - 1 or numbers.min() > 1:
        return True
    return bool(len(numbers) < (1 - _MOST_GAPS) * (np.ptp(numbers) + 1))


def written(column: pd.Series) -> pd.Series:
    """A column as text: whole numbers without a point, and a blank for what is missing."""
    if not pd.api.types.is_float_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return column.astype(str).fillna("")
    return column.astype(float).astype(str).str.removesuffix(".0").fillna("")


def sample_of(column: pd.Series) -> pd.Series:
    """Up to a thousand of its different values, as text, whatever the order of the rows."""
    distinct = written(column.dropna().drop_duplicates()).sort_values()
    return distinct[:: len(distinct) // _SAMPLED + 1]


def words_of(title: str) -> list[str]:
    """Cut "accountID" or "Account_id" into "account" and "id"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold())


def atom_symbols(nodes: pd.DataFrame) -> list[str] | None:
    """Each node's chemical symbol, if a column with a fitting title has one for all."""
    for title in nodes:
        if _OF_ATOMS.intersection(words_of(str(title))):
            symbols = nodes[title].astype("str")
            if symbols.str.fullmatch("[A-Z][a-z]?").all():
                return list(symbols)
    return None
