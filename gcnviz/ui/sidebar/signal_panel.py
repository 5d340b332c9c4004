"""Choosing a signal in the sidebar. Spectrum and Filters share the choice."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from scipy.sparse import csr_array

from gcnviz.graphs.columns import classes_of
from gcnviz.graphs.graph import Floats, Graph, Integers
from gcnviz.project.packed import packed_signs, unpacked_signs
from gcnviz.spectral import signals
from gcnviz.spectral.signals import Signal
from gcnviz.ui.components.controls import choice, choice_from_data, linked, slider, tabs
from gcnviz.ui.components.stage import FOCUS, SELECT, Pointer
from gcnviz.ui.session.state import shown_controls
from gcnviz.ui.session.workspace import Workspace

IMPULSE, PAINTED, NOISE, SMOOTH = "impulse", "painted by hand", "noise", "smooth field"
FEATURE, CLASS, PICTURE = "feature", "class", "picture"
_BRUSHES = {"+1": 1, "0": 0, "−1": -1}


def choose_signal(
    workspace: Workspace, key: str = "signal", default: str = IMPULSE
) -> tuple[Signal, Pointer]:
    """Return the signal, and what pointing at a node does to it."""
    graph = workspace.graph
    classes = classes_of(graph.nodes, workspace.target)
    columns = [name for name in graph.feature_columns if graph.nodes[name].dtype.kind in "fi"]
    offered = {
        PICTURE: columns == ["noisy_brightness"],
        default: True,
        **dict.fromkeys([IMPULSE, PAINTED, NOISE, SMOOTH], True),
        FEATURE: bool(columns) or graph.features is not None,
        CLASS: bool(classes.names),
    }
    kinds = [kind for kind, is_offered in offered.items() if is_offered]
    with st.sidebar:
        kind = choice("Signal", kinds, id="Signal", key=f"{key} from {kinds[0]}")
        if kind == IMPULSE:
            return _impulse(graph, workspace.selected_node), FOCUS
        if kind == PAINTED:
            return _painted(graph, workspace.painted_signal)
        if kind == NOISE:
            values, note = signals.noise(graph), "standard normal"
        elif kind == SMOOTH:
            values, note = signals.smooth_field(graph), "blurred noise"
        elif kind == CLASS:
            name = choice_from_data("Class", classes.names, id="Class", key=f"{key} class")
            is_member = classes.codes == classes.names.index(name)
            values, note = is_member.astype(float), f"1 in {name}"
        elif columns:
            note = columns[0]
            if kind != PICTURE:
                note = choice_from_data("Column", columns, id="Column", key=f"{key} column")
            values = graph.nodes[note].fillna(0).to_numpy(dtype=float)
        else:
            values, note = _matrix_column(graph.features)
    return Signal(values, note), SELECT


def _impulse(graph: Graph, selected: int | None) -> Signal:
    centre = signals.telling_node(graph) if selected is None else selected
    note = f"1 on node {graph.names[centre]}; click to move it"
    return Signal(signals.impulse(graph, centre), note, centre)


def _matrix_column(features: csr_array) -> tuple[Floats, str]:
    last, commonest = features.shape[1] - 1, int(abs(features).sum(axis=0).argmax())
    column = slider("Feature", 0, last, commonest, id="Feature", key=f"feature of {last}")
    return features[:, [column]].toarray()[:, 0].astype(float), f"feature {column}"


def _painted(graph: Graph, strokes: dict[str, int]) -> tuple[Signal, Pointer]:
    """`strokes` has the sign of each painted node, by its name."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        brush = tabs("Brush", _BRUSHES, id="Brush", key="brush", label_visibility="visible")
        st.button("Clear", on_click=strokes.clear)

    def paint(names: Iterable[str], sign: int) -> None:
        for name in names:
            strokes.pop(name, None)
            if sign:
                strokes[name] = sign

    def parse(word: str) -> dict[str, int]:
        signs = unpacked_signs(word, graph.node_count)
        return {graph.names[node]: int(signs[node]) for node in np.flatnonzero(signs)}

    def as_signs(painted: dict[str, int]) -> Integers:
        return np.asarray(pd.Series(painted, dtype=int).reindex(graph.nodes.index, fill_value=0))

    shown_controls().naming_data.add("Painted")
    asked = linked(
        dict(strokes), {}, parse, lambda each: packed_signs(as_signs(each)), id="Painted"
    )
    if asked != strokes:
        strokes.clear()
        strokes.update(asked)
    signal = Signal(as_signs(strokes).astype(float), "drag over nodes to paint")
    return signal, Pointer("brush", partial(paint, sign=_BRUSHES[brush]))
