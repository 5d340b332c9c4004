"""Graphs as JSON: networkx's and d3's node-link and adjacency forms, and Cytoscape's."""

import json
from typing import Any

from gcnviz.graphs.conventions import MAX_EDGES, MAX_NODES
from gcnviz.sources.files.file import EXPORT_AGAIN, File
from gcnviz.sources.files.formats.records import Edge, Fact, Node, Records, records_of
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.roles.end_titles import named_ends
from gcnviz.sources.files.tables.cells import column_named

START = r'\A\s*(?:\{\s*["}]|\[\s*[\[{])'
_IDS = ("id", "key", "name", "label")


def read_json(file: File) -> Records:
    text = file.text
    # Each edge has a source and perhaps an id, so any further ids are those of nodes.
    listed = text.count('"source"') + text.count('"from"')
    check_declared(file, text.count('"id"') - listed, listed - MAX_NODES)
    if text.count("{") + text.count("[") > 2 * (MAX_NODES + MAX_EDGES):
        raise file.error("has objects past the limit on nodes and edges; use a smaller graph")
    document = parse_json(file)
    with file.parsed_as("JSON"):
        graph, described, links = _parts(file, document)
        nodes = _nodes(described)
        edges, notes = _edges(file, links, nodes)
        return records_of(
            file, nodes, edges, is_directed=graph.get("directed") is True, notes=notes
        )


def parse_json(file: File) -> Any:
    with file.parsed_as("JSON"):
        try:
            return json.loads(file.text)
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON ({error.msg.removesuffix(' at')}); {EXPORT_AGAIN}"
            raise file.error(cause, error.lineno) from None


def _parts(file: File, document: Any) -> tuple[dict[str, Any], Any, list[Any]]:
    """Return the object that describes the graph, its nodes and its edges."""
    if isinstance(document, list):
        is_edge = [_ends(_flat(each)) is not None for each in document]
        nodes = [each for each, is_one in zip(document, is_edge, strict=True) if not is_one]
        if any(is_edge):
            return (
                {},
                nodes,
                [each for each, is_one in zip(document, is_edge, strict=True) if is_one],
            )
    elif isinstance(document, dict):
        nodes_key = column_named(list(document), ("nodes", "vertices"))
        edges_key = column_named(list(document), ("links", "edges"))
        if edges_key and isinstance(document[edges_key], list):
            return document, document.get(nodes_key) or [], document[edges_key]
        if nodes_key and isinstance(document[nodes_key], list):
            if "adjacency" in document:
                return document, document[nodes_key], _links_of_adjacency(document, nodes_key)
            if not any(
                isinstance(document[k], list) and document[k] for k in document if k != nodes_key
            ):
                return document, document[nodes_key], []
        elif inner := column_named(list(document), ("elements", "graph")):
            return _parts(file, document[inner])
    raise file.error('has no lists of "nodes" and "links"; give node-link or Cytoscape JSON')


def _links_of_adjacency(document: dict[str, Any], nodes_key: str) -> list[Any]:
    """networkx's `adjacency_data` lists each node's neighbours, so an undirected edge twice."""
    links, seen = [], set()
    for node, neighbours in zip(document[nodes_key], document["adjacency"], strict=True):
        for neighbour in neighbours:
            if document.get("directed") or _name(neighbour["id"]) not in seen:
                record = {name: value for name, value in neighbour.items() if name != "id"}
                links.append(record | {"source": node["id"], "target": neighbour["id"]})
        seen.add(_name(node["id"]))
    return links


def _flat(item: Any) -> dict[Any, Any]:
    """Cytoscape and others keep the attributes one level down, beside how a node is drawn."""
    if not isinstance(item, dict):
        is_edge = isinstance(item, list) and len(item) in (2, 3)
        return dict(zip(("source", "target", "weight"), item, strict=False)) if is_edge else {}
    inner = next(
        (k for k in ("data", "attributes", "metadata") if isinstance(item.get(k), dict)), ""
    )
    if inner == "data" and "id" not in item and not _ends(item):
        return {**item[inner], Fact.PLACE_ON_SCREEN: item.get("position")}
    return {**item.get(inner, {}), **{name: item[name] for name in item if name != inner}}


def _ends(record: dict[Any, Any]) -> tuple[str, str] | None:
    if "source" in record and "target" in record:
        return "source", "target"
    return named_ends([name for name in record if isinstance(name, str)])


def _nodes(described: Any) -> list[Node]:
    if isinstance(described, dict):
        return [(name, _flat(each)) for name, each in described.items()]
    records = [_flat(each) if isinstance(each, dict) else {"id": each} for each in described]
    titles = [name for record in records[:100] for name in record if isinstance(name, str)]
    title = column_named(titles, _IDS[:2])
    if title is None:
        return [(str(place), record) for place, record in enumerate(records)]
    return [(_name(record.pop(title, place)), record) for place, record in enumerate(records)]


def _edges(file: File, links: list[Any], nodes: list[Node]) -> tuple[list[Edge], list[str]]:
    records, ends = [_flat(link) for link in links], []
    for number, record in enumerate(records, start=1):
        if not (titles := _ends(record)) or None in (record[titles[0]], record[titles[1]]):
            raise file.error(f"at edge {number} lacks a source or a target; give each edge both")
        ends += [record.pop(title) for title in titles]
    names = _resolved(ends, nodes)
    is_by_place = any(isinstance(e, int) and str(e) != n for e, n in zip(ends, names, strict=True))
    notes = ["Read the edges' ends as places in the list of nodes, from 0."] if is_by_place else []
    return list(zip(names[::2], names[1::2], records, strict=True)), notes


def _resolved(ends: list[Any], nodes: list[Node]) -> list[Any]:
    """An edge gives its ends by id, by name, or as d3 does by their places in the list."""
    ends = [next((e[k] for k in _IDS if k in e), e) if isinstance(e, dict) else e for e in ends]
    names = [_name(end) for end in ends]
    lookups = [{str(name): name for name, _ in nodes}]
    lookups += [{_name(each[k]): name for name, each in nodes if k in each} for k in _IDS[2:]]
    if all(isinstance(end, int) for end in ends):
        lookups.insert(1, {str(place): name for place, (name, _) in enumerate(nodes)})
    best = max(lookups, key=lambda lookup: len(lookup.keys() & names))
    return [best.get(name, name) for name in names]


def _name(value: Any) -> str:
    """networkx writes a tuple as a list, and JavaScript has one kind of number."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(tuple(value) if isinstance(value, list) else value)
