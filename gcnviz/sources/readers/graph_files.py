"""GraphML and GML, parsed by networkx."""

import re
import warnings
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx

from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.records import Records, graph_of_records
from gcnviz.sources.readers.roles import Roles
from gcnviz.sources.readers.text import File

GML_START = re.compile(r"^\s*graph\s*\[", re.MULTILINE)
# What networkx lets through from a file that is not what it claims to be.
_MALFORMED = (nx.NetworkXError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def read_graphml(file: File, roles: Roles) -> Graph:
    text = file.text.lstrip()
    return _read(file, roles, "GraphML", lambda: nx.parse_graphml(text, force_multigraph=True))


def read_gml(file: File, roles: Roles) -> Graph:
    # networkx refuses a repeated edge, and a node without a label, unless told otherwise.
    text = GML_START.sub(r"\g<0> multigraph 1 ", file.text, count=1)
    # It would also read 2e+06, which has no point, as 2.
    text = re.sub(
        r'("[^"]*")|(?<=\s)([-+]?\d+)(?=[eE][-+]?\d)', lambda m: m[1] or f"{m[2]}.0", text
    )
    return _read(file, roles, "GML", lambda: nx.parse_gml(text, label="id"))


def _read(file: File, roles: Roles, kind: str, parse: Callable[[], Any]) -> Graph:
    way_out = "export it again from the program that made it"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            parsed = parse()
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise file.error(f"is not valid XML ({cause}); {way_out}", error.position[0]) from None
    except _MALFORMED as error:
        cause = " ".join(str(error).split())[:120].rstrip(".")
        raise file.error(f"is not valid {kind} ({cause}); {way_out}") from None
    return graph_of_records(file, Records.of_networkx(parsed), roles)
