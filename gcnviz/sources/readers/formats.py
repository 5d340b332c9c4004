"""Choosing a reader by what a file holds, since its name often does not say."""

from pathlib import PurePath

from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.edge_list import Roles, read_edge_list
from gcnviz.sources.readers.graph_files import GML_START, read_gml, read_graphml
from gcnviz.sources.readers.text import File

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
