"""Looking at the layers: their embeddings side by side, and one layer's units."""

import streamlit as st

from gcnviz.figures.layers import units as unit_figures
from gcnviz.figures.training.colouring import BY_COLUMN, colourings
from gcnviz.live.t_sne import TsneJob
from gcnviz.ui.components.controls import choice_from_data
from gcnviz.ui.components.frame import lead
from gcnviz.ui.pages.layers.inspected_run import InspectedRun
from gcnviz.ui.session.state import shown_controls


def embeddings(inspected: InspectedRun) -> None:
    lead(
        r"X \to H^{(1)} \to H^{(2)} \to \cdots",
        "Each layer moves the points until the classes part. Select nodes to follow them.",
        help="A layer wider than 2 is shown in the plane of its first two principal components, "
        "turned to match the frame before and the picture beside it. A long run keeps evenly "
        "spaced epochs, and the slider goes to the nearest.",
    )
    ways, job = (
        colourings(inspected.scenes.data, inspected.run),
        inspected.remembered("t-SNE", TsneJob),
    )
    with inspected.controls:
        name = choice_from_data("Colour by", ways, id="Colour by", key="colour by")
        st.fragment(_t_sne, run_every=0.5 if job.is_running else None)(
            inspected, job, job.is_running
        )
    if name.startswith(BY_COLUMN):
        shown_controls().columns.add(name.removeprefix(BY_COLUMN))
    inspected.show(
        lambda run, snapshot: inspected.scenes.layers(run, snapshot, ways[name], job.points)
    )


def _t_sne(inspected: InspectedRun, job: TsneJob, was_running: bool) -> None:
    if job.is_running:
        st.progress(job.progress, f"t-SNE of epoch {job.epoch:,}: {job.seconds:.0f} s")
        st.button("Cancel", on_click=job.cancel, width="stretch")
    elif st.button(
        "t-SNE of this epoch", width="stretch", help="It can take minutes, and can be cancelled."
    ):
        inspected.player.pause()
        snapshot = inspected.run.snapshot_near(inspected.player.cursor)
        starts, is_watching = inspected.scenes.projections(snapshot), inspected.player.is_watching
        job.start(snapshot.epoch, snapshot.layers, starts, is_watching)
    elif job.points and st.button("Back to PCA", width="stretch"):
        job.points.clear()
        st.rerun()
    if job.failure:
        st.caption(job.failure)
    if job.is_running != was_running:
        st.rerun()


def units(inspected: InspectedRun) -> None:
    lead(
        "H_{:,j}",
        "Each unit is a signal on the graph, made with one column of the weights.",
    )
    layer, first = inspected.choose_units(unit_figures.UNITS_AT_ONCE, 0)
    scenes = inspected.scenes
    inspected.show(lambda run, snapshot: unit_figures.units(run, snapshot, scenes, layer, first))
