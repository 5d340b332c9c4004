"""What stands in for Arithmetic and "Why this answer?" where there is a recording and no model."""

from gcnviz.figures.layers.attention import attending_layers, heads_of
from gcnviz.figures.layers.own_values import own_values
from gcnviz.figures.scene import ByClass, Scene
from gcnviz.figures.training.colouring import node_classes
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.graph import Graph
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.controls import choice_from_data, slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import FOCUS
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.pages.layers.one_graph import open_members
from gcnviz.ui.pages.layers.one_node import show_about_a_node


def attention(inspection: Inspection) -> None:
    lead(
        r"\alpha_{vu}",
        f"The attention that one of the {inspection.subject} gives to each neighbour, in a layer "
        "of your model. Click a node.",
    )
    run, shown = inspection.run, inspection.shown
    names = list(run.snapshots[0].layers)
    offered = [names[layer] for layer in attending_layers(run)]
    with inspection.controls:
        layer = names.index(choice_from_data("Layer", offered, id="Layer", key=f"of {offered}"))
        heads = len(heads_of(shown.scenes[0].inputs, run, shown.snapshot, layer)) or 1
        head = slider("Attention head", 1, heads, 1, id="Attention head", key=f"head of {heads}")
    attentions = inspection.attention_scenes()

    def explain(
        scenes: RunScenes, run: Run, snapshot: Snapshot, node: int
    ) -> tuple[Scene, Graph, int]:
        empty, own = Scene((), epoch=snapshot.epoch), min(layer, len(snapshot.layers) - 1)
        return attentions[scenes](empty, run, snapshot, node, own, head - 1), scenes.inputs.graph, 1

    show_about_a_node(inspection, explain, FOCUS, needs_a_model=False)


def values(inspection: Inspection) -> None:
    members = open_members(inspection) if inspection.shown.workspace.has_set_open else {}
    where = f"one of the {inspection.subject}" if members else f"the {inspection.subject}"
    lead(
        "",
        f"The values that your script gave to nodes and edges in this epoch, drawn on {where}. "
        "The tables list the strongest.",
    )

    def draw(scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        data = scenes.data
        if isinstance(data, Graph):
            classes = node_classes(data, run.problem)
            paint = ByClass.of("true class" if classes.names else "", classes)
            return own_values(run, snapshot, data, data, paint, 0)
        member = members[scenes]
        return own_values(run, snapshot, data, member.graph, member.paint, member.number)

    inspection.show(draw)
