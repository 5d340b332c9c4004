"""The nodes' names: numbers as names, the order that they give, and the names that are shown."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd

from gcnviz.graphs.graph import Integers
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.roles.choices import Roles, chosen_or_none, parted
from gcnviz.sources.files.tables.cells import column_named, key
from gcnviz.sources.files.tables.numbers import is_numeric

NAME_COLUMNS = ("id", "nodeid", "node", "name", "nodename", "vertex", "key", "sharedname")

_WHOLE = r"-?[0-9]{1,30}"
_UNPADDED = r"0|-?[1-9][0-9]{0,29}"
# pandas writes node 2 as 2.0 once its column has had a blank, and NumPy as 2.000000e+00.
_AS_FLOAT = r"-?[0-9]{1,30}\.0+|-?[0-9]\.[0-9]{1,30}[eE]\+[0-9]{1,2}"


def is_numbered(names: pd.Index) -> bool:
    return bool(len(names) and names.str.fullmatch(_WHOLE).all())


def as_whole_numbers(names: pd.Index) -> pd.Index:
    """Write 2.0 as 2, if all the names are whole numbers. With one such as 01 they are text."""
    is_float = names.str.fullmatch(_AS_FLOAT)
    if not is_float.any() or not (is_float | names.str.fullmatch(_UNPADDED)).all():
        return names
    numbers = [Decimal(name) for name in names[is_float]]
    if any(number != int(number) for number in numbers):
        return names
    whole = names.to_numpy(copy=True)
    whole[is_float] = [str(int(number)) for number in numbers]
    return pd.Index(whole, dtype=str)


def number_order(names: pd.Index) -> Integers:
    """The places of numbered names from the least to the greatest, and of others as they are."""
    if not is_numbered(names):
        return np.arange(len(names))
    is_short = names.str.len().max() < 19
    numbers = names.astype("int64[pyarrow]") if is_short else np.array([*map(int, names)], object)
    return np.argsort(np.asarray(numbers), kind="stable")


def name_column(draft: Draft, roles: Roles) -> str:
    """Ids are often only serial numbers, with the real names in a column. Return "" if not."""
    if roles.name:
        return chosen_or_none(draft.owner, draft.titles, roles.name, "node column")
    cells, ids = draft.cells, draft.graph.nodes.index
    taken = {key(title) for title in (roles.label, *parted(roles.target))}
    for word in ("name", "label"):
        title = column_named(list(cells), {word} - taken)
        if not title or not cells[title].is_unique or (cells[title] == "").any():
            continue
        if title not in draft.from_table:
            return title
        # In Gephi's node table Label has the names, and in most others the classes.
        is_names = word == "name" or (len(ids) > 2 and not is_numeric(cells[title]))
        if is_names and is_numbered(ids):
            return title
    return ""


def with_shown_names(draft: Draft, roles: Roles) -> Draft:
    """Name the nodes by their column of names, and put numbered ones in their order."""
    draft = _in_number_order(draft)
    if not (title := name_column(draft, roles)):
        return draft
    graph, ids = draft.graph, draft.graph.nodes.index
    column = draft.as_text(title)
    names = column.mask(column == "", ids.to_series())
    # Two people may have one name.
    while (is_shared := names.duplicated(keep=False)).any():
        names = names.mask(is_shared, names + " (" + ids.to_series() + ")")
    names = pd.Index(names, dtype=str).rename(None)

    cells = draft.cells.drop(columns=title, errors="ignore")
    if names.equals(ids):
        return replace(draft, cells=cells)
    id_title = "file id" if "id" in draft.titles else "id"
    new_name = dict(zip(ids, names, strict=True)) if graph.painted else {}
    graph = replace(
        graph.noting(f"Named the nodes by their {title!r}."),
        nodes=graph.nodes.assign(**{id_title: ids}).set_axis(names),
        painted=frozenset((within, new_name[name]) for within, name in graph.painted),
    )
    return _in_number_order(replace(draft, graph=graph, cells=cells.set_axis(names)))


def _in_number_order(draft: Draft) -> Draft:
    """Row i of an array, or of a model's output, is then node i."""
    order = number_order(draft.graph.nodes.index)
    if draft.keeps_order or (np.diff(order) == 1).all():
        return draft
    graph = draft.graph.subgraph(order)
    edges = graph.edges.sort_values(["source", "target"], ignore_index=True)
    return replace(draft, graph=replace(graph, edges=edges), cells=draft.cells.iloc[order])
