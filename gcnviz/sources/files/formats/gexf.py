"""GEXF in any version, as Gephi writes it."""

from typing import Any
from xml.etree.ElementTree import Element

from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.legend import KEY, Legend
from gcnviz.sources.files.formats.records import Edge, Fact, Node, Records, records_of
from gcnviz.sources.files.formats.xml_elements import elements, required


def read_gexf(file: File) -> Records:
    titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    nodes: list[Node] = []
    edges: list[Edge] = []
    notes, directions, legend = [], set(), None
    for element in elements(file, "GEXF", ("attributes", "node", "edge")):
        if element.tag == "node":
            if legend:  # In an export the label only repeats the name.
                element.attrib.pop("label", None)
            nodes.append((required(file, element, "id"), _record(element, titles["node"])))
        elif element.tag == "edge":
            start, end = (required(file, element, name) for name in ("source", "target"))
            edges.append((start, end, _record(element, titles["edge"])))
            directions.add(element.get("type", "").lower())
        elif element.tag == "attributes":
            noun = "edge" if element.get("class", "").lower() == "edge" else "node"
            for attribute in element.findall("attribute"):
                name = required(file, attribute, "id")
                title = titles[noun][name] = attribute.get("title") or name
                if default := attribute.findtext("default"):
                    defaults[noun][title] = default
        elif element.tag == "graph":
            if "" in directions:
                directions.add(element.get("defaultedgetype", "").lower())
            if element.get("mode") == "dynamic":
                notes.append("All times are read as one graph, with each attribute's last value.")
        elif element.tag == "keywords" and (text := element.text or "").startswith(KEY + " {"):
            legend = Legend.read(file, text.removeprefix(KEY))
    return records_of(
        file,
        nodes,
        edges,
        is_directed="directed" in directions,
        defaults=defaults,
        notes=notes,
        legend=legend,
        usual=1,
    )


def _record(element: Element, titles: dict[str, str]) -> dict[Any, Any]:
    own = ("label", "weight", "kind")
    record: dict[Any, Any] = {name: element.get(name) for name in own if element.get(name)}
    for value in element.findall("attvalues/attvalue"):
        name = value.get("for", value.get("id", ""))
        record[titles.get(name, name)] = value.get("value", "")
    if (position := element.find("position")) is not None:
        record[Fact.PLACE] = position.attrib
    return record
