"""The edge table and node table that gcnviz exports, read cell for cell by their legend."""

import io

import numpy as np
import pandas as pd

from gcnviz.graphs.conventions import MAX_NODES
from gcnviz.sources.files.containers.archives import Folder
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.legend import KEY, Legend
from gcnviz.sources.files.formats.records import Records
from gcnviz.sources.files.limits import check_cells, check_declared, check_lines
from gcnviz.sources.spreadsheets import from_text

EDGES, NODES, LEGEND = "edges.csv", "nodes.csv", f"{KEY}.json"


def is_export(folder: Folder) -> bool:
    return {EDGES, NODES, LEGEND} <= {file.name for file in folder.files}


def read_export(folder: Folder) -> Records:
    files = {file.name: file for file in folder.files}
    legend = Legend.read(files[LEGEND], files[LEGEND].content)
    check_lines(files[NODES], 2 * MAX_NODES)
    nodes, edges = _cells(files[NODES]), _cells(files[EDGES])
    if list(edges)[:2] != ["source", "target"] or not len(nodes):
        raise _changed(files[EDGES] if len(nodes) else files[NODES])
    nodes = nodes.set_index(nodes.columns[0]).rename_axis(None)
    check_declared(files[NODES], len(nodes), len(edges))
    if not nodes.index.is_unique:
        raise _changed(files[NODES])
    arcs = np.column_stack([nodes.index.get_indexer(edges.pop(end)) for end in list(edges)[:2]])
    if (arcs < 0).any():
        raise _changed(files[EDGES])
    return Records(files[EDGES], nodes, arcs, edges, by_line=True, legend=legend)


def _cells(file: File) -> pd.DataFrame:
    width = file.content.partition(b"\n")[0].count(b",") + 1
    check_cells(file, check_lines(file), width, len(file.content))
    try:
        cells = pd.read_csv(io.BytesIO(file.content), header=None, dtype=str, na_filter=False)
    except ValueError:
        raise _changed(file) from None
    cells = cells.fillna("").apply(from_text)
    cells.index += 1
    if not cells.iloc[0].is_unique or ";" in cells.iloc[0, 0]:
        raise _changed(file)
    return cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1)


def _changed(file: File) -> Exception:
    return file.error(f"is no longer as it was exported; delete {LEGEND} to read it as any table")
