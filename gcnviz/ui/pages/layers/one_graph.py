"""Inside a set: the open graph from its nodes to its answer, and why it got that answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gcnviz.figures.layers.why_a_graph import why_a_graph
from gcnviz.figures.pooling.member import MOST_LAYERS, Member
from gcnviz.figures.scene import Marks, Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.training.run import Run, Snapshot
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import FOCUS
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.session.state import remembered


def open_members(inspection: Inspection) -> dict[RunScenes, Member]:
    """Each run has its own, which keeps that run's pictures from spinning."""
    library = inspection.shown.workspace.library
    create = partial(Member, library.member, library.graph)
    return {
        scenes: remembered(f"member {side}", create, (scenes, library.graph))
        for side, scenes in enumerate(inspection.shown.scenes)
    }


def with_member(
    scene: Scene, member: Member, scenes: RunScenes, run: Run, snapshot: Snapshot
) -> Scene:
    """Put the open graph's way through the network beside the picture of all graphs."""
    everyone = replace(scene.panels[-1], rings=Marks("the open graph", np.array([member.number])))
    panels = member.all_the_way(scenes.set_inputs, run, snapshot)
    footnote, columns = scene.footnote, 3 if len(panels) > 4 else 2
    if run.settings.layers > MOST_LAYERS:
        footnote = f"{footnote} {MOST_LAYERS} of {run.settings.layers} layers are shown.".strip()
    return replace(scene, panels=(everyone, *panels), hero=True, columns=columns, footnote=footnote)


def why_this_answer(inspection: Inspection) -> None:
    lead(
        r"z_v^\top\, \partial y / \partial z_v",
        f"Which nodes have an influence on the prediction for one of the {inspection.subject}, and "
        "what changes without a node or an edge. Press Play, and click a node.",
        help="Influence is a node's last embedding times how much the answer changes with it. "
        "Taking something away trains nothing anew. The sidebar chooses the graph.",
    )
    members = open_members(inspection)

    def draw(selected: Sequence[str], scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        return why_a_graph(scenes.set_inputs, run, snapshot, members[scenes], selected)

    inspection.show_about(lambda selected: partial(draw, selected), FOCUS)
