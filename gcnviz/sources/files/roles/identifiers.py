"""Columns of numbers that name things, and measure nothing."""

import numpy as np
import pandas as pd

from gcnviz.graphs.columns import AMOUNT_WORDS, words_of

_ALWAYS = {"id", "uid", "uuid", "guid"}
_IF_ALL_DIFFER = {"no", "nr", "number", "code", "key", "index", "idx", "serial", "phone", "account"}
_OF_TIME = {"time", "timestamp", "date", "created", "updated", "at", "ts"}
_FEWEST_TO_TELL = 20


def is_identifier(column: pd.Series) -> bool:
    """By its title, or by whole numbers that all differ and count the rows or are equally long."""
    words = words_of(str(column.name)) or [""]
    if column.dtype != float or ((values := column.dropna()) % 1).any():
        return False
    if words[0] in _ALWAYS or words[-1] in _ALWAYS:
        return True
    if len(values) < 2 or not values.is_unique:
        return False
    if words[-1] in _IF_ALL_DIFFER or (words[-1].endswith("id") and len(words[-1]) > 5):
        return True
    if len(values) < _FEWEST_TO_TELL or (AMOUNT_WORDS | _OF_TIME) & set(words):
        return False
    counts_rows = np.ptp(values) == len(values) - 1
    shortest, longest = (len(f"{each:.0f}") for each in (values.min(), values.max()))
    return bool(counts_rows or shortest == longest >= 8)
