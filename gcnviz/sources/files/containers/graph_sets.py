"""What the published layouts for a set of graphs have in common: files of bare numbers."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import build_graph
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.sources.files.file import File


def union_of(nodes: pd.DataFrame, arcs: Integers, unused: list[File], **roles: Any) -> Graph:
    union = build_graph(nodes, arcs, **roles)
    # These layouts may list every edge in both directions, so merging them is no news.
    notes = [note for note in union.notes if not note.startswith("Merged")]
    return replace(union, notes=(*notes, *(f"{file.name} is not used." for file in unused)))


def numbers_in(file: File, rows: int | None = None, noun: str = "") -> Floats:
    """Return a row for each line, of which there must be one for each of `rows` things."""
    text = file.text.translate(str.maketrans(";\t", ",,"))
    separator = "," if "," in text else r"\s+"
    try:
        table = pd.read_csv(io.StringIO(text), sep=separator, header=None, dtype=float)
    except ValueError:
        cause = "is not rows of equally many numbers; the format has no titles or names"
        raise file.error(cause) from None
    values = np.asarray(table.dropna(axis=1, how="all"))
    if np.isinf(values).any():
        raise wrong_row(file, np.isinf(values).any(axis=1), "has an infinite value")
    if rows is not None and len(values) != rows:
        raise file.error(f"has {len(values):,} rows for {rows:,} {noun}s; give one row for each")
    return values


def whole_numbers_in(file: File, width: int) -> Integers:
    values = numbers_in(file)
    if values.shape[1] != width:
        raise file.error(f"has {values.shape[1]} numbers on a row; the format has {width}")
    if (wrong := ~((values == values.round()) & (abs(values) < 2**53)).all(axis=1)).any():
        raise wrong_row(file, wrong, "lacks a whole number")
    return values.astype(np.int64)


def titled(values: Floats, title: str) -> pd.DataFrame:
    """Call one column `title`, and several "title 1", "title 2" and so on."""
    numbered = [f"{title} {k + 1}" for k in range(values.shape[1])]
    return pd.DataFrame(values, columns=numbered if len(numbered) != 1 else [title])


def as_labels(table: pd.DataFrame) -> pd.DataFrame:
    """Make classes of the columns that have only whole numbers."""
    is_whole = (table.isna() | ((table % 1 == 0) & (table.abs() < 2**53))).all()
    classes = {}
    for title in table.columns[is_whole]:
        classes[title] = table[title].astype("category").cat.rename_categories(int)
    return table.assign(**classes)


def wrong_row(file: File, is_wrong: Any, cause: str, way_out: str = "mend that row") -> Exception:
    lines = enumerate(file.unix_text().split("\n"), start=1)
    filled = [number for number, line in lines if line.strip(" \t")]
    return file.error(f"{cause}; {way_out}", filled[int(is_wrong.argmax())])
