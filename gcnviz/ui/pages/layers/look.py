"""Looking at the layers: their embeddings side by side, and one layer's units."""

from collections.abc import Sequence
from functools import partial

from gcnviz.figures.layers import units as unit_figures
from gcnviz.figures.layers.nearest import with_nearest
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.colouring import BY_COLUMN, colourings
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.graphs.graph import Graph
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.controls import choice_from_data
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import linked_way
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.pages.layers.one_graph import open_members, with_member
from gcnviz.ui.session.state import pending_controls, shown_controls


def embeddings(inspection: Inspection) -> None:
    shown = inspection.shown
    members = open_members(inspection) if shown.workspace.has_set_open else {}
    action = "click a dot to open its graph" if members else "see whether the colours separate"
    lead(
        r"X \to H^{(1)} \to H^{(2)} \to \cdots",
        f"Each dot is one of {inspection.subject}. A layer puts those that it finds alike close "
        f"together: that is their embedding. Press {inspection.starter}, and {action}.",
        help="A layer with more than 2 numbers for each point is drawn by PCA, or as a map where "
        "PCA loses much. Neither is told the classes. Each picture says how many of a point's "
        "ten nearest stay its nearest there.",
    )
    # The link to a view of nearest nodes need not have named a node.
    if pending_controls().values.pop("Nearest", "") and isinstance(shown.scenes[0].data, Graph):
        inspection.focus()
    paints = {
        scenes: colourings(scenes.data, entry.run)
        for scenes, entry in zip(shown.scenes, shown.entries, strict=True)
    }
    way = linked_way(shown.workspace.viewpoint)
    with inspection.controls:
        name = choice_from_data(
            "Colour by", paints[shown.scenes[0]], id="Colour by", key="colour by"
        )
    if name.startswith(BY_COLUMN):
        shown_controls().columns.add(name.removeprefix(BY_COLUMN))

    def draw(selected: Sequence[str], scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        colouring = paints[scenes].get(name) or next(iter(paints[scenes].values()))
        scene = scenes.layers(run, snapshot, colouring, way)
        if members:
            return with_member(scene, members[scenes], scenes, run, snapshot)
        graph = scenes.data
        if isinstance(graph, Graph) and len(selected) == 1 and selected[0] in graph.nodes.index:
            return with_nearest(scene, snapshot, graph, graph.nodes.index.get_loc(selected[0]))
        return scene

    inspection.show_about(lambda selected: partial(draw, selected))


def units(inspection: Inspection) -> None:
    has_weights = inspection.run.settings.model_record.has_weights
    weights = ", with the weights on the right" if has_weights else ""
    lead(
        "H_{:,j}",
        f"Each picture is one unit of a layer: a number that it works out for each of the "
        f"{inspection.subject}{weights}. Press {inspection.starter}.",
    )
    chosen = inspection.choose_units(unit_figures.UNITS_AT_ONCE, 0)
    inspection.show(lambda scenes, run, at: unit_figures.units(run, at, scenes, *chosen(run)[:2]))
