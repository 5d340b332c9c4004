"""How a table's column becomes features.

An encoding is fitted to one column, and never sees a label. It is plain data, so a project can
store it, and a saved model can read another table as it read its own.
"""

from enum import StrEnum

import pandas as pd

from gcnviz.graphs.encodings.categories import Categories, YesOrNo
from gcnviz.graphs.encodings.dates import Dates
from gcnviz.graphs.encodings.numbers import Numbers
from gcnviz.graphs.encodings.text import Text

Encoding = Numbers | YesOrNo | Categories | Dates | Text
"""Each has the `names` of its features, and `encode(column)` gives a row of them for each cell."""


class Kind(StrEnum):
    NUMBER = "number"
    LOGARITHM = "logarithm"
    YES_OR_NO = "yes-no"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"


def plain_kind(column: pd.Series) -> Kind:
    return Kind.NUMBER if pd.api.types.is_numeric_dtype(column) else Kind.CATEGORY


def fitted(column: pd.Series, kind: Kind) -> Encoding:
    match kind:
        case Kind.NUMBER | Kind.LOGARITHM:
            return Numbers.fit(column, takes_logarithm=kind is Kind.LOGARITHM)
        case Kind.YES_OR_NO:
            return YesOrNo.fit(column)
        case Kind.CATEGORY:
            return Categories.fit(column)
        case Kind.DATE:
            return Dates.fit(column)
        case Kind.TEXT:
            return Text.fit(column)


def described(column: pd.Series, kind: Kind) -> str:
    """What the column becomes, in a few words. Text takes too long to fit for that."""
    return Text.description if kind is Kind.TEXT else fitted(column, kind).description
