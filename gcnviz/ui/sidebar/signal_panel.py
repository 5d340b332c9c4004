"""Choosing a signal in the sidebar. Spectrum and Filters share the choice."""

import numpy as np
import pandas as pd
import streamlit as st
from scipy.sparse import csr_array

from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral import signals
from gcnviz.spectral.signals import Signal
from gcnviz.ui.components.controls import choice, choice_from_data, slider
from gcnviz.ui.components.stage import Pointer
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace

IMPULSE, PAINTED, NOISE, SMOOTH = "impulse", "painted by hand", "noise", "smooth field"
FEATURE, CLASS, PICTURE = "feature", "class", "picture"
_BRUSHES = {"+1": 1.0, "0": 0.0, "−1": -1.0}


def choose_signal(
    workspace: Workspace, key: str = "signal", default: str = IMPULSE
) -> tuple[Signal, Pointer | None]:
    """Return the signal, and while it is painted by hand, the brush for the stage."""
    graph, selected = workspace.graph, workspace.selected_node
    centre = signals.telling_node(graph) if selected is None else selected
    classes = classes_of(graph.nodes, workspace.target)
    columns = [name for name in graph.feature_columns if graph.nodes[name].dtype.kind in "fi"]
    offered = {
        PICTURE: workspace.document.family == "image",
        default: True,
        **dict.fromkeys([IMPULSE, PAINTED, NOISE, SMOOTH], True),
        FEATURE: bool(columns) or graph.features is not None,
        CLASS: bool(classes.names),
    }
    kinds, brush = [kind for kind, is_offered in offered.items() if is_offered], None
    with st.sidebar:
        kind = choice("Signal", kinds, id="Signal", key=f"{key} from {kinds[0]}")
        if kind == IMPULSE:
            values = signals.impulse(graph, centre)
            note = f"1 on node {graph.names[centre]}; click to move it"
        elif kind == PAINTED:
            (values, brush), note = (
                _painted(graph, workspace.document.family),
                "drag over nodes to paint",
            )
        elif kind == NOISE:
            values, note = signals.noise(graph), "standard normal"
        elif kind == SMOOTH:
            values, note = signals.smooth_field(graph), "blurred noise"
        elif kind == CLASS:
            name = choice_from_data("Class", classes.names, id="Class", key=f"{key} class")
            is_member = classes.codes == classes.names.index(name)
            values, note = is_member.astype(float), f"1 in {name}"
        elif columns:
            note = "brightness"
            if kind != PICTURE:
                note = choice_from_data("Column", columns, id="Column", key=f"{key} column")
            values = graph.nodes[note].fillna(0).to_numpy(dtype=float)
        else:
            values, note = _matrix_column(graph.features)
    return Signal(values, note, centre), brush


def _matrix_column(features: csr_array) -> tuple[Floats, str]:
    last, commonest = features.shape[1] - 1, int(abs(features).sum(axis=0).argmax())
    column = slider("Feature", 0, last, commonest, id="Feature", key=f"feature of {last}")
    return features[:, [column]].toarray()[:, 0].astype(float), f"feature {column}"


def _painted(graph: Graph, family: str) -> tuple[Floats, Pointer]:
    strokes: dict[str, float] = remembered("painted signal", dict, family)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        brush = st.segmented_control("Brush", list(_BRUSHES), default="+1", required=True)
        st.button("Clear", on_click=strokes.clear)

    def receive(names: list[str]) -> None:
        strokes.update(dict.fromkeys(names, _BRUSHES[brush]))

    values = pd.Series(strokes, dtype=float).reindex(graph.nodes.index, fill_value=0)
    return np.asarray(values), Pointer(receive, is_brush=True)
