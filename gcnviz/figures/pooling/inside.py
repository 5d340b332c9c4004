"""One graph's way through a pooling, be it a racer's or that of a recorded model."""

from dataclasses import replace

from gcnviz.analysis.layers.hierarchy import Clustering, collapse_warning
from gcnviz.analysis.layers.members import Passage, recorded_passage
from gcnviz.figures.pooling import clusters
from gcnviz.figures.pooling.member import Member
from gcnviz.figures.scene import Heatmap, Panel, Scene
from gcnviz.figures.training import outcomes
from gcnviz.figures.training.curves import OtherRuns, learning_curves, level_curves, level_facts
from gcnviz.graphs.graph import Dataset, GraphSet
from gcnviz.training.details import Detail
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot

_OF_CLUSTERS = (
    "Hover a cluster to light its nodes. A node that is unsure is greyer, and hangs between "
    "clusters."
)


def has_recorded_pooling(run: Run | None) -> bool:
    kinds = {kind for kind, _ in run.details} if run else set()
    return bool(kinds & {Detail.GATES, Detail.ASSIGNMENT})


def inside_a_pooling(
    member: Member, found: Passage, run: Run, snapshot: Snapshot, level: int
) -> Scene:
    """The levels side by side, with the matrices and the curves of one."""
    first, heatmaps = member.as_given(run.problem), list[Heatmap]()
    footnote, facts = "", {"epoch": f"{snapshot.epoch:,}"}
    if found.levels and isinstance(shown := found.levels[level - 1], Clustering):
        first = replace(
            member.first_step(found, run), title=first.title, note=member.truth(run.problem)
        )
        heatmaps += clusters.matrices(shown, level, is_first=level == 1)
        footnote = _OF_CLUSTERS
    if found.vector is not None:
        heatmaps.append(Heatmap.of("h", found.vector[:, None], ("", "unit of the vector")))
    charts = learning_curves(run, snapshot.epoch, OtherRuns())
    if run.metrics[snapshot.epoch].levels:
        charts = level_curves(run, level - 1, snapshot.epoch)
        facts = level_facts(run, level - 1, snapshot.epoch)
        footnote += " The curves are means over all graphs."
    panels = (first, *member.pooled(found, run), member.answered(found, run, snapshot))
    return Scene(
        panels,
        columns=len(panels),
        charts=charts,
        charts_at="below, tall",
        heatmaps=tuple(heatmaps),
        footnote=footnote,
        warning=collapse_warning(run, snapshot.epoch),
        epoch=snapshot.epoch,
        facts=facts,
    )


def inside_a_recording(data: Dataset, member: Member, run: Run, snapshot: Snapshot) -> Scene:
    found = recorded_passage(data, snapshot, member.number)
    if found is None or not found.levels:
        said = f"The pooling of this graph was not recorded in epoch {snapshot.epoch:,}."
        return Scene((), readout=said, epoch=snapshot.epoch)
    scene = inside_a_pooling(member, found, run, snapshot, 1)
    if isinstance(data, GraphSet):
        return scene
    # A single graph has no label of its own, and does not end as one vector.
    paint = outcomes.truth(run.problem) if run.problem.pairs is None else member.paint
    first = Panel("Graph", member.drawing, paint)
    if isinstance(found.levels[0], Clustering):
        first = replace(scene.panels[0], title="Graph", note="")
    return replace(scene, panels=(first, *scene.panels[1:-1]), columns=len(scene.panels) - 1)
