"""A script's own values for nodes and edges, such as an explainer's masks, on the graph."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gcnviz.figures import palette
from gcnviz.figures.numbers import rounded, shortened
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Jump, Lines, Panel, Scene, Table
from gcnviz.figures.training.colouring import by_numbers
from gcnviz.figures.training.run_scenes import grid_columns
from gcnviz.graphs.arcs import by_edge
from gcnviz.graphs.graph import Dataset, Floats, Graph, GraphSet, Integers, whole_graph
from gcnviz.training.details import Detail
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot

DRAWN = (Detail.NODE_VALUES, Detail.EDGE_VALUES)
_LISTED, _MOST_LINES, _MOST_TABLES = 6, 200, 3
_MOST_IN_WHOLE, _MOST_CLOSE_UP = 100, 150


def own_values(
    run: Run, snapshot: Snapshot, data: Dataset, graph: Graph, paint: ByClass | ByValue, member: int
) -> Scene:
    """`graph` is `data`, or its `member`. `paint` colours its nodes beneath the edges' values."""
    of_nodes, of_edges = _values_in(snapshot, data, member)
    if not (of_nodes or of_edges):
        return _elsewhere(run, snapshot)
    nodes: Integers = np.arange(graph.node_count)
    footnote = ""
    tables = [_strongest_nodes(graph, *each) for each in of_nodes.items()]
    tables += [_strongest_edges(graph, *each) for each in of_edges.items()]
    drawing, pairs = Drawing.of(graph), graph.pairs
    if len(touched := _touched(graph, of_nodes, of_edges)) and graph.node_count > _MOST_IN_WHOLE:
        # One node's explanation is 0 nearly everywhere, and would be lost in the whole graph.
        nodes, drawing = touched, _close_up(graph, tuple(touched))
        places = np.full(graph.node_count, -1)
        places[nodes] = np.arange(len(nodes))
        pairs = places[graph.pairs]
        footnote = (
            f"Only the {len(nodes):,} of {graph.node_count:,} nodes that a value touches are drawn."
        )
    panels = [
        Panel(shortened(name, 30), drawing, by_numbers(shortened(name), values[nodes]))
        for name, values in of_nodes.items()
    ]
    for name, values in of_edges.items():
        lines, note = _lines(pairs, values)
        panels.append(Panel(shortened(name, 30), drawing, paint.of_some(nodes), note, lines=lines))
    if of_edges:
        footnote += " An edge shows the stronger of its two directions."
    return Scene(
        tuple(panels),
        columns=grid_columns(len(panels)),
        tables=tuple(tables[:_MOST_TABLES]),
        footnote=footnote.strip(),
        epoch=snapshot.epoch,
        searched=Drawing.of(graph),
    )


@lru_cache(maxsize=8)
def _close_up(graph: Graph, nodes: tuple[int, ...]) -> Drawing:
    return Drawing.of(replace(graph.subgraph(np.array(nodes)), positions=None))


def _values_in(
    snapshot: Snapshot, data: Dataset, member: int
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    whole = whole_graph(data)
    nodes, edges = slice(None), slice(None)
    if isinstance(data, GraphSet):
        ends = data.offsets[member : member + 2]
        nodes, edges = slice(*ends), slice(*np.searchsorted(whole.pairs[:, 0], ends))
    of_nodes, of_arcs = (snapshot.of_kind(kind).items() for kind in DRAWN)
    return (
        {name: values[nodes, 0] for name, values in of_nodes},
        {name: by_edge(whole, values[:, 0])[edges] for name, values in of_arcs},
    )


def _elsewhere(run: Run, snapshot: Snapshot) -> Scene:
    having = [each.epoch for each in run.snapshots if any(map(each.of_kind, DRAWN))]
    epoch = min(having, key=lambda each: abs(each - snapshot.epoch), default=None)
    jump = None if epoch is None else Jump(f"Go to epoch {epoch:,}, which has some", epoch)
    said = f"No values were recorded at epoch {snapshot.epoch:,}."
    return Scene((), readout=said, jump=jump, epoch=snapshot.epoch)


def _touched(graph: Graph, of_nodes: dict[str, Floats], of_edges: dict[str, Floats]) -> Integers:
    """The nodes with a value other than 0, or on an edge with one, if they are few."""
    is_touched = np.zeros(graph.node_count, bool)
    for values in of_nodes.values():
        is_touched |= np.abs(values) > 0
    for values in of_edges.values():
        is_touched[graph.pairs[np.abs(values) > 0]] = True
    is_few = is_touched.sum() <= min(_MOST_CLOSE_UP, graph.node_count // 2)
    return np.flatnonzero(is_touched & is_few)


def _strongest(values: Floats) -> Integers:
    """The places of those other than 0, from the farthest."""
    sizes = np.nan_to_num(np.abs(values))
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]


def _lines(pairs: Integers, values: Floats) -> tuple[tuple[Lines, ...], str]:
    strongest = _strongest(values)
    drawn, note = strongest[:_MOST_LINES], "wider is stronger"
    if len(drawn) < len(strongest):
        note += f"; the {len(drawn)} strongest of {len(strongest):,} edges"
    above, below = drawn[values[drawn] > 0], drawn[values[drawn] < 0]
    if not len(below):
        return (Lines("its value", pairs[above], palette.AMOUNT, values=values[above]),), note
    return (
        Lines("above 0", pairs[above], palette.POSITIVE, values=values[above]),
        Lines("below 0", pairs[below], palette.NEGATIVE, values=-values[below]),
    ), note


def _strongest_nodes(graph: Graph, name: str, values: Floats) -> Table:
    listed = _strongest(values)[:_LISTED]
    rows = tuple((shortened(graph.names[k]), rounded(values[k])) for k in listed)
    return Table(("Node", shortened(name)), rows, tuple(graph.names[k] for k in listed))


def _strongest_edges(graph: Graph, name: str, values: Floats) -> Table:
    rows = tuple(
        (" – ".join(shortened(graph.names[end]) for end in graph.pairs[k]), rounded(values[k]))
        for k in _strongest(values)[:_LISTED]
    )
    return Table(("Edge", shortened(name)), rows)
