"""GraphML and GML, parsed by networkx."""

import re
import warnings
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx
import pandas as pd

from gcnviz.graphs.conventions import build_graph, node_table
from gcnviz.graphs.graph import Graph
from gcnviz.sources.readers.attributes import edge_attributes, with_attributes
from gcnviz.sources.readers.edge_list import NO_WEIGHT, Roles, read_weights
from gcnviz.sources.readers.tables import column_named, is_numeric, key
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
    if not len(parsed):
        raise file.error("has no nodes; choose a file with a graph in it")
    return _from_networkx(file, parsed, roles)


def _from_networkx(file: File, parsed: Any, roles: Roles) -> Graph:
    attributes = _as_text(
        [data for _, data in parsed.nodes(data=True)], parsed.graph.get("node_default")
    )
    names = pd.Series([str(node) for node in parsed])
    # Ids are often only serial numbers, with the real names in an attribute.
    for column in filter(None, (column_named(list(attributes), [n]) for n in ("name", "label"))):
        if attributes[column].is_unique and (attributes[column] != "").all():
            attributes, names = (
                attributes.assign(id=attributes.get("id", names)),
                attributes[column],
            )
            attributes = attributes.drop(columns=[column])
            break
    if not names.is_unique:
        raise file.error(f"has two nodes called {names[names.duplicated()].iloc[0]!r}; rename one")

    number = {node: place for place, node in enumerate(parsed)}
    edges = list(parsed.edges(data=True))
    columns = _as_text([data for *_, data in edges], parsed.graph.get("edge_default"))
    columns.index += 1
    weight = column_named(
        list(columns), [key(roles.weight)] if roles.weight else ["weight", "value"]
    )
    if weight and key(weight) == "value" and not (roles.weight or is_numeric(columns[weight])):
        weight = None
    if roles.weight and not weight and key(roles.weight) != NO_WEIGHT:
        raise file.error(f"has no edge attribute {roles.weight!r}; set weight to one that it has")
    unused = [repr(column) for column in columns if column not in (weight, "id")]
    graph = build_graph(
        node_table(names),
        [(number[start], number[end]) for start, end, _ in edges],
        read_weights(file, columns[weight], by_line=False) if weight else None,
        directed=parsed.is_directed(),
        notes=[f"Edge attributes kept, not as weights: {', '.join(unused[:8])}."] * bool(unused),
        **edge_attributes(columns.drop(columns="id", errors="ignore"), weight),
    )
    return with_attributes(graph, attributes.set_axis(graph.nodes.index))


def _as_text(records: list[dict[str, Any]], defaults: Any) -> pd.DataFrame:
    """Flatten attributes to text, so that they are typed by the same rules as a table's cells."""

    def flat(record: dict[str, Any]) -> dict[str, str]:
        drawn = record.get("graphics")
        place = (
            {axis: drawn[axis] for axis in "xy" if axis in drawn} if isinstance(drawn, dict) else {}
        )
        merged = (defaults if isinstance(defaults, dict) else {}) | place | record
        return {
            str(k): str(v).strip() for k, v in merged.items() if isinstance(v, str | int | float)
        }

    return pd.DataFrame(
        [flat(record) for record in records], range(len(records)), dtype=str
    ).fillna("")
