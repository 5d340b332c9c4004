"""Layers: what did each layer do?"""

from functools import partial

import streamlit as st

from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.components.frame import folded
from gcnviz.ui.components.shown_runs import ShownRuns
from gcnviz.ui.components.text import plain
from gcnviz.ui.pages.layers import depth, look, one_node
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
    views = [view for view in _VIEWS if _can_show(view, shown)]
    choose_view(views, "layers view").render(Inspection(shown, controls, is_exporting))


def _can_show(view: View[Inspection], shown: ShownRuns) -> bool:
    if shown.workspace.has_set_open:
        return view.render is look.embeddings
    needs_a_model = view.render in (one_node.arithmetic, one_node.why_this_answer)
    return not (needs_a_model and shown.run.is_recorded)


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
