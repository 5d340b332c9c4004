"""The convolution theorem as one row of pictures."""

import numpy as np
import streamlit as st

from gcnviz.figures.scene import Drawing, Scene, input_panel, signal_panel
from gcnviz.figures.spectral.spectrum_plots import coefficients
from gcnviz.spectral.filtering import REFERENCE_ORDER, exact_filter, filter_interval
from gcnviz.spectral.laplacian import laplacian
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.components.stage import stage
from gcnviz.ui.session.state import shown_facts
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.kernel_panel import choose_kernel
from gcnviz.ui.sidebar.signal_panel import choose_signal
from gcnviz.ui.sidebar.spectra import partial_note, solve

_HEIGHT = 405
_STAGES = (
    ("x", "A number on each node."),
    (r"\to\; U^\top x", "How much of each wave it holds."),
    (r"\to\; g(\lambda)\, U^\top x", "Each amount, times its gain."),
    (r"\to\; U g(\Lambda)\, U^\top x", "The waves, added up again."),
)


def render(workspace: Workspace) -> None:
    graph = workspace.graph
    spectrum = solve(graph)
    kernel = choose_kernel(workspace.handwork, filter_interval(spectrum.values[-1]))
    signal, pointer = choose_signal(workspace)
    lead(
        rf"g \star x = U g(\Lambda) U^\top x,\quad g(\lambda) = {kernel.formula}",
        f"Convolution of a signal on the {workspace.subject}, in three moves: break it into "
        "eigenvectors, multiply each by a gain, and add them up again.",
    )
    transform, gains = spectrum.transform(signal.values), kernel.response(spectrum.values)
    output = exact_filter(laplacian(graph), spectrum, kernel.response, signal.values).output
    drawing, limit = Drawing.of(graph), float(np.abs([transform, gains * transform]).max())

    before = signal.values @ signal.values
    shown_facts().add(lambda: {"energy": f"{output @ output / before:.1%}" if before else "0%"})

    columns = st.columns([5, 4, 4.4, 5], gap="xsmall")
    for column, (formula, _) in zip(columns, _STAGES, strict=True):
        column.latex(rf"\Large {formula}")
    with columns[0]:
        panel = input_panel(drawing, signal)
        stage(workspace.viewpoint, Scene((panel,)), "before", _HEIGHT, pointer)
    with columns[1]:
        plot(coefficients(spectrum, transform, "Transformed", limit=limit), "transformed", _HEIGHT)
    with columns[2]:
        figure = coefficients(
            spectrum, gains * transform, "Multiplied", response=kernel.response, limit=limit
        )
        plot(figure, "multiplied", _HEIGHT)
    with columns[3]:
        note = "" if spectrum.is_complete else f"by Chebyshev, K = {REFERENCE_ORDER}"
        stage(
            workspace.viewpoint,
            Scene((signal_panel("Filtered", drawing, output, note),)),
            "after",
            _HEIGHT,
            pointer,
        )
    for column, (_, story) in zip(columns, _STAGES, strict=True):
        column.markdown(f":gray[{story}]", text_alignment="center")
    st.caption(partial_note(spectrum))
