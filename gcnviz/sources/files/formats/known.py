"""The formats, and choosing one by what a file holds, since its name often does not say."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gcnviz.graphs.graph import Dataset
from gcnviz.sources.files.containers.archives import ZIP_MAGIC
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats import dot, gml, node_link, pajek
from gcnviz.sources.files.formats.arrays.matrix_market import lacks_size, read_matrix_market
from gcnviz.sources.files.formats.arrays.npy import NPY_MAGIC
from gcnviz.sources.files.formats.arrays.variables import Variables, read_mat, read_npz
from gcnviz.sources.files.formats.gexf import read_gexf
from gcnviz.sources.files.formats.graphml import read_graphml
from gcnviz.sources.files.formats.neighbour_lists import read_adjacency_list, read_sif
from gcnviz.sources.files.formats.records import Records
from gcnviz.sources.files.formats.unread import refuse_if_unread
from gcnviz.sources.files.question import Question
from gcnviz.sources.files.roles.choices import Roles, chosen
from gcnviz.sources.files.tables.edge_rows import check_is_edge_list, read_edge_rows
from gcnviz.sources.files.tables.matrix_tables import MatrixTable, matrix_in
from gcnviz.sources.files.tables.rows import Rows

Parsed = Rows | MatrixTable | Records | Variables | Dataset
"""What a file holds, before its columns are given their roles."""


@dataclass(frozen=True)
class Format:
    """A format is known by its first bytes, else by a pattern in its text, else by its suffix."""

    read: Callable[[File], Parsed]
    suffixes: tuple[str, ...]
    pattern: str = ""
    magic: tuple[bytes, ...] = ()


EDGES, MATRIX = "edges", "matrix"
FORMATS = {
    "gexf": Format(read_gexf, (".gexf",), r"\A\s*(?=<)[\s\S]*?<gexf[\s>]"),
    "graphml": Format(read_graphml, (".graphml", ".xml"), r"(?i)\A\s*<(?:\?xml|!|graphml|html)"),
    "json": Format(node_link.read_json, (".json", ".cyjs"), node_link.START),
    "pajek": Format(pajek.read_pajek, (".net", ".paj"), pajek.START),
    "matrix-market": Format(read_matrix_market, (".mtx",), r"(?i)\A\s*%+ ?MatrixMarket"),
    "dot": Format(dot.read_dot, (".dot", ".gv"), dot.START),
    "gml": Format(gml.read_gml, (".gml",), gml.START),
    "sif": Format(read_sif, (".sif",)),
    "adjacency-list": Format(read_adjacency_list, (".adjlist",)),
    "npz": Format(read_npz, (".npz", ".npy"), magic=(NPY_MAGIC, *ZIP_MAGIC)),
    "mat": Format(read_mat, (".mat",), magic=(b"MATLAB ", b"\x89HDF")),
}
FORMAT_NAMES = (EDGES, MATRIX, *FORMATS)
# Plain tables are often saved under these suffixes too.
_LOOSE_SUFFIXES = (".net", ".mat")


def format_of(file: File, roles: Roles) -> str | None:
    """Return None for a table, whose cells must tell whether it is edges or a matrix."""
    if roles.format:
        return chosen("gcnviz", FORMAT_NAMES, roles.format, "format")
    if file.separator:
        return None
    for name, each in FORMATS.items():
        if each.magic and file.content.startswith(each.magic):
            return name
    if file.suffix == ".mat" and b"\0" in file.content[:20]:  # Version 4 has no signature.
        return "mat"
    refuse_if_unread(file)
    for name, each in FORMATS.items():
        if each.pattern and re.search(each.pattern, file.opening):
            return name
    if file.suffix in _LOOSE_SUFFIXES:
        return None
    return next((name for name, each in FORMATS.items() if file.suffix in each.suffixes), None)


def parse(file: File, roles: Roles) -> tuple[str, Parsed]:
    """Return the name of the file's format, and what it holds."""
    name = format_of(file, roles)
    if name == "matrix-market" and lacks_size(file):
        name = EDGES
    if name is not None and name in FORMATS:
        return name, FORMATS[name].read(file)
    rows = read_edge_rows(file, roles)
    if name == MATRIX or (name is None and not (roles.start or roles.end)):
        if matrix := matrix_in(rows, is_certain=name == MATRIX):
            return MATRIX, matrix
        if name == MATRIX:
            size = " × ".join(f"{each:,}" for each in rows.cells.shape)
            doubt = f"{file.name} is {size}, and not a square of numbers"
            raise Question(doubt, "format", {EDGES: "it lists edges"})
    if name is None and not (roles.start or roles.end):
        check_is_edge_list(rows)
    return EDGES, rows
