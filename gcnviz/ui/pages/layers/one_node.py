"""Explaining the selected node: its arithmetic, and why it got its answer."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from gcnviz.analysis.demonstrations.stencil import neighbours
from gcnviz.analysis.layers.explanations import rewired
from gcnviz.figures.layers.node_arithmetic import (
    MOST_NODES_IN_MATRICES,
    UNITS_IN_TABLE,
    Beneath,
    node_arithmetic,
)
from gcnviz.figures.layers.receptive_field import field_alone
from gcnviz.figures.layers.why import why
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.graph import Graph, Integers
from gcnviz.spectral.signals import hops_from
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.controls import choice, choice_from_data, tabs, toggle
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import FOCUS, Pointer
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.session.state import set_widget

_MOST_LISTED, _MOST_NODES_IN_WHOLE = 4000, 100
_REMOVE, _ADD = "Remove", "Add"
Explain = Callable[[RunScenes, Run, Snapshot, int], tuple[Scene, Graph, int]]
"""Draws a scene about one node. It also gives the graph that the scene follows, and how far."""


def arithmetic(inspection: Inspection) -> None:
    has_attention = inspection.run.settings.model_record.has_attention
    chosen = inspection.choose_units(UNITS_IN_TABLE, -1, by_head=True)
    is_small = inspection.graph.node_count <= MOST_NODES_IN_MATRICES
    offered = {Beneath.ATTENTION: has_attention, Beneath.MATRICES: is_small, Beneath.MESSAGES: True}
    options = [each for each in Beneath if offered[each]]
    with inspection.controls:
        beneath = choice("Beneath the sum", options, id="Beneath the sum", key=f"beneath {options}")
    coefficient = "attention" if has_attention else "coefficient"
    lead(
        "",
        f"One layer's sum for one of the {inspection.subject}: each row is a message, times its "
        f"{coefficient} c. Point at a symbol, or click a node.",
    )
    attentions = inspection.attention_scenes()

    def explain(
        scenes: RunScenes, run: Run, snapshot: Snapshot, node: int
    ) -> tuple[Scene, Graph, int]:
        layer, first, head = chosen(run)
        scene = node_arithmetic(run, snapshot, scenes.inputs, node, layer, first, beneath)
        if beneath is Beneath.ATTENTION and run.settings.model_record.has_attention:
            return (
                attentions[scenes](scene, run, snapshot, node, layer, head),
                scenes.inputs.graph,
                1,
            )
        return scene, scenes.inputs.graph, run.reach(layer + 1, snapshot)

    show_about_a_node(inspection, explain, FOCUS)


def why_this_answer(inspection: Inspection) -> None:
    lead(
        r"x_u^\top\, \partial y_v / \partial x_u",
        f"Which of the {inspection.subject} have an influence on one node's prediction, and what "
        "changes with one edge less or more. Click a node on the left.",
        help="Influence is a node's features times how much the answer changes with them. In a "
        "plain ReLU network these add up to the answer. It falls with distance, and most steeply "
        "through a bottleneck: that is over-squashing. Changing an edge trains nothing anew.",
    )
    graph, focus = inspection.graph, inspection.focus()
    with inspection.controls:
        change = tabs(
            "An edge", (_REMOVE, _ADD), id="An edge", key="edge", label_visibility="visible"
        )
    candidates = _far_first if change == _ADD else neighbours
    others = {graph.names[k]: int(k) for k in candidates(graph, focus)[:_MOST_LISTED]}
    key, end = f"{change} at {focus} in {graph.structure_key}", None
    if others:
        with inspection.controls:
            label = "Add an edge to" if change == _ADD else "Remove its edge to"
            end = others[choice_from_data(label, others, id=label, key=key)]

    def explain(
        scenes: RunScenes, run: Run, snapshot: Snapshot, node: int
    ) -> tuple[Scene, Graph, int]:
        followed = scenes.inputs.graph
        possible = candidates(followed, node)
        other = end if node == focus and end in possible else next(map(int, possible), None)
        if change == _ADD and other is not None:
            followed = rewired(scenes.inputs, (node, other)).graph
        scene = why(run, snapshot, scenes.inputs, node, other)
        return scene, followed, run.reach(run.settings.layers, snapshot)

    def pick(names: list[str]) -> None:
        if names[0] in others:
            set_widget(key, names[0])
        else:
            inspection.shown.workspace.viewpoint.selection = names

    show_about_a_node(inspection, explain, Pointer("focus", pick))


@lru_cache(maxsize=4)
def _far_first(graph: Graph, node: int) -> Integers:
    """The nodes that it has no edge to. The farthest lie beyond any bottleneck, and hubs lead."""
    hops = np.nan_to_num(hops_from(graph, node), posinf=1.5)
    hops[graph.pairs[(graph.pairs == node).any(axis=1)]] = 1  # A negative edge is there too.
    order = np.lexsort((-graph.degrees, -hops))
    return order[hops[order] > 1]


def show_about_a_node(
    inspection: Inspection, explain: Explain, pointer: Pointer, *, needs_a_model: bool = True
) -> None:
    inspection.focus()
    is_large = inspection.graph.node_count > _MOST_NODES_IN_WHOLE
    with inspection.controls:
        label, key = "Receptive field alone", f"field alone {is_large}"
        help = "Draw only the nodes that can reach this one, around it."
        is_alone = toggle(label, is_large, id="Receptive field alone", key=key, help=help)

    def draw(selected: Sequence[str], scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        if run.is_recorded and needs_a_model:
            said = "A recording has no model to explain."
            return Scene((), readout=said, epoch=snapshot.epoch)
        node = inspection.node_or_example(selected)
        scene, graph, reach = explain(scenes, run, snapshot, node)
        return field_alone(scene, graph, node, reach) if is_alone else scene

    inspection.show_about(lambda selected: partial(draw, selected), pointer)
