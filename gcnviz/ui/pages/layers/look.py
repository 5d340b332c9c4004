"""Looking at the layers: their embeddings side by side, and one layer's units."""

import streamlit as st

from gcnviz.figures.layers import units as unit_figures
from gcnviz.figures.training.colouring import BY_COLUMN, colourings
from gcnviz.live.t_sne import TsneJob
from gcnviz.ui.components.controls import choice_from_data, lead
from gcnviz.ui.pages.layers.bench import Bench
from gcnviz.ui.session.state import board


def embeddings(bench: Bench) -> None:
    lead(
        r"X \to H^{(1)} \to H^{(2)} \to \cdots",
        "Each layer moves the points until the classes part. Select nodes to follow them.",
        help="A layer wider than 2 is shown in the plane of its first two principal components, "
        "turned to match the frame before and the picture beside it. A long run keeps evenly "
        "spaced epochs, and the slider goes to the nearest.",
    )
    ways, job = colourings(bench.scenes.data, bench.run), bench.kept("t-SNE", TsneJob)
    with bench.controls:
        name = choice_from_data("Colour by", ways, "colour by")
        st.fragment(_t_sne, run_every=0.5 if job.is_running else None)(bench, job, job.is_running)
    if name.startswith(BY_COLUMN):
        board().columns_shown.add(name.removeprefix(BY_COLUMN))
    bench.show(lambda run, snapshot: bench.scenes.layers(run, snapshot, ways[name], job.points))


def _t_sne(bench: Bench, job: TsneJob, was_running: bool) -> None:
    if job.is_running:
        st.progress(job.progress, f"t-SNE of epoch {job.epoch:,}: {job.seconds:.0f} s")
        st.button("Cancel", on_click=job.cancel, width="stretch")
    elif st.button(
        "t-SNE of this epoch", width="stretch", help="It can take minutes, and can be cancelled."
    ):
        bench.player.pause()
        snapshot = bench.run.snapshot_near(bench.player.cursor)
        starts, is_watching = bench.scenes.projections(snapshot), bench.workspace.runs.is_watching
        job.start(snapshot.epoch, snapshot.layers, starts, is_watching)
    elif job.points and st.button("Back to PCA", width="stretch"):
        job.points.clear()
        st.rerun()
    if job.failure:
        st.caption(job.failure)
    if job.is_running != was_running:
        st.rerun()


def units(bench: Bench) -> None:
    lead(
        "H_{:,j}",
        "Each unit is a signal on the graph, made with one column of the weights.",
    )
    layer, first = bench.choose_units(unit_figures.UNITS_AT_ONCE, 0)
    drawing = bench.scenes.drawing
    bench.show(lambda run, snapshot: unit_figures.units(run, snapshot, drawing, layer, first))
