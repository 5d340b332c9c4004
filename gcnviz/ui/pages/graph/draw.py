"""Drawing and painting the graph, beside its matrices."""

import numpy as np
import streamlit as st

from gcnviz.figures.numbers import rounded
from gcnviz.figures.scene import ByClass, ByValue, Drawing, Marks, Panel, Scene
from gcnviz.figures.spectral import matrices
from gcnviz.graphs import edits
from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Graph
from gcnviz.settings import Laplacian
from gcnviz.spectral.laplacian import laplacian
from gcnviz.ui.components.editor import MOST_EDGES, MOST_NODES, editor, is_editable
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.components.stage import stage
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import shown_facts
from gcnviz.ui.session.workspace import Workspace


def render(workspace: Workspace) -> None:
    graph = workspace.graph
    _reading_notes(graph)
    purpose = " to draw on" if is_editable(graph) else ""
    has_matrices = graph.node_count <= matrices.MOST_NODES_FOR_MATRICES
    tables = "beside its adjacency, a table in which blue marks the links."
    if has_matrices:
        tables = (
            "beside its tables. In the adjacency, a red square is a link. "
            "The Laplacian is the degrees less the adjacency."
        )
    lead("L = D - A", f"A graph of {workspace.subject}{purpose}, {tables}")
    if graph.node_count:
        degree = rounded(graph.degrees[workspace.selected_node or 0], 6)
        shown_facts().add(lambda: {"degree": degree})
    picture, numbers = st.columns([3, 2])
    with picture:
        if is_editable(graph):
            editor(workspace)
        else:
            _large_graph(workspace)
    with numbers:
        if not has_matrices:
            plot(matrices.sparsity(graph), "sparsity", 440)
            st.caption("D is diagonal, so L has this same pattern and the diagonal.")
        elif graph.node_count:
            _matrices(graph)
        else:
            st.caption("D, A and L appear here as you draw.")


def _matrices(graph: Graph) -> None:
    left, right = st.columns(2, gap="xsmall")
    with left:
        plot(matrices.matrix(np.diag(graph.degrees), graph.names, "D, degrees"), "D", 250)
    with right:
        plot(matrices.matrix(graph.adjacency.toarray(), graph.names, "A, adjacency"), "A", 250)
    entries = laplacian(graph, Laplacian.COMBINATORIAL).toarray()
    plot(matrices.matrix(entries, graph.names, "L = D − A, Laplacian", large=True), "L", 325)


def _large_graph(workspace: Workspace) -> None:
    graph, name = workspace.graph, workspace.viewpoint.selected
    classes = classes_of(graph.nodes, workspace.target)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = st.selectbox(
            "Class",
            classes.names,
            None,
            placeholder="Choose or type a class",
            accept_new_options=True,
            label_visibility="collapsed",
        )
        is_ready = bool(label) and name in graph.nodes.index
        if st.button("Paint the selected node", disabled=not is_ready) and name:
            workspace.edit(edits.paint(graph, name, label, workspace.target))
            st.rerun()
        st.button("Undo", on_click=workspace.undo, disabled=not workspace.library.can_undo)
        st.button("Blank", on_click=workspace.start_blank)
    painted = Marks("painted", graph.nodes.index.get_indexer(graph.painted_in(workspace.target)))
    note = f"drawing by hand is for up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges"
    paint: ByClass | ByValue = ByClass.of("class", classes)
    if not classes.names and graph.numeric_target:
        values = graph.nodes[graph.numeric_target].to_numpy()
        paint = ByValue.of(graph.numeric_target, values, centre=np.nanmean(values))
    panel = Panel(
        paint.label.capitalize(),
        Drawing.of(graph),
        paint,
        note,
        rings=painted if len(painted.nodes) else None,
    )
    stage(workspace.viewpoint, Scene((panel,)), "graph")


def _reading_notes(graph: Graph) -> None:
    if graph.notes:
        with st.sidebar.expander("How it was read", expanded=True):
            for note in graph.notes:
                st.caption(plain(note))
