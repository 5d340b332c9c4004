"""Spectra for the pages: shared by all visitors, and whole where that is quick or asked for."""

import time
from dataclasses import replace
from typing import Any

import streamlit as st

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.settings import Laplacian
from gcnviz.spectral.density import eigenvalue_histogram
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import Spectrum, both_ends, informative_ends
from gcnviz.ui.components.controls import toggle

PAIRS_AT_EACH_END = 32
_ALWAYS_WHOLE, _WHOLE_IF_ASKED, _SOLVED_UNASKED = 1200, 4000, 30_000
_BY_STRUCTURE: dict[Any, Any] = {Graph: lambda graph: graph.structure_key}


def solve(graph: Graph, kind: Laplacian | None = None) -> Spectrum:
    """Return the spectrum, with a switch in the sidebar where more of it is a matter of waiting.

    Without a `kind` it is for filtering: normalised, and if partial then of the largest component.
    """
    count = graph.node_count
    if not count:
        raise UserError("The graph has no nodes yet; draw some on the Graph page, or pick a graph.")
    is_whole = count <= _ALWAYS_WHOLE
    if _ALWAYS_WHOLE < count <= _WHOLE_IF_ASKED:
        help, key = "Finding every one takes some seconds.", f"whole {graph.structure_key}"
        with st.sidebar:
            is_whole = toggle("Whole spectrum", False, id="Whole spectrum", key=key, help=help)
    elif count > _SOLVED_UNASKED:
        label, key = "Compute the spectrum", f"compute {graph.structure_key}"
        with st.sidebar:
            is_asked = toggle(label, False, id="Compute the spectrum", key=key)
        if not is_asked:
            raise UserError(
                f"The eigenvectors of {count:,} nodes can take a minute; "
                f"switch on “{label}” in the sidebar, and off again to cancel."
            )
        st.empty()  # That request would otherwise stay on the screen, under the spinner.
    return _solve(graph, kind, count if is_whole else PAIRS_AT_EACH_END)


def whole_if_quick(graph: Graph) -> Spectrum | None:
    return _solve(graph, None, graph.node_count) if graph.node_count <= _ALWAYS_WHOLE else None


def partial_note(spectrum: Spectrum, whose: str = "the largest component") -> str:
    if spectrum.is_complete:
        return ""
    return (
        f"This is part of the spectrum: the lowest and highest {PAIRS_AT_EACH_END} "
        f"pairs of {whose}."
    )


def _solve(graph: Graph, kind: Laplacian | None, count: int) -> Spectrum:
    if kind is None and count < graph.node_count and len(graph.components) > 1:
        return _of_largest_component(graph, count)
    return _ends(graph, kind or Laplacian.NORMALIZED, count)


@st.cache_resource(max_entries=4, hash_funcs=_BY_STRUCTURE, show_spinner=False)
def _of_largest_component(graph: Graph, count: int) -> Spectrum:
    part = _ends(graph.subgraph(graph.components[0]), Laplacian.NORMALIZED, count)
    return informative_ends(graph, part)


@st.cache_resource(
    max_entries=8, hash_funcs=_BY_STRUCTURE, show_spinner="Finding eigenvectors…", show_time=True
)
def _ends(graph: Graph, kind: Laplacian, count: int) -> Spectrum:
    start = time.perf_counter()
    return replace(both_ends(graph, count, kind), seconds=time.perf_counter() - start)


@st.cache_resource(max_entries=12, hash_funcs=_BY_STRUCTURE, show_spinner="Estimating the density…")
def density(graph: Graph, kind: Laplacian, lambda_max: float) -> Floats:
    return eigenvalue_histogram(laplacian(graph, kind), lambda_max)
