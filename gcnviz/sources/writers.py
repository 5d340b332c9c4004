"""A graph, or a set of graphs, as a file for other programs. gcnviz reads it back equal."""

import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from gcnviz.errors import UserError
from gcnviz.graphs.columns import numeric_columns
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, whole_graph
from gcnviz.sources.files.containers.exported import EDGES, LEGEND, NODES
from gcnviz.sources.files.formats.legend import KEY, Columns, GraphColumns, Legend
from gcnviz.sources.files.tables.cells import as_cells
from gcnviz.sources.files.tables.vectors import cells_of_matrix
from gcnviz.sources.spreadsheets import quoted_bytes

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


@dataclass(frozen=True, eq=False)
class _Tables:
    """Everything to write as text. The nodes are indexed by name, and the edges by both ends."""

    nodes: pd.DataFrame
    edges: pd.DataFrame
    legend: Legend

    def type_of(self, noun: str, title: str) -> str:
        legend = self.legend
        numbers = [*legend.nodes.numbers, *legend.axes] if noun == "node" else legend.edges.numbers
        return "double" if title in numbers or (noun, title) == ("edge", "weight") else "string"


def graphml_bytes(data: Dataset) -> bytes:
    tables = _tables(data, has_axes=True)
    lines = ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    lines.append(f'<key id="{KEY}" for="graph" attr.name="{KEY}" attr.type="string"/>')
    for noun, table in (("node", tables.nodes), ("edge", tables.edges)):
        lines += [
            f'<key id="{noun}{k}" for="{noun}" attr.name={quoteattr(title)} '
            f'attr.type="{tables.type_of(noun, title)}"/>'
            for k, title in enumerate(table)
        ]
    lines.append('<graph edgedefault="undirected">')
    lines.append(f'<data key="{KEY}">{_escaped(tables.legend.model_dump_json())}</data>')
    for noun, table in (("node", tables.nodes), ("edge", tables.edges)):
        for identity, cells in _rows(table):
            values = "".join(f'<data key="{noun}{k}">{_escaped(cell)}</data>' for k, cell in cells)
            lines.append(f"<{noun} {identity}>{values}</{noun}>")
    return _xml([*lines, "</graph>", "</graphml>"])


def gexf_bytes(data: Dataset) -> bytes:
    """Version 1.2, which both Gephi and networkx read."""
    graph, tables = whole_graph(data), _tables(data, has_axes=False)
    edges, space = (
        tables.edges.drop(columns="weight", errors="ignore"),
        "http://www.gexf.net/1.2draft",
    )
    lines = [
        f'<gexf xmlns="{space}" xmlns:viz="{space}/viz" version="1.2">',
        f"<meta><keywords>{KEY} {_escaped(tables.legend.model_dump_json())}</keywords></meta>",
        '<graph defaultedgetype="undirected" mode="static">',
    ]
    for noun, table in (("node", tables.nodes), ("edge", edges)):
        lines.append(f'<attributes class="{noun}" mode="static">')
        lines += [
            f'<attribute id="{k}" title={quoteattr(title)} type="{tables.type_of(noun, title)}"/>'
            for k, title in enumerate(table)
        ]
        lines.append("</attributes>")

    def values(cells: list[tuple[int, str]]) -> str:
        written = "".join(f'<attvalue for="{k}" value={quoteattr(cell)}/>' for k, cell in cells)
        return written and f"<attvalues>{written}</attvalues>"

    lines.append("<nodes>")
    for k, (identity, cells) in enumerate(_rows(tables.nodes)):
        place = ""
        if graph.positions is not None:
            place = '<viz:position x="{}" y="{}" z="0"/>'.format(*graph.positions[k].tolist())
        label = quoteattr(graph.names[k])
        lines.append(f"<node {identity} label={label}>{values(cells)}{place}</node>")
    lines += ["</nodes>", "<edges>"]
    for k, (identity, cells) in enumerate(_rows(edges)):
        weight = f' weight="{graph.weights[k]}"' if "weight" in tables.edges else ""
        lines.append(f'<edge id="{k}" {identity}{weight}>{values(cells)}</edge>')
    return _xml([*lines, "</edges>", "</graph>", "</gexf>"])


