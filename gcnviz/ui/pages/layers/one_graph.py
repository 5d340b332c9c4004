"""Inside a set: the open graph from its nodes to its answer, and why it got that answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gcnviz.analysis.layers.members import passage, recorded_passage
from gcnviz.figures.layers.why_a_graph import why_a_graph
from gcnviz.figures.pooling.member import MOST_LAYERS, Member
from gcnviz.figures.scene import Marks, Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.training.details import POOLED
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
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
    names = list(snapshot.layers)
    pooled = scene.panels[names.index(POOLED) if POOLED in names else -1]
    everyone = replace(pooled, rings=Marks("the open graph", np.array([member.number])))
    if run.is_recorded:
        found = recorded_passage(scenes.data, snapshot, member.number)
    else:
        found = passage(scenes.set_inputs, snapshot, member.number)
    panels, footnote = [member.as_given(run.problem)], scene.footnote
    if found is None:
        footnote += " The open graph was not seen."
    else:
        panels = member.all_the_way(found, run, snapshot)
        if len(found.layers) > MOST_LAYERS:
            footnote = f"{footnote} {MOST_LAYERS} of {len(found.layers)} layers are shown.".strip()
    columns = 3 if len(panels) > 4 else 2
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
        if run.is_recorded:
            return Scene((), readout="A recording has no model to explain.", epoch=snapshot.epoch)
        return why_a_graph(scenes.set_inputs, run, snapshot, members[scenes], selected)

    inspection.show_about(lambda selected: partial(draw, selected), FOCUS)
