"""The peer for the browser benchmarks: the same work, drawn with `st.plotly_chart`.

It shares gcnviz's trainer, solver and Streamlit configuration, so only the drawing differs.
"""

import os
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from gcnviz.live.learner import Learner, Recipe
from gcnviz.live.player import Player
from gcnviz.sources.source import Source
from gcnviz.spectral.spectrum import lowest
from gcnviz.training.tasks.known import trainer_for
from gcnviz.ui.session.documents import Document


@st.cache_resource
def load(name):
    folder = os.environ.get("GCNVIZ_DATA_DIR")
    document = Document.of(Source(name), Path(folder) if folder else None)
    graph = document.data
    settings = document.defaults.updated({"epochs": 100_000})
    vectors = lowest(graph, len(graph.components) + 32).vectors[:, -32:]
    return graph, vectors, Player([Learner.untrained(Recipe(lambda: trainer_for(graph, settings)))])


def draw(graph, colours):
    ends = graph.positions[graph.pairs]
    x, y = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2).T
    nodes = go.Scatter(x=graph.positions[:, 0], y=graph.positions[:, 1], mode="markers")
    nodes.marker.color = colours
    st.plotly_chart(go.Figure([go.Scatter(x=x, y=y, mode="lines"), nodes]), key="graph")


graph, vectors, player = load(st.query_params["graph"])
if st.query_params["view"] == "spectrum":
    draw(graph, vectors[:, st.slider("Eigenvector k", 0, 31, 1)])
else:
    st.button("Play", on_click=player.play)
    st.button("Pause", on_click=player.pause)
    tick = st.fragment(run_every=0.1 if player.is_playing else None)
    tick(lambda: draw(graph, player.runs[0].snapshots[-1].output.argmax(axis=1)))()
