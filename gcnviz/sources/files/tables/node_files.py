"""Joining what a second file says of the nodes: a table, an array, JSON or a LINQS file."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from gcnviz.graphs.columns import is_quantity, written
from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.sources.files.containers import linqs
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats import node_link
from gcnviz.sources.files.formats.arrays.matrices import sparse
from gcnviz.sources.files.formats.arrays.npy import NPY_MAGIC, read_array
from gcnviz.sources.files.formats.records import as_text
from gcnviz.sources.files.formats.unread import refuse_if_unread
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.tables.cells import listed
from gcnviz.sources.files.tables.node_tables import (
    names_by_row,
    names_in_graph,
    read_node_table,
    rows_by_name,
)
from gcnviz.sources.files.tables.numbers import without_doubt
from gcnviz.sources.files.tables.rows import Table
from gcnviz.sources.files.tables.vectors import with_features
from gcnviz.wording import counted


@dataclass(frozen=True, eq=False)
class NodeFile:
    """Cells of text and perhaps a feature matrix, with a row for each node that the file names."""

    cells: pd.DataFrame
    notes: list[str]
    features: Any = None


def is_table(file: File) -> bool:
    if file.content.startswith(NPY_MAGIC) or file.suffix == linqs.SUFFIX:
        return False
    return bool(file.separator) or not re.search(node_link.START, file.opening)


def read_node_file(file: File, draft: Draft, roles: Roles) -> NodeFile:
    """The cells are indexed by the names that the nodes have in the graph."""
    if file.content.startswith(NPY_MAGIC):
        return _of_array(file, draft)
    refuse_if_unread(file)
    if is_table(file):
        return _of_table(read_node_table(file, draft), draft, roles)
    if file.suffix != linqs.SUFFIX:
        return _of_json(file, draft, roles)
    classes, features = linqs.read_content(file)
    names = names_in_graph(classes.index.to_series(), file, draft)
    return NodeFile(classes.to_frame("class").set_axis(names), [], features)


def with_node_file(draft: Draft, file: File, roles: Roles) -> Draft:
    found = read_node_file(file, draft, roles)
    draft = _with_lone_nodes(draft.noting(*found.notes), found.cells.index, file)
    graph = draft.graph
    if found.features is not None:
        entries = coo_array(found.features)
        rows = graph.nodes.index.get_indexer(found.cells.index)[entries.row]
        shape = (graph.node_count, entries.shape[1])
        matrix = coo_array((entries.data, (rows, entries.col)), shape=shape)
        graph = with_features(graph, matrix, f"the numbers in {file.name}")
    added = found.cells.reindex(graph.nodes.index, fill_value="")
    cells = pd.concat([draft.cells.drop(columns=list(added), errors="ignore"), added], axis=1)
    return replace(draft, graph=graph, owner=file.name, cells=cells, from_table=tuple(added))


def _of_table(table: Table, draft: Draft, roles: Roles) -> NodeFile:
    cells, notes = rows_by_name(table, draft, roles.id)
    return NodeFile(
        without_doubt(table.file, cells, roles.decimal, separator=table.separator), notes
    )


def _of_array(file: File, draft: Draft) -> NodeFile:
    """A matrix is the features, and one value for each node is a column."""
    values = read_array(file)
    is_column = values.ndim > 0 and values.size == len(values)
    kinds = "biufU" if is_column else "biuf"
    if values.dtype.kind not in kinds or values.ndim not in (1, 2) or not values.size:
        raise file.error("is not a matrix of numbers; give one row of numbers for each node")
    names, note = names_by_row(file, draft, len(values))
    if not is_column:
        return NodeFile(pd.DataFrame(index=names), [note], sparse(values))
    return NodeFile(_one_column(pd.Series(values.ravel(), names)), [note])


def _of_json(file: File, draft: Draft, roles: Roles) -> NodeFile:
    """An object that maps each node to its features, its class or its attributes, or rows."""
    document = node_link.parse_json(file)
    notes: list[str] = []
    if isinstance(document, list) and document and all(isinstance(r, dict) for r in document):
        cells = as_text(file, document, {}, notes)
        return _of_table(
            Table(file, cells.set_axis(cells.index + 1), True, (*notes,)), draft, roles
        )
    if not isinstance(document, dict) or not document:
        raise file.error("does not map nodes to their values; give a table of the nodes")
    names = names_in_graph(pd.Series(list(document), dtype=str), file, draft)
    if not names.is_unique:
        raise file.error(f"describes {names[names.duplicated()][0]!r} a second time; keep one")
    values = list(document.values())
    if all(isinstance(value, list) for value in values):
        return NodeFile(pd.DataFrame(index=names), [], _matrix_of_lists(file, values))
    records = [value if isinstance(value, dict) else {"class": value} for value in values]
    cells = as_text(file, records, {}, notes)
    return NodeFile(cells.set_axis(names), notes)


def _one_column(values: pd.Series) -> pd.DataFrame:
    return written(values).to_frame("value" if is_quantity(values) else "class")


def _matrix_of_lists(file: File, lists: list[list[Any]]) -> csr_array:
    """Lists of one length are the rows. Those of several number the features that a node has."""
    lengths = np.array([len(each) for each in lists])
    values = [value for each in lists for value in each]
    if not values or not all(type(value) in (int, float) for value in values):
        raise file.error("has a list that is not of numbers; give each node its features")
    with file.parsed_as("JSON"):
        numbers = np.array(values, dtype=float)
    if (lengths == lengths[0]).all():
        return csr_array(numbers.reshape(len(lists), -1))
    if not ((numbers >= 0) & (numbers < MAX_NODES) & (numbers == numbers.round())).all():
        raise file.error("has lists of different lengths; give each node equally many numbers")
    places = np.repeat(np.arange(len(lists)), lengths), numbers.astype(int)
    shape = len(lists), int(numbers.max()) + 1
    return csr_array((np.ones(len(numbers), dtype=bool), places), shape=shape)


def _with_lone_nodes(draft: Draft, names: pd.Index, file: File) -> Draft:
    """A node that only the file has is a lone node."""
    graph = draft.graph
    lone = names.difference(graph.nodes.index, sort=False)
    check_declared(file, graph.node_count + len(lone))
    if absent := len(graph.nodes.index.difference(names)):
        graph = graph.noting(f"{file.name} has no row for {counted(absent, 'node')}.")
    if lone.empty:
        return replace(draft, graph=graph)
    added = f"{counted(len(lone), 'node')} with no edges: {listed(lone.tolist(), 3)}"
    index, features = graph.nodes.index.append(lone), graph.features
    if features is not None:
        features = features.copy()
        features.resize(len(index), features.shape[1])
    graph = replace(
        graph.noting(f"{file.name} adds {added}."),
        nodes=graph.nodes.reindex(index),
        features=features,
        positions=None,
    )
    return replace(draft, graph=graph, cells=draft.cells.reindex(index, fill_value=""))
