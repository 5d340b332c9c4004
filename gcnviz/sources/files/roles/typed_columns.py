"""From a column of text to numbers or to categories, with what means no value taken out."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import is_quantity
from gcnviz.graphs.encodings.categories import is_yes_or_no, truth_of
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, parted
from gcnviz.sources.files.tables.cells import MISSING, WIDE, case_twins, flattened, listed
from gcnviz.sources.files.tables.numbers import as_numbers, is_numeric, plain_numbers

_NO_VALUE = MISSING | {"unknown", "missing", "unlabeled", "unlabelled"}
_YES_AND_NO = {"yes", "no", "true", "false"}
_FULL_WIDTH = re.compile("[！-～\N{IDEOGRAPHIC SPACE}]")
_PLAIN_NUMBER = r"|-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?"
_GENOTYPE = re.compile(r"(?i)(?:([a-z])\1)+")


def typed_table(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Type every column. Those of a wide table that are plain numbers are read all at once."""
    numbers = cells[[]]
    if cells.shape[1] > WIDE:
        is_plain = flattened(cells).str.fullmatch(_PLAIN_NUMBER).to_numpy()
        plain = cells.loc[:, is_plain.reshape(cells.shape, order="F").all(axis=0)]
        values = as_numbers(flattened(plain)).to_numpy().reshape(plain.shape, order="F")
        numbers = pd.DataFrame(values, cells.index, plain.columns)
    others = {title: typed(cells[title], notes) for title in cells if title not in numbers}
    return pd.concat([numbers, pd.DataFrame(others, cells.index)], axis=1)[cells.columns]


def typed(cells: pd.Series, notes: list[str], missing: Collection[str] | None = None) -> pd.Series:
    """A column is numbers if all that is written in it is, and otherwise words.

    `missing` is what means no value, besides a blank. By default the usual markers do.
    """
    cells = cells.astype(str)
    # A postal code such as 02134 is not a quantity.
    is_code = cells.str.fullmatch(r"0\d+").any()
    if missing is None and not is_code and (numbers := plain_numbers(cells)) is not None:
        return _finite(numbers, notes)

    is_blank = cells.isin(["", *(missing or ())])
    is_marked = is_blank | cells.str.lower().isin(_NO_VALUE) if missing is None else is_blank
    if not is_code and is_numeric(cells[~is_marked]):
        numbers = as_numbers(cells.mask(is_marked, ""))
        if (odd := cells[~is_marked & numbers.isna()]).empty:
            return _finite(numbers, notes)
        if not cells[~is_marked].str.lower().isin(["true", "false", "0", "1"]).all():
            example = f"{odd.index[0]!r} has {odd.iloc[0]!r}"
            notes.append(f"Read {cells.name!r} as text, because {example}.")
    if missing is None:
        is_blank = cells.isin(["", *_markers_among_words(cells)])
    return _with_one_spelling(cells.mask(is_blank), notes)


def as_classes(cells: pd.Series, choice: str, owner: str, notes: list[str]) -> pd.Series:
    """Type the column to be predicted. `choice` is the role `missing`."""
    if choice:
        missing = parted(choice.replace("−", "-"))
        column = typed(cells, notes, missing)
        if column.dtype == float:  # -1.0 is -1 too.
            return column.mask(column.isin(as_numbers(pd.Series(missing, dtype=str))))
        return column

    column = typed(cells, notes)
    values = set(column.dropna().unique())
    if values == {-1, 0, 1}:
        raise _class_or_not(owner, cells, "-1", ["0", "1"])
    if column.dtype != float:
        words = sorted(values - {"NA"})
        is_codes = len(words) > 1 and all(word.isupper() for word in words)
        is_doubtful = is_codes and max(map(len, words)) > 2 and not _is_yes_or_no(words)
        if is_doubtful and (cells == "NA").any():
            raise _class_or_not(owner, cells, "NA", words)
    elif len(values) > 2 and min(values) == -1 and not is_quantity(column):
        column = column.mask(column == -1)
    if len(unused := cells[column.isna() & (cells != "")].unique()):
        notes.append(f"Read {listed(list(unused))} in {cells.name!r} as no value.")
    return column


def _class_or_not(owner: str, cells: pd.Series, value: str, others: list[str]) -> Question:
    markers = [each for each in cells.unique() if each.lower() in _NO_VALUE - {"", "na", "none"}]
    return Question(
        f"{owner} has {value!r} beside {listed(others, 3)} in {cells.name!r}, which may or may "
        "not be a class",
        "missing",
        {
            ",".join([value, *markers]): f"{value} means that the class is missing",
            ",".join(markers) or NONE: f"{value} is a class",
        },
    )


def _finite(numbers: pd.Series, notes: list[str]) -> pd.Series:
    if (is_infinite := np.isinf(numbers)).any():
        notes.append(f"Read the infinite values in {numbers.name!r} as missing.")
    return numbers.mask(is_infinite)


def _markers_among_words(cells: pd.Series) -> list[str]:
    """A marker is a word like any other among its kin: NA beside EU and AS, and - beside +."""
    distinct = cells.drop_duplicates()
    is_marker = distinct.str.lower().isin(_NO_VALUE - {"none"})
    markers, words = distinct[is_marker], distinct[~is_marker]
    if len(words) and not _is_yes_or_no(words.tolist()):
        for marker, kin in (("NA", "[A-Z]{2}"), ("Na", "[A-Z][a-z]?"), ("na", "[a-z]{2}")):
            if words.str.fullmatch(kin).all():
                markers = markers[markers != marker]
    if (words == "+").any():
        markers = markers[markers != "-"]
    return list(markers)


def _is_yes_or_no(words: list[str]) -> bool:
    return {word.lower() for word in words} <= _YES_AND_NO


def _with_one_spelling(words: pd.Series, notes: list[str]) -> pd.Series:
    """Make one category of ｒｅｄ, Red and red, and one of true, 1 and Y."""
    if not words.str.isascii().all():
        words = words.map(_in_normal_width, na_action="ignore").astype(str)
    folded = words.str.lower()
    if folded.dropna().isin(["true", "false", "0", "1"]).all():
        is_upper = words.str.fullmatch("True|False").any()
        spelt = {"1": "True", "0": "False"} if is_upper else {"1": "true", "0": "false"}
        words = words.replace(spelt) if folded.isin(["true", "false"]).any() else words
        folded = words.str.lower()

    if folded.nunique() > 2 and is_yes_or_no(words):
        truth = truth_of(words)
        notes.append(f"Read the spellings in {words.name!r} as one yes and one no.")
        return truth.map(words.groupby(truth).agg(lambda spellings: spellings.mode()[0])).astype(
            "str"
        )

    twins = case_twins(words)
    # In short codes the case may be all that differs, as in the genotypes AA, Aa and aa.
    is_only_difference = folded.nunique() == 1 and (twins.str.len() <= 2).all()
    if twins.empty or is_only_difference or all(map(_GENOTYPE.fullmatch, twins)):
        return words
    notes.append(f"In {words.name!r}, {twins.iloc[0]!r} is the same in any letter case.")
    spellings = words.value_counts().index.to_series()
    return folded.map(spellings.groupby(spellings.str.lower()).first())


def _in_normal_width(word: str) -> str:
    return _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), word)
