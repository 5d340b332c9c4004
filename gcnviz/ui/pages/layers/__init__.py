"""Layers: what did each layer do?"""

from functools import partial

import streamlit as st

from gcnviz.figures.layers.own_values import DRAWN
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.training.details import Detail
from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.components.frame import folded
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.text import plain
from gcnviz.ui.pages.layers import depth, look, one_graph, one_node, recorded
from gcnviz.ui.pages.layers.inspection import Inspection
from gcnviz.ui.session.state import pending_controls, widget_value
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.model_panel import model_panel
from gcnviz.ui.sidebar.saving import EXPORTED, export_panel

_VIEWS = (
    View(id="Embeddings", label="Embeddings", render=look.embeddings),
    View(id="Units", label="Units", render=look.units),
    View(id="Arithmetic", label="Arithmetic", render=one_node.arithmetic),
    View(id="Why this answer?", label="Why this answer?", render=one_node.why_this_answer),
    View(id="Depth", label="Depth", render=depth.render),
)
_OF_A_SET = (
    View(id="Embeddings", label="Embeddings", render=look.embeddings),
    View(id="Why this answer?", label="Why this answer?", render=one_graph.why_this_answer),
)
_OF_A_RECORDING = {
    "Arithmetic": View(id="Arithmetic", label="Attention", render=recorded.attention),
    "Why this answer?": View(
        id="Why this answer?", label="Why this answer?", render=recorded.values
    ),
}


def render(workspace: Workspace) -> None:
    controls, model, files = (st.sidebar.container() for _ in range(3))
    model_panel(workspace, model)
    shown = ShownRuns.of(workspace)
    with files:
        fill = partial(export_panel, shown)
        is_linked = EXPORTED in pending_controls().values
        is_exporting = folded("Export", "export", fill, is_needed=is_linked)
        if isinstance(workspace.data, Graph):
            _own_embeddings(workspace)
    if shown.run.is_recorded:
        for note in shown.run.problem.notes:
            model.caption(plain(note))
    choose_view(_views_of(shown), "layers view").render(Inspection(shown, controls, is_exporting))


def _views_of(shown: ShownRuns) -> list[View[Inspection]]:
    views = list(_OF_A_SET if shown.workspace.has_set_open else _VIEWS)
    if not shown.run.is_recorded:
        return views
    kinds = {kind for kind, _ in shown.run.details}
    has = {"Arithmetic": Detail.ATTENTION in kinds, "Why this answer?": kinds.intersection(DRAWN)}
    return [_OF_A_RECORDING.get(view.id, view) for view in views if has.get(view.id, True)]


def _own_embeddings(workspace: Workspace) -> None:
    key = f"embedding files {workspace.library.revision}"

    def receive() -> None:
        if uploads := widget_value(key):
            with workspace.notices.attempt(workspace.library.reset_widgets):
                workspace.open_embeddings([File(each.name, each.getvalue()) for each in uploads])

    with st.expander("Your own embeddings"):
        st.file_uploader(
            "A .npy array or a table with node names; each file is one layer",
            accept_multiple_files=True,
            key=key,
            on_change=receive,
        )
