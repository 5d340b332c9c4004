"""Layers: what did each layer do?"""

import streamlit as st

from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.ui.components.controls import View, choose_view
from gcnviz.ui.components.text import plain
from gcnviz.ui.pages.layers import look, measure, one_node
from gcnviz.ui.pages.layers.inspected_run import InspectedRun
from gcnviz.ui.session.state import widget_value
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.model_panel import current_run, model_panel
from gcnviz.ui.sidebar.saving import export_panel

_VIEWS = (
    View(id="Embeddings", label="Embeddings", render=look.embeddings),
    View(id="Units", label="Units", render=look.units),
    View(id="Arithmetic", label="Arithmetic", render=one_node.arithmetic),
    View(id="Nearest", label="Nearest", render=one_node.nearest),
    View(id="Influence", label="Influence", render=one_node.influence),
    View(id="What if", label="What if", render=one_node.what_if),
    View(id="Smoothing", label="Smoothing", render=measure.smoothing),
    View(id="Frequencies", label="Frequencies", render=measure.frequencies),
    View(id="Mistakes", label="Mistakes", render=measure.mistakes),
)


def render(workspace: Workspace) -> None:
    controls, model, files = (st.sidebar.container() for _ in range(3))
    with files:
        exports = st.expander("Export")
        if isinstance(workspace.data, Graph):
            _own_embeddings(workspace)
    model_panel(workspace, model)
    inspected = InspectedRun(*current_run(workspace), workspace.viewpoint, controls)
    with exports:
        export_panel(workspace.document, inspected.player, workspace.notices)
    if inspected.run.is_recorded:
        for note in inspected.run.problem.notes:
            model.caption(plain(note))
    views = [view for view in _VIEWS if _can_show(view, inspected)]
    choose_view(views, "layers view").render(inspected)


def _can_show(view: View[InspectedRun], inspected: InspectedRun) -> bool:
    run = inspected.run
    if not isinstance(inspected.scenes.data, Graph):
        return view.render is look.embeddings
    if view.render in (one_node.arithmetic, one_node.influence, one_node.what_if):
        return not run.is_recorded
    if view.render is measure.mistakes:
        has_output = run.problem.pairs is None and run.snapshots[-1].output.size > 0
        return has_output and len(run.problem.split.scored) > 0
    return True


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
