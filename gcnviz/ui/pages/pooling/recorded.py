"""The pooling of a recorded model: the nodes that it keeps, or the clusters that it makes."""

from collections.abc import Sequence
from functools import partial

from gcnviz.figures.pooling.inside import inside_a_recording
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.run_list import run_list
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace


def render(workspace: Workspace) -> None:
    which = "One graph, which the sidebar chooses," if workspace.has_set_open else "The graph"
    lead(
        "",
        f"{which} on its way through your model's pooling: the nodes that it keeps, or the "
        "clusters that it merges them into. Press Replay.",
    )
    shown, library = ShownRuns.of(workspace), workspace.library
    member = remembered(
        "pooled member", partial(Member, library.member, library.graph), library.graph
    )

    def draw(selected: Sequence[str], scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        return inside_a_recording(scenes.data, member, run, snapshot)

    run_list(workspace)
    shown.stage("recorded pooling", lambda selected: partial(draw, selected))
