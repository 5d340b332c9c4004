"""A node's nearest in each layer, against its neighbours in the graph."""

from dataclasses import replace

import numpy as np

from gcnviz.analysis.demonstrations.stencil import neighbours
from gcnviz.analysis.embeddings.neighbours import nearest
from gcnviz.figures import palette
from gcnviz.figures.numbers import shortened
from gcnviz.figures.scene import Lines, Marks, Scene, Table
from gcnviz.graphs.graph import Graph
from gcnviz.training.snapshot import Snapshot

_NEAREST, _MOST_BOLD_LINES = 8, 30


def with_nearest(embeddings: Scene, snapshot: Snapshot, graph: Graph, node: int) -> Scene:
    """Add to a scene whose first panel is the graph, and whose last are the layers."""
    linked, panels, rows = neighbours(graph, node), list(embeddings.panels), []
    colour = palette.MUTED if len(linked) <= _MOST_BOLD_LINES else palette.PALE
    edges = (Lines.spokes("its neighbours in the graph", node, linked, colour),)
    first_layer = len(panels) - len(snapshot.layers)
    for place, layer in enumerate(snapshot.layers.values(), first_layer):
        near = nearest(layer, node, _NEAREST)
        is_linked = np.isin(near, linked)
        rings = Marks("nearest in that layer", near)
        panels[place] = replace(panels[place], rings=rings, lines=edges, show_edges=False)
        names = (
            ("● " if is_neighbour else "") + shortened(graph.names[k], 11)
            for k, is_neighbour in zip(near, is_linked, strict=True)
        )
        rows.append((shortened(panels[place].title), *names, f"{is_linked.sum()} of {len(near)}"))
    note = f"{panels[0].note}, with the rings of {panels[-1].title}".removeprefix(", ")
    panels[0] = replace(panels[0], note=note, rings=panels[-1].rings, lines=edges)
    ranks = (str(k) for k in range(1, len(rows[0]) - 1))
    header = (f"Nearest to {shortened(graph.names[node])}", *ranks, "Neighbours")
    return replace(
        embeddings,
        panels=tuple(panels),
        tables=(Table(header, tuple(rows)),),
        footnote=f"{embeddings.footnote} ● is also a neighbour in the graph.".strip(),
    )
