"""Embeddings made elsewhere: an array with a row for each node, or a table with their names."""

import numpy as np

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.sources.files.containers.folders import table_in
from gcnviz.sources.files.draft import Draft
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.npy import NPY_MAGIC, read_array
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.tables.node_files import read_node_file
from gcnviz.sources.files.tables.numbers import as_numbers, is_numeric
from gcnviz.wording import counted

_LARGEST = 1e30


def read_embeddings(file: File, graph: Graph) -> tuple[Floats, list[str]]:
    """Return one row for each node, in the graph's order, and notes on how it was read."""
    try:
        file = table_in(file)
        values, notes = (_array if file.content.startswith(NPY_MAGIC) else _table)(file, graph)
    except Question as question:  # There are no roles to answer it with.
        raise UserError(f"{question.doubt}; save it as plain CSV in UTF-8, with names.") from None
    if (wrong := ~(np.abs(values) < _LARGEST).all(axis=1)).any():
        name = graph.names[int(wrong.argmax())]
        raise file.error(f"has a missing or infinite value for node {name!r}; give finite numbers")
    return values.astype(np.float32), notes


def _array(file: File, graph: Graph) -> tuple[Floats, list[str]]:
    values = read_array(file)
    if values.dtype.kind not in "biuf" or values.ndim not in (1, 2) or not values.size:
        raise file.error("is not a matrix of numbers; give one row of numbers for each node")
    if len(values) != graph.node_count:
        sizes = f"{counted(len(values), 'row')} for {counted(graph.node_count, 'node')}"
        raise file.error(f"has {sizes}; give one row for each node, or a table with names")
    note = (
        f"The rows of {file.name} are taken in the graph's order, starting with {graph.names[0]!r}."
    )
    return values.reshape(len(values), -1).astype(float), [note]


def _table(file: File, graph: Graph) -> tuple[Floats, list[str]]:
    found = read_node_file(file, Draft.of(graph, file.name), Roles())
    cells, notes = found.cells, found.notes
    if len(absent := graph.nodes.index.difference(cells.index)):
        raise file.error(
            f"has no row for {counted(len(absent), 'node')}, such as {absent[0]!r}; add them"
        )
    if extra := len(cells) - graph.node_count:
        notes.append(f"Left out {counted(extra, 'row')} for nodes that the graph does not have.")
    if found.features is not None:
        return found.features.toarray()[cells.index.get_indexer(graph.names)], notes
    numeric = [name for name in cells if is_numeric(cells[name])]
    if not numeric:
        raise file.error("has no column of numbers; give the node's name and then its embedding")
    if words := [repr(name) for name in cells if name not in numeric]:
        notes.append(f"Left out the text in {', '.join(words[:8])}.")
    return cells.loc[graph.names, numeric].apply(as_numbers).to_numpy(), notes
