"""Explaining the selected node: its arithmetic, and why it got its answer."""

from collections.abc import Callable, Sequence
from functools import partial

from gcnviz.analysis.stencil import neighbours
from gcnviz.figures.layers.node_arithmetic import UNITS_IN_TABLE, node_arithmetic
from gcnviz.figures.layers.receptive_field import field_alone
from gcnviz.figures.layers.why import why
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.training.run import Run, Snapshot
from gcnviz.ui.components.controls import choice_from_data, toggle
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import FOCUS, Pointer
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.session.state import set_widget

_MOST_EDGES_LISTED, _MOST_NODES_IN_WHOLE = 1000, 100
Explain = Callable[[RunScenes, Run, Snapshot, int], Scene]
"""Draws a scene about one node."""


def arithmetic(inspection: Inspection) -> None:
    lead(
        rf"H' = \sigma({inspection.run.settings.model_record.formula})",
        f"One layer's sum for one of the {inspection.subject}: each row of the table is a message, "
        "times its coefficient c. Click another node.",
        help="Node u sends its numbers times the weights, hᵤΘ. For the GCN, c is "
        "1/√((dᵤ + 1)(dᵥ + 1)). The largest messages are listed, and the rest share one row.",
    )
    chosen = inspection.choose_units(UNITS_IN_TABLE, -1)

    def explain(scenes: RunScenes, run: Run, snapshot: Snapshot, node: int) -> Scene:
        return node_arithmetic(run, snapshot, scenes.inputs, node, *chosen(run))

    _show(inspection, explain, lambda run: chosen(run)[0] + 1, FOCUS)


def why_this_answer(inspection: Inspection) -> None:
    lead(
        r"x_u^\top\, \partial y_v / \partial x_u",
        f"Which of the {inspection.subject} have an influence on one node's prediction, and what "
        "changes without one of its edges. Click a node on the left.",
        help="Influence is a node's features times how much the answer changes with them. In a "
        "plain ReLU network these add up to the answer. Removing an edge trains nothing anew.",
    )
    graph, focus = inspection.graph, inspection.focus()
    others = {graph.names[k]: int(k) for k in neighbours(graph, focus)[:_MOST_EDGES_LISTED]}
    key, cut = f"cut from {focus} in {graph.structure_key}", None
    if others:
        with inspection.controls:
            label = "Remove its edge to"
            cut = others[choice_from_data(label, others, id="Remove its edge to", key=key)]

    def explain(scenes: RunScenes, run: Run, snapshot: Snapshot, node: int) -> Scene:
        linked = neighbours(scenes.inputs.graph, node).tolist()
        other = cut if node == focus and cut in linked else next(iter(linked), None)
        return why(run, snapshot, scenes.inputs, node, other)

    def pick(names: list[str]) -> None:
        if names[0] in others:
            set_widget(key, names[0])
        else:
            inspection.shown.workspace.viewpoint.selection = names

    _show(inspection, explain, lambda run: run.settings.layers, Pointer("focus", pick))


def _show(
    inspection: Inspection, explain: Explain, layers: Callable[[Run], int], pointer: Pointer
) -> None:
    """`layers` says through how many of a run's layers the scene looks."""
    inspection.focus()
    is_large = inspection.graph.node_count > _MOST_NODES_IN_WHOLE
    with inspection.controls:
        label, key = "Receptive field alone", f"field alone {is_large}"
        help = "Draw only the nodes that can reach this one, around it."
        is_alone = toggle(label, is_large, id="Receptive field alone", key=key, help=help)

    def draw(selected: Sequence[str], scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        if run.is_recorded:
            said = "A recording has no model to explain."
            return Scene((), readout=said, epoch=snapshot.epoch)
        node = inspection.node_or_example(selected)
        scene = explain(scenes, run, snapshot, node)
        reach = layers(run) * run.settings.model_record.reach(run.settings)
        return field_alone(scene, scenes.inputs.graph, node, reach) if is_alone else scene

    inspection.show_about(lambda selected: partial(draw, selected), pointer)
