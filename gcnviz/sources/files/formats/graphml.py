"""GraphML, including the labels and places that yEd keeps among its graphics."""

from collections import Counter
from typing import Any
from xml.etree.ElementTree import Element

from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.legend import KEY, Legend
from gcnviz.sources.files.formats.records import Edge, Fact, Node, Records, records_of
from gcnviz.sources.files.formats.xml_elements import elements, required
from gcnviz.wording import counted


def read_graphml(file: File) -> Records:
    titles: dict[str | None, str] = {}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    nodes: list[Node] = []
    edges: list[Edge] = []
    seen: Counter[str] = Counter()
    is_directed, legend = False, None
    for element in elements(file, "GraphML", ("key", "node", "edge")):
        seen[element.tag] += 1
        if element.tag == "node":
            nodes.append((required(file, element, "id"), _record(element, titles)))
        elif element.tag == "edge":
            start, end = (required(file, element, name) for name in ("source", "target"))
            edges.append((start, end, _record(element, titles)))
            is_directed |= element.get("directed", "").lower() == "true"
        elif element.tag == "key":
            name = required(file, element, "id")
            titles[name] = element.get("attr.name") or name
            for noun, record in defaults.items():
                if element.get("for", "all") in (noun, "all") and element.findtext("default"):
                    record[titles[name]] = element.findtext("default", "")
        elif element.tag == "graph":
            is_directed |= element.get("edgedefault", "").lower() == "directed"
        elif element.tag == "data" and titles.get(element.get("key")) == KEY:
            legend = Legend.read(file, element.text or "")

    notes = []
    if seen["graph"] > 1:
        notes.append(f"Read the file's {seen['graph']:,} graphs as one.")
    if seen["hyperedge"]:
        notes.append(f"Left out {counted(seen['hyperedge'], 'hyperedge')}.")
    return records_of(
        file, nodes, edges, is_directed=is_directed, defaults=defaults, notes=notes, legend=legend
    )


def _record(element: Element, titles: dict[str | None, str]) -> dict[Any, Any]:
    record: dict[Any, Any] = {}
    for data in element.findall("data"):
        if not len(data):
            name = data.get("key", "")
            record[titles.get(name, name)] = data.text or ""
            continue
        labels = (each.text or "" for each in data.iter() if each.tag in ("nodelabel", "edgelabel"))
        if label := next(filter(str.strip, labels), None):
            record.setdefault("label", label)
        if (box := data.find(".//geometry")) is not None:
            record[Fact.PLACE_ON_SCREEN] = box.attrib
    return record
