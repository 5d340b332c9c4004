"""Pajek's .net and .paj files: vertices, then arcs and edges as pairs, lists or a matrix."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gcnviz.graphs.conventions import MAX_EDGES, MAX_NODES
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.records import Edge, Fact, Records, records_of
from gcnviz.sources.files.limits import check_declared, check_lines

START = r"(?i)\A(?:\s*+%.*+)*+\s*+\*(?:vertices|network)\b"
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_NUMBER = re.compile(r"[-+]?[.,]?\d[-+.,\deE]*")
_COLUMNS = ("*partition", "*vector")
_LINKS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_DRAWING = re.compile(r"[ibl]?c|[xy]_fact|s_size|bw|la|lp|lr|l?phi|fos|font|[rqwsap]|ap|[hak][12]")


@dataclass
class _Section:
    """A line that starts with a star, and the rows under it by line number."""

    line: int
    name: str
    arguments: list[str]
    rows: dict[int, str] = field(default_factory=dict)

    def words(self) -> Iterator[tuple[int, list[str]]]:
        return ((line, _words(row)) for line, row in self.rows.items())


def read_pajek(file: File) -> Records:
    check_lines(file, MAX_NODES + MAX_EDGES)
    nodes: dict[str, dict[Any, Any]] = {}
    edges: list[Edge] = []
    columns: list[tuple[_Section, list[str]]] = []
    notes, first_side, is_directed = [], 0, False
    # A project has several objects, in any order. Each begins with its kind, and then *Vertices.
    current = _Section(0, "*network", [])
    for section in _sections(file):
        if section.name == "*vertices" and current.name != "*network":
            columns.append((current, list(section.rows.values())))
            current = _Section(0, "*network", [])
        elif section.name in ("*vertices", "*network") and nodes:
            notes.append(f"Left out all from line {section.line} on, after the first network.")
            break
        elif section.name == "*vertices":
            nodes, first_side = _vertices(file, section)
        elif section.name in _LINKS:
            found = _edges(file, section, nodes, first_side)
            is_directed |= bool(found) and "edges" not in section.name
            edges += found
        else:
            current = section
    notes += _add_columns(list(nodes.values()), columns)
    return records_of(file, nodes.items(), edges, is_directed=is_directed, notes=notes, usual=1)


def _add_columns(records: list[Any], columns: list[tuple[_Section, list[str]]]) -> list[str]:
    """Give the nodes the partitions and vectors, the first partition as the class. Return notes."""
    notes, has_class = [], False
    for section, values in columns:
        if section.name not in _COLUMNS or len(values) != len(records):
            notes.append(f"Left out the {section.name[1:]} in line {section.line}.")
            continue
        title = " ".join(section.arguments) or section.name[1:]
        if section.name == "*partition" and not has_class:
            title, has_class = "class", True
        for record, value in zip(records, values, strict=True):
            record[title] = value
    return notes


def _sections(file: File) -> list[_Section]:
    sections: list[_Section] = []
    for line, text in enumerate(file.text.splitlines(), start=1):
        if not (text := text.strip()) or text.startswith(("%", "/*", "#")):
            continue
        if text.startswith("*"):
            name, *arguments = _words(text)
            sections.append(_Section(line, name.lower(), arguments))
        elif sections:
            sections[-1].rows[line] = text
        else:
            raise file.error("is not valid Pajek; it must start with *Vertices and a number", line)
    return sections


def _vertices(file: File, section: _Section) -> tuple[dict[str, dict[Any, Any]], int]:
    """Return the nodes by number, and how many are on the first side of a two-mode network."""
    sizes = [int(word[:18]) for word in section.arguments[:2] if word.isdecimal()]
    if not sizes:
        raise file.error("does not say how many vertices there are; add the number", section.line)
    check_declared(file, max(sizes[0], len(section.rows)))
    described: dict[str, dict[Any, Any]] = {}
    for line, (number, *rest) in section.words():
        if not number.isdecimal() or _plain(number) in described:
            raise file.error(
                f"has {number[:40]!r} where a new vertex number belongs; mend it", line
            )
        place = [word for word in rest[1:4] if _NUMBER.fullmatch(word)]
        after = rest[1 + len(place) :]
        # A shape stands alone before the pairs.
        record = _pairs(after[len(after) % 2 :]) | {Fact.PLACE_ON_SCREEN: place}
        described[_plain(number)] = record | {"label": rest[0] if rest else number}
    if len(described) >= sizes[0]:
        return described, sum(sizes[1:])
    first = 0 if "0" in described else 1
    numbers = map(str, range(first, first + sizes[0]))
    return {n: {"label": n} for n in numbers} | described, sum(sizes[1:])


def _edges(file: File, section: _Section, nodes: dict[str, Any], first_side: int) -> list[Edge]:
    if not section.rows:
        return []
    if section.name == "*matrix":
        return _entries(file, section, list(nodes), first_side)
    by_label = {record["label"]: number for number, record in nodes.items()}
    edges: list[Edge] = []
    for line, words in section.words():
        is_list = section.name.endswith("list")
        # In a network of several relations, a row or its section says which: "2:" or ":2".
        relation = next((w for w in section.arguments[:1] if w.startswith(":")), "")
        if re.fullmatch(r"\d+:", words[0]):
            relation, *words = words
        named, rest = (words, []) if is_list else (words[:2], words[2:])
        ends = [number if (number := _plain(w)) in nodes else by_label.get(w) for w in named]
        if None in ends or len(ends) < (1 if is_list else 2):
            cause = f"does not name two of the {len(nodes):,} vertices; mend that row"
            raise file.error(cause, line)
        has_weight = len(rest) % 2 or (rest and _NUMBER.fullmatch(rest[0]))
        record = {"weight": rest[0]} | _pairs(rest[1:]) if has_weight else _pairs(rest)
        if relation:
            record["relation"] = relation.strip(":")
        check_declared(file, 0, len(edges) + len(ends) - 1)
        edges += [(ends[0], end, record | {Fact.LINE: line}) for end in ends[1:]]
    return edges


def _entries(file: File, section: _Section, numbers: list[str], first_side: int) -> list[Edge]:
    rows, columns = (numbers[:first_side], numbers[first_side:]) if first_side else [numbers] * 2
    if sum(len(row.split()) for row in section.rows.values()) != len(rows) * len(columns):
        cause = f"lacks a matrix of {len(rows):,} × {len(columns):,} numbers; mend it"
        raise file.error(cause, section.line)
    entries = ((line, word) for line, row in section.rows.items() for word in row.split())
    return [
        (rows[k // len(columns)], columns[k % len(columns)], {"weight": word, Fact.LINE: line})
        for k, (line, word) in enumerate(entries)
        if word.strip("0.")
    ]


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)] if '"' in text else text.split()


def _plain(number: str) -> str:
    return number.lstrip("0") or "0"


def _pairs(words: list[str]) -> dict[Any, Any]:
    """Named values follow the numbers. Pajek's own only say how to draw."""
    pairs = zip(words[::2], words[1::2], strict=False)
    return {name: value for name, value in pairs if not _DRAWING.fullmatch(name)}
