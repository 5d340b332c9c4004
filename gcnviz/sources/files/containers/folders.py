"""Which file of a folder, or which sheet of a workbook, has the edges and which the nodes."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import pandas as pd

from gcnviz.errors import UserError
from gcnviz.sources.files.containers import linqs
from gcnviz.sources.files.containers.archives import (
    Folder,
    is_pickle,
    is_workbook,
    refused_pickle,
    unpacked,
)
from gcnviz.sources.files.containers.parquet import PARQUET_MAGIC, sheet_of_parquet
from gcnviz.sources.files.containers.workbooks import sheets_of
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.known import FORMATS
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import NONE, chosen, is_none
from gcnviz.sources.files.roles.end_titles import named_ends
from gcnviz.sources.files.tables.node_tables import is_node_header
from gcnviz.sources.files.tables.rows import first_rows, read_rows

_EDGE_TITLE = re.compile(r"(?i)edge|link|\bties\b|relation|interaction|^out\.|\.cites|adjacency")
_NODE_TITLE = re.compile(r"(?i)node|vertex|vertices|attribute|label|\.content")
_NOT_DATA = re.compile(r"(?i)^meta\.|\.(md|pdf|html?|docx?|png|jpe?g|svg|py|r|m|ipynb|bib|cff)$")
_PACKED = re.compile(r"(?i)\.(gz|bz2|xz|zip|xlsx|xlsm|parquet)$")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MOST_LOOKED_INTO, _MOST_TOLD_APART = 8, 100


def opened(origin: File | Folder, encoding: str = "") -> File | Folder:
    """Unpack an archive, or part a workbook into its sheets. `encoding` is that role."""
    found = unpacked(origin) if isinstance(origin, File) else origin
    if isinstance(found, Folder):
        if {"mimetype", "content.xml"} <= {file.name for file in found.files}:
            raise UserError(f"{found.name} is an OpenDocument file; save it as xlsx or CSV.")
        return replace(found, files=tuple(file.in_encoding(encoding) for file in found.files))
    if found.content.startswith(_OLD_OFFICE):
        raise found.error("is an old or locked Excel workbook; save it as xlsx or CSV")
    if found.content.startswith(PARQUET_MAGIC):
        return sheet_of_parquet(found)
    return sheets_of(found) if is_workbook(found) else found.in_encoding(encoding)


def edge_part(folder: Folder, choice: str = "") -> File:
    if choice:
        return _part(folder, choice)
    files = [file for file in folder.files if not _NOT_DATA.search(file.title)]
    if pickle := next(filter(is_pickle, files), None):
        files = [file for file in files if not is_pickle(file) and _may_be_graph(file)]
        if not files:
            raise refused_pickle(pickle)
    if not files:
        raise UserError(f"{folder.name} has no graph file in it; give one that has the edges.")
    if len(files) > _MOST_TOLD_APART:
        files = _narrowed(files, lambda file: _EDGE_TITLE.search(file.title))
    if len(files) > _MOST_TOLD_APART:
        raise _which_has_the_edges(folder, files)
    tables = files = _narrowed(files, _may_be_graph)
    columns = cache(_columns)
    files = _narrowed(
        files,
        lambda file: _is_graph_file(file) and file.suffix not in (".json", ".xml", ".npy"),
        lambda file: _EDGE_TITLE.search(file.title) and not _NODE_TITLE.search(file.title),
        _names_ends,
        lambda file: not _NODE_TITLE.search(file.title),
        lambda file: (
            len(tables) <= _MOST_LOOKED_INTO
            and any(_lists(columns(each), columns(file)) for each in tables if each is not file)
        ),
        lambda file: not _has_node_header(file),
    )
    if len(files) > 1:
        raise _which_has_the_edges(folder, files)
    return files[0]


def node_part(folder: Folder, edges: File, choice: str = "") -> File | None:
    """Return the node table that goes with the edges, if any part looks like one."""
    if choice:
        return None if is_none(choice) else _part(folder, choice)
    others = [
        file
        for file in folder.files
        if file is not edges
        and not (_NOT_DATA.search(file.title) or _is_graph_file(file) or is_pickle(file))
        and (file.suffix == linqs.SUFFIX or not _names_ends(file))
    ]
    files = [file for file in others if _NODE_TITLE.search(file.title) or _has_node_header(file)]
    if not files and len(others) <= _MOST_LOOKED_INTO:
        files = [file for file in others if _lists(_columns(file), _columns(edges))]
    files = _narrowed(
        files,
        lambda file: file.name == edges.name.rpartition(".")[0] + linqs.SUFFIX,
        lambda file: _NODE_TITLE.search(file.title),
        _has_node_header,
    )
    if len(files) > 1:
        raise _which_has_the_nodes(folder, files, {NONE: "no node table"})
    return next(iter(files), None)


def table_in(file: File, choice: str = "", encoding: str = "") -> File:
    """Return the one table about nodes that a file is, or holds."""
    found = opened(file, encoding)
    if isinstance(found, File):
        return found
    if choice:
        return _part(found, choice)
    files = _narrowed(
        list(found.files),
        _may_be_graph,
        lambda file: not _names_ends(file),
        lambda file: _NODE_TITLE.search(file.title),
        _has_node_header,
    )
    if not files:
        raise file.error("has nothing in it; give a table of the nodes")
    if len(files) > 1:
        raise _which_has_the_nodes(found, files, {})
    return files[0]


def _which_has_the_edges(folder: Folder, files: list[File]) -> Question:
    doubt = f"{folder.name} has several parts that could be the edges"
    return Question(doubt, "sheet", {file.title: file.title for file in files})


def _which_has_the_nodes(folder: Folder, files: list[File], others: dict[str, str]) -> Question:
    doubt = f"{folder.name} has several parts that could describe the nodes"
    return Question(doubt, "node_sheet", {file.title: file.title for file in files} | others)


def _part(folder: Folder, choice: str) -> File:
    titles = [file.title for file in folder.files]
    return folder.files[titles.index(chosen(folder.name, titles, choice, "sheet or file"))]


def _narrowed(files: list[File], *signs: Callable[[File], object]) -> list[File]:
    """Keep the files that show each sign in turn, unless none does."""
    for sign in signs:
        if len(files) > 1:
            files = list(filter(sign, files)) or files
    return files


def _is_graph_file(file: File) -> bool:
    suffix = File(_PACKED.sub("", file.name), b"").suffix
    return not file.separator and any(suffix in each.suffixes for each in FORMATS.values())


def _may_be_graph(file: File) -> bool:
    if _is_graph_file(file) or (not file.separator and _PACKED.search(file.name)):
        return True
    return sum(sum(map(bool, row)) > 1 for row in _rows(file)) > 1 or _names_ends(file)


def _names_ends(file: File) -> bool:
    return any(map(named_ends, _rows(file)[:10]))


def _has_node_header(file: File) -> bool:
    return any(is_node_header(row) and not named_ends(row) for row in _rows(file)[:5])


def _lists(nodes: list[pd.Series], edges: list[pd.Series]) -> bool:
    """Whether a column of `nodes` has, once each, most of what is in two columns of `edges`."""
    ends = [column.iloc[1:1000] for column in edges]
    return any(
        sum((ids.get_indexer(column) >= 0).mean() > 0.8 for column in ends if len(column)) > 1
        for ids in map(pd.Index, nodes)
        if ids.is_unique
    )


def _columns(file: File) -> list[pd.Series]:
    try:
        table = opened(file)
        if not isinstance(table, File):
            return []
        cells = read_rows(_at_a_glance(table), lambda _: False).cells
    except UserError:
        return []
    return [cells[title] for title in list(cells)[:_MOST_LOOKED_INTO]]


def _rows(file: File) -> list[list[str]]:
    try:
        return first_rows(_at_a_glance(file))
    except UserError:
        return []


def _at_a_glance(file: File) -> File:
    """Any likely encoding shows what a part is for, so that question can wait."""
    if file.is_unicode or file.legacy_encoding:
        return file
    return file.in_encoding(next(iter(file.readings)))
