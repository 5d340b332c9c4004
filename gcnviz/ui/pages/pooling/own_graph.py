"""The open graph, coarsened by spectral clusters and by DiffPool's link loss."""

import streamlit as st

from gcnviz.figures.pooling.coarsening import CoarseningScenes
from gcnviz.graphs.columns import classes_of
from gcnviz.spectral.clusters import spectral_clusters
from gcnviz.training.tasks.coarsening import COARSENING
from gcnviz.ui.components.controls import slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.workspace import Workspace


def render(workspace: Workspace) -> None:
    lead(
        r"\min_C \|A - CC^\top\|",
        "With no labels, the link loss alone asks that linked nodes share a cluster.",
        help="On a sparse graph this loss is lowest for soft assignments, so colours stay pale. "
        "An entropy weight sharpens them. Spectral clusters are k-means on the eigenvectors.",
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
    player = workspace.runs.training("coarsening", graph, settings)

    def scenes() -> CoarseningScenes:
        classes, count = classes_of(graph.nodes, workspace.target), settings.clusters
        with st.spinner("Finding spectral clusters…"):
            return CoarseningScenes(graph, classes, spectral_clusters(graph, count), count)

    draw = remembered("coarsening scenes", scenes, (graph, settings.clusters, workspace.target))
    live_stage(workspace.viewpoint, player, draw, "coarsening")
