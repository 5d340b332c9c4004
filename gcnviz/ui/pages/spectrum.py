"""Spectrum: what are the graph's frequencies?"""

import numpy as np
import streamlit as st

from gcnviz.figures.scene import Scene
from gcnviz.figures.spectral import spectrum_plots
from gcnviz.figures.spectral.eigenvectors import Eigenvectors
from gcnviz.graphs.graph import Integers
from gcnviz.settings import Laplacian
from gcnviz.spectral.signals import rebuild
from gcnviz.ui.components.controls import View, choice, choose_view, slider, toggle
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.components.stage import dial_stage, stage
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.signal_panel import CLASS, choose_signal
from gcnviz.ui.sidebar.spectra import PAIRS_AT_EACH_END, density, partial_note, solve
from gcnviz.wording import counted, subscript

_LAPLACIANS = {Laplacian.NORMALIZED: "normalised", Laplacian.COMBINATORIAL: "D − A"}


def render(workspace: Workspace) -> None:
    views = (
        View(id="Eigenvectors", label="Eigenvectors", render=_one),
        View(id="Gallery", label="Gallery", render=_gallery),
        View(id="Clusters", label="Clusters", render=_clusters),
        View(id="Fourier", label="Fourier", render=_fourier),
    )
    choose_view(views, "spectrum view").render(workspace)


def _one(workspace: Workspace) -> None:
    eigen = _eigenvectors(workspace)
    lead(
        r"L u_k = \lambda_k u_k",
        "A small λ means that neighbours agree; a large one, that they oppose.",
    )
    _say_scope(eigen)
    spectrum, top = eigen.spectrum, float(eigen.spectrum.values[-1])
    numbers = (spectrum.ranks + 1).tolist()
    dial = remembered(
        "eigenvector",
        lambda: Dial("Eigenvector k", numbers, start=min(1, len(numbers) - 1), id="Eigenvector k"),
        numbers,
    )
    counts = density(eigen.part, eigen.kind, top) if top and not spectrum.is_complete else None
    dial_stage(workspace.viewpoint, dial, lambda column: eigen.scene(column, counts), "eigenvector")


def _gallery(workspace: Workspace) -> None:
    eigen = _eigenvectors(workspace)
    lead(
        r"x^\top L x = \textstyle\sum_{uv} w_{uv} (x_u - x_v)^2"
        if eigen.kind is Laplacian.COMBINATORIAL
        else r"x^\top L x = \textstyle\sum_{uv} w_{uv} (x_u/\sqrt{d_u} - x_v/\sqrt{d_v})^2",
        "From smooth to rough: the graph's own waves. ◆ marks a repeated eigenvalue.",
    )
    _say_scope(eigen)
    stage(workspace.viewpoint, eigen.gallery(), "gallery")


def _clusters(workspace: Workspace) -> None:
    eigen = _eigenvectors(workspace)
    with st.sidebar:
        most = min(eigen.part.node_count, 12)
        count = slider("Clusters", min(2, most), most, 4, id="Clusters", key=f"clusters of {most}")
        morphed = toggle("Eigenvector layout", False, id="Eigenvector layout", key="morph")
    lead(
        r"\mathrm{sign}(u_2)",
        "The smoothest wave crosses zero where the graph is thinnest; "
        f"k-means on u₁…u{subscript(count)} finds more groups.",
        help="With the normalised Laplacian, a node's entries are divided by √degree.",
    )
    _say_scope(eigen)
    stage(workspace.viewpoint, eigen.cuts(count, morphed=morphed), "cuts")


def _fourier(workspace: Workspace) -> None:
    eigen = _eigenvectors(workspace)
    spectrum, (signal, pointer) = eigen.spectrum, choose_signal(workspace, "fourier signal", CLASS)
    most = len(spectrum.values) if spectrum.is_complete else PAIRS_AT_EACH_END
    with st.sidebar:
        count = slider(
            "Lowest frequencies m",
            1,
            most,
            max(most // 8, 2),
            id="Lowest frequencies m",
            key=f"m of {most}",
        )
    lead(
        r"\hat x = U^\top x,\quad x \approx \textstyle\sum_{k \le m} \hat x_k u_k",
        "Any signal is a sum of eigenvectors, and a smooth one needs only the first few.",
    )
    lines = _say_scope(eigen)

    values = signal.values[eigen.nodes]
    rebuilt, limit = rebuild(spectrum, values, count), float(np.abs(values).max())
    energy = f"{rebuilt @ rebuilt / (values @ values):.1%} of the energy" if limit else ""
    panels = (
        eigen.signal_panel("Signal x", values, signal.note, limit),
        eigen.signal_panel(f"Rebuilt from {count:,} of {len(values):,}", rebuilt, energy, limit),
    )
    facts = {"m": f"{count:,}", "energy": energy.removesuffix(" of the energy") or "0%"}
    stage(
        workspace.viewpoint,
        Scene(panels, columns=2, facts=facts),
        "fourier",
        365 - 30 * lines,
        pointer,
    )
    transform, low = spectrum.transform(values), spectrum.ranks < count
    plot(
        spectrum_plots.coefficients(spectrum, transform, "Fourier transform Uᵀx", kept=low),
        "transform",
        225,
    )


def _eigenvectors(workspace: Workspace) -> Eigenvectors:
    graph = workspace.graph
    with st.sidebar:
        # On a path it is the eigenvectors of D − A that are cosines to the very ends.
        kinds = list(_LAPLACIANS)
        if workspace.document.family == "path":
            kinds.reverse()
        help = "D − A, or normalised by the degrees: I − S, with S = D^-1/2 A D^-1/2."
        kind = Laplacian(
            choice(
                "Laplacian",
                kinds,
                id="Laplacian",
                key=f"laplacian from {kinds[0]}",
                format_func=_LAPLACIANS.get,
                help=help,
            )
        )
        nodes: Integers = np.arange(graph.node_count)
        part = graph
        if len(graph.components) > 1 and toggle(
            "Largest component only", True, id="Largest component only", key="largest"
        ):
            nodes = graph.components[0]
            part = remembered("largest component", lambda: graph.subgraph(nodes), graph)
    spectrum = solve(part, kind)
    return remembered(
        "eigenvectors",
        lambda: Eigenvectors(graph, nodes, part, kind, spectrum),
        (graph, part, spectrum),
    )


def _say_scope(eigen: Eigenvectors) -> int:
    """Say what is left out, and return the number of lines that took."""
    said = partial_note(eigen.spectrum, f"its {eigen.part.node_count:,}")
    if eigen.part is not eigen.graph:
        size = counted(eigen.part.node_count, "node")
        said += f" Only the largest of {len(eigen.graph.components):,} components is used ({size})."
    slot = st.empty()
    if said:
        slot.caption(said)
    return int(bool(said))
