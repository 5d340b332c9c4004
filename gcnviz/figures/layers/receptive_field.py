"""A scene about one node, cut down to the nodes that can reach it and laid out around it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from gcnviz.figures.scene import ByValue, Drawing, Marks, Panel, Scene
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.graphs.layout import in_rings
from gcnviz.spectral.signals import hops_from


@dataclass(frozen=True, eq=False)
class _Field:
    """The drawing of some `nodes` of a graph, and each node's place in it, or −1."""

    drawing: Drawing
    nodes: Integers
    places: Integers

    @classmethod
    @lru_cache(maxsize=16)
    def around(cls, graph: Graph, node: int, reach: int) -> Self:
        nodes = np.flatnonzero(hops_from(graph, node) <= reach)
        places = np.full(graph.node_count, -1)
        places[nodes] = np.arange(len(nodes))
        part = graph.subgraph(nodes)
        drawing = Drawing.of(replace(part, positions=in_rings(part, int(places[node]))))
        return cls(drawing, nodes, places)

    def panel(self, whole: Panel) -> Panel:
        lines = []
        for each in whole.lines:
            pairs = self.places[each.pairs]
            is_inside = (pairs >= 0).all(axis=1)
            values = None if each.values is None else each.values[is_inside]
            lines.append(replace(each, pairs=pairs[is_inside], values=values))
        return replace(
            whole,
            drawing=self.drawing,
            paint=whole.paint.of_some(self.nodes),
            rings=self._marks(whole.rings),
            lines=tuple(lines),
        )

    def _marks(self, marks: Marks | None) -> Marks | None:
        if marks is None:
            return None
        places = self.places[marks.nodes]
        return Marks(marks.label, places[places >= 0])


def field_alone(scene: Scene, graph: Graph, node: int, reach: int) -> Scene:
    """The neighbours are always shown, so that there is a node to click on to."""
    field = _Field.around(graph, node, max(reach, 1))
    panels = tuple(field.panel(panel) for panel in scene.panels)
    said = f"{len(field.nodes):,} of {graph.node_count:,} nodes are drawn, in a ring for each hop."
    for panel in scene.panels:
        if isinstance(panel.paint, ByValue):
            beyond = np.count_nonzero(~np.isnan(panel.paint.values[field.places < 0]))
            said += f" “{panel.title}” has {beyond:,} more beyond them." if beyond else ""
    footnote = f"{scene.footnote} {said}".strip()
    return replace(scene, panels=panels, searched=Drawing.of(graph), footnote=footnote)
