"""The open graph, coarsened by spectral clusters and by DiffPool's link loss."""

from functools import partial

import streamlit as st

from gcnviz.figures.pooling.coarsening import CoarseningScenes
from gcnviz.graphs.columns import classes_of
from gcnviz.spectral.clusters import spectral_clusters
from gcnviz.training.tasks.coarsening import COARSENING, Coarsening
from gcnviz.training.trainer import Trainer
from gcnviz.ui.components.controls import slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.session.runs import Wanted
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace


def render(workspace: Workspace) -> None:
    lead(
        r"\min_C \|A - CC^\top\|",
        f"The {workspace.subject}, merged into clusters in two ways: by their eigenvectors, "
        "and by DiffPool, which learns to keep linked nodes together. Press Play.",
        help="The formula is the link loss. With few edges it is lowest when nodes stay unsure, so "
        "the colours stay pale. An entropy loss weight above 0 makes them choose.",
    )
    graph = workspace.graph
    with st.sidebar:
        settings = COARSENING.updated(
            {
                "clusters": slider(
                    "Clusters", 1, 32, COARSENING.clusters, id="Clusters", key="own clusters"
                ),
                "entropy_weight": slider(
                    "Entropy loss weight",
                    0.0,
                    1.0,
                    0.0,
                    id="Entropy loss weight",
                    key="own entropy",
                ),
                "seed": slider("Seed", 0, 20, 0, id="Seed", key="own seed"),
            }
        )
    build = partial(Trainer, partial(Coarsening, graph, settings), settings)
    wanted = Wanted("coarsening", workspace.document, graph, settings, build)
    player = workspace.runs.player([wanted])

    def scenes() -> CoarseningScenes:
        classes, count = classes_of(graph.nodes, workspace.target), settings.clusters
        with st.spinner("Finding spectral clusters…"):
            return CoarseningScenes(graph, classes, spectral_clusters(graph, count), count)

    draw = remembered("coarsening scenes", scenes, (graph, settings.clusters, workspace.target))
    live_stage(workspace.viewpoint, player, draw, "coarsening")
