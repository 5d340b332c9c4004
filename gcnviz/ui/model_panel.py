"""The model's settings in the sidebar, and the run that they describe."""

import streamlit as st

from gcnviz.figures.embeddings import RunScenes
from gcnviz.graphs.columns import class_columns
from gcnviz.graphs.graph import Graph, GraphSet
from gcnviz.graphs.layout import positions_of
from gcnviz.settings import Model
from gcnviz.training.player import Player
from gcnviz.ui.controls import settings_widgets
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

_FOLDED = ("activation", "embedding", "dropout", "weight_decay", "epochs", "patience", "seed")


def model_panel(workspace: Workspace) -> None:
    def show(*names: str) -> None:
        workspace.settings = settings_widgets(workspace.settings, names, workspace.revision)

    is_set = isinstance(workspace.data, GraphSet)
    with st.sidebar:
        show("model")
        if workspace.settings.model is Model.CHEBYSHEV:
            show("order")
        show("layers", "hidden", "pooling" if is_set else "labels_per_class")
        with st.expander("More settings"):
            if isinstance(workspace.data, Graph):
                _target(workspace)
                show("head", "normalize_features")
            show("learning_rate", *_FOLDED)


def _target(workspace: Workspace) -> None:
    columns = class_columns(workspace.graph)
    if len(columns) < 2 and workspace.target in columns:
        return
    index = columns.index(workspace.target) if workspace.target in columns else None
    key = f"target {workspace.revision} {columns}"
    column = st.selectbox("Target", columns, index, key=key, help="The column to predict.")
    if column is not None:
        target = "" if column == workspace.graph.target else column
        workspace.settings = workspace.settings.updated({"target": target})


def current_run(workspace: Workspace) -> tuple[Player, RunScenes]:
    """Return the run that Train and Layers share, and what draws it."""
    data, settings = workspace.data, workspace.settings
    with st.spinner("Building the model…"):
        player = workspace.runs.training("train", data, settings)
        version = (player, positions_of(workspace.graph).tobytes())
        return player, kept("run scenes", lambda: RunScenes(data, settings), version)
