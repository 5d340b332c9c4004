"""torch learns a filter's coefficients, live, from a noisy and a clean signal."""

import streamlit as st

from gcnviz.figures.scene import Drawing
from gcnviz.figures.spectral.fitting import FitScenes
from gcnviz.graphs.graph import digest
from gcnviz.settings import Settings
from gcnviz.spectral.filtering import filter_interval
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.signals import noisy_copies
from gcnviz.training.tasks.filter_fit import FilterFit
from gcnviz.training.trainer import Trainer
from gcnviz.ui.components.controls import slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.session.training.runs import Wanted
from gcnviz.ui.session.workspace import Workspace
from gcnviz.ui.sidebar.kernel_panel import choose_order
from gcnviz.ui.sidebar.signal_panel import SMOOTH, choose_signal
from gcnviz.ui.sidebar.spectra import solve

_SETTINGS = Settings(learning_rate=0.015, weight_decay=0, epochs=200)


def render(workspace: Workspace) -> None:
    graph = workspace.graph
    frequencies = solve(graph).values
    top = filter_interval(frequencies[-1])
    order, (signal, pointer) = choose_order(), choose_signal(workspace, "clean signal", SMOOTH)
    with st.sidebar:
        level = slider(
            "Noise",
            0.0,
            2.0,
            0.7,
            id="Noise",
            key="noise",
            step=0.1,
            help="At 1 it is as strong as the signal.",
        )
    lead(
        r"\min_\theta \|\textstyle\sum_k \theta_k T_k(\tilde L)\, x_{\text{noisy}}"
        r" - x_{\text{clean}}\|^2",
        f"A filter learns to take the noise out of a signal on the {workspace.subject}, "
        "by gradient descent, as a network would. Press Play.",
    )

    clean, noisy = signal.values, noisy_copies(signal.values, level)

    def build() -> Trainer:
        return Trainer(lambda _: FilterFit(laplacian(graph), top, order, noisy, clean), _SETTINGS)

    wanted = Wanted("fit", workspace.document, graph, _SETTINGS, build, digest(order, noisy))
    player = workspace.runs.player([wanted])
    scenes = FitScenes(Drawing.of(graph), clean, signal.note, noisy[:, 0], frequencies, top)
    live_stage(workspace.viewpoint, player, scenes, "fit", pointer)
