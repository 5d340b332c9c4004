"""The exact filter against its Chebyshev approximation, as the order K moves."""

from dataclasses import replace

import numpy as np
import streamlit as st

from gcnviz.figures import filter_plots
from gcnviz.figures.numbers import duration, rounded
from gcnviz.figures.scene import Drawing, Scene, signal_panel
from gcnviz.spectral.chebyshev import ChebyshevFilter
from gcnviz.spectral.filtering import (
    REFERENCE_ORDER,
    errors_by_order,
    exact_filter,
    filter_interval,
    polynomial_filter,
)
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.signals import hops_from
from gcnviz.ui.components.stage import stage
from gcnviz.ui.controls import choice, lead, plot
from gcnviz.ui.kernel_panel import MOST_ORDER, choose_kernel, choose_order
from gcnviz.ui.signal_panel import IMPULSE, choose_signal
from gcnviz.ui.spectra import partial_note, solve
from gcnviz.ui.workspace import Workspace

_GUESSES = {"exact": lambda top: top, "2": lambda _: 2.0, "too small": lambda top: 0.7 * top}


def render(workspace: Workspace) -> None:
    graph = workspace.graph
    solved = solve(graph)
    spectrum, top = solved.spectrum, filter_interval(solved.spectrum.values[-1])
    order, kernel, signal = choose_order(), choose_kernel(top), choose_signal(workspace)
    with st.sidebar:
        help = "The polynomial is fitted from 0 to here. “Too small” is 70% of the true value."
        assumed = _GUESSES[choice("λmax", _GUESSES, "lambda max", help=help)](top)
        show_terms = st.toggle("Show the polynomials", key="terms", persist_state="session")
        st.caption(partial_note(spectrum))

    matrix = laplacian(graph)
    longest = ChebyshevFilter.approximating(kernel.response, MOST_ORDER, assumed)
    series = replace(longest, coefficients=longest.coefficients[: order + 1])
    exact = exact_filter(matrix, spectrum, kernel.response, signal.values)
    approximate = polynomial_filter(matrix, series, signal.values)
    errors = errors_by_order(matrix, longest, signal.values, exact.output)
    reached = hops_from(graph, signal.centre) <= order

    lead(
        rf"g(\lambda) = {kernel.formula} \;\approx\; \textstyle\sum_{{k=0}}^{{{order}}} \theta_k T_k(2\lambda / {rounded(assumed)} - 1)",
        "A polynomial of order K needs no eigenvectors, and reaches K hops.",
    )
    drawing, limit = Drawing.of(graph), float(np.abs(exact.output).max())
    if spectrum.is_complete:
        title, note = (
            "Exact",
            f"{duration(exact.seconds)}, after {duration(solved.seconds)} to find U",
        )
    else:
        title = "Nearly exact"
        note = f"K = {REFERENCE_ORDER}, gain within {exact.slack:.0e}; {duration(exact.seconds)}"
    shown = np.where(reached | (signal.kind != IMPULSE), approximate.output, np.nan)
    panels = (
        signal_panel("Signal x", drawing, signal.values, signal.note),
        signal_panel(title, drawing, exact.output, note),
        signal_panel(
            f"Chebyshev, K = {order}",
            drawing,
            shown,
            duration(approximate.seconds),
            limit,
            "out of reach",
        ),
    )
    readout = (
        f"K = {order} reaches {reached.sum():,} of {graph.node_count:,} nodes from node "
        f"{graph.names[signal.centre]}, with a relative error of {rounded(errors[order])}."
    )
    stage(workspace, Scene(panels, columns=3, readout=readout), "filtered", 335, signal.pointer)

    left, right = st.columns([3, 2])
    with left:
        figure = filter_plots.response(
            kernel.response, series, spectrum.values, show_terms=show_terms
        )
        plot(figure, "response", 255)
    with right:
        plot(filter_plots.errors(errors, order), "errors", 255)
