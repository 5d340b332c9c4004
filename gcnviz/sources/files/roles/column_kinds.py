"""What each feature column is read as: a number, a category, a date or text."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import sample_of, written
from gcnviz.graphs.encodings import Kind, plain_kind
from gcnviz.graphs.encodings.categories import is_yes_or_no, truth_of
from gcnviz.graphs.encodings.dates import are_dates, has_two_readings, not_dates
from gcnviz.graphs.encodings.numbers import has_long_tail
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.roles.choices import NONE, chosen, parted
from gcnviz.sources.files.roles.identifiers import is_identifier
from gcnviz.sources.files.tables.cells import listed
from gcnviz.sources.files.tables.numbers import as_amounts, as_numbers
from gcnviz.wording import counted

_FEWEST_TEXTS, _MOST_PHRASES, _SAMPLED = 50, 200, 1000
_LEAST_SHARE_OF_NUMBERS = 0.9
_MOST_LISTED = 8
_NOUNS = {
    Kind.NUMBER: "numbers",
    Kind.LOGARITHM: "numbers",
    Kind.YES_OR_NO: "yes or no",
    Kind.DATE: "dates",
    Kind.TEXT: "text",
}


def guessed_kind(column: pd.Series) -> Kind | None:
    """None is for what tells a model nothing: one value, identifiers, or too little text."""
    distinct, filled = column.nunique(), column.count()
    if distinct < 2:
        return None
    is_repeated = distinct <= filled / 2
    if is_identifier(column):
        return Kind.CATEGORY if is_repeated else None
    kind = kind_by_looks(column)
    if kind is Kind.CATEGORY and not is_repeated:
        return None
    return None if kind is Kind.TEXT and filled < _FEWEST_TEXTS else kind


def kind_by_looks(column: pd.Series) -> Kind:
    """For a column that is to be a feature in any case."""
    if pd.api.types.is_numeric_dtype(column):
        return Kind.LOGARITHM if has_long_tail(column.astype(float)) else Kind.NUMBER
    if is_yes_or_no(column):
        return Kind.YES_OR_NO
    cells = written(column.dropna())
    distinct = cells.drop_duplicates()
    sample = sample_of(distinct)
    # A postal code such as 02134 is not a quantity.
    is_code = distinct.str.fullmatch(r"0\d+").any()
    if not is_code and as_amounts(sample).notna().mean() >= _LEAST_SHARE_OF_NUMBERS:
        return kind_by_looks(as_amounts(cells))
    if are_dates(column):
        return Kind.DATE
    # Without a space or another script, a value that few nodes share is a code or an address.
    is_phrase = sample.str.contains(r"[^!-~]").mean() > 0.2
    is_sentence = sample.str.count(" ").mean() >= 2 and len(distinct) > _MOST_PHRASES
    if is_sentence or (is_phrase and len(distinct) > len(cells) / 2):
        return Kind.TEXT
    return Kind.CATEGORY


def chosen_kinds(owner: str, titles: list[str], choice: str) -> dict[str, Kind | None]:
    """Read the role `kinds`, such as "zip:category,note:none"."""
    kinds: dict[str, Kind | None] = {}
    for entry in parted(choice):
        title, _, name = (part.strip() for part in entry.rpartition(":"))
        if not title or name.lower() not in (*Kind, NONE):
            raise UserError(
                f"{entry!r} does not say how to read a column; write its title, a colon and one "
                f"of {', '.join([*Kind, NONE])}."
            )
        title = chosen(owner, titles, title, "node column")
        kinds[title] = None if name.lower() == NONE else Kind(name.lower())
    return kinds


def with_feature_columns(graph: Graph, kinds: Mapping[str, Kind], owner: str) -> Graph:
    """Make these the feature columns, and say what each is read as and which cells are not."""
    retyped: dict[str, pd.Series] = {}
    notes = list(graph.notes)
    for title, kind in kinds.items():
        column = graph.nodes[title]
        if (typed := as_kind(column, kind)) is not column:
            retyped[title] = typed
            notes = [note for note in notes if not note.startswith(f"Read {title!r} as text")]
        notes += notes_on_unread(column, kind, owner)
        if kind is Kind.DATE and has_two_readings(typed):
            notes.append(f"The dates in {title!r} do not show their order; the day is read first.")
    if kinds:
        shown = [f"{title[:60]!r} ({kind})" for title, kind in list(kinds.items())[:_MOST_LISTED]]
        more = f" and {len(kinds) - len(shown):,} more" if len(kinds) > len(shown) else ""
        notes.append(f"Node features: {', '.join(shown)}{more}.")
    nodes = graph.nodes.assign(**retyped)
    return replace(
        graph,
        nodes=nodes,
        feature_columns=tuple(kinds),
        column_kinds={t: kind for t, kind in kinds.items() if kind is not plain_kind(nodes[t])},
        encodings={},
        notes=tuple(dict.fromkeys(notes)),
    )


def as_kind(column: pd.Series, kind: Kind) -> pd.Series:
    """Numbers that a stray word has turned into text are numbers again, with a gap for the word."""
    is_numeric = pd.api.types.is_numeric_dtype(column)
    if kind not in (Kind.NUMBER, Kind.LOGARITHM):
        return written(column).mask(column.isna()) if is_numeric else column
    if is_numeric:
        return column
    # A column that was 0 and 1 may come as no and yes the next time.
    truth = truth_of(column)
    numbers = truth if truth.count() == column.count() else as_amounts(written(column))
    return numbers.where(np.isfinite(numbers))


def notes_on_unread(column: pd.Series, kind: Kind, owner: str) -> list[str]:
    """A few cells that are not of the column's kind are gaps. Most of them is a mistake."""
    if (unread := _unread(column, kind)).empty:
        return []
    examples = listed(list(written(unread).unique()), 3)
    if len(unread) > column.count() / 2:
        raise UserError(
            f"{owner} has {examples} in {column.name!r}, which is to be read as {_NOUNS[kind]}; "
            "check that it is the right column, and how it is written."
        )
    return [f"Read {counted(len(unread), 'cell')} of {column.name!r} as blank: {examples}."]


def _unread(column: pd.Series, kind: Kind) -> pd.Series:
    match kind:
        case Kind.DATE:
            return not_dates(column)
        case Kind.YES_OR_NO:
            return column[truth_of(column).isna()].dropna()
        case Kind.NUMBER | Kind.LOGARITHM if not pd.api.types.is_numeric_dtype(column):
            return column[as_kind(column, kind).isna()].dropna()
        case Kind.TEXT if as_numbers(written(column.dropna().head(_SAMPLED))).notna().all():
            return column.dropna()
    return column[:0]
