"""Measuring the whole network: smoothing, frequencies and mistakes."""

import streamlit as st

from gcnviz.analysis.frequencies import Bands
from gcnviz.analysis.mistakes import groupings
from gcnviz.figures.layers.frequencies import FrequencyScenes
from gcnviz.figures.layers.mistakes import mistake_scene
from gcnviz.figures.layers.smoothing import SmoothingScenes
from gcnviz.training.inputs import model_input, shown_inputs
from gcnviz.ui.components.controls import lead
from gcnviz.ui.pages.layers.bench import Bench
from gcnviz.ui.sidebar.spectra import whole_if_quick


def smoothing(bench: Bench) -> None:
    lead(
        r"\mathrm{tr}\,H^\top (I - \hat A) H \,/\, \|H\|^2",
        "In a deep stack the energy and the rank fall, as all nodes grow alike. Try 10 layers.",
        help="The effective rank is e to the entropy of the singular values. Class separation is "
        "the share of the variance that lies between the classes' means. The gradient is the "
        "loss's, with respect to a layer's weights. Up to 40 epochs are charted.",
    )
    bench.show(bench.kept("smoothing", lambda: SmoothingScenes(bench.graph, bench.run.problem)))


def frequencies(bench: Bench) -> None:
    lead(
        r"\textstyle\sum_{\lambda_k \in \text{band}} \|u_k^\top H\|^2",
        "A convolution is a low-pass filter. It helps where the labels are low frequencies too.",
        help="The frequencies are those of the normalised Laplacian. The labels have their mean "
        "taken off. A Chebyshev layer has one filter for each pair of input and output.",
    )
    graph, run = bench.graph, bench.run

    def scenes() -> FrequencyScenes:
        if run.is_recorded:
            features = shown_inputs(graph, run.settings, is_recorded=True)
        else:
            features = model_input(graph, run.settings)
        return FrequencyScenes(graph, run.problem, features, Bands(graph, whole_if_quick(graph)))

    with st.spinner("Filtering into bands…"):
        draw = bench.kept("frequencies", scenes)
    bench.show(draw)


def mistakes(bench: Bench) -> None:
    lead(
        r"\hat y_v \ne y_v",
        "Mistakes gather where neighbours are few, disagree, or are far from any label.",
    )
    graph = bench.graph
    groups = bench.kept("groupings", lambda: groupings(graph, bench.run.problem))
    bench.show(lambda run, snapshot: mistake_scene(run.problem, snapshot, graph, groups))
