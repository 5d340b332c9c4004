"""The open graph, coarsened by spectral clusters and by a pooling's own losses."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gcnviz.figures.pooling.coarsening import CoarseningScenes
from gcnviz.graphs.columns import classes_of
from gcnviz.settings.poolings import DIFFPOOL, MINCUT
from gcnviz.spectral.clusters import spectral_clusters
from gcnviz.training.tasks.coarsening import COARSENING, Coarsening
from gcnviz.training.trainer import Trainer
from gcnviz.ui.components.controls import choice, slider
from gcnviz.ui.components.frame import lead
from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.training.runs import Wanted
from gcnviz.ui.session.workspace import Workspace

_LEADS = {
    DIFFPOOL.name: (
        r"\min_C \|A - CC^\top\|",
        "by DiffPool, which learns to keep linked nodes together",
        "The formula is the link loss. With few edges it is lowest when nodes stay unsure, so the "
        "colours stay pale. An entropy loss weight above 0 makes them choose.",
    ),
    MINCUT.name: (
        r"\min_C\, -\mathrm{tr}\,C^\top S C \,/\, \mathrm{tr}\,C^\top D C",
        "by MinCut, which learns to cut few edges, as those do",
        "The formula is the cut loss, which is −1 when no edge is cut. The orthogonality loss "
        "keeps the clusters apart and about equally large.",
    ),
}


def render(workspace: Workspace) -> None:
    with st.sidebar:
        pooling = choice("Learn clusters by", _LEADS, id="Learn clusters by", key="own pooling")
        clusters = slider("Clusters", 1, 32, COARSENING.clusters, id="Clusters", key="own clusters")
        entropy_weight = 0.0
        if pooling == DIFFPOOL.name:
            label = "Entropy loss weight"
            entropy_weight = slider(label, 0.0, 1.0, 0.0, id=label, key="own entropy")
        seed = slider("Seed", 0, 20, 0, id="Seed", key="own seed")
    formula, second_way, help = _LEADS[pooling]
    lead(
        formula,
        f"The {workspace.subject}, merged into clusters in two ways: by their eigenvectors, "
        f"and {second_way}. Press Play.",
        help,
    )
    graph = workspace.graph
    settings = replace(
        COARSENING, pooling=pooling, clusters=clusters, entropy_weight=entropy_weight, seed=seed
    )
    build = partial(Trainer, partial(Coarsening, graph, settings), settings)
    wanted = Wanted("coarsening", workspace.document, graph, settings, build)
    player = workspace.runs.player([wanted])

    def scenes() -> CoarseningScenes:
        classes = classes_of(graph.nodes, workspace.target)
        with st.spinner("Finding spectral clusters…"):
            return CoarseningScenes(graph, classes, spectral_clusters(graph, clusters), settings)

    draw = remembered("coarsening scenes", scenes, (graph, pooling, clusters, workspace.target))
    live_stage(workspace.viewpoint, player, draw, "coarsening")
