"""Why an image's stencil has nowhere to go on a graph."""

from functools import cache, lru_cache, partial

import streamlit as st

from gcnviz.analysis.demonstrations.stencil import stencil_fits
from gcnviz.figures.spectral import stencil
from gcnviz.graphs.generators import pixel_grid
from gcnviz.graphs.graph import Graph
from gcnviz.sources.source import Source
from gcnviz.ui.components.controls import linked, one_of
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import FOCUS, Pointer, stage
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace

_SIDE, _MOST_NODES = 7, 300
_fits = lru_cache(maxsize=8)(stencil_fits)


def render(workspace: Workspace) -> None:
    lead(
        r"y_{i,j} = \textstyle\sum_{a,b} w_{a,b}\, x_{i+a,\,j+b}",
        "A convolution slides a 3 × 3 stencil over an image's pixels. "
        "Click a node on each side, to see whether a graph has places for it too.",
        help="It fits a node that, with its neighbours, is wired as a 3 × 3 block of pixels.",
    )
    left, right = st.columns(2)
    with left:
        pixel, pointer = _own_choice(_grid(), _SIDE**2 // 2, "Pixel")
        stage(
            workspace.viewpoint,
            stencil.on_grid(_grid(), pixel, _fits(_grid())),
            "grid",
            None,
            pointer,
        )
    with right:
        graph, title, pointer = workspace.graph, "Your graph", FOCUS
        if unfit := _why_unfit(graph):
            graph, title = _karate(), f"Karate, as yours {unfit}"
            node, pointer = _own_choice(graph, int(graph.degrees.argmax()), "Node of karate")
        elif (selected := workspace.selected_node) is not None:
            node = selected
        else:
            node = int(graph.degrees.argmax())
        scene = stencil.on_graph(graph, node, _fits(graph), title)
        stage(workspace.viewpoint, scene, "irregular", None, pointer)


def _why_unfit(graph: Graph) -> str:
    if not graph.ties.edge_count:
        return "has no edges yet"
    if graph.node_count > _MOST_NODES:
        return "is too large"
    return "is a grid in places" if len(_fits(graph)) else ""


def _own_choice(graph: Graph, start: int, id: str) -> tuple[int, Pointer]:
    """The node that was clicked in a graph that is not the open one, whose selection is its own."""
    chosen: dict[str, str] = remembered("stencil nodes", dict)
    first, parse = graph.names[start], partial(one_of, id, graph.names)
    chosen[id] = linked(chosen.get(id, first), first, parse, id=id)
    return graph.names.index(chosen[id]), Pointer(
        "pick", lambda names: chosen.update({id: names[0]})
    )


@cache
def _grid() -> Graph:
    return pixel_grid(_SIDE)


def _karate() -> Graph:
    graph = Document.of(Source("karate"), None).data
    assert isinstance(graph, Graph)
    return graph
