"""Which file of a folder, or which sheet of a workbook, has the edges and which the nodes."""

import re
from collections.abc import Callable

from gcnviz.errors import UserError
from gcnviz.sources.files.containers import linqs
from gcnviz.sources.files.containers.archives import (
    Folder,
    is_pickle,
    is_workbook,
    refused_pickle,
    unpacked,
)
from gcnviz.sources.files.containers.workbooks import sheets_of
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.known import FORMATS
from gcnviz.sources.files.roles.choices import chosen, is_none
from gcnviz.sources.files.roles.end_titles import named_ends
from gcnviz.sources.files.tables.cells import listed
from gcnviz.sources.files.tables.node_tables import is_node_header
from gcnviz.sources.files.tables.rows import first_rows

_EDGE_TITLE = re.compile(r"(?i)edge|link|\bties\b|relation|interaction|^out\.|\.cites|adjacency")
_NODE_TITLE = re.compile(r"(?i)node|vertex|vertices|attribute|label|\.content")
_NOT_DATA = re.compile(r"(?i)^meta\.|\.(md|pdf|html?|docx?|png|jpe?g|svg|py|r|m|ipynb|bib|cff)$")
_PACKED = re.compile(r"(?i)\.(gz|bz2|xz|zip|xlsx|xlsm)$")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def opened(origin: File | Folder) -> File | Folder:
    """Unpack an archive, or part a workbook into its sheets."""
    found = unpacked(origin) if isinstance(origin, File) else origin
    if isinstance(found, Folder):
        if {"mimetype", "content.xml"} <= {file.name for file in found.files}:
            raise UserError(f"{found.name} is an OpenDocument file; save it as xlsx or CSV.")
        return found
    if found.content.startswith(_OLD_OFFICE):
        raise found.error("is an old or locked Excel workbook; save it as xlsx or CSV")
    return sheets_of(found) if is_workbook(found) else found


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
    files = _narrowed(
        files,
        _may_be_graph,
        lambda file: _is_graph_file(file) and file.suffix not in (".json", ".xml"),
        lambda file: _EDGE_TITLE.search(file.title) and not _NODE_TITLE.search(file.title),
        _names_ends,
        lambda file: not _NODE_TITLE.search(file.title),
        lambda file: not _has_node_header(file),
    )
    if len(files) > 1:
        titles = listed([file.title for file in files])
        raise UserError(f"{folder.name} could have its edges in {titles}; set sheet to one.")
    return files[0]


def node_part(folder: Folder, edges: File | None = None, choice: str = "") -> File | None:
    """Return the node table that goes with the edges, if just one part looks like it."""
    if choice:
        return None if is_none(choice) else _part(folder, choice)
    stem = edges.name.rpartition(".")[0] if edges else ""
    files = [
        file
        for file in folder.files
        if file is not edges
        and not (_NOT_DATA.search(file.title) or _is_graph_file(file) or is_pickle(file))
        and (_NODE_TITLE.search(file.title) or _has_node_header(file))
        and (file.suffix == linqs.SUFFIX or not _names_ends(file))
    ]
    files = _narrowed(
        files,
        lambda file: file.name == stem + linqs.SUFFIX,
        lambda file: _NODE_TITLE.search(file.title),
        _has_node_header,
    )
    return files[0] if len(files) == 1 else None


def table_in(file: File, choice: str = "") -> File:
    """Return the one table about nodes that a file is, or holds."""
    found = opened(file)
    if isinstance(found, File):
        return found
    tables = _narrowed(list(found.files), _may_be_graph)
    table = tables[0] if len(tables) == 1 and not choice else node_part(found, choice=choice)
    if table is None:
        titles = listed([each.title for each in tables]) or "no part"
        raise file.error(f"could have the nodes in {titles}; keep one, or set node_sheet")
    return table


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
    return any(map(is_node_header, _rows(file)[:5]))


def _rows(file: File) -> list[list[str]]:
    try:
        return first_rows(file)
    except UserError:
        return []
