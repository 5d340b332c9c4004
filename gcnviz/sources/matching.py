"""Holding a new graph against the one that a model was trained on."""

from dataclasses import replace

import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import written
from gcnviz.graphs.encodings.categories import Categories
from gcnviz.graphs.encodings.dates import Dates, has_two_readings
from gcnviz.graphs.features import column_encodings, has_measurements, kind_of
from gcnviz.graphs.graph import Graph
from gcnviz.settings import Settings
from gcnviz.sources.files.roles.choices import is_none
from gcnviz.sources.files.roles.column_kinds import as_kind, notes_on_unread
from gcnviz.sources.files.tables.cells import key, listed
from gcnviz.wording import counted

_NEW = "The new graph"


def matched(graph: Graph, trained: Graph, settings: Settings) -> Graph:
    """Return the graph with the model's columns under their titles, and with notes on the rest."""
    if settings.model_record.reads_edges:
        graph = _with_weights_as(trained, graph)
    if settings.inputs.has_features:
        graph = _with_columns_of(trained, _with_matrix_as(trained, graph), settings)
    return graph


def _with_columns_of(trained: Graph, graph: Graph, settings: Settings) -> Graph:
    encodings, titles = column_encodings(trained, settings), list(graph.nodes)
    by_key = {key(title): title for title in titles}
    found = {name: name if name in graph.nodes else by_key.get(key(name)) for name in encodings}
    if missing := [name for name, title in found.items() if title is None]:
        noun = "column" if len(missing) == 1 else "columns"
        raise UserError(
            f"{_NEW} lacks the node {noun} {listed(missing)}, which the model reads; give a node "
            f"table that has {'it' if len(missing) == 1 else 'them'}."
        )
    columns, notes = {}, []
    for name, encoding in encodings.items():
        column, kind = graph.nodes[found[name]], kind_of(trained, name)
        columns[name] = as_kind(column, kind)
        notes += notes_on_unread(column, kind, _NEW)
        if isinstance(encoding, Categories):
            notes += _notes_on_new_values(encoding, columns[name], trained.nodes[name])
        if isinstance(encoding, Dates) and not encoding.order and has_two_readings(column):
            raise UserError(
                f"{_NEW} has dates such as {column.dropna().iloc[0]!r} in {column.name!r}, whose "
                "day or month could be first; write them as 2026-12-31."
            )
        if not column.count():
            notes.append(f"Column {column.name!r} is blank throughout.")
    table = pd.DataFrame(columns, graph.nodes.index)
    if columns and (blank := table.isna().all(axis=1).sum()):
        notes.append(
            f"For {counted(blank, 'node')}, all the columns that the model reads are blank."
        )
    known = {key(title) for title in trained.nodes}
    if extra := [title for title in titles if key(title) not in known]:
        notes.append(f"The model was trained without {listed(extra)}, and does not read that.")
    return replace(graph.noting(*notes), nodes=table)


def _notes_on_new_values(encoding: Categories, column: pd.Series, before: pd.Series) -> list[str]:
    unknown = written(encoding.unknown(column))
    new = unknown[~unknown.isin(written(before))]
    if new.empty:
        return []
    outcome = "a rare one" if encoding.pools_others else "a blank"
    return [
        f"Column {column.name!r} has values that are new to the model, on "
        f"{counted(len(new), 'node')}: {listed(list(new.unique()), 3)}. Each counts as {outcome}."
    ]


def _with_matrix_as(trained: Graph, graph: Graph) -> Graph:
    """A bag of words may well lack the last words, or have new ones."""
    if trained.features is None:
        return graph
    width = trained.features.shape[1]
    has = 0 if graph.features is None else graph.features.shape[1]
    if has == width:
        return graph
    if graph.features is None or graph.follows_papers or has_measurements(trained):
        raise UserError(
            f"The model reads a matrix of {counted(width, 'feature')}, and the new graph has "
            f"{has or 'none'}; give it the same features, in the same order."
        )
    matrix = graph.features.copy()
    matrix.resize(graph.node_count, width)
    outcome = "the missing ones count as 0" if has < width else "the further ones are not read"
    note = f"The model knows {counted(width, 'feature')} and this graph has {has:,}; {outcome}."
    return replace(graph.noting(note), features=matrix)


def _with_weights_as(trained: Graph, graph: Graph) -> Graph:
    if (trained.weights == 1).all():
        if (graph.weights == 1).all():
            return graph
        note = "The model was trained without weights, so every edge that is not negative weighs 1."
        return replace(graph.noting(note), edges=graph.ties.edges.assign(weight=1.0))
    column = trained.weight_column
    if graph.weight_column or not (graph.weights == 1).all():
        return graph
    if column and not is_none(graph.roles.get("weight", "")):
        raise UserError(
            f"{_NEW} lacks the edge column {column!r}, whose weights the model reads; add it, or "
            "set weight=none to let every edge weigh 1."
        )
    return graph.noting("The model was trained on weighted edges, and these all weigh 1.")
