"""Graphviz's DOT language. pydot refuses much that Graphviz takes, so the grammar is read here."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from gcnviz.sources.files.file import EXPORT_AGAIN, File
from gcnviz.sources.files.formats.records import Edge, Fact, Records, records_of
from gcnviz.sources.files.limits import check_declared
from gcnviz.sources.files.tables.cells import listed

START = (
    r"(?i)\A(?:\s++|//.*+|#.*+|/\*[\s\S]*?\*/)*+"
    r'(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"]*"|\w*)\s*\{'
)
_TOKEN = re.compile(
    r"(?:\s++|//.*+|#.*+|/\*[\s\S]*?(?:\*/|\Z))*+"
    r'(?:"(?P<quoted>(?:[^"\\]++|\\[\s\S])*+)"'
    r"|(?P<word>-?[\w.\x80-\U0010ffff]++(?:(?<=\d[eE])[-+]\d+)?)"
    r"|(?P<sign>--|->|\S|\Z))"
)
_KEYWORDS = {word: word for word in ("strict", "graph", "digraph", "subgraph", "node", "edge")}
_DRAWING = re.compile(
    r"\w*color|font\w+|arrow\w+|style|shape|penwidth|width|height|fixedsize|margin|sides|skew"
    r"|distortion|orientation|peripheries|regular|dir|constraint|lp|xlp|rects|_\w+_"
)
_NAME, _END = "name", ""

Attributes = dict[Any, Any]


Token = tuple[str, str, int]
"""Its kind, which is `_NAME`, a keyword, a sign or `_END`, its text, and where it ends."""


def read_dot(file: File) -> Records:
    parser = _Parser(file)
    with file.parsed_as("DOT"):
        parser.graph()
    nodes, notes = parser.nodes, []
    if any("label" in record for record in nodes.values()):
        for name, record in nodes.items():
            record.setdefault("label", name)
    if parser.kind != _END:
        notes.append("Read only the first of the file's graphs.")
    if parser.drawing:
        notes.append(f"Left out how it is drawn: {listed(sorted(parser.drawing))}.")
    return records_of(
        file, nodes.items(), parser.edges, is_directed=parser.is_directed, notes=notes, usual=1
    )


class _Parser:
    """A method for each rule of the grammar. A default holds only for what follows it."""

    def __init__(self, file: File) -> None:
        self.file, self._tokens = file, _tokens(file.text)
        self.kind, self._text, self._place = next(self._tokens)
        self.nodes: dict[str, Attributes] = {}
        self.edges: list[Edge] = []
        self.drawing: set[str] = set()
        self.is_directed = self._is_strict = False
        self._of_pair: dict[tuple[str, str], Attributes] = {}

    def graph(self) -> None:
        self._is_strict = self._skip("strict")
        self.is_directed = self._skip("digraph")
        if not self.is_directed:
            self._take("graph")
        self._skip(_NAME)
        self._block({"node": {}, "edge": {}, "graph": {}})
        self._skip(";")
        if self.kind not in (_END, "strict", "graph", "digraph"):
            self._take(_END)

    def _block(self, inherited: dict[str, Attributes]) -> list[str]:
        """Return the nodes between a pair of braces."""
        defaults, members = dict(inherited), []
        self._take("{")
        while not self._skip("}"):
            if (kind := self.kind) in defaults:
                self._take(kind)
                defaults[kind] = defaults[kind] | self._attributes()
            elif not self._skip(";"):
                members += self._statement(defaults)
        return list(dict.fromkeys(members))

    def _statement(self, defaults: dict[str, Attributes]) -> list[str]:
        """Nodes, a subgraph or a chain of edges, with their attributes. Return the nodes named."""
        groups = [self._group(defaults)]
        while self.kind in ("--", "->"):
            self._skip(self.kind)
            groups.append(self._group(defaults))
        record = self._attributes()
        if len(groups) == 1:
            for name in groups[0]:
                self.nodes[name].update(record)
            return groups[0]
        for starts, ends in pairwise(groups):
            check_declared(self.file, len(self.nodes), len(self.edges) + len(starts) * len(ends))
            for start in starts:
                for end in ends:
                    self._add_edge(start, end, defaults["edge"], record)
        return [name for group in groups for name in group]

    def _group(self, defaults: dict[str, Attributes]) -> list[str]:
        """One side of an edge: a subgraph, or nodes with commas between."""
        if self.kind in ("subgraph", "{"):
            title = self._name() if self._skip("subgraph") and self.kind == _NAME else ""
            members = self._block(defaults)
            if title.startswith("cluster"):
                for member in members:
                    self.nodes[member].setdefault("cluster", title)
            return members
        names = [self._name()]
        if self._skip("="):  # It was an attribute of the graph.
            self._name()
            return []
        while self.kind in (":", ","):
            if self._skip(":"):  # A port is a place on the node.
                self._name()
            elif self._skip(",") and self.kind == _NAME:
                names.append(self._name())
        for name in names:
            if name not in self.nodes:
                self.nodes[name] = dict(defaults["node"])
        return names

    def _add_edge(self, start: str, end: str, defaults: Attributes, record: Attributes) -> None:
        """In a strict graph, an edge that comes again only changes its attributes."""
        pair = (start, end) if self.is_directed or start < end else (end, start)
        if pair in self._of_pair:
            self._of_pair[pair].update(record)
            return
        self.edges.append((start, end, defaults | record))
        if self._is_strict:
            self._of_pair[pair] = self.edges[-1][2]  # type: ignore[assignment]

    def _attributes(self) -> Attributes:
        record: Attributes = {}
        while self._skip("["):
            while not self._skip("]"):
                name = self._name()
                value = self._name() if self._skip("=") else "true"
                if name == "pos":
                    record[Fact.PLACE] = value.rstrip("!").split(",")
                elif _DRAWING.fullmatch(name):
                    self.drawing.add(name)
                elif value != r"\N":
                    record[name] = value
                if self.kind in (",", ";"):
                    self._take(self.kind)
        return record

    def _name(self) -> str:
        name = self._take(_NAME)
        while self._skip("+"):
            name += self._take(_NAME)
        return name

    def _skip(self, kind: str) -> bool:
        """Step past the next token if it is of this kind."""
        if self.kind != kind:
            return False
        self.kind, self._text, self._place = next(self._tokens)
        return True

    def _take(self, kind: str) -> str:
        text = self._text
        if not self._skip(kind):
            where = f"at {text[:40]!r}" if text else "it ends too soon"
            line = self.file.text.count("\n", 0, self._place) + 1
            raise self.file.error(f"is not valid DOT ({where}); {EXPORT_AGAIN}", line)
        return text


def _tokens(text: str) -> Iterator[Token]:
    """Past the end, `_END` comes again and again."""
    place = 0
    while found := _TOKEN.match(text, place):
        (quoted, word, sign), place = found.groups(), found.end()
        if word:
            yield _KEYWORDS.get(word.lower(), _NAME), word, place
        elif quoted is not None:
            yield _NAME, re.sub(r'\\(?:\r?\n|("))', r"\1", quoted), place
        elif sign == "<" and (end := _end_of_html(text, place)):
            yield _NAME, text[place : end - 1], place
            place = end
        else:
            yield sign, sign, place


def _end_of_html(text: str, start: int) -> int | None:
    """A label in HTML runs to the bracket that matches its first."""
    depth = 1
    for bracket in re.compile("[<>]").finditer(text, start):
        depth += 1 if bracket[0] == "<" else -1
        if not depth:
            return bracket.end()
    return None
