"""The NAME.content file of a LINQS data set: a node's name, its features and its class.

NAME.cites beside it is an ordinary edge list.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.sources.files.limits import check_lines
from gcnviz.sources.files.roles.choices import Roles
from gcnviz.sources.files.roles.node_columns import with_attributes
from gcnviz.sources.files.tables.node_tables import with_names
from gcnviz.sources.files.tables.vectors import with_features

SUFFIX = ".content"


def with_content(graph: Graph, file: File) -> Graph:
    check_lines(file, MAX_NODES)
    classes: dict[str, str] = {}
    places, values, width = [], [], 0
    for line, text in enumerate(file.text.splitlines(), start=1):
        if not (words := text.split()):
            continue
        width = width or len(words)
        if len(words) != width or width < 2:
            cause = f"has {len(words):,} cells; give each row a name, the features and a class"
            raise file.error(cause, line)
        if words[0] in classes:
            raise file.error(f"describes {words[0]!r} a second time; keep one row", line)
        try:
            row = np.array(words[1:-1], dtype=float)
        except ValueError:
            raise file.error("has a feature that is not a number; mend that row", line) from None
        classes[words[0]] = words[-1]
        places.append(np.flatnonzero(row))
        values.append(row[places[-1]])

    cells = pd.Series(classes, dtype=str).to_frame("class")
    if cells.index.intersection(graph.nodes.index).empty:
        raise file.error(f"names none of the graph's nodes, such as {graph.names[0]!r}; remove it")
    graph = with_names(graph, cells.index, file)
    if width > 2:
        rows = np.repeat(graph.nodes.index.get_indexer(cells.index), list(map(len, places)))
        entries = np.concatenate(values), (rows, np.concatenate(places))
        matrix = coo_array(entries, shape=(graph.node_count, width - 2))
        graph = with_features(graph, matrix, f"the numbers in {file.name}")
    return with_attributes(graph, cells, Roles())
