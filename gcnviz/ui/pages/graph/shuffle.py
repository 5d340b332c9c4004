"""Shuffling the node order or the layout changes the pictures, and not the answers."""

from collections import Counter
from dataclasses import replace

import numpy as np
import streamlit as st

from gcnviz.analysis.demonstrations.shuffling import carried_over, shuffle
from gcnviz.figures.scene import Drawing, Scene, signal_panel
from gcnviz.figures.spectral import matrices
from gcnviz.figures.spectral.spectrum_plots import two_spectra
from gcnviz.graphs.graph import Graph
from gcnviz.settings import SETTINGS
from gcnviz.ui.components.controls import button, linked
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.components.stage import stage
from gcnviz.ui.session.state import presentation, remembered
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.spectra import partial_note, solve


def render(workspace: Workspace) -> None:
    lead(
        r"f(PAP^\top, PX) = P f(A, X)",
        f"The same {workspace.subject}, numbered in two ways. The adjacency looks different, "
        "but a GCN's output and the spectrum stay the same.",
        help="The colours come from one network that has learned nothing, the same on both sides. "
        "The shuffled spectrum is read off the renumbered eigenvectors, under the shuffled L.",
    )
    graph = workspace.graph
    spectrum = solve(graph)
    seeds = remembered("shuffles", lambda: Counter(order=1))
    for kind, start in (("order", 1), ("layout", 0)):
        seeds[kind] = linked(seeds[kind], start, _seed, id=f"Shuffled {kind}")
    with st.sidebar:
        button("Shuffle the order", on_click=seeds.update, args=(["order"],), width="stretch")
        button("Shuffle the layout", on_click=seeds.update, args=(["layout"],), width="stretch")
        button("Put both back", on_click=seeds.clear, width="stretch")
        st.caption(partial_note(spectrum))

    result = shuffle(graph, seeds["order"], seeds["layout"])
    values = spectrum.values
    shuffled_values, doubt = carried_over(spectrum, result)
    change = f"no node's output moved by more than {result.largest_change:.0e}"
    if presentation().is_asking:
        change = ""
    panels = (
        signal_panel(
            "Original",
            _numbered(graph),
            result.output_before,
            "a GCN's output; a node's number is its row in A",
        ),
        signal_panel("Shuffled", _numbered(result.graph), result.output_after, change),
    )
    stage(
        workspace.viewpoint,
        Scene(panels, columns=2, facts={"change": f"{result.largest_change:.0e}"}),
        "shuffle",
        355,
    )
    before, after, spectra = st.columns(3)
    with before:
        plot(matrices.adjacency(graph, "A, original"), "A before", 240)
    with after:
        plot(matrices.adjacency(result.graph, "A, shuffled"), "A after", 240)
    with spectra:
        gap = np.abs(values - shuffled_values).max() + doubt
        title = f"Spectra: equal within {gap:.0e}" if gap else "Spectra: equal"
        plot(two_spectra(values, shuffled_values, title), "spectra", 240)


def _seed(text: str) -> int:
    return int(SETTINGS["seed"].parse("A shuffle", text))


def _numbered(graph: Graph) -> Drawing:
    drawing = Drawing.of(graph)
    rows = [str(k) for k in range(graph.node_count)]
    return replace(drawing, key=f"{drawing.key} by row", labels=rows)
