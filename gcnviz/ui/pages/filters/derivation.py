"""From the exact filter to the GCN layer, one step at a time."""

from contextlib import suppress

import numpy as np
import streamlit as st

from gcnviz.errors import UserError
from gcnviz.figures.numbers import rounded
from gcnviz.figures.scene import Drawing, Scene, input_panel, signal_panel
from gcnviz.figures.spectral import filter_plots
from gcnviz.settings.models import Model
from gcnviz.spectral.derivation import (
    RENORMALIZED,
    SINGLE_PARAMETER,
    STEP_NAMES,
    derivation,
    norms_by_layer,
    stack,
)
from gcnviz.spectral.filtering import REFERENCE_ORDER, filter_interval
from gcnviz.ui.components.controls import slider, tabs
from gcnviz.ui.components.frame import lead, plot
from gcnviz.ui.components.stage import stage
from gcnviz.ui.navigation import page_for
from gcnviz.ui.session.state import widget_value
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.kernel_panel import choose_kernel, choose_order
from gcnviz.ui.sidebar.signal_panel import choose_signal
from gcnviz.ui.sidebar.spectra import partial_note, solve
from gcnviz.wording import counted

_MOST_LAYERS = 20
_TRAINING = "Trains a network of these layers, with the depth and width set on the Train page."


def render(workspace: Workspace) -> None:
    graph = workspace.graph
    spectrum = solve(graph)
    with st.sidebar:
        depth = slider(
            "Depth",
            1,
            _MOST_LAYERS,
            1,
            id="Depth",
            key="depth",
            help="How often the step is applied.",
        )
    order, kernel = choose_order(), choose_kernel(filter_interval(spectrum.values[-1]))
    if widget_value("step") in (SINGLE_PARAMETER, RENORMALIZED):
        st.sidebar.caption("This step has no freedom left to follow K or the kernel.")
    signal, pointer = choose_signal(workspace)
    if not spectrum.is_complete:
        st.sidebar.caption(
            f"{partial_note(spectrum)} “Exact” is Chebyshev at K = {REFERENCE_ORDER}."
        )
    steps = derivation(graph, spectrum, kernel.response, order)

    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        numbered = {name: f"{k} · {name}" for k, name in enumerate(STEP_NAMES, 1)}
        name = tabs("Step", STEP_NAMES, id="Step", key="step", format_func=numbered.get)
        step = steps[name]
        if (
            st.button(
                "Train this model", type="primary", disabled=step.model is None, help=_TRAINING
            )
            and step.model
        ):
            _train(workspace, step.model, order)
    lead(step.formula, step.story)

    drawing, output = Drawing.of(graph), stack(step.apply, signal.values, depth)[-1]
    norm = rounded(float(np.linalg.norm(output)))
    note = f"{counted(step.parameters, 'parameter')} a layer; norm {norm}"
    panels = (
        input_panel(drawing, signal),
        signal_panel(f"After {counted(depth, 'layer')}", drawing, output, note),
    )
    facts = {"depth": str(depth), "norm": norm, "parameters": f"{step.parameters:,}"}
    stage(workspace.viewpoint, Scene(panels, columns=2, facts=facts), "derivation", 305, pointer)

    rivals = {"I + S": steps[SINGLE_PARAMETER].apply, "Â": steps[RENORMALIZED].apply}
    response, forward, backward = st.columns([4, 3, 3])
    with response:
        marks = "eigenvalues with self-loops" if name == RENORMALIZED else "eigenvalues"
        plot(
            filter_plots.step_response(step.response, step.frequencies(), depth, marks),
            "step response",
            240,
        )
    with forward:
        sizes = {
            k: norms_by_layer(each, signal.values, _MOST_LAYERS)[0] for k, each in rivals.items()
        }
        plot(filter_plots.growth(sizes, "The signal, by depth", "norm", depth), "forward", 240)
    with backward:
        sizes = {k: norms_by_layer(each, signal.values, depth)[1] for k, each in rivals.items()}
        plot(
            filter_plots.growth(sizes, f"The gradient, at depth {depth}", "gradient norm"),
            "backward",
            240,
        )


def _train(workspace: Workspace, model: Model, order: int) -> None:
    workspace.configure({"model": model.name})
    if "order" in model.own_settings:
        workspace.configure({"order": order})
    if workspace.document.recording:
        workspace.leave_recording()
    # If this graph cannot be trained, the Train page says why.
    with suppress(UserError):
        workspace.training().play()
    st.switch_page(page_for("train", workspace))
