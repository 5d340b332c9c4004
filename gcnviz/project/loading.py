"""`gcnviz.load`: one way in for names, files and other libraries' graphs."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.project.file import open_source
from gcnviz.sources.objects import graph_of_object
from gcnviz.sources.readers.text import File
from gcnviz.sources.source import Source, locate

Location = str | os.PathLike[str]


def load(
    source: Any, nodes: Location | pd.DataFrame | None = None, data_dir: Location | None = None
) -> Dataset:
    """Return a graph for `show` and `Recorder`.

    Args:
        source: a catalogue name, the path of a file or a folder, a networkx graph, a SciPy or
            NumPy adjacency matrix, or a PyTorch Geometric graph.
        nodes: a node table, as a path or a DataFrame.
        data_dir: where to look for benchmark data before downloading it.
    """
    table = None
    if isinstance(nodes, pd.DataFrame):
        is_named = not isinstance(nodes.index, pd.RangeIndex) or "id" not in nodes
        table = File("the node table", nodes.to_csv(index=is_named).encode())
    elif nodes is not None:
        table = File.at(Path(nodes).expanduser())
    if isinstance(source, str | os.PathLike):
        folder = data_dir or os.environ.get("GCNVIZ_DATA_DIR")
        return open_source(
            Source(locate(source), table), Path(folder).expanduser() if folder else None
        ).data
    data = source if isinstance(source, Graph | GraphSet) else graph_of_object(source)
    return Source(File("The graph", b""), table).with_nodes(data)
