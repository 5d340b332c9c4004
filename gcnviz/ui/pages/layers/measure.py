"""Measuring the whole network: smoothing, frequencies and mistakes."""

import streamlit as st

from gcnviz.analysis.frequencies import Bands
from gcnviz.analysis.mistakes import groupings
from gcnviz.figures.layers.frequencies import FrequencyScenes
from gcnviz.figures.layers.mistakes import mistake_scene
from gcnviz.figures.layers.smoothing import SmoothingScenes
from gcnviz.ui.components.frame import lead
from gcnviz.ui.pages.layers.inspected_run import InspectedRun
from gcnviz.ui.sidebar.spectra import whole_if_quick


def smoothing(inspected: InspectedRun) -> None:
    lead(
        r"\mathrm{tr}\,H^\top (I - \hat A) H \,/\, \|H\|^2",
        "In a deep stack the energy and the rank fall, as all nodes grow alike. Try 10 layers.",
        help="The effective rank is e to the entropy of the singular values. Class separation is "
        "the share of the variance that lies between the classes' means. The gradient is the "
        "loss's, with respect to a layer's weights. Up to 40 epochs are charted.",
    )
    inspected.show(
        inspected.remembered(
            "smoothing", lambda: SmoothingScenes(inspected.graph, inspected.run.problem)
        )
    )


def frequencies(inspected: InspectedRun) -> None:
    lead(
        r"\textstyle\sum_{\lambda_k \in \text{band}} \|u_k^\top H\|^2",
        "A convolution is a low-pass filter. It helps where the labels are low frequencies too.",
        help="The frequencies are those of the normalised Laplacian. The labels have their mean "
        "taken off. A Chebyshev layer has one filter for each pair of input and output.",
    )

    def scenes() -> FrequencyScenes:
        bands = Bands(inspected.graph, whole_if_quick(inspected.graph))
        return FrequencyScenes(inspected.scenes.inputs, inspected.run, bands)

    with st.spinner("Filtering into bands…"):
        draw = inspected.remembered("frequencies", scenes)
    inspected.show(draw)


def mistakes(inspected: InspectedRun) -> None:
    lead(
        r"\hat y_v \ne y_v",
        "Mistakes gather where neighbours are few, disagree, or are far from any label.",
    )
    graph = inspected.graph
    groups = inspected.remembered("groupings", lambda: groupings(graph, inspected.run.problem))
    inspected.show(lambda run, snapshot: mistake_scene(run.problem, snapshot, graph, groups))
