"""Choosing a signal in the sidebar. Spectrum and Filters share the choice."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Floats, Graph
from gcnviz.spectral import signals
from gcnviz.ui.components.stage import Pointer
from gcnviz.ui.controls import choice, slider
from gcnviz.ui.state import kept
from gcnviz.ui.workspace import Workspace

IMPULSE, PAINTED, NOISE, SMOOTH, FEATURE, CLASS, PICTURE = (
    "impulse",
    "painted by hand",
    "noise",
    "smooth field",
    "feature",
    "class",
    "picture",
)
_BRUSHES = {"+1": 1.0, "0": 0.0, "−1": -1.0}


@dataclass(frozen=True, eq=False)
class Signal:
    """`centre` is the clicked node, or a stand-in for it. `pointer` is set while painting."""

    kind: str
    values: Floats
    note: str
    centre: int
    pointer: Pointer | None = None


def choose_signal(workspace: Workspace, key: str = "signal", default: str = IMPULSE) -> Signal:
    graph, selected = workspace.graph, workspace.selected_node
    centre = signals.telling_node(graph) if selected is None else selected
    classes = classes_of(graph.nodes, workspace.target)
    columns = [name for name in graph.feature_columns if graph.nodes[name].dtype.kind in "fi"]
    offered = {
        PICTURE: workspace.document.catalogue_name == "image",
        default: True,
        **dict.fromkeys([IMPULSE, PAINTED, NOISE, SMOOTH], True),
        FEATURE: bool(columns) or graph.features is not None,
        CLASS: bool(classes.names),
    }
    kinds = [kind for kind, is_offered in offered.items() if is_offered]
    with st.sidebar:
        kind = choice("Signal", kinds, f"{key} {kinds[0]}")
        if kind == IMPULSE:
            note = f"1 on node {graph.names[centre]}; click to move it"
            return Signal(kind, signals.impulse(graph, centre), note, centre)
        if kind == PAINTED:
            return _painted(workspace, centre)
        if kind == CLASS:
            name = choice("Class", classes.names, f"{key} class")
            values = (classes.codes == classes.names.index(name)).astype(float)
            return Signal(kind, values, f"1 in class {name}", centre)
        if kind == NOISE:
            return Signal(kind, signals.noise(graph), "standard normal", centre)
        if kind == SMOOTH:
            return Signal(kind, signals.smooth_field(graph), "blurred noise", centre)
        if columns:
            name = columns[0] if kind == PICTURE else choice("Column", columns, f"{key} column")
            return Signal(kind, graph.nodes[name].fillna(0).to_numpy(dtype=float), name, centre)
        return _matrix_column(graph, centre)


def _matrix_column(graph: Graph, centre: int) -> Signal:
    features = graph.features
    assert features is not None
    last, commonest = features.shape[1] - 1, int(abs(features).sum(axis=0).argmax())
    column = slider("Feature", 0, last, commonest, f"feature of {last}")
    values = features[:, [column]].toarray()[:, 0].astype(float)
    return Signal(FEATURE, values, f"feature {column}", centre)


def _painted(workspace: Workspace, centre: int) -> Signal:
    strokes: dict[str, float] = kept("painted signal", dict, workspace.document.title)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        brush = st.segmented_control("Brush", list(_BRUSHES), default="+1", required=True)
        st.button("Clear", on_click=strokes.clear)

    def receive(names: list[str]) -> None:
        strokes.update(dict.fromkeys(names, _BRUSHES[brush]))

    values = pd.Series(strokes, dtype=float).reindex(workspace.graph.nodes.index, fill_value=0)
    note = "drag over nodes to paint"
    return Signal(PAINTED, np.asarray(values), note, centre, Pointer(receive, is_brush=True))
