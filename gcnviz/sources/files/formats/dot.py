"""Graphviz's DOT language, parsed by pydot."""

import re
import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gcnviz.sources.files.file import EXPORT_AGAIN, File
from gcnviz.sources.files.formats.records import Edge, Fact, Records, records_of
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.tables.cells import listed

START = (
    r"(?i)\A(?:\s++|//.*+|#.*+|/\*[\s\S]*?\*/)*+"
    r'(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"]*"|\w*)\s*\{'
)
_STRING = r'"(?:[^"\\]|\\[\s\S])*+"'
_TOKEN = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?(?:\*/|\Z)|\w+|\S")
_DRAWING = re.compile(
    r"\w*color|font\w+|arrow\w+|style|shape|penwidth|width|height|fixedsize|margin|sides|skew"
    r"|distortion|orientation|peripheries|regular|dir|constraint|lp|xlp|rects|_\w+_"
)
# pydot reads a few thousand words a second, and each level of braces doubles its work.
_MOST_WORK, _DEEPEST = 300_000, 8
# Its grammar is one object for all threads.
_PARSER_LOCK = threading.Lock()


def read_dot(file: File) -> Records:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from pydot.dot_parser import GraphParser
        from pyparsing import ParseBaseException

    _check_work(file)
    with file.parsed_as("DOT"), _PARSER_LOCK:
        try:
            first, *others = GraphParser.parser.parse_string(file.text, parse_all=True)
        except ParseBaseException as error:
            cause = f"is not valid DOT (at {error.line.strip()[:40]!r}); {EXPORT_AGAIN}"
            raise file.error(cause, error.lineno) from None
        walk = _Walk(file)
        walk.visit(first.obj_dict, {"node": {}, "edge": {}})
    if any("label" in record for record in walk.nodes.values()):
        for name, record in walk.nodes.items():
            record.setdefault("label", name)
    notes = [f"Read the first of the file's {len(others) + 1:,} graphs."] * bool(others)
    notes += [f"Left out how it is drawn: {listed(sorted(walk.drawing))}."] * bool(walk.drawing)
    is_directed = first.get_type() == "digraph"
    return records_of(file, walk.nodes.items(), walk.edges, is_directed=is_directed, notes=notes)


@dataclass
class _Walk:
    """The statements in their order, since a default holds only for what follows it."""

    file: File
    nodes: dict[str, dict[Any, Any]] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    drawing: set[str] = field(default_factory=set)

    def visit(self, graph: Mapping[str, Any], inherited: dict[str, dict[Any, Any]]) -> list[str]:
        """Return the nodes within a graph or a subgraph."""
        defaults, members = dict(inherited), []
        groups = (g for kind in ("nodes", "edges", "subgraphs") for g in graph[kind].values())
        for statement in sorted((s for g in groups for s in g), key=lambda s: s["sequence"]):
            record = self._record(statement["attributes"])
            if statement["type"] == "edge":
                starts, ends = (self._named(point, defaults) for point in statement["points"])
                check_declared(self.file, 0, len(self.edges) + len(starts) * len(ends))
                record = defaults["edge"] | record
                self.edges += [(start, end, record) for start in starts for end in ends]
                members += starts + ends
            elif statement["type"] != "node":
                members += self.visit(statement, defaults)
            elif (word := statement["name"].lower()) in defaults:
                defaults[word] = defaults[word] | record
            elif word != "graph":
                members += self._named(statement["name"], defaults)
                self.nodes[members[-1]].update(record)
        if (name := _unquoted(graph["name"])).startswith("cluster"):
            for member in members:
                self.nodes[member].setdefault("cluster", name)
        return list(dict.fromkeys(members))

    def _named(self, point: Any, defaults: dict[str, dict[Any, Any]]) -> list[str]:
        if not isinstance(point, str):
            return self.visit(point, defaults)
        # A port follows the name after a colon.
        found = re.match(rf"(?s){_STRING}|<.*>|[^:]+", point)
        name = _unquoted(found[0] if found else point)
        self.nodes.setdefault(name, dict(defaults["node"]))
        return [name]

    def _record(self, attributes: Mapping[str, Any]) -> dict[Any, Any]:
        record: dict[Any, Any] = {}
        for name, value in ((_unquoted(k), _unquoted(v or "")) for k, v in attributes.items()):
            if name == "pos":
                record[Fact.PLACE] = value.rstrip("!").split(",")
            elif _DRAWING.fullmatch(name):
                self.drawing.add(name)
            elif value != r"\N":
                record[name] = value
        return record


def _unquoted(word: str) -> str:
    return word[1:-1].replace(r"\"", '"') if word.startswith('"') else word


def _check_work(file: File) -> None:
    depth = work = 0
    for token in _TOKEN.finditer(file.text):
        depth = max(depth + (token[0] == "{") - (token[0] == "}"), 0)
        if depth > _DEEPEST:
            raise file.error(f"is nested over {_DEEPEST} braces deep; use fewer subgraphs")
        if (work := work + 2 ** max(depth - 1, 0)) > _MOST_WORK:
            raise file.error("is past the limit for DOT; convert it with Graphviz's gv2gml")
