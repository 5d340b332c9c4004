"""Train: what happens while the network learns?"""

import streamlit as st

from gcnviz.graphs.graph import GraphSet
from gcnviz.settings import Activation, Settings
from gcnviz.spectral.propagation import RULES
from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.controls import lead
from gcnviz.ui.messages import plain
from gcnviz.ui.model_panel import current_run, model_panel
from gcnviz.ui.workspace import Workspace

_ACTIVATIONS = {Activation.RELU: r"\mathrm{ReLU}", Activation.TANH: r"\tanh", Activation.NONE: ""}


def render(workspace: Workspace) -> None:
    model_panel(workspace)
    player, scenes = current_run(workspace)
    problem = player.runs[0].problem

    labelled = len(problem.split.train)
    if isinstance(workspace.data, GraphSet):
        story = f"Each point is a whole graph, pooled into one vector; {labelled:,} of them train."
    else:
        story = (
            f"The loss sees {labelled:,} labelled nodes; the edges carry the lesson to the rest."
        )
    with st.container():
        lead(_layer_formula(workspace.settings), story)
        for note in problem.notes:
            st.caption(plain(note))
    live_stage(workspace, player, lambda runs, epoch: scenes.training(runs[0], epoch), "train")


def _layer_formula(settings: Settings) -> str:
    return rf"H' = {_ACTIVATIONS[settings.activation]}({RULES[settings.model].formula})"
