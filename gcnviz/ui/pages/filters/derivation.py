"""From the exact filter to the GCN layer, one step at a time."""

import streamlit as st

from gcnviz.figures.scene import Drawing
from gcnviz.figures.spectral.derivation import MOST_LAYERS, step_scene
from gcnviz.settings.models import Model
from gcnviz.spectral.derivation import (
    RENORMALIZED,
    SINGLE_PARAMETER,
    STEP_NAMES,
    derivation,
)
from gcnviz.spectral.filtering import REFERENCE_ORDER, filter_interval
from gcnviz.ui.components.controls import button, slider, tabs
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import stage
from gcnviz.ui.session.state import course, widget_value
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.kernel_panel import choose_kernel, choose_order
from gcnviz.ui.sidebar.signal_panel import choose_signal
from gcnviz.ui.sidebar.spectra import partial_note, solve

_TRAINING = "Trains a network of these layers, with the depth and width set on the Train page."


def render(workspace: Workspace) -> None:
    graph = workspace.graph
    spectrum = solve(graph)
    with st.sidebar:
        depth = slider(
            "Depth",
            1,
            MOST_LAYERS,
            1,
            id="Depth",
            key="depth",
        )
    order = choose_order()
    kernel = choose_kernel(workspace.handwork, filter_interval(spectrum.values[-1]))
    if widget_value("step") in (SINGLE_PARAMETER, RENORMALIZED):
        st.sidebar.caption("This step has no freedom left to follow K or the kernel.")
    signal, pointer = choose_signal(workspace)
    if not spectrum.is_complete:
        st.sidebar.caption(
            f"{partial_note(spectrum)} “Exact” is Chebyshev at K = {REFERENCE_ORDER}."
        )
    steps = derivation(graph, spectrum, kernel.response, order)

    story = st.container()
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        numbered = {name: f"{k} · {name}" for k, name in enumerate(STEP_NAMES, 1)}
        name = tabs("Step", STEP_NAMES, id="Step", key="step", format_func=numbered.get)
        step = steps[name]
        button(
            "Train this model",
            type="primary",
            disabled=step.model is None,
            help=_TRAINING,
            on_click=_train,
            args=(workspace, step.model, order),
            is_movable=False,
        )
    with story:
        lead(
            step.formula,
            f"From a filter to a GCN layer in five steps, on the {workspace.subject}. {step.story}",
        )
    scene = step_scene(Drawing.of(graph), signal, steps, name, depth)
    stage(workspace.viewpoint, scene, "derivation", pointer=pointer)


def _train(workspace: Workspace, model: Model, order: int) -> None:
    workspace.configure({"model": model.name})
    if "order" in model.own_settings:
        workspace.configure({"order": order})
    if workspace.document.recording:
        workspace.leave_recording()
    course().start_on("train", {})
