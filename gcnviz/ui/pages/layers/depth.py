"""Measuring the whole network, layer by layer."""

import streamlit as st

from gcnviz.analysis.layers.frequencies import Bands
from gcnviz.figures.layers.depth import DepthScenes
from gcnviz.figures.layers.responses import learned_filters
from gcnviz.figures.scene import Scene
from gcnviz.figures.training.run_scenes import RunScenes
from gcnviz.training.run import Run
from gcnviz.training.snapshot import Snapshot
from gcnviz.ui.components.frame import lead
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.session.state import remembered
from gcnviz.ui.sidebar.spectra import whole_if_quick


def render(inspection: Inspection) -> None:
    is_fixed = inspection.run.is_recorded or "layers" in inspection.run.settings.model_record.fixed
    to_try = "" if is_fixed else " Try 10 layers, untrained."
    lead(
        r"\mathrm{tr}\,H^\top (I - \hat A) H \,/\, \|H\|^2",
        f"Do the {inspection.subject} grow alike from layer to layer? That is over-smoothing: "
        f"these charts would fall.{to_try}",
        help="The formula is the Dirichlet energy. Up to 40 epochs are charted. Smoothing helps "
        "where the labels are smooth too, so their frequencies are shown beside the layers'. "
        "The GCN, SGC and APPNP also show their responses, and ChebNet the filters that it learns.",
    )
    shown, run, layer = inspection.shown, inspection.run, 0
    if not run.is_recorded and learned_filters(shown.scenes[0].inputs, run.snapshots[0], 0):
        layer = inspection.choose_layer(0, "Filters of")
    with st.spinner("Filtering into bands…"):
        depths = {
            scenes: _depth_scenes(side, scenes, shown.entries[side].run)
            for side, scenes in enumerate(shown.scenes)
        }

    def draw(scenes: RunScenes, run: Run, snapshot: Snapshot) -> Scene:
        return depths[scenes](run, snapshot, min(layer, len(snapshot.layers) - 1))

    inspection.show(draw)


def _depth_scenes(side: int, scenes: RunScenes, run: Run) -> DepthScenes:
    def create() -> DepthScenes:
        graph = scenes.inputs.graph
        return DepthScenes(scenes.inputs, run, Bands(graph, whole_if_quick(graph)))

    return remembered(f"depth {side}", create, scenes)
