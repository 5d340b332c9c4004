"""The exact filter against its Chebyshev approximation, as the order K moves."""

import streamlit as st

from gcnviz.figures.numbers import rounded
from gcnviz.figures.spectral.approximation import ApproximationScenes
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.filtering import filter_interval
from gcnviz.ui.components.controls import choice, toggle
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import dial_stage
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.kernel_panel import MOST_ORDER, choose_kernel, order_dial
from gcnviz.ui.sidebar.signal_panel import choose_signal
from gcnviz.ui.sidebar.spectra import partial_note, solve


def render(workspace: Workspace) -> None:
    spectrum = solve(workspace.graph)
    top = filter_interval(spectrum.values[-1])
    kernel = choose_kernel(workspace.handwork, top)
    signal, pointer = choose_signal(workspace)
    with st.sidebar:
        help = "The copy is made to fit from 0 to here. “Too small” is 70% of the true value."
        guesses = {"exact": top, "2": 2.0, "too small": 0.7 * top}
        assumed = guesses[choice("λmax", guesses, id="λmax", key="lambda max", help=help)]
        show_terms = toggle("Show the polynomials", False, id="Show the polynomials", key="terms")
        st.caption(partial_note(spectrum))

    lead(
        rf"g(\lambda) = {kernel.formula} \;\approx\; "
        rf"\textstyle\sum_{{k=0}}^K \theta_k T_k(2\lambda / {rounded(assumed)} - 1)",
        f"Left, a number on each of {workspace.subject}. The exact filter {kernel.effect}. "
        "A Chebyshev polynomial copies that, hop by hop: raise K.",
        help="Filters use the normalised Laplacian, whose frequencies lie between 0 and 2.",
    )
    series = ChebyshevFilter.approximating(kernel.response, MOST_ORDER, assumed)
    scenes = ApproximationScenes(
        workspace.graph, spectrum, kernel.response, series, signal, show_terms=show_terms
    )
    dial_stage(workspace.viewpoint, order_dial(), scenes, "filtered", pointer)
