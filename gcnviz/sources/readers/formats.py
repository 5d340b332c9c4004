"""Choosing a reader by what a file holds, since its name often does not say."""

from pathlib import PurePath

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, Graph
from gcnviz.sources.readers.archives import Folder, unpacked
from gcnviz.sources.readers.edge_list import read_edge_list
from gcnviz.sources.readers.graph_files import GML_START, read_gml, read_graphml
from gcnviz.sources.readers.roles import Roles
from gcnviz.sources.readers.text import File
from gcnviz.sources.readers.tu_sets import is_tu_part, read_tu_set

# Text that an edge-list reader would misread without complaint.
_OTHER_FORMATS = {
    ".cyjs": "Cytoscape JSON",
    ".dot": "DOT",
    ".gexf": "GEXF",
    ".gv": "DOT",
    ".json": "JSON",
    ".mtx": "Matrix Market",
    ".net": "Pajek",
    ".sif": "SIF",
}


def read_data(origin: File | Folder, roles: Roles) -> Dataset:
    found = unpacked(origin) if isinstance(origin, File) else origin
    if isinstance(found, File):
        return read_graph(found, roles)
    if any(map(is_tu_part, found.files)):
        return read_tu_set(found)
    raise UserError(f"{found.name} is not a TU set; give the one file in it that has the graph.")


def read_graph(file: File, roles: Roles) -> Graph:
    suffix, start = PurePath(file.name).suffix.lower(), file.text[:4096]
    if suffix in _OTHER_FORMATS:
        raise file.error(
            f"is {_OTHER_FORMATS[suffix]}, which cannot be read; "
            "export it as GraphML, GML or an edge list"
        )
    if suffix == ".graphml" or start.lstrip().startswith(("<?xml", "<graphml", "<!")):
        return read_graphml(file, roles)
    if suffix == ".gml" or GML_START.search(start):
        return read_gml(file, roles)
    return read_edge_list(file, roles)
