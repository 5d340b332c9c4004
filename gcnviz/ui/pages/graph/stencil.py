"""Why an image's stencil has nowhere to go on a graph."""

from functools import cache, lru_cache

import streamlit as st

from gcnviz.analysis.stencil import stencil_fits
from gcnviz.figures.spectral import stencil
from gcnviz.graphs.generators import pixel_grid
from gcnviz.graphs.graph import Graph
from gcnviz.sources.source import Source
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import Pointer, stage
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace

_SIDE, _MOST_NODES = 7, 300
_fits = lru_cache(maxsize=8)(stencil_fits)


def render(workspace: Workspace) -> None:
    lead(
        r"y_{i,j} = \textstyle\sum_{a,b} w_{a,b}\, x_{i+a,\,j+b}",
        "A 3 × 3 stencil has weights for “above” and “left”. A graph has neither. Click a node.",
        help="It fits a node that, with its neighbours, is wired as a 3 × 3 block of pixels.",
    )
    left, right = st.columns(2)
    with left:
        pixel = remembered("stencil pixel", lambda: [str(_SIDE**2 // 2)])
        scene = stencil.on_grid(_grid(), int(pixel[-1]), _fits(_grid()))
        stage(workspace.viewpoint, scene, "grid", pointer=Pointer(pixel.extend))
    with right:
        graph, title = workspace.graph, "Your graph"
        if not 1 < graph.node_count <= _MOST_NODES or len(_fits(graph)):
            graph, title = _karate(), "Karate, as yours is too large or too regular"
        names, name = graph.names, workspace.viewpoint.selected
        node = names.index(name) if name in names else int(graph.degrees.argmax())
        stage(workspace.viewpoint, stencil.on_graph(graph, node, _fits(graph), title), "irregular")


@cache
def _grid() -> Graph:
    return pixel_grid(_SIDE)


def _karate() -> Graph:
    """Stands in for an open graph that is itself a grid, or too large to see neighbours in."""
    graph = Document.of(Source("karate"), None).data
    assert isinstance(graph, Graph)
    return graph
