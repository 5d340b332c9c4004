"""Spectrum: what are the graph's frequencies?"""

from functools import partial

import numpy as np
import streamlit as st

from gcnviz.figures.spectral.eigenvectors import Eigenvectors
from gcnviz.graphs.graph import Integers
from gcnviz.settings import Laplacian
from gcnviz.ui.components.controls import View, choice, choose_view, slider, toggle
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import dial_stage, stage
from gcnviz.ui.manual.glossary import explained
from gcnviz.ui.session.state import remembered, shown_controls
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.signal_panel import CLASS, choose_signal
from gcnviz.ui.sidebar.spectra import PAIRS_AT_EACH_END, density, partial_note, solve
from gcnviz.wording import counted

_LAPLACIANS = {Laplacian.NORMALIZED: "normalised", Laplacian.COMBINATORIAL: "D − A"}
_DIFFERENCES = {
    Laplacian.NORMALIZED: r"(x_u/\sqrt{d_u} - x_v/\sqrt{d_v})^2",
    Laplacian.COMBINATORIAL: "(x_u - x_v)^2",
}


def render(workspace: Workspace) -> None:
    views = (
        View(id="Eigenvectors", label="Eigenvectors", render=_one),
        View(id="Clusters", label="Clusters", render=_clusters),
        View(id="Fourier", label="Fourier", render=_fourier),
    )
    choose_view(views, "spectrum view").render(workspace)


def _one(workspace: Workspace) -> None:
    eigen = _eigenvectors(workspace)
    lead(
        r"L u_k = \lambda_k u_k,\quad \lambda = x^\top L x = \textstyle\sum_{uv} w_{uv} "
        + _DIFFERENCES[eigen.kind],
        f"A pattern of high (red) and low (blue) on the {workspace.subject}. Any pattern is a mix "
        "of these eigenvectors. Slide from smooth, where neighbours agree, to rough.",
        help="The small pictures go from smooth to rough. ◆ marks a λ that several waves share.",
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
    draw = partial(eigen.scene, density=counts)
    dial_stage(workspace.viewpoint, dial, draw, "eigenvector", strip=eigen.gallery)


def _clusters(workspace: Workspace) -> None:
    eigen = _eigenvectors(workspace)
    with st.sidebar:
        most = min(eigen.part.node_count, 12)
        count = slider("Clusters", min(2, most), most, 4, id="Clusters", key=f"clusters of {most}")
        morphed = toggle(
            "Eigenvector layout",
            False,
            id="Eigenvector layout",
            key="morph",
            help="Place each node by its values in the two smoothest.",
        )
    lead(
        r"\mathrm{sign}(u_2)",
        f"The {workspace.subject}, cut in two where the smoothest eigenvector changes sign, "
        f"and sorted into clusters by k-means on the first {count}.",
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
            help="m is how many of the smoothest are kept.",
        )
    lead(
        r"\hat x = U^\top x,\quad x \approx \textstyle\sum_{k \le m} \hat x_k u_k",
        f"A signal on the {workspace.subject}, and a copy that is added up from its "
        f"{counted(count, 'smoothest eigenvector')}. Keep more, and the copy gets closer.",
    )
    _say_scope(eigen)
    stage(workspace.viewpoint, eigen.rebuilt(signal, count), "fourier", pointer=pointer)


def _eigenvectors(workspace: Workspace) -> Eigenvectors:
    graph = workspace.graph
    with st.sidebar:
        help = (
            "D − A is the plain one. The normalised one is divided by the degrees, so that hubs "
            "count for less."
        )
        kind = choice(
            "Laplacian",
            _LAPLACIANS,
            id="Laplacian",
            key="laplacian",
            format_func=_LAPLACIANS.get,
            help=help,
        )
        # A link to a path that names none is of version 1, where it meant D − A.
        if workspace.document.catalogue_name == "path":
            shown_controls().values["Laplacian"] = str(kind)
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


def _say_scope(eigen: Eigenvectors) -> None:
    """Say what is left out."""
    said = partial_note(eigen.spectrum, f"its {eigen.part.node_count:,}")
    if eigen.part is not eigen.graph:
        size = counted(eigen.part.node_count, "node")
        said += f" Only the largest of {len(eigen.graph.components):,} components is used ({size})."
    slot = st.empty()
    if said:
        slot.caption(explained(said))
