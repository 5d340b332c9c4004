"""A 3 × 3 stencil laid on a pixel, and on a node that has no such neighbourhood."""

import numpy as np

from gcnviz.analysis.demonstrations.stencil import neighbours
from gcnviz.figures.scene import ByClass, Drawing, Lines, Marks, Panel, Scene
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.wording import counted

_SLOTS = ("↖", "↑", "↗", "←", "centre", "→", "↙", "↓", "↘")


def on_grid(grid: Graph, node: int, fits: Integers) -> Scene:
    """Each neighbour is coloured by the slot of the stencil that it falls in."""
    assert grid.positions is not None
    covered = np.append(neighbours(grid, node), node)
    across, up = np.sign(grid.positions[covered] - grid.positions[node]).astype(int).T
    slots = np.full(grid.node_count, UNLABELLED)
    slots[covered] = 3 * (1 - up) + across + 1
    story = "each neighbour has its own slot" if node in fits else "it hangs over the border"
    return _scene("A grid", grid, node, ByClass.of("slot", Classes(slots, _SLOTS)), fits, story)


def on_graph(graph: Graph, node: int, fits: Integers, title: str) -> Scene:
    around = neighbours(graph, node)
    roles = np.full(graph.node_count, UNLABELLED)
    roles[around], roles[node] = 0, 1
    paint = ByClass.of("slot", Classes(roles, ("a neighbour, in no order", "centre")))
    story = f"{graph.names[node]} has {counted(len(around), 'neighbour')} for 8 slots"
    return _scene(title, graph, node, paint, fits, story)


def _scene(
    title: str, graph: Graph, node: int, paint: ByClass, fits: Integers, story: str
) -> Scene:
    around = neighbours(graph, node)
    reach = Lines.spokes("under the stencil", node, around)
    panel = Panel(
        title, Drawing.of(graph), paint, story, rings=Marks("it fits here", fits), lines=(reach,)
    )
    readout = f"It fits {len(fits):,} of {counted(graph.node_count, 'node')}."
    return Scene((panel,), readout=readout, facts={"stencil_fits": f"{len(fits):,}"})
