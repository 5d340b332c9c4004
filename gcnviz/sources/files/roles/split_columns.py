"""A user's own split: a column of words such as train and holdout, or of flags such as is_test."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import words_of, written
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE
from gcnviz.sources.files.tables.cells import key, listed

_PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
    # These are the test, or beside a test the validation.
    **dict.fromkeys(["holdout", "heldout", "eval", "evaluation", "oot"], "held out"),
}
_NAME_OF_A_PART = re.compile(
    rf"(?:is|in|for)?({'|'.join(_PARTS)})(?:set|mask|flag|data|split|nodes?|rows?|samples?)?"
)
_SPLIT_TITLES = ("split", "datasplit", "traintest", "traintestsplit")
_LIKELY_WORDS = {*_SPLIT_TITLES, "set", "subset", "dataset", "partition", "fold"}
# Alone, a yes/no column of such a title may be a test's result, or a way to get to work.
_UNCLEAR_TITLES = ("train", "training", "test", "testing", "eval", "evaluation")
_YES, _NO = {"1", "true", "yes", "y", "t", "x"}, {"0", "false", "no", "n", "f", ""}


class FoundSplit(NamedTuple):
    """Each node's part, the `title` to keep that under, and all `columns` that speak of a split."""

    parts: pd.Series
    title: str
    columns: list[str]


def find_split(table: pd.DataFrame) -> FoundSplit | None:
    flags = {title: flag for title in table if (flag := _flag_of_a_part(table[title])) is not None}
    in_words = {title: parts for title in table if (parts := _of_words(table[title])) is not None}
    if in_words:
        title = next(iter(in_words))
        return FoundSplit(in_words[title], title, [*in_words, *flags])
    for title in table:
        if key(title) in _SPLIT_TITLES and table[title].nunique() > 1:
            raise _unreadable(table[title])
    # An `is_valid` that overlaps the other flags is about something else.
    others = [flag for title, flag in flags.items() if _part(title) != "validation"]
    flags = {
        title: flag
        for title, flag in flags.items()
        if _part(title) != "validation" or (others and not (flag & np.any(others, axis=0)).any())
    }
    if not flags:
        return None
    title = "split" if len(flags) > 1 else next(iter(flags))
    if key(title) in _UNCLEAR_TITLES:
        raise Question(
            f"Column {title!r} may be the split, or an ordinary column of yes and no",
            "split",
            {title: "it is the split", NONE: "it is ordinary"},
        )
    parts = _of_flags({_part(title): flag for title, flag in flags.items()})
    return FoundSplit(parts, title, [*flags])


def read_split(column: pd.Series) -> pd.Series:
    """Read the column that the user has named. A flag marks the test, unless its title differs."""
    if (parts := _of_words(column.rename("split"))) is not None:
        return parts
    if (flag := _as_flag(column)) is None:
        raise _unreadable(column)
    return _of_flags({"train" if _part(str(column.name)) == "train" else "test": flag})


def with_masks(graph: Graph, masks: Mapping[str, Any]) -> Graph:
    """`masks` has a flag for each node in each part. Several columns are several splits."""
    within = np.broadcast_arrays(*(mask.reshape(len(mask), -1) > 0 for mask in masks.values()))
    parts = np.select(within, list(masks), "").T
    columns = {f"split {k}" if len(parts) > 1 else "split": each for k, each in enumerate(parts)}
    return replace(graph, nodes=graph.nodes.assign(**columns), splits=tuple(columns))


def _part(word: str) -> str:
    found = _NAME_OF_A_PART.fullmatch(key(word))
    return _PARTS[found[1]] if found else ""


def _of_words(column: pd.Series) -> pd.Series | None:
    if column.dtype == float or not 0 < column.nunique() <= 20:
        return None
    part_of = {word: _part(str(word)) for word in column.dropna().unique()}
    known = set(part_of.values()) - {""}
    unknown = [word for word, part in part_of.items() if not part]
    is_titled = _LIKELY_WORDS & {key(str(column.name)), *words_of(str(column.name))}
    if is_titled and known == {"train"} and len(unknown) == 1:
        part_of[unknown[0]] = "test"
    elif not known or (unknown and not known > {"train"}):
        return None
    parts = column.astype("str").map({str(word): part for word, part in part_of.items()})
    if "train" not in known and not parts.isna().any():
        return None
    return _of_flags({part: parts == part for part in part_of.values() if part})


def _flag_of_a_part(column: pd.Series) -> pd.Series | None:
    return _as_flag(column) if _part(str(column.name)) else None


def _as_flag(column: pd.Series) -> pd.Series | None:
    words = written(column).str.lower()
    flag = words.isin(_YES)
    return flag if words.isin(_YES | _NO).all() and flag.any() else None


def _of_flags(flags: dict[str, pd.Series]) -> pd.Series:
    """The nodes with no flag train if none is marked to, and else are the test if none is."""
    if "held out" in flags:
        held_out = flags.pop("held out")
        part = "validation" if "test" in flags else "test"
        flags[part] = flags.get(part, False) | held_out
    rest = ""
    if "train" not in flags:
        rest = "train"
    elif "test" not in flags:
        rest = "test"
    index = next(iter(flags.values())).index
    parts = pd.Series(np.select(list(flags.values()), list(flags), rest), index, dtype="str")
    return parts.mask(parts == "")


def _unreadable(column: pd.Series) -> Question:
    values = written(column.dropna().drop_duplicates()).tolist()
    return Question(
        f"Column {column.name!r} has {listed(values, 4)}, and a split has to say train, validation "
        "and test",
        "split",
        {NONE: "it is not the split"},
    )
