"""Layers: what did each layer do?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.ui.components.controls import view_switch
from gcnviz.ui.components.problems import attempt, plain
from gcnviz.ui.pages.layers import look, measure, one_node
from gcnviz.ui.pages.layers.bench import Bench
from gcnviz.ui.session.state import widget_value
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.model_panel import current_run, model_panel
from gcnviz.ui.sidebar.saving import export_panel


def render(workspace: Workspace) -> None:
    controls, model, files = (st.sidebar.container() for _ in range(3))
    with files:
        exports = st.expander("Export")
        if isinstance(workspace.data, Graph):
            _own_embeddings(workspace)
    model_panel(workspace, model)
    bench = Bench(workspace, *current_run(workspace), controls)
    with exports:
        export_panel(workspace, bench.player)
    for note in bench.run.problem.notes if bench.run.is_recorded else ():
        model.caption(plain(note))
    views = {name: partial(_with_bench, view, bench) for name, view in _views(bench).items()}
    view_switch(views, "layers view", workspace)


def _views(bench: Bench) -> dict[str, Callable[[Bench], None]]:
    """Those that this run has the means for."""
    if not isinstance(bench.workspace.data, Graph):
        return {"Embeddings": look.embeddings}
    run = bench.run
    has_model = not run.is_recorded
    is_scored = (
        run.problem.pairs is None
        and run.snapshots[-1].output.size
        and len(run.problem.split.scored)
    )
    offered = [
        ("Embeddings", look.embeddings, True),
        ("Units", look.units, True),
        ("Arithmetic", one_node.arithmetic, has_model),
        ("Nearest", one_node.nearest, True),
        ("Influence", one_node.influence, has_model),
        ("What if", one_node.what_if, has_model),
        ("Smoothing", measure.smoothing, True),
        ("Frequencies", measure.frequencies, True),
        ("Mistakes", measure.mistakes, bool(is_scored)),
    ]
    return {name: view for name, view, is_offered in offered if is_offered}


def _with_bench(view: Callable[[Bench], None], bench: Bench, _: Workspace) -> None:
    view(bench)


def _own_embeddings(workspace: Workspace) -> None:
    key = f"embedding files {workspace.revision}"

    def receive() -> None:
        if uploads := widget_value(key):
            with attempt(workspace):
                workspace.open_embeddings([File(each.name, each.getvalue()) for each in uploads])

    with st.expander("Your own embeddings"):
        st.file_uploader(
            "A .npy array or a table with node names; each file is one layer",
            accept_multiple_files=True,
            key=key,
            on_change=receive,
        )