def csv_bytes(data: Dataset) -> bytes:
    """A zip of an edge table, a node table and their legend."""
    tables = _tables(data, has_axes=True)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, noun, table, titles in (
            (EDGES, "edge", tables.edges, ["source", "target"]),
            (NODES, "node", tables.nodes, _unused(["id", "name", "node"], tables.nodes.columns)),
        ):
            numbers = [title for title in table if tables.type_of(noun, title) == "double"]
            archive.writestr(name, quoted_bytes(table.reset_index(names=titles), numbers))
        archive.writestr(LEGEND, tables.legend.model_dump_json(indent=1))
    return stream.getvalue()


@dataclass(frozen=True)
class Writer:
    suffix: str
    write: Callable[[Dataset], bytes]


WRITERS: Mapping[str, Writer] = {
    "GraphML": Writer(".graphml", graphml_bytes),
    "GEXF": Writer(".gexf", gexf_bytes),
    "CSV": Writer(".zip", csv_bytes),
}


def _as_one_graph(graphs: GraphSet) -> tuple[Graph, GraphColumns]:
    """Give each node the number of its graph, and that graph's labels."""
    nodes, owners = graphs.union.nodes, np.repeat(np.arange(len(graphs)), np.diff(graphs.offsets))
    member, titles = _unused(["graph"], nodes.columns), {}
    nodes = nodes.assign(**{member: owners})
    for title in graphs.table:
        on_nodes = _unused([f"graph {title}"], nodes.columns)
        nodes, titles[on_nodes] = (
            nodes.assign(**{on_nodes: graphs.table[title].array[owners]}),
            title,
        )
    columns = GraphColumns(
        member=member, titles=titles, target=graphs.target, numeric_target=graphs.numeric_target
    )
    return replace(graphs.union, nodes=nodes), columns


def _tables(data: Dataset, *, has_axes: bool) -> _Tables:
    graph, of_set = _as_one_graph(data) if isinstance(data, GraphSet) else (data, None)
    nodes, edges = graph.nodes, graph.edge_attributes
    made: dict[str, object] = {}
    axes, vectors = [], ""
    if has_axes and graph.positions is not None:
        for axis, values in zip("xy", graph.positions.T, strict=True):
            is_there = axis in numeric_columns(nodes) and np.array_equal(nodes[axis], values)
            axes.append(axis if is_there else _unused([axis, f"position {axis}"], nodes.columns))
            made[axes[-1]] = values
    if graph.features is not None:
        vectors = _unused(["features", "feature"], nodes.columns)
        made[vectors] = cells_of_matrix(graph.features)
    roles = ("feature_columns", "target", "numeric_target", "edge_target", "weight_column")
    legend = Legend(
        nodes=_columns(nodes),
        edges=_columns(edges.drop(columns="weight")),
        vectors=vectors,
        width=0 if graph.features is None else graph.features.shape[1],
        axes=axes,
        graphs=of_set,
        painted=sorted(graph.painted),
        **{
            name: getattr(graph, name)
            for name in (*roles, "column_kinds", "splits", "picture_side")
        },
    )
    if (graph.weights == 1).all():
        edges = edges.drop(columns="weight")
    ends = pd.MultiIndex.from_arrays([nodes.index[each] for each in graph.pairs.T])
    return _Tables(as_cells(nodes.assign(**made)), as_cells(edges).set_axis(ends), legend)


def _columns(table: pd.DataFrame) -> Columns:
    ordered = table.select_dtypes("category")
    names = {t: as_cells(ordered[t].cat.categories.to_frame(name=t))[t].tolist() for t in ordered}
    numbers = list(table.select_dtypes(["number", "bool"]))
    return Columns(titles=list(table), numbers=numbers, classes=names)


def _unused(wanted: list[str], taken: Collection[str]) -> str:
    numbered = (f"{wanted[-1]} {k}" for k in count(2))
    return next(name for names in (wanted, numbered) for name in names if name not in taken)


def _rows(table: pd.DataFrame) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Yield the XML attributes that identify each node or edge, and its filled cells by column."""
    for name, *cells in table.itertuples(name=None):
        pairs = (
            zip(("source", "target"), name, strict=True)
            if isinstance(name, tuple)
            else [("id", name)]
        )
        identity = " ".join(f"{title}={quoteattr(value)}" for title, value in pairs)
        yield identity, [(k, cell) for k, cell in enumerate(cells) if cell]


def _escaped(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def _xml(lines: list[str]) -> bytes:
    text = "\n".join([_DECLARATION, *lines, ""])
    if odd := _NOT_IN_XML.search(text):
        raise UserError(f"XML cannot hold the character {odd[0]!r} in this graph; export CSV.")
    return text.encode()
